//! Finds the nearest few of many.

use faer::Mat;

use super::code::Code;
use super::matrix::{matrix_of, squared_length};

/// How many queries to compare in one matrix product. Fixed, so that threads cannot change a sum.
pub const BATCH: usize = 128;

/// The positions of the `count` smallest `distances` that are at least `floor`, nearest first. Ties go
/// to the earlier position. No distance may be negative.
pub fn nearest(distances: &[f32], floor: f32, count: usize) -> Vec<usize> {
    let limit = upper_bound(distances, floor, count);
    // A key has a distance's bits above its position, so keys sort by distance and then by position.
    let mut keys = vec![0; distances.len()];
    let mut kept = 0;
    for (position, &distance) in distances.iter().enumerate() {
        // Every key is written, and the next overwrites it unless it is kept: an `if` would be
        // mispredicted too often.
        keys[kept] = u64::from(distance.to_bits()) << 32 | position as u64;
        kept += usize::from((floor <= distance) & (distance <= limit));
    }
    keys.truncate(kept);
    keys.sort_unstable();
    keys.iter().take(count).map(|&key| key as u32 as usize).collect()
}

/// A distance that the `count` nearest are within, and few others.
///
/// The distances are dealt into piles like cards. If `count` piles each have a minimum within some
/// bound, then at least `count` distances are within it. So only the piles' minimums need ranking.
fn upper_bound(distances: &[f32], floor: f32, count: usize) -> f32 {
    let mut minimums = vec![f32::INFINITY; (2 * count).max(32)];
    for round in distances.chunks(minimums.len()) {
        for (minimum, &distance) in minimums.iter_mut().zip(round) {
            *minimum = if floor <= distance && distance < *minimum { distance } else { *minimum };
        }
    }
    let (_, bound, _) = minimums.select_nth_unstable_by_key(count, |minimum| minimum.to_bits());
    *bound
}

/// Codes laid out for measuring many distances at once.
pub struct PointSet {
    points: Mat<f32>,
    squared_lengths: Vec<f32>,
}

impl PointSet {
    /// Only the first `dimensions` of each code count.
    pub fn new<'a>(codes: impl ExactSizeIterator<Item = &'a Code>, dimensions: usize) -> Self {
        let points = matrix_of(codes, dimensions);
        let squared_lengths =
            (0..points.ncols()).map(|position| squared_length(points.col_as_slice(position))).collect();
        Self { points, squared_lengths }
    }

    pub fn point(&self, position: usize) -> &[f32] {
        self.points.col_as_slice(position)
    }

    /// A column for each query, with its squared distance to every point. These are whole numbers
    /// below 2²⁴, so they are exact.
    pub fn distances<'a>(&self, queries: impl ExactSizeIterator<Item = &'a Code>) -> Mat<f32> {
        let queries = Self::new(queries, self.points.nrows());
        // |a - b|² = |a|² + |b|² - 2 a·b, and one matrix product gives every a·b.
        let mut table = self.points.transpose() * &queries.points;
        for (query, query_length) in queries.squared_lengths.iter().enumerate() {
            for (cell, length) in table.col_as_slice_mut(query).iter_mut().zip(&self.squared_lengths) {
                *cell = query_length + length - 2.0 * *cell;
            }
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearest_starts_at_the_floor_and_keeps_ties_in_order() {
        let distances: Vec<f32> = (0..100).map(|position| (position % 40) as f32).collect();
        assert_eq!(nearest(&distances, 1.0, 4), [1, 41, 81, 2]);
        assert_eq!(nearest(&distances, 39.0, 4), [39, 79]);
        assert_eq!(nearest(&distances, 0.0, 0), [0usize; 0]);
    }
}
