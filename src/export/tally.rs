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
            tallies.entry(self.split(id)).or_insert_with(|| vec![0; self.dataset.labels().len()])
                [self.dataset.class(id) as usize] += 1;
        }
        let present = |tally: Vec<u32>| (0..).zip(tally).filter(|(_, count)| *count > 0).collect();
        self.counts = tallies.into_iter().map(|(split, tally)| (split, present(tally))).collect();
        for (split, limit) in self
            .counts
            .keys()
            .flat_map(|&split| [(split, None), (split, self.options.per_class)])
            .collect::<BTreeSet<_>>()
        {
            let (name, classes) = (split_name(split), self.short_classes(split, limit));
            self.notes.extend((!classes.is_empty()).then(|| match limit {
                Some(limit) => msg!(
                    "In {0}, these classes have fewer than {1} samples: {2}",
                    name,
                    limit,
                    some_of(classes)
                ),
                None => msg!("In {0}, these classes have no sample: {1}", name, some_of(classes)),
            }));
        }
    }

    /// The written classes that have fewer than `limit` samples in a split; with no limit, none.
    pub fn short_classes(&self, split: Option<Split>, limit: Option<u32>) -> Vec<String> {
        let is_short = |class: &ClassId| match (self.counts[&split].get(class), limit) {
            (Some(&count), Some(limit)) => count < limit,
            (count, limit) => count.is_none() && limit.is_none(),
        };
        let mut ids: Vec<_> =
            self.classes().into_iter().filter(is_short).filter_map(|class| self.class_id(class)).collect();
        ids.sort_unstable();
        ids.into_iter().map(|id| self.numbering.lines[id as usize].clone()).collect()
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
