//! Picks, for each sample, the few other classes that are worth a close comparison.

use rayon::prelude::*;

use super::Row;
use super::means::Means;
use super::nearest::{BATCH, Targets, nearest};
use crate::error::Result;
use crate::message::msg;
use crate::progress::Progress;
use crate::sample::ClassId;

/// The leading dimensions are enough for a shortlist, at a fraction of the cost.
const ROUGH_DIMENSIONS: usize = 64;

/// For each class, the places in `rows` of the samples to compare with it: its own, and those for
/// which it is one of the `rivals` other classes with the nearest means.
pub fn contenders(rows: &[Row], means: &Means, rivals: usize, progress: &Progress) -> Result<Vec<Vec<u32>>> {
    progress.begin(msg!("Finding similar classes"), rows.len() as u64);
    let (classes, codes) = (means.classes_with(1), means.codes());
    let targets = Targets::new(classes.iter().map(|&class| &codes[class as usize]), ROUGH_DIMENSIONS);

    let shortlist = |(index, batch): (usize, &[Row])| {
        let table = targets.distances(batch.iter().map(|row| &row.code));
        let mut pairs: Vec<(ClassId, u32)> = Vec::with_capacity(batch.len() * (rivals + 1));
        for (column, row) in batch.iter().enumerate() {
            let Some(own) = row.class else { continue };
            let near = nearest(table.col_as_slice(column), 0.0, rivals + 1);
            let others = near.iter().map(|&target| classes[target]).filter(|&class| class != own);
            pairs.extend(
                others.take(rivals).chain([own]).map(|class| (class, (index * BATCH + column) as u32)),
            );
        }
        progress.advance(batch.len() as u64).map(|()| pairs)
    };

    // A wave at a time, so that the pairs never all exist in both arrangements.
    const WAVE: usize = 256;
    let batches: Vec<_> = rows.chunks(BATCH).enumerate().collect();
    let mut contenders = vec![Vec::new(); codes.len()];
    for wave in batches.chunks(WAVE) {
        let pairs: Vec<_> = wave.par_iter().copied().map(shortlist).collect::<Result<_>>()?;
        pairs.into_iter().flatten().for_each(|(class, place)| contenders[class as usize].push(place));
    }
    Ok(contenders)
}
