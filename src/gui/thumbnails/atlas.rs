//! Packs thumbnails into a few large textures, because each texture costs a draw call.
//!
//! Such a texture is a page. It is filled from the top in shelves, and each shelf from the left.

use egui::{Color32, ColorImage, Context, Rect, TextureHandle, TextureId, TextureOptions, pos2, vec2};

use super::texture::{LONGEST_TEXTURE, paste};
use crate::model::Image;

const PAGE_WIDTH: usize = LONGEST_TEXTURE;
pub const PAGE_HEIGHT: usize = 512;
/// 16 MB. More are made only while one frame shows more.
const PAGE_BUDGET: usize = 4;
/// Shelves are a multiple of this tall, so that a slightly taller thumbnail still fits.
const SHELF_STEP: usize = 16;

/// Where a thumbnail is kept.
#[derive(Clone, Copy)]
pub struct Slot {
    pub page: usize,
    pub texture: TextureId,
    pub uv: Rect,
}

/// Some thumbnails that were stored side by side.
#[derive(Default)]
pub struct StoredStrip {
    pub slots: Vec<Slot>,
    /// A page that was reused to make room. The earlier slots on it are void.
    pub evicted_page: Option<usize>,
}

struct AtlasPage {
    texture: TextureHandle,
    used_in_frame: u64,
}

/// The shelf that is being filled.
#[derive(Default)]
struct Shelf {
    page: usize,
    top: usize,
    height: usize,
    filled_width: usize,
}

impl Shelf {
    /// How many of the first `images` fit in what is left of it.
    fn count_fitting(&self, images: &[&Image]) -> usize {
        let mut width = self.filled_width;
        for (count, image) in images.iter().enumerate() {
            width += image.width;
            if width > PAGE_WIDTH || image.height > self.height {
                return count;
            }
        }
        images.len()
    }

    /// Gives `image` the next place, and returns that in texture coordinates.
    fn reserve(&mut self, image: &Image) -> Rect {
        let corner = pos2(self.filled_width as f32, self.top as f32);
        self.filled_width += image.width;
        // Half a texel in, so that smoothing never reaches a neighbour.
        let texels = Rect::from_min_size(corner, vec2(image.width as f32, image.height as f32)).shrink(0.5);
        let to_uv = |texel: egui::Pos2| pos2(texel.x / PAGE_WIDTH as f32, texel.y / PAGE_HEIGHT as f32);
        Rect::from_min_max(to_uv(texels.min), to_uv(texels.max))
    }
}

/// Fills one page at a time, and reuses the page that was shown longest ago.
#[derive(Default)]
pub struct Atlas {
    pages: Vec<AtlasPage>,
    shelf: Shelf,
    frame: u64,
}

impl Atlas {
    pub fn begin_frame(&mut self) {
        self.frame += 1;
    }

    /// Notes that a slot is in use, which keeps its page from being evicted.
    pub fn touch(&mut self, slot: &Slot) {
        self.pages[slot.page].used_in_frame = self.frame;
    }

    /// Stores as many of the first `images` as fit on one shelf, and at least one, with one upload.
    /// No image may be larger than a page.
    pub fn store_strip(&mut self, ctx: &Context, images: &[&Image]) -> StoredStrip {
        let mut stored = StoredStrip::default();
        if images.is_empty() {
            return stored;
        }
        if self.shelf.count_fitting(&images[..1]) == 0 {
            stored.evicted_page = self.start_shelf(ctx, images);
        }
        let images = &images[..self.shelf.count_fitting(images)];
        let page = &mut self.pages[self.shelf.page];
        page.used_in_frame = self.frame;

        let strip_left = self.shelf.filled_width;
        let strip_width = images.iter().map(|image| image.width).sum();
        let mut strip = ColorImage::filled([strip_width, self.shelf.height], Color32::TRANSPARENT);
        for image in images {
            paste(image, &mut strip, self.shelf.filled_width - strip_left);
            let uv = self.shelf.reserve(image);
            stored.slots.push(Slot { page: self.shelf.page, texture: page.texture.id(), uv });
        }
        page.texture.set_partial([strip_left, self.shelf.top], strip, TextureOptions::LINEAR);
        stored
    }

    /// Starts a shelf that is tall enough for the first `images`. Returns the page that it evicts.
    fn start_shelf(&mut self, ctx: &Context, images: &[&Image]) -> Option<usize> {
        let likely_to_fit = images.iter().take(PAGE_WIDTH / images[0].width);
        let tallest = likely_to_fit.map(|image| image.height).max().unwrap_or(0);
        let height = tallest.next_multiple_of(SHELF_STEP);
        let top = self.shelf.top + self.shelf.height;
        if !self.pages.is_empty() && top + height <= PAGE_HEIGHT {
            self.shelf = Shelf { page: self.shelf.page, top, height, filled_width: 0 };
            return None;
        }
        let evicted_page = self.page_to_evict();
        let page = match evicted_page {
            Some(page) => page,
            None => self.add_page(ctx),
        };
        self.shelf = Shelf { page, top: 0, height, filled_width: 0 };
        evicted_page
    }

    /// `None` while the budget allows another page, or while every page is on screen.
    fn page_to_evict(&self) -> Option<usize> {
        if self.pages.len() < PAGE_BUDGET {
            return None;
        }
        let oldest = (0..self.pages.len()).min_by_key(|&page| self.pages[page].used_in_frame)?;
        // Thumbnails are stored before a frame is drawn, so the last frame tells what is on screen.
        let is_on_screen = self.pages[oldest].used_in_frame + 1 >= self.frame;
        if is_on_screen { None } else { Some(oldest) }
    }

    fn add_page(&mut self, ctx: &Context) -> usize {
        let empty = ColorImage::filled([PAGE_WIDTH, PAGE_HEIGHT], Color32::TRANSPARENT);
        let texture = ctx.load_texture("thumbnails", empty, TextureOptions::LINEAR);
        self.pages.push(AtlasPage { texture, used_in_frame: self.frame });
        self.pages.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(width: usize, height: usize) -> Image {
        Image::grey(width, height, vec![0; width * height])
    }

    /// The whole texels of a slot.
    fn texels(slot: &Slot) -> Rect {
        let to_texel = |uv: egui::Pos2| pos2(uv.x * PAGE_WIDTH as f32, uv.y * PAGE_HEIGHT as f32);
        Rect::from_min_max(to_texel(slot.uv.min), to_texel(slot.uv.max)).expand(0.5)
    }

    /// Starts a frame that shows `on_screen`, and fills a page in it.
    fn fill_page(atlas: &mut Atlas, ctx: &Context, on_screen: &[Slot]) -> StoredStrip {
        atlas.begin_frame();
        let stored = atlas.store_strip(ctx, &[&image(PAGE_WIDTH, PAGE_HEIGHT)]);
        for slot in on_screen {
            atlas.touch(slot);
        }
        stored
    }

    #[test]
    fn a_strip_is_as_long_as_a_shelf_allows() {
        let (ctx, mut atlas) = (Context::default(), Atlas::default());
        let tile = image(64, 60);
        let first = atlas.store_strip(&ctx, &[&tile; 40]).slots;
        let second = atlas.store_strip(&ctx, &[&tile; 8]).slots;
        let third = atlas.store_strip(&ctx, &[&tile]).slots;
        assert_eq!([first.len(), second.len()], [32, 8]);
        let corners = [&first[31], &second[0], &third[0]].map(|slot| texels(slot).min);
        assert_eq!(corners, [pos2(1984.0, 0.0), pos2(0.0, 64.0), pos2(512.0, 64.0)]);
    }

    #[test]
    fn slots_have_their_images_sizes_and_never_overlap() {
        let (ctx, mut atlas) = (Context::default(), Atlas::default());
        let page = Rect::from_min_max(pos2(0.0, 0.0), pos2(PAGE_WIDTH as f32, PAGE_HEIGHT as f32));
        let mut live: Vec<Slot> = Vec::new();
        let mut evictions = 0;
        for frame in 0..60 {
            atlas.begin_frame();
            let sizes = (10 * frame..10 * frame + 10).map(|n| (1 + n * 137 % 400, 1 + n * 61 % 150));
            let images: Vec<Image> = sizes.map(|(width, height)| image(width, height)).collect();
            let mut waiting: Vec<&Image> = images.iter().collect();
            while !waiting.is_empty() {
                let stored = atlas.store_strip(&ctx, &waiting);
                live.retain(|slot| Some(slot.page) != stored.evicted_page);
                evictions += usize::from(stored.evicted_page.is_some());
                for (slot, image) in stored.slots.iter().zip(waiting.drain(..stored.slots.len())) {
                    let place = texels(slot);
                    assert_eq!(place.size(), vec2(image.width as f32, image.height as f32));
                    assert!(page.contains_rect(place));
                    let mut neighbours = live.iter().filter(|other| other.page == slot.page);
                    assert!(!neighbours.any(|other| texels(other).intersect(place).is_positive()));
                    live.push(*slot);
                }
            }
        }
        assert!(evictions > 0);
        assert_eq!(atlas.pages.len(), PAGE_BUDGET);
    }

    #[test]
    fn the_page_that_was_shown_longest_ago_is_evicted() {
        let (ctx, mut atlas) = (Context::default(), Atlas::default());
        let on_screen = fill_page(&mut atlas, &ctx, &[]).slots;
        let evicted: Vec<_> = (0..7).map(|_| fill_page(&mut atlas, &ctx, &on_screen).evicted_page).collect();
        assert_eq!(evicted, [None, None, None, Some(1), Some(2), Some(3), Some(1)]);
        assert_eq!(atlas.pages.len(), PAGE_BUDGET);
    }

    #[test]
    fn the_budget_gives_way_to_what_is_on_screen() {
        let (ctx, mut atlas) = (Context::default(), Atlas::default());
        let mut on_screen = Vec::new();
        for _ in 0..=PAGE_BUDGET {
            let stored = fill_page(&mut atlas, &ctx, &on_screen);
            assert_eq!(stored.evicted_page, None);
            on_screen.extend(stored.slots);
        }
        assert_eq!(atlas.pages.len(), PAGE_BUDGET + 1);
    }
}
