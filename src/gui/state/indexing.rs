//! Opens the files in the background, and hands over the dataset as it grows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use parking_lot::Mutex;

use crate::dataset::{Dataset, OpenOptions};
use crate::demo;
use crate::format::ReadingOptions;
use crate::gui::task::Job;
use crate::model::{Error, Result};
use crate::system::Progress;

/// What to open.
#[derive(Clone, Default)]
pub struct OpenRequest {
    /// With none, the demo.
    pub paths: Vec<PathBuf>,
    pub reading: ReadingOptions,
    pub rescan: bool,
}

impl OpenRequest {
    pub fn is_demo(&self) -> bool {
        self.paths.is_empty()
    }

    /// Indexes the files, and gives `watch` the dataset as it grows.
    pub fn open(&self, cache: &Path, progress: &Progress, watch: impl FnMut(Dataset)) -> Result<Dataset> {
        let options =
            OpenOptions { cache: cache.to_owned(), rescan: self.rescan, reading: self.reading.clone() };
        let paths = if self.is_demo() { vec![demo::prepare(cache)?] } else { self.paths.clone() };
        Dataset::open_watched(&paths, &options, progress, watch)
    }
}

pub struct Indexing {
    job: Job<()>,
    /// The latest snapshot, until it is taken.
    snapshot: Arc<Mutex<Option<Dataset>>>,
}

impl Indexing {
    pub fn start(ctx: &Context, request: OpenRequest, cache: &Path) -> Self {
        let cache = cache.to_owned();
        Self::start_with(ctx, move |progress, publish| request.open(&cache, progress, publish))
    }

    /// Runs `open`, which may publish snapshots before it returns the whole dataset.
    pub(super) fn start_with(
        ctx: &Context,
        open: impl FnOnce(&Progress, &(dyn Fn(Dataset) + Sync)) -> Result<Dataset> + Send + 'static,
    ) -> Self {
        let snapshot = Arc::new(Mutex::new(None));
        let (slot, window) = (snapshot.clone(), ctx.clone());
        let job = Job::start(ctx, move |progress| {
            let publish = |dataset| {
                *slot.lock() = Some(dataset);
                window.request_repaint();
            };
            publish(open(progress, &publish)?);
            Ok(())
        });
        Self { job, snapshot }
    }

    /// Returns whether it has just ended. Its last snapshot is then ready to be taken.
    pub(super) fn poll(&mut self) -> bool {
        self.job.poll()
    }

    pub(super) fn take_snapshot(&self) -> Option<Dataset> {
        self.snapshot.lock().take()
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.job.progress()
    }

    /// Why it stopped before the end, if it did.
    pub fn failure(&self) -> Option<&Error> {
        if let Job::Stopped(error) = &self.job { Some(error) } else { None }
    }
}
