//! Headings, lines of text and lists of facts.

use egui::{Align, Align2, Color32, FontId, Label, Layout, Rect, RichText, Ui, vec2};

use super::captions::one_line;
use crate::gui::theme::{self, palette};

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::strong(theme::TEXT))
}

pub fn small_heading(ui: &Ui, title: String) -> RichText {
    RichText::new(title).font(theme::strong(theme::SMALL_TEXT)).color(palette(ui).weak)
}

/// Starts a section of a panel.
pub fn section(ui: &mut Ui, title: String) {
    ui.add_space(theme::GAP);
    ui.label(small_heading(ui, title));
}

/// Paints one line of text in `rect`, cut to fit, and returns where it is.
pub fn line(ui: &Ui, rect: Rect, align: Align, text: String, font: FontId, colour: Color32) -> Rect {
    let galley = one_line(ui, text, font, rect.width());
    let place = Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    ui.painter().galley(place.min, galley, colour);
    place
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

/// `1_900_000` as `1.9 MB`.
pub fn byte_size(bytes: u64) -> String {
    let bytes = bytes as f64;
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB")];
    let (size, unit) = units.into_iter().find(|(size, _)| bytes >= *size).unwrap_or((1e3, "kB"));
    format!("{:.1} {unit}", bytes / size)
}
