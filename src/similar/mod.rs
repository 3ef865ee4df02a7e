//! Suspect labels and look-alikes, with no model to train. `docs/suspects.md` explains the method.

mod agreement;
mod code;
mod encode;
mod features;
mod judge;
mod means;
mod metric;
mod nearest;
mod normalise;
mod parts;
mod ranking;
mod rivals;
#[cfg(test)]
mod tests;

use rustc_hash::{FxBuildHasher, FxHashSet};

use code::Code;
use means::Means;
pub use parts::Disagreement;
pub use ranking::{Ranking, Suspect};

use crate::dataset::Dataset;
use crate::error::Result;
use crate::progress::Progress;
use crate::sample::{ClassId, SampleId};

/// One readable sample.
struct Row {
    sample: SampleId,
    /// `None` where the label names no class.
    class: Option<ClassId>,
    /// False throughout a part whose labels disagree with the rest.
    trusted: bool,
    /// Whether an earlier example has the same class and code.
    repeated: bool,
    code: Code,
}

impl Row {
    /// Whether this sample has a label to judge.
    fn awaits_verdict(&self) -> bool {
        self.class.is_some() && self.trusted
    }

    /// The class that this sample may stand as an example of.
    fn example_of(&self) -> Option<ClassId> {
        self.class.filter(|_| self.trusted && !self.repeated)
    }
}

/// Compares the samples of `dataset` with each other. The result never depends on thread timing.
pub fn rank(dataset: &Dataset, progress: &Progress) -> Result<Ranking> {
    let classes = dataset.labels().len();
    let mut rows = encode::read_rows(dataset, progress)?;
    let disagreements = parts::distrust_disagreeing(&mut rows, dataset, progress)?;
    mark_repeats(&mut rows);
    metric::learn_and_apply(&mut rows, classes, progress)?;
    let means = Means::of(examples(&rows), classes);
    let by_class = means.typical_first(&rows);
    let verdicts = judge::judge(&rows, &means, &by_class, progress)?;
    Ok(Ranking::new(rows, by_class, &verdicts, disagreements))
}

/// Lets each image count once, or enough copies of a wrong label would bend its class towards them.
fn mark_repeats(rows: &mut [Row]) {
    let mut seen = FxHashSet::with_capacity_and_hasher(rows.len(), FxBuildHasher);
    for row in rows.iter_mut().filter(|row| row.awaits_verdict()) {
        row.repeated = !seen.insert((row.class, &row.code));
    }
}

/// The samples that may stand for their classes.
fn examples(rows: &[Row]) -> impl Iterator<Item = (ClassId, &Code)> {
    rows.iter().filter_map(|row| Some((row.example_of()?, &row.code)))
}

/// At most `most` of `items`, evenly spaced.
fn spread<T>(items: &[T], most: usize) -> impl ExactSizeIterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |place| &items[(place as u64 * items.len() as u64 / count as u64) as usize])
}
