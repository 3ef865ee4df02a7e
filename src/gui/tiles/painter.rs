//! The shapes that tiles are made of.

use std::mem::take;

use egui::text::LayoutJob;
use egui::{Align, Color32, Mesh, Painter, Pos2, Rect, Shape, StrokeKind, TextureId, Ui, Vec2, pos2, vec2};

use super::sizes::SMALL_TILE;
use crate::gui::language::t;
use crate::gui::theme::{self, Palette, TILE_RADIUS, palette};
use crate::gui::thumbnails::{Picture, ThumbnailState};
use crate::gui::widgets::captions::{self, Captions, Text, one_line};
use crate::model::Label;

const STRIPE_SPACING: f32 = 14.0;

/// Collects a frame's tiles in layers, so that they take a handful of draw calls. It paints them when
/// it is dropped.
pub struct TilePainter {
    painter: Painter,
    pub palette: &'static Palette,
    rounded_cards: Vec<Shape>,
    square_cards: Mesh,
    /// A mesh for each page of the atlas.
    pictures: Vec<Mesh>,
    captions: Mesh,
    on_top: Vec<Shape>,
}

impl Drop for TilePainter {
    fn drop(&mut self) {
        let mut shapes = take(&mut self.rounded_cards);
        shapes.push(take(&mut self.square_cards).into());
        shapes.extend(self.pictures.drain(..).map(Shape::from));
        if !self.captions.is_empty() {
            shapes.push(captions::as_shape(&self.painter, take(&mut self.captions)));
        }
        shapes.append(&mut self.on_top);
        self.painter.extend(shapes);
    }
}

impl TilePainter {
    pub fn new(ui: &Ui, clip: Rect) -> Self {
        Self {
            painter: ui.painter_at(clip),
            palette: palette(ui),
            rounded_cards: Vec::new(),
            square_cards: Mesh::default(),
            pictures: Vec::new(),
            captions: Mesh::default(),
            on_top: Vec::new(),
        }
    }

    /// A thumbnail on its paper, as large as fits.
    pub fn picture(&mut self, state: ThumbnailState, rect: Rect) {
        if let Some(picture) = self.background(state, rect) {
            let scale = ((rect.size() - Vec2::splat(4.0)) / picture.size).min_elem();
            self.image(&picture, Rect::from_center_size(rect.center(), picture.size * scale), Color32::WHITE);
        }
    }

    /// Paints a thumbnail's paper and returns it, or paints what stands in for it.
    pub(super) fn background(&mut self, state: ThumbnailState, rect: Rect) -> Option<Picture> {
        match state {
            ThumbnailState::Ready(picture) => {
                self.card(rect, picture.paper.unwrap_or(self.palette.card));
                return Some(picture);
            }
            ThumbnailState::Loading => self.card(rect, self.palette.card),
            ThumbnailState::Failed => self.damage(rect, t!("failed")),
        }
        None
    }

    pub(super) fn image(&mut self, picture: &Picture, rect: Rect, tint: Color32) {
        self.mesh_for(picture.slot.texture).add_rect_with_uv(rect, picture.slot.uv, tint);
    }

    fn mesh_for(&mut self, texture: TextureId) -> &mut Mesh {
        let known = self.pictures.iter().position(|mesh| mesh.texture_id == texture);
        let position = known.unwrap_or(self.pictures.len());
        if known.is_none() {
            self.pictures.push(Mesh::with_texture(texture));
        }
        &mut self.pictures[position]
    }

    pub fn card(&mut self, rect: Rect, fill: Color32) {
        if rect.height() < SMALL_TILE {
            self.square_cards.add_colored_rect(rect, fill);
        } else {
            let edge = (1.0, self.palette.line);
            let card = egui::epaint::RectShape::new(rect, TILE_RADIUS, fill, edge, StrokeKind::Inside);
            self.rounded_cards.push(card.into());
        }
    }

    /// Shows that a tile is selected, current, or both.
    pub fn highlight(&mut self, rect: Rect, is_selected: bool, is_current: bool) {
        let (is_small, accent) = (rect.height() < SMALL_TILE, self.palette.accent);
        if is_selected && !is_current {
            let radius = if is_small { 0 } else { TILE_RADIUS };
            self.add(Shape::rect_filled(rect, radius, accent.gamma_multiply(0.22)));
        }
        if is_current || (is_selected && !is_small) {
            let width = if is_current && is_selected { 2.5 } else { 1.0 };
            self.add(Shape::rect_stroke(rect, TILE_RADIUS, (width, accent), StrokeKind::Outside));
        }
    }

    /// Adds a shape above everything else.
    pub fn add(&mut self, shape: Shape) {
        self.on_top.push(shape);
    }

    pub fn write(&mut self, captions: &Captions, text: Text, centre: Pos2, colour: Color32) {
        captions.write(text, centre - text.size / 2.0, colour, &mut self.captions);
    }

    /// A striped card with a red edge.
    pub(super) fn damage(&mut self, rect: Rect, text: String) {
        self.card(rect, self.palette.card);
        let area = rect.shrink(2.0);
        let (width, height) = (area.width(), area.height());
        // A stripe joins the two points that lie `distance` along the edge from the top left corner.
        let mut distance = STRIPE_SPACING;
        while distance < width + height {
            let from = pos2(area.left() + (distance - height).max(0.0), area.top() + distance.min(height));
            let to = pos2(area.left() + distance.min(width), area.top() + (distance - width).max(0.0));
            self.add(Shape::line_segment([from, to], (4.0, self.palette.damage_tint)));
            distance += STRIPE_SPACING;
        }
        self.add(Shape::rect_stroke(rect, TILE_RADIUS, (1.0, self.palette.damage), StrokeKind::Inside));
        self.note(rect, text, self.palette.damage);
    }

    /// Text in the middle of a tile that is large enough for it.
    pub(super) fn note(&mut self, rect: Rect, text: String, colour: Color32) {
        if rect.height() < SMALL_TILE {
            return;
        }
        let mut job = LayoutJob::simple(text, theme::text(theme::SMALL_TEXT), colour, rect.width() - 8.0);
        job.halign = Align::Center;
        job.wrap.max_rows = (rect.height() / (theme::SMALL_TEXT + 5.0)) as usize;
        let galley = self.painter.layout_job(job);
        self.add(Shape::galley(rect.center() - vec2(0.0, galley.size().y / 2.0), galley, colour));
    }

    pub(super) fn badge(&mut self, centre: Pos2, sign: &str, colour: Color32) {
        self.add(Shape::circle_filled(centre, 6.5, colour));
        let galley = self.painter.layout_no_wrap(sign.to_owned(), theme::strong(9.0), self.palette.on_accent);
        self.add(Shape::galley(centre - galley.size() / 2.0, galley, self.palette.on_accent));
    }
}

/// A class as it is printed, in the middle of `rect`.
pub fn printed(ui: &Ui, label: &Label, rect: Rect, size: f32, colour: Color32) -> Shape {
    let text = label.to_string();
    let font = if text.chars().count() <= 2 { theme::printed(size) } else { theme::text(theme::TEXT) };
    let galley = one_line(ui, text, font, rect.width().max(size * 1.3));
    Shape::galley(rect.center() - galley.size() / 2.0, galley, colour)
}
