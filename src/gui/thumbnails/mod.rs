//! Thumbnails on demand: asked for while drawing, read on workers, kept within a byte budget.

mod atlas;
mod loader;

use std::num::NonZero;
use std::sync::Arc;

use egui::{Color32, ColorImage, Context, Vec2, vec2};
use lru::LruCache;
use rustc_hash::FxHashMap;

use super::settings::Look;
use crate::dataset::{Dataset, ReadError};
use crate::image::Image;
use crate::message::Message;
use crate::sample::{ClassId, SampleId};
use atlas::Atlas;
pub use atlas::Slot;
use loader::{Content, Loader};

/// Thumbnails are made at these sizes. No step is so large that drawing a little smaller aliases.
const SIDES: [u16; 15] = [16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048];
/// What every GPU takes.
pub const LONGEST_TEXTURE: usize = 2048;
const KEPT_TEXTS: NonZero<usize> = NonZero::new(20_000).unwrap();

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Sample(SampleId),
    Mean(ClassId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    subject: Subject,
    look: Look,
    side: u16,
}

#[derive(Clone, Copy)]
pub struct Picture {
    pub slot: Slot,
    pub size: Vec2,
    pub paper: Option<Color32>,
}

pub enum State {
    Loading,
    Ready(Picture),
    Failed,
}

pub struct Thumbnails {
    loader: Loader,
    atlas: Atlas,
    ready: FxHashMap<Key, Picture>,
    failed: FxHashMap<Subject, Message>,
    texts: LruCache<SampleId, String>,
    wanted: Vec<Key>,
    /// Wanted when the visible ones are done.
    wanted_soon: Vec<Key>,
    drawn: usize,
}

impl Thumbnails {
    pub fn new(ctx: &Context) -> Self {
        let (ready, failed) = Default::default();
        Self {
            loader: Loader::new(ctx),
            atlas: Atlas::default(),
            ready,
            failed,
            texts: LruCache::new(KEPT_TEXTS),
            wanted: Vec::new(),
            wanted_soon: Vec::new(),
            drawn: 0,
        }
    }

    /// Takes in what the workers have finished, and returns why any file can no longer be read.
    pub fn begin_frame(&mut self, ctx: &Context) -> Vec<Message> {
        self.atlas.begin_frame();
        self.drawn = 0;
        let (mut thumbnails, mut lost_files) = (Vec::new(), Vec::new());
        for (key, result) in self.loader.collect() {
            match result {
                Ok(Content::Picture(thumbnail)) => thumbnails.push((key, thumbnail)),
                Ok(Content::Text(id, text)) => _ = self.texts.put(id, text),
                Err(error) => {
                    let is_file = matches!(error, ReadError::Source(_));
                    let message =
                        self.failed.entry(key.subject).insert_entry(error.into_message()).into_mut();
                    lost_files.extend((is_file && !lost_files.contains(message)).then(|| message.clone()));
                }
            }
        }
        let images: Vec<_> = thumbnails.iter().map(|(_, thumbnail)| &thumbnail.image).collect();
        let mut stored = 0;
        while stored < images.len() {
            let slots = self.atlas.store_strip(ctx, &images[stored..], |page| {
                self.ready.retain(|_, picture| picture.slot.page != page)
            });
            for (slot, (key, thumbnail)) in slots.into_iter().zip(&thumbnails[stored..]) {
                self.ready.insert(
                    *key,
                    Picture {
                        slot,
                        paper: thumbnail.paper,
                        size: vec2(thumbnail.image.width as f32, thumbnail.image.height as f32),
                    },
                );
                stored += 1;
            }
        }
        lost_files
    }

    /// A picture whose longer side is drawn `pixels` long. Another size stands in while it loads.
    pub fn get(&mut self, subject: Subject, look: Look, pixels: f32) -> State {
        let key = Key { subject, look, side: side_for(pixels) };
        let exact = self.ready.get(&key);
        if exact.is_none() {
            if self.failed.contains_key(&subject) {
                return State::Failed;
            }
            self.wanted.push(key);
        }
        let picture =
            exact.or_else(|| SIDES.iter().rev().find_map(|&side| self.ready.get(&Key { side, ..key })));
        self.drawn += usize::from(picture.is_some());
        picture
            .inspect(|picture| self.atlas.touch(&picture.slot))
            .map_or(State::Loading, |picture| State::Ready(*picture))
    }

    /// The key and a preview of a record that holds no image, once they have been read.
    pub fn text(&mut self, id: SampleId) -> Option<&str> {
        let subject = Subject::Sample(id);
        if !self.texts.contains(&id) && !self.failed.contains_key(&subject) {
            self.wanted.push(Key { subject, look: Look::default(), side: 0 });
        }
        self.texts.get(&id).map(String::as_str)
    }

    pub fn failure(&self, subject: Subject) -> Option<&Message> {
        self.failed.get(&subject)
    }

    pub fn prefetch(&mut self, subject: Subject, look: Look, pixels: f32) {
        let key = Key { subject, look, side: side_for(pixels) };
        match self.ready.get(&key) {
            // Touched, or a full atlas would evict it and fetch it again without end.
            Some(picture) => self.atlas.touch(&picture.slot),
            None => self.wanted_soon.extend((!self.failed.contains_key(&subject)).then_some(key)),
        }
    }

    /// Whether this frame has drawn any picture, and whether it has drawn all that it wanted.
    pub fn coverage(&self) -> (bool, bool) {
        (self.drawn > 0, self.drawn > 0 && self.wanted.is_empty())
    }

    pub fn end_frame(&mut self, ctx: &Context, dataset: &Arc<Dataset>) {
        self.wanted.append(&mut self.wanted_soon);
        self.loader.want(ctx, dataset, std::mem::take(&mut self.wanted));
    }

    /// For when the samples of the classes have changed.
    pub fn forget_means(&mut self) {
        self.ready.retain(|key, _| matches!(key.subject, Subject::Sample(_)));
        self.failed.retain(|subject, _| matches!(subject, Subject::Sample(_)));
    }
}

fn side_for(pixels: f32) -> u16 {
    SIDES.into_iter().find(|&side| f32::from(side) >= pixels).unwrap_or(SIDES[SIDES.len() - 1])
}

/// An image as a texture of its own, with crisp pixels. Huge ones are shrunk.
pub fn crisp_texture(ctx: &Context, image: &Image) -> egui::TextureHandle {
    if image.width.max(image.height) > LONGEST_TEXTURE {
        let (width, height) = image.size_within(LONGEST_TEXTURE, LONGEST_TEXTURE);
        return crisp_texture(ctx, &image.resized(width, height, crate::image::Resample::Area));
    }
    let options =
        egui::TextureOptions { minification: egui::TextureFilter::Linear, ..egui::TextureOptions::NEAREST };
    ctx.load_texture("image", colour_image(image), options)
}

pub fn colour_image(image: &Image) -> ColorImage {
    let mut pixels = vec![Color32::TRANSPARENT; image.width * image.height];
    atlas::copy_row(&image.pixels, image.channels, &mut pixels);
    ColorImage::new([image.width, image.height], pixels)
}
