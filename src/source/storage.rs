//! Where bytes are kept: on disk, in a zip, or inside a compressed stream.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::fault::Fault;

pub type Stream = Box<dyn Read + Send>;

/// One way of keeping bytes. A storage may lie inside another, as a gzip inside a zip on disk.
pub trait Storage: Send + Sync {
    /// How many bytes it takes where it is stored.
    fn stored_size(&self) -> u64;

    /// The unpacked size as its container claims it, if it makes a claim.
    fn size_hint(&self) -> Option<u64>;

    /// The true unpacked size. Compressed bytes are unpacked to find it.
    fn exact_size(&self) -> Result<u64, Fault> {
        Ok(self.stored_size())
    }

    fn is_packed(&self) -> bool {
        false
    }

    /// Whether [`read_at`](Self::read_at) would first have to unpack to scratch space.
    fn is_best_streamed(&self) -> bool {
        false
    }

    /// Fails if the file on disk is no longer as it was when it was listed.
    fn verify(&self) -> Result<(), Fault>;

    /// A text that changes whenever the bytes may have; `None` if that cannot be promised.
    fn version(&self) -> Option<String>;

    /// Fills as much of `buffer` as there are bytes from `offset`, and returns how many.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault>;

    /// The bytes from the start, with every checksum tested at the end.
    fn stream(&self, counter: &ByteCounter) -> Result<Stream, Fault>;

    /// The open file, where the bytes are exactly those of a file on disk.
    fn open_file(&self) -> Option<Result<Arc<File>, Fault>> {
        None
    }
}

/// Counts the stored bytes that a stream has taken, however many layers unpack them.
#[derive(Clone, Default)]
pub struct ByteCounter(Arc<AtomicU64>);

impl ByteCounter {
    pub fn count(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// The same bytes, counted as they are read.
    pub fn counting(&self, stored: RangeReader) -> Stream {
        Box::new(Counting { stored, counter: self.clone() })
    }
}

struct Counting {
    stored: RangeReader,
    counter: ByteCounter,
}

impl Read for Counting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stored.read(buffer)?;
        self.counter.0.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

/// A range of a storage, for code that wants `Read` and `Seek`.
pub struct RangeReader {
    storage: Arc<dyn Storage>,
    position: u64,
    end: u64,
}

impl RangeReader {
    pub fn new(storage: Arc<dyn Storage>, start: u64, end: u64) -> Self {
        Self { storage, position: start, end }
    }
}

impl Read for RangeReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.end.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let filled = self.storage.read_at(self.position, &mut buffer[..wanted])?;
        self.position += filled as u64;
        Ok(filled)
    }
}

impl Seek for RangeReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.end.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
