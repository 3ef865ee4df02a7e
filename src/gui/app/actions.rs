//! Applies actions, commands and the answers of dialogs.

use std::path::PathBuf;

use egui::Context;

use super::contents::App;
use super::leaving::Destination;
use crate::dataset::{Mark, Review, Revision};
use crate::gui::action::{Action, Pick, Setting};
use crate::gui::command::{Command, CommandGroup};
use crate::gui::dialogs::{ExportDialog, Prompt, PromptAnswer, Question, Sheet};
use crate::gui::file_tasks::FileEvent;
use crate::gui::language::{say, t};
use crate::gui::path_purpose::PathPurpose;
use crate::gui::state::OpenRequest;
use crate::gui::view::Handling;

/// How much larger tiles get with each key press.
const TILE_SIZE_STEP: f32 = 1.25;

impl App {
    pub(super) fn apply(&mut self, ctx: &Context, action: Action) {
        match action {
            Action::Command(command) => self.run(ctx, command, Pick::Only),
            Action::Open(paths) => self.open(ctx, OpenRequest { paths, ..OpenRequest::default() }),
            Action::ReadWith(reading) => self.read_with(ctx, reading),
            Action::AskForPath(purpose) => self.file_tasks.ask_for_path(purpose),
            Action::CopyText { text, confirmation } => {
                ctx.copy_text(text);
                self.confirmation = Some(say(&confirmation));
            }
            Action::Set(Setting::TileSize(size)) => self.settings.set_tile_size(size),
            Action::Set(Setting::Sort(sort)) => self.settings.sort = sort,
            Action::Set(Setting::Language(language)) => self.settings.language = language,
            Action::Set(Setting::Appearance(appearance)) => {
                self.settings.appearance = appearance;
                ctx.set_theme(appearance);
            }
            Action::Repair(part, target) => {
                if let Some(workspace) = &self.workspace {
                    let part = workspace.session.dataset().part(part);
                    self.export = Some(ExportDialog::for_repair(part, target, &self.settings.export));
                }
            }
            Action::Data(action) => {
                if let Some(workspace) = &mut self.workspace {
                    workspace.apply(ctx, action);
                }
            }
        }
    }

    pub(super) fn allows(&self, command: Command) -> bool {
        let needs_no_data =
            command.opens_data() || command == Command::Quit || command.group() == CommandGroup::Help;
        needs_no_data || self.workspace.as_ref().is_some_and(|workspace| workspace.allows(command))
    }

    /// The view in front has the first say. `pick` says how a movement selects.
    pub(super) fn run(&mut self, ctx: &Context, command: Command, pick: Pick) {
        if !self.allows(command) {
            return;
        }
        let handling = match &mut self.workspace {
            Some(workspace) => workspace.offer_to_view(command, pick),
            None => Handling::Unhandled,
        };
        match handling {
            Handling::Unhandled => self.run_as_usual(ctx, command),
            Handling::Done => {}
            Handling::Means(action) => self.apply(ctx, action),
        }
    }

    fn run_as_usual(&mut self, ctx: &Context, command: Command) {
        let settings = &mut self.settings;
        match command {
            Command::OpenFiles => self.file_tasks.ask_for_path(PathPurpose::OpenFiles),
            Command::OpenFolder => self.file_tasks.ask_for_path(PathPurpose::OpenFolder),
            Command::OpenTyped => self.prompt = Some(Prompt::new(Question::Path(PathPurpose::OpenFiles))),
            Command::OpenDemo => self.open(ctx, OpenRequest::default()),
            Command::Reading => self.open_reading_sheet(),
            Command::PickClassNames => self.file_tasks.ask_for_path(PathPurpose::ClassNames),
            Command::SaveReview => self.file_tasks.ask_for_path(PathPurpose::SaveReview),
            Command::LoadReview => self.file_tasks.ask_for_path(PathPurpose::LoadReview),
            Command::Close => self.leave(ctx, Destination::Welcome),
            Command::Quit => self.leave(ctx, Destination::Quit),
            Command::GoToRecord => self.prompt = Some(Prompt::new(Question::Record)),
            Command::LargerTiles => settings.set_tile_size((settings.tile_size * TILE_SIZE_STEP).round()),
            Command::SmallerTiles => settings.set_tile_size((settings.tile_size / TILE_SIZE_STEP).round()),
            Command::Invert => settings.look.invert = !settings.look.invert,
            Command::Transpose => settings.look.transpose = !settings.look.transpose,
            Command::TrueScale => settings.true_scale = !settings.true_scale,
            Command::Shortcuts => self.sheet = Some(Sheet::Shortcuts),
            Command::About => self.sheet = Some(Sheet::About),
            _ => self.run_on_data(ctx, command),
        }
    }

    fn run_on_data(&mut self, ctx: &Context, command: Command) {
        let Some(workspace) = &mut self.workspace else { return };
        let dataset = workspace.session.dataset().clone();
        match (command, workspace.current()) {
            (Command::Reopen, _) => {
                let request = OpenRequest { rescan: true, ..workspace.session.request.clone() };
                self.open(ctx, request);
            }
            (Command::Export, _) => {
                // Marking leaves the rows as they were, and the export goes by the marks as they are.
                workspace.browse.filter_again();
                self.export = Some(ExportDialog::new(&dataset, &self.settings.export));
            }
            (Command::Relabel, _) => {
                self.prompt = Some(Prompt::new(Question::Label(workspace.samples_to_mark())));
            }
            (Command::Copy, Some(id)) => self.file_tasks.copy_sample(dataset, id),
            (Command::SavePng, Some(id)) => self.file_tasks.save_sample(dataset, id),
            _ => workspace.run(ctx, command),
        }
    }

    fn open(&mut self, ctx: &Context, request: OpenRequest) {
        self.leave(ctx, Destination::Open(request));
    }

    /// Acts on what was typed into the prompt, or says why that cannot be done.
    pub(super) fn use_answer(&mut self, ctx: &Context, answer: PromptAnswer) -> Result<(), String> {
        self.confirmation = None;
        match answer {
            PromptAnswer::Path(purpose, path) => self.use_paths(ctx, purpose, vec![path]),
            PromptAnswer::Label(samples, label) => {
                if let Some(workspace) = &mut self.workspace {
                    workspace.mark(samples, Some(Mark::Relabel(label)));
                }
            }
            PromptAnswer::Record(record) => {
                if let Some(workspace) = &mut self.workspace {
                    workspace.go_to_record(ctx, record)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn use_file_event(&mut self, ctx: &Context, event: FileEvent) {
        match event {
            FileEvent::PathsChosen(purpose, paths) => self.use_paths(ctx, purpose, paths),
            FileEvent::DialogCancelled => {}
            FileEvent::PathMustBeTyped(purpose) => self.prompt = Some(Prompt::new(Question::Path(purpose))),
            FileEvent::PathNeeded(purpose) => self.file_tasks.ask_for_path(purpose),
            FileEvent::ReviewLoaded { review, index } => self.add_review(review, index),
            FileEvent::Done(confirmation) => self.confirmation = Some(say(&confirmation)),
        }
    }

    fn use_paths(&mut self, ctx: &Context, purpose: PathPurpose, mut paths: Vec<PathBuf>) {
        if matches!(purpose, PathPurpose::OpenFiles | PathPurpose::OpenFolder) {
            self.apply(ctx, Action::Open(paths));
            return;
        }
        let (Some(path), Some(workspace)) = (paths.pop(), &self.workspace) else { return };
        let session = &workspace.session;
        match (&purpose, &mut self.reading_sheet) {
            (PathPurpose::ClassNames, Some(sheet)) => return sheet.set_class_names(&path),
            (PathPurpose::LabelList, Some(sheet)) => return sheet.set_label_list(&path),
            _ => {}
        }
        match (purpose, &mut self.export) {
            (PathPurpose::ClassNames, _) => {
                // Only the sheet has choices remembered, because only it has tried them.
                let mut request = session.request.clone();
                request.reading.class_names = Some(path);
                self.open(ctx, request);
            }
            (PathPurpose::LoadReview, _) => self.file_tasks.load_review(session.dataset().clone(), path),
            (PathPurpose::SaveReview, _) => self.file_tasks.save_review(session.dataset().clone(), path),
            (PathPurpose::SaveReport, _) => self.file_tasks.save_report(session.report().clone(), path),
            (PathPurpose::SaveImage { image, .. }, _) => self.file_tasks.save_image(image, path),
            (PathPurpose::ExportFolder, Some(export)) => export.set_parent(&path),
            (PathPurpose::LabelMap, Some(export)) => export.set_label_map(&path),
            // The dialog that asked was closed while the system's dialog was open.
            _ => {}
        }
    }

    fn add_review(&mut self, review: Review, index: Revision) {
        let Some(workspace) = &mut self.workspace else { return };
        if workspace.session.dataset().revisions().index != index {
            return;
        }
        self.confirmation = Some(t!("Loaded {0 mark|marks}", review.marks.marked().len()));
        workspace.session.change_marks(review.marks.as_changes());
        workspace.session.marking.add_gaps(review.gaps().cloned());
        workspace.session.notices.extend(review.gaps().cloned());
        workspace.session.notices.extend(review.notices);
        workspace.browse.filter_again();
    }
}
