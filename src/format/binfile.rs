//! Apache SINGA's binfile: `sg`, an optional key, and a value that is usually an `ImageRecord`.

use std::ops::Range;

use byteorder::{ByteOrder, LE};

use super::framing::{self, Frame, Framing};
use super::scan::Found;
use super::{Decoded, Details, Format, Layout, Plan, Scan, changed, encoded, preview};
use crate::error::Result;
use crate::label::Label;
use crate::limits;
use crate::message::{Message, msg};
use crate::sample::{Entry, Shape};
use crate::source::Input;

pub struct Binfile;

const MAGIC: &[u8] = b"sg";
const LONGEST_KEY: u64 = 1 << 16;
/// The most bytes that an `ImageRecord` needs before its pixels.
const FIELDS: usize = 24;

/// Where the value's length lies, given the first 12 bytes of a record.
fn value_length_offset(start: &[u8]) -> Option<u64> {
    match start {
        [b's', b'g', 0, _, ..] => Some(4),
        [b's', b'g', 1, _, length @ ..] if length.len() >= 8 => {
            Some(LE::read_u64(length)).filter(|&key| key <= LONGEST_KEY).map(|key| 12 + key)
        }
        _ => None,
    }
}

fn key_and_value(record: &[u8]) -> Option<(Option<&[u8]>, &[u8])> {
    let at = value_length_offset(record)? as usize;
    Some((record.get(12..at), record.get(at + 8..)?))
}

/// The fields of an `ImageRecord`. A derived decoder would need all the pixels to give the label.
#[derive(Default)]
struct Fields {
    shape: Vec<u64>,
    label: Option<i64>,
    pixels: Option<Range<usize>>,
    /// Whether it has a field that an `ImageRecord` has not.
    foreign: bool,
    /// `TensorProto` starts alike, but its third field is a number.
    tensor: bool,
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    prost::encoding::decode_varint(bytes).ok()
}

impl Fields {
    /// Reads a message of `length` bytes from its `start`; `None` if that is ill-formed or too short.
    fn parse(start: &[u8], length: usize) -> Option<Self> {
        let mut fields = Self::default();
        let mut position = 0;
        while position < length {
            let mut rest = start.get(position..)?;
            let (tag, number) = (varint(&mut rest)?, varint(&mut rest)?);
            position = start.len() - rest.len();
            let mut numbers = vec![number];
            if tag & 7 == 2 {
                let payload =
                    position..position.checked_add(number.try_into().ok()?).filter(|&end| end <= length)?;
                position = payload.end;
                if matches!(tag >> 3, 1 | 2) {
                    let mut packed = start.get(payload)?;
                    numbers = std::iter::from_fn(|| varint(&mut packed)).take(8).collect();
                } else if tag >> 3 == 3 {
                    fields.pixels = Some(payload);
                    continue;
                }
            } else if tag & 7 != 0 || tag >> 3 == 0 {
                return None;
            }
            match tag >> 3 {
                1 if fields.shape.len() < 8 => fields.shape.extend(numbers),
                2 => fields.label = fields.label.or(numbers.first().map(|&number| i64::from(number as i32))),
                3 => fields.tensor = true,
                _ => fields.foreign = true,
            }
        }
        Some(fields)
    }

    /// The shape of raw pixels and whether they are planar, if the stated shape fits them.
    fn raw_shape(&self) -> Option<(Shape, bool)> {
        let shape = match *self.shape {
            [height, width] => Shape::new(width, height, 1).map(|shape| (shape, false)),
            [first, middle, last] => Layout::shape_of([first, middle, last]),
            _ => None,
        };
        shape.filter(|(shape, _)| Some(shape.values()) == self.pixels.as_ref().map(Range::len))
    }
}

/// Whether a value that is no sound image shows that it was one: either its shape or its pixel
/// field still accounts for its length.
fn was_image(start: &[u8], length: usize) -> bool {
    let pixels_fit = (0..FIELDS.min(start.len())).any(|at| {
        let mut rest = &start[at + 1..];
        start[at] == 0x1A
            && varint(&mut rest)
                .is_some_and(|size| size > 0 && size == (length - (start.len() - rest.len())) as u64)
    });
    let (mut rest, mut sides) = (start, Vec::new());
    while let Some(after) = rest.strip_prefix(&[0x08]).filter(|_| sides.len() < 3) {
        rest = after;
        sides.extend(varint(&mut rest));
    }
    let values = sides.iter().fold(1, |product: u64, side| product.saturating_mul(*side));
    let shape_fits = sides.len() >= 2 && values <= length as u64 && length as u64 - values <= FIELDS as u64;
    let holds_jpeg = start.starts_with(&[0x08])
        && memchr::memmem::find(&start[..FIELDS.min(start.len())], &[0xFF, 0xD8, 0xFF]).is_some();
    pixels_fit || shape_fits || holds_jpeg
}

fn has_zeroed_fields(start: &[u8]) -> bool {
    matches!(start, [0x00 | 0x08 | 0x0A, ..]) && start.array_windows().any(|pair| *pair == [0, 0])
}

fn damaged_fields() -> Message {
    msg!("The record's image fields are damaged.")
}

/// Whether either of the first two records is an image.
fn starts_with_images(input: &mut Input) -> bool {
    let mut offset = 0;
    (0..2).any(|_| {
        let Frame::Record(length) = SAMPLES.frame(input, offset) else { return false };
        offset += length;
        matches!(SAMPLES.read(input, offset - length, length), Found::Image(..))
    })
}

/// The image in a value of `length` bytes, read from its `start`; `None` if it holds none.
fn image_in(start: &[u8], length: usize) -> std::result::Result<Option<(Shape, Label)>, Message> {
    let fields = match Fields::parse(start, length) {
        Some(fields @ Fields { pixels: Some(_), foreign: false, tensor: false, .. }) => fields,
        Some(Fields { pixels: None, tensor: true, .. }) => return Ok(None),
        _ if was_image(start, length) => return Err(damaged_fields()),
        _ => return Ok(None),
    };
    let pixels = start.get(fields.pixels.clone().unwrap_or_default().start..).unwrap_or_default();
    let shape = match (encoded::has_signature(pixels).then(|| encoded::header(pixels)), fields.raw_shape()) {
        (Some(Ok(header)), _) => header.shape,
        (_, Some((shape, _))) => shape,
        (Some(Err(why)), None) => return Err(why),
        (None, None) if fields.shape.is_empty() => return Ok(None),
        (None, None) => {
            return Err(msg!(
                "The record's pixels are no JPEG, and do not fit the shape {0}.",
                format!("{:?}", fields.shape)
            ));
        }
    };
    Ok(Some((shape, fields.label.map_or(Label::Absent, Label::number))))
}

struct Records {
    /// SINGA's ImageNet example stores the mean image like a sample.
    is_mean: bool,
    /// Whether the file starts with images, so that a value with zeroed fields was one too.
    holds_images: bool,
}

const SAMPLES: Records = Records { is_mean: false, holds_images: false };

impl Framing for Records {
    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        let start = input.bytes(offset, 12);
        if start.len() < 12 && MAGIC.starts_with(&start[..start.len().min(2)]) {
            return Frame::End;
        }
        let Some(at) = value_length_offset(start) else { return Frame::Junk };
        match input.array(offset + at).map(u64::from_le_bytes) {
            Some(length) if length <= limits::RECORD_BYTES => Frame::Record(at + 8 + length),
            Some(_) => Frame::Junk,
            None => Frame::End,
        }
    }

    fn read(&self, input: &mut Input, offset: u64, length: u64) -> Found {
        let Some(at) = value_length_offset(input.bytes(offset, 12)) else { return Found::changed() };
        let (value, length) = (offset + at + 8, length.saturating_sub(at + 8) as usize);
        let mut image = image_in(input.bytes(value, length.min(encoded::HEADER_BYTES)), length);
        if image.is_err() && length <= 2 * limits::IMAGE_BYTES {
            image = image_in(input.bytes(value, length), length);
        }
        match image {
            Ok(Some((shape, _))) if self.is_mean => Found::Other(Some(shape)),
            Ok(Some((shape, label))) => Found::Image(shape, label),
            Ok(None) if self.holds_images && has_zeroed_fields(input.bytes(value, length.min(FIELDS))) => {
                Found::unreadable(damaged_fields())
            }
            Ok(None) => Found::Other(None),
            Err(why) => Found::unreadable(why),
        }
    }

    /// Two grey pixels and a black edge spell an empty record.
    fn is_flimsy(&self, length: u64) -> bool {
        length == 12
    }
}

impl Format for Binfile {
    fn name(&self) -> &'static str {
        "binfile"
    }

    fn is_named(&self, name: &str) -> bool {
        name.ends_with(".bin")
    }

    fn recognise(&self, input: &mut Input) -> bool {
        framing::starts(&SAMPLES, input)
    }

    fn recognise_damaged(&self, input: &mut Input, reach: u64) -> bool {
        framing::occurs(&SAMPLES, input, reach)
    }

    fn scan(&self, input: &mut Input, plan: &Plan, scan: &mut Scan) -> Result<()> {
        let first = match SAMPLES.frame(input, 0) {
            Frame::Record(length) if !input.reaches(length + 1) => {
                key_and_value(input.bytes(0, length as usize))
            }
            _ => None,
        };
        let is_mean = first.is_some_and(|(key, _)| {
            plan.source.plain_name().ends_with("mean.bin")
                || key.is_some_and(|key| key.ends_with(b"mean.bin"))
        });
        if is_mean {
            scan.note(msg!("This is the set's mean image, not a sample."));
        }
        framing::walk(&Records { is_mean, holds_images: starts_with_images(input) }, input, 0, scan)
    }

    fn decode(&self, record: &[u8], _entry: &Entry, _layout: &Layout) -> Decoded {
        let (_, value) = key_and_value(record).ok_or_else(changed)?;
        let fields = Fields::parse(value, value.len()).ok_or_else(changed)?;
        let pixels = &value[fields.pixels.clone().ok_or_else(changed)?];
        match fields.raw_shape() {
            Some((shape, planar)) if !encoded::has_signature(pixels) || encoded::header(pixels).is_err() => {
                Layout { planar, ..Layout::default() }.decode(pixels, shape)
            }
            _ => encoded::decode(pixels),
        }
    }

    fn details(&self, record: &[u8]) -> Details {
        let (key, value) = key_and_value(record).unwrap_or_default();
        let is_image = matches!(image_in(value, value.len()), Ok(Some(_)));
        Details {
            key: key.map(|key| String::from_utf8_lossy(key).into_owned()),
            fields: (!is_image).then(|| ("value".to_owned(), preview(value))).into_iter().collect(),
            ..Details::default()
        }
    }

    fn has_keys(&self) -> bool {
        true
    }
}
