//! Parts, the index, classes, filters and review marks. Nothing here matches on a format.

mod census;
mod chunked;
mod class_names;
mod classes;
mod discover;
mod filter;
pub mod label_list;
mod mean;
mod open;
mod part;
mod read;
mod review;
mod saved_index;
pub mod search;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use roaring::RoaringBitmap;

pub use census::{Census, ClassCount, writers_without};
use chunked::Chunked;
pub use classes::Classes;
pub use filter::{Filter, Sort, Term};
pub use mean::{mean_of_all, mean_of_some};
pub use open::OpenOptions;
pub use part::Part;
pub use read::{Batch, ReadError};
pub use review::{Change, Journal, Mark, MarkKind, Marks, Review};

use crate::finding::{Finding, FindingKind};
use crate::label::Label;
use crate::message::Message;
use crate::sample::{ClassId, Content, Entry, SampleId};

/// The index of every record in some files. It holds no pixels, and is cheap to clone.
#[derive(Clone, Default)]
pub struct Dataset {
    sources: Vec<PathBuf>,
    parts: Vec<Part>,
    entries: Chunked<Entry>,
    labels: Arc<Classes>,
    doubtful: RoaringBitmap,
    findings: Chunked<Finding>,
    /// The kinds among the findings of the parts.
    finding_kinds: BTreeSet<FindingKind>,
    notes: Vec<Message>,
    complete: bool,
}

/// Where a record lies, as users see it.
pub struct Place<'a> {
    pub path: &'a Path,
    pub record: u32,
    pub offset: u64,
}

impl Dataset {
    /// The paths and addresses that were opened.
    pub(crate) fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// Whether indexing ran to the end.
    pub(crate) fn is_complete(&self) -> bool {
        self.complete
    }

    /// How many entries there are: samples, other records and damage.
    pub(crate) fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    /// Whether any record at all could be read.
    pub(crate) fn has_records(&self) -> bool {
        self.entries.iter().any(|entry| entry.content != Content::Damage)
    }

    /// How many images there are.
    pub fn sample_count(&self) -> usize {
        self.parts.iter().map(|part| part.samples as usize).sum()
    }

    /// Every image, in file order.
    pub fn samples(&self) -> impl Iterator<Item = SampleId> + '_ {
        (0..).zip(self.entries.iter()).filter(|(_, entry)| entry.is_sample()).map(|(id, _)| id)
    }

    pub(crate) fn entry(&self, id: SampleId) -> &Entry {
        self.entries.get(id as usize)
    }

    /// The position of a sample's label in [`labels`](Self::labels).
    pub fn class(&self, id: SampleId) -> ClassId {
        self.entry(id).class()
    }

    /// A sample's label.
    pub fn label(&self, id: SampleId) -> &Label {
        &self.labels()[self.class(id) as usize]
    }

    /// Every distinct label, in the order they were first met.
    pub fn labels(&self) -> &[Label] {
        self.labels.as_slice()
    }

    pub(crate) fn classes(&self) -> &Classes {
        &self.labels
    }

    /// Whether damage may have touched a sample.
    pub fn is_doubtful(&self, id: SampleId) -> bool {
        self.doubtful.contains(id)
    }

    pub(crate) fn doubtful(&self) -> &RoaringBitmap {
        &self.doubtful
    }

    /// What indexing found wrong, in file order.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter()
    }

    pub(crate) fn finding_kinds(&self) -> &BTreeSet<FindingKind> {
        &self.finding_kinds
    }

    pub(crate) fn finding_count(&self) -> usize {
        self.findings.len()
    }

    pub(crate) fn finding(&self, index: usize) -> &Finding {
        self.findings.get(index)
    }

    /// What was passed over while opening. Parts have notes of their own.
    pub(crate) fn notes(&self) -> &[Message] {
        &self.notes
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub(crate) fn part_index(&self, id: SampleId) -> usize {
        self.parts.partition_point(|part| part.entries.end <= id)
    }

    pub(crate) fn part(&self, id: SampleId) -> &Part {
        &self.parts[self.part_index(id)]
    }

    pub(crate) fn place(&self, id: SampleId) -> Place<'_> {
        let (source, entry) = (&self.part(id).plan.source, self.entry(id));
        match source.joined_file_at(entry.offset) {
            Some((file, _)) => Place { path: &file.path, record: 0, offset: 0 },
            None => Place { path: &source.path, record: entry.record, offset: entry.offset },
        }
    }

    /// Who wrote a sample, where that is known.
    pub(crate) fn writer(&self, id: SampleId) -> Option<std::borrow::Cow<'_, str>> {
        let part = self.part(id);
        match &part.about.writers {
            Some(writers) => Some(writers.get(self.entry(id).record as usize)?.to_string().into()),
            None => part.plan.writer.as_deref().map(Into::into),
        }
    }

    /// The entry that has this record number in `part`.
    pub(crate) fn find_record(&self, part: &Part, record: u32) -> Option<SampleId> {
        // Each gap before it moves a record one place on.
        let first = part.entries.start.checked_add(record)?;
        let (mut low, mut high) = (first, part.entries.end);
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle).record <= record { low = middle + 1 } else { high = middle }
        }
        let has_number = (first..low).rev().take_while(|&id| self.entry(id).record == record);
        has_number.min_by_key(|&id| self.entry(id).content == Content::Damage)
    }

    /// The samples of one class, or the lines that hold it, in file order.
    pub(crate) fn samples_of(&self, class: &Label) -> Vec<SampleId> {
        Filter { terms: vec![Term::Class(class.clone())] }.select(self, &|_| RoaringBitmap::new())
    }

    /// A copy in which the given samples have other labels.
    pub fn relabelled<'a>(&self, changes: impl IntoIterator<Item = (SampleId, &'a Label)>) -> Self {
        let mut changed = self.clone();
        for (id, label) in changes {
            let class =
                changed.labels.id(label).unwrap_or_else(|| Arc::make_mut(&mut changed.labels).add(label));
            changed.entries.get_mut(id as usize).set_class(class);
        }
        changed
    }
}
