//! The one place where actions and commands change anything.

use std::path::PathBuf;

use egui::Context;

use super::App;
use super::leaving::Next;
use crate::gui::action::{Action, Errand, Setting, Tab};
use crate::gui::command::{Command, Group};
use crate::gui::errands::Outcome;
use crate::gui::language::{say, t};
use crate::gui::settings::Appearance;
use crate::gui::views::dialogs::{Prompt, Question, Sheet};
use crate::gui::views::export::ExportDialog;
use crate::gui::workspace::Request;

const ZOOM_STEP: f32 = 1.25;

impl App {
    fn open(&mut self, ctx: &Context, request: Request) {
        self.leave(ctx, Next::Open(request));
    }

    pub(super) fn allows(&self, command: Command) -> bool {
        let needs_no_data = matches!(
            command,
            Command::OpenFiles | Command::OpenFolder | Command::OpenTyped | Command::OpenDemo | Command::Quit
        );
        needs_no_data
            || command.group() == Group::Help
            || self.workspace.as_ref().is_some_and(|workspace| workspace.allows(command))
    }

    pub(super) fn apply(&mut self, ctx: &Context, action: Action) {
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
                if let Some(open) = &mut self.workspace {
                    open.apply(ctx, work);
                }
            }
        }
    }

    pub(super) fn run(&mut self, ctx: &Context, command: Command, shift: bool) {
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
            (Command::Close, _) => self.leave(ctx, Next::Close),
            (Command::Quit, _) => self.leave(ctx, Next::Quit),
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
                // Marking leaves the rows as they were, and the export goes by the filter as it is now.
                open.browse.filter_again();
                self.export = Some(ExportDialog::new(&open.session, &settings.export));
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

    pub(super) fn finish_errand(&mut self, ctx: &Context, outcome: Outcome) {
        match (outcome, &mut self.workspace) {
            (Outcome::Chosen(errand, paths), _) => self.answer(ctx, errand, paths),
            (Outcome::MustType(errand), _) => self.prompt = Some(Prompt::new(Question::Path(errand))),
            (Outcome::NeedsPath(errand), _) => self.errands.ask(ctx, errand),
            (Outcome::Done(message), _) => self.flash = Some(say(&message)),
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
}
