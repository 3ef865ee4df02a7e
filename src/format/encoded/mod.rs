//! Image files, whether on their own or inside a record: PNG, JPEG, BMP, TIFF, WebP, GIF and PNM.

mod fault;
mod frames;
mod jpeg;
mod narrow_tiff;
mod palette;

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader};

use crate::model::{Image, Message, Shape, msg};
pub use fault::too_large;
use fault::undecodable;
use narrow_tiff::NarrowTiff;

/// The suffixes of the image files that can be read.
pub const SUFFIXES: &[&str] =
    &["png", "jpg", "jpeg", "jfif", "bmp", "tif", "tiff", "webp", "gif", "pbm", "pgm", "ppm", "pnm", "pam"];

/// Enough for the header of nearly every image file.
pub const HEADER_BYTES: usize = 2048;

pub struct Header {
    /// That of the upright image.
    pub shape: Shape,
    /// Whether values have more than eight bits.
    pub has_deep_values: bool,
    /// Whether pages or frames follow the first, which alone is read.
    pub has_more_frames: bool,
    /// How the stored image must be turned to stand upright.
    orientation: Orientation,
}

impl Header {
    /// Whether the file asks for its image to be turned or mirrored.
    pub fn is_turned(&self) -> bool {
        self.orientation != Orientation::NoTransforms
    }
}

/// How a record holds its image.
pub enum Payload<Raw> {
    File(Header),
    /// As raw values, with whatever the caller knows about them.
    Raw(Raw),
}

/// Tells an image file from raw pixels. `raw` is given if the bytes are as many as raw pixels would be.
///
/// Raw pixels can start like a JPEG, so a bad header is an error only if nothing else explains it.
pub fn file_or_raw<Raw>(bytes: &[u8], raw: Option<Raw>) -> Result<Option<Payload<Raw>>, Message> {
    if has_signature(bytes) {
        match header(bytes) {
            Ok(header) => return Ok(Some(Payload::File(header))),
            Err(why) if raw.is_none() => return Err(why),
            Err(_) => {}
        }
    }
    Ok(raw.map(Payload::Raw))
}

/// Whether a lower-case name is that of an image file.
pub fn is_named(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, suffix)| SUFFIXES.contains(&suffix))
}

pub fn has_signature(file: &[u8]) -> bool {
    // Two letters are too weak alone, so for BMP and PNM the bytes after them must fit as well.
    match format_of(file) {
        Some(ImageFormat::Bmp) => file.get(6..10) == Some(&[0; 4]),
        Some(ImageFormat::Pnm) => continues_like_pnm(&file[2..]),
        format => format.is_some(),
    }
}

/// After `P5` come white space and then a comment, or the width and the height.
fn continues_like_pnm(rest: &[u8]) -> bool {
    let mut words = rest.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
    let is_header = match words.next() {
        Some([b'#', ..] | b"WIDTH") => true,
        Some(width) => is_number(width) && words.next().is_some_and(is_number),
        None => false,
    };
    is_header && rest[0].is_ascii_whitespace()
}

fn format_of(file: &[u8]) -> Option<ImageFormat> {
    let is_big_tiff = file.starts_with(b"II+\0\x08\0") || file.starts_with(b"MM\0+\0\x08");
    if is_big_tiff {
        return Some(ImageFormat::Tiff);
    }
    image::guess_format(file).ok().filter(ImageFormat::reading_enabled)
}

fn required_format(file: &[u8]) -> Result<ImageFormat, Message> {
    format_of(file).ok_or_else(|| msg!("It is not a PNG, JPEG, BMP, TIFF, WebP, GIF or PNM image."))
}

fn decoder(file: &[u8], format: ImageFormat) -> Result<Box<dyn ImageDecoder + '_>, Message> {
    if format == ImageFormat::Tiff
        && let Some(narrow) = NarrowTiff::open(file).map_err(undecodable)?
    {
        return Ok(Box::new(narrow));
    }
    Ok(Box::new(ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(undecodable)?))
}

/// Reads the header from the start of an image file. It fails if it needs more of the file.
pub fn header(file: &[u8]) -> Result<Header, Message> {
    let format = required_format(file)?;
    let has_more_frames = frames::has_more(file, format)?;
    let mut decoder = decoder(file, format)?;
    let (colour, (width, height)) = (decoder.color_type(), decoder.dimensions());
    let channels = palette::channels(file, format).unwrap_or_else(|| channels_of(colour));
    let stored = Shape::new(width.into(), height.into(), channels.into())
        .ok_or_else(|| too_large(width.into(), height.into()))?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok(Header {
        shape: turned(stored, orientation),
        has_deep_values: colour.bytes_per_pixel() > colour.channel_count(),
        has_more_frames,
        orientation,
    })
}

fn channels_of(colour: ColorType) -> u8 {
    if colour.has_alpha() { 4 } else { colour.channel_count() }
}

fn turned(shape: Shape, orientation: Orientation) -> Shape {
    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    match orientation {
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => shape.transposed(),
        _ => shape,
    }
}

/// The upright image, with the shape that its [`header`] gives.
pub fn decode(file: &[u8]) -> Result<Image, Message> {
    let header = header(file)?;
    decode_with_channels(file, &header, header.shape.channels())
}

/// The brightness that a JPEG stores. It has every pixel, while the colours are often stored at half size.
pub fn decode_jpeg_brightness(file: &[u8]) -> Result<Image, Message> {
    decode_with_channels(file, &header(file)?, 1)
}

/// The image as version 1 of review files knew it: not turned, and in colour if it has a palette.
pub fn version_1_image(file: &[u8]) -> Option<Image> {
    let header = header(file).ok()?;
    let channels = channels_of(decoder(file, format_of(file)?).ok()?.color_type()).into();
    if !header.is_turned() && channels == header.shape.channels() {
        return None;
    }
    decode_as_stored(file, &header, channels).ok()
}

fn decode_with_channels(file: &[u8], header: &Header, channels: usize) -> Result<Image, Message> {
    let stored = decode_as_stored(file, header, channels)?;
    if !header.is_turned() {
        return Ok(stored);
    }
    let (width, height) = (stored.width as u32, stored.height as u32);
    let image = match channels {
        1 => ImageBuffer::from_raw(width, height, stored.pixels).map(DynamicImage::ImageLuma8),
        3 => ImageBuffer::from_raw(width, height, stored.pixels).map(DynamicImage::ImageRgb8),
        _ => ImageBuffer::from_raw(width, height, stored.pixels).map(DynamicImage::ImageRgba8),
    };
    let mut image = image.expect("an image has as many values as its size needs");
    image.apply_orientation(header.orientation);
    Ok(Image { channels, ..Image::new(header.shape, image.into_bytes()) })
}

fn decode_as_stored(file: &[u8], header: &Header, channels: usize) -> Result<Image, Message> {
    let pixels = match required_format(file)? {
        ImageFormat::Jpeg => jpeg::decode(file, channels)?,
        format => {
            bytes_of(DynamicImage::from_decoder(decoder(file, format)?).map_err(undecodable)?, channels)
        }
    };
    let image = Image { channels, ..Image::new(turned(header.shape, header.orientation), pixels) };
    if image.pixels.len() != image.width * image.height * channels {
        return Err(undecodable("its colour model is not supported"));
    }
    Ok(image)
}

fn bytes_of(image: DynamicImage, channels: usize) -> Vec<u8> {
    match (image.color(), channels) {
        // The palette is grey, so any one colour will do.
        (colour @ (ColorType::Rgb8 | ColorType::Rgba8), 1) => {
            image.as_bytes().iter().step_by(colour.channel_count().into()).copied().collect()
        }
        (_, 1) => image.into_luma8().into_raw(),
        (_, 3) => image.into_rgb8().into_raw(),
        _ => image.into_rgba8().into_raw(),
    }
}
