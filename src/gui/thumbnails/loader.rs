//! Threads that make whichever thumbnails are wanted right now.

use std::sync::Arc;

use egui::Context;
use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashSet;

use super::key::ThumbnailKey;
use super::render::{TileContent, render};
use crate::dataset::{Dataset, ReadError};
use crate::gui::task::{self, Busy};

/// Workers pause when this many wait, which caps a frame's uploads and keeps them fresh.
const UPLOADS_PER_FRAME: usize = 512;

pub struct LoadedTile {
    pub key: ThumbnailKey,
    pub result: Result<TileContent, ReadError>,
}

#[derive(Default)]
struct TileQueue {
    dataset: Dataset,
    /// Replaced every frame, so a drag leaves no backlog. The most urgent is last.
    wanted: Vec<ThumbnailKey>,
    /// Being made, or made and not yet collected.
    started: FxHashSet<ThumbnailKey>,
    loaded: Vec<LoadedTile>,
    /// Held while any key is wanted or started.
    busy: Option<Busy>,
    is_closed: bool,
}

#[derive(Default)]
struct SharedQueue {
    queue: Mutex<TileQueue>,
    changed: Condvar,
}

/// Its workers end when it is dropped.
pub struct Loader(Arc<SharedQueue>);

impl Loader {
    pub fn new(ctx: &Context) -> Self {
        let shared = Arc::new(SharedQueue::default());
        for _ in 0..rayon::current_num_threads().clamp(2, 8) {
            let (shared, ctx) = (shared.clone(), ctx.clone());
            std::thread::spawn(move || shared.work(&ctx));
        }
        Self(shared)
    }

    /// Asks for `keys`, the most urgent first, in place of any that have not been started.
    pub fn want(&self, ctx: &Context, dataset: &Dataset, mut keys: Vec<ThumbnailKey>) {
        let busy = Busy::of(ctx);
        let mut queue = self.0.queue.lock();
        keys.retain(|key| !queue.started.contains(key));
        keys.reverse();
        queue.wanted = keys;
        queue.dataset = dataset.clone();
        let is_idle = queue.wanted.is_empty() && queue.started.is_empty();
        queue.busy = if is_idle { None } else { Some(busy) };
        if !queue.wanted.is_empty() {
            self.0.changed.notify_all();
        }
    }

    /// What has been made since the last call.
    pub fn collect(&self) -> Vec<LoadedTile> {
        let mut queue = self.0.queue.lock();
        let loaded = std::mem::take(&mut queue.loaded);
        for tile in &loaded {
            queue.started.remove(&tile.key);
        }
        loaded
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        let mut queue = self.0.queue.lock();
        queue.is_closed = true;
        queue.busy = None;
        self.0.changed.notify_all();
    }
}

impl SharedQueue {
    fn work(&self, ctx: &Context) {
        while let Some((dataset, key)) = self.start_next() {
            let result = match task::catch_panic(|| render(&dataset, key)) {
                Ok(result) => result,
                Err(panic) => {
                    task::report_failure(ctx, panic.clone());
                    Err(ReadError::Record(panic.message()))
                }
            };
            let mut queue = self.queue.lock();
            queue.loaded.push(LoadedTile { key, result });
            // The frame that the first one asks for collects them all.
            let is_first = queue.loaded.len() == 1;
            drop(queue);
            if is_first {
                ctx.request_repaint();
            }
        }
    }

    /// Waits for a key to work on. `None` once the loader has been dropped.
    fn start_next(&self) -> Option<(Dataset, ThumbnailKey)> {
        let mut queue = self.queue.lock();
        while !queue.is_closed {
            if queue.started.len() < UPLOADS_PER_FRAME
                && let Some(key) = queue.wanted.pop()
            {
                // One frame can want a key twice.
                let is_new = queue.started.insert(key);
                if is_new {
                    return Some((queue.dataset.clone(), key));
                }
            } else {
                self.changed.wait(&mut queue);
            }
        }
        None
    }
}
