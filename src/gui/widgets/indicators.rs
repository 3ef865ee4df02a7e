//! Small signs of a state: chips, counts of errors and progress bars.

use std::time::Duration;

use egui::{Align2, Color32, Pos2, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use super::captions::one_line;
use crate::gui::language::{say, t};
use crate::gui::theme::{self, palette};
use crate::system::Progress;

/// A small rounded label. With `Sense::click()` it is a button.
pub fn chip(ui: &mut Ui, text: String, [ink, fill]: [Color32; 2], sense: Sense) -> Response {
    const WIDEST_TEXT: f32 = 170.0;
    let galley = one_line(ui, text.clone(), theme::text(theme::TEXT - 1.0), WIDEST_TEXT);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 14.0, 20.0), sense);
    let is_button = sense.senses_click();
    let edge = if is_button && (response.hovered() || response.has_focus()) { ink } else { fill };
    ui.painter().rect(rect, 5, fill, (1.0, edge), StrokeKind::Inside);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
    let role = if is_button { Role::Button } else { Role::Label };
    response.widget_info(|| WidgetInfo::labeled(role, true, &text));
    response
}

/// A red count of errors, from `left_centre`. Returns its width.
pub fn error_badge(ui: &Ui, left_centre: Pos2, count: usize) -> f32 {
    let palette = palette(ui);
    let text = if count > 999 { "999+".to_owned() } else { count.to_string() };
    let galley = ui.painter().layout_no_wrap(text, theme::strong(10.0), palette.on_accent);
    let rect = Align2::LEFT_CENTER.anchor_size(left_centre, vec2(galley.size().x + 11.0, 15.0));
    ui.painter().rect_filled(rect, 8, palette.damage);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, palette.on_accent);
    rect.width()
}

/// A running job on one line: its stage, a bar and Cancel.
pub fn progress(ui: &mut Ui, progress: &Progress) {
    ui.ctx().request_repaint_after(Duration::from_millis(100));
    ui.weak(match progress.stage() {
        _ if progress.is_cancelled() => t!("Cancelling…"),
        Some(stage) => say(&stage),
        None => t!("Starting"),
    });
    let fraction = progress.fraction();
    let (track, response) = ui.allocate_exact_size(vec2(140.0, 6.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::ProgressIndicator, true, t!("Progress")));
    let filled = track.with_max_x(track.left() + track.width() * fraction);
    ui.painter().rect_filled(track, 3, palette(ui).line);
    ui.painter().rect_filled(filled, 3, palette(ui).accent);
    ui.weak(format!("{:.0}%", fraction * 100.0));
    if ui.link(t!("Cancel")).clicked() {
        progress.cancel();
    }
}
