//! Threads that read and shrink whatever is wanted right now.

use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashSet;

use super::atlas::PAGE;
use super::{Key, Subject};
use crate::dataset::{Dataset, ReadError, mean_of_some};
use crate::gui::task::Busy;
use crate::image::{Image, Resample};
use crate::message::{msg, printable};
use crate::sample::SampleId;

/// Workers pause when this many wait, which caps a frame's uploads and keeps them fresh.
const UPLOADS_PER_FRAME: usize = 512;

pub struct Thumbnail {
    pub image: Image,
    pub paper: Option<egui::Color32>,
}

pub enum Content {
    Picture(Thumbnail),
    /// The key and a preview of a record that holds no image.
    Text(SampleId, String),
}

pub type Loaded = (Key, Result<Content, ReadError>);

#[derive(Default)]
struct Desk {
    dataset: Arc<Dataset>,
    /// Replaced every frame, so a drag leaves no backlog. The most urgent is last.
    wanted: Vec<Key>,
    /// Being read, or read and not yet collected.
    taken: FxHashSet<Key>,
    loaded: Vec<Loaded>,
    closed: bool,
    busy: Option<Busy>,
}

pub struct Loader(Arc<(Mutex<Desk>, Condvar)>);

impl Loader {
    pub fn new(ctx: &egui::Context) -> Self {
        let shared = Arc::<(Mutex<Desk>, Condvar)>::default();
        for _ in 0..rayon::current_num_threads().clamp(2, 8) {
            let (shared, ctx) = (shared.clone(), ctx.clone());
            std::thread::spawn(move || work(&shared.0, &shared.1, &ctx));
        }
        Self(shared)
    }

    pub fn want(&self, ctx: &egui::Context, dataset: &Arc<Dataset>, keys: Vec<Key>) {
        let busy = Busy::of(ctx);
        let mut desk = self.0.0.lock();
        desk.dataset = dataset.clone();
        desk.wanted = keys.into_iter().rev().filter(|key| !desk.taken.contains(key)).collect();
        desk.busy = (desk.wanted.len() + desk.taken.len() > 0).then_some(busy);
        if !desk.wanted.is_empty() {
            self.0.1.notify_all();
        }
    }

    pub fn collect(&self) -> Vec<Loaded> {
        let mut desk = self.0.0.lock();
        let loaded = std::mem::take(&mut desk.loaded);
        loaded.iter().for_each(|(key, _)| _ = desk.taken.remove(key));
        loaded
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.0.0.lock().closed = true;
        self.0.1.notify_all();
    }
}

fn work(desk: &Mutex<Desk>, wake: &Condvar, ctx: &egui::Context) {
    loop {
        let (dataset, key) = {
            let mut desk = desk.lock();
            wake.wait_while(&mut desk, |desk| {
                (desk.wanted.is_empty() || desk.taken.len() >= UPLOADS_PER_FRAME) && !desk.closed
            });
            let Some(key) = desk.wanted.pop().filter(|_| !desk.closed) else { return };
            if !desk.taken.insert(key) {
                continue;
            }
            (desk.dataset.clone(), key)
        };
        let thumbnail = load(&dataset, key);
        let is_first = {
            let mut desk = desk.lock();
            desk.loaded.push((key, thumbnail));
            desk.loaded.len() == 1
        };
        if is_first {
            ctx.request_repaint();
        }
    }
}

fn load(dataset: &Dataset, key: Key) -> Result<Content, ReadError> {
    let (image, like) = match key.subject {
        Subject::Sample(id) if !dataset.entry(id).has_pixels() => {
            let details = dataset.details(id, &dataset.record(id).map_err(ReadError::Source)?);
            let lines = details.key.into_iter().chain(details.fields.into_iter().map(|(_, preview)| preview));
            let start = |line: String| printable(&line).chars().take(120).collect::<String>();
            return Ok(Content::Text(id, lines.take(4).map(start).collect::<Vec<_>>().join("\n")));
        }
        Subject::Sample(id) => (dataset.read_image(id)?, id),
        Subject::Mean(class) => {
            let ids = dataset
                .labels()
                .get(class as usize)
                .map(|label| dataset.samples_of(label))
                .unwrap_or_default();
            let mean =
                mean_of_some(dataset, &ids).ok_or(ReadError::Record(msg!("No sample could be read.")))?;
            (deepened(mean, dataset.paper(ids[0])[0]), ids[0])
        }
    };
    let paper = key.look.paper(dataset, like, &image);
    let image = key.look.apply(image);
    let (width, height) = image.size_within(key.side.into(), PAGE[1].min(key.side.into()));
    let image = if width < image.width || height < image.height {
        image.resized(width, height, Resample::Area)
    } else {
        image
    };
    Ok(Content::Picture(Thumbnail { image, paper }))
}

/// Thin strokes average out to a faint haze, so the strongest value is stretched to full ink.
fn deepened(mut mean: Image, paper: u8) -> Image {
    let strongest = mean.pixels.iter().copied().max_by_key(|value| value.abs_diff(paper)).unwrap_or(paper);
    let ink: u8 = if strongest < paper { 30 } else { 235 };
    let gain = (f32::from(ink.abs_diff(paper)) / f32::from(strongest.abs_diff(paper).max(1))).clamp(1.0, 4.0);
    if mean.channels == 1 {
        mean.pixels.iter_mut().for_each(|value| {
            *value = (f32::from(paper) + (f32::from(*value) - f32::from(paper)) * gain) as u8
        });
    }
    mean
}
