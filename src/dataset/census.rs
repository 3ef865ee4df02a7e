//! How many samples each class has, and how large they are.

use std::collections::{BTreeMap, BTreeSet};

use super::Dataset;
use crate::label::Label;
use crate::sample::SampleId;

#[derive(Clone, Debug, PartialEq)]
pub struct ClassCount {
    pub label: Label,
    /// For lines of text, how often the character occurs.
    pub count: u32,
    pub example: SampleId,
}

#[derive(Default)]
pub struct Census {
    pub samples: usize,
    /// In label order.
    pub classes: Vec<ClassCount>,
    /// How many samples have each width, and each height.
    pub widths: Vec<u32>,
    pub heights: Vec<u32>,
}

/// The writers who have none of `ids`, in order.
pub fn writers_without(dataset: &Dataset, ids: &[SampleId]) -> Vec<String> {
    let mut writers = BTreeSet::new();
    for part in dataset.parts() {
        let numbers: BTreeSet<_> = part.about.writers.iter().flat_map(|writers| writers.iter()).collect();
        writers.extend(numbers.into_iter().map(u32::to_string).chain(part.plan.writer.clone()));
    }
    for writer in ids.iter().filter_map(|&id| dataset.writer(id)) {
        writers.remove(&*writer);
    }
    writers.into_iter().collect()
}

impl Census {
    pub fn of(dataset: &Dataset, ids: impl IntoIterator<Item = SampleId>) -> Self {
        let mut census = Self::default();
        let mut by_label = vec![(0, 0); dataset.labels().len()];
        let tally = |counts: &mut Vec<u32>, side: u16| {
            counts.resize(counts.len().max(usize::from(side) + 1), 0);
            counts[usize::from(side)] += 1;
        };
        for (id, entry) in
            ids.into_iter().map(|id| (id, dataset.entry(id))).filter(|(_, entry)| entry.is_sample())
        {
            let (count, example) = &mut by_label[entry.class() as usize];
            *example = if *count == 0 { id } else { *example };
            *count += 1;
            census.samples += 1;
            tally(&mut census.widths, entry.width);
            tally(&mut census.heights, entry.height);
        }
        let mut classes = BTreeMap::new();
        for (label, &(count, example)) in
            dataset.labels().iter().zip(&by_label).filter(|(_, (count, _))| *count > 0)
        {
            label.members().for_each(|class| classes.entry(class).or_insert((0, example)).0 += count);
        }
        census.classes = classes
            .into_iter()
            .map(|(label, (count, example))| ClassCount { label, count, example })
            .collect();
        census
    }

    pub fn count(&self, label: &Label) -> u32 {
        self.classes
            .binary_search_by(|class| class.label.cmp(label))
            .map_or(0, |index| self.classes[index].count)
    }

    /// A length that only the largest thousandth of the widths and heights exceed.
    pub fn long_side(&self) -> usize {
        let long = |counts: &[u32]| {
            let mut larger = 0;
            counts.iter().rposition(|&count| {
                larger += count as usize;
                larger > self.samples / 1000
            })
        };
        long(&self.widths).max(long(&self.heights)).unwrap_or(1)
    }

    /// The count of the middle class.
    pub fn median_count(&self) -> u32 {
        let mut counts: Vec<u32> = self.classes.iter().map(|class| class.count).collect();
        let middle = counts.len() / 2;
        if counts.is_empty() { 0 } else { *counts.select_nth_unstable(middle).1 }
    }
}
