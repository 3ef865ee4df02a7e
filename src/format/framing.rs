//! Walks any format whose records follow each other, and finds the way back in after damage.

use super::scan::{Found, Scan};
use crate::error::Result;
use crate::finding::FindingKind::{Truncated, Unreadable};
use crate::message::msg;
use crate::source::Input;

/// Reading a record before looking behind it keeps the input moving forward. Longer ones wait until
/// they are confirmed, so that false headers cannot make the work quadratic.
const READ_EARLY: u64 = 64 << 10;

/// How much of a gap a stream keeps in memory.
const LONG_GAP: u64 = 4 << 20;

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
        .map_while(|offset| input.reaches(offset).then(|| candidate(framing, input, offset)))
        .any(|found| matches!(found, Some((_, true))))
}

/// Scans from `offset` to the end.
pub fn walk<F: Framing>(framing: &F, input: &mut Input, mut offset: u64, scan: &mut Scan) -> Result<()> {
    let mut shortest = None;
    let mut frame = framing.frame(input, offset);
    while input.reaches(offset + 1) {
        input.release(offset);
        scan.tick(input)?;
        if let Frame::Record(length) = frame
            && input.reaches(offset + length)
        {
            let early = (length <= READ_EARLY).then(|| framing.read(input, offset, length));
            let next = framing.frame(input, offset + length);
            if next != Frame::Junk {
                let found = early.unwrap_or_else(|| framing.read(input, offset, length));
                framing.accept(scan, offset, length, found);
                shortest = Some(length.min(shortest.unwrap_or(length)));
                (offset, frame) = (offset + length, next);
                continue;
            }
        }
        offset = recover(framing, input, offset, frame, shortest, scan)?;
        frame = framing.frame(input, offset);
    }
    Ok(())
}

/// Reports the damage at or right after `offset`, and returns where reading goes on.
fn recover<F: Framing>(
    framing: &F,
    input: &mut Input,
    offset: u64,
    frame: Frame,
    shortest: Option<u64>,
    scan: &mut Scan,
) -> Result<u64> {
    let gap = match frame {
        Frame::Record(length) if input.reaches(offset + length) => offset + length,
        _ => offset,
    };
    // Read now, so that a stream may forget it during a long search.
    let before_gap =
        (gap > offset && gap - offset <= READ_EARLY).then(|| framing.read(input, offset, gap - offset));
    let mut remnants = framing.remnants(input, gap);
    remnants
        .retain(|&length| length > 0 && input.reaches(gap + length) && lands(framing, input, gap + length));
    let resume = match remnants.iter().min() {
        Some(length) => Some(gap + length),
        None => search(framing, input, offset + 1, gap, shortest, scan)?,
    };
    let end = resume.map_or_else(|| scan.drain(input), Ok)?;
    let record = scan.records();

    if end < gap || matches!(frame, Frame::Record(_)) && gap == offset && resume.is_some() {
        let message = msg!("Record {0} is shorter than it claims: the next one starts inside it.", record);
        scan.damage(Unreadable, offset, end - offset, message);
    } else if gap == offset && frame != Frame::Junk && resume.is_none() {
        scan.damage(Truncated, offset, end - offset, msg!("The file ends inside record {0}.", record));
    } else {
        if gap > offset {
            let found = before_gap.unwrap_or_else(|| framing.read(input, offset, gap - offset));
            framing.accept(scan, offset, gap - offset, found);
            if !F::PROVEN {
                scan.doubt_last();
            }
        }
        let (kind, message) = match (scan.records().checked_sub(1), resume) {
            (None, _) => (Unreadable, msg!("{0} unreadable bytes come before the first record.", end - gap)),
            (Some(_), None) if end - gap < 4 => {
                (Truncated, msg!("The file ends inside record {0}.", scan.records()))
            }
            (Some(last), None) => {
                (Unreadable, msg!("{0} unreadable bytes end the file, after record {1}.", end - gap, last))
            }
            (Some(last), Some(_)) => {
                (Unreadable, msg!("{0} unreadable bytes follow record {1}.", end - gap, last))
            }
        };
        scan.damage(kind, gap, end - gap, message);
    }
    Ok(end)
}

/// Whether a record or the very end of the file is at `offset`.
fn lands(framing: &impl Framing, input: &mut Input, offset: u64) -> bool {
    matches!(framing.frame(input, offset), Frame::Record(_)) || !input.reaches(offset + 1)
}

/// The length of a record at `offset` that fits in the file, and whether what follows backs it up.
#[inline]
fn candidate(framing: &impl Framing, input: &mut Input, offset: u64) -> Option<(u64, bool)> {
    let Frame::Record(length) = framing.frame(input, offset) else { return None };
    let fits = !framing.is_flimsy(length) && input.reaches(offset + length);
    fits.then(|| (length, framing.frame(input, offset + length) != Frame::Junk))
}

/// The first believable record from `from`.
///
/// A header that leads to another is believed. One that does not may be a lone survivor between
/// two wounds, or a chance pattern in pixels. It must then reach past `gap`, be about as large as
/// this file's records, hold a labelled image, and have no better record inside it.
fn search(
    framing: &impl Framing,
    input: &mut Input,
    from: u64,
    gap: u64,
    shortest: Option<u64>,
    scan: &mut Scan,
) -> Result<Option<u64>> {
    let mut lone: Option<std::ops::Range<u64>> = None;
    let mut offset = from;
    while input.reaches(offset + 1) && lone.as_ref().is_none_or(|lone| offset < lone.end) {
        match candidate(framing, input, offset) {
            Some((_, true)) => return Ok(Some(offset)),
            Some((length, false))
                if lone.is_none()
                    && offset + length > gap
                    && shortest.is_some_and(|shortest| length >= shortest / 2)
                    && matches!(framing.read(input, offset, length), Found::Image(_, label) if !matches!(label, crate::Label::Invalid(_))) =>
            {
                lone = Some(offset..offset + length);
            }
            _ => {}
        }
        offset += 1;
        if offset.is_multiple_of(1 << 16) {
            if lone.is_none() && offset > gap + LONG_GAP {
                input.release(offset);
            }
            scan.checkpoint(input.stored_position())?;
        }
    }
    Ok(lone.map(|lone| lone.start))
}
