//! Closing the data or the window waits for marks to be saved, and asks before it loses anything.

use egui::{Context, ViewportCommand};

use super::App;
use crate::gui::views::dialogs::Sheet;
use crate::gui::views::export::ExportDialog;
use crate::gui::workspace::{Request, Workspace};

pub enum Next {
    Open(Request),
    Close,
    Quit,
}

pub struct Leaving {
    next: Next,
    /// The user has agreed to lose what cannot be kept.
    pub is_confirmed: bool,
}

impl App {
    pub(super) fn leave(&mut self, ctx: &Context, next: Next) {
        self.leaving = Some(Leaving { next, is_confirmed: false });
        self.go_on_leaving(ctx);
    }

    pub(super) fn watch_for_closing(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) {
            self.leave(ctx, Next::Quit);
            if self.leaving.is_some() {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        self.go_on_leaving(ctx);
    }

    fn go_on_leaving(&mut self, ctx: &Context) {
        let Some(is_confirmed) = self.leaving.as_ref().map(|leaving| leaving.is_confirmed) else { return };
        let marking = self.workspace.as_ref().map(|open| &open.session.marking);
        let is_exporting = self.export.as_ref().is_some_and(ExportDialog::is_running);
        if is_exporting && is_confirmed {
            self.export.iter().for_each(ExportDialog::cancel);
        } else if is_exporting {
            self.sheet = Some(Sheet::ExportRunning);
        } else if marking.is_some_and(|marking| marking.is_saving()) {
            // The status bar says so, and the save's end brings the next frame.
        } else if !is_confirmed && marking.is_some_and(|marking| marking.has_failed()) {
            self.sheet = Some(Sheet::MarksUnsaved);
        } else if let Some(Leaving { next, .. }) = self.leaving.take() {
            (self.workspace, self.export, self.sheet) = (None, None, None);
            match next {
                Next::Open(request) => self.workspace = Some(Workspace::open(ctx, request, &self.folders)),
                Next::Close => {}
                Next::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            }
        }
    }
}
