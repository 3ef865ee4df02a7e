//! Buttons and text boxes, all of one height.

use egui::{
    Button, Key, Margin, Response, RichText, Role, TextEdit, TextWrapMode, Ui, WidgetInfo, WidgetText, vec2,
};

use crate::gui::action::Action;
use crate::gui::command::Command;
use crate::gui::theme::{CONTROL_HEIGHT, palette};

pub fn button<'a>(text: impl Into<WidgetText>) -> Button<'a> {
    Button::new(text.into()).min_size(vec2(0.0, CONTROL_HEIGHT)).wrap_mode(TextWrapMode::Extend)
}

/// The one button that a view or dialog leads up to.
pub fn primary<'a>(ui: &Ui, text: String) -> Button<'a> {
    let palette = palette(ui);
    button(RichText::new(text).color(palette.on_accent)).fill(palette.accent).stroke((1.0, palette.accent))
}

pub fn wide_button(ui: &mut Ui, text: String) -> Response {
    ui.add_sized(vec2(ui.available_width(), CONTROL_HEIGHT), button(text))
}

/// A button named and explained by its command.
pub fn command_button(ui: &mut Ui, command: Command, actions: &mut Vec<Action>) {
    let response = ui.add(button(command.short_name()));
    if response.on_hover_text(command.tooltip(ui.ctx())).clicked() {
        actions.push(command.into());
    }
}

/// One of a row of buttons, of which the chosen one is filled.
pub fn segment(ui: &mut Ui, chosen: bool, text: String) -> Response {
    let response = ui.add(if chosen { primary(ui, text.clone()) } else { button(text.clone()) });
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, ui.is_enabled(), chosen, &text));
    response
}

/// A one-line text box as tall as a button. `name` is for screen readers.
pub fn text_box(ui: &mut Ui, text: &mut String, name: &str, hint: &str, width: f32) -> Response {
    let edit =
        TextEdit::singleline(text).hint_text(hint).margin(Margin::symmetric(8, 6)).desired_width(width);
    ui.add(edit).accessible_name(name)
}

/// Whether Enter has just been pressed in a text box.
pub fn entered(ui: &Ui, text_box: &Response) -> bool {
    text_box.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}
