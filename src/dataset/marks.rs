//! A reviewer's decisions about samples.

use std::collections::BTreeMap;

use crate::model::{Label, SampleId, SampleSet};

/// A decision about one sample.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// It has been looked at, and is right.
    Keep,
    /// Exports leave it out.
    Reject,
    /// It has this label in place of the stored one.
    Relabel(Label),
}

/// A [`Mark`] without its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// [`Mark::Keep`].
    Kept,
    /// [`Mark::Reject`].
    Rejected,
    /// [`Mark::Relabel`].
    Relabelled,
}

impl MarkKind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Rejected, Self::Relabelled, Self::Kept];

    /// Its value in the `mark` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Rejected => "rejected",
            Self::Relabelled => "relabelled",
        }
    }
}

impl Mark {
    /// Which kind of mark it is.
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
    /// The samples.
    pub samples: SampleSet,
    /// `None` takes their marks away.
    pub mark: Option<Mark>,
}

/// At most one mark for each sample. [`Dataset::with_marks`](crate::Dataset::with_marks) applies them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    marked: SampleSet,
    /// No set in it is empty.
    by_mark: BTreeMap<Mark, SampleSet>,
}

impl Marks {
    /// A sample's mark.
    pub fn get(&self, id: SampleId) -> Option<&Mark> {
        if !self.marked.contains(id) {
            return None;
        }
        self.by_mark.iter().find(|(_, samples)| samples.contains(id)).map(|(mark, _)| mark)
    }

    /// The samples that have any mark.
    pub fn marked(&self) -> &SampleSet {
        &self.marked
    }

    /// Whether no sample has a mark.
    pub fn is_empty(&self) -> bool {
        self.marked.is_empty()
    }

    /// The samples that have one kind of mark.
    pub fn of_kind(&self, kind: MarkKind) -> SampleSet {
        let mut all = SampleSet::new();
        for samples in self.sets_of_kind(kind) {
            all |= samples;
        }
        all
    }

    /// How many samples have one kind of mark.
    pub fn count(&self, kind: MarkKind) -> usize {
        self.sets_of_kind(kind).map(SampleSet::len).sum()
    }

    fn sets_of_kind(&self, kind: MarkKind) -> impl Iterator<Item = &SampleSet> {
        self.by_mark.iter().filter(move |(mark, _)| mark.kind() == kind).map(|(_, samples)| samples)
    }

    /// Each new label with the samples that have it.
    pub(super) fn new_labels(&self) -> impl Iterator<Item = (&Label, &SampleSet)> {
        self.by_mark.iter().filter_map(|(mark, samples)| match mark {
            Mark::Relabel(label) => Some((label, samples)),
            Mark::Keep | Mark::Reject => None,
        })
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
        if let Some(mark) = &change.mark
            && !change.samples.is_empty()
        {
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
}

/// Where a sample comes twice, its later mark counts.
impl FromIterator<(SampleId, Mark)> for Marks {
    fn from_iter<Pairs: IntoIterator<Item = (SampleId, Mark)>>(pairs: Pairs) -> Self {
        let latest: BTreeMap<SampleId, Mark> = pairs.into_iter().collect();
        let mut marks = Self::default();
        for (id, mark) in latest {
            marks.marked.insert(id);
            marks.by_mark.entry(mark).or_default().insert(id);
        }
        marks
    }
}
