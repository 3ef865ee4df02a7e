//! CASIA's isolated characters: a size, a tag, a width, a height, and grey pixels.
//!
//! A 2 × 3 啊 is `10 00 00 00`, `B0 A1`, `02 00`, `03 00` and six pixels: 16 bytes in all. GNTX is
//! the same with a tag of four bytes, which is a Unicode code point.

use std::sync::Arc;

use byteorder::{ByteOrder, LE};

use super::casia;
use super::framing::{self, Frame, Framing};
use super::layout::{PixelLayout, record_changed};
use super::opener::{Format, Opening};
use super::reader::{Decoded, Reader};
use super::scan::{Found, Scan};
use crate::model::gbk::{self, Tag};
use crate::model::{Entry, Image, Label, Result, Shape, limits, msg};
use crate::source::{Input, Source};

/// `HEADER` is the length of a record's header.
#[derive(Clone, Copy)]
pub struct Gnt<const HEADER: usize> {
    name: &'static str,
}

pub static GNT: Gnt<10> = Gnt { name: "gnt" };
pub static GNTX: Gnt<12> = Gnt { name: "gntx" };

/// Appends one GNT record. `image` must be grey.
pub fn encode(tag: Tag, image: &Image, out: &mut Vec<u8>) {
    out.extend((10 + image.pixels.len() as u32).to_le_bytes());
    out.extend(tag);
    out.extend((image.width as u16).to_le_bytes());
    out.extend((image.height as u16).to_le_bytes());
    out.extend(&image.pixels);
}

/// The tag for `character`. A few have two, so that of the GNT record it came from wins.
pub fn tag_for(character: char, original_record: &[u8]) -> Option<Tag> {
    if let Some(header) = original_record.first_chunk()
        && GNT.shape(header).is_some()
    {
        let original_tag = [header[4], header[5]];
        if gbk::character(original_tag) == Some(character) {
            return Some(original_tag);
        }
    }
    gbk::tag(character)
}

impl<const HEADER: usize> Gnt<HEADER> {
    fn width_and_height(header: &[u8; HEADER]) -> (u64, u64) {
        (LE::read_u16(&header[HEADER - 4..]).into(), LE::read_u16(&header[HEADER - 2..]).into())
    }

    /// The record's length by its size field, and by its width and height.
    fn lengths(header: &[u8; HEADER]) -> [u64; 2] {
        let (width, height) = Self::width_and_height(header);
        [LE::read_u32(header).into(), HEADER as u64 + width * height]
    }

    /// `None` unless the header agrees with itself.
    #[inline]
    fn shape(&self, header: &[u8; HEADER]) -> Option<Shape> {
        let [stated, computed] = Self::lengths(header);
        if stated != computed {
            return None;
        }
        let (width, height) = Self::width_and_height(header);
        Shape::new(width, height, 1)
    }

    fn is_possible_length(length: u64) -> bool {
        length > HEADER as u64 && length <= limits::RECORD_BYTES
    }

    /// Whether the last few bytes of a file start like a header. They may instead be pixels that an
    /// insertion pushed out of the last record. A grey pixel and black ones, `80 00 00 00 00`, read as
    /// the size 128, but a tag never starts with 0.
    fn is_cut_header(bytes: &[u8]) -> bool {
        matches!(bytes, [_, _, _, _, 1..=255, ..]) && Self::is_possible_length(LE::read_u32(bytes).into())
    }
}

fn label(tag: &[u8]) -> Label {
    match *tag {
        [lead, trail] => gbk::label([lead, trail]),
        [0xFF, 0xFF, 0xFF, 0xFF] | [0xFF, 0xFF, 0, 0] => Label::Absent,
        _ => {
            let code = LE::read_u32(tag);
            match char::from_u32(code) {
                Some(character) if gbk::is_public(character) => Label::Character(character),
                _ => Label::Invalid(code),
            }
        }
    }
}

impl<const HEADER: usize> Framing for Gnt<HEADER> {
    #[inline]
    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        let bytes = input.bytes(offset, HEADER);
        let Ok(header) = bytes.try_into() else {
            return if bytes.is_empty() || Self::is_cut_header(bytes) { Frame::End } else { Frame::Junk };
        };
        match self.shape(header) {
            Some(shape) => Frame::Record((HEADER + shape.values()) as u64),
            None => Frame::Junk,
        }
    }

    fn read(&self, input: &mut Input, offset: u64, _length: u64) -> Found {
        if let Some(header) = input.array(offset)
            && let Some(shape) = self.shape(&header)
        {
            return Found::Image(shape, label(&header[4..HEADER - 4]));
        }
        Found::changed()
    }

    fn lengths_in_damaged_header(&self, input: &mut Input, offset: u64) -> Vec<u64> {
        let Some(header) = input.array(offset) else { return Vec::new() };
        Self::lengths(&header).into_iter().filter(|&length| Self::is_possible_length(length)).collect()
    }
}

impl<const HEADER: usize> Format for Gnt<HEADER> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn is_named(&self, name: &str) -> bool {
        name.rsplit_once('.').is_some_and(|(_, suffix)| suffix == self.name)
    }

    fn recognise(&self, input: &mut Input) -> bool {
        framing::starts(self, input)
    }

    fn recognise_damaged(&self, input: &mut Input, reach: u64) -> bool {
        framing::occurs(self, input, reach)
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        for file in files {
            opening.plans.push(casia::plan(
                self.name,
                GntReader { format: *self, file: file.clone() },
                msg!("the records"),
            ));
        }
    }
}

struct GntReader<const HEADER: usize> {
    format: Gnt<HEADER>,
    file: Arc<Source>,
}

impl<const HEADER: usize> Reader for GntReader<HEADER> {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.over_file(&self.file, |input, scan| framing::walk(&self.format, input, 0, scan))
    }

    fn decode(&self, record: &[u8], entry: &Entry, layout: &PixelLayout) -> Decoded {
        match record.split_first_chunk() {
            Some((header, pixels)) if self.format.shape(header) == Some(entry.shape()) => {
                layout.decode(pixels, entry.shape())
            }
            _ => Err(record_changed()),
        }
    }
}
