//! How many samples each class has, and how large they are.

use std::collections::BTreeMap;

use super::snapshot::Dataset;
use crate::model::{ColumnName, Label, SampleId};

/// One class in a [`Census`].
#[derive(Clone, Debug, PartialEq)]
pub struct ClassCount {
    /// The class.
    pub label: Label,
    /// How many samples it has. For lines of text, how often the character occurs.
    pub count: u32,
    /// One of its samples.
    pub example: SampleId,
}

/// Counts of some samples.
#[derive(Default)]
pub struct Census {
    /// How many there are.
    pub samples: usize,
    /// In label order.
    pub classes: Vec<ClassCount>,
    /// How many samples have each width, indexed by width.
    pub widths: Vec<u32>,
    /// How many samples have each height, indexed by height.
    pub heights: Vec<u32>,
    /// Each writer with the number of their samples. Empty until [`with_writers`](Self::with_writers).
    pub(crate) writers: Vec<(String, usize)>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: u32,
    first: SampleId,
}

impl Census {
    /// Counts those of `ids` that are samples.
    pub fn of(dataset: &Dataset, ids: impl IntoIterator<Item = SampleId>) -> Self {
        let mut census = Self::default();
        let mut by_label = vec![Tally::default(); dataset.labels().len()];
        for id in ids {
            let entry = dataset.entry(id);
            if !entry.is_sample() {
                continue;
            }
            let tally = &mut by_label[dataset.class(id).index()];
            if tally.count == 0 {
                tally.first = id;
            }
            tally.count += 1;
            census.samples += 1;
            count_side(&mut census.widths, entry.width);
            count_side(&mut census.heights, entry.height);
        }

        // A line of text is one label, and counts towards the class of each of its characters.
        let mut by_class: BTreeMap<Label, Tally> = BTreeMap::new();
        for (label, tally) in dataset.labels().iter().zip(by_label).filter(|(_, tally)| tally.count > 0) {
            for class in label.classes() {
                by_class.entry(class).or_insert(Tally { count: 0, ..tally }).count += tally.count;
            }
        }
        census.classes = by_class
            .into_iter()
            .map(|(label, tally)| ClassCount { label, count: tally.count, example: tally.first })
            .collect();
        census
    }

    /// Also counts the samples of each writer, in the whole dataset.
    pub(crate) fn with_writers(mut self, dataset: &Dataset) -> Self {
        if let Ok(column) = dataset.column(&ColumnName::WRITER) {
            let counts = column.counts(&dataset.samples_among(&dataset.entries().into()));
            self.writers = counts.into_iter().map(|(writer, count)| (writer.to_string(), count)).collect();
        }
        self
    }

    /// How many samples a class has.
    pub fn count(&self, label: &Label) -> u32 {
        match self.classes.binary_search_by(|class| class.label.cmp(label)) {
            Ok(position) => self.classes[position].count,
            Err(_) => 0,
        }
    }

    /// A length that only the largest thousandth of the widths and heights exceed.
    pub(crate) fn long_side(&self) -> usize {
        self.long_length(&self.widths).max(self.long_length(&self.heights))
    }

    fn long_length(&self, counts: &[u32]) -> usize {
        let mut at_least_as_long = 0;
        for (length, &count) in counts.iter().enumerate().rev() {
            at_least_as_long += count as usize;
            if at_least_as_long > self.samples / 1000 {
                return length;
            }
        }
        1
    }

    /// The count of the middle class.
    pub(crate) fn median_count(&self) -> u32 {
        let mut counts: Vec<u32> = self.classes.iter().map(|class| class.count).collect();
        let middle = counts.len() / 2;
        if counts.is_empty() { 0 } else { *counts.select_nth_unstable(middle).1 }
    }
}

fn count_side(counts: &mut Vec<u32>, length: u16) {
    let length = usize::from(length);
    if counts.len() <= length {
        counts.resize(length + 1, 0);
    }
    counts[length] += 1;
}
