//! What dialogs have in common: the buttons that end them, and a body that scrolls.

use egui::Ui;

use crate::gui::{theme, widgets};

#[derive(Clone, Copy, PartialEq)]
pub enum DialogButton {
    Primary,
    Secondary,
}

/// Returns the one that was clicked.
pub fn buttons(ui: &mut Ui, primary: String, secondary: Option<String>) -> Option<DialogButton> {
    ui.add_space(theme::GAP);
    let mut clicked = None;
    let at_the_end = |ui: &mut Ui| {
        if ui.add(widgets::primary(ui, primary)).clicked() {
            clicked = Some(DialogButton::Primary);
        }
        if let Some(secondary) = secondary
            && ui.add(widgets::button(secondary)).clicked()
        {
            clicked = Some(DialogButton::Secondary);
        }
    };
    widgets::bar(ui, |_| {}, at_the_end);
    clicked
}

/// Scrolls `content` if the dialog would not fit in the window with its title and buttons.
pub fn scrolling_body(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let room = ui.ctx().content_rect().height() - 190.0;
    egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, content);
}
