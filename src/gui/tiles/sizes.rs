//! How much room tiles and their captions take.

use egui::vec2;

use crate::gui::state::Session;
use crate::gui::theme;
use crate::gui::widgets::grid::Cells;

/// Smaller tiles get square corners and only their label, which keeps thousands cheap to draw.
pub const SMALL_TILE: f32 = 46.0;
pub const SMALL_CAPTION: f32 = 14.0;
pub const FULL_CAPTION: f32 = 20.0;
/// How many times as wide as high the tile of a line of text is.
const LINE_ASPECT: f32 = 11.0;

pub fn caption_height(tile_size: f32) -> f32 {
    if tile_size < SMALL_TILE { SMALL_CAPTION } else { FULL_CAPTION }
}

/// The cells for a tile size: squares, or for lines of text, strips wide enough to read.
pub fn cells(session: &Session, tile_size: f32) -> Cells {
    let width = if session.has_lines() { tile_size * LINE_ASPECT } else { tile_size };
    Cells {
        size: vec2(width, tile_size + caption_height(tile_size)),
        gap: (tile_size / 12.0).clamp(2.0, theme::GAP).round(),
    }
}
