//! Bars, boxes and dialogs that hold other widgets.

use egui::{Color32, Frame, Id, Key, Margin, Modal, Modifiers, Sides, Ui};

use crate::gui::theme::{self, CONTROL_HEIGHT};

/// A bar with the controls in `right` at its end, last first, and `left` in the space that remains.
pub fn bar<L, R>(ui: &mut Ui, left: impl FnOnce(&mut Ui) -> L, right: impl FnOnce(&mut Ui) -> R) -> (L, R) {
    Sides::new().height(CONTROL_HEIGHT).shrink_left().truncate().show(ui, left, right)
}

/// A tinted box for something that the user should know.
pub fn callout<R>(ui: &mut Ui, fill: Color32, content: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(fill).corner_radius(theme::RADIUS).inner_margin(Margin::symmetric(10, 7));
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        content(ui)
    });
    shown.inner
}

/// What a view shows when it has nothing to show: why, and then what to do.
pub fn empty_state(ui: &mut Ui, title: String, explanation: String, next: impl FnOnce(&mut Ui)) {
    ui.vertical_centered(|ui| {
        ui.set_max_width(ui.available_width().min(440.0));
        ui.add_space(ui.available_height() * 0.25);
        ui.heading(title);
        ui.weak(explanation);
        ui.add_space(theme::GAP);
        next(ui);
    });
}

/// A dialog over the window. Returns its content's answer, and whether Escape asks to close it.
pub fn dialog<R>(
    ui: &Ui,
    id: &str,
    title: String,
    width: f32,
    content: impl FnOnce(&mut Ui) -> R,
) -> (R, bool) {
    let frame = Frame::popup(ui.style()).corner_radius(theme::DIALOG_RADIUS).inner_margin(20);
    let modal = Modal::new(Id::unique(id)).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(width.min(ui.ctx().content_rect().width() - 80.0));
        ui.heading(title);
        ui.add_space(theme::GAP);
        content(ui)
    });
    // Escape belongs to whatever lies on top, which may be a menu or another dialog.
    let is_on_top = modal.is_top_modal && !modal.any_popup_open;
    let escaped = is_on_top && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    (modal.inner, escaped)
}
