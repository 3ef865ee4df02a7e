//! TFRecord files: records with checksums, each of which is usually a `tf.train.Example`.

mod features;
pub mod wire;

use std::cell::Cell;
use std::sync::Arc;

use byteorder::{ByteOrder, LE};

pub use features::TRANSCRIPT_KEY;

use super::encoded;
use super::framing::{self, Frame, Framing};
use super::layout::{NumberKind, PixelLayout, ValueRange, record_changed, square_note};
use super::opener::{Format, Opening};
use super::plan::PartPlan;
use super::reader::{Decoded, Details, Reader};
use super::scan::{Found, Scan};
use super::text::preview;
use crate::model::{Entry, FindingKind, Image, Result, Shape, limits, msg};
use crate::source::{Input, Source};
use features::StoredImage;
use wire::{Example, HEADER, TRAILER, masked_crc};

pub struct TfRecord;

/// The data of a record whose checksum holds.
fn checked_data(record: &[u8]) -> Option<&[u8]> {
    let (data, crc) = record.get(HEADER..)?.split_last_chunk()?;
    (masked_crc(data) == *crc).then_some(data)
}

/// Walks the records, and gathers what they say about the file as a whole.
#[derive(Default)]
struct ExampleFraming {
    float_range: Cell<Option<ValueRange>>,
    has_deep_values: Cell<bool>,
    has_assumed_square: Cell<bool>,
}

impl ExampleFraming {
    fn take_note_of(&self, image: &StoredImage) -> Shape {
        let raw = match image {
            StoredImage::File(_, header) => {
                self.has_deep_values.update(|before| before || header.has_deep_values);
                return header.shape;
            }
            StoredImage::Bytes(_, raw) => raw,
            StoredImage::Floats(values, raw) => {
                let range = self.float_range.get().unwrap_or(ValueRange::EMPTY);
                self.float_range.set(Some(range.including(values.iter().map(|&value| value.into()))));
                raw
            }
        };
        self.has_assumed_square.update(|before| before || raw.is_assumed);
        raw.shape
    }

    fn report_layout(&self, scan: &mut Scan) {
        if self.has_assumed_square.get() {
            scan.note(square_note());
        }
        match self.float_range.get() {
            Some(range) if range.needs_scaling(NumberKind::Float) => scan.scale(range),
            _ if self.has_deep_values.get() => scan.scale(ValueRange::SIXTEEN_BITS),
            _ => {}
        }
    }
}

impl Framing for ExampleFraming {
    const HAS_CHECKSUMS: bool = true;

    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        let Some(header) = input.array::<HEADER>(offset) else { return Frame::End };
        let length = LE::read_u64(&header);
        // The first two tests spare a checksum at every byte of junk or zeros.
        if length > limits::RECORD_BYTES || header == [0; HEADER] || masked_crc(&header[..8]) != header[8..] {
            return Frame::Junk;
        }
        Frame::Record((HEADER + TRAILER) as u64 + length)
    }

    fn read(&self, input: &mut Input, offset: u64, length: u64) -> Found {
        let Some(data) = checked_data(input.bytes(offset, length as usize)) else {
            return Found::Broken(FindingKind::Checksum, msg!("The record's checksum fails."));
        };
        let Some(example) = Example::parse(data) else { return Found::Other(None) };
        match features::image_in(&example) {
            Ok(Some(image)) => Found::Image(self.take_note_of(&image), features::label_in(&example)),
            Ok(None) => Found::Other(None),
            Err(why) => Found::unreadable(why),
        }
    }

    fn accept(&self, scan: &mut Scan, offset: u64, length: u64, found: Found) {
        // Floats cannot be shown until the range of the whole file is known.
        scan.holds_records = self.float_range.get().is_some();
        scan.record(offset, length, found);
    }
}

impl Format for TfRecord {
    fn name(&self) -> &'static str {
        "tfrecord"
    }

    fn is_named(&self, name: &str) -> bool {
        let has_suffix = name.contains(".tfrec") && !name.ends_with("index") && !name.ends_with("idx");
        let is_shard = name.rsplit_once("-of-").is_some_and(|(_, count)| count.parse::<u32>().is_ok());
        let is_checkpoint = name.contains(".data-");
        has_suffix || is_shard && !is_checkpoint
    }

    fn recognise(&self, input: &mut Input) -> bool {
        framing::starts(&ExampleFraming::default(), input)
    }

    fn recognise_damaged(&self, input: &mut Input, reach: u64) -> bool {
        framing::occurs(&ExampleFraming::default(), input, reach)
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        for file in files {
            opening.plans.push(PartPlan::new(self.name(), TfRecordReader { file: file.clone() }));
        }
    }
}

struct TfRecordReader {
    file: Arc<Source>,
}

impl Reader for TfRecordReader {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.over_file(&self.file, |input, scan| {
            let framing = ExampleFraming::default();
            let outcome = framing::walk(&framing, input, 0, scan);
            // Also after a refusal, because the records before it are kept.
            framing.report_layout(scan);
            outcome
        })
    }

    fn decode(&self, record: &[u8], _entry: &Entry, layout: &PixelLayout) -> Decoded {
        let example = checked_data(record).and_then(Example::parse).ok_or_else(record_changed)?;
        match features::image_in(&example)?.ok_or_else(record_changed)? {
            StoredImage::File(file, _) => encoded::decode(file),
            StoredImage::Bytes(bytes, raw) => Ok(Image::new(raw.shape, bytes.to_vec())),
            StoredImage::Floats(values, raw) => {
                Ok(Image::new(raw.shape, values.iter().map(|&value| layout.byte(value.into())).collect()))
            }
        }
    }

    fn details(&self, record: &[u8]) -> Details {
        let data = checked_data(record).unwrap_or_default();
        let mut fields: Vec<_> = match Example::parse(data) {
            Some(example) => {
                example.features().map(|(key, values)| (key.to_owned(), features::summary(values))).collect()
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
