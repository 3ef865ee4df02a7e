//! The window as a whole: each frame draws from the data, and then applies what the views ask for.

mod apply;
mod leaving;

use std::path::PathBuf;

use egui::{Context, Ui, ViewportCommand};

use super::action::{Action, Setting, Work};
use super::command::Command;
use super::errands::Errands;
use super::language::t;
use super::settings::{Settings, SettingsFile};
use super::status::Status;
use super::task::Busy;
use super::theme;
use super::views::dialogs::{self, Prompt, Sheet};
use super::views::export::ExportDialog;
use super::views::top_bar::Bar;
use super::views::{status_bar, welcome};
use super::workspace::{self, Request, Workspace};
use crate::dataset::{Mark, Sort};
use crate::platform::Folders;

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
    leaving: Option<leaving::Leaving>,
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
            leaving: None,
            status: Status::default(),
        };
        app.apply(ctx, Setting::Appearance(app.settings.appearance).into());
        // Ranking takes a while, so it never starts unasked.
        app.settings.sort = Some(app.settings.sort).filter(|sort| *sort != Sort::Oddness).unwrap_or_default();
        app
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether any work is going on behind the window in `ctx`.
    pub fn is_busy(ctx: &Context) -> bool {
        Busy::is_anything(ctx)
    }

    fn show_dialogs(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        match self.sheet.and_then(|sheet| sheet.ui(ui)) {
            Some(dialogs::Answer::Leave) => {
                self.leaving.iter_mut().for_each(|leaving| leaving.is_confirmed = true);
                self.sheet = None;
                ui.ctx().request_repaint();
            }
            Some(dialogs::Answer::Close) => (self.sheet, self.leaving) = (None, None),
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
        let window = ctx.input(|input| input.viewport().clone());
        // Scaling up stops where the views would no longer fit.
        let most_zoom =
            (ctx.content_rect().size() * ctx.zoom_factor() / theme::LEAST_ROOM).min_elem().max(1.0);
        if ctx.zoom_factor() > most_zoom + 0.01 && ctx.cumulative_frame_nr() > 0 {
            ctx.set_zoom_factor(most_zoom);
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
        self.watch_for_closing(ctx);
        self.watch_window(ctx);
        self.settings_file.keep_up(ctx, &self.settings);
    }

    /// Draws one frame, and applies what the user did in it.
    pub fn draw(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let has_dialog = self.export.is_some() || self.prompt.is_some() || self.sheet.is_some();
        if !has_dialog && !egui::Popup::is_any_open(&ctx) {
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

    /// egui lets its glyph atlas grow to the largest texture, which at 8,192 a side takes 270 MB.
    fn raw_input_hook(&mut self, _ctx: &Context, input: &mut egui::RawInput) {
        input.max_texture_side = Some(super::thumbnails::LONGEST_TEXTURE);
    }

    fn on_exit(&mut self) {
        self.workspace = None;
        self.settings_file.finish(&self.settings);
    }
}
