//! Reshapes the space of codes so that distance reflects the class more than the hand.

use faer::Mat;
use rayon::prelude::*;

use super::code::{DIMENSIONS, columns, principal_axes, rounded, scale_for, scatter};
use super::means::Means;
use super::nearest::BATCH;
use super::{Row, examples, spread};
use crate::error::Result;
use crate::message::msg;
use crate::progress::Progress;

/// More samples than this would hardly change the covariances.
const MOST_SAMPLES: usize = 40_000;
/// How far, at most, variation within classes is evened out. All the way would amplify noise.
const WHITENING: f32 = 0.8;
/// The most extra weight that a direction gets for telling classes apart.
const EMPHASIS: f32 = 4.0;

/// Leaves the codes as they are unless two classes have several examples to learn from.
pub fn learn_and_apply(rows: &mut [Row], classes: usize, progress: &Progress) -> Result<()> {
    progress.begin(msg!("Learning what tells the classes apart"), rows.len() as u64);
    let Some(transform) = learn(rows, &Means::of(examples(rows), classes))? else { return Ok(()) };
    rows.par_chunks_mut(BATCH).try_for_each(|batch| {
        let moved = &transform * columns(batch.iter().map(|row| &row.code), DIMENSIONS);
        for (place, row) in batch.iter_mut().enumerate() {
            row.code = rounded(moved.col_as_slice(place));
        }
        progress.advance(batch.len() as u64)
    })
}

/// Linear discriminant analysis that drops no direction, but weights each by what it tells.
fn learn(rows: &[Row], means: &Means) -> Result<Option<Mat<f32>>> {
    let classes = means.classes_with(2);
    if classes.len() < 2 {
        return Ok(None);
    }
    // With few samples the labels would shape a space that bears them out, right or wrong.
    let freedom = classes.iter().map(|&class| means.count(class) - 1).sum::<u32>() as f32;
    let trust = freedom / (freedom + 2.0 * DIMENSIONS as f32);

    let mean_codes = means.codes();
    let usable: Vec<_> = examples(rows).filter(|&(class, _)| means.count(class) >= 2).collect();
    let chosen = || spread(&usable, MOST_SAMPLES);
    let points = columns(chosen().map(|&(_, code)| code), DIMENSIONS);
    let centres = columns(chosen().map(|&(class, _)| &mean_codes[class as usize]), DIMENSIONS);

    let (within, axes) = principal_axes(&scatter((&points - &centres).as_ref()))?;
    // Rounding to bytes leaves some variance even among copies of one image.
    let even = (within.iter().sum::<f32>() / DIMENSIONS as f32).max(1.0 / 12.0);
    let whiten = weighted(axes, |axis| 1.0 / (even + WHITENING * trust * (within[axis] - even)));

    // Codes are centred already, so this is the covariance of the class means.
    let (between, axes) = principal_axes(&scatter((&whiten * &centres).as_ref()))?;
    let emphasise = weighted(axes, |axis| 1.0 + EMPHASIS * trust * between[axis] / (1.0 + between[axis]));

    let transform = emphasise * whiten;
    let variances = scatter((&transform * &points).as_ref());
    let widest = (0..DIMENSIONS).map(|axis| variances[(axis, axis)]).fold(0.0, f32::max);
    Ok(Some(transform * faer::Scale(scale_for(widest))))
}

/// Scales each axis so that it counts `weight` times in a squared distance.
fn weighted(axes: Mat<f32>, weight: impl Fn(usize) -> f32) -> Mat<f32> {
    Mat::from_fn(DIMENSIONS, DIMENSIONS, |axis, place| axes[(axis, place)] * weight(axis).sqrt())
}
