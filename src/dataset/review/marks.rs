//! A reviewer's decisions about samples.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;

use crate::dataset::Dataset;
use crate::label::Label;
use crate::sample::SampleId;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Keep,
    Reject,
    Relabel(Label),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkKind {
    Kept,
    Rejected,
    Relabelled,
}

impl Mark {
    pub fn kind(&self) -> MarkKind {
        match self {
            Self::Keep => MarkKind::Kept,
            Self::Reject => MarkKind::Rejected,
            Self::Relabel(_) => MarkKind::Relabelled,
        }
    }
}

/// Gives some samples a mark, or takes theirs away.
#[derive(Clone, Debug)]
pub struct Change {
    pub samples: RoaringBitmap,
    pub mark: Option<Mark>,
}

/// At most one mark for each sample.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    marked: RoaringBitmap,
    by_mark: BTreeMap<Mark, RoaringBitmap>,
}

impl Marks {
    pub fn get(&self, id: SampleId) -> Option<&Mark> {
        self.marked
            .contains(id)
            .then(|| self.by_mark.iter().find(|(_, samples)| samples.contains(id)))?
            .map(|(mark, _)| mark)
    }

    pub fn marked(&self) -> &RoaringBitmap {
        &self.marked
    }

    pub fn is_empty(&self) -> bool {
        self.marked.is_empty()
    }

    pub fn of_kind(&self, kind: MarkKind) -> RoaringBitmap {
        self.by_mark
            .iter()
            .filter(|(mark, _)| mark.kind() == kind)
            .fold(RoaringBitmap::new(), |all, (_, samples)| all | samples)
    }

    pub fn count(&self, kind: MarkKind) -> u64 {
        self.by_mark.iter().filter(|(mark, _)| mark.kind() == kind).map(|(_, samples)| samples.len()).sum()
    }

    /// Makes a change, and returns those that undo it.
    pub fn apply(&mut self, change: &Change) -> Vec<Change> {
        let mut undo = vec![Change { samples: &change.samples - &self.marked, mark: None }];
        if !self.marked.is_disjoint(&change.samples) {
            for (mark, samples) in &mut self.by_mark {
                undo.push(Change { samples: &*samples & &change.samples, mark: Some(mark.clone()) });
                *samples -= &change.samples;
            }
            self.by_mark.retain(|_, samples| !samples.is_empty());
            self.marked -= &change.samples;
        }
        if let Some(mark) = change.mark.as_ref().filter(|_| !change.samples.is_empty()) {
            *self.by_mark.entry(mark.clone()).or_default() |= &change.samples;
            self.marked |= &change.samples;
        }
        undo.retain(|change| !change.samples.is_empty());
        undo
    }

    /// The changes that make these marks from none.
    pub fn as_changes(&self) -> Vec<Change> {
        self.by_mark
            .iter()
            .map(|(mark, samples)| Change { samples: samples.clone(), mark: Some(mark.clone()) })
            .collect()
    }

    /// `dataset` with the new labels in place of the stored ones.
    pub fn relabel(&self, dataset: &Dataset) -> Dataset {
        let relabels = self.by_mark.iter().filter_map(|(mark, samples)| match mark {
            Mark::Relabel(label) => Some(samples.iter().map(move |id| (id, label))),
            _ => None,
        });
        dataset.relabelled(relabels.flatten())
    }
}
