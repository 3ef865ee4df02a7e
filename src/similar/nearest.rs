//! Finds the nearest few of many.

use faer::Mat;

use super::code::{Code, columns};

/// How many queries to compare in one matrix product. Fixed, so that threads cannot change a sum.
pub const BATCH: usize = 128;

/// The places of the `count` smallest `distances` that are at least `floor`, nearest first. Ties go
/// to the earlier place. No distance may be negative.
pub fn nearest(distances: &[f32], floor: f32, count: usize) -> Vec<usize> {
    let limit = upper_bound(distances, floor, count);
    // Keys that sort by distance and then by place, gathered without a branch to mispredict.
    let (mut keys, mut kept) = (vec![0; distances.len()], 0);
    for (place, &distance) in distances.iter().enumerate() {
        keys[kept] = u64::from(distance.to_bits()) << 32 | place as u64;
        kept += usize::from((floor <= distance) & (distance <= limit));
    }
    keys.truncate(kept);
    keys.sort_unstable();
    keys.iter().take(count).map(|&key| key as u32 as usize).collect()
}

/// A distance that the `count` nearest are within, and few others: deal the distances into piles,
/// and rank only the minimum of each pile.
fn upper_bound(distances: &[f32], floor: f32, count: usize) -> f32 {
    let mut minimums = vec![f32::INFINITY; (2 * count).max(32)];
    for round in distances.chunks(minimums.len()) {
        for (minimum, &distance) in minimums.iter_mut().zip(round) {
            *minimum = if floor <= distance && distance < *minimum { distance } else { *minimum };
        }
    }
    *minimums.select_nth_unstable_by_key(count, |minimum| minimum.to_bits()).1
}

/// Codes laid out for measuring many distances at once.
pub struct Targets {
    points: Mat<f32>,
    squared_lengths: Vec<f32>,
}

impl Targets {
    /// Only the first `dimensions` of each code count.
    pub fn new<'a>(codes: impl ExactSizeIterator<Item = &'a Code>, dimensions: usize) -> Self {
        let points = columns(codes, dimensions);
        let squared_lengths =
            (0..points.ncols()).map(|target| squared_length(points.col_as_slice(target))).collect();
        Self { points, squared_lengths }
    }

    pub fn point(&self, target: usize) -> &[f32] {
        self.points.col_as_slice(target)
    }

    /// A column for each query, with its squared distance to every target. These are whole numbers
    /// below 2²⁴, so they are exact.
    pub fn distances<'a>(&self, queries: impl ExactSizeIterator<Item = &'a Code>) -> Mat<f32> {
        let queries = Self::new(queries, self.points.nrows());
        let mut table = self.points.transpose() * &queries.points;
        for (query, query_length) in queries.squared_lengths.iter().enumerate() {
            for (cell, length) in table.col_as_slice_mut(query).iter_mut().zip(&self.squared_lengths) {
                *cell = query_length + length - 2.0 * *cell;
            }
        }
        table
    }
}

pub fn squared_length(point: &[f32]) -> f32 {
    faer::ColRef::from_slice(point).squared_norm_l2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearest_starts_at_the_floor_and_keeps_ties_in_order() {
        let distances: Vec<f32> = (0..100).map(|place| (place % 40) as f32).collect();
        assert_eq!(nearest(&distances, 1.0, 4), [1, 41, 81, 2]);
        assert_eq!(nearest(&distances, 39.0, 4), [39, 79]);
        assert_eq!(nearest(&distances, 0.0, 0), [0usize; 0]);
    }
}
