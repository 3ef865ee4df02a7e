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
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::gui::theme;

const MOST_KEPT: usize = 30_000;
/// New glyphs are slow to draw. Past this share of the time since the last frame, the rest wait.
const FRAME_SHARE: f32 = 0.05;
/// In seconds. The time since the last frame is taken to lie between these two.
const SHORTEST_FRAME: f32 = 1.0 / 60.0;
const LONGEST_FRAME: f32 = 0.16;

/// A laid-out line, as a run of [`Captions::glyphs`].
#[derive(Clone, Copy)]
pub struct Text {
    pub size: Vec2,
    first_glyph: u32,
    glyph_count: u32,
}

struct PlacedGlyph {
    in_line: Rect,
    in_atlas: Rect,
}

/// What decides whether glyphs that were laid out earlier can still be drawn.
#[derive(Default)]
struct FontState {
    pixels_per_point: f32,
    dark_mode: bool,
    /// How full egui's font atlas is. It only grows, until the atlas is cleared.
    atlas_fill: f32,
}

impl FontState {
    fn of(ui: &Ui) -> Self {
        Self {
            pixels_per_point: ui.pixels_per_point(),
            dark_mode: ui.visuals().dark_mode,
            atlas_fill: atlas_fill(ui),
        }
    }

    fn keeps_glyphs_of(&self, earlier: &Self) -> bool {
        self.pixels_per_point == earlier.pixels_per_point
            && self.dark_mode == earlier.dark_mode
            && self.atlas_fill >= earlier.atlas_fill
    }
}

fn atlas_fill(ui: &Ui) -> f32 {
    ui.ctx().fonts(|fonts| fonts.font_atlas_fill_ratio())
}

#[derive(Default)]
pub struct Captions {
    /// By a hash of the text, size and width.
    texts: FxHashMap<u64, Text>,
    glyphs: Vec<PlacedGlyph>,
    fonts: FontState,
    /// What is left for new glyphs in this frame.
    time_left: Duration,
}

impl Captions {
    pub fn begin_frame(&mut self, ui: &Ui) {
        let fonts = FontState::of(ui);
        if !fonts.keeps_glyphs_of(&self.fonts) || self.texts.len() > MOST_KEPT {
            self.texts.clear();
            self.glyphs.clear();
        }
        self.fonts = fonts;
        let frame_time = ui.input(|input| input.unstable_dt).clamp(SHORTEST_FRAME, LONGEST_FRAME);
        self.time_left = Duration::from_secs_f32(frame_time * FRAME_SHARE);
    }

    pub fn end_frame(&mut self, ui: &Ui) {
        self.fonts.atlas_fill = atlas_fill(ui);
    }

    /// One line, cut to `width`; `None` if it must wait for the next frame.
    pub fn get(&mut self, ui: &Ui, text: &str, size: f32, width: f32) -> Option<Text> {
        // A short text fits any tile, so it need not be laid out again for each width.
        let surely_fits = text.chars().count() as f32 * size <= width;
        let width = if surely_fits { u16::MAX } else { width as u16 };
        let key = xxh3_64_with_seed(text.as_bytes(), (size as u64) << 16 | u64::from(width));
        if let Some(text) = self.texts.get(&key) {
            return Some(*text);
        }
        if self.time_left.is_zero() {
            return None;
        }
        let started = Instant::now();
        let text = self.keep_glyphs(&one_line(ui, text.to_owned(), theme::text(size), width.into()));
        self.texts.insert(key, text);
        self.time_left = self.time_left.saturating_sub(started.elapsed());
        if self.time_left.is_zero() {
            ui.ctx().request_repaint();
        }
        Some(text)
    }

    fn keep_glyphs(&mut self, galley: &Galley) -> Text {
        let first_glyph = self.glyphs.len() as u32;
        for row in &galley.rows {
            let vertices = &row.visuals.mesh.vertices[row.visuals.glyph_vertex_range.clone()];
            // Each glyph is a rectangle of four vertices.
            for [top_left, _, _, bottom_right] in vertices.as_chunks().0 {
                self.glyphs.push(PlacedGlyph {
                    in_line: Rect::from_min_max(top_left.pos, bottom_right.pos).translate(row.pos.to_vec2()),
                    in_atlas: Rect::from_min_max(top_left.uv, bottom_right.uv),
                });
            }
        }
        Text { size: galley.size(), first_glyph, glyph_count: self.glyphs.len() as u32 - first_glyph }
    }

    /// Adds a line to a mesh that [`as_shape`] can paint.
    pub fn write(&self, text: Text, corner: Pos2, colour: Color32, mesh: &mut Mesh) {
        let corner = corner.to_vec2().round_to_pixels(self.fonts.pixels_per_point);
        for glyph in &self.glyphs[text.first_glyph as usize..][..text.glyph_count as usize] {
            mesh.add_rect_with_uv(glyph.in_line.translate(corner), glyph.in_atlas, colour);
        }
    }
}

/// Many captions as one text shape. As a plain mesh they would need the atlas's final size, which
/// egui knows only when the frame is over.
pub fn as_shape(painter: &Painter, glyphs: Mesh) -> Shape {
    // Any galley of one row will do: its mesh is replaced.
    let placeholder = painter.layout_no_wrap(".".into(), theme::text(theme::TEXT), Color32::WHITE);
    let mut galley = Arc::unwrap_or_clone(placeholder);
    galley.num_vertices = glyphs.vertices.len();
    galley.num_indices = glyphs.indices.len();
    galley.mesh_bounds = painter.clip_rect();
    let row = Arc::make_mut(&mut galley.rows[0].row);
    row.visuals.mesh = glyphs;
    row.visuals.mesh_bounds = painter.clip_rect();
    Shape::galley(Pos2::ZERO, Arc::new(galley), Color32::WHITE)
}

/// Lays out one line, cut to `width`. It takes its colour when it is painted.
pub fn one_line(ui: &Ui, text: String, font: FontId, width: f32) -> Arc<Galley> {
    let job = LayoutJob::simple_singleline(text, font, Color32::PLACEHOLDER);
    ui.painter().layout_job(LayoutJob { wrap: TextWrapping::truncate_at_width(width), ..job })
}
