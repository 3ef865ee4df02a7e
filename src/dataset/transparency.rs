//! Lays transparent images on paper that shows their ink.
//!
//! A drawing program often keeps the strokes in the opacity alone: every pixel is black, and the paper
//! is black that cannot be seen. Most loaders drop the opacity, and would get a blank image.
//!
//! Each image decides its own paper. Paper that went by the folder would give away the class.

use crate::model::{Image, luma};

/// Ink is light if none of it is darker than this…
const DARK: u8 = 100;
/// …and some of it is at least as bright as this.
const LIGHT: u8 = 200;

pub fn is_transparent(image: &Image) -> bool {
    image.channels == 4 && image.pixels.as_chunks::<4>().0.iter().any(|&[.., opacity]| opacity < u8::MAX)
}

/// Makes a transparent image opaque. It keeps its four channels, so its shape stays as the index has it.
pub fn flatten(image: &mut Image) {
    // Where nothing at all could be seen, the fourth channel is padding and no opacity.
    let is_padding = !image.is_blank() && image.colours().all(|[.., opacity]| opacity == 0);
    let paper: u32 = if has_light_ink(image) { 0 } else { 255 };
    for [colour @ .., opacity] in image.pixels.as_chunks_mut::<4>().0 {
        if !is_padding {
            let opacity = u32::from(*opacity);
            for value in colour {
                *value = ((u32::from(*value) * opacity + paper * (255 - opacity) + 127) / 255) as u8;
            }
        }
        *opacity = u8::MAX;
    }
}

/// Whether the ink would vanish on white, judging by the more opaque pixels.
fn has_light_ink(image: &Image) -> bool {
    let most_opaque = image.colours().map(|[.., opacity]| opacity).max().unwrap_or(0);
    let levels = || {
        let visible = image.colours().filter(|&[.., opacity]| opacity > most_opaque / 2);
        visible.map(|[red, green, blue, _]| luma([red, green, blue, u8::MAX]))
    };
    levels().all(|level| level >= DARK) && levels().any(|level| level >= LIGHT)
}
