//! Reshapes the space of codes so that distance reflects the class more than the hand.

use faer::Mat;
use rayon::prelude::*;

use super::labelled::LabelledCodes;
use super::means::ClassMeans;
use crate::model::{Result, msg};
use crate::similar::code::{DIMENSIONS, rounded, scale_for};
use crate::similar::matrix::{PrincipalAxes, covariance, matrix_of};
use crate::similar::nearest::BATCH;
use crate::similar::spacing::evenly_spaced;
use crate::system::Progress;

/// More samples than this would hardly change the covariances.
const MOST_SAMPLES: usize = 40_000;
/// How far, at most, variation within classes is evened out. All the way would amplify noise.
const WHITENING: f32 = 0.8;
/// The most extra weight that a direction gets for telling classes apart.
const EMPHASIS: f32 = 4.0;
/// Rounding to bytes leaves this much variance even among copies of one image.
const ROUNDING_VARIANCE: f32 = 1.0 / 12.0;

/// Leaves the codes as they are unless two classes have several examples to learn from.
pub fn learn_and_apply(labelled: &mut LabelledCodes, progress: &Progress) -> Result<()> {
    progress.begin(msg!("Learning what tells the classes apart"), labelled.len() as u64);
    let Some(transform) = learn(labelled)? else { return Ok(()) };
    labelled.codes.par_chunks_mut(BATCH).try_for_each(|codes| {
        let moved = &transform * matrix_of(codes.iter(), DIMENSIONS);
        for (column, code) in codes.iter_mut().enumerate() {
            *code = rounded(moved.col_as_slice(column));
        }
        progress.advance(codes.len() as u64)
    })
}

/// Linear discriminant analysis that drops no direction, but weights each by what it tells.
fn learn(labelled: &LabelledCodes) -> Result<Option<Mat<f32>>> {
    let means = ClassMeans::of(labelled.examples(), labelled.class_count);
    let classes = means.classes_with(2);
    if classes.len() < 2 {
        return Ok(None);
    }
    // With few samples the labels would shape a space that bears them out, right or wrong.
    let degrees_of_freedom = classes.iter().map(|&class| means.count(class) - 1).sum::<u32>() as f32;
    let trust = degrees_of_freedom / (degrees_of_freedom + 2.0 * DIMENSIONS as f32);

    let mean_codes = means.codes();
    let usable: Vec<_> = labelled.examples().filter(|&(class, _)| means.count(class) >= 2).collect();
    let chosen = || evenly_spaced(&usable, MOST_SAMPLES);
    let points = matrix_of(chosen().map(|&(_, code)| code), DIMENSIONS);
    let centres = matrix_of(chosen().map(|&(class, _)| &mean_codes[class.index()]), DIMENSIONS);

    // Directions in which the samples of one class differ a lot should count for less.
    let within = PrincipalAxes::of((&points - &centres).as_ref())?;
    let average = (within.variances.iter().sum::<f32>() / DIMENSIONS as f32).max(ROUNDING_VARIANCE);
    let whiten = weighted(&within, |variance| 1.0 / (average + WHITENING * trust * (variance - average)));

    // Directions in which the class means differ should count for more. Codes are centred already.
    let between = PrincipalAxes::of((&whiten * &centres).as_ref())?;
    let emphasise = weighted(&between, |variance| 1.0 + EMPHASIS * trust * variance / (1.0 + variance));

    // The results must fit in bytes again.
    let transform = emphasise * whiten;
    let covariance = covariance((&transform * &points).as_ref());
    let widest = (0..DIMENSIONS).map(|axis| covariance[(axis, axis)]).fold(0.0, f32::max);
    Ok(Some(transform * faer::Scale(scale_for(widest))))
}

/// The axes, each scaled so that it counts `weight(its variance)` times in a squared distance.
fn weighted(principal: &PrincipalAxes, weight: impl Fn(f32) -> f32) -> Mat<f32> {
    Mat::from_fn(DIMENSIONS, DIMENSIONS, |axis, dimension| {
        principal.axes[(axis, dimension)] * weight(principal.variances[axis]).sqrt()
    })
}
