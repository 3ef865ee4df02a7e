//! A handful of samples inside a panel.

use egui::{Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::caption::Caption;
use super::painter::TilePainter;
use super::sample::Tile;
use super::sizes::{SMALL_TILE, caption_height};
use crate::gui::names;
use crate::gui::scene::Scene;
use crate::gui::theme::GAP;
use crate::model::{ColumnName, SampleId};

/// Draws `ids` in rows of `per_row`, captioned by a column or not at all. Returns the one that was clicked.
pub fn strip(
    ui: &mut Ui,
    scene: &mut Scene,
    ids: &[SampleId],
    per_row: usize,
    caption: Option<ColumnName>,
) -> Option<SampleId> {
    let caption = caption.map(|name| Caption::of(scene.dataset(), name));
    let has_lines = scene.session.has_lines();
    let per_row = if has_lines { 1 } else { per_row };
    let width = (ui.available_width() + GAP) / per_row as f32 - GAP;
    let mut height = if has_lines { SMALL_TILE } else { width };
    if caption.is_some() {
        height += caption_height(height);
    }
    let step = vec2(width + GAP, height + GAP / 2.0);
    let whole_height = ids.len().div_ceil(per_row) as f32 * step.y;
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), whole_height), Sense::hover());

    let mut painter = TilePainter::new(ui, area.expand(3.0));
    let mut clicked = None;
    for (index, &id) in ids.iter().enumerate() {
        let corner = area.min + vec2((index % per_row) as f32, (index / per_row) as f32) * step;
        let cell = Rect::from_min_size(corner, vec2(width, height));
        let name = names::entry(scene.dataset(), id);
        let response = ui.interact(cell, ui.auto_id_with((index, id)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let is_current = response.hovered() || response.has_focus();
        let tile = Tile { caption: caption.as_ref(), is_current, ..Tile::default() };
        tile.paint(ui, scene, &mut painter, id, cell);
        if response.on_hover_text(name).clicked() {
            clicked = Some(id);
        }
    }
    clicked
}
