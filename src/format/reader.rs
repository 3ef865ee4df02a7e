//! What a part's records are read through.

use std::path::Path;
use std::sync::Arc;

use super::layout::PixelLayout;
use super::scan::Scan;
use crate::model::pen::Point;
use crate::model::{Entry, Error, Image, Label, Message, Result};
use crate::source::{Fault, Input, Source};

/// Pixels, or why a record has none to give.
pub type Decoded = Result<Image, Message>;

/// Serves the records of one part. An [`Entry`] says which: it has the record's number, and its byte
/// range if the scan gave it one.
///
/// The provided methods suit a format whose records are byte ranges of one file. Any other format
/// replaces [`read`](Self::read), [`stream`](Self::stream) and [`place`](Self::place).
pub trait Reader: Send + Sync {
    /// The files that hold the records. There is at least one.
    fn files(&self) -> &[Arc<Source>];

    /// Reports every record and all damage. A refusal becomes a finding about the whole part.
    fn scan(&self, scan: &mut Scan) -> Result<()>;

    /// The pixels of one record, given all its bytes.
    fn decode(&self, record: &[u8], entry: &Entry, layout: &PixelLayout) -> Decoded;

    /// Appends the stored bytes of some records, which may come in any order.
    fn read(&self, entries: &[Entry], out: &mut RecordBytes) -> Result<()> {
        read_by_position(&self.files()[0], entries, out)
    }

    /// A way to read records in rising order, if that is cheaper than [`read`](Self::read).
    fn stream(&self) -> Option<Box<dyn RecordStream + '_>> {
        let file = &self.files()[0];
        if file.is_best_streamed() { Some(Box::new(Input::new(file))) } else { None }
    }

    /// Fails if the records that have been read may no longer be what the scan found.
    fn verify_unchanged(&self) -> Result<()> {
        let file = &self.files()[0];
        file.verify().map_err(|fault| Error::input(&file.path, fault.message()))
    }

    /// Where users would look for a record.
    fn place(&self, entry: &Entry) -> Place<'_> {
        let offset = entry.byte_range().map(|range| range.start);
        Place { path: &self.files()[0].path, record: entry.record, offset }
    }

    /// What a record holds besides its pixels and label.
    fn details(&self, _record: &[u8]) -> Details {
        Details::default()
    }

    /// How Glyphscope read a record when review files had version 1, where that differs from today.
    /// Their fingerprints are of that reading, and their marks must still find their samples.
    fn version_1_reading(&self, _record: &[u8], _entry: &Entry, _layout: &PixelLayout) -> Version1Reading {
        Version1Reading::default()
    }

    /// A text that changes whenever a scan might give another result. Without one, no index is saved.
    fn version(&self) -> Option<String> {
        self.files()[0].version()
    }

    /// Whether [`details`](Self::details) can give a key.
    fn has_keys(&self) -> bool {
        false
    }

    /// False if a quick look before the scan shows that the records are something else, such as text.
    fn may_hold_images(&self) -> bool {
        true
    }

    /// Whether a checksum vouches for each record's bytes.
    fn has_checksums(&self) -> bool {
        false
    }
}

/// Reads the records of one part in rising order.
pub trait RecordStream: Send {
    /// Appends the stored bytes of the next records that are wanted.
    fn read(&mut self, entries: &[Entry], out: &mut RecordBytes) -> Result<()>;
}

impl RecordStream for Input {
    fn read(&mut self, entries: &[Entry], out: &mut RecordBytes) -> Result<()> {
        let file = self.source().clone();
        read_ranges(&file, entries, out, |offset, length, bytes| {
            self.release(offset);
            let found = self.bytes(offset, length);
            bytes.extend_from_slice(found);
            file.verify()?;
            Ok(found.len())
        })
    }
}

/// Appends records that are byte ranges of `file`.
pub fn read_by_position(file: &Source, entries: &[Entry], out: &mut RecordBytes) -> Result<()> {
    read_ranges(file, entries, out, |offset, length, bytes| {
        let start = bytes.len();
        bytes.resize(start + length, 0);
        file.read_at(offset, &mut bytes[start..])
    })
}

/// Reads each run of records that touch each other with one call of `append`, which is given an
/// offset and a length and returns how many bytes it found.
fn read_ranges(
    file: &Source,
    entries: &[Entry],
    out: &mut RecordBytes,
    mut append: impl FnMut(u64, usize, &mut Vec<u8>) -> Result<usize, Fault>,
) -> Result<()> {
    let range = |entry: &Entry| entry.byte_range().expect("the records of a file have byte ranges");
    for run in entries.chunk_by(|first, second| range(first).end == range(second).start) {
        let start = out.bytes.len();
        let mut length = 0;
        for entry in run {
            length += entry.length as usize;
            out.ends.push(start + length);
        }
        let fault = match append(range(&run[0]).start, length, &mut out.bytes) {
            Ok(found) if found == length => continue,
            Ok(_) => Fault::Changed,
            Err(fault) => fault,
        };
        return Err(Error::input(&file.path, fault.message()));
    }
    Ok(())
}

/// The stored bytes of some records, end to end in one buffer.
#[derive(Default)]
pub struct RecordBytes {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl RecordBytes {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ends: Vec::new() }
    }

    pub fn push(&mut self, record: &[u8]) {
        self.bytes.extend_from_slice(record);
        self.ends.push(self.bytes.len());
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [&0].into_iter().chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.bytes[start..end])
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

/// See [`Reader::version_1_reading`].
#[derive(Default)]
pub struct Version1Reading {
    /// The pixels as they were stored and decoded then, if they were others.
    pub image: Option<Image>,
    /// The labels that the record may have had then, besides today's and none.
    pub labels: Vec<Label>,
}

/// Where a record lies, as users see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// The file. A zip member's path is the zip's, a slash and the member's name.
    pub path: &'a Path,
    /// Counts from 0 within the file. Unreadable stretches take no number.
    pub record: u32,
    /// Where it starts in the file's unpacked bytes, in a format that has such a place.
    pub offset: Option<u64>,
}

/// What a record holds besides its pixels and label.
#[derive(Clone, Default)]
pub struct Details {
    /// The key, in a format whose records have them.
    pub key: Option<String>,
    /// Names and short previews of values.
    pub fields: Vec<(String, String)>,
    /// Pen strokes in writing order, in the decoded image's coordinates.
    pub strokes: Vec<Vec<Point>>,
}
