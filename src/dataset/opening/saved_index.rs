//! Keeps each sound part's scan on disk, so that opening it again needs no scan.
//!
//! A saved index is named after the exact version of its files, so a changed file never finds it.
//! It holds the scan's batches one after another, and then a checksum.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::options::OpenOptions;
use crate::format::{PartPlan, ReadingOptions, ScanBatch};
use crate::model::Result;
use crate::system::Progress;

/// Raise this whenever a scan or its encoding changes.
const ENCODING_VERSION: u32 = 6;
/// Smaller files scan as fast as an index loads.
const SMALLEST_PART: u64 = 1 << 20;
/// All of HWDB takes about an eighth of this.
const FOLDER_BYTES: u64 = 512 << 20;

pub struct SavedIndexes {
    /// `None` if none are to be used or written.
    folder: Option<PathBuf>,
    /// The reading options as text. A scan under other options may give another result.
    options: String,
    has_grown: AtomicBool,
}

impl SavedIndexes {
    pub fn new(options: &OpenOptions) -> Self {
        let folder = if options.rescan { None } else { Some(options.cache.join("index")) };
        // These three are applied after the scan, so trying them needs no new one.
        let for_scan = ReadingOptions {
            no_splits: false,
            no_writers: false,
            numbered_classes: None,
            ..options.reading.clone()
        };
        Self { folder, options: format!("{for_scan:?}"), has_grown: AtomicBool::new(false) }
    }

    /// Delivers a part's batches from its saved index, or else from a scan that is then saved.
    pub fn load_or_scan(
        &self,
        plan: &PartPlan,
        progress: &Progress,
        deliver: &mut dyn FnMut(ScanBatch),
    ) -> Result<()> {
        let Some(path) = self.path_for(plan) else { return plan.scan(progress, deliver) };
        if let Some(saved) = load(&path) {
            // The name and the checksum vouch for the encoding, so only its end stops this loop.
            let mut rest = saved.as_slice();
            while let Ok((batch, after)) = postcard::take_from_bytes(rest) {
                deliver(batch);
                rest = after;
            }
            return progress.advance(plan.stored_size());
        }
        // A damaged part is always scanned afresh: its findings name paths, and the fault may pass.
        let mut is_sound = true;
        let mut encoded = Vec::new();
        plan.scan(progress, &mut |batch| {
            is_sound = is_sound
                && batch.findings.is_empty()
                && batch.doubtful.is_empty()
                && postcard::to_io(&batch, &mut encoded).is_ok();
            deliver(batch);
        })?;
        // Without a saved index the next opening is slower, and nothing worse.
        if is_sound && store(&path, &encoded).is_ok() {
            self.has_grown.store(true, Relaxed);
        }
        Ok(())
    }

    /// Deletes the oldest indexes until the rest fit the budget.
    pub fn prune(&self) {
        let Some(folder) = &self.folder else { return };
        if !self.has_grown.load(Relaxed) {
            return;
        }
        let mut files = Vec::new();
        for file in fs::read_dir(folder).into_iter().flatten().flatten() {
            if let Ok(metadata) = file.metadata() {
                files.push((metadata.modified().ok(), metadata.len(), file.path()));
            }
        }
        files.sort();
        let mut newer_bytes = 0;
        for (_, size, path) in files.into_iter().rev() {
            newer_bytes += size;
            if newer_bytes > FOLDER_BYTES {
                _ = fs::remove_file(path);
            }
        }
    }

    /// `None` for a part whose index is not saved.
    fn path_for(&self, plan: &PartPlan) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        if plan.stored_size() < SMALLEST_PART {
            return None;
        }
        let records = plan.reader.version()?;
        let labels = match &plan.label_file {
            Some(file) => file.version()?,
            None => String::new(),
        };
        let key = format!(
            "{} {ENCODING_VERSION} {} {records} {labels} {}",
            env!("CARGO_PKG_VERSION"),
            plan.name,
            self.options
        );
        Some(folder.join(format!("{:032x}", xxh3_128(key.as_bytes()))))
    }
}

/// The encoded batches, if the file is there and its checksum holds.
fn load(path: &Path) -> Option<Vec<u8>> {
    let mut file = fs::read(path).ok()?;
    let checksum = file.split_off(file.len().checked_sub(8)?);
    (checksum == xxh3_64(&file).to_le_bytes()).then_some(file)
}

fn store(path: &Path, encoded: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    // A write that is cut short fails the checksum, so no temporary file is needed.
    let mut file = File::create(path)?;
    file.write_all(encoded)?;
    file.write_all(&xxh3_64(encoded).to_le_bytes())
}
