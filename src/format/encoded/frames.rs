//! Whether an image file has more than one page or frame.

use std::io::Cursor;

use byteorder::{ByteOrder, LE};
use image::ImageFormat;
use tiff::TiffError;
use tiff::tags::Tag;

use super::fault::undecodable;
use crate::model::Message;

/// Fails if the answer lies past the end of `file`.
pub fn has_more(file: &[u8], format: ImageFormat) -> Result<bool, Message> {
    match format {
        ImageFormat::Png => Ok(is_animated_png(file)),
        ImageFormat::Gif => is_animated_gif(file).map_err(undecodable),
        ImageFormat::Tiff => has_second_page(file).map_err(undecodable),
        ImageFormat::WebP => is_animated_webp(file),
        _ => Ok(false),
    }
}

fn is_animated_png(file: &[u8]) -> bool {
    // The search spares nearly every file a second reading of its header.
    if memchr::memmem::find(file, b"acTL").is_none() {
        return false;
    }
    let Ok(reader) = png::Decoder::new(Cursor::new(file)).read_info() else { return false };
    reader.info().animation_control.is_some_and(|animation| animation.num_frames > 1)
}

fn is_animated_gif(file: &[u8]) -> Result<bool, gif::DecodingError> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut frames = options.read_info(file)?;
    frames.read_next_frame()?;
    Ok(frames.next_frame_info()?.is_some())
}

fn is_animated_webp(file: &[u8]) -> Result<bool, Message> {
    // Its EXIF tags come last, so the header is known only from the whole file.
    if (file.len() as u64) < u64::from(LE::read_u32(&file[4..])) + 8 {
        return Err(undecodable("it is cut short"));
    }
    let decoder = image::codecs::webp::WebPDecoder::new(Cursor::new(file)).map_err(undecodable)?;
    Ok(decoder.has_animation())
}

fn has_second_page(file: &[u8]) -> Result<bool, TiffError> {
    const IS_PREVIEW: u32 = 1;
    let mut pages = tiff::decoder::Decoder::new(Cursor::new(file))?;
    while pages.more_images() {
        match pages.next_image() {
            Ok(()) => {}
            Err(cut @ TiffError::IoError(_)) => return Err(cut),
            Err(_) => return Ok(true),
        }
        if pages.find_tag_unsigned(Tag::NewSubfileType)?.unwrap_or(0u32) & IS_PREVIEW == 0 {
            return Ok(true);
        }
    }
    Ok(false)
}
