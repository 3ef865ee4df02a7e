//! A handful of samples inside a panel.

use egui::{Rect, Sense, Ui, vec2};

use super::tiles::{Caption, SMALL, Tile, Tiles, caption_height, describe};
use crate::gui::scene::Scene;
use crate::gui::theme;
use crate::sample::SampleId;

/// In rows of `columns`. Returns the one that was clicked.
pub fn show(
    ui: &mut Ui,
    scene: &mut Scene,
    ids: &[SampleId],
    columns: usize,
    caption: &Caption,
) -> Option<SampleId> {
    let columns = if scene.session.has_lines() { 1 } else { columns };
    let width = (ui.available_width() + theme::GAP) / columns as f32 - theme::GAP;
    let side = if scene.session.has_lines() { SMALL } else { width };
    let height = side + if matches!(caption, Caption::None) { 0.0 } else { caption_height(side) };
    let step = vec2(width + theme::GAP, height + theme::GAP / 2.0);
    let (area, _) = ui.allocate_exact_size(
        vec2(ui.available_width(), ids.len().div_ceil(columns) as f32 * step.y),
        Sense::hover(),
    );
    let (mut tiles, mut clicked) = (Tiles::new(ui, area.expand(3.0)), None);
    for (index, &id) in ids.iter().enumerate() {
        let cell = Rect::from_min_size(
            area.min + vec2((index % columns) as f32, (index / columns) as f32) * step,
            vec2(width, height),
        );
        let name = describe(scene.dataset(), id);
        let response = ui.interact(cell, ui.auto_id_with((index, id)), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
        tiles.sample(
            ui,
            scene,
            id,
            cell,
            Tile {
                caption: caption.clone(),
                is_cursor: response.hovered() || response.has_focus(),
                ..Tile::default()
            },
        );
        clicked = clicked.or(response.on_hover_text(name).clicked().then_some(id));
    }
    clicked
}
