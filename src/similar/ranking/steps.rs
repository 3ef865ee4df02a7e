//! The steps of a ranking, in order.

use super::labelled::LabelledCodes;
use super::means::ClassMeans;
use super::results::Ranking;
use super::{metric, misfit, parts};
use crate::dataset::Dataset;
use crate::model::Result;
use crate::similar::describing::{Descriptions, describe};
use crate::system::Progress;

/// Describes the samples of `dataset`, and ranks them under its current labels. The result never
/// depends on thread timing.
pub fn rank(dataset: &Dataset, progress: &Progress) -> Result<Ranking> {
    let descriptions = describe(dataset, progress)?;
    rank_in_place(dataset, descriptions, progress)
}

/// As [`rank`], but it reads no file. It works on a copy of the descriptions, so they can serve again
/// when the labels have changed.
///
/// # Panics
///
/// If `descriptions` do not [hold for](Descriptions::holds_for) `dataset`.
pub fn rank_described(
    dataset: &Dataset,
    descriptions: &Descriptions,
    progress: &Progress,
) -> Result<Ranking> {
    assert!(descriptions.holds_for(dataset), "the descriptions are of another dataset");
    rank_in_place(dataset, descriptions.clone(), progress)
}

fn rank_in_place(dataset: &Dataset, descriptions: Descriptions, progress: &Progress) -> Result<Ranking> {
    let mut labelled = LabelledCodes::new(dataset, descriptions);
    let disagreements = parts::find_disagreeing(&labelled, dataset, progress)?;
    for disagreement in &disagreements {
        labelled.distrust(dataset.part(disagreement.part).entries());
    }
    labelled.mark_repeats();
    metric::learn_and_apply(&mut labelled, progress)?;
    let means = ClassMeans::of(labelled.examples(), labelled.class_count);
    let examples_by_class = means.typical_first(&labelled);
    let misfits = misfit::measure(&labelled, &means, &examples_by_class, progress)?;
    Ok(Ranking::new(dataset, labelled, examples_by_class, &misfits, disagreements))
}
