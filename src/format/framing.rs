//! Walks any format whose records follow each other, and finds the way back in after damage.

use std::ops::Range;

use super::scan::{Found, Scan};
use crate::error::Result;
use crate::finding::FindingKind::{Truncated, Unreadable};
use crate::label::Label;
use crate::message::msg;
use crate::source::Input;

/// Reading a record before looking behind it keeps the input moving forward. Longer ones wait until
/// they are confirmed, so that false headers cannot make the work quadratic.
const READ_EARLY: u64 = 64 << 10;

/// How much of a gap a stream keeps in memory.
const LONG_GAP: u64 = 4 << 20;

/// Pixels may spell a record or two, by chance or by design, but hardly this many and a header.
const CONVINCING_RUN: usize = 3;

/// What lies at an offset.
#[derive(Clone, Copy, PartialEq)]
pub enum Frame {
    /// A sound header, for a record of this many bytes.
    Record(u64),
    /// The end of the file, or the start of a header and then the end.
    End,
    Junk,
}

pub trait Framing {
    /// Whether a checksum vouches for each record, whatever follows it.
    const PROVEN: bool = false;

    /// Must be quick: recovery asks at every byte.
    fn frame(&self, input: &mut Input, offset: u64) -> Frame;

    /// Reads a record that [`frame`](Self::frame) accepted and that fits in the file.
    fn read(&self, input: &mut Input, offset: u64, length: u64) -> Found;

    /// Passes on what [`read`](Self::read) found, once the record is known to be one.
    fn accept(&self, scan: &mut Scan, offset: u64, length: u64, found: Found) {
        scan.record(offset, length, found);
    }

    /// The lengths that a damaged header may still state correctly.
    fn remnants(&self, _input: &mut Input, _offset: u64) -> Vec<u64> {
        Vec::new()
    }

    /// Whether pixels could pass for this header by chance, even with a record right behind it.
    fn is_flimsy(&self, _length: u64) -> bool {
        false
    }
}

/// Whether a sound header starts the file.
pub fn starts(framing: &impl Framing, input: &mut Input) -> bool {
    matches!(framing.frame(input, 0), Frame::Record(_))
}

/// Whether a record that leads to another, or to the end, lies in the first `reach` bytes.
pub fn occurs(framing: &impl Framing, input: &mut Input, reach: u64) -> bool {
    (1..reach)
        .map_while(|offset| input.reaches(offset).then(|| Run::at(framing, input, offset)))
        .any(|run| run.is_some_and(|run| run.is_convincing || run.records > 1))
}

/// Scans from `offset` to the end.
pub fn walk<F: Framing>(framing: &F, input: &mut Input, mut offset: u64, scan: &mut Scan) -> Result<()> {
    let mut recovery = Recovery { framing, shortest: None, searched: 0 };
    let mut frame = framing.frame(input, offset);
    while input.reaches(offset + 1) {
        input.release(offset);
        scan.tick(input)?;
        if let Frame::Record(length) = frame
            && input.reaches(offset + length)
        {
            let early = (length <= READ_EARLY).then(|| framing.read(input, offset, length));
            let next = framing.frame(input, offset + length);
            if lands(next, input, offset + length) {
                let found = early.unwrap_or_else(|| framing.read(input, offset, length));
                framing.accept(scan, offset, length, found);
                recovery.shortest = Some(length.min(recovery.shortest.unwrap_or(length)));
                (offset, frame) = (offset + length, next);
                continue;
            }
        }
        offset = recovery.recover(input, offset, frame, scan)?;
        frame = framing.frame(input, offset);
    }
    Ok(())
}

/// Whether `frame`, found at `offset`, is a record or the very end of the file.
fn lands(frame: Frame, input: &mut Input, offset: u64) -> bool {
    matches!(frame, Frame::Record(_)) || !input.reaches(offset + 1)
}

/// Records that lead to each other.
struct Run {
    first: Range<u64>,
    end: u64,
    records: usize,
    /// Whether it is long, or lasts to the end of the file.
    is_convincing: bool,
}

impl Run {
    #[inline]
    fn at(framing: &impl Framing, input: &mut Input, offset: u64) -> Option<Self> {
        let Frame::Record(length) = framing.frame(input, offset) else { return None };
        let end = offset + length;
        if framing.is_flimsy(length) || !input.reaches(end) {
            return None;
        }
        let mut run = Self { first: offset..end, end, records: 1, is_convincing: false };
        loop {
            match framing.frame(input, run.end) {
                Frame::Record(length) if run.records < CONVINCING_RUN && input.reaches(run.end + length) => {
                    run.end += length;
                    run.records += 1;
                }
                next => return Some(Self { is_convincing: next != Frame::Junk, ..run }),
            }
        }
    }
}

/// What a walk remembers in order to get past damage.
struct Recovery<'a, F> {
    framing: &'a F,
    /// The shortest record so far.
    shortest: Option<u64>,
    /// No byte before this is searched again, which keeps the work linear.
    searched: u64,
}

impl<F: Framing> Recovery<'_, F> {
    /// Reports the damage at or right after `offset`, and returns where reading goes on.
    fn recover(&mut self, input: &mut Input, offset: u64, frame: Frame, scan: &mut Scan) -> Result<u64> {
        let framing = self.framing;
        let gap = match frame {
            Frame::Record(length) if input.reaches(offset + length) => offset + length,
            _ => offset,
        };
        // Read now, so that a stream may forget it during a long search.
        let before_gap =
            (gap > offset && gap - offset <= READ_EARLY).then(|| framing.read(input, offset, gap - offset));
        let gap_starts_like_record = framing.frame(input, gap) != Frame::Junk;
        let stated_ends = framing.remnants(input, gap).into_iter().map(|length| gap + length);
        let is_boundary = |&end: &u64| input.reaches(end) && lands(framing.frame(input, end), input, end);
        let resume = match stated_ends.filter(is_boundary).min() {
            Some(end) => Some(end),
            None => self.search(input, offset..gap, scan)?,
        };
        let end = resume.map_or_else(|| scan.drain(input), Ok)?;

        if end < gap || matches!(frame, Frame::Record(_)) && gap == offset && resume.is_some() {
            let message =
                msg!("Record {0} is shorter than it claims: the next one starts inside it.", scan.records());
            scan.damage(Unreadable, offset, end - offset, message);
            return Ok(end);
        }
        let is_cut = gap_starts_like_record && resume.is_none();
        if gap > offset {
            let found = before_gap.unwrap_or_else(|| framing.read(input, offset, gap - offset));
            framing.accept(scan, offset, gap - offset, found);
            if !F::PROVEN && !is_cut {
                scan.doubt_last();
            }
        }
        let length = end - gap;
        let (kind, message) = match (scan.records().checked_sub(1), resume) {
            (_, None) if is_cut || length <= 4 => {
                (Truncated, msg!("The file ends inside record {0}.", scan.records()))
            }
            (None, _) => (Unreadable, msg!("{0} unreadable bytes come before the first record.", length)),
            (Some(last), None) => {
                (Unreadable, msg!("{0} unreadable bytes end the file, after record {1}.", length, last))
            }
            (Some(last), Some(_)) => {
                (Unreadable, msg!("{0} unreadable bytes follow record {1}.", length, last))
            }
        };
        scan.damage(kind, gap, length, message);
        Ok(end)
    }

    /// The first believable record after the start of `before_gap`, which may be empty.
    ///
    /// A run that is not convincing may be what survives between two wounds, or a pattern in pixels.
    /// It must reach into the gap, be about as large as this file's records, and have no convincing
    /// run inside its first record.
    fn search(&mut self, input: &mut Input, before_gap: Range<u64>, scan: &mut Scan) -> Result<Option<u64>> {
        let Range { start, end: gap } = before_gap;
        let usual = self.shortest.or((gap > start).then_some(gap - start));
        let has_usual_size =
            |run: &Run| usual.map_or(run.records > 1, |usual| run.end - run.first.start >= usual / 2);
        let mut survivor: Option<Run> = None;
        for offset in self.searched.max(start + 1).. {
            self.searched = offset;
            if let Some(run) = survivor.take_if(|run| run.first.end == offset)
                && (run.records > 1 || self.is_labelled_image(input, &run.first))
            {
                return Ok(Some(run.first.start));
            }
            if !input.reaches(offset + 1) {
                break;
            }
            match Run::at(self.framing, input, offset) {
                Some(run) if run.is_convincing => return Ok(Some(offset)),
                Some(run) if survivor.is_none() && run.end > gap && has_usual_size(&run) => {
                    survivor = Some(run);
                }
                _ => {}
            }
            if offset.is_multiple_of(1 << 16) {
                if survivor.is_none() && offset > gap + LONG_GAP {
                    input.release(offset);
                }
                scan.checkpoint(input.stored_position())?;
            }
        }
        Ok(None)
    }

    fn is_labelled_image(&self, input: &mut Input, record: &Range<u64>) -> bool {
        let found = self.framing.read(input, record.start, record.end - record.start);
        matches!(found, Found::Image(_, label) if !matches!(label, Label::Invalid(_)))
    }
}
