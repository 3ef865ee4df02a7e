//! Describes a shape by how much edge runs in each of eight directions in each cell of a grid.

use std::array::from_fn;
use std::f32::consts::SQRT_2;
use std::sync::LazyLock;

use super::normalise::{SIDE, Square, normalise};
use crate::model::{Colour, Image};
use crate::similar::code::add_scaled;

const DIRECTIONS: usize = 8;
/// How many cells the grid has along each side.
const GRID: usize = 8;
pub const FEATURES: usize = GRID * GRID * DIRECTIONS;

/// Of unit length, so that faint and bold ink look the same. All zero for a blank image.
pub type EdgeFeatures = [f32; FEATURES];

/// For each column or row of the square, the cells that it counts towards and by how much. Cells
/// overlap, so a stroke that moves a little changes the features a little.
static CELL_WEIGHTS: LazyLock<[Vec<(usize, f32)>; SIDE]> = LazyLock::new(|| from_fn(cell_weights));

fn cell_weights(line: usize) -> Vec<(usize, f32)> {
    const BLUR_IN_CELLS: f32 = 0.45;
    const LEAST_WEIGHT: f32 = 0.005;
    let position = (line as f32 + 0.5) * GRID as f32 / SIDE as f32 - 0.5;
    let gaussian = |cell: usize| (-0.5 * ((position - cell as f32) / BLUR_IN_CELLS).powi(2)).exp();
    (0..GRID).map(|cell| (cell, gaussian(cell))).filter(|&(_, weight)| weight > LEAST_WEIGHT).collect()
}

pub fn features(image: &Image, paper: Colour) -> EdgeFeatures {
    let mut features = pooled_edges(&normalise(image, paper));
    // The power 3/8 makes whether there is a stroke matter more than how long it is.
    for value in &mut features {
        *value = (*value * value.sqrt()).sqrt().sqrt();
    }
    let length = features.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
    features.map(|value| value / length)
}

/// Sums the edges of each cell in two steps: columns into upright bands, then the bands' rows into cells.
fn pooled_edges(square: &Square) -> [f32; FEATURES] {
    let mut bands = [[[0.0; SIDE]; DIRECTIONS]; GRID];
    for (column, weights) in CELL_WEIGHTS.iter().enumerate() {
        let edges = edges(square, column);
        for &(band, weight) in weights {
            add_scaled(bands[band].as_flattened_mut(), weight, edges.as_flattened());
        }
    }
    let mut pooled = [0.0; FEATURES];
    let (rows_of_cells, _) = pooled.as_chunks_mut::<{ GRID * DIRECTIONS }>();
    for (row, weights) in CELL_WEIGHTS.iter().enumerate() {
        let edges: [f32; GRID * DIRECTIONS] = from_fn(|band| bands.as_flattened()[band][row]);
        for &(cell_row, weight) in weights {
            add_scaled(&mut rows_of_cells[cell_row], weight, &edges);
        }
    }
    pooled
}

/// The Sobel gradient down one column. Each gradient is split between the two of the eight directions
/// that lie on either side of it: one straight and one diagonal.
fn edges(square: &Square, column: usize) -> [[f32; SIDE]; DIRECTIONS] {
    const PAPER: &[f32; SIDE] = &[0.0; SIDE];
    let left = if column > 0 { &square[column - 1] } else { PAPER };
    let right = square.get(column + 1).unwrap_or(PAPER);
    // Both have a row of paper at each end.
    let (mut sum, mut difference) = ([0.0; SIDE + 2], [0.0; SIDE + 2]);
    for row in 0..SIDE {
        sum[row + 1] = left[row] + 2.0 * square[column][row] + right[row];
        difference[row + 1] = right[row] - left[row];
    }
    let mut edges = [[0.0; SIDE]; DIRECTIONS];
    for row in 0..SIDE {
        let x = difference[row] + 2.0 * difference[row + 1] + difference[row + 2];
        let y = sum[row + 2] - sum[row];
        // At most one of each four is positive.
        let straight = [x - y.abs(), -x - y.abs(), y - x.abs(), -y - x.abs()];
        let diagonal = [x.min(y), x.min(-y), (-x).min(y), (-x).min(-y)];
        for pair in 0..DIRECTIONS / 2 {
            edges[2 * pair][row] = straight[pair].max(0.0);
            edges[2 * pair + 1][row] = diagonal[pair].max(0.0) * SQRT_2;
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An L whose corner is at (`margin`, `margin`), with strokes `scale` pixels thick.
    fn corner(margin: usize, scale: usize, ink: u8, paper: u8) -> EdgeFeatures {
        let side = margin + 10 * scale;
        let mut pixels = vec![paper; side * side];
        for along in margin..margin + 8 * scale {
            for across in margin..margin + scale {
                pixels[along * side + across] = ink;
                pixels[across * side + along] = ink;
            }
        }
        // A file's grey paper is only roughly that of each image in it.
        let usual = if paper == 110 { 70 } else { paper };
        features(&Image::grey(side, side, pixels), [usual, usual, usual, 255])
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
