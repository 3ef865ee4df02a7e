//! Laid-out captions, kept from frame to frame.
//!
//! egui forgets a text that one frame does not show, and a drag over a dataset shows thousands of
//! other texts in each.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::emath::GuiRounding;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Galley, Mesh, Painter, Pos2, Rect, Shape, Ui, Vec2};
use rustc_hash::FxHashMap;

use crate::gui::theme;

const MOST_KEPT: usize = 30_000;
/// New glyphs are slow to draw. Past this share of the time since the last frame, the rest wait.
const FRAME_SHARE: f32 = 0.05;
const LONGEST_FRAME: f32 = 0.16;

/// A laid-out line, as a run of [`Captions::glyphs`].
#[derive(Clone, Copy)]
pub struct Text {
    pub size: Vec2,
    first: u32,
    count: u32,
}

#[derive(Default)]
pub struct Captions {
    /// By a hash of the text, size and width.
    texts: FxHashMap<u64, Text>,
    /// Where each glyph lies in its line, and in the font atlas.
    glyphs: Vec<[Rect; 2]>,
    /// The scale, theme and atlas fill that they were laid out with.
    made_with: (f32, bool, f32),
    /// What is left for new glyphs in this frame.
    budget: Duration,
}

impl Captions {
    pub fn begin_frame(&mut self, ui: &Ui) {
        let now = (
            ui.pixels_per_point(),
            ui.visuals().dark_mode,
            ui.ctx().fonts(|fonts| fonts.font_atlas_fill_ratio()),
        );
        // The atlas only grows, until it is cleared and every glyph in it is gone.
        if (now.0, now.1) != (self.made_with.0, self.made_with.1)
            || now.2 < self.made_with.2
            || self.texts.len() > MOST_KEPT
        {
            self.texts.clear();
            self.glyphs.clear();
        }
        let frame = ui.input(|input| input.unstable_dt).clamp(1.0 / 60.0, LONGEST_FRAME);
        (self.made_with, self.budget) = (now, Duration::from_secs_f32(frame * FRAME_SHARE));
    }

    pub fn end_frame(&mut self, ui: &Ui) {
        self.made_with.2 = ui.ctx().fonts(|fonts| fonts.font_atlas_fill_ratio());
    }

    /// One line, cut to `width`; `None` if it must wait for the next frame.
    pub fn get(&mut self, ui: &Ui, text: &str, size: f32, width: f32) -> Option<Text> {
        // A short text fits any tile, so it need not be laid out again for each size.
        let width = if text.chars().count() as f32 * size <= width { u16::MAX } else { width as u16 };
        let key =
            xxhash_rust::xxh3::xxh3_64_with_seed(text.as_bytes(), (size as u64) << 16 | u64::from(width));
        if let Some(text) = self.texts.get(&key) {
            return Some(*text);
        }
        if self.budget.is_zero() {
            return None;
        }
        let (started, first) = (Instant::now(), self.glyphs.len());
        let galley = one_line(ui, text.to_owned(), theme::text(size), width.into());
        for row in &galley.rows {
            for [top_left, _, _, bottom_right] in
                row.visuals.mesh.vertices[row.visuals.glyph_vertex_range.clone()].as_chunks().0
            {
                let place = Rect::from_min_max(top_left.pos, bottom_right.pos).translate(row.pos.to_vec2());
                self.glyphs.push([place, Rect::from_min_max(top_left.uv, bottom_right.uv)]);
            }
        }
        self.budget = self.budget.saturating_sub(started.elapsed());
        if self.budget.is_zero() {
            ui.ctx().request_repaint();
        }
        let text =
            Text { size: galley.size(), first: first as u32, count: (self.glyphs.len() - first) as u32 };
        Some(*self.texts.entry(key).or_insert(text))
    }

    /// Adds a line to a mesh that [`as_shape`] can paint.
    pub fn write(&self, text: Text, corner: Pos2, colour: Color32, mesh: &mut Mesh) {
        let corner = corner.to_vec2().round_to_pixels(self.made_with.0);
        for [place, in_atlas] in &self.glyphs[text.first as usize..][..text.count as usize] {
            mesh.add_rect_with_uv(place.translate(corner), *in_atlas, colour);
        }
    }
}

/// Many captions as one text shape. As a plain mesh they would need the atlas's final size, which
/// egui knows only when the frame is over.
pub fn as_shape(painter: &Painter, glyphs: Mesh) -> Shape {
    let mut carrier =
        Arc::unwrap_or_clone(painter.layout_no_wrap(".".into(), theme::text(theme::TEXT), Color32::WHITE));
    (carrier.num_vertices, carrier.num_indices, carrier.mesh_bounds) =
        (glyphs.vertices.len(), glyphs.indices.len(), painter.clip_rect());
    let visuals = &mut Arc::make_mut(&mut carrier.rows[0].row).visuals;
    (visuals.mesh, visuals.mesh_bounds) = (glyphs, painter.clip_rect());
    Shape::galley(Pos2::ZERO, Arc::new(carrier), Color32::WHITE)
}

pub fn one_line(ui: &Ui, text: String, font: FontId, width: f32) -> Arc<Galley> {
    let job = LayoutJob::simple_singleline(text, font, Color32::PLACEHOLDER);
    ui.painter().layout_job(LayoutJob { wrap: TextWrapping::truncate_at_width(width), ..job })
}
