//! Headers that lead to each other, as evidence that they are real.

use std::ops::Range;

use super::frame::{Frame, Framing};
use crate::source::Input;

/// Pixels may look like a record or two, by chance or by design, but hardly like this many records
/// and one more header.
const CONVINCING_RECORDS: usize = 3;

/// Up to [`CONVINCING_RECORDS`] records, each of which starts where the last one ends.
pub struct Run {
    /// The bytes of the first record.
    pub first: Range<u64>,
    /// Where the last one ends.
    pub end: u64,
    pub records: usize,
    /// Whether a header or the end of the file follows it, and not junk.
    pub is_convincing: bool,
}

impl Run {
    /// The run that starts at `offset`, if a whole record does.
    #[inline]
    pub fn at(framing: &impl Framing, input: &mut Input, offset: u64) -> Option<Self> {
        let Frame::Record(length) = framing.frame(input, offset) else { return None };
        let end = offset + length;
        if framing.is_easily_mistaken(length) || !input.reaches(end) {
            return None;
        }
        let mut run = Self { first: offset..end, end, records: 1, is_convincing: false };
        loop {
            match framing.frame(input, run.end) {
                Frame::Record(length)
                    if run.records < CONVINCING_RECORDS && input.reaches(run.end + length) =>
                {
                    run.end += length;
                    run.records += 1;
                }
                next => return Some(Self { is_convincing: next != Frame::Junk, ..run }),
            }
        }
    }
}
