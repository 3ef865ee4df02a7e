//! Reads a folder in which each image file is one record.

use std::sync::Arc;

use crate::format::layout::PixelLayout;
use crate::format::reader::{Decoded, Place, Reader, RecordBytes, RecordStream, Version1Reading};
use crate::format::scan::{Found, Scan};
use crate::format::{encoded, foreign};
use crate::model::{Entry, Error, Label, Result, limits};
use crate::source::{Fault, Input, Source};

pub struct ImageReader {
    /// Record `n` is file `n`.
    pub files: Vec<Arc<Source>>,
    /// One for each file.
    pub labels: Vec<Label>,
}

impl Reader for ImageReader {
    fn files(&self) -> &[Arc<Source>] {
        &self.files
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        let mut stored_position = 0;
        for (file, label) in self.files.iter().zip(&self.labels) {
            let length = file.size_hint().unwrap_or(0);
            let found = match read_header(file, length) {
                Ok(header) => {
                    scan.picture_header(&file.path, &header);
                    Found::Image(header.shape, label.clone())
                }
                Err(broken) => broken,
            };
            scan.record_in_own_file(file, length, found);
            // An empty file counts as one byte, or enough of them would pass for a bomb.
            stored_position = file.stored_size().max(1).saturating_add(stored_position);
            scan.checkpoint(stored_position)?;
        }
        Ok(())
    }

    fn decode(&self, record: &[u8], _entry: &Entry, _layout: &PixelLayout) -> Decoded {
        encoded::decode(record)
    }

    fn version_1_reading(&self, record: &[u8], _entry: &Entry, _layout: &PixelLayout) -> Version1Reading {
        Version1Reading { image: encoded::version_1_image(record), labels: Vec::new() }
    }

    fn read(&self, entries: &[Entry], out: &mut RecordBytes) -> Result<()> {
        for entry in entries {
            let file = &self.files[entry.record as usize];
            let mut input = Input::new(file);
            let bytes = input.bytes(0, entry.length as usize);
            let is_whole = bytes.len() == entry.length as usize;
            out.push(bytes);
            let fault = match input.finish() {
                Ok(()) if is_whole => continue,
                Ok(()) => Fault::Changed,
                Err(fault) => fault,
            };
            return Err(Error::input(&file.path, fault.message()));
        }
        Ok(())
    }

    fn stream(&self) -> Option<Box<dyn RecordStream + '_>> {
        None
    }

    /// Each image is checked as it is read. One that is not read may change or go.
    fn verify_unchanged(&self) -> Result<()> {
        Ok(())
    }

    fn place(&self, entry: &Entry) -> Place<'_> {
        Place { path: &self.files[entry.record as usize].path, record: 0, offset: Some(0) }
    }

    fn version(&self) -> Option<String> {
        None
    }
}

/// The header of an image file of `length` bytes, or what is wrong with the file.
fn read_header(file: &Arc<Source>, length: u64) -> Result<encoded::Header, Found> {
    if length > limits::RECORD_BYTES {
        return Err(Found::unreadable(Fault::TooLarge(limits::RECORD_BYTES).message()));
    }
    let mut input = Input::new(file);
    let mut header = encoded::header(input.bytes(0, encoded::HEADER_BYTES));
    if header.is_err() {
        // A JPEG may have a long preview or colour profile before its size.
        header = encoded::header(input.bytes(0, length as usize));
    }
    if header.is_err()
        && let Some(what_it_is) = foreign::explain(input.bytes(0, foreign::HEAD))
    {
        header = Err(what_it_is);
    }
    // Looking past the end reads a zip member up to its checksum.
    input.ends_by(length);
    if let Err(fault) = input.finish() {
        return Err(Found::Broken(fault.kind(), fault.message()));
    }
    header.map_err(Found::unreadable)
}
