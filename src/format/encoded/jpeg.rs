//! Decodes a JPEG strictly. `image` runs the same decoder leniently, which fills a damaged JPEG with
//! grey and says nothing.

use std::io::Cursor;

use zune_core::colorspace::ColorSpace;
use zune_core::options::DecoderOptions;

use super::fault::undecodable;
use crate::model::{Message, limits, msg};

const START_OF_IMAGE: u8 = 0xD8;
const END_OF_IMAGE: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;

pub fn decode(file: &[u8], channels: usize) -> Result<Vec<u8>, Message> {
    let segments = segments_only(file).ok_or_else(|| msg!("The JPEG is cut short."))?;
    let colours = match channels {
        1 => ColorSpace::Luma,
        3 => ColorSpace::RGB,
        _ => ColorSpace::RGBA,
    };
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(limits::IMAGE_SIDE)
        .set_max_height(limits::IMAGE_SIDE)
        .jpeg_set_out_colorspace(colours);
    zune_jpeg::JpegDecoder::new_with_options(Cursor::new(segments), options).decode().map_err(undecodable)
}

/// The file without the harmless bytes that cameras and scanners leave between its segments and
/// after its end. `None` if it has no end.
///
/// A segment is `FF`, a marker, and a length that counts itself. The pixels follow a scan's segment,
/// and reach to the next marker.
fn segments_only(file: &[u8]) -> Option<Vec<u8>> {
    let mut kept = Vec::with_capacity(file.len());
    let mut position = 0;
    loop {
        let start = next_marker(file, position)?;
        let marker = file[start + 1];
        position = start + 2;
        if marker != START_OF_IMAGE && marker != END_OF_IMAGE {
            position += usize::from(u16::from_be_bytes(*file[position..].first_chunk()?));
        }
        if marker == START_OF_SCAN {
            position = next_marker(file, position)?;
        }
        kept.extend_from_slice(file.get(start..position)?);
        if marker == END_OF_IMAGE {
            return Some(kept);
        }
    }
}

/// `FF 00` is a byte of pixels, `FF FF` is padding, and `FF D0` to `FF D7` lie within a scan.
fn next_marker(file: &[u8], from: usize) -> Option<usize> {
    let mut candidates = memchr::memchr_iter(0xFF, file.get(from..)?).map(|at| from + at);
    candidates.find(|at| !matches!(file.get(at + 1), None | Some(0 | 0xFF | 0xD0..=0xD7)))
}
