//! Closing the data or the window waits for marks to be saved, and asks before it loses anything.

use crate::gui::dialogs::{ExportDialog, Sheet};
use crate::gui::state::{OpenRequest, Session};

/// What follows once the open data is closed.
pub enum Destination {
    Open(OpenRequest),
    Welcome,
    Quit,
}

pub struct Leaving {
    pub destination: Destination,
    /// The user has agreed to lose what cannot be kept.
    pub is_confirmed: bool,
}

pub enum LeavingStep {
    Ask(Sheet),
    CancelExport,
    /// The status bar says that marks are being saved, and the end of that brings the next frame.
    WaitForMarks,
    Leave,
}

impl Leaving {
    pub fn next_step(&self, session: Option<&Session>, export: Option<&ExportDialog>) -> LeavingStep {
        if export.is_some_and(ExportDialog::is_running) {
            return if self.is_confirmed {
                LeavingStep::CancelExport
            } else {
                LeavingStep::Ask(Sheet::ExportRunning)
            };
        }
        let Some(session) = session else { return LeavingStep::Leave };
        if session.marking.is_saving() {
            LeavingStep::WaitForMarks
        } else if session.marking.has_failed() && !self.is_confirmed {
            LeavingStep::Ask(Sheet::MarksUnsaved)
        } else {
            LeavingStep::Leave
        }
    }
}
