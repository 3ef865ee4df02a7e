//! How many samples each class has, and how large they are.

use std::collections::BTreeMap;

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

    /// The count of the middle class.
    pub fn median_count(&self) -> u32 {
        let mut counts: Vec<u32> = self.classes.iter().map(|class| class.count).collect();
        let middle = counts.len() / 2;
        if counts.is_empty() { 0 } else { *counts.select_nth_unstable(middle).1 }
    }
}
