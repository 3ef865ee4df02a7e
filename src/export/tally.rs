//! How many samples and classes a plan writes, and which classes fall short.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::Plan;
use super::sink::split_name;
use crate::message::{Message, msg, some_of};
use crate::sample::ClassId;
use crate::split::Split;

impl Plan {
    /// The distinct labels that are written.
    pub fn classes(&self) -> BTreeSet<ClassId> {
        self.counts.values().flat_map(|classes| classes.keys().copied()).collect()
    }

    /// How many different ids are written.
    pub fn class_count(&self) -> usize {
        self.classes().into_iter().flat_map(|class| self.label_ids(class)).collect::<BTreeSet<_>>().len()
    }

    pub fn split_sizes(&self) -> impl Iterator<Item = (Option<Split>, usize)> + '_ {
        self.counts
            .iter()
            .map(|(split, classes)| (*split, classes.values().map(|&count| count as usize).sum()))
    }

    /// Counts the classes in each split, and names those that fall short.
    pub(super) fn count(&mut self) {
        let mut tallies: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        for &id in &self.ids {
            let tally = tallies.entry(self.split(id)).or_insert_with(|| vec![0; self.dataset.labels().len()]);
            tally[self.dataset.class(id) as usize] += 1;
        }
        let present = |tally: Vec<u32>| (0..).zip(tally).filter(|(_, count)| *count > 0).collect();
        self.counts = tallies.into_iter().map(|(split, tally)| (split, present(tally))).collect();
        let written: Vec<_> = self.classes().into_iter().filter_map(|class| self.class_id(class)).collect();
        self.expected_ids.extend(written);
        let notes: Vec<_> = self.counts.keys().flat_map(|&split| self.shortfalls(split)).collect();
        self.notes.extend(notes);
    }

    fn shortfalls(&self, split: Option<Split>) -> impl Iterator<Item = Message> {
        let name = split_name(split);
        let short =
            |limit| Some(self.short_classes(split, limit)).filter(|classes| !classes.is_empty()).map(some_of);
        let missing =
            short(None).map(|classes| msg!("In {0}, these classes have no sample: {1}", name, classes));
        let few = self.options.per_class.and_then(|limit| {
            Some(msg!(
                "In {0}, these classes have fewer than {1} samples: {2}",
                name,
                limit,
                short(Some(limit))?
            ))
        });
        missing.into_iter().chain(few)
    }

    /// The classes that have some samples in a split, but fewer than `limit`; with no limit,
    /// those that have none.
    pub fn short_classes(&self, split: Option<Split>, limit: Option<u32>) -> Vec<String> {
        let mut counts: BTreeMap<i64, u32> = self.expected_ids.iter().map(|&id| (id, 0)).collect();
        for (&class, count) in &self.counts[&split] {
            if let Some(id) = self.class_id(class) {
                *counts.entry(id).or_default() += count;
            }
        }
        let too_few = limit.map_or(0..1, |limit| 1..limit);
        let short = counts.into_iter().filter(|(_, count)| too_few.contains(count));
        short.map(|(id, _)| self.numbering.lines[id as usize].clone()).collect()
    }

    /// `train 716`, `test 180`.
    pub fn describe_splits(&self) -> impl Iterator<Item = Message> + '_ {
        self.split_sizes().filter_map(|(split, size)| Some(msg!("{0} {1}", split?.name(), size)))
    }

    pub fn describe_left_out(&self) -> Option<Message> {
        let reasons = self.left_out.iter().map(|(reason, count)| reason.describe(*count));
        reasons.reduce(|list, next| msg!("{0}, {1}", list, next))
    }
}
