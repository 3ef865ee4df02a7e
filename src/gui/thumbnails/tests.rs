//! From a file to the texels that a tile is drawn with.

use egui::{Color32, ColorImage, Context, ImageData, TextureId};

use super::*;
use crate::dataset::{Dataset, Mark, OpenOptions};
use crate::format::gnt;
use crate::gui::settings::Look;
use crate::gui::task::{Busy, take_failures, wait_until};
use crate::model::{Error, Image, Label, SampleId};
use crate::system::Progress;

const FIRST: Subject = Subject::Sample(SampleId::new(0));

/// A piece of a texture, as it was sent to the GPU.
struct Upload {
    texture: TextureId,
    corner: [usize; 2],
    pixels: ColorImage,
}

/// Stands in for the window: it runs frames, and keeps what they upload.
struct Screen {
    ctx: Context,
    thumbnails: Thumbnails,
    dataset: Dataset,
    uploads: Vec<Upload>,
    _folder: tempfile::TempDir,
}

impl Screen {
    fn of_file(name: &str, bytes: &[u8]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let options = OpenOptions { cache: folder.path().join("cache"), ..OpenOptions::default() };
        let dataset = Dataset::open(&[path], &options, &Progress::default()).unwrap();
        let ctx = Context::default();
        Self { thumbnails: Thumbnails::new(&ctx), ctx, dataset, uploads: Vec::new(), _folder: folder }
    }

    fn of_image(image: &Image) -> Self {
        Self::of_file("image.png", &image.to_png().unwrap())
    }

    fn frame(&mut self, subject: Subject, look: Look, side: f32) -> ThumbnailState {
        self.thumbnails.begin_frame(&self.ctx);
        let state = self.thumbnails.get(subject, look, side);
        self.thumbnails.end_frame(&self.ctx, &self.dataset);
        let mut changes = self.ctx.tex_manager().write().take_delta();
        for (texture, deltas) in changes.set.drain() {
            for delta in deltas {
                let ImageData::Color(pixels) = delta.image;
                if let Some(corner) = delta.pos {
                    self.uploads.push(Upload { texture, corner, pixels: (*pixels).clone() });
                }
            }
        }
        state
    }

    /// Runs frames until nothing is left to load.
    fn settled(&mut self, subject: Subject, look: Look, side: f32) -> ThumbnailState {
        // The first frame can still show what the dataset has made outdated.
        self.frame(subject, look, side);
        wait_until(|| {
            self.frame(subject, look, side);
            !Busy::is_anything(&self.ctx)
        });
        self.frame(subject, look, side)
    }

    /// The rows of texels that the tile is drawn with, and its paper.
    fn tile(&mut self, subject: Subject, look: Look, side: f32) -> (Vec<Vec<Color32>>, Option<Color32>) {
        let ThumbnailState::Ready(Picture { slot, size, paper }) = self.settled(subject, look, side) else {
            panic!("{:?}", self.thumbnails.failure(subject));
        };
        let page = self.ctx.tex_manager().read().meta(slot.texture).unwrap().resolution;
        let corner = [(slot.uv.left() * page[0] as f32) as usize, (slot.uv.top() * page[1] as f32) as usize];
        let is_of_slot = |upload: &&Upload| upload.texture == slot.texture && upload.corner == corner;
        let pixels = &self.uploads.iter().rfind(is_of_slot).unwrap().pixels;
        let rows = pixels.pixels().chunks(pixels.width()).take(size.y as usize);
        (rows.map(|row| row[..size.x as usize].to_vec()).collect(), paper)
    }
}

/// 16 × 8 blocks of `scale` × `scale` pixels: `paper`, but for `ink` in block 3 of row 2.
fn one_dot<T: Copy>(paper: T, ink: T, scale: usize) -> Vec<Vec<T>> {
    let colour = |x: usize, y: usize| if (x / scale, y / scale) == (3, 2) { ink } else { paper };
    (0..8 * scale).map(|y| (0..16 * scale).map(|x| colour(x, y)).collect()).collect()
}

fn dot_image(paper: &[u8], ink: &[u8], scale: usize) -> Image {
    let pixels = one_dot(paper, ink, scale).concat().concat();
    Image { width: 16 * scale, height: 8 * scale, channels: paper.len(), pixels }
}

/// Checks that an image of its own size in a large tile, and a large one in a small tile, both give
/// the same 16 × 8 texels.
fn check_dot(stored: [&[u8]; 2], look: Look, shown: [Color32; 2], tile_paper: Option<Color32>) {
    for (scale, side) in [(1, 64.0), (20, 16.0)] {
        let mut screen = Screen::of_image(&dot_image(stored[0], stored[1], scale));
        assert_eq!(screen.tile(FIRST, look, side), (one_dot(shown[0], shown[1], 1), tile_paper), "× {scale}");
    }
}

#[test]
fn grey_keeps_its_values_and_its_paper() {
    for (paper, ink) in [(250, 20), (0, 255)] {
        let shown = [paper, ink].map(Color32::from_gray);
        check_dot([&[paper], &[ink]], Look::default(), shown, Some(shown[0]));
    }
}

#[test]
fn inverting_swaps_the_paper_too() {
    let shown = [5, 235].map(Color32::from_gray);
    check_dot([&[250], &[20]], Look { invert: true, ..Look::default() }, shown, Some(shown[0]));
}

#[test]
fn rgb_keeps_its_colours_and_has_no_paper() {
    let shown = [Color32::from_rgb(200, 100, 50), Color32::from_rgb(1, 2, 3)];
    check_dot([&[200, 100, 50], &[1, 2, 3]], Look::default(), shown, None);
}

#[test]
fn transparent_ink_is_shown_on_paper() {
    let shown = [Color32::WHITE, Color32::from_rgb(255, 127, 127)];
    check_dot([&[0, 0, 0, 0], &[255, 0, 0, 128]], Look::default(), shown, None);
}

#[test]
fn transposing_swaps_rows_and_columns() {
    let mut screen = Screen::of_image(&dot_image(&[255], &[0], 1));
    let (rows, _) = screen.tile(FIRST, Look { transpose: true, ..Look::default() }, 64.0);
    assert_eq!((rows[0].len(), rows.len(), rows[3][2]), (8, 16, Color32::BLACK));
}

#[test]
fn shrinking_averages_and_does_not_skip() {
    let stripes = Image::grey(32, 2, [100, 200].repeat(32));
    let (rows, _) = Screen::of_image(&stripes).tile(FIRST, Look::default(), 16.0);
    assert_eq!(rows, [[Color32::from_gray(150); 16]]);
}

#[test]
fn a_class_mean_follows_the_labels() {
    let mut bytes = Vec::new();
    for (character, pixels) in [('安', [0, 0, 255]), ('完', [0, 200, 255])] {
        gnt::encode(gnt::tag_for(character, &[]).unwrap(), &Image::grey(3, 1, pixels.into()), &mut bytes);
    }
    let mut screen = Screen::of_file("two.gnt", &bytes);
    let mean = Subject::Mean(screen.dataset.class(SampleId::new(0)));
    assert_eq!(screen.tile(mean, Look::default(), 16.0).0, [[0, 0, 255].map(Color32::from_gray)]);

    let marks = [(SampleId::new(1), Mark::Relabel(Label::Character('安')))].into_iter().collect();
    screen.dataset = screen.dataset.with_marks(marks);
    assert_eq!(screen.tile(mean, Look::default(), 16.0).0, [[0, 100, 255].map(Color32::from_gray)]);
}

#[test]
fn a_panic_fails_one_tile_and_the_workers_go_on() {
    let mut screen = Screen::of_image(&dot_image(&[255], &[0], 1));
    // Asking for a sample that does not exist panics. There are more of these than workers.
    for missing in (1..=10).map(SampleId::new) {
        assert!(matches!(
            screen.settled(Subject::Sample(missing), Look::default(), 16.0),
            ThumbnailState::Failed
        ));
        assert!(matches!(take_failures(&screen.ctx)[..], [Error::Panicked(_)]));
    }
    assert!(matches!(screen.settled(FIRST, Look::default(), 16.0), ThumbnailState::Ready(_)));
}

#[test]
fn dropping_the_thumbnails_ends_their_work() {
    let mut screen = Screen::of_image(&dot_image(&[255], &[0], 1));
    screen.frame(FIRST, Look::default(), 16.0);
    assert!(Busy::is_anything(&screen.ctx));
    drop(screen.thumbnails);
    assert!(!Busy::is_anything(&screen.ctx));
}
