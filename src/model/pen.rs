//! Smooth ink on white paper, for pen strokes and for the demo's outlines.

use tiny_skia::{FillRule, LineCap, LineJoin, Mask, Path, PathBuilder, Stroke, Transform};

use super::image::Image;
use super::shape::Shape;

pub type Point = [f32; 2];

/// Draws each stroke as a curve through the midpoints of its samples.
pub fn draw_strokes(shape: Shape, strokes: &[Vec<Point>], pen_width: f32) -> Option<Image> {
    let mut path = PathBuilder::new();
    for stroke in strokes {
        let (Some(&[first_x, first_y]), Some(&[last_x, last_y])) = (stroke.first(), stroke.last()) else {
            continue;
        };
        path.move_to(first_x, first_y);
        for &[[x, y], [next_x, next_y]] in stroke[1..].array_windows() {
            path.quad_to(x, y, x.midpoint(next_x), y.midpoint(next_y));
        }
        path.line_to(last_x, last_y);
    }
    let ink = path.finish().and_then(|path| traced(&path, pen_width));
    fill(shape.width(), shape.height(), ink.as_slice())
}

/// The area that a round pen covers along `path`.
pub fn traced(path: &Path, width: f32) -> Option<Path> {
    path.stroke(
        &Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() },
        1.0,
    )
}

/// An image in which `areas` are ink.
pub fn fill(width: usize, height: usize, areas: &[Path]) -> Option<Image> {
    let mut mask = Mask::new(width as u32, height as u32)?;
    for area in areas {
        mask.fill_path(area, FillRule::Winding, true, Transform::identity());
    }
    mask.invert();
    Some(Image::grey(width, height, mask.take()))
}
