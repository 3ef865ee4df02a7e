//! One entry as a tile: its picture, its badges and its caption.

use egui::emath::GuiRounding;
use egui::{Color32, Rect, Ui, Vec2, vec2};

use super::caption::Caption;
use super::painter::TilePainter;
use super::sizes::{FULL_CAPTION, caption_height};
use crate::dataset::Mark;
use crate::gui::language::{say, t};
use crate::gui::names;
use crate::gui::scene::Scene;
use crate::gui::thumbnails::Subject;
use crate::model::{EntryKind, SampleId};

/// How an entry is to be drawn.
#[derive(Clone, Copy, Default)]
pub struct Tile<'a> {
    pub caption: Option<&'a Caption>,
    pub is_selected: bool,
    pub is_current: bool,
    /// For true relative scale: the length in pixels that spans a tile.
    pub full_length: Option<f32>,
}

/// The longer side of a sample in its tile.
struct DrawnLength {
    points: f32,
    /// How many the thumbnail needs. It is never enlarged.
    pixels: f32,
}

impl Tile<'_> {
    /// Draws an entry of any kind, with its caption, inside `cell`.
    pub fn paint(self, ui: &Ui, scene: &mut Scene, painter: &mut TilePainter, id: SampleId, cell: Rect) {
        let dataset = scene.dataset();
        let (entry, mark) = (dataset.entry(id), dataset.marks().get(id));
        let below = if self.caption.is_some() { caption_height(cell.height() - FULL_CAPTION) } else { 0.0 };
        let rect = cell.with_max_y(cell.bottom() - below).round_to_pixels(ui.pixels_per_point());
        if entry.is_damage() {
            painter.damage(rect, t!("{0 byte|bytes}", entry.length));
        } else if entry.has_pixels() {
            let length = drawn_length(ui, scene, id, rect.size(), self.full_length);
            let state = scene.thumbnails.get(Subject::Sample(id), scene.settings.look, length.pixels);
            if let Some(picture) = painter.background(state, rect) {
                let size = picture.size * (length.points / picture.size.max_elem());
                let opacity = if mark == Some(&Mark::Reject) { 0.25 } else { 1.0 };
                let tint = Color32::WHITE.gamma_multiply(opacity);
                painter.image(&picture, Rect::from_center_size(rect.center(), size), tint);
            }
        } else {
            painter.card(rect, painter.palette.card);
            let preview = scene.thumbnails.text(id).unwrap_or_default();
            painter.note(
                rect,
                format!("{}\n{preview}", t!("{0 byte|bytes}", entry.length)),
                painter.palette.weak,
            );
        }
        if scene.session.is_doubtful(id) {
            painter.badge(rect.left_top() + vec2(8.0, 8.0), "?", painter.palette.caution);
        }
        if mark == Some(&Mark::Keep) {
            painter.badge(rect.right_top() + vec2(-8.0, 8.0), "✓", painter.palette.accent);
        }
        painter.highlight(rect, self.is_selected, self.is_current);
        if let Some(caption) = self.caption {
            caption.paint(ui, scene, painter, id, cell.with_min_y(rect.bottom()));
        }
    }
}

/// Has a sample's thumbnail made for a tile of `size`, once the visible ones are done.
pub fn prefetch(ui: &Ui, scene: &mut Scene, id: SampleId, size: Vec2, full_length: Option<f32>) {
    if scene.dataset().entry(id).has_pixels() {
        let length = drawn_length(ui, scene, id, size, full_length);
        scene.thumbnails.prefetch(Subject::Sample(id), scene.settings.look, length.pixels);
    }
}

/// Why a tile is blank or has a question mark, if it does.
pub fn trouble(scene: &Scene, id: SampleId) -> Option<String> {
    if let Some(failure) = scene.thumbnails.failure(Subject::Sample(id)) {
        return Some(say(failure));
    }
    scene.session.is_doubtful(id).then(names::why_doubtful)
}

fn drawn_length(
    ui: &Ui,
    scene: &Scene,
    id: SampleId,
    tile_size: Vec2,
    full_length: Option<f32>,
) -> DrawnLength {
    let entry = scene.dataset().entry(id);
    let stored = vec2(entry.width.into(), entry.height.into());
    let shown = if scene.settings.look.transpose { stored.yx() } else { stored };
    // Handwriting gets a margin of paper, and a photograph none.
    let margins = if entry.kind == EntryKind::Grey { tile_size.y * 0.14 } else { 2.0 };
    let room = tile_size - Vec2::splat(margins);
    let mut scale = (room / shown).min_elem();
    if let Some(full_length) = full_length {
        scale = scale.min(room.max_elem() / full_length);
    }
    DrawnLength {
        points: (shown.max_elem() * scale).max(1.0),
        pixels: shown.max_elem() * (scale * ui.pixels_per_point()).min(1.0),
    }
}
