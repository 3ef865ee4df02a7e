//! Turns images into the pixels and textures that egui draws.

use egui::{Color32, ColorImage, Context, TextureFilter, TextureHandle, TextureOptions};

use crate::model::{Image, Resample};

/// What every GPU takes.
pub const LONGEST_TEXTURE: usize = 2048;

/// An image as a texture of its own, with crisp pixels. Huge ones are shrunk.
pub fn crisp_texture(ctx: &Context, image: &Image) -> TextureHandle {
    let pixels = if image.width.max(image.height) > LONGEST_TEXTURE {
        let (width, height) = image.size_within(LONGEST_TEXTURE, LONGEST_TEXTURE);
        colour_image(&image.resized(width, height, Resample::Area))
    } else {
        colour_image(image)
    };
    let options = TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST };
    ctx.load_texture("image", pixels, options)
}

pub fn colour_image(image: &Image) -> ColorImage {
    let mut target = ColorImage::filled([image.width, image.height], Color32::TRANSPARENT);
    paste(image, &mut target, 0);
    target
}

/// Copies `image` to the top of `target`, starting at the column `left`.
pub fn paste(image: &Image, target: &mut ColorImage, left: usize) {
    let target_width = target.width();
    let target_rows = target.pixels_mut().chunks_exact_mut(target_width);
    for (target_row, row) in target_rows.zip(image.pixels.chunks_exact(image.width * image.channels)) {
        copy_row(row, image.channels, &mut target_row[left..]);
    }
}

fn copy_row(row: &[u8], channels: usize, target: &mut [Color32]) {
    if channels == 1 {
        for (colour, &grey) in target.iter_mut().zip(row) {
            *colour = Color32::from_gray(grey);
        }
        return;
    }
    for (colour, pixel) in target.iter_mut().zip(row.chunks_exact(channels)) {
        let alpha = pixel.get(3).copied().unwrap_or(255);
        *colour = Color32::from_rgba_unmultiplied(pixel[0], pixel[1], pixel[2], alpha);
    }
}
