//! Measures how well each sample fits its own class, and the best of the others.

use parking_lot::Mutex;
use rayon::prelude::*;

use super::code::{Code, DIMENSIONS, add_scaled, squared_distance};
use super::means::Means;
use super::nearest::{BATCH, Targets, nearest, squared_length};
use super::rivals::contenders;
use super::{Row, spread};
use crate::error::Result;
use crate::message::msg;
use crate::progress::Progress;
use crate::sample::ClassId;

/// How many examples of a class are blended into its likeness of a sample.
const NEIGHBOURS: usize = 32;
/// A label is judged only against at least this many other examples of its class.
pub const LEAST_WITNESSES: usize = 2;
/// An example this near, as a share of the usual spread of a class, is the sample itself or a copy
/// of it, and may not vouch for it.
const TWIN_SHARE: f32 = 0.05;

/// A misfit is a squared distance from a class, as a share of the usual spread of a class.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    /// The misfit to the sample's own class, if that has enough other examples.
    pub own: Option<f32>,
    /// The least misfit to another class.
    pub rival: Option<(f32, ClassId)>,
}

/// A verdict for each of `rows`. `examples` lists places in `rows` by class.
pub fn judge(
    rows: &[Row],
    means: &Means,
    examples: &[Vec<u32>],
    progress: &Progress,
) -> Result<Vec<Verdict>> {
    // Large datasets get less effort a sample, which keeps the time nearly linear in their size.
    let rivals = (4_000_000 / rows.len().max(1)).clamp(5, 16);
    let most_examples = (400_000_000 / rows.len().max(1)).clamp(512, 2048);

    let contenders = contenders(rows, means, rivals, progress)?;
    let usual_spread = usual_spread(rows, means);
    let code = |&place: &u32| &rows[place as usize].code;
    let verdicts = Mutex::new(vec![Verdict::default(); rows.len()]);

    progress.begin(msg!("Comparing samples"), contenders.iter().map(|places| places.len() as u64).sum());
    contenders.par_iter().zip(examples).enumerate().try_for_each(|(class, (contenders, examples))| {
        let examples = Targets::new(spread(examples, most_examples).map(code), DIMENSIONS);
        contenders.par_chunks(BATCH).try_for_each(|batch| {
            let table = examples.distances(batch.iter().map(code));
            let fit = |(column, place)| {
                let neighbours = nearest(table.col_as_slice(column), TWIN_SHARE * usual_spread, NEIGHBOURS);
                (neighbours.len(), distance_to_blend(code(place), &neighbours, &examples) / usual_spread)
            };
            let fits: Vec<_> = batch.iter().enumerate().map(fit).collect();
            let mut verdicts = verdicts.lock();
            for (&place, (witnesses, misfit)) in batch.iter().zip(fits) {
                verdicts[place as usize].hear(&rows[place as usize], class as ClassId, witnesses, misfit);
            }
            progress.advance(batch.len() as u64)
        })
    })?;
    Ok(verdicts.into_inner())
}

impl Verdict {
    /// The order in which classes are heard makes no difference.
    fn hear(&mut self, row: &Row, class: ClassId, witnesses: usize, misfit: f32) {
        if row.class == Some(class) {
            self.own = (witnesses >= LEAST_WITNESSES).then_some(misfit);
        } else if witnesses > 0 && self.rival.is_none_or(|best| (misfit, class) < best) {
            self.rival = Some((misfit, class));
        }
    }
}

/// The mean squared distance of an example from the mean of its class.
fn usual_spread(rows: &[Row], means: &Means) -> f32 {
    let codes = means.codes();
    let distances = super::examples(rows).map(|(class, code)| squared_distance(code, &codes[class as usize]));
    let (count, total) = distances.fold((0.0, 0.0), |(count, total), d| (count + 1.0, total + f64::from(d)));
    (total / f64::max(count, 1.0)).max(1.0) as f32
}

/// The squared distance from `code` to a blend of its `neighbours`, in which the nearer count more.
/// A blend keeps the style that they share and averages away their accidents.
fn distance_to_blend(code: &Code, neighbours: &[usize], examples: &Targets) -> f32 {
    // The weights fall slowly, so that a few samples with the same wrong label cannot clear each other.
    let weight = |rank: usize| 1.0 / (rank + 6) as f32;
    let total: f32 = (0..neighbours.len()).map(weight).sum();
    let mut gap = code.map(f32::from);
    // A blend of few is noisier and so further from anything, which must not count against a class.
    let mut noise = 1.0;
    for (rank, &example) in neighbours.iter().enumerate() {
        let share = weight(rank) / total;
        add_scaled(&mut gap, -share, examples.point(example));
        noise += share * share;
    }
    squared_length(&gap).max(1.0) / noise
}
