//! Collects what a format finds in one part, and passes it on in batches.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::layout::Span;
use super::{Layout, Plan};
use crate::error::{Error, Result, refuse};
use crate::finding::{Finding, FindingKind};
use crate::label::Label;
use crate::limits;
use crate::message::{Message, msg};
use crate::progress::Progress;
use crate::sample::{Content, Entry, Shape};
use crate::source::{Fault, Input};

/// What a scan learns about a part as a whole.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct About {
    pub layout: Layout,
    /// What was assumed or changed in order to show the part.
    pub notes: Vec<Message>,
    /// A writer for each record, where a label file gives them.
    pub writers: Option<Arc<[u32]>>,
    /// The unpacked size, once it is known.
    pub size: u64,
}

/// The next records of a part. Positions count from the part's first entry.
#[derive(Default, Serialize, Deserialize)]
pub struct Batch {
    pub records: Vec<(Entry, Label)>,
    pub about: About,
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
        Self::unreadable(super::changed())
    }
}

pub struct Scan<'a> {
    pub about: About,
    /// Keeps records back while `about.layout` may still change.
    pub hold: bool,
    plan: &'a Plan,
    batch: Batch,
    deliver: &'a mut dyn FnMut(Batch),
    delivered_at: Instant,
    records: u32,
    entries: u32,
    reported_cut: bool,
    progress: &'a Progress,
    ticks: u32,
    counted: u64,
}

impl<'a> Scan<'a> {
    /// Scans one part. Fails only when cancelled.
    pub fn run(plan: &'a Plan, progress: &'a Progress, deliver: &'a mut dyn FnMut(Batch)) -> Result<()> {
        let mut scan = Self {
            about: About::default(),
            hold: false,
            plan,
            batch: Batch::default(),
            deliver,
            delivered_at: Instant::now(),
            records: 0,
            entries: 0,
            reported_cut: false,
            progress,
            ticks: 0,
            counted: 0,
        };
        let mut input = Input::new(&plan.source);
        match plan.format.scan(&mut input, plan, &mut scan) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(Error::Failed(why)) => scan.report(Finding::unreadable(&plan.source.path, why)),
            Ok(()) => {
                scan.about.size = scan.drain(&mut input)?;
                scan.report_fault(&input);
            }
        }
        scan.flush();
        progress.advance(plan.source.stored_size().saturating_sub(scan.counted))
    }

    /// How many records have been found.
    pub fn records(&self) -> u32 {
        self.records
    }

    pub fn record(&mut self, offset: u64, length: u64, found: Found) {
        match found {
            Found::Image(shape, label) => {
                let invalid = matches!(label, Label::Invalid(_)).then(|| label.to_string());
                self.push(Entry::image(offset, length, self.records, shape), label);
                if let Some(tag) = invalid {
                    let message =
                        msg!("Record {0} has the tag {1}, which is no valid label.", self.records, tag);
                    self.flag_last(FindingKind::BadLabel, offset, 10, message);
                }
            }
            Found::Other(shape) => {
                let mut entry = Entry::new(offset, length, self.records, Content::Other);
                (entry.width, entry.height) =
                    shape.map_or((0, 0), |shape| (shape.width() as u16, shape.height() as u16));
                self.push(entry, Label::Absent);
            }
            Found::Broken(kind, why) => self.damage(kind, offset, length, why),
        }
        self.records += 1;
    }

    /// Bytes that are no record.
    pub fn damage(&mut self, kind: FindingKind, offset: u64, length: u64, message: Message) {
        self.push(Entry::new(offset, length, self.records, Content::Damage), Label::Absent);
        self.flag_last(kind, offset, length, message);
        self.reported_cut = kind == FindingKind::Truncated;
    }

    /// A finding about the latest record.
    pub fn flag_last(&mut self, kind: FindingKind, offset: u64, length: u64, message: Message) {
        let source = &self.plan.source;
        let record = self.batch.records.last().map_or(self.records, |(entry, _)| entry.record);
        let finding = match source.joined_file_at(offset) {
            Some((file, _)) => Finding::new(kind, &file.path, message).at(0, 0, length),
            None => Finding::new(kind, &source.path, message).at(record, offset, length),
        };
        self.report(Finding { sample: self.entries.checked_sub(1), ..finding });
    }

    pub fn report(&mut self, finding: Finding) {
        self.batch.findings.push(finding);
    }

    /// Reports why `input` ended, if it did not end well.
    pub fn report_fault(&mut self, input: &Input) {
        let Err(fault) = input.finish() else { return };
        if fault.taints() {
            self.doubt_all();
        }
        if fault != Fault::Cut || !std::mem::take(&mut self.reported_cut) {
            let finding = Finding::new(fault.kind(), &input.source().path, fault.message());
            self.report(finding.at(self.records, input.known_size().unwrap_or(0), 0));
        }
    }

    pub fn note(&mut self, note: Message) {
        if !self.about.notes.contains(&note) {
            self.about.notes.push(note);
        }
    }

    /// Sets the span of values that are not bytes, and says so.
    pub fn scale(&mut self, span: Option<Span>) {
        self.about.layout.scaled = span;
        if let Some(span) = span {
            self.note(span.note());
        }
    }

    pub fn doubt_last(&mut self) {
        self.batch.doubtful.push(self.entries.saturating_sub(1)..self.entries);
    }

    /// Marks every record so far.
    pub fn doubt_all(&mut self) {
        self.batch.doubtful.push(0..self.entries);
    }

    /// To be called for each record: delivers, reports progress, and enforces the record limit.
    #[inline]
    pub fn tick(&mut self, input: &Input) -> Result<()> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(256) { self.checkpoint(input.stored_position()) } else { Ok(()) }
    }

    /// As [`tick`](Self::tick), for steps that are slow enough to need it every time.
    pub fn checkpoint(&mut self, stored_position: u64) -> Result<()> {
        if u64::from(self.entries) > (limits::FREE_RECORDS + stored_position).min(limits::RECORDS as u64) {
            refuse!(
                "Reading stopped after {0} records, more than a file of this size can hold.",
                self.records
            );
        }
        let is_due =
            self.batch.records.len() >= 8192 || self.delivered_at.elapsed() > Duration::from_millis(15);
        if is_due && !self.hold && !self.batch.records.is_empty() {
            self.flush();
        }
        let step = stored_position.saturating_sub(self.counted);
        self.counted += step;
        self.progress.advance(step)
    }

    /// Reads to the end, which tests any checksum, and returns the size.
    pub fn drain(&mut self, input: &mut Input) -> Result<u64> {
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

    fn flush(&mut self) {
        let batch = Batch { about: self.about.clone(), ..std::mem::take(&mut self.batch) };
        (self.deliver)(batch);
        self.delivered_at = Instant::now();
    }
}
