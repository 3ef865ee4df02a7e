//! TFRecord files, and the many ways in which an `Example` holds an image.

pub mod wire;

use std::cell::Cell;

use byteorder::{ByteOrder, LE};

use super::framing::{self, Frame, Framing};
use super::layout::{Kind, Span};
use super::scan::Found;
use super::{Decoded, Details, Format, Layout, Plan, Scan, changed, encoded, preview};
use crate::error::Result;
use crate::finding::FindingKind;
use crate::image::Image;
use crate::label::Label;
use crate::limits;
use crate::message::{Message, msg};
use crate::sample::{Entry, Shape};
use crate::source::Input;
use wire::{Example, HEADER, TRAILER, Values, masked_crc};

pub struct TfRecord;

const IMAGE_KEYS: &[&str] = &["image/encoded", "image", "image_raw", "image/floats", "img_raw"];
const CLASS_KEYS: &[&str] = &["image/class/label", "image/class", "label"];
/// Holds a line's transcript, in our own exports.
pub const TRANSCRIPT_KEY: &str = "transcript";

enum Pixels<'a> {
    File(&'a [u8], encoded::Header),
    Bytes(&'a [u8]),
    Floats(&'a [f32]),
}

struct Picture<'a> {
    pixels: Pixels<'a>,
    shape: Shape,
    assumed_square: bool,
}

fn integer(example: &Example, keys: &[&str]) -> Option<i64> {
    example.find(keys).find_map(|values| match values {
        Values::Integers(list) if list.items.len() == 1 => Some(list.items[0]),
        _ => None,
    })
}

fn bytes<'a>(example: &'a Example, keys: &[&str]) -> Option<&'a [u8]> {
    example.find(keys).find_map(|values| match values {
        Values::Bytes(list) if list.items.len() == 1 => Some(&list.items[0][..]),
        _ => None,
    })
}

/// The shape of `count` raw values, and whether it had to be assumed.
fn raw_shape(example: &Example, count: usize) -> Option<(Shape, bool)> {
    let size = |keys: &[&str]| integer(example, keys).map(|number| number as u64);
    let (count, depth) = (count as u64, size(&["depth", "image/depth", "image/channels", "channels"]));
    let (shape, assumed) = match (size(&["width", "image/width"]), size(&["height", "image/height"])) {
        (Some(width), Some(height)) => {
            (Shape::new(width, height, count.checked_div(width.checked_mul(height)?)?)?, false)
        }
        (None, None) => (Layout::square_of(count)?, true),
        _ => return None,
    };
    let fits = shape.values() as u64 == count && depth.is_none_or(|depth| depth == shape.channels() as u64);
    fits.then_some((shape, assumed))
}

fn picture(example: &Example) -> std::result::Result<Option<Picture<'_>>, Message> {
    let raw = |pixels, count| {
        raw_shape(example, count).map(|(shape, assumed_square)| Picture { pixels, shape, assumed_square })
    };
    let Some(stored) = bytes(example, IMAGE_KEYS) else {
        return Ok(example.find(IMAGE_KEYS).find_map(|values| match values {
            Values::Floats(list) => raw(Pixels::Floats(&list.items), list.items.len()),
            _ => None,
        }));
    };
    // Raw pixels can start like a JPEG, so a bad header counts only if nothing else explains them.
    match (
        encoded::has_signature(stored).then(|| encoded::header(stored)),
        raw(Pixels::Bytes(stored), stored.len()),
    ) {
        (Some(Ok(header)), _) => Ok(Some(Picture {
            shape: header.shape,
            pixels: Pixels::File(stored, header),
            assumed_square: false,
        })),
        (Some(Err(why)), None) => Err(why),
        (_, raw) => Ok(raw),
    }
}

fn label(example: &Example) -> Label {
    let text = |keys| bytes(example, keys).map(String::from_utf8_lossy);
    if let Some(transcript) = text(&[TRANSCRIPT_KEY]) {
        return Label::line(&transcript);
    }
    let one_byte = bytes(example, &["label_raw"]).filter(|raw| raw.len() == 1).map(|raw| raw[0].into());
    match (
        integer(example, CLASS_KEYS).or(one_byte),
        text(&["image/class/text"]).or_else(|| text(CLASS_KEYS)),
    ) {
        (Some(number), name) => Label::named_number(number, &name.unwrap_or_default()),
        (None, name) => Label::from_text(&name.unwrap_or_default()),
    }
}

/// The data of a record whose checksum holds.
fn data(record: &[u8]) -> Option<&[u8]> {
    let (data, crc) = record.get(HEADER..)?.split_last_chunk()?;
    (masked_crc(data) == *crc).then_some(data)
}

/// Gathers what the records say about the file as they are read.
#[derive(Default)]
struct Records {
    floats: Cell<Option<Span>>,
    deep: Cell<bool>,
    assumed_square: Cell<bool>,
}

impl Framing for Records {
    const PROVEN: bool = true;

    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        let Some(header) = input.array::<HEADER>(offset) else { return Frame::End };
        let length = LE::read_u64(&header);
        // The first two tests spare a checksum at every byte of junk or zeros.
        match length <= limits::RECORD_BYTES
            && header != [0; HEADER]
            && masked_crc(&header[..8]) == header[8..]
        {
            true => Frame::Record((HEADER + TRAILER) as u64 + length),
            false => Frame::Junk,
        }
    }

    fn read(&self, input: &mut Input, offset: u64, length: u64) -> Found {
        let Some(data) = data(input.bytes(offset, length as usize)) else {
            return Found::Broken(FindingKind::Checksum, msg!("The record's checksum fails."));
        };
        let Some(example) = Example::parse(data) else { return Found::Other(None) };
        let picture = match picture(&example) {
            Ok(Some(picture)) => picture,
            Ok(None) => return Found::Other(None),
            Err(why) => return Found::unreadable(why),
        };
        self.assumed_square.update(|assumed| assumed || picture.assumed_square);
        match picture.pixels {
            Pixels::Floats(values) => {
                self.floats.update(|span| {
                    Some(span.unwrap_or(Span::EMPTY).including(values.iter().map(|&value| value.into())))
                });
            }
            Pixels::File(_, header) => self.deep.update(|deep| deep || header.deep),
            Pixels::Bytes(_) => {}
        }
        Found::Image(picture.shape, label(&example))
    }

    fn accept(&self, scan: &mut Scan, offset: u64, length: u64, found: Found) {
        scan.hold = self.floats.get().is_some();
        scan.record(offset, length, found);
    }
}

impl Format for TfRecord {
    fn name(&self) -> &'static str {
        "tfrecord"
    }

    fn is_named(&self, name: &str) -> bool {
        let is_shard = name.rsplit_once("-of-").is_some_and(|(_, count)| count.parse::<u32>().is_ok());
        name.contains(".tfrec") && !name.ends_with("index") && !name.ends_with("idx")
            || is_shard && !name.contains(".data-")
    }

    fn recognise(&self, input: &mut Input) -> bool {
        framing::starts(&Records::default(), input)
    }

    fn recognise_damaged(&self, input: &mut Input, reach: u64) -> bool {
        framing::occurs(&Records::default(), input, reach)
    }

    fn scan(&self, input: &mut Input, _plan: &Plan, scan: &mut Scan) -> Result<()> {
        let records = Records::default();
        let walked = framing::walk(&records, input, 0, scan);
        if records.assumed_square.get() {
            scan.note(msg!("The file gives no image size, so the square that fits exactly is assumed."));
        }
        let floats = records.floats.get().and_then(|span| span.if_scaled(Kind::Float));
        scan.scale(floats.or(records.deep.get().then_some(Span::SIXTEEN_BITS)));
        walked
    }

    fn decode(&self, record: &[u8], _entry: &Entry, layout: &Layout) -> Decoded {
        let example = data(record).and_then(Example::parse).ok_or_else(changed)?;
        let Picture { pixels, shape, .. } = picture(&example)?.ok_or_else(changed)?;
        let pixels = match pixels {
            Pixels::File(file, _) => return encoded::decode(file),
            Pixels::Bytes(bytes) => bytes.to_vec(),
            Pixels::Floats(values) => values.iter().map(|&value| layout.byte(value.into())).collect(),
        };
        Ok(Image { width: shape.width(), height: shape.height(), channels: shape.channels(), pixels })
    }

    fn details(&self, record: &[u8]) -> Details {
        let data = data(record).unwrap_or_default();
        let mut fields: Vec<_> = match Example::parse(data) {
            Some(example) => {
                example.features().map(|(key, values)| (key.to_owned(), summary(values))).collect()
            }
            None => vec![("value".to_owned(), preview(data))],
        };
        fields.sort();
        Details { fields, ..Details::default() }
    }

    fn has_checksums(&self) -> bool {
        true
    }
}

fn summary(values: &Values) -> String {
    fn listed<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
        let start = items.iter().take(8).map(show).collect::<Vec<_>>().join(", ");
        if items.len() > 8 { format!("{start}, … ({})", items.len()) } else { start }
    }
    match values {
        Values::Bytes(list) => listed(&list.items, |bytes| preview(bytes)),
        Values::Floats(list) => listed(&list.items, f32::to_string),
        Values::Integers(list) => listed(&list.items, i64::to_string),
    }
}
