//! Decides which bytes are lost when one header does not lead to the next, and where to go on.
//!
//! Take a file of 100-byte records A, B, C, D and so on, in which the walk has reached B at byte 100.
//! B's header says that it ends at 200, and no header is there.
//!
//! | What happened | The next header is found at | The result |
//! |---|---|---|
//! | 30 bytes were inserted after B, or inside it | 230, C | B is kept but doubtful; 200..230 is a gap |
//! | C's header was overwritten | 300, D | B is kept but doubtful; 200..300 is a gap |
//! | 30 bytes were deleted from B | 170, C | B is "shorter than it claims"; 100..170 is damage |
//! | B's size became larger than the file | 200, C | B is "shorter than it claims"; 100..200 is damage |
//! | The file was cut inside C's header | nowhere | B is sound; the rest is `truncated` |
//!
//! B is doubtful in the first two rows because nothing shows whether the damage began inside it. In a
//! format with checksums, B's own checksum shows that.
//!
//! The search goes byte by byte and judges each header by its [`Run`]: the records that follow from it,
//! one after another. A run is convincing if it has three records and then another header, or if it
//! lasts to the end of the file.

use std::ops::Range;

use super::frame::{Frame, Framing, is_boundary, read_if_short};
use super::run::Run;
use crate::format::scan::{Found, Scan};
use crate::model::{FindingKind, Label, Message, Result, limits, msg, refuse};
use crate::source::Input;

/// Once a search is this far into a gap, a stream may forget the bytes behind it.
const LONG_GAP: u64 = 4 << 20;
/// How often a search reports progress.
const CHECKPOINT_BYTES: u64 = 1 << 16;
/// So few bytes at the end of a file are taken for the start of a header that was cut.
const CUT_HEADER_BYTES: u64 = 4;

/// What a walk remembers in order to get past damage.
pub struct Recovery<'a, F> {
    framing: &'a F,
    /// The length of the shortest sound record so far.
    shortest_record: Option<u64>,
    /// No byte before this is searched again, which keeps the work linear.
    searched_to: u64,
}

impl<'a, F: Framing> Recovery<'a, F> {
    pub fn new(framing: &'a F) -> Self {
        Self { framing, shortest_record: None, searched_to: 0 }
    }

    pub fn note_sound_record(&mut self, length: u64) {
        self.shortest_record = Some(length.min(self.shortest_record.unwrap_or(length)));
    }

    /// Reports the damage at or right after `offset`, where `frame` lies, and returns where to go on.
    pub fn recover(&mut self, input: &mut Input, offset: u64, frame: Frame, scan: &mut Scan) -> Result<u64> {
        let framing = self.framing;
        // The record before the gap: B in the table. It is empty if no whole record starts here.
        let record = match frame {
            Frame::Record(length) if input.reaches(offset + length) => offset..offset + length,
            _ => offset..offset,
        };
        let gap_start = record.end;
        // Read now, unless it is very long, so that a stream may forget it during a long search.
        let read_early = if record.is_empty() { None } else { read_if_short(framing, input, record.clone()) };
        let gap_starts_like_header = framing.frame(input, gap_start) != Frame::Junk;

        let next_header = match self.end_stated_by_damaged_header(input, gap_start) {
            Some(end) => Some(end),
            None => self.search(input, record.clone(), scan)?,
        };
        let gap_end = match next_header {
            Some(next_header) => next_header,
            None => scan.read_to_end(input)?,
        };

        let claims_to_pass_the_end = record.is_empty() && matches!(frame, Frame::Record(_));
        if gap_end < record.end || (claims_to_pass_the_end && next_header.is_some()) {
            let message =
                msg!("Record {0} is shorter than it claims: the next one starts inside it.", scan.records());
            scan.damage(FindingKind::Unreadable, offset, gap_end - offset, message);
            return Ok(gap_end);
        }

        let gap = match next_header {
            Some(_) => Gap::BetweenRecords,
            None if gap_starts_like_header => Gap::CutRecord,
            None => Gap::JunkAtEnd,
        };
        if !record.is_empty() {
            let length = record.end - record.start;
            let found = read_early.unwrap_or_else(|| framing.read(input, offset, length));
            framing.accept(scan, offset, length, found);
            if !F::HAS_CHECKSUMS && gap != Gap::CutRecord {
                scan.doubt_last();
            }
        }
        let (kind, message) = gap.describe(gap_end - gap_start, scan.records());
        scan.damage(kind, gap_start, gap_end - gap_start, message);
        Ok(gap_end)
    }

    /// The end of the record at `offset`, if what is left of its header still leads to a boundary.
    fn end_stated_by_damaged_header(&self, input: &mut Input, offset: u64) -> Option<u64> {
        let mut lengths = self.framing.lengths_in_damaged_header(input, offset);
        lengths.sort_unstable();
        let mut ends = lengths.into_iter().map(|length| offset + length);
        ends.find(|&end| input.reaches(end) && is_boundary(self.framing.frame(input, end), input, end))
    }

    /// The first believable header after the start of `record`, the one before the gap.
    ///
    /// A convincing run is believed at once. A shorter one may be the few records between two damaged
    /// places, or only a pattern in some pixels. So it becomes a candidate, and is believed once the
    /// search has gone through its first record and found no convincing run in there. A candidate
    /// of one record must also be an image with a valid label.
    fn search(&mut self, input: &mut Input, record: Range<u64>, scan: &mut Scan) -> Result<Option<u64>> {
        let mut candidate: Option<Run> = None;
        for offset in self.searched_to.max(record.start + 1).. {
            self.searched_to = offset;
            if let Some(run) = &candidate
                && run.first.end == offset
            {
                if run.records > 1 || self.is_labelled_image(input, &run.first) {
                    return Ok(Some(run.first.start));
                }
                candidate = None;
            }
            if input.ends_by(offset) {
                break;
            }
            if let Some(run) = Run::at(self.framing, input, offset) {
                if run.is_convincing {
                    return Ok(Some(offset));
                }
                if candidate.is_none() && self.may_be_real(&run, &record) {
                    candidate = Some(run);
                }
            }
            if offset.is_multiple_of(CHECKPOINT_BYTES) {
                if candidate.is_none() && offset > record.end + LONG_GAP {
                    input.release(offset);
                }
                scan.checkpoint(input.stored_position())?;
                let is_inflated = input.source().is_packed()
                    && offset > input.stored_position().saturating_mul(limits::JUNK_RATIO);
                if is_inflated && offset > record.end + limits::JUNK_BYTES {
                    refuse!(
                        "It unpacks to over {0} times its size, and {1} bytes in a row are no record. Reading stopped there.",
                        limits::JUNK_RATIO,
                        limits::JUNK_BYTES
                    );
                }
            }
        }
        Ok(None)
    }

    /// A short run must reach past `record`, or it is just that record's pixels. It must also be at
    /// least half as long as the shortest record so far, or as `record` if that is the first.
    fn may_be_real(&self, run: &Run, record: &Range<u64>) -> bool {
        let shortest = match self.shortest_record {
            Some(length) => Some(length),
            None if record.is_empty() => None,
            None => Some(record.end - record.start),
        };
        let is_long_enough = match shortest {
            Some(length) => run.end - run.first.start >= length / 2,
            None => run.records > 1,
        };
        run.end > record.end && is_long_enough
    }

    fn is_labelled_image(&self, input: &mut Input, record: &Range<u64>) -> bool {
        let found = self.framing.read(input, record.start, record.end - record.start);
        matches!(found, Found::Image(_, label) if !matches!(label, Label::Invalid(_)))
    }
}

/// Bytes that are no record.
#[derive(Clone, Copy, PartialEq)]
enum Gap {
    BetweenRecords,
    /// They start like a record, and the file ends before it does.
    CutRecord,
    JunkAtEnd,
}

impl Gap {
    fn describe(self, length: u64, records_before: u32) -> (FindingKind, Message) {
        if self == Self::CutRecord || (self == Self::JunkAtEnd && length <= CUT_HEADER_BYTES) {
            return (FindingKind::Truncated, msg!("The file ends inside record {0}.", records_before));
        }
        let message = match (records_before.checked_sub(1), self) {
            (None, _) => msg!("{0} unreadable bytes come before the first record.", length),
            (Some(last), Self::BetweenRecords) => {
                msg!("{0} unreadable bytes follow record {1}.", length, last)
            }
            (Some(last), _) => msg!("{0} unreadable bytes end the file, after record {1}.", length, last),
        };
        (FindingKind::Unreadable, message)
    }
}
