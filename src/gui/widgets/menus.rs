//! Menus and their lines.

use egui::{Button, Popup, TextWrapMode, Ui, vec2};

use super::controls::button;
use crate::gui::action::Action;
use crate::gui::command::Command;

/// A button that opens a menu.
pub fn menu(ui: &mut Ui, text: String, content: impl FnOnce(&mut Ui)) {
    let response = ui.add(button(format!("{text} ▾"))).accessible_name(text);
    Popup::menu(&response).show(|ui| menu_body(ui, content));
}

/// Gives `content` the spacing of a menu.
pub fn menu_body(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    ui.spacing_mut().button_padding = vec2(8.0, 4.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.set_min_width(150.0);
    content(ui);
}

/// A menu's line for a command, highlighted if it is `on`.
pub fn command_item(ui: &mut Ui, command: Command, enabled: bool, on: bool, actions: &mut Vec<Action>) {
    let key = command.first_key(ui.ctx()).unwrap_or_default();
    let item = Button::new(command.name()).shortcut_text(key).selected(on);
    if ui.add_enabled(enabled, item).accessible_name(command.name()).clicked() {
        actions.push(command.into());
    }
}

/// Menu lines for the choices of one setting. Returns the one that was picked.
pub fn choices<T: PartialEq>(
    ui: &mut Ui,
    current: &T,
    options: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let mut picked = None;
    for (option, name) in options {
        if ui.add(Button::new(name).selected(option == *current)).clicked() {
            picked = Some(option);
        }
    }
    picked
}

/// A menu that shows the chosen option. Returns whether one was picked.
pub fn dropdown<T: PartialEq + Clone>(ui: &mut Ui, value: &mut T, options: &[(T, String)]) -> bool {
    prefixed_dropdown(ui, "", value, options)
}

/// A [`dropdown`] with a word before the chosen option, as in "Sort: pinyin".
pub fn prefixed_dropdown<T: PartialEq + Clone>(
    ui: &mut Ui,
    prefix: &str,
    value: &mut T,
    options: &[(T, String)],
) -> bool {
    let chosen = options.iter().find(|(option, _)| option == value).map_or("", |(_, name)| name);
    let mut picked = None;
    menu(ui, format!("{prefix}{chosen}"), |ui| picked = choices(ui, value, options.iter().cloned()));
    let Some(picked) = picked else { return false };
    *value = picked;
    true
}
