//! What the window holds, and how it goes from one dataset to the next.

use std::path::PathBuf;

use egui::{Context, ViewportCommand};

use super::leaving::{Destination, Leaving, LeavingStep};
use crate::format::ReadingOptions;
use crate::gui::dialogs::{ExportDialog, Prompt, ReadingSheet, Sheet};
use crate::gui::file_tasks::FileTasks;
use crate::gui::panels::Welcome;
use crate::gui::readings_file::ReadingsFile;
use crate::gui::settings::Settings;
use crate::gui::settings_file::SettingsFile;
use crate::gui::state::OpenRequest;
use crate::gui::status::Status;
use crate::gui::task::Busy;
use crate::gui::theme;
use crate::gui::workspace::Workspace;
use crate::model::Error;
use crate::system::Folders;

/// What the window starts with.
#[derive(Default)]
pub struct Launch {
    /// Files, folders, zips or URLs to open.
    pub paths: Vec<PathBuf>,
    /// Open the demo set.
    pub demo: bool,
    /// How to read them.
    pub reading: ReadingOptions,
    /// Ignore saved indexes.
    pub rescan: bool,
    /// Use the system's file dialogs. Without them, paths are typed.
    pub system_dialogs: bool,
}

/// The Glyphscope window.
pub struct App {
    pub(super) folders: Folders,
    pub(super) settings: Settings,
    pub(super) settings_file: SettingsFile,
    pub(super) readings_file: ReadingsFile,
    pub(super) workspace: Option<Workspace>,
    pub(super) welcome: Welcome,
    pub(super) file_tasks: FileTasks,
    pub(super) export: Option<ExportDialog>,
    pub(super) reading_sheet: Option<ReadingSheet>,
    pub(super) prompt: Option<Prompt>,
    pub(super) sheet: Option<Sheet>,
    /// What the status bar says of the last action, such as "Copied the image".
    pub(super) confirmation: Option<String>,
    /// The title that the window was last given.
    pub(super) title: String,
    pub(super) leaving: Option<Leaving>,
    pub(super) status: Status,
}

impl App {
    /// Sets up fonts and themes in `ctx`, and starts to open what `launch` names.
    pub fn new(ctx: &Context, folders: Folders, launch: Launch) -> Self {
        let (settings_file, mut settings) = SettingsFile::load(&folders.data);
        // Ranking takes a while, so it never starts unasked.
        if settings.sort_needs_ranking() {
            settings.sort = None;
        }
        theme::install(ctx);
        ctx.set_theme(settings.appearance);
        ctx.set_zoom_factor(settings.zoom);

        let mut app = Self {
            readings_file: ReadingsFile::load(&folders.data),
            folders,
            settings,
            settings_file,
            workspace: None,
            welcome: Welcome::default(),
            file_tasks: FileTasks::new(ctx, launch.system_dialogs),
            export: None,
            reading_sheet: None,
            prompt: None,
            sheet: None,
            confirmation: None,
            title: String::new(),
            leaving: None,
            status: Status::default(),
        };
        if launch.demo || !launch.paths.is_empty() {
            let Launch { paths, reading, rescan, .. } = launch;
            app.open_workspace(ctx, OpenRequest { paths, reading, rescan });
        }
        app
    }

    /// Whether any work is going on behind the window in `ctx`.
    pub fn is_busy(ctx: &Context) -> bool {
        Busy::is_anything(ctx)
    }

    /// What the latest frame showed.
    pub fn status(&self) -> Status {
        self.status
    }

    pub(in crate::gui) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(super) fn has_dialog(&self) -> bool {
        self.export.is_some() || self.reading_sheet.is_some() || self.prompt.is_some() || self.sheet.is_some()
    }

    /// Options from the command line take the place of all remembered ones.
    fn open_workspace(&mut self, ctx: &Context, mut request: OpenRequest) {
        if request.reading == ReadingOptions::default()
            && let Some(remembered) = self.readings_file.recall(&request.paths)
        {
            request.reading = remembered.clone();
        }
        self.workspace = Some(Workspace::open(ctx, request, &self.folders));
    }

    /// Shows a failure above the view, or in a dialog if there is no view.
    pub(super) fn show_failure(&mut self, error: &Error) {
        match &mut self.workspace {
            Some(workspace) if !workspace.session.is_empty() => workspace.session.notify(error.message()),
            _ => self.sheet = Some(Sheet::Failure(error.message())),
        }
    }

    /// Closes the open data as soon as that loses nothing, or the user agrees.
    pub(super) fn leave(&mut self, ctx: &Context, destination: Destination) {
        self.leaving = Some(Leaving { destination, is_confirmed: false });
        self.continue_leaving(ctx);
    }

    pub(super) fn continue_leaving(&mut self, ctx: &Context) {
        let Some(leaving) = self.leaving.take() else { return };
        let session = self.workspace.as_ref().map(|workspace| &workspace.session);
        match leaving.next_step(session, self.export.as_ref()) {
            LeavingStep::Ask(question) => self.sheet = Some(question),
            LeavingStep::CancelExport => {
                if let Some(export) = &self.export {
                    export.cancel();
                }
            }
            LeavingStep::WaitForMarks => {}
            LeavingStep::Leave => return self.close_data(ctx, leaving.destination),
        }
        self.leaving = Some(leaving);
    }

    fn close_data(&mut self, ctx: &Context, destination: Destination) {
        self.workspace = None;
        self.export = None;
        self.reading_sheet = None;
        self.prompt = None;
        self.sheet = None;
        match destination {
            Destination::Open(request) => self.open_workspace(ctx, request),
            Destination::Welcome => {}
            Destination::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
        }
    }
}
