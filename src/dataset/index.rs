//! What opening found in the files: a part for each, and an entry for each record.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::chunked::Chunked;
use super::classes::Classes;
use super::part::Part;
use super::passed_over::PassedOver;
use crate::format::{ClassNames, PartPlan, ReadingOptions, ScanBatch};
use crate::model::{
    Entry, EntryKind, Finding, FindingKind, Label, Message, PartId, Result, SampleId, SampleRange, SampleSet,
    limits, refuse,
};

/// Cloning it copies no entries, so the window can show one clone while the next grows.
#[derive(Clone, Default)]
pub struct Index {
    /// The paths and addresses that were opened.
    pub sources: Vec<PathBuf>,
    pub reading: ReadingOptions,
    pub parts: Vec<Part>,
    pub entries: Chunked<Entry>,
    pub classes: Arc<Classes>,
    /// The entries that are other records or damage.
    pub non_samples: SampleSet,
    pub doubtful: SampleSet,
    /// First those about files that did not open, then those of each part, and last those that
    /// [`report_if_labels_lack`](Self::report_if_labels_lack) adds.
    pub findings: Chunked<Finding>,
    /// The kinds among the findings of the parts.
    pub finding_kinds: BTreeSet<FindingKind>,
    pub notes: Vec<Message>,
    pub passed_over: Arc<[PassedOver]>,
    /// The findings about files that seem to hold labels and are not used.
    pub unused_labels: Arc<[Finding]>,
    /// See [`Dataset::sets_sharing_numbers`](crate::Dataset::sets_sharing_numbers).
    pub sets_sharing_numbers: Vec<String>,
    pub is_complete: bool,
}

impl Index {
    /// Adds the next records of a part. Parts must come one after another.
    pub fn append(&mut self, plan: &Arc<PartPlan>, batch: ScanBatch) -> Result<()> {
        if self.entries.len() + batch.records.len() > limits::RECORDS
            || self.classes.as_slice().len() > limits::CLASSES
        {
            refuse!(
                "These files hold more than {0} records or {1} different labels. Open fewer at once.",
                limits::RECORDS,
                limits::CLASSES
            );
        }
        let mut part = match self.parts.pop_if(|last| Arc::ptr_eq(&last.plan, plan)) {
            Some(unfinished) => unfinished,
            None => Part::new(plan, self.entries.len() as u32, self.findings.len()),
        };
        self.append_records(&mut part, batch.records);
        self.append_findings(&mut part, batch.findings);
        // A scan counts its entries from 0, and the index from the start of the dataset.
        let first = part.entries.start.get();
        for range in batch.doubtful {
            let entries = SampleSet::from(SampleRange::new(first + range.start..first + range.end));
            self.doubtful |= &(&entries - &self.non_samples);
        }
        part.columns.extend(batch.columns);
        part.info = Arc::new(batch.info);
        self.parts.push(part);
        Ok(())
    }

    /// Adds findings about files that may hold labels, but only if some part has none.
    pub fn report_if_labels_lack(&mut self, findings: Vec<Finding>) {
        if !findings.is_empty() && self.parts.iter().any(|part| self.lacks_labels(part)) {
            self.unused_labels = self.unused_labels.iter().chain(&findings).cloned().collect();
            self.findings.extend(findings);
        }
    }

    /// Whether a part has samples, and its files give none of them a label.
    pub fn lacks_labels(&self, part: &Part) -> bool {
        let label =
            |id: SampleId| &self.classes.as_slice()[self.entries.get(id.index()).stored_class().index()];
        part.samples > 0 && part.entries.iter().all(|id| *label(id) == Label::Absent)
    }

    fn append_records(&mut self, part: &mut Part, records: Vec<(Entry, Label)>) {
        let mut entries = Vec::with_capacity(records.len());
        for (position, (mut entry, label)) in (self.entries.len()..).zip(records) {
            let label = with_name(label, part.plan.class_names.as_ref());
            entry.set_stored_class(Classes::find_or_add(&mut self.classes, &label));
            if entry.is_sample() {
                part.samples += 1;
            } else {
                part.other_records += u32::from(entry.kind == EntryKind::Other);
                self.non_samples.insert(SampleId::from_index(position));
            }
            entries.push(entry);
        }
        self.entries.extend(entries);
        part.entries.end = SampleId::from_index(self.entries.len());
    }

    fn append_findings(&mut self, part: &mut Part, mut findings: Vec<Finding>) {
        for finding in &mut findings {
            finding.part = Some(PartId::from_index(self.parts.len()));
            finding.sample =
                finding.sample.map(|entry| SampleId::new(part.entries.start.get() + entry.get()));
            self.finding_kinds.insert(finding.kind);
        }
        self.findings.extend(findings);
        part.findings.end = self.findings.len();
    }
}

/// Gives a numbered class its name, if `names` has one for it.
fn with_name(label: Label, names: Option<&ClassNames>) -> Label {
    if let Some(names) = names
        && let Some(number) = label.as_number()
        && let Some(name) = usize::try_from(number).ok().and_then(|number| names.get(number))
    {
        return Label::named_number(number, name);
    }
    label
}
