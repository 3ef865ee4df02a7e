//! Collects what a reader finds in one part, and passes it on in batches.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::encoded::Header;
use super::layout::{PixelLayout, ValueRange, record_changed};
use crate::model::{
    Decision, Entry, EntryKind, Error, Finding, FindingKind, Label, Message, PartColumn, Result, SampleId,
    Shape, Topic, limits, msg, refuse,
};
use crate::source::{Fault, Input, Source};
use crate::system::Progress;

/// A batch goes out when it has this many records or is this old, so the window fills at once.
const BATCH_RECORDS: usize = 8192;
const BATCH_AGE: Duration = Duration::from_millis(15);
/// How many bytes a finding about a bad tag points at: a GNT header's.
const TAG_FINDING_BYTES: u64 = 10;

/// What a scan learns about a part as a whole.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PartInfo {
    /// Whether nothing in the file says which way up its images are, so that the user may say it.
    pub can_be_transposed: bool,
    pub layout: PixelLayout,
    /// What was assumed or changed in order to show the part.
    pub notes: Vec<Message>,
    pub decisions: Vec<Decision>,
    /// The unpacked size of its file, once it is known.
    pub file_size: Option<u64>,
}

/// The next records of a part. Its findings and ranges count entries from the part's first.
#[derive(Default, Serialize, Deserialize)]
pub struct ScanBatch {
    pub records: Vec<(Entry, Label)>,
    /// As it is known so far.
    pub info: PartInfo,
    /// Columns for the whole part. Each comes in one batch only.
    pub columns: Vec<PartColumn>,
    #[serde(skip)]
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub doubtful: Vec<Range<u32>>,
}

/// What one record turned out to be.
pub enum Found {
    Image(Shape, Label),
    /// Sound, but no sample. It may still have pixels to show.
    Other(Option<Shape>),
    Broken(FindingKind, Message),
}

impl Found {
    pub fn unreadable(why: Message) -> Self {
        Self::Broken(FindingKind::Unreadable, why)
    }

    /// For bytes that were there a moment ago.
    pub fn changed() -> Self {
        Self::unreadable(record_changed())
    }
}

pub struct Scan<'a> {
    pub info: PartInfo,
    /// Keeps records back while `info.layout` may still change.
    pub holds_records: bool,
    /// The part's path, for findings.
    path: &'a Path,
    batch: ScanBatch,
    deliver: &'a mut dyn FnMut(ScanBatch),
    delivered_at: Instant,
    records: u32,
    /// The records, and the stretches of damage between them.
    entries: u32,
    /// Whether the latest damage was a cut, so that a cut stream need not be reported as well.
    has_reported_cut: bool,
    progress: &'a Progress,
    ticks: u32,
    /// How many stored bytes `progress` has been told of.
    bytes_reported: u64,
}

impl<'a> Scan<'a> {
    pub(super) fn new(path: &'a Path, progress: &'a Progress, deliver: &'a mut dyn FnMut(ScanBatch)) -> Self {
        Self {
            info: PartInfo::default(),
            holds_records: false,
            path,
            batch: ScanBatch::default(),
            deliver,
            delivered_at: Instant::now(),
            records: 0,
            entries: 0,
            has_reported_cut: false,
            progress,
            ticks: 0,
            bytes_reported: 0,
        }
    }

    /// Delivers the last batch. A reader's failure becomes a finding, unless it was cancelled.
    pub(super) fn finish(mut self, outcome: Result<()>, stored_size: u64) -> Result<()> {
        match outcome {
            Ok(()) => {}
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => self.report(Finding::unreadable(self.path, error.message())),
        }
        self.deliver_batch();
        self.progress.advance(stored_size.saturating_sub(self.bytes_reported))
    }

    /// Lets `find_records` go over a file. Then it reads on to the end, which tests any checksum.
    pub fn over_file(
        &mut self,
        file: &Arc<Source>,
        find_records: impl FnOnce(&mut Input, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut input = Input::new(file);
        find_records(&mut input, self)?;
        let size = self.read_to_end(&mut input)?;
        self.info.file_size = Some(size);
        if let Err(fault) = input.finish() {
            if fault.casts_doubt_on_earlier_bytes() {
                self.doubt_all();
            }
            if !(fault == Fault::Cut && self.has_reported_cut) {
                self.report(Finding::new(fault.kind(), &file.path, fault.message()).at(
                    self.records,
                    size,
                    0,
                ));
            }
        }
        Ok(())
    }

    /// How many records have been found.
    pub fn records(&self) -> u32 {
        self.records
    }

    /// The next record, which has `length` bytes from `offset` in the part's file.
    pub fn record(&mut self, offset: u64, length: u64, found: Found) {
        match self.push_record(Some(offset), length, found) {
            Some((FindingKind::BadLabel, why)) => {
                self.report_on_last(self.finding(FindingKind::BadLabel, why).at(
                    self.records,
                    offset,
                    TAG_FINDING_BYTES,
                ));
            }
            Some((kind, why)) => self.report_damage(kind, offset, length, why),
            None => {}
        }
        self.records += 1;
    }

    /// The next record, which is a whole file of its own.
    pub fn record_in_own_file(&mut self, file: &Source, length: u64, found: Found) {
        if let Some((kind, why)) = self.push_record(None, length, found) {
            self.report_on_last(Finding::new(kind, &file.path, why).at(0, 0, length));
        }
        self.records += 1;
    }

    /// The next record, whose `length` bytes do not lie together in the part's file.
    pub fn scattered_record(&mut self, length: u64, found: Found) {
        if let Some((kind, why)) = self.push_record(None, length, found) {
            self.report_on_last(Finding { record: Some(self.records), ..self.finding(kind, why) });
        }
        self.records += 1;
    }

    /// Adds the record's entry, and returns what is wrong with the record.
    fn push_record(
        &mut self,
        offset: Option<u64>,
        length: u64,
        found: Found,
    ) -> Option<(FindingKind, Message)> {
        let record = self.records;
        let without_pixels = |kind| Entry::new(kind, record, offset, length);
        match found {
            Found::Image(shape, label @ Label::Invalid(_)) => {
                let why =
                    msg!("Record {0} has the tag {1}, which is no valid label.", record, label.to_string());
                self.push(Entry::sample(shape, record, offset, length), label);
                return Some((FindingKind::BadLabel, why));
            }
            Found::Image(shape, label) => self.push(Entry::sample(shape, record, offset, length), label),
            Found::Other(Some(shape)) => {
                self.push(without_pixels(EntryKind::Other).with_size_of(shape), Label::Absent);
            }
            Found::Other(None) => self.push(without_pixels(EntryKind::Other), Label::Absent),
            Found::Broken(kind, why) => {
                self.push(without_pixels(EntryKind::Damage), Label::Absent);
                return Some((kind, why));
            }
        }
        None
    }

    /// Bytes that are no record. They take no record number.
    pub fn damage(&mut self, kind: FindingKind, offset: u64, length: u64, message: Message) {
        self.push(Entry::new(EntryKind::Damage, self.records, Some(offset), length), Label::Absent);
        self.report_damage(kind, offset, length, message);
    }

    fn report_damage(&mut self, kind: FindingKind, offset: u64, length: u64, message: Message) {
        self.report_on_last(self.finding(kind, message).at(self.records, offset, length));
        self.has_reported_cut = kind == FindingKind::Truncated;
    }

    fn report_on_last(&mut self, finding: Finding) {
        self.report(Finding { sample: Some(SampleId::new(self.entries - 1)), ..finding });
    }

    /// A finding about the part's file, to be [reported](Self::report).
    pub fn finding(&self, kind: FindingKind, message: Message) -> Finding {
        Finding::new(kind, self.path, message)
    }

    pub fn report(&mut self, finding: Finding) {
        self.batch.findings.push(finding);
    }

    pub fn note(&mut self, note: Message) {
        if !self.info.notes.contains(&note) {
            self.info.notes.push(note);
        }
    }

    /// Says where one thing about the part comes from, in place of anything said before.
    pub fn decide(&mut self, topic: Topic, origin: Message) {
        self.info.decisions.retain(|earlier| earlier.topic != topic);
        self.info.decisions.push(Decision { topic, origin });
    }

    pub fn add_column(&mut self, column: PartColumn) {
        self.batch.columns.push(column);
    }

    /// Has values in `range` mapped onto 0-255, and says so.
    pub fn scale(&mut self, range: ValueRange) {
        self.info.layout.scaled = Some(range);
        self.note(range.note());
    }

    /// Says what reading an image file changes or leaves out. `path` is the file that holds it.
    pub fn picture_header(&mut self, path: &Path, header: &Header) {
        if header.has_deep_values {
            self.scale(ValueRange::SIXTEEN_BITS);
        }
        if header.is_turned() {
            self.decide(Topic::Orientation, msg!("the EXIF tags of the images"));
        }
        if header.has_more_frames {
            let why = msg!(
                "It has several pages or frames, and only the first is read. Save each as a file of its own."
            );
            self.report(Finding::new(FindingKind::Unused, path, why));
        }
    }

    pub fn doubt_last(&mut self) {
        self.batch.doubtful.push(self.entries.saturating_sub(1)..self.entries);
    }

    /// Makes the samples so far doubtful, from the entry `first` on.
    pub fn doubt_from(&mut self, first: u32) {
        self.batch.doubtful.push(first.min(self.entries)..self.entries);
    }

    /// Makes every sample so far doubtful.
    pub fn doubt_all(&mut self) {
        self.batch.doubtful.push(0..self.entries);
    }

    /// To be called for each record. Now and then it makes a [`checkpoint`](Self::checkpoint).
    #[inline]
    pub fn tick(&mut self, input: &Input) -> Result<()> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(256) { self.checkpoint(input.stored_position()) } else { Ok(()) }
    }

    /// Enforces the record limit, delivers a batch if one is due, and reports progress.
    pub fn checkpoint(&mut self, stored_position: u64) -> Result<()> {
        if u64::from(self.entries)
            > limits::FREE_RECORDS.saturating_add(stored_position).min(limits::RECORDS as u64)
        {
            refuse!(
                "Reading stopped after {0} records, more than a file of this size can hold.",
                self.records
            );
        }
        let is_due = self.batch.records.len() >= BATCH_RECORDS || self.delivered_at.elapsed() > BATCH_AGE;
        if is_due && !self.holds_records && !self.batch.records.is_empty() {
            self.deliver_batch();
        }
        let step = stored_position.saturating_sub(self.bytes_reported);
        self.bytes_reported += step;
        self.progress.advance(step)
    }

    /// Passes over the rest of `input`, and returns its size.
    pub fn read_to_end(&mut self, input: &mut Input) -> Result<u64> {
        loop {
            if let Some(size) = input.known_size() {
                return Ok(size);
            }
            input.skip_ahead();
            self.checkpoint(input.stored_position())?;
        }
    }

    fn push(&mut self, entry: Entry, label: Label) {
        self.batch.records.push((entry, label));
        self.entries += 1;
    }

    fn deliver_batch(&mut self) {
        let batch = ScanBatch { info: self.info.clone(), ..std::mem::take(&mut self.batch) };
        (self.deliver)(batch);
        self.delivered_at = Instant::now();
    }
}
