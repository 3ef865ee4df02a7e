//! A file on disk: read by position, checked for changes, and open only while it is in use.

use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lru::LruCache;
use parking_lot::Mutex;

use super::Fault;
use crate::{limits, platform};

/// The files that one dataset holds open.
pub struct Handles(Mutex<LruCache<PathBuf, Arc<File>>>);

impl Default for Handles {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(limits::OPEN_FILES.try_into().expect("the limit is not zero"))))
    }
}

#[derive(Debug, PartialEq)]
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

pub struct DiskFile {
    path: PathBuf,
    stamp: Stamp,
    revision: i64,
    /// Whether it was last written long enough ago that another write would change its stamp.
    settled: bool,
    handles: Arc<Handles>,
}

impl DiskFile {
    pub fn new(path: &Path, metadata: &Metadata, handles: &Arc<Handles>) -> Self {
        // FAT keeps times to two seconds.
        const COARSEST_CLOCK: Duration = Duration::from_secs(2);
        let stamp = Stamp::of(metadata);
        let settled = stamp.modified.is_some_and(|time| time.elapsed().is_ok_and(|age| age > COARSEST_CLOCK));
        Self {
            path: path.into(),
            stamp,
            revision: platform::revision(metadata),
            settled,
            handles: handles.clone(),
        }
    }

    pub fn size(&self) -> u64 {
        self.stamp.size
    }

    pub fn version(&self) -> Option<String> {
        let path = self.path.canonicalize().ok().filter(|_| self.settled)?;
        Some(format!("{path:?} {:?} {}", self.stamp, self.revision))
    }

    pub fn verify(&self) -> Result<(), Fault> {
        match fs::metadata(&self.path) {
            Ok(metadata) if Stamp::of(&metadata) == self.stamp => Ok(()),
            _ => Err(Fault::Changed),
        }
    }

    pub fn open(&self) -> Result<Arc<File>, Fault> {
        if let Some(file) = self.handles.0.lock().get(&self.path) {
            return Ok(file.clone());
        }
        let file = File::open(&self.path).map_err(|error| self.verify().err().unwrap_or(error.into()))?;
        let file = Arc::new(file);
        let _closed_outside_the_lock = self.handles.0.lock().push(self.path.clone(), file.clone());
        Ok(file)
    }

    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
        read_within(&*self.open()?, self.size(), offset, buffer)
    }
}

/// Reads from a file that should have `size` bytes.
pub fn read_within(file: &File, size: u64, offset: u64, buffer: &mut [u8]) -> Result<usize, Fault> {
    let wanted = size.saturating_sub(offset).min(buffer.len() as u64) as usize;
    let mut filled = 0;
    while filled < wanted {
        match platform::read_at(file, &mut buffer[filled..wanted], offset + filled as u64) {
            Ok(0) => return Err(Fault::Changed),
            Ok(count) => filled += count,
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(filled)
}
