//! Random access to compressed sources, by unpacking each once into an anonymous file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::unpack::{Meter, Stream};
use super::{Fault, Source, disk};
use crate::message::msg;
use crate::platform;

const BLOCK: u64 = 1 << 20;
/// Unpacking goes this far at a time, so a writer's file is done in one go and frees its decoder.
const STRIDE: u64 = 32 << 20;
/// Enough for the first screen of thumbnails.
const FIRST_STRIDE: u64 = 2 << 20;

/// One nameless file for a whole dataset. The system deletes it however the process ends.
pub struct Scratch {
    folder: PathBuf,
    file: OnceLock<File>,
    size: AtomicU64,
}

impl Scratch {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, file: OnceLock::new(), size: AtomicU64::new(0) }
    }

    fn file(&self) -> io::Result<&File> {
        if let Some(file) = self.file.get() {
            return Ok(file);
        }
        // The system's temporary folder comes second because it often lives in memory.
        let in_cache = fs::create_dir_all(&self.folder).and_then(|()| tempfile::tempfile_in(&self.folder));
        let file = in_cache.or_else(|_| tempfile::tempfile())?;
        Ok(self.file.get_or_init(|| file))
    }

    /// Stores one block and returns where.
    fn store(&self, block: &[u8]) -> Result<u64, Fault> {
        let offset = self.size.fetch_add(BLOCK, Relaxed);
        let written = self.file().and_then(|file| platform::write_all_at(file, block, offset));
        written
            .map_err(|error| Fault::Other(msg!("It cannot be unpacked in {0}: {1}", &self.folder, error)))?;
        Ok(offset)
    }
}

/// How much of one source is in the scratch file.
#[derive(Default)]
pub struct Spill {
    stream: Option<Stream>,
    blocks: Vec<u64>,
    /// Read from the stream but not yet stored, so that a full disk can be retried.
    pending: Vec<u8>,
    size: u64,
    ended: bool,
}

impl Spill {
    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn is_whole(&self) -> bool {
        self.ended && self.pending.is_empty()
    }

    pub fn read_at(&mut self, source: &Source, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        let scratch = &source.root.scratch;
        let end = offset.saturating_add(buffer.len() as u64);
        let stride = if end <= FIRST_STRIDE { FIRST_STRIDE } else { STRIDE };
        while !self.is_whole() && self.size < end.div_ceil(stride).saturating_mul(stride) {
            self.grow(source, scratch)?;
        }
        // A thousand idle decoders would cost more than going over these bytes again.
        self.stream.take_if(|_| self.size <= FIRST_STRIDE);
        let (mut position, end) = (offset, end.min(self.size));
        while position < end {
            let count = (end - position).min(BLOCK - position % BLOCK);
            let stored_at = self.blocks[(position / BLOCK) as usize] + position % BLOCK;
            let target = &mut buffer[(position - offset) as usize..][..count as usize];
            disk::read_within(scratch.file()?, u64::MAX, stored_at, target)?;
            position += count;
        }
        Ok((position - offset) as usize)
    }

    fn resume(&self, source: &Source) -> Result<Stream, Fault> {
        let mut stream = source.stream(&Meter::default())?;
        io::copy(&mut stream.by_ref().take(self.size), &mut io::sink())?;
        Ok(stream)
    }

    fn grow(&mut self, source: &Source, scratch: &Scratch) -> Result<(), Fault> {
        if self.pending.is_empty() {
            let mut stream = self.stream.take().map_or_else(|| self.resume(source), Ok)?;
            self.pending.reserve(BLOCK as usize);
            // Indexing reports a damaged stream; here it only marks where the bytes end.
            _ = stream.by_ref().take(BLOCK).read_to_end(&mut self.pending);
            self.ended = self.pending.len() < BLOCK as usize;
            self.stream = (!self.ended).then_some(stream);
        }
        self.blocks.push(scratch.store(&self.pending)?);
        self.size += std::mem::take(&mut self.pending).len() as u64;
        Ok(())
    }
}
