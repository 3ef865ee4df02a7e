//! Measures how badly each sample fits its own class, and the best of the others.
//!
//! A sample's misfit to a class is its squared distance from a blend of its nearest neighbours in that
//! class, as a share of the usual spread of a class.

use parking_lot::Mutex;
use rayon::prelude::*;

use super::candidates::rows_by_candidate;
use super::labelled::LabelledCodes;
use super::means::ClassMeans;
use crate::model::{ClassId, Result, msg};
use crate::similar::code::{Code, DIMENSIONS, add_scaled, squared_distance};
use crate::similar::matrix::squared_length;
use crate::similar::nearest::{BATCH, PointSet, nearest};
use crate::similar::spacing::evenly_spaced;
use crate::system::Progress;

/// How many neighbours are blended.
const NEIGHBOURS: usize = 32;
/// A label is scored only if the sample has at least this many neighbours in its own class.
pub const LEAST_NEIGHBOURS: usize = 2;
/// An example this near, as a share of the usual spread of a class, is the sample itself or a copy
/// of it, and does not count as a neighbour.
const TWIN_SHARE: f32 = 0.05;

/// What is known of one sample's misfits.
#[derive(Clone, Copy, Default)]
pub struct Misfits {
    /// To its own class, if that has enough other examples.
    pub own: Option<f32>,
    pub best_other: Option<OtherClass>,
}

/// Ordered by misfit and then by class, so that the best is the same whichever thread comes first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct OtherClass {
    pub misfit: f32,
    pub class: ClassId,
}

/// One sample held against one class.
struct Comparison {
    misfit: f32,
    neighbour_count: usize,
}

impl Misfits {
    fn set_own(&mut self, comparison: &Comparison) {
        if comparison.neighbour_count >= LEAST_NEIGHBOURS {
            self.own = Some(comparison.misfit);
        }
    }

    fn keep_if_best(&mut self, class: ClassId, comparison: &Comparison) {
        let other = OtherClass { misfit: comparison.misfit, class };
        if comparison.neighbour_count > 0 && self.best_other.is_none_or(|best| other < best) {
            self.best_other = Some(other);
        }
    }
}

/// The misfits of each row. `examples_by_class` has the rows of each class's examples.
pub fn measure(
    labelled: &LabelledCodes,
    means: &ClassMeans,
    examples_by_class: &[Vec<u32>],
    progress: &Progress,
) -> Result<Vec<Misfits>> {
    // Large datasets get less effort a sample, which keeps the time nearly linear in their size.
    let other_classes = (4_000_000 / labelled.len().max(1)).clamp(5, 16);
    let most_examples = (400_000_000 / labelled.len().max(1)).clamp(512, 2048);

    let rows_by_class = rows_by_candidate(labelled, means, other_classes, progress)?;
    let usual_spread = usual_spread(labelled, means);
    let code_of = |&row: &u32| &labelled.codes[row as usize];
    let misfits = Mutex::new(vec![Misfits::default(); labelled.len()]);

    progress.begin(msg!("Comparing samples"), rows_by_class.iter().map(|rows| rows.len() as u64).sum());
    (0..labelled.class_count).into_par_iter().map(ClassId::from_index).try_for_each(|class| {
        let example_rows = evenly_spaced(&examples_by_class[class.index()], most_examples);
        let examples = PointSet::new(example_rows.map(code_of), DIMENSIONS);
        rows_by_class[class.index()].par_chunks(BATCH).try_for_each(|rows| {
            let codes: Vec<&Code> = rows.iter().map(code_of).collect();
            let comparisons = compare(&codes, &examples, usual_spread);
            let mut misfits = misfits.lock();
            for (&row, comparison) in rows.iter().zip(&comparisons) {
                let row = row as usize;
                if labelled.samples[row].class == Some(class) {
                    misfits[row].set_own(comparison);
                } else {
                    misfits[row].keep_if_best(class, comparison);
                }
            }
            progress.advance(rows.len() as u64)
        })
    })?;
    Ok(misfits.into_inner())
}

/// The mean squared distance of an example from the mean of its class.
fn usual_spread(labelled: &LabelledCodes, means: &ClassMeans) -> f32 {
    let mean_codes = means.codes();
    let (mut total, mut count) = (0.0, 0u32);
    for (class, code) in labelled.examples() {
        total += f64::from(squared_distance(code, &mean_codes[class.index()]));
        count += 1;
    }
    (total / f64::from(count.max(1))).max(1.0) as f32
}

/// Holds each of `codes` against the `examples` of one class.
fn compare(codes: &[&Code], examples: &PointSet, usual_spread: f32) -> Vec<Comparison> {
    let distances = examples.distances(codes.iter().copied());
    let mut comparisons = Vec::with_capacity(codes.len());
    for (column, code) in codes.iter().enumerate() {
        let neighbours = nearest(distances.col_as_slice(column), TWIN_SHARE * usual_spread, NEIGHBOURS);
        let misfit = distance_to_blend(code, &neighbours, examples) / usual_spread;
        comparisons.push(Comparison { misfit, neighbour_count: neighbours.len() });
    }
    comparisons
}

/// The squared distance from `code` to a blend of its `neighbours`, in which the nearer count more.
/// A blend keeps the style that they share and averages away their accidents.
fn distance_to_blend(code: &Code, neighbours: &[usize], examples: &PointSet) -> f32 {
    // The weights fall slowly, so that a few samples with the same wrong label cannot fill the blend.
    let weight = |rank: usize| 1.0 / (rank + 6) as f32;
    let total: f32 = (0..neighbours.len()).map(weight).sum();
    let mut gap = code.map(f32::from);
    // A blend of few is noisier and so further from anything, which must not count against a class.
    let mut noise = 1.0;
    for (rank, &neighbour) in neighbours.iter().enumerate() {
        let share = weight(rank) / total;
        add_scaled(&mut gap, -share, examples.point(neighbour));
        noise += share * share;
    }
    squared_length(&gap).max(1.0) / noise
}
