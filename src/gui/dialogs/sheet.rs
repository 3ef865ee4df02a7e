//! Dialogs with nothing to type: help, a failure, and the questions before leaving.

use egui::{Label, Ui};

use super::help;
use super::parts::{DialogButton, buttons, scrolling_body};
use crate::gui::language::{say, t};
use crate::gui::tab::Tab;
use crate::gui::widgets;
use crate::model::Message;

pub enum Sheet {
    Shortcuts,
    About,
    Failure(Message),
    ExportRunning,
    MarksUnsaved,
}

pub enum SheetAnswer {
    Stay,
    Leave,
}

impl Sheet {
    pub fn ui(&self, ui: &Ui, tabs: &[Tab]) -> Option<SheetAnswer> {
        let (id, title, width) = match self {
            Self::Shortcuts => ("shortcuts", t!("Keyboard shortcuts"), 860.0),
            Self::About => ("about", format!("Glyphscope {}", env!("CARGO_PKG_VERSION")), 600.0),
            Self::Failure(_) => ("failure", t!("Something went wrong"), 400.0),
            Self::ExportRunning => ("quit", t!("An export is running"), 400.0),
            Self::MarksUnsaved => ("unsaved", t!("Some marks are not saved"), 400.0),
        };
        let (button, is_escaped) = widgets::dialog(ui, id, title, width, |ui| self.content(ui, tabs));
        match button {
            Some(DialogButton::Secondary) => Some(SheetAnswer::Leave),
            Some(DialogButton::Primary) => Some(SheetAnswer::Stay),
            None if is_escaped => Some(SheetAnswer::Stay),
            None => None,
        }
    }

    /// The primary button is always the one that loses nothing.
    fn content(&self, ui: &mut Ui, tabs: &[Tab]) -> Option<DialogButton> {
        match self {
            Self::Shortcuts => {
                scrolling_body(ui, |ui| help::shortcuts(ui, tabs));
                buttons(ui, t!("Close"), None)
            }
            Self::About => {
                scrolling_body(ui, help::about);
                buttons(ui, t!("Close"), None)
            }
            Self::Failure(message) => {
                ui.add(Label::new(say(message)).selectable(true));
                buttons(ui, t!("Close"), None)
            }
            Self::ExportRunning => {
                ui.label(t!("If you quit now, it stops, and nothing of it is kept."));
                buttons(ui, t!("Keep exporting"), Some(t!("Stop and quit")))
            }
            Self::MarksUnsaved => {
                ui.label(t!("If you go on, they are lost. Saving is tried again with your next mark."));
                buttons(ui, t!("Stay"), Some(t!("Lose them")))
            }
        }
    }
}
