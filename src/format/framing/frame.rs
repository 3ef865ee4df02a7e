//! What a format must tell about its headers in order to be walked.

use std::ops::Range;

use crate::format::scan::{Found, Scan};
use crate::source::Input;

/// The longest record that is read before the header after it has been seen.
const READ_EARLY: u64 = 64 << 10;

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
    const HAS_CHECKSUMS: bool = false;

    /// Must be quick: recovery asks at every byte.
    fn frame(&self, input: &mut Input, offset: u64) -> Frame;

    /// Reads a record that [`frame`](Self::frame) accepted and that fits in the file.
    fn read(&self, input: &mut Input, offset: u64, length: u64) -> Found;

    /// Passes on what [`read`](Self::read) found, once the record is known to be one.
    fn accept(&self, scan: &mut Scan, offset: u64, length: u64, found: Found) {
        scan.record(offset, length, found);
    }

    /// The lengths that a damaged header may still state correctly. A GNT header has two: its size
    /// field, and its width times its height.
    fn lengths_in_damaged_header(&self, _input: &mut Input, _offset: u64) -> Vec<u64> {
        Vec::new()
    }

    /// Whether ordinary pixels often look like the header of a record this long. Recovery never
    /// starts from such a header.
    fn is_easily_mistaken(&self, _length: u64) -> bool {
        false
    }
}

/// Whether a record can end at `offset`, where `frame` was found: a header or the file's end is there.
pub fn is_boundary(frame: Frame, input: &mut Input, offset: u64) -> bool {
    matches!(frame, Frame::Record(_)) || input.ends_by(offset)
}

/// Reading a record before looking behind it keeps the input moving forward. A long one waits until
/// it is confirmed, so that false headers cannot make the work quadratic.
#[inline]
pub fn read_if_short(framing: &impl Framing, input: &mut Input, record: Range<u64>) -> Option<Found> {
    let length = record.end - record.start;
    (length <= READ_EARLY).then(|| framing.read(input, record.start, length))
}
