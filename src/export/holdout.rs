//! Chooses the samples that are held out of training.

use std::collections::BTreeMap;

use super::merged_classes::MergedClasses;
use super::random::{RandomChoice, RandomOrder};
use crate::dataset::Dataset;
use crate::model::{Message, OptionName, Result, SampleId, SampleSet, msg, refuse};

#[derive(Default)]
pub struct Holdout {
    pub samples: SampleSet,
    /// Those of `samples` whose class has no sample left in training.
    pub only_in_holdout: SampleSet,
    /// Says so if less is held out than was asked for.
    pub note: Option<Message>,
}

/// The same share of every class, to within one sample, and never all of one.
///
/// Rounding each class alone would hold out nothing of many small ones. So the classes go in a random
/// order, and what one falls short by carries over. With a share of 0.2 and classes of two samples:
///
/// | Class | Its share | With the carry | Held out | Carry |
/// |-------|-----------|----------------|----------|-------|
/// | 1st   | 0.4       | 0.4            | 0        | 0.4   |
/// | 2nd   | 0.4       | 0.8            | 1        | -0.2  |
/// | 3rd   | 0.4       | 0.2            | 0        | 0.2   |
/// | 4th   | 0.4       | 0.6            | 1        | -0.4  |
pub fn hold_out_by_class(classes: &MergedClasses, ids: &[SampleId], share: f64, seed: u64) -> Holdout {
    let order = RandomOrder::new(RandomChoice::Holdout, seed);
    let mut groups: Vec<_> = classes.group(ids).into_iter().collect();
    // Big-endian, so that class 5 does not get the key of sample 5.
    groups.sort_by_key(|(class, _)| order.key(&class.get().to_be_bytes()));

    let mut held_out: Vec<SampleId> = Vec::new();
    let mut carry = 0.0;
    for (_, mut ids) in groups {
        let exact = ids.len() as f64 * share;
        let is_whole = exact.fract() <= 1e-9;
        let mut count = exact as usize;
        if !is_whole && carry + exact.fract() >= 0.5 {
            count += 1;
        }
        count = count.min(ids.len() - 1);
        // A class of one can give nothing. The cap keeps such classes from running up a debt.
        carry = f64::min(carry + exact - count as f64, 0.5);
        ids.sort_by_cached_key(|&id| order.sample_key(id));
        held_out.extend(&ids[..count]);
    }
    held_out.sort_unstable();
    Holdout { samples: held_out.into_iter().collect(), ..Holdout::default() }
}

/// Whole writers, chosen so that every class that is written has samples in training.
///
/// Writers are tried in a random order. The first round passes over any who has the last training
/// samples of a class. If it finds no more than half of the writers that are wanted, a second round
/// also takes those for whom such samples are at most half of their own. Those samples are left out.
///
/// Say that one of three writers is wanted, and that they are tried in the order A, B, C:
///
/// | A        | B        | C        | Outcome                                                  |
/// |----------|----------|----------|----------------------------------------------------------|
/// | 安 完 宿 | 安 完    | 安 完    | Only A has 宿, so B is held out.                         |
/// | 安 完 宿 | 安 完 守 | 安 完 宝 | The second round holds out A, and A's 宿 is left out.    |
/// | 宿       | 守       | 宝       | Nobody can be held out, and the export is refused.       |
pub fn hold_out_by_writer(
    dataset: &Dataset,
    classes: &MergedClasses,
    ids: &[SampleId],
    share: f64,
    seed: u64,
) -> Result<Holdout> {
    let writers = writers_in_random_order(dataset, ids, seed)?;
    // At least one, and never all.
    let wanted =
        ((writers.len() as f64 * share).round() as usize).max(1).min(writers.len().saturating_sub(1));

    let mut division = WriterDivision::new(dataset, classes, ids);
    division.hold_out_up_to(wanted, &writers, 0.0);
    if division.held_out_writers * 2 <= wanted {
        division.hold_out_up_to(wanted, &writers, 0.5);
    }
    if division.held_out.is_empty() {
        refuse!(
            "No writer can be held out without taking their classes out of training. Use {0}.",
            OptionName::ByClass
        );
    }
    let mut note = None;
    if division.held_out_writers < wanted {
        note = Some(msg!(
            "Only {0} of {1} writers are held out, because more would take classes out of training.",
            division.held_out_writers,
            writers.len()
        ));
    }
    let only_in_holdout =
        division.held_out.iter().filter(|&id| division.training_lacks_class_of(id)).collect();
    Ok(Holdout { samples: division.held_out, only_in_holdout, note })
}

/// The samples of each writer.
fn writers_in_random_order(dataset: &Dataset, ids: &[SampleId], seed: u64) -> Result<Vec<Vec<SampleId>>> {
    let mut by_name: BTreeMap<_, Vec<SampleId>> = BTreeMap::new();
    for &id in ids {
        let Some(name) = dataset.writer(id) else {
            refuse!(
                "The writers of {0} are unknown, so none can be held out. Use {1}.",
                dataset.part_of(id).path(),
                OptionName::ByClass
            );
        };
        by_name.entry(name).or_default().push(id);
    }
    let order = RandomOrder::new(RandomChoice::Holdout, seed);
    let mut writers: Vec<_> = by_name.into_iter().collect();
    writers.sort_by_key(|(name, _)| order.key(name.as_bytes()));
    Ok(writers.into_iter().map(|(_, samples)| samples).collect())
}

/// The two sides of a holdout by writer, while writers move from training to the holdout.
struct WriterDivision<'a> {
    dataset: &'a Dataset,
    classes: &'a MergedClasses<'a>,
    /// How many samples of each class are in training.
    training_counts: Vec<u32>,
    held_out: SampleSet,
    held_out_writers: usize,
}

impl<'a> WriterDivision<'a> {
    /// Starts with all of `ids` in training.
    fn new(dataset: &'a Dataset, classes: &'a MergedClasses<'a>, ids: &[SampleId]) -> Self {
        let training_counts = vec![0; dataset.labels().len()];
        let mut division =
            Self { dataset, classes, training_counts, held_out: SampleSet::new(), held_out_writers: 0 };
        division.add_to_training(ids);
        division
    }

    /// One round. It takes a writer only if at most `tolerated_loss` of their samples must be left out.
    fn hold_out_up_to(&mut self, wanted: usize, writers: &[Vec<SampleId>], tolerated_loss: f64) {
        for samples in writers {
            if self.held_out_writers == wanted {
                return;
            }
            if self.held_out.contains(samples[0]) {
                continue;
            }
            self.remove_from_training(samples);
            let lost = samples.iter().filter(|&&id| self.training_lacks_class_of(id)).count();
            if lost as f64 <= tolerated_loss * samples.len() as f64 {
                self.held_out.extend(samples.iter().copied());
                self.held_out_writers += 1;
            } else {
                self.add_to_training(samples);
            }
        }
    }

    fn add_to_training(&mut self, ids: &[SampleId]) {
        for &id in ids {
            self.training_counts[self.classes.class(id).index()] += 1;
        }
    }

    fn remove_from_training(&mut self, ids: &[SampleId]) {
        for &id in ids {
            self.training_counts[self.classes.class(id).index()] -= 1;
        }
    }

    /// A line of text is no class, so training need not have the same line.
    fn training_lacks_class_of(&self, id: SampleId) -> bool {
        self.training_counts[self.classes.class(id).index()] == 0 && self.dataset.label(id).is_class()
    }
}
