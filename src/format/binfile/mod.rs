//! Apache SINGA's binfile. A record is `sg`, a flag, a spare byte, a key if the flag is 1, and a
//! value. The key and the value each start with a length of eight bytes.

mod grey_jpeg;
mod image_record;

use std::sync::Arc;

use byteorder::{ByteOrder, LE};

use super::encoded;
use super::framing::{self, Frame, Framing};
use super::layout::{PixelLayout, record_changed};
use super::opener::{Format, Opening};
use super::plan::PartPlan;
use super::reader::{Decoded, Details, Reader, Version1Reading};
use super::scan::{Found, Scan};
use super::text::preview;
use crate::model::{Entry, Label, Result, Topic, limits, msg};
use crate::source::{Input, Source};

pub struct Binfile;

const MAGIC: &[u8] = b"sg";
/// The magic, the flag, the spare byte and the first length.
const SHORTEST_RECORD: usize = 12;
const LONGEST_KEY: u64 = 1 << 16;

/// Where the value's length lies, given the first bytes of a record.
fn value_length_offset(start: &[u8]) -> Option<u64> {
    match start {
        [b's', b'g', 0, _, ..] => Some(4),
        [b's', b'g', 1, _, rest @ ..] if rest.len() >= 8 => {
            let key_length = LE::read_u64(rest);
            (key_length <= LONGEST_KEY).then(|| SHORTEST_RECORD as u64 + key_length)
        }
        _ => None,
    }
}

fn key_and_value(record: &[u8]) -> Option<(Option<&[u8]>, &[u8])> {
    let at = value_length_offset(record)? as usize;
    // Without a key, the range runs backwards and gives `None`.
    Some((record.get(SHORTEST_RECORD..at), record.get(at + 8..)?))
}

/// The records of one file, with what is known about the file as a whole.
#[derive(Default)]
struct BinfileFraming {
    /// SINGA's ImageNet example stores the mean image like a sample.
    is_mean: bool,
    /// Whether the file starts with images, so that a value with zeroed fields was one too.
    holds_images: bool,
}

impl Framing for BinfileFraming {
    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        let start = input.bytes(offset, SHORTEST_RECORD);
        if start.len() < SHORTEST_RECORD && MAGIC.starts_with(&start[..start.len().min(2)]) {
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
        let Some(at) = value_length_offset(input.bytes(offset, SHORTEST_RECORD)) else {
            return Found::changed();
        };
        let (value, length) = (offset + at + 8, length.saturating_sub(at + 8) as usize);
        // The start of the value is nearly always enough, which spares reading the pixels.
        let mut image = image_record::read(input.bytes(value, length.min(encoded::HEADER_BYTES)), length);
        if image.is_err() && length <= 2 * limits::IMAGE_BYTES {
            image = image_record::read(input.bytes(value, length), length);
        }
        match image {
            Ok(Some((shape, _))) if self.is_mean => Found::Other(Some(shape)),
            Ok(Some((shape, label))) => Found::Image(shape, label),
            Ok(None) => {
                let fields = input.bytes(value, length.min(image_record::FIELD_BYTES));
                if self.holds_images && image_record::has_zeroed_fields(fields) {
                    Found::unreadable(image_record::damaged_fields())
                } else {
                    Found::Other(None)
                }
            }
            Err(why) => Found::unreadable(why),
        }
    }

    /// A record with no key and an empty value is `73 67` and ten zero bytes. So is any pair of grey
    /// pixels with the values 115 and 103 that comes before a black background.
    fn is_easily_mistaken(&self, length: u64) -> bool {
        length == SHORTEST_RECORD as u64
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
        framing::starts(&BinfileFraming::default(), input)
    }

    fn recognise_damaged(&self, input: &mut Input, reach: u64) -> bool {
        framing::occurs(&BinfileFraming::default(), input, reach)
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        for file in files {
            opening.plans.push(PartPlan::new(self.name(), BinfileReader { file: file.clone() }));
        }
    }
}

struct BinfileReader {
    file: Arc<Source>,
}

impl Reader for BinfileReader {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.over_file(&self.file, |input, scan| {
            let first_label = label_of_first_image(input);
            let framing =
                BinfileFraming { is_mean: is_mean_file(input), holds_images: first_label.is_some() };
            if framing.is_mean {
                scan.note(msg!("This is the set's mean image, not a sample."));
            }
            if framing.holds_images && !framing.is_mean {
                scan.decide(Topic::Shape, msg!("the records"));
            }
            if first_label.is_some_and(|label| label != Label::Absent) && !framing.is_mean {
                scan.decide(Topic::Labels, msg!("the records"));
            }
            framing::walk(&framing, input, 0, scan)
        })
    }

    fn decode(&self, record: &[u8], _entry: &Entry, _layout: &PixelLayout) -> Decoded {
        let (_, value) = key_and_value(record).ok_or_else(record_changed)?;
        image_record::decode(value)
    }

    fn version_1_reading(&self, record: &[u8], _entry: &Entry, _layout: &PixelLayout) -> Version1Reading {
        let image = key_and_value(record).and_then(|(_, value)| image_record::version_1_image(value));
        Version1Reading { image, labels: Vec::new() }
    }

    fn details(&self, record: &[u8]) -> Details {
        let (key, value) = key_and_value(record).unwrap_or_default();
        let mut details =
            Details { key: key.map(|key| String::from_utf8_lossy(key).into_owned()), ..Details::default() };
        if !matches!(image_record::read(value, value.len()), Ok(Some(_))) {
            details.fields.push(("value".to_owned(), preview(value)));
        }
        details
    }

    fn has_keys(&self) -> bool {
        true
    }
}

/// Whether the file has one record, and the file's name or the record's key is `mean.bin`.
fn is_mean_file(input: &mut Input) -> bool {
    let Frame::Record(length) = BinfileFraming::default().frame(input, 0) else { return false };
    if !input.ends_by(length) {
        return false;
    }
    let is_named_mean = input.source().plain_name().ends_with("mean.bin");
    let Some((key, _)) = key_and_value(input.bytes(0, length as usize)) else { return false };
    is_named_mean || key.is_some_and(|key| key.ends_with(b"mean.bin"))
}

/// `None` if neither of the first two records is an image.
fn label_of_first_image(input: &mut Input) -> Option<Label> {
    let framing = BinfileFraming::default();
    let mut offset = 0;
    for _ in 0..2 {
        let Frame::Record(length) = framing.frame(input, offset) else { return None };
        if let Found::Image(_, label) = framing.read(input, offset, length) {
            return Some(label);
        }
        offset += length;
    }
    None
}
