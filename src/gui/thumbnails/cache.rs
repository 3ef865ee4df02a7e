//! The thumbnails that are ready, and the list of those that a frame missed.

use std::num::NonZero;

use egui::{Color32, Context, Vec2, vec2};
use lru::LruCache;
use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Slot};
use super::key::{SIDES, Subject, ThumbnailKey, side_for};
use super::loader::{LoadedTile, Loader};
use super::render::{Thumbnail, TileContent};
use crate::dataset::{Dataset, ReadError, Revision, Revisions};
use crate::gui::settings::Look;
use crate::model::{Image, Message, SampleId};

const KEPT_TEXTS: NonZero<usize> = NonZero::new(20_000).unwrap();

/// A thumbnail that can be drawn.
#[derive(Clone, Copy)]
pub struct Picture {
    pub slot: Slot,
    /// In texels.
    pub size: Vec2,
    /// What to fill the rest of the tile with; `None` for a photograph.
    pub paper: Option<Color32>,
}

pub enum ThumbnailState {
    Loading,
    Ready(Picture),
    Failed,
}

/// Call [`begin_frame`](Self::begin_frame), ask for what the frame shows, and then call
/// [`end_frame`](Self::end_frame).
pub struct Thumbnails {
    loader: Loader,
    atlas: Atlas,
    ready: FxHashMap<ThumbnailKey, Picture>,
    failed: FxHashMap<Subject, Message>,
    texts: LruCache<SampleId, String>,
    /// What this frame has asked for and not got.
    wanted: Vec<ThumbnailKey>,
    /// Wanted when the visible ones are done.
    wanted_soon: Vec<ThumbnailKey>,
    /// Whether this frame has got any picture.
    has_drawn: bool,
    /// Those of the dataset in the last frame.
    revisions: Revisions,
    /// The labels that the kept means were made for.
    labels_of_means: Revision,
}

impl Thumbnails {
    pub fn new(ctx: &Context) -> Self {
        Self {
            loader: Loader::new(ctx),
            atlas: Atlas::default(),
            ready: FxHashMap::default(),
            failed: FxHashMap::default(),
            texts: LruCache::new(KEPT_TEXTS),
            wanted: Vec::new(),
            wanted_soon: Vec::new(),
            has_drawn: false,
            revisions: Revisions::default(),
            labels_of_means: Revision::default(),
        }
    }

    /// Takes in what the workers have finished, and returns why any file can no longer be read.
    pub fn begin_frame(&mut self, ctx: &Context) -> Vec<Message> {
        self.atlas.begin_frame();
        self.has_drawn = false;
        let mut thumbnails = Vec::new();
        let mut lost_files = Vec::new();
        for LoadedTile { key, result } in self.loader.collect() {
            let is_outdated = key.labels.is_some_and(|labels| labels != self.labels_of_means);
            if is_outdated {
                continue;
            }
            match result {
                Ok(TileContent::Picture(thumbnail)) => thumbnails.push((key, thumbnail)),
                Ok(TileContent::Text(id, text)) => {
                    self.texts.put(id, text);
                }
                Err(error) => {
                    let message = error.message();
                    if matches!(error, ReadError::File(_)) && !lost_files.contains(&message) {
                        lost_files.push(message.clone());
                    }
                    self.failed.insert(key.subject, message);
                }
            }
        }
        self.store(ctx, &thumbnails);
        lost_files
    }

    fn store(&mut self, ctx: &Context, thumbnails: &[(ThumbnailKey, Thumbnail)]) {
        let images: Vec<&Image> = thumbnails.iter().map(|(_, thumbnail)| &thumbnail.image).collect();
        let mut next = 0;
        while next < images.len() {
            let strip = self.atlas.store_strip(ctx, &images[next..]);
            if let Some(page) = strip.evicted_page {
                self.ready.retain(|_, picture| picture.slot.page != page);
            }
            for slot in strip.slots {
                let (key, Thumbnail { image, paper }) = &thumbnails[next];
                let size = vec2(image.width as f32, image.height as f32);
                self.ready.insert(*key, Picture { slot, size, paper: *paper });
                next += 1;
            }
        }
    }

    fn key(&self, subject: Subject, look: Look, pixels: f32) -> ThumbnailKey {
        let labels = match subject {
            Subject::Sample(_) => None,
            Subject::Mean(_) => Some(self.labels_of_means),
        };
        ThumbnailKey { subject, look, side: side_for(pixels), labels }
    }

    /// A picture whose longer side is drawn `pixels` long. Another size stands in while it loads.
    pub fn get(&mut self, subject: Subject, look: Look, pixels: f32) -> ThumbnailState {
        let key = self.key(subject, look, pixels);
        let mut picture = self.ready.get(&key);
        if picture.is_none() {
            if self.failed.contains_key(&subject) {
                return ThumbnailState::Failed;
            }
            self.wanted.push(key);
            picture = SIDES.iter().rev().find_map(|&side| self.ready.get(&ThumbnailKey { side, ..key }));
        }
        let Some(picture) = picture else { return ThumbnailState::Loading };
        self.has_drawn = true;
        self.atlas.touch(&picture.slot);
        ThumbnailState::Ready(*picture)
    }

    /// The key and a preview of a record that holds no image, once they have been read.
    pub fn text(&mut self, id: SampleId) -> Option<&str> {
        let subject = Subject::Sample(id);
        if !self.texts.contains(&id) && !self.failed.contains_key(&subject) {
            self.wanted.push(self.key(subject, Look::default(), 0.0));
        }
        self.texts.get(&id).map(String::as_str)
    }

    /// Why there is no thumbnail, if making one has failed.
    pub fn failure(&self, subject: Subject) -> Option<&Message> {
        self.failed.get(&subject)
    }

    /// Asks for a picture that is likely to be shown soon.
    pub fn prefetch(&mut self, subject: Subject, look: Look, pixels: f32) {
        let key = self.key(subject, look, pixels);
        if let Some(picture) = self.ready.get(&key) {
            // Touched, or a full atlas would evict it and fetch it again without end.
            self.atlas.touch(&picture.slot);
        } else if !self.failed.contains_key(&subject) {
            self.wanted_soon.push(key);
        }
    }

    /// Whether this frame has drawn any picture.
    pub fn has_drawn_any(&self) -> bool {
        self.has_drawn
    }

    /// Whether this frame has drawn pictures, and none is missing.
    pub fn has_drawn_all(&self) -> bool {
        self.has_drawn && self.wanted.is_empty()
    }

    /// Sets the workers to make, from `dataset`, what this frame has missed.
    pub fn end_frame(&mut self, ctx: &Context, dataset: &Dataset) {
        self.follow_labels(ctx, dataset);
        self.wanted.append(&mut self.wanted_soon);
        self.loader.want(ctx, dataset, std::mem::take(&mut self.wanted));
    }

    /// Drops the means when the classes have other members.
    fn follow_labels(&mut self, ctx: &Context, dataset: &Dataset) {
        let before = self.revisions;
        self.revisions = dataset.revisions();
        // Indexing adds members several times a second. The means are made again once, at its end.
        let is_growing = self.revisions.index != before.index && !dataset.is_complete();
        if self.revisions.labels != before.labels && !is_growing {
            self.labels_of_means = self.revisions.labels;
            self.forget_means();
            // This frame may have shown the old ones.
            ctx.request_repaint();
        }
    }

    fn forget_means(&mut self) {
        self.ready.retain(|key, _| matches!(key.subject, Subject::Sample(_)));
        self.failed.retain(|subject, _| matches!(subject, Subject::Sample(_)));
    }
}
