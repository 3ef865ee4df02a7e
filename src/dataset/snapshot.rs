//! A dataset at one moment: its index, the marks over it, and the columns that were added.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::classes::{Classes, NamedClasses};
use super::index::Index;
use super::marks::Marks;
use super::overlay::Overlay;
use super::part::Part;
use super::passed_over::PassedOver;
use super::revision::{Revision, Revisions};
use crate::format::{Place, ReadingOptions};
use crate::model::{
    ClassId, Column, Entry, EntryKind, Finding, FindingKind, Label, Message, PartId, SampleId, SampleRange,
    SampleSet, Split,
};

/// Every record in some files, with a review's marks laid over them.
///
/// It holds no pixels, never changes, and costs almost nothing to clone. A method that takes a
/// [`SampleId`] panics if the dataset has no such entry.
#[derive(Clone, Default)]
pub struct Dataset {
    pub(super) index: Arc<Index>,
    marks: Arc<Marks>,
    overlay: Arc<Overlay>,
    pub(super) added_columns: Arc<[Arc<dyn Column>]>,
    revisions: Revisions,
}

impl Dataset {
    pub(super) fn new(index: Index) -> Self {
        let overlay = Arc::new(Overlay::new(&index.classes, &Marks::default()));
        Self { index: Arc::new(index), overlay, revisions: Revisions::of_new_index(), ..Self::default() }
    }

    /// The same records with these marks, in place of any earlier ones. A relabelled sample has its
    /// new label everywhere but in [`stored_label`](Self::stored_label).
    pub fn with_marks(&self, marks: Marks) -> Self {
        let mut marked = self.clone();
        if !marks.new_labels().eq(self.marks.new_labels()) {
            marked.overlay = Arc::new(Overlay::new(&self.index.classes, &marks));
            marked.revisions.labels = Revision::new();
        }
        if marks != *self.marks {
            marked.marks = Arc::new(marks);
            marked.revisions.marks = Revision::new();
        }
        marked
    }

    /// The same records with more columns. Each takes the place of any column of the same name.
    pub fn with_columns(&self, columns: impl IntoIterator<Item = Arc<dyn Column>>) -> Self {
        let mut added = self.added_columns.to_vec();
        for column in columns {
            added.retain(|earlier| earlier.name() != column.name());
            added.push(column);
        }
        let revisions = Revisions { columns: Revision::new(), ..self.revisions };
        Self { added_columns: added.into(), revisions, ..self.clone() }
    }

    /// The same records and marks, without the columns that were added and the memory that they hold.
    pub(crate) fn without_added_columns(&self) -> Self {
        let revisions = Revisions { columns: Revision::new(), ..self.revisions };
        Self { added_columns: Arc::default(), revisions, ..self.clone() }
    }

    /// The marks that are laid over it.
    pub fn marks(&self) -> &Marks {
        &self.marks
    }

    /// What tells whether a result that was worked out from another snapshot holds for this one.
    pub fn revisions(&self) -> Revisions {
        self.revisions
    }

    /// The paths and addresses that were opened. Addresses lack their passwords and queries.
    pub fn sources(&self) -> &[PathBuf] {
        &self.index.sources
    }

    /// The choices that it was opened with.
    pub fn reading_options(&self) -> &ReadingOptions {
        &self.index.reading
    }

    /// Whether indexing ran to the end.
    pub fn is_complete(&self) -> bool {
        self.index.is_complete
    }

    /// The ids of all entries: samples, other records and stretches of damage.
    pub fn entries(&self) -> SampleRange {
        SampleRange::new(0..self.index.entries.len() as u32)
    }

    /// Whether any record at all could be read.
    pub fn has_records(&self) -> bool {
        self.parts().iter().any(|part| part.sample_count() + part.other_record_count() > 0)
    }

    /// How many images there are.
    pub fn sample_count(&self) -> usize {
        self.entries().len() - self.index.non_samples.len()
    }

    /// Every image, in file order.
    pub fn samples(&self) -> impl Iterator<Item = SampleId> + '_ {
        let entries = self.entries().iter().zip(self.index.entries.iter());
        entries.filter(|(_, entry)| entry.is_sample()).map(|(id, _)| id)
    }

    /// Those of `entries` that are images.
    pub(crate) fn samples_among(&self, entries: &SampleSet) -> SampleSet {
        entries - &self.index.non_samples
    }

    #[inline]
    pub(crate) fn entry(&self, id: SampleId) -> &Entry {
        self.index.entries.get(id.index())
    }

    /// Whether an entry is a sample, another record or a stretch of damage.
    pub fn kind(&self, id: SampleId) -> EntryKind {
        self.entry(id).kind
    }

    /// The position of a sample's label in [`labels`](Self::labels).
    #[inline]
    pub fn class(&self, id: SampleId) -> ClassId {
        self.overlay.class(id).unwrap_or_else(|| self.entry(id).stored_class())
    }

    /// A sample's label, or the new one if it is relabelled.
    pub fn label(&self, id: SampleId) -> &Label {
        self.label_of_class(self.class(id))
    }

    /// A sample's label as its file gives it.
    pub fn stored_label(&self, id: SampleId) -> &Label {
        self.label_of_class(self.entry(id).stored_class())
    }

    /// The label that a class id stands for.
    pub fn label_of_class(&self, class: ClassId) -> &Label {
        &self.labels()[class.index()]
    }

    /// Every distinct label: the stored ones in the order they were met, then those that only the
    /// marks have. The ids of those last may change with the [labels' revision](Revisions::labels).
    pub fn labels(&self) -> &[Label] {
        self.classes().as_slice()
    }

    /// The classes that typed text names: by label, number, code point such as `U+5B89`, or name in
    /// any case. Failing that, where labels are characters, each character of the text.
    pub fn classes_named(&self, text: &str) -> NamedClasses {
        self.classes().named(text)
    }

    pub(crate) fn classes(&self) -> &Classes {
        &self.overlay.classes
    }

    /// Where a sample lies: its file, record and offset.
    pub fn place(&self, id: SampleId) -> Place<'_> {
        self.part_of(id).reader().place(self.entry(id))
    }

    /// The file that holds a sample.
    pub fn path(&self, id: SampleId) -> &Path {
        self.place(id).path
    }

    /// The split that a sample belongs to, where a name announces it.
    pub fn split(&self, id: SampleId) -> Option<Split> {
        self.part_of(id).split()
    }

    /// Whether indexing found that damage may have touched a sample.
    pub fn is_doubtful(&self, id: SampleId) -> bool {
        self.index.doubtful.contains(id)
    }

    /// The samples that [are doubtful](Self::is_doubtful).
    pub fn doubtful(&self) -> &SampleSet {
        &self.index.doubtful
    }

    /// What indexing found wrong, in file order.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.index.findings.iter()
    }

    /// What indexing found wrong in one part.
    pub(crate) fn findings_in(&self, part: PartId) -> impl Iterator<Item = &Finding> {
        self.part(part).findings.clone().map(|position| self.finding(position))
    }

    /// The kinds of finding that the parts have.
    pub(crate) fn finding_kinds(&self) -> &BTreeSet<FindingKind> {
        &self.index.finding_kinds
    }

    pub(crate) fn finding_count(&self) -> usize {
        self.index.findings.len()
    }

    pub(crate) fn finding(&self, position: usize) -> &Finding {
        self.index.findings.get(position)
    }

    /// What the user should know about the opening as a whole. Parts have notes of their own.
    pub fn notes(&self) -> &[Message] {
        &self.index.notes
    }

    /// The files that were listed and give neither samples nor labels.
    pub fn passed_over(&self) -> &[PassedOver] {
        &self.index.passed_over
    }

    /// The findings about labels that no sample got: a likely source of labels was not used, or it
    /// could not be read, or it was not clear which samples it is for.
    pub fn unused_labels(&self) -> Vec<&Finding> {
        let mut findings: Vec<&Finding> = self.index.unused_labels.iter().collect();
        // A bad label that belongs to no one record is about the labels of a whole file.
        findings.extend(
            self.findings().filter(|found| found.kind == FindingKind::BadLabel && found.record.is_none()),
        );
        for (position, part) in self.parts().iter().enumerate() {
            if part.label_file().is_some() && self.index.lacks_labels(part) {
                let mut about_part = self.findings_in(PartId::from_index(position));
                findings.extend(about_part.find(|found| {
                    found.kind == FindingKind::CountMismatch
                        || Some(found.path.as_path()) == part.label_file()
                }));
            }
        }
        findings
    }

    /// Every part, in file order.
    pub fn parts(&self) -> &[Part] {
        &self.index.parts
    }

    /// The part that has this id.
    pub fn part(&self, id: PartId) -> &Part {
        &self.parts()[id.index()]
    }

    /// The id of the part that holds a sample.
    pub fn part_id(&self, id: SampleId) -> PartId {
        PartId::from_index(self.parts().partition_point(|part| part.entries.end <= id))
    }

    /// The part that holds a sample.
    pub fn part_of(&self, id: SampleId) -> &Part {
        self.part(self.part_id(id))
    }

    /// The entry that has this record number in `part`.
    pub(crate) fn find_record(&self, part: &Part, record: u32) -> Option<SampleId> {
        // A stretch of damage has an entry, with the number of the record after it. So record 5 is
        // the part's entry 5 or a later one, and the numbers never fall.
        let earliest = part.entries.start.get().checked_add(record)?;
        let number_at = |position| self.entry(SampleId::new(position)).record;
        let (mut low, mut high) = (earliest, part.entries.end.get());
        while low < high {
            let middle = low.midpoint(high);
            if number_at(middle) <= record {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        // Of the entries with this number, the record itself goes before any damage.
        let with_number = (earliest..low).rev().take_while(|&position| number_at(position) == record);
        with_number.map(SampleId::new).min_by_key(|&id| self.entry(id).is_damage())
    }
}
