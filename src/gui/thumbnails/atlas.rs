//! Packs thumbnails into a few large textures, because each texture costs a draw call.

use egui::{Color32, ColorImage, Context, Rect, TextureHandle, TextureId, TextureOptions, pos2};

use crate::image::Image;

pub const PAGE: [usize; 2] = [super::LONGEST_TEXTURE, 512];
/// 16 MB. More are made only while one frame shows more.
const PAGE_BUDGET: usize = 4;

#[derive(Clone, Copy)]
pub struct Slot {
    pub page: usize,
    pub texture: TextureId,
    pub uv: Rect,
}

struct Page {
    texture: TextureHandle,
    used_in_frame: u64,
}

/// Fills one page at a time, shelf by shelf, and reuses the page that was shown longest ago.
#[derive(Default)]
pub struct Atlas {
    pages: Vec<Page>,
    page: usize,
    /// Where the next thumbnail goes, and how tall its shelf is.
    x: usize,
    y: usize,
    shelf: usize,
    frame: u64,
}

impl Atlas {
    pub fn begin_frame(&mut self) {
        self.frame += 1;
    }

    pub fn touch(&mut self, slot: &Slot) {
        self.pages[slot.page].used_in_frame = self.frame;
    }

    /// Stores a leading run of `images` with one upload. `evict` hears of a page that is reused.
    pub fn store_strip(&mut self, ctx: &Context, images: &[&Image], evict: impl FnOnce(usize)) -> Vec<Slot> {
        let Some(first) = images.first() else { return Vec::new() };
        if self.x + first.width > PAGE[0] || first.height > self.shelf {
            let tallest =
                images.iter().take(PAGE[0] / first.width).map(|image| image.height).max().unwrap_or(0);
            (self.x, self.y, self.shelf) = (0, self.y + self.shelf, tallest.next_multiple_of(16));
            if self.pages.is_empty() || self.y + self.shelf > PAGE[1] {
                self.turn_page(ctx, evict);
            }
        }
        let mut width = 0;
        let fits = |image: &&&Image| {
            let fits = self.x + width + image.width <= PAGE[0] && image.height <= self.shelf;
            width += if fits { image.width } else { 0 };
            fits
        };
        let images = &images[..images.iter().take_while(fits).count()];

        let page = &mut self.pages[self.page];
        page.used_in_frame = self.frame;
        let (mut strip, mut left) = (vec![Color32::TRANSPARENT; width * self.shelf], 0);
        let slot = |image: &&Image| {
            for (target, row) in
                strip.chunks_exact_mut(width).zip(image.pixels.chunks_exact(image.width * image.channels))
            {
                copy_row(row, image.channels, &mut target[left..]);
            }
            // Half a texel in, so that smoothing never reaches a neighbour.
            let corner = |x: usize, y: usize, inset: f32| {
                pos2(
                    ((self.x + left + x) as f32 + inset) / PAGE[0] as f32,
                    ((self.y + y) as f32 + inset) / PAGE[1] as f32,
                )
            };
            let uv = Rect::from_min_max(corner(0, 0, 0.5), corner(image.width, image.height, -0.5));
            left += image.width;
            Slot { page: self.page, texture: page.texture.id(), uv }
        };
        let slots = images.iter().map(slot).collect();
        page.texture.set_partial(
            [self.x, self.y],
            ColorImage::new([width, self.shelf], strip),
            TextureOptions::LINEAR,
        );
        self.x += width;
        slots
    }

    fn turn_page(&mut self, ctx: &Context, evict: impl FnOnce(usize)) {
        self.y = 0;
        let oldest = self.pages.iter().enumerate().min_by_key(|(_, page)| page.used_in_frame);
        match oldest
            .filter(|(_, page)| self.pages.len() >= PAGE_BUDGET && page.used_in_frame + 1 < self.frame)
        {
            Some((index, _)) => {
                self.page = index;
                evict(index);
            }
            None => {
                let texture = ctx.load_texture(
                    "thumbnails",
                    ColorImage::filled(PAGE, Color32::TRANSPARENT),
                    TextureOptions::LINEAR,
                );
                self.page = self.pages.len();
                self.pages.push(Page { texture, used_in_frame: self.frame });
            }
        }
    }
}

pub fn copy_row(pixels: &[u8], channels: usize, target: &mut [Color32]) {
    if channels == 1 {
        return target.iter_mut().zip(pixels).for_each(|(target, &grey)| *target = Color32::from_gray(grey));
    }
    for (target, pixel) in target.iter_mut().zip(pixels.chunks_exact(channels)) {
        *target = Color32::from_rgba_unmultiplied(
            pixel[0],
            pixel[1],
            pixel[2],
            pixel.get(3).copied().unwrap_or(255),
        );
    }
}
