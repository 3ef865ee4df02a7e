//! PNG, JPEG and BMP files, whether on their own or inside a record.

use std::io::Cursor;

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use zune_core::colorspace::ColorSpace;
use zune_core::options::DecoderOptions;

use crate::model::{Image, Message, Shape, limits, msg};

/// Enough for the header of nearly every image file.
pub const HEADER_BYTES: usize = 2048;

pub struct Header {
    pub shape: Shape,
    /// Whether values have more than eight bits.
    pub has_deep_values: bool,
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

pub fn has_signature(file: &[u8]) -> bool {
    match image::guess_format(file) {
        // Two letters are too weak alone, so its reserved bytes must be zero as well.
        Ok(ImageFormat::Bmp) => file.get(6..10) == Some(&[0; 4]),
        format => matches!(format, Ok(ImageFormat::Png | ImageFormat::Jpeg)),
    }
}

fn undecodable(cause: impl ToString) -> Message {
    msg!("The image cannot be decoded: {0}", cause.to_string().trim())
}

fn decoder(file: &[u8]) -> Result<impl ImageDecoder, Message> {
    let format = image::guess_format(file).map_err(|_| msg!("It is not a PNG, JPEG or BMP image."))?;
    ImageReader::with_format(Cursor::new(file), format).into_decoder().map_err(undecodable)
}

/// Reads the header from the start of an image file.
pub fn header(file: &[u8]) -> Result<Header, Message> {
    let decoder = decoder(file)?;
    let (colour, (width, height)) = (decoder.color_type(), decoder.dimensions());
    let channels = if colour.has_alpha() { 4 } else { colour.channel_count() };
    let shape = Shape::new(width.into(), height.into(), channels.into())
        .ok_or_else(|| too_large(width.into(), height.into()))?;
    Ok(Header { shape, has_deep_values: colour.bytes_per_pixel() > colour.channel_count() })
}

pub fn too_large(width: u64, height: u64) -> Message {
    msg!(
        "An image of {0} × {1} is empty, or past the limits of {2} pixels a side and {3} bytes.",
        width,
        height,
        limits::IMAGE_SIDE,
        limits::IMAGE_BYTES
    )
}

pub fn decode(file: &[u8]) -> Result<Image, Message> {
    let shape = header(file)?.shape;
    let pixels = if file.starts_with(&[0xFF, 0xD8]) {
        decode_jpeg(file, shape)?
    } else {
        let image = DynamicImage::from_decoder(decoder(file)?).map_err(undecodable)?;
        match (image.color(), shape.channels()) {
            (ColorType::L8 | ColorType::Rgb8 | ColorType::Rgba8, _) => image.into_bytes(),
            (_, 1) => image.into_luma8().into_raw(),
            (_, 3) => image.into_rgb8().into_raw(),
            _ => image.into_rgba8().into_raw(),
        }
    };
    if pixels.len() != shape.values() {
        return Err(undecodable("its colour model is not supported"));
    }
    Ok(Image::new(shape, pixels))
}

/// `image` runs this decoder leniently, which fills a damaged JPEG with grey and says nothing.
fn decode_jpeg(file: &[u8], shape: Shape) -> Result<Vec<u8>, Message> {
    let last = |marker: u8| memchr::memmem::rfind(file, &[0xFF, marker]);
    let (end_of_image, start_of_scan) = (last(0xD9), last(0xDA));
    if end_of_image < start_of_scan {
        return Err(msg!("The JPEG is cut short."));
    }
    let colours = match shape.channels() {
        1 => ColorSpace::Luma,
        3 => ColorSpace::RGB,
        _ => ColorSpace::RGBA,
    };
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(limits::IMAGE_SIDE)
        .set_max_height(limits::IMAGE_SIDE)
        .jpeg_set_out_colorspace(colours);
    zune_jpeg::JpegDecoder::new_with_options(Cursor::new(file), options).decode().map_err(undecodable)
}
