//! Bends a glyph's outline, so that print looks a little like handwriting.

use skrifa::outline::OutlinePen;
use tiny_skia::{Path, PathBuilder, Transform};

use crate::model::pen;

const UNITS_PER_EM: f32 = 1000.0;

/// A sine wave across the plane.
#[derive(Clone, Copy)]
pub struct Wave {
    /// Its frequency in x.
    pub along_x: f32,
    /// Its frequency in y.
    pub along_y: f32,
    pub phase: f32,
    pub height: f32,
}

impl Wave {
    pub fn at(self, x: f32, y: f32) -> f32 {
        (x * self.along_x + y * self.along_y + self.phase).sin() * self.height
    }
}

/// Receives a glyph's outline and sends every point through a few slow waves.
pub struct Bender {
    path: PathBuilder,
    /// The latest point, in the font's units.
    last: pen::Point,
    /// From the em square to pixels.
    placement: Transform,
    /// The first two move x, and the last two move y.
    waves: [Wave; 4],
}

impl Bender {
    pub fn new(placement: Transform, waves: [Wave; 4]) -> Self {
        Self { path: PathBuilder::new(), last: [0.0; 2], placement, waves }
    }

    pub fn finish(self) -> Option<Path> {
        self.path.finish()
    }

    fn bent(&mut self, x: f32, y: f32) -> tiny_skia::Point {
        self.last = [x, y];
        let (x, y) = (x / UNITS_PER_EM, y / UNITS_PER_EM);
        let shifts = self.waves.map(|wave| wave.at(x, y));
        let mut point = tiny_skia::Point::from_xy(x + shifts[0] + shifts[1], y + shifts[2] + shifts[3]);
        self.placement.map_point(&mut point);
        point
    }
}

impl OutlinePen for Bender {
    fn move_to(&mut self, x: f32, y: f32) {
        let point = self.bent(x, y);
        self.path.move_to(point.x, point.y);
    }

    /// In short steps, or a straight stroke would stay straight.
    fn line_to(&mut self, x: f32, y: f32) {
        let [from_x, from_y] = self.last;
        let steps = ((x - from_x).hypot(y - from_y) / 60.0).ceil().max(1.0);
        for share in (1..=steps as u32).map(|step| step as f32 / steps) {
            let point = self.bent(from_x + (x - from_x) * share, from_y + (y - from_y) * share);
            self.path.line_to(point.x, point.y);
        }
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.curve_to(control_x, control_y, control_x, control_y, x, y);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let [first, second, end] =
            [(first_x, first_y), (second_x, second_y), (x, y)].map(|(x, y)| self.bent(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, end.x, end.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
