//! The window as a whole: each frame draws from the data, and then applies what the views ask for.

use std::path::PathBuf;

use egui::{Context, Ui, ViewportCommand};

use super::action::{Action, Errand, Setting, Tab, Work};
use super::command::{Command, Group};
use super::errands::{Errands, Outcome};
use super::language::t;
use super::settings::{Appearance, Settings, SettingsFile};
use super::status::Status;
use super::task::Busy;
use super::theme;
use super::views::dialogs::{self, Prompt, Question, Sheet};
use super::views::export::ExportDialog;
use super::views::top_bar::Bar;
use super::views::{status_bar, welcome};
use super::workspace::{self, Request, Workspace};
use crate::dataset::{Mark, Sort};
use crate::platform::Folders;

const ZOOM_STEP: f32 = 1.25;

/// What the window starts with.
#[derive(Default)]
pub struct Launch {
    /// Files, folders, zips or URLs to open.
    pub paths: Vec<PathBuf>,
    /// Open the demo set.
    pub demo: bool,
    /// A file of class names.
    pub class_names: Option<PathBuf>,
    /// Ignore saved indexes.
    pub rescan: bool,
    /// Use the system's file dialogs. Without them, paths are typed.
    pub system_dialogs: bool,
}

/// The Glyphscope window.
pub struct App {
    folders: Folders,
    settings: Settings,
    settings_file: SettingsFile,
    workspace: Option<Workspace>,
    welcome: welcome::Welcome,
    errands: Errands,
    export: Option<ExportDialog>,
    prompt: Option<Prompt>,
    sheet: Option<Sheet>,
    /// A word on what was just done, for the status bar.
    flash: Option<String>,
    title: String,
    /// The user has agreed to quit, and only the export's clearing up is waited for.
    is_quitting: bool,
    status: Status,
}

impl App {
    /// Sets up fonts and themes in `ctx`, and starts to open what `launch` names.
    pub fn new(ctx: &Context, folders: Folders, launch: Launch) -> Self {
        let (settings_file, settings) = SettingsFile::load(&folders.data);
        theme::install(ctx);
        ctx.set_zoom_factor(settings.zoom);
        let request = Request { paths: launch.paths, class_names: launch.class_names, rescan: launch.rescan };
        let mut app = Self {
            workspace: (launch.demo || !request.paths.is_empty())
                .then(|| Workspace::open(ctx, request, &folders)),
            folders,
            settings,
            settings_file,
            welcome: welcome::Welcome::default(),
            errands: Errands::new(launch.system_dialogs),
            export: None,
            prompt: None,
            sheet: None,
            flash: None,
            title: String::new(),
            is_quitting: false,
            status: Status::default(),
        };
        app.apply(ctx, Setting::Appearance(app.settings.appearance).into());
        // Ranking takes a while, so it never starts unasked.
        app.settings.sort = Some(app.settings.sort).filter(|sort| *sort != Sort::Oddness).unwrap_or_default();
        app
    }

    /// Whether any work is going on behind the window in `ctx`.
    pub fn is_busy(ctx: &Context) -> bool {
        Busy::is_anything(ctx)
    }

    fn open(&mut self, ctx: &Context, request: Request) {
        // The old one goes first, so that its last marks are on disk before any are loaded.
        (self.workspace, self.export) = (None, None);
        self.workspace = Some(Workspace::open(ctx, request, &self.folders));
    }

    fn allows(&self, command: Command) -> bool {
        let needs_no_data = matches!(
            command,
            Command::OpenFiles | Command::OpenFolder | Command::OpenTyped | Command::OpenDemo | Command::Quit
        );
        needs_no_data
            || command.group() == Group::Help
            || self.workspace.as_ref().is_some_and(|workspace| workspace.allows(command))
    }

    fn apply(&mut self, ctx: &Context, action: Action) {
        match action {
            Action::Command(command) => self.run(ctx, command, false),
            Action::Open(paths) => self.open(ctx, Request { paths, ..Request::default() }),
            Action::Ask(errand) => self.errands.ask(ctx, errand),
            Action::Answer(errand, paths) => self.answer(ctx, errand, paths),
            Action::Set(Setting::TileSize(size)) => self.settings.set_tile_size(size),
            Action::Set(Setting::Sort(sort)) => self.settings.sort = sort,
            Action::Set(Setting::Language(language)) => self.settings.language = language,
            Action::Set(Setting::Appearance(appearance)) => {
                self.settings.appearance = appearance;
                ctx.set_theme(match appearance {
                    Appearance::System => egui::ThemePreference::System,
                    Appearance::Light => egui::ThemePreference::Light,
                    Appearance::Dark => egui::ThemePreference::Dark,
                });
            }
            Action::Repair(part, target) => {
                self.export = self
                    .workspace
                    .as_ref()
                    .map(|open| ExportDialog::for_repair(&open.session, part, target, &self.settings.export))
            }
            Action::Work(work) => {
                self.workspace.iter_mut().zip([work]).for_each(|(workspace, work)| workspace.apply(ctx, work))
            }
        }
    }

    fn run(&mut self, ctx: &Context, command: Command, shift: bool) {
        if !self.allows(command) {
            return;
        }
        let settings = &mut self.settings;
        match (command, &mut self.workspace) {
            (Command::OpenFiles, _) => self.errands.ask(ctx, Errand::OpenFiles),
            (Command::OpenFolder, _) => self.errands.ask(ctx, Errand::OpenFolder),
            (Command::OpenTyped, _) => self.prompt = Some(Prompt::new(Question::Path(Errand::OpenFiles))),
            (Command::OpenDemo, _) => self.open(ctx, Request::default()),
            (Command::PickClassNames, _) => self.errands.ask(ctx, Errand::ClassNames),
            (Command::SaveReview, _) => self.errands.ask(ctx, Errand::SaveReview),
            (Command::LoadReview, _) => self.errands.ask(ctx, Errand::LoadReview),
            (Command::Close, _) => self.workspace = None,
            (Command::Quit, _) => ctx.send_viewport_cmd(ViewportCommand::Close),
            (Command::GoToRecord, _) => self.prompt = Some(Prompt::new(Question::Record)),
            (Command::LargerTiles, _) => settings.set_tile_size((settings.tile_size * ZOOM_STEP).round()),
            (Command::SmallerTiles, _) => settings.set_tile_size((settings.tile_size / ZOOM_STEP).round()),
            (Command::Invert, _) => settings.look.invert ^= true,
            (Command::Transpose, _) => settings.look.transpose ^= true,
            (Command::TrueScale, _) => settings.true_scale ^= true,
            (Command::Shortcuts, _) => self.sheet = Some(Sheet::Shortcuts),
            (Command::About, _) => self.sheet = Some(Sheet::About),
            (_, None) => {}
            (Command::Reopen, Some(open)) => {
                let request = Request { rescan: true, ..open.session.request.clone() };
                self.open(ctx, request);
            }
            (Command::Export, Some(open)) => {
                self.export = Some(ExportDialog::new(&open.session, &settings.export))
            }
            (Command::Relabel, Some(open)) => {
                self.prompt = Some(Prompt::new(Question::Label(open.targets().len())))
            }
            (Command::Copy, Some(open)) if open.tab == Tab::Charset => {
                self.flash = Some(open.views.charset.copy(ctx, &open.browse.filter))
            }
            (Command::Copy | Command::SavePng, Some(open)) => {
                open.current().inspect(|&id| {
                    self.errands.take_image(ctx, &open.session.dataset, id, command == Command::Copy)
                });
            }
            (_, Some(open)) => open.run(ctx, command, shift),
        }
    }

    fn answer(&mut self, ctx: &Context, errand: Errand, mut paths: Vec<PathBuf>) {
        if matches!(errand, Errand::OpenFiles | Errand::OpenFolder) {
            return self.apply(ctx, Action::Open(paths));
        }
        let (Some(path), Some(open)) = (paths.pop(), &self.workspace) else { return };
        match (errand, &mut self.export) {
            (Errand::ClassNames, _) => {
                self.open(ctx, Request { class_names: Some(path), ..open.session.request.clone() })
            }
            (Errand::ExportFolder, Some(export)) => export.set_parent(&path),
            (Errand::LabelMap, Some(export)) => export.set_label_map(&path),
            (errand, _) => self.errands.carry_out(ctx, errand, path, &open.session),
        }
    }

    fn finish_errand(&mut self, ctx: &Context, outcome: Outcome) {
        match (outcome, &mut self.workspace) {
            (Outcome::Chosen(errand, paths), _) => self.answer(ctx, errand, paths),
            (Outcome::MustType(errand), _) => self.prompt = Some(Prompt::new(Question::Path(errand))),
            (Outcome::NeedsPath(errand), _) => self.errands.ask(ctx, errand),
            (Outcome::Done(message), _) => self.flash = Some(super::language::say(&message)),
            (Outcome::Failed(message), Some(open)) => open.session.notices.push(message),
            (Outcome::Loaded(dataset, review), Some(open))
                if std::sync::Arc::ptr_eq(&dataset, &open.session.stored) =>
            {
                let changes = review.marks.as_changes();
                self.flash = Some(t!(
                    "Loaded {0 mark|marks}",
                    changes.iter().map(|change| change.samples.len()).sum::<u64>()
                ));
                open.session.notices.extend(review.problems.into_iter().chain(review.notices));
                open.change_marks(changes);
                open.browse.filter_again();
            }
            _ => {}
        }
    }

    fn show_dialogs(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        match self.sheet.and_then(|sheet| sheet.ui(ui)) {
            Some(dialogs::Answer::Quit) => {
                self.export.iter().for_each(ExportDialog::cancel);
                (self.is_quitting, self.sheet) = (true, None);
            }
            Some(dialogs::Answer::Close) => self.sheet = None,
            None => {}
        }
        let Some(prompt) = &mut self.prompt else { return };
        let workspace = &mut self.workspace;
        let is_over = prompt.ui(ui, workspace.as_ref().map(|open| open.session.dataset.clone()), |reply| {
            match (reply, workspace) {
                (dialogs::Reply::Path(errand, path), _) => actions.push(Action::Answer(errand, vec![path])),
                (dialogs::Reply::Label(label), _) => {
                    actions.push(Work::Mark(Some(Mark::Relabel(label))).into())
                }
                (dialogs::Reply::Record(record), Some(open)) => {
                    return open
                        .go_to_record(ui.ctx(), record)
                        .map_err(|count| t!("This file has {0 record|records}, counted from 0.", count));
                }
                (dialogs::Reply::Record(_), None) => {}
            }
            Ok(())
        });
        self.prompt.take_if(|_| is_over);
    }

    fn watch_window(&mut self, ctx: &Context) {
        let is_exporting = self.export.as_ref().is_some_and(ExportDialog::is_running);
        let window = ctx.input(|input| input.viewport().clone());
        if window.close_requested() && is_exporting {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.sheet = Some(Sheet::ConfirmQuit);
        }
        if self.is_quitting && !is_exporting {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        self.settings.zoom = ctx.zoom_factor();
        self.settings.maximized = window.maximized.unwrap_or(false);
        if let Some(rect) = window
            .inner_rect
            .or(Some(ctx.content_rect()))
            .filter(|_| !self.settings.maximized && window.minimized != Some(true))
        {
            self.settings.window_size = (rect.size() * ctx.zoom_factor()).round().into();
        }
        let title = self
            .workspace
            .as_ref()
            .map_or("Glyphscope".to_owned(), |open| format!("{} – Glyphscope", open.session.title()));
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// What the latest frame showed.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Takes in what has finished in the background. Must run also while the window is hidden.
    pub fn poll(&mut self, ctx: &Context) {
        self.settings.language.apply();
        for outcome in self.errands.poll() {
            self.finish_errand(ctx, outcome);
        }
        if let Some(open) = &mut self.workspace {
            let was_empty = open.session.stored.len() == 0;
            open.poll(ctx, &self.settings);
            if was_empty && open.session.stored.len() > 0 && !open.session.request.paths.is_empty() {
                self.settings.remember(&open.session.request.paths);
            }
        }
        self.export.iter_mut().for_each(|export| export.poll(&mut self.settings.export));
        self.watch_window(ctx);
        self.settings_file.keep_up(ctx, &self.settings);
    }

    /// Draws one frame, and applies what the user did in it.
    pub fn draw(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let has_dialog = self.export.is_some() || self.prompt.is_some() || self.sheet.is_some();
        if !has_dialog && !ctx.any_popup_open() {
            for (command, shift) in Command::pressed(&ctx) {
                self.flash = None;
                self.run(&ctx, command, shift);
                ctx.request_repaint();
            }
        }
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let mut actions: Vec<_> =
            (!dropped.is_empty() && !has_dialog).then_some(Action::Open(dropped)).into_iter().collect();

        let allowed: Vec<_> = Command::ALL.iter().copied().filter(|&command| self.allows(command)).collect();
        let bar = Bar { settings: &self.settings, allowed: &allowed };
        match &mut self.workspace {
            Some(open) => {
                let (tab, export, flash) = (open.tab, &mut self.export, self.flash.as_deref());
                open.frame(ui, &self.settings, &mut actions, |ui, views, scene| {
                    bar.with_data(ui, tab, &mut views.search, scene);
                    status_bar::ui(ui, scene, flash);
                    workspace::panels(ui, tab, views, scene);
                    export.take_if(|export| !export.ui(ui, scene));
                    let (thumbnails, filled) = scene.thumbnails.coverage();
                    let status = Status {
                        indexed: !scene.session.is_indexing(),
                        filtered: scene.browse.is_settled(),
                        thumbnails,
                        filled,
                    };
                    status.trace(std::mem::replace(&mut self.status, status));
                });
            }
            None => {
                bar.without_data(ui, &mut actions);
                self.welcome.ui(ui, &self.settings, &mut actions);
            }
        }
        self.show_dialogs(ui, &mut actions);
        welcome::drop_hint(ui);
        for action in actions {
            self.flash = None;
            self.apply(&ctx, action);
            ctx.request_repaint();
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        self.poll(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.draw(ui);
    }

    fn on_exit(&mut self) {
        self.workspace = None;
        self.settings_file.finish(&self.settings);
    }
}
