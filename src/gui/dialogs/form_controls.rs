//! The controls that the forms in dialogs are made of.

use egui::{Align, Layout, Sense, TextWrapMode, Ui, vec2};

use crate::gui::action::Action;
use crate::gui::language::t;
use crate::gui::path_purpose::PathPurpose;
use crate::gui::theme::{self, CONTROL_HEIGHT, palette};
use crate::gui::widgets;

const NAME_WIDTH: f32 = 72.0;
const BROWSE_WIDTH: f32 = 96.0;

/// A name, and controls that wrap beside it.
pub fn row(ui: &mut Ui, name: String, content: impl FnOnce(&mut Ui)) {
    named_row(ui, name, NAME_WIDTH, content);
}

/// A [`row`] for a form with longer names.
pub fn named_row(ui: &mut Ui, name: String, name_width: f32, content: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(name_width, CONTROL_HEIGHT), Sense::hover());
        widgets::line(ui, rect, Align::Min, name, theme::text(theme::TEXT), palette(ui).weak);
        let layout = Layout::left_to_right(Align::Center).with_main_wrap(true);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), CONTROL_HEIGHT), layout, |ui| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            content(ui);
        });
    });
}

/// A button for each option, of which the chosen one is filled.
pub fn segments<T: PartialEq>(ui: &mut Ui, value: &mut T, options: impl IntoIterator<Item = (T, String)>) {
    for (option, name) in options {
        if widgets::segment(ui, *value == option, name).clicked() {
            *value = option;
        }
    }
}

pub fn path_box(
    ui: &mut Ui,
    actions: &mut Vec<Action>,
    path: &mut String,
    name: &str,
    hint: &str,
    purpose: PathPurpose,
) {
    widgets::text_box(ui, path, name, hint, ui.available_size_before_wrap().x - BROWSE_WIDTH);
    if ui.add(widgets::button(t!("Browse…"))).accessible_name(purpose.title()).clicked() {
        actions.push(Action::AskForPath(purpose));
    }
}
