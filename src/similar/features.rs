//! Describes a shape by how much edge runs in each of eight directions in each cell of a grid.

use std::array::from_fn;
use std::f32::consts::SQRT_2;
use std::sync::LazyLock;

use super::code::add_scaled;
use super::normalise::{SIDE, Square, normalise};
use crate::image::{Colour, Image};

const DIRECTIONS: usize = 8;
const GRID: usize = 8;
pub const FEATURES: usize = GRID * GRID * DIRECTIONS;

/// Of unit length, so that faint and bold ink look the same. All zero for a blank image.
pub type Features = [f32; FEATURES];

/// For each line of the square, the cells that it counts towards and by how much. Cells overlap,
/// so a stroke that moves a little changes the features a little.
static CELLS: LazyLock<[Vec<(usize, f32)>; SIDE]> = LazyLock::new(|| {
    const BLUR_IN_CELLS: f32 = 0.45;
    from_fn(|line| {
        let place = (line as f32 + 0.5) * GRID as f32 / SIDE as f32 - 0.5;
        let weight = |cell: usize| (-0.5 * ((place - cell as f32) / BLUR_IN_CELLS).powi(2)).exp();
        (0..GRID).map(|cell| (cell, weight(cell))).filter(|&(_, weight)| weight > 0.005).collect()
    })
});

pub fn features(image: &Image, paper: Colour) -> Features {
    let square = normalise(image, paper);
    let mut bands = [[[0.0; SIDE]; DIRECTIONS]; GRID];
    for (line, cells) in CELLS.iter().enumerate() {
        let edges = edges(&square, line);
        for &(cell, weight) in cells {
            add_scaled(bands[cell].as_flattened_mut(), weight, edges.as_flattened());
        }
    }
    let mut features = [0.0; FEATURES];
    let by_cell = features.as_chunks_mut::<{ GRID * DIRECTIONS }>().0;
    for (place, cells) in CELLS.iter().enumerate() {
        let edges: [f32; GRID * DIRECTIONS] = from_fn(|band| bands.as_flattened()[band][place]);
        for &(cell, weight) in cells {
            add_scaled(&mut by_cell[cell], weight, &edges);
        }
    }

    // The power 3/8 makes whether there is a stroke matter more than how long it is.
    features.iter_mut().for_each(|value| *value = (*value * value.sqrt()).sqrt().sqrt());
    let length = features.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
    features.map(|value| value / length)
}

/// The Sobel gradient along one line, split between the two directions on either side of it.
fn edges(square: &Square, line: usize) -> [[f32; SIDE]; DIRECTIONS] {
    let line_or_paper = |line: usize| square.get(line).unwrap_or(&[0.0; SIDE]);
    let (before, here, after) = (line_or_paper(line.wrapping_sub(1)), &square[line], line_or_paper(line + 1));
    let (mut sum, mut difference) = ([0.0; SIDE + 2], [0.0; SIDE + 2]);
    for place in 0..SIDE {
        sum[place + 1] = before[place] + 2.0 * here[place] + after[place];
        difference[place + 1] = after[place] - before[place];
    }
    let mut edges = [[0.0; SIDE]; DIRECTIONS];
    for place in 0..SIDE {
        let x = difference[place] + 2.0 * difference[place + 1] + difference[place + 2];
        let y = sum[place + 2] - sum[place];
        let straight = [x - y.abs(), -x - y.abs(), y - x.abs(), -y - x.abs()];
        let diagonal = [x.min(y), x.min(-y), (-x).min(y), (-x).min(-y)];
        for turn in 0..DIRECTIONS / 2 {
            edges[2 * turn][place] = straight[turn].max(0.0);
            edges[2 * turn + 1][place] = diagonal[turn].max(0.0) * SQRT_2;
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An L whose corner is at (`margin`, `margin`), with strokes `scale` pixels thick.
    fn corner(margin: usize, scale: usize, ink: u8, paper: u8) -> Features {
        let side = margin + 10 * scale;
        let inked = |x: usize, y: usize| x.min(y) / scale == 0 && x.max(y) / scale < 8;
        let pixel =
            |place: usize| match ((place % side).checked_sub(margin), (place / side).checked_sub(margin)) {
                (Some(x), Some(y)) if inked(x, y) => ink,
                _ => paper,
            };
        // A file's grey paper is only roughly that of each image in it.
        let usual = if paper == 110 { 70 } else { paper };
        features(&Image::grey(side, side, (0..side * side).map(pixel).collect()), [usual, usual, usual, 255])
    }

    #[test]
    fn place_size_polarity_and_paper_do_not_matter() {
        let plain = corner(2, 4, 0, 255);
        for other in
            [corner(30, 4, 0, 255), corner(2, 9, 0, 255), corner(2, 4, 255, 0), corner(2, 4, 60, 110)]
        {
            let likeness: f32 = plain.iter().zip(other).map(|(a, b)| a * b).sum();
            assert!(likeness > 0.95, "{likeness}");
        }
    }

    #[test]
    fn degenerate_images_have_finite_features() {
        assert_eq!(corner(0, 1, 255, 255), [0.0; FEATURES]);
        for (width, height) in [(1, 1), (1, 300), (5000, 1), (2, 2)] {
            let mut image = Image::grey(width, height, vec![255; width * height]);
            image.pixels[0] = 0;
            assert!(features(&image, [255; 4]).iter().all(|value| value.is_finite()));
        }
    }
}
