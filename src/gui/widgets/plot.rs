//! A small bar chart.

use std::ops::Range;

use egui::{Align, Mesh, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::text::{line, section};
use crate::gui::theme::{self, palette};
use crate::model::grouped;

const PLOT_HEIGHT: f32 = 56.0;
const LABEL_HEIGHT: f32 = 16.0;
const NARROWEST_BAR: usize = 3;
const WIDEST_BAR: f32 = 40.0;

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
    section(ui, title.clone());
    let size = vec2(ui.available_width(), PLOT_HEIGHT + LABEL_HEIGHT);
    let (whole, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &title));
    let (area, below) = whole.split_top_bottom_at_y(whole.top() + PLOT_HEIGHT);

    let most_bars = area.width() as usize / NARROWEST_BAR + 1;
    let values_per_bar = values.len().div_ceil(most_bars).max(1);
    let heights: Vec<u32> = values.chunks(values_per_bar).map(merge).collect();
    let tallest = heights.iter().chain(values).copied().max().unwrap_or(0).max(1);
    let chart = BarChart { area, heights, tallest };
    let hovered = response.hover_pos().and_then(|pointer| chart.bar_at(pointer.x));
    chart.paint(ui, hovered);

    let label =
        |rect, align, text| line(ui, rect, align, text, theme::text(theme::SMALL_TEXT), palette(ui).weak);
    let [low, high] = ends;
    label(below, Align::Min, low);
    label(below, Align::Max, high);
    let title_corner = area.min - vec2(0.0, LABEL_HEIGHT + theme::GAP - 2.0);
    let beside_title = Rect::from_min_size(title_corner, vec2(area.width(), LABEL_HEIGHT));
    label(beside_title, Align::Max, format!("↑ {}", grouped(tallest.into())));

    if let Some(bar) = hovered {
        let first = bar * values_per_bar;
        let merged = first..values.len().min(first + values_per_bar);
        response.on_hover_text_at_pointer(explain(merged, chart.heights[bar]));
    }
}

/// Bars side by side, centred in `area`.
struct BarChart {
    area: Rect,
    heights: Vec<u32>,
    /// The height that reaches the top.
    tallest: u32,
}

impl BarChart {
    fn bar_width(&self) -> f32 {
        (self.area.width() / self.heights.len().max(1) as f32).min(WIDEST_BAR)
    }

    fn left(&self) -> f32 {
        self.area.center().x - self.bar_width() * self.heights.len() as f32 / 2.0
    }

    fn bar_at(&self, x: f32) -> Option<usize> {
        let bar = ((x - self.left()) / self.bar_width()) as usize;
        (bar < self.heights.len()).then_some(bar)
    }

    fn paint(&self, ui: &Ui, hovered: Option<usize>) {
        let (width, bottom) = (self.bar_width(), self.area.bottom());
        let gap = if width > 5.0 { 1.5 } else { 0.0 };
        let mut mesh = Mesh::default();
        for (bar, &height) in self.heights.iter().enumerate() {
            if height == 0 {
                continue;
            }
            let left = self.left() + bar as f32 * width;
            let top = bottom - (PLOT_HEIGHT * height as f32 / self.tallest as f32).max(1.0);
            let opacity = if hovered == Some(bar) { 1.0 } else { 0.6 };
            let rect = Rect::from_x_y_ranges(left..=left + width - gap, top..=bottom);
            mesh.add_colored_rect(rect, palette(ui).accent.gamma_multiply(opacity));
        }
        ui.painter().add(mesh);
        ui.painter().hline(self.area.x_range(), bottom, (1.0, palette(ui).line));
    }
}
