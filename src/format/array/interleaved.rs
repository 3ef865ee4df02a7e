//! Reads records whose values do not lie together.
//!
//! In Fortran order, or with the samples on the last axis, a file has the first value of every image,
//! then the second value of every image, and so on. Three images `abc`, `ABC` and `123` are stored as
//! `aA1 bB2 cC3`. Each of those groups is called a row here.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::header::ArrayHeader;
use crate::format::reader::RecordBytes;
use crate::model::{Entry, limits};
use crate::source::{Fault, Source};

/// Records that are further apart than this are fetched by separate reads.
const WIDEST_GAP: u32 = 1024;

/// The bytes that all such arrays hold in memory together.
static HELD_BYTES: AtomicU64 = AtomicU64::new(0);

pub struct Interleaved {
    file: Arc<Source>,
    header: ArrayHeader,
    /// All its values, if there is room for them. Otherwise an image takes one read for each pixel.
    held: OnceLock<Option<Vec<u8>>>,
}

impl Interleaved {
    pub fn new(file: &Arc<Source>, header: &ArrayHeader) -> Self {
        Self { file: file.clone(), header: header.clone(), held: OnceLock::new() }
    }

    pub fn read(&self, entries: &[Entry], out: &mut RecordBytes) -> Result<(), Fault> {
        let is_near = |a: &Entry, b: &Entry| a.record < b.record && b.record - a.record <= WIDEST_GAP;
        for run in entries.chunk_by(|a, b| a.is_sample() && b.is_sample() && is_near(a, b)) {
            if !run[0].is_sample() {
                out.push(&[]);
                continue;
            }
            for record in self.gather(run)?.chunks_exact(self.header.record_bytes() as usize) {
                out.push(record);
            }
        }
        self.file.verify()
    }

    /// Some records in rising order, end to end.
    fn gather(&self, run: &[Entry]) -> Result<Vec<u8>, Fault> {
        let (size, record_bytes) = (self.header.element.size, self.header.record_bytes() as usize);
        let (first, last) = (run[0].record as usize, run[run.len() - 1].record as usize);
        let mut records = vec![0; run.len() * record_bytes];
        let mut buffer = vec![0; (last - first + 1) * size];
        for row in 0..self.header.values_per_record() {
            let offset = (row * self.header.record_count() + first as u64) * size as u64;
            let values = self.values_at(offset, &mut buffer)?;
            for (entry, record) in run.iter().zip(records.chunks_exact_mut(record_bytes)) {
                let (from, to) = ((entry.record as usize - first) * size, row as usize * size);
                if size == 1 {
                    record[to] = values[from];
                } else {
                    record[to..to + size].copy_from_slice(&values[from..from + size]);
                }
            }
        }
        Ok(records)
    }

    /// As many bytes as `buffer` has room for, from `offset` within the values.
    fn values_at<'a>(&'a self, offset: u64, buffer: &'a mut [u8]) -> Result<&'a [u8], Fault> {
        if let Some(held) = self.held.get_or_init(|| self.load()) {
            return held.get(offset as usize..offset as usize + buffer.len()).ok_or(Fault::Changed);
        }
        if self.file.read_at(self.header.start + offset, buffer)? < buffer.len() {
            return Err(Fault::Changed);
        }
        Ok(buffer)
    }

    fn load(&self) -> Option<Vec<u8>> {
        let length = self.header.payload_bytes();
        let with_these = |held: u64| held.checked_add(length).filter(|sum| *sum <= limits::HELD_ARRAY_BYTES);
        HELD_BYTES.try_update(Relaxed, Relaxed, with_these).ok()?;
        let mut values = vec![0; length as usize];
        if self.file.read_at(self.header.start, &mut values) == Ok(values.len()) {
            return Some(values);
        }
        HELD_BYTES.fetch_sub(length, Relaxed);
        None
    }
}

impl Drop for Interleaved {
    fn drop(&mut self) {
        if let Some(Some(held)) = self.held.get() {
            HELD_BYTES.fetch_sub(held.len() as u64, Relaxed);
        }
    }
}
