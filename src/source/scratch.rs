//! Random access to compressed bytes, by unpacking them once into a nameless file.
//!
//! A dataset has one scratch file. Each compressed source adds its blocks to it as they are needed,
//! so the blocks of different sources lie mixed, and each source keeps a list of where its own are.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::disk;
use super::fault::Fault;
use super::storage::{ByteCounter, Storage, Stream};
use crate::model::msg;
use crate::system::platform;

const BLOCK: u64 = 1 << 20;
/// Unpacking goes this far at a time, so a writer's file is done in one go and frees its decoder.
const STRIDE: u64 = 32 << 20;
/// Enough for the first screen of thumbnails.
const FIRST_STRIDE: u64 = 2 << 20;

/// The scratch file. It is made when it is first needed, and the system deletes it however the
/// process ends.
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

    /// Stores one block and returns its offset.
    fn store(&self, block: &[u8]) -> Result<u64, Fault> {
        let offset = self.size.fetch_add(BLOCK, Relaxed);
        match self.file().and_then(|file| platform::write_all_at(file, block, offset)) {
            Ok(()) => Ok(offset),
            Err(error) => Err(Fault::Other(msg!("It cannot be unpacked in {0}: {1}", &self.folder, error))),
        }
    }
}

/// The unpacked start of one compressed source. It grows as far as reads reach.
pub struct ScratchCopy {
    scratch: Arc<Scratch>,
    state: Mutex<CopyState>,
}

#[derive(Default)]
struct CopyState {
    /// The stream at the end of the copy, if it was kept.
    stream: Option<Stream>,
    /// Where each block lies in the scratch file.
    block_offsets: Vec<u64>,
    /// A block that was unpacked but not stored, so that a full disk can be tried again.
    unstored: Vec<u8>,
    size: u64,
    has_stream_ended: bool,
}

impl ScratchCopy {
    pub fn new(scratch: &Arc<Scratch>) -> Self {
        Self { scratch: scratch.clone(), state: Mutex::default() }
    }

    /// Whether all of the source is there. It does not wait while another thread unpacks.
    pub fn is_whole(&self) -> bool {
        self.state.try_lock().is_some_and(|state| state.is_whole())
    }

    /// Unpacks all of `source`, and returns its size.
    pub fn size(&self, source: &dyn Storage) -> Result<u64, Fault> {
        let mut state = self.state.lock();
        state.grow_to(u64::MAX, source, &self.scratch)?;
        Ok(state.size)
    }

    pub fn read_at(&self, source: &dyn Storage, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        let mut state = self.state.lock();
        let end = offset.saturating_add(buffer.len() as u64);
        let stride = if end <= FIRST_STRIDE { FIRST_STRIDE } else { STRIDE };
        state.grow_to(end.div_ceil(stride).saturating_mul(stride), source, &self.scratch)?;

        let end = end.min(state.size);
        let mut position = offset;
        while position < end {
            let count = (end - position).min(BLOCK - position % BLOCK);
            let stored_at = state.block_offsets[(position / BLOCK) as usize] + position % BLOCK;
            let target = &mut buffer[(position - offset) as usize..][..count as usize];
            disk::read_within(self.scratch.file()?, u64::MAX, stored_at, target)?;
            position += count;
        }
        Ok((position - offset) as usize)
    }
}

impl CopyState {
    fn is_whole(&self) -> bool {
        self.has_stream_ended && self.unstored.is_empty()
    }

    fn grow_to(&mut self, size: u64, source: &dyn Storage, scratch: &Scratch) -> Result<(), Fault> {
        while !self.is_whole() && self.size < size {
            if self.unstored.is_empty() {
                self.unpack_block(source)?;
            }
            self.block_offsets.push(scratch.store(&self.unstored)?);
            self.size += self.unstored.len() as u64;
            self.unstored = Vec::new();
        }
        // A thousand idle decoders would cost more than going over these few bytes again.
        if self.size <= FIRST_STRIDE {
            self.stream = None;
        }
        Ok(())
    }

    fn unpack_block(&mut self, source: &dyn Storage) -> Result<(), Fault> {
        let mut stream = match self.stream.take() {
            Some(stream) => stream,
            None => {
                let mut stream = source.stream(&ByteCounter::default())?;
                io::copy(&mut stream.by_ref().take(self.size), &mut io::sink())?;
                stream
            }
        };
        self.unstored.reserve(BLOCK as usize);
        // Indexing reports a damaged stream; here it only marks where the bytes end.
        _ = stream.by_ref().take(BLOCK).read_to_end(&mut self.unstored);
        self.has_stream_ended = self.unstored.len() < BLOCK as usize;
        if !self.has_stream_ended {
            self.stream = Some(stream);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    /// Bytes that can only be streamed. Byte `n` is `(n + seed) % 251`.
    struct Pattern {
        bytes: Vec<u8>,
        streams_opened: AtomicUsize,
    }

    impl Pattern {
        fn new(size: u64, seed: u64) -> Self {
            let bytes = (seed..seed + size).map(|n| (n % 251) as u8).collect();
            Self { bytes, streams_opened: AtomicUsize::new(0) }
        }
    }

    impl Storage for Pattern {
        fn stored_size(&self) -> u64 {
            0
        }

        fn size_hint(&self) -> Option<u64> {
            None
        }

        fn verify(&self) -> Result<(), Fault> {
            Ok(())
        }

        fn version(&self) -> Option<String> {
            None
        }

        fn read_at(&self, _: u64, _: &mut [u8]) -> Result<usize, Fault> {
            Err(Fault::Corrupt)
        }

        fn stream(&self, _: &ByteCounter) -> Result<Stream, Fault> {
            self.streams_opened.fetch_add(1, Relaxed);
            Ok(Box::new(io::Cursor::new(self.bytes.clone())))
        }
    }

    fn read(copy: &ScratchCopy, source: &Pattern, offset: u64, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        let filled = copy.read_at(source, offset, &mut bytes).unwrap();
        bytes.truncate(filled);
        bytes
    }

    #[test]
    fn sources_that_share_the_file_get_their_own_bytes_across_blocks() {
        let folder = tempfile::tempdir().unwrap();
        let scratch = Arc::new(Scratch::new(folder.path().into()));
        // One ends inside a block, and the other exactly at the end of one.
        let sources = [Pattern::new(3 * BLOCK + 5, 0), Pattern::new(3 * BLOCK, 7)];
        let copies = [ScratchCopy::new(&scratch), ScratchCopy::new(&scratch)];
        for offset in [0, BLOCK - 3, 3 * BLOCK - 4, 2 * BLOCK - 1, 4 * BLOCK] {
            for (copy, source) in copies.iter().zip(&sources) {
                let expected: Vec<u8> = source.bytes.iter().skip(offset as usize).take(20).copied().collect();
                assert_eq!(read(copy, source, offset, 20), expected, "at {offset}");
            }
        }
        assert_eq!(copies[0].size(&sources[0]), Ok(3 * BLOCK + 5));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0, "the file has no name");
    }

    #[test]
    fn a_read_near_the_start_unpacks_little_and_a_whole_copy_is_never_unpacked_again() {
        let folder = tempfile::tempdir().unwrap();
        let scratch = Arc::new(Scratch::new(folder.path().into()));
        let (source, copy) = (Pattern::new(5 * BLOCK + 1, 0), ScratchCopy::new(&scratch));

        read(&copy, &source, 100, 10);
        assert_eq!((scratch.size.load(Relaxed), copy.is_whole()), (FIRST_STRIDE, false));

        assert_eq!(read(&copy, &source, 5 * BLOCK, 10), [(5 * BLOCK % 251) as u8]);
        assert!(copy.is_whole());
        read(&copy, &source, 3 * BLOCK, 10);
        assert_eq!(source.streams_opened.load(Relaxed), 2);
    }
}
