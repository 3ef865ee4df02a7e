//! A file on disk: read by position, checked for changes, and open only while it is in use.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lru::LruCache;
use parking_lot::Mutex;

use super::fault::Fault;
use super::storage::{ByteCounter, RangeReader, Storage, Stream};
use crate::model::limits;
use crate::system::platform;

/// FAT keeps times to two seconds, so a second write within them may leave the time as it is.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// The files that one dataset holds open. The one that was used longest ago is closed first.
pub struct OpenFiles(Mutex<LruCache<Arc<Path>, Arc<File>>>);

impl Default for OpenFiles {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(limits::OPEN_FILES.try_into().expect("the limit is not zero"))))
    }
}

/// What tells that a file has changed.
#[derive(Clone, Debug, PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    identity: u64,
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            identity: platform::identity(metadata),
        }
    }
}

#[derive(Clone)]
pub struct DiskFile {
    path: Arc<Path>,
    stamp: Stamp,
    revision: i64,
    /// Whether it was last written long enough ago that another write would change its stamp.
    is_settled: bool,
    open_files: Arc<OpenFiles>,
}

impl DiskFile {
    pub fn new(path: &Path, metadata: &Metadata, open_files: &Arc<OpenFiles>) -> Self {
        let stamp = Stamp::of(metadata);
        let age = stamp.modified.and_then(|time| time.elapsed().ok());
        Self {
            path: path.into(),
            stamp,
            revision: platform::revision(metadata),
            is_settled: age.is_some_and(|age| age > COARSEST_CLOCK),
            open_files: open_files.clone(),
        }
    }

    fn open(&self) -> Result<Arc<File>, Fault> {
        if let Some(file) = self.open_files.0.lock().get(&self.path) {
            return Ok(file.clone());
        }
        let file = match File::open(&self.path) {
            Ok(file) => Arc::new(file),
            Err(error) => {
                // "It has gone" says more than "not found".
                self.verify()?;
                return Err(error.into());
            }
        };
        let evicted = self.open_files.0.lock().push(self.path.clone(), file.clone());
        // Closing may be slow on a network share, so it happens outside the lock.
        drop(evicted);
        Ok(file)
    }
}

impl Storage for DiskFile {
    fn stored_size(&self) -> u64 {
        self.stamp.size
    }

    fn size_hint(&self) -> Option<u64> {
        Some(self.stamp.size)
    }

    fn verify(&self) -> Result<(), Fault> {
        match fs::metadata(&self.path) {
            Ok(metadata) if Stamp::of(&metadata) == self.stamp => Ok(()),
            _ => Err(Fault::Changed),
        }
    }

    fn version(&self) -> Option<String> {
        if !self.is_settled {
            return None;
        }
        let path = self.path.canonicalize().ok()?;
        Some(format!("{path:?} {:?} {}", self.stamp, self.revision))
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        read_within(&*self.open()?, self.stamp.size, offset, buffer)
    }

    /// The stream holds no file open, because a thousand streams may be waiting to go on.
    fn stream(&self, counter: &ByteCounter) -> Result<Stream, Fault> {
        Ok(counter.counting(RangeReader::new(Arc::new(self.clone()), 0, self.stamp.size)))
    }

    fn open_file(&self) -> Option<Result<Arc<File>, Fault>> {
        Some(self.open())
    }
}

/// Reads from a file that should have `size` bytes. If it ends before that, it has changed.
pub fn read_within(file: &File, size: u64, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
    let wanted = size.saturating_sub(offset).min(buffer.len() as u64) as usize;
    let mut filled = 0;
    while filled < wanted {
        match platform::read_at(file, &mut buffer[filled..wanted], offset + filled as u64) {
            Ok(0) => return Err(Fault::Changed),
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(filled)
}
