//! A small bar chart.

use std::ops::Range;

use egui::{Align, Mesh, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::{line, section};
use crate::gui::theme::{self, palette};
use crate::message::grouped;

/// Where there are more values than room, a bar stands for several: `merge` makes its height.
/// `ends` go under the axis, and `explain` gives the tooltip for a bar's values and height.
pub fn bars(
    ui: &mut Ui,
    title: String,
    values: &[u32],
    merge: fn(&[u32]) -> u32,
    ends: [String; 2],
    explain: impl Fn(Range<usize>, u32) -> String,
) {
    const HEIGHT: f32 = 56.0;
    const AXIS: f32 = 16.0;
    section(ui, title.clone());
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT + AXIS), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &title));
    let (area, axis) = whole.split_top_bottom_at_y(whole.top() + HEIGHT);
    let per_bar = values.len().div_ceil(area.width() as usize / 3 + 1).max(1);
    let heights: Vec<u32> = values.chunks(per_bar).map(merge).collect();
    let (tallest, width) = (
        heights.iter().chain(values).copied().max().unwrap_or(0).max(1),
        (area.width() / heights.len().max(1) as f32).min(40.0),
    );
    let left = area.center().x - width * heights.len() as f32 / 2.0;
    let hovered = response
        .hover_pos()
        .map(|pointer| ((pointer.x - left) / width) as usize)
        .filter(|&index| index < heights.len());
    let mut mesh = Mesh::default();
    for (index, &height) in heights.iter().enumerate().filter(|(_, height)| **height > 0) {
        let (x, top) =
            (left + index as f32 * width, area.bottom() - (HEIGHT * height as f32 / tallest as f32).max(1.0));
        let colour = palette(ui).accent.gamma_multiply(if hovered == Some(index) { 1.0 } else { 0.6 });
        mesh.add_colored_rect(
            Rect::from_x_y_ranges(x..=x + width - if width > 5.0 { 1.5 } else { 0.0 }, top..=area.bottom()),
            colour,
        );
    }
    ui.painter().add(mesh);
    ui.painter().hline(area.x_range(), area.bottom(), (1.0, palette(ui).line));
    let peak = Rect::from_min_size(area.min - vec2(0.0, AXIS + theme::GAP - 2.0), vec2(area.width(), AXIS));
    let [low, high] = ends;
    for (rect, align, text) in [
        (axis, Align::Min, low),
        (axis, Align::Max, high),
        (peak, Align::Max, format!("↑ {}", grouped(tallest.into()))),
    ] {
        line(ui, rect, align, text, theme::text(theme::SMALL_TEXT), palette(ui).weak);
    }
    if let Some(index) = hovered {
        response.on_hover_text_at_pointer(explain(
            index * per_bar..((index + 1) * per_bar).min(values.len()),
            heights[index],
        ));
    }
}
