//! Keeps each sound part's scan on disk, so that opening it again needs no scan.
//!
//! A saved index is named after the exact version of its files, so a changed file never finds it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::OpenOptions;
use crate::error::Result;
use crate::format::{Batch, Plan, Scan};
use crate::progress::Progress;

/// Raise this whenever a scan or its encoding changes.
const REVISION: u32 = 1;
/// Smaller files scan as fast as an index loads.
const SMALLEST_PART: u64 = 1 << 20;
/// All of HWDB takes about an eighth of this.
const FOLDER_BYTES: u64 = 512 << 20;

pub struct SavedIndexes {
    folder: Option<PathBuf>,
    has_grown: AtomicBool,
}

impl SavedIndexes {
    pub fn new(options: &OpenOptions) -> Self {
        Self {
            folder: (!options.rescan).then(|| options.cache.join("index")),
            has_grown: AtomicBool::new(false),
        }
    }

    /// Delivers a part's batches from its saved index, or else from a scan that is then saved.
    pub fn scan(&self, plan: &Plan, progress: &Progress, deliver: &mut dyn FnMut(Batch)) -> Result<()> {
        let Some(path) = self.path_for(plan) else { return Scan::run(plan, progress, deliver) };
        if load(&path, deliver).is_some() {
            return progress.advance(plan.source.stored_size());
        }
        // Damaged parts are always scanned afresh: their findings name paths, and may be passing.
        let mut encoded = Some(Vec::new());
        Scan::run(plan, progress, &mut |batch| {
            let is_sound = batch.findings.is_empty() && batch.doubtful.is_empty();
            encoded =
                encoded.take().filter(|_| is_sound).and_then(|bytes| postcard::to_extend(&batch, bytes).ok());
            deliver(batch);
        })?;
        // Without a saved index the next opening is slower, and nothing worse.
        if encoded.is_some_and(|bytes| store(&path, &bytes).is_ok()) {
            self.has_grown.store(true, Relaxed);
        }
        Ok(())
    }

    /// Deletes the oldest indexes until the rest fit the budget.
    pub fn prune(&self) {
        let Some(folder) = self.folder.as_ref().filter(|_| self.has_grown.load(Relaxed)) else { return };
        let files = fs::read_dir(folder).into_iter().flatten().flatten();
        let described = |file: fs::DirEntry| {
            file.metadata().and_then(|about| Ok((about.modified()?, about.len(), file.path()))).ok()
        };
        let mut files: Vec<_> = files.filter_map(described).collect();
        files.sort();
        let mut kept = 0;
        for (_, size, path) in files.into_iter().rev() {
            kept += size;
            if kept > FOLDER_BYTES {
                _ = fs::remove_file(path);
            }
        }
    }

    fn path_for(&self, plan: &Plan) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| plan.source.stored_size() >= SMALLEST_PART)?;
        let labels = plan.label_source.as_ref().map_or(Some(String::new()), |labels| labels.version())?;
        let (program, name) = (env!("CARGO_PKG_VERSION"), plan.source.name());
        let key = format!("{program} {REVISION} {name} {} {labels}", plan.source.version()?);
        Some(folder.join(format!("{:032x}", xxh3_128(key.as_bytes()))))
    }
}

fn load(path: &Path, deliver: &mut dyn FnMut(Batch)) -> Option<()> {
    let file = fs::read(path).ok()?;
    let (mut bytes, _) =
        file.split_last_chunk().filter(|(bytes, sum)| xxh3_64(bytes).to_le_bytes() == **sum)?;
    // The checksum and the name vouch for the encoding, so no batch fails once the first has gone out.
    while !bytes.is_empty() {
        let batch;
        (batch, bytes) = postcard::take_from_bytes(bytes).ok()?;
        deliver(batch);
    }
    Some(())
}

fn store(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    // A write that is cut short fails the checksum, so no temporary file is needed.
    let mut file = fs::File::create(path)?;
    file.write_all(bytes)?;
    file.write_all(&xxh3_64(bytes).to_le_bytes())
}
