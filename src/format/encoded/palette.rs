//! An image with a palette decodes to colours, even if all of them are grey. This tells which it needs.

use std::io::Cursor;

use image::ImageFormat;
use image::codecs::bmp::BmpDecoder;

/// How many channels the palette needs, where that may be fewer than the decoder gives.
pub fn channels(file: &[u8], format: ImageFormat) -> Option<u8> {
    match format {
        ImageFormat::Bmp => Some(needed_by(BmpDecoder::new(Cursor::new(file)).ok()?.get_palette()?)),
        ImageFormat::Png => of_png(file),
        ImageFormat::Gif => of_gif(file),
        _ => None,
    }
}

/// 1 if every colour is grey, and else 3.
pub fn needed_by(palette: &[[u8; 3]]) -> u8 {
    if palette.iter().all(|[red, green, blue]| red == green && green == blue) { 1 } else { 3 }
}

fn of_png(file: &[u8]) -> Option<u8> {
    const COLOUR_TYPE_AT: usize = 25;
    if *file.get(COLOUR_TYPE_AT)? != png::ColorType::Indexed as u8 {
        return None;
    }
    let reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
    if reader.info().trns.is_some() {
        return None;
    }
    Some(needed_by(reader.info().palette.as_ref()?.as_chunks().0))
}

fn of_gif(file: &[u8]) -> Option<u8> {
    let mut decoder = gif::Decoder::new(file).ok()?;
    let whole_size = (decoder.width(), decoder.height());
    let frame = decoder.next_frame_info().ok()??;
    // Whatever the frame does not cover is transparent too.
    if frame.transparent.is_some() || (frame.width, frame.height) != whole_size {
        return None;
    }
    Some(needed_by(decoder.palette().ok()?.as_chunks().0))
}
