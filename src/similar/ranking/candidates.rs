//! Picks, for each sample, the few classes that are worth a close comparison: its candidates.

use rayon::prelude::*;

use super::labelled::LabelledCodes;
use super::means::ClassMeans;
use crate::model::{ClassId, Result, msg};
use crate::similar::nearest::{BATCH, PointSet, nearest};
use crate::system::Progress;

/// The leading dimensions are enough for a shortlist, at a fraction of the cost.
const ROUGH_DIMENSIONS: usize = 64;
/// Candidates are found by row and kept by class. Doing this many batches at a time means that they
/// never all exist in both arrangements.
const BATCHES_AT_A_TIME: usize = 256;

struct Candidate {
    row: u32,
    class: ClassId,
}

/// For each class, the rows that have it as a candidate. A sample's candidates are its own class, and
/// the `other_classes` whose means are nearest.
pub fn rows_by_candidate(
    labelled: &LabelledCodes,
    means: &ClassMeans,
    other_classes: usize,
    progress: &Progress,
) -> Result<Vec<Vec<u32>>> {
    progress.begin(msg!("Finding similar classes"), labelled.len() as u64);
    let classes = means.classes_with(1);
    let mean_codes = means.codes();
    let mean_points = PointSet::new(classes.iter().map(|class| &mean_codes[class.index()]), ROUGH_DIMENSIONS);

    let candidates_of_batch = |&first_row: &usize| -> Result<Vec<Candidate>> {
        let rows = first_row..labelled.len().min(first_row + BATCH);
        let distances = mean_points.distances(labelled.codes[rows.clone()].iter());
        let mut candidates = Vec::with_capacity(rows.len() * (other_classes + 1));
        for (column, row) in rows.clone().enumerate() {
            let Some(own) = labelled.samples[row].class else { continue };
            // One more than is needed, because the sample's own class is likely to be among them.
            let near = nearest(distances.col_as_slice(column), 0.0, other_classes + 1);
            let others = near.iter().map(|&position| classes[position]).filter(|&class| class != own);
            for class in others.take(other_classes).chain([own]) {
                candidates.push(Candidate { row: row as u32, class });
            }
        }
        progress.advance(rows.len() as u64)?;
        Ok(candidates)
    };

    let batch_starts: Vec<usize> = (0..labelled.len()).step_by(BATCH).collect();
    let mut rows_by_class = vec![Vec::new(); labelled.class_count];
    for starts in batch_starts.chunks(BATCHES_AT_A_TIME) {
        let batches: Vec<Vec<Candidate>> =
            starts.par_iter().map(candidates_of_batch).collect::<Result<_>>()?;
        for candidate in batches.into_iter().flatten() {
            rows_by_class[candidate.class.index()].push(candidate.row);
        }
    }
    Ok(rows_by_class)
}
