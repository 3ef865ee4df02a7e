//! When the reading sheet opens, and what becomes of the choices that are made in it.

use egui::{Context, Ui};

use super::contents::App;
use super::leaving::Destination;
use crate::format::ReadingOptions;
use crate::gui::action::Action;
use crate::gui::dialogs::ReadingSheet;
use crate::gui::state::OpenRequest;

impl App {
    pub(super) fn open_reading_sheet(&mut self) {
        if let Some(workspace) = &self.workspace {
            self.reading_sheet = Some(ReadingSheet::new(&workspace.session, self.folders.cache.clone()));
        }
    }

    /// For data that has just been indexed. The user is asked once, and never over another dialog.
    pub(super) fn ask_about_reading_if_needed(&mut self) {
        let Some(workspace) = &self.workspace else { return };
        let session = &workspace.session;
        let is_decided = self.readings_file.recall(&session.request.paths).is_some();
        if !is_decided && !self.has_dialog() && !session.dataset().open_questions().is_empty() {
            self.open_reading_sheet();
        }
    }

    pub(super) fn show_reading_sheet(&mut self, ui: &Ui, actions: &mut Vec<Action>) {
        let (Some(sheet), Some(workspace)) = (&mut self.reading_sheet, &self.workspace) else { return };
        sheet.ui(ui, &workspace.session, actions);
        if sheet.is_closed() {
            self.reading_sheet = None;
            ui.ctx().request_repaint();
        }
    }

    /// Remembers `reading` for the open data, and opens the data again if it was read otherwise.
    pub(super) fn read_with(&mut self, ctx: &Context, reading: ReadingOptions) {
        let Some(workspace) = &self.workspace else { return };
        let request = &workspace.session.request;
        self.readings_file.remember(&request.paths, &reading);
        if reading != request.reading {
            let request = OpenRequest { reading, rescan: false, paths: request.paths.clone() };
            self.leave(ctx, Destination::Open(request));
        }
    }
}
