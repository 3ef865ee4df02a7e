//! A row of pictures that have textures of their own, for dialogs.

use egui::{Align, Color32, Rect, Role, Sense, TextureHandle, Ui, WidgetInfo, pos2, vec2};

use super::text::line;
use crate::gui::theme::{self, GAP, palette};

pub const PICTURE_CAPTION_HEIGHT: f32 = 20.0;

/// Draws each picture over its caption, in a row that has room for `per_row`. The tiles are square, or
/// `most_height` high if that is less.
pub fn picture_row(ui: &mut Ui, pictures: &[(TextureHandle, String)], per_row: usize, most_height: f32) {
    let width = (ui.available_width() + GAP) / per_row as f32 - GAP;
    let tile_size = vec2(width, width.min(most_height));
    let row_size = vec2(ui.available_width(), tile_size.y + PICTURE_CAPTION_HEIGHT);
    let (area, row) = ui.allocate_exact_size(row_size, Sense::hover());
    let whole_texture = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    for (position, (texture, caption)) in pictures.iter().enumerate() {
        let tile = Rect::from_min_size(area.min + vec2(position as f32 * (width + GAP), 0.0), tile_size);
        // On the canvas's colour, so that the image's own edges and padding show.
        ui.painter().rect_filled(tile, theme::TILE_RADIUS, palette(ui).canvas);
        let size = texture.resolution_vec2();
        let scale = (tile.shrink(4.0).size() / size).min_elem();
        ui.painter().image(
            texture.id(),
            Rect::from_center_size(tile.center(), size * scale),
            whole_texture,
            Color32::WHITE,
        );
        let below = Rect::from_min_size(tile.left_bottom(), vec2(width, PICTURE_CAPTION_HEIGHT));
        line(ui, below, Align::Center, caption.clone(), theme::text(theme::TEXT - 1.0), palette(ui).text);
        let response = ui.interact(tile.union(below), row.id.with(position), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, caption));
        response.on_hover_text(caption);
    }
}
