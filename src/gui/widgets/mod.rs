//! The small controls that views are made of.

pub mod captions;
pub mod grid;
pub mod hex;
pub mod pixel_view;
pub mod plot;
pub mod strip;
pub mod tiles;

use egui::{
    Align, Button, Color32, Frame, Label, Layout, Margin, Rect, Response, RichText, Role, Sense, Ui,
    WidgetInfo, WidgetText, vec2,
};

use super::action::Action;
use super::command::Command;
use super::language::{say, t};
use super::theme::{self, CONTROL_HEIGHT, palette};
use crate::progress::Progress;

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::strong(theme::TEXT))
}

pub fn button<'a>(text: impl Into<WidgetText>) -> Button<'a> {
    Button::new(text.into()).min_size(vec2(0.0, CONTROL_HEIGHT)).wrap_mode(egui::TextWrapMode::Extend)
}

/// The one button that a view or dialog leads up to.
pub fn primary<'a>(ui: &Ui, text: String) -> Button<'a> {
    button(RichText::new(text).color(palette(ui).on_accent))
        .fill(palette(ui).accent)
        .stroke((1.0, palette(ui).accent))
}

pub fn wide_button(ui: &mut Ui, text: String) -> Response {
    ui.add_sized(vec2(ui.available_width(), CONTROL_HEIGHT), button(text))
}

/// A button named and explained by its command.
pub fn command_button(ui: &mut Ui, command: Command, actions: &mut Vec<Action>) {
    if ui.add(button(command.name().trim_end_matches('…'))).on_hover_text(command.tooltip(ui.ctx())).clicked()
    {
        actions.push(command.into());
    }
}

/// A menu's line for a command, with a tick if it is `on`.
pub fn command_item(ui: &mut Ui, command: Command, enabled: bool, on: bool, actions: &mut Vec<Action>) {
    let key = command.keys(ui.ctx()).into_iter().next().unwrap_or_default();
    let item = Button::new(command.name()).shortcut_text(key).selected(on);
    if ui.add_enabled(enabled, item).accessible_name(command.name()).clicked() {
        actions.push(command.into());
    }
}

pub fn menu(ui: &mut Ui, text: String, content: impl FnOnce(&mut Ui)) {
    let response = ui.add(button(format!("{text} ▾"))).accessible_name(text);
    egui::Popup::menu(&response).show(|ui| menu_body(ui, content));
}

pub fn menu_body(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    (ui.spacing_mut().button_padding, ui.spacing_mut().item_spacing.y) = (vec2(8.0, 4.0), 2.0);
    ui.set_min_width(150.0);
    content(ui);
}

/// Menu lines for the choices of one setting. Returns the one that was picked.
pub fn choices<T: PartialEq>(
    ui: &mut Ui,
    current: &T,
    options: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    options.into_iter().fold(None, |picked, (option, name)| {
        ui.add(Button::new(name).selected(option == *current)).clicked().then_some(option).or(picked)
    })
}

/// A menu that shows the chosen option after `prefix`.
pub fn dropdown<T: PartialEq + Clone>(
    ui: &mut Ui,
    prefix: &str,
    value: &mut T,
    options: &[(T, String)],
) -> bool {
    let chosen = options.iter().find(|(option, _)| option == value).map_or("", |(_, name)| name);
    let mut picked = None;
    menu(ui, format!("{prefix}{chosen}"), |ui| picked = choices(ui, value, options.iter().cloned()));
    picked.map(|picked| *value = picked).is_some()
}

/// One of a row of buttons, of which the chosen one is filled.
pub fn segment(ui: &mut Ui, chosen: bool, text: String) -> Response {
    let response = ui.add(if chosen { primary(ui, text.clone()) } else { button(text.clone()) });
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, ui.is_enabled(), chosen, &text));
    response
}

/// A small rounded label. With `Sense::click()` it is a button.
pub fn chip(ui: &mut Ui, text: String, [ink, fill]: [Color32; 2], sense: Sense) -> Response {
    let galley = captions::one_line(ui, text.clone(), theme::text(theme::TEXT - 1.0), 170.0);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 14.0, 20.0), sense);
    let is_pointed = sense.senses_click() && (response.hovered() || response.has_focus());
    ui.painter().rect(rect, 5, fill, (1.0, if is_pointed { ink } else { fill }), egui::StrokeKind::Inside);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
    response.widget_info(|| {
        WidgetInfo::labeled(if sense.senses_click() { Role::Button } else { Role::Label }, true, &text)
    });
    response
}

/// A red count of errors, from `left_centre`. Returns its width.
pub fn error_badge(ui: &Ui, left_centre: egui::Pos2, count: usize) -> f32 {
    let text = if count > 999 { "999+".to_owned() } else { count.to_string() };
    let galley = ui.painter().layout_no_wrap(text, theme::strong(10.0), palette(ui).on_accent);
    let rect = egui::Align2::LEFT_CENTER.anchor_size(left_centre, vec2(galley.size().x + 11.0, 15.0));
    ui.painter().rect_filled(rect, 8, palette(ui).damage);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, palette(ui).on_accent);
    rect.width()
}

/// Paints one line of text in `rect`, cut to fit, and returns where it is.
pub fn line(ui: &Ui, rect: Rect, align: Align, text: String, font: egui::FontId, colour: Color32) -> Rect {
    let galley = captions::one_line(ui, text, font, rect.width());
    let place = egui::Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, colour);
    place
}

pub fn small_heading(ui: &Ui, title: String) -> RichText {
    RichText::new(title).font(theme::strong(theme::SMALL_TEXT)).color(palette(ui).weak)
}

pub fn section(ui: &mut Ui, title: String) {
    ui.add_space(theme::GAP);
    ui.label(small_heading(ui, title));
}

/// Names and values in two columns. The values can be selected and copied.
pub fn facts(ui: &mut Ui, rows: impl IntoIterator<Item = (String, String)>) {
    const NAME_WIDTH: f32 = 70.0;
    for (name, value) in rows {
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(NAME_WIDTH, 0.0), Layout::top_down(Align::Min), |ui| {
                ui.set_width(NAME_WIDTH);
                ui.add(Label::new(RichText::new(name).weak()).truncate());
            });
            ui.add(Label::new(value).wrap().selectable(true));
        });
    }
}

/// A bar with the controls in `right` at its end, last first, and `left` in the space that remains.
pub fn bar<L, R>(ui: &mut Ui, left: impl FnOnce(&mut Ui) -> L, right: impl FnOnce(&mut Ui) -> R) -> (L, R) {
    egui::Sides::new().height(CONTROL_HEIGHT).shrink_left().truncate().show(ui, left, right)
}

/// A tinted box for something that the user should know.
pub fn callout<R>(ui: &mut Ui, fill: Color32, content: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(fill).corner_radius(theme::RADIUS).inner_margin(Margin::symmetric(10, 7));
    let inside = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        content(ui)
    });
    inside.inner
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

/// A running job on one line: its stage, a bar and Cancel.
pub fn progress(ui: &mut Ui, progress: &Progress) {
    ui.ctx().request_repaint_after(std::time::Duration::from_millis(100));
    let stage = progress.stage().map_or_else(|| t!("Starting"), |stage| say(&stage));
    ui.weak(if progress.is_cancelled() { t!("Cancelling…") } else { stage });
    let (rect, response) = ui.allocate_exact_size(vec2(140.0, 6.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::ProgressIndicator, true, t!("Progress")));
    ui.painter().rect_filled(rect, 3, palette(ui).line);
    ui.painter().rect_filled(
        rect.with_max_x(rect.left() + rect.width() * progress.fraction()),
        3,
        palette(ui).accent,
    );
    ui.weak(format!("{:.0}%", progress.fraction() * 100.0));
    if ui.link(t!("Cancel")).clicked() {
        progress.cancel();
    }
}

/// A one-line text box as tall as a button.
pub fn text_box(ui: &mut Ui, text: &mut String, name: &str, hint: &str, width: f32) -> Response {
    let edit =
        egui::TextEdit::singleline(text).hint_text(hint).margin(Margin::symmetric(8, 6)).desired_width(width);
    ui.add(edit).accessible_name(name)
}

pub fn entered(ui: &Ui, text_box: &Response) -> bool {
    text_box.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A dialog over the window. Returns its content's answer, and whether Escape asks to close it.
pub fn dialog<R>(
    ui: &Ui,
    id: &str,
    title: String,
    width: f32,
    content: impl FnOnce(&mut Ui) -> R,
) -> (R, bool) {
    let frame = Frame::popup(ui.style()).corner_radius(10).inner_margin(20);
    let modal = egui::Modal::new(egui::Id::unique(id)).frame(frame).show(ui.ctx(), |ui| {
        ui.set_width(width.min(ui.ctx().content_rect().width() - 80.0));
        ui.heading(title);
        ui.add_space(theme::GAP);
        content(ui)
    });
    let escaped = modal.is_top_modal
        && !modal.any_popup_open
        && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape));
    (modal.inner, escaped)
}

/// `1.9 MB`.
pub fn byte_size(bytes: u64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB")];
    let (size, unit) = units.into_iter().find(|(size, _)| bytes as f64 >= *size).unwrap_or((1e3, "kB"));
    format!("{:.1} {unit}", bytes as f64 / size)
}
