//! SINGA's `ImageRecord`, the protobuf message that most binfile values are.
//!
//! A 28 × 28 image of class 7 starts `08 1C 08 1C` (field 1, the shape), `10 07` (field 2, the label)
//! and `1A 90 06` (field 3, with 784 bytes of pixels). It is parsed by hand because a derived decoder
//! would need all the pixels before it gave the label.

use std::ops::Range;

use super::grey_jpeg;
use crate::format::encoded::{self, Payload};
use crate::format::layout::{ChannelOrder, PixelLayout, record_changed, shape_of_three};
use crate::format::reader::Decoded;
use crate::model::{Image, Label, Message, Shape, msg};

/// The most bytes that the fields need before the pixels.
pub const FIELD_BYTES: usize = 24;
/// More numbers than this in a list are not looked at.
const MOST_NUMBERS: usize = 8;

const SHAPE_FIELD: u64 = 1;
const LABEL_FIELD: u64 = 2;
const PIXEL_FIELD: u64 = 3;
/// Protobuf's wire types: a number, or a length and that many bytes.
const VARINT: u64 = 0;
const DELIMITED: u64 = 2;
/// The first byte of a field is its number and its wire type.
const SHAPE_TAG: u8 = 0x08;
const PACKED_SHAPE_TAG: u8 = 0x0A;
const PIXEL_TAG: u8 = 0x1A;

/// The image in a value of `length` bytes, read from its `start`; `None` if it holds none.
pub fn read(start: &[u8], length: usize) -> Result<Option<(Shape, Label)>, Message> {
    let fields = Fields::parse(start, length).unwrap_or_default();
    let pixels = match &fields.pixels {
        Some(pixels) if !fields.has_other_fields && !fields.is_tensor => pixels,
        None if fields.is_tensor => return Ok(None),
        _ if was_image(start, length) => return Err(damaged_fields()),
        _ => return Ok(None),
    };
    let pixels_start = start.get(pixels.start..).unwrap_or_default();
    let shape = match encoded::file_or_raw(pixels_start, fields.raw_shape())? {
        Some(Payload::File(header)) if fields.is_grey_in_colour(pixels_start, &header) => {
            header.shape.in_grey()
        }
        Some(Payload::File(header)) => header.shape,
        Some(Payload::Raw((shape, _))) => shape,
        None if fields.shape.is_empty() => return Ok(None),
        None => {
            let shape = format!("{:?}", fields.shape);
            return Err(msg!("The record's pixels are no JPEG, and do not fit the shape {0}.", shape));
        }
    };
    Ok(Some((shape, fields.label.map_or(Label::Absent, Label::number))))
}

pub fn decode(value: &[u8]) -> Decoded {
    let fields = Fields::parse(value, value.len()).ok_or_else(record_changed)?;
    let pixels = &value[fields.pixels.clone().ok_or_else(record_changed)?];
    match encoded::file_or_raw(pixels, fields.raw_shape())?.ok_or_else(record_changed)? {
        Payload::File(header) if fields.is_grey_in_colour(pixels, &header) => grey_jpeg::decode(pixels),
        Payload::File(_) => encoded::decode(pixels),
        Payload::Raw((shape, channel_order)) => {
            PixelLayout { channel_order, ..PixelLayout::default() }.decode(pixels, shape)
        }
    }
}

/// The image as version 1 of review files knew it, where that was another: a grey JPEG in blue.
pub fn version_1_image(value: &[u8]) -> Option<Image> {
    let file = &value[Fields::parse(value, value.len())?.pixels?];
    encoded::version_1_image(file).or_else(|| encoded::decode(file).ok())
}

pub fn damaged_fields() -> Message {
    msg!("The record's image fields are damaged.")
}

/// Whether the fields start with a shape or a zero, and have two zero bytes in a row.
pub fn has_zeroed_fields(start: &[u8]) -> bool {
    matches!(start, [0 | SHAPE_TAG | PACKED_SHAPE_TAG, ..])
        && start.array_windows().any(|pair| *pair == [0, 0])
}

#[derive(Default)]
struct Fields {
    shape: Vec<u64>,
    label: Option<i64>,
    /// Where the pixels lie in the value.
    pixels: Option<Range<usize>>,
    /// Whether it has a field that an `ImageRecord` has not.
    has_other_fields: bool,
    /// A `TensorProto` starts alike, but its third field is a number.
    is_tensor: bool,
}

impl Fields {
    /// Reads a message of `length` bytes from its `start`; `None` if that is ill-formed or too short.
    fn parse(start: &[u8], length: usize) -> Option<Self> {
        let mut fields = Self::default();
        let mut position = 0;
        while position < length {
            let mut rest = start.get(position..)?;
            let (tag, number) = (varint(&mut rest)?, varint(&mut rest)?);
            let (field, wire_type) = (tag >> 3, tag & 7);
            position = start.len() - rest.len();
            if wire_type == VARINT && field != 0 {
                fields.add_numbers(field, &[number]);
                continue;
            }
            let end = position.checked_add(number.try_into().ok()?)?;
            if wire_type != DELIMITED || end > length {
                return None;
            }
            match field {
                PIXEL_FIELD => fields.pixels = Some(position..end),
                SHAPE_FIELD | LABEL_FIELD => {
                    let mut packed = start.get(position..end)?;
                    let numbers: Vec<_> =
                        std::iter::from_fn(|| varint(&mut packed)).take(MOST_NUMBERS).collect();
                    fields.add_numbers(field, &numbers);
                }
                _ => fields.has_other_fields = true,
            }
            position = end;
        }
        Some(fields)
    }

    fn add_numbers(&mut self, field: u64, numbers: &[u64]) {
        match field {
            SHAPE_FIELD if self.shape.len() < MOST_NUMBERS => self.shape.extend(numbers),
            LABEL_FIELD => self.label = self.label.or(numbers.first().map(|&number| (number as i32).into())),
            PIXEL_FIELD => self.is_tensor = true,
            _ => self.has_other_fields = true,
        }
    }

    /// Whether the record states one channel, and holds a JPEG with three.
    fn is_grey_in_colour(&self, file: &[u8], header: &encoded::Header) -> bool {
        let is_grey = match *self.shape {
            [first, middle, last] => {
                shape_of_three([first, middle, last]).is_some_and(|(shape, _)| shape.channels() == 1)
            }
            _ => false,
        };
        is_grey && header.shape.channels() == 3 && file.starts_with(&[0xFF, 0xD8])
    }

    /// The stated shape, if the pixels are exactly as many as it needs.
    fn raw_shape(&self) -> Option<(Shape, ChannelOrder)> {
        let (shape, channel_order) = match *self.shape {
            [height, width] => (Shape::new(width, height, 1)?, ChannelOrder::Interleaved),
            [first, middle, last] => shape_of_three([first, middle, last])?,
            _ => return None,
        };
        (shape.values() == self.pixels.as_ref()?.len()).then_some((shape, channel_order))
    }
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    prost::encoding::decode_varint(bytes).ok()
}

/// Whether a value that is no sound image shows that it was one.
fn was_image(start: &[u8], length: usize) -> bool {
    let fields = &start[..FIELD_BYTES.min(start.len())];
    let holds_jpeg =
        start.starts_with(&[SHAPE_TAG]) && memchr::memmem::find(fields, &[0xFF, 0xD8, 0xFF]).is_some();
    holds_jpeg || pixel_field_fits(start, length) || shape_fits(start, length)
}

/// Whether a pixel field near the start reaches exactly to the end of the value.
fn pixel_field_fits(start: &[u8], length: usize) -> bool {
    for at in (0..FIELD_BYTES.min(start.len())).filter(|&at| start[at] == PIXEL_TAG) {
        let mut rest = &start[at + 1..];
        let Some(stated) = varint(&mut rest) else { continue };
        let pixels_start = start.len() - rest.len();
        if stated > 0 && stated == (length - pixels_start) as u64 {
            return true;
        }
    }
    false
}

/// Whether the value starts with a shape that accounts for nearly all its bytes.
fn shape_fits(mut start: &[u8], length: usize) -> bool {
    let mut sides = Vec::new();
    while sides.len() < 3
        && let Some(after_tag) = start.strip_prefix(&[SHAPE_TAG])
    {
        start = after_tag;
        sides.extend(varint(&mut start));
    }
    let values = sides.iter().fold(1, |product: u64, side| product.saturating_mul(*side));
    sides.len() >= 2 && (length as u64).checked_sub(values).is_some_and(|rest| rest <= FIELD_BYTES as u64)
}
