//! CASIA's isolated characters: a size, a tag, a width, a height, and grey pixels.

use byteorder::{ByteOrder, LE};

use super::framing::{self, Frame, Framing};
use super::scan::Found;
use super::{Decoded, Format, Layout, Plan, Scan, changed};
use crate::error::Result;
use crate::gbk::{self, Tag};
use crate::image::Image;
use crate::label::Label;
use crate::limits;
use crate::sample::{Entry, Shape};
use crate::source::Input;

/// `HEADER` is 10 for a GBK tag, and 12 for GNTX's Unicode code point.
pub struct Gnt<const HEADER: usize> {
    name: &'static str,
}

pub static GNT: Gnt<10> = Gnt { name: "gnt" };
pub static GNTX: Gnt<12> = Gnt { name: "gntx" };

/// One GNT record. `image` must be grey.
pub fn encode(tag: Tag, image: &Image, out: &mut Vec<u8>) {
    out.extend((10 + image.pixels.len() as u32).to_le_bytes());
    out.extend(tag);
    out.extend((image.width as u16).to_le_bytes());
    out.extend((image.height as u16).to_le_bytes());
    out.extend(&image.pixels);
}

/// The tag for `character`. A few have two, so that of the record it came from wins.
pub fn tag_for(character: char, original_record: &[u8]) -> Option<Tag> {
    let original =
        original_record.first_chunk().and_then(|header| Some((GNT.shape(header)?, [header[4], header[5]])));
    original
        .map(|(_, tag)| tag)
        .filter(|&tag| gbk::character(tag) == Some(character))
        .or_else(|| gbk::tag(character))
}

impl<const HEADER: usize> Gnt<HEADER> {
    /// The record's length by its size field, and by its width and height.
    fn lengths(header: &[u8; HEADER]) -> [u64; 2] {
        let area =
            u64::from(LE::read_u16(&header[HEADER - 4..])) * u64::from(LE::read_u16(&header[HEADER - 2..]));
        [LE::read_u32(header).into(), HEADER as u64 + area]
    }

    #[inline]
    fn shape(&self, header: &[u8; HEADER]) -> Option<Shape> {
        let [stated, computed] = Self::lengths(header);
        let side = |at: usize| LE::read_u16(&header[at..]).into();
        (stated == computed).then(|| Shape::new(side(HEADER - 4), side(HEADER - 2), 1))?
    }

    fn is_possible(length: u64) -> bool {
        length > HEADER as u64 && length <= (HEADER + limits::IMAGE_BYTES) as u64
    }
}

fn label(tag: &[u8]) -> Label {
    match *tag {
        [lead, trail] => gbk::label([lead, trail]),
        [0xFF, 0xFF, 0xFF, 0xFF] | [0xFF, 0xFF, 0, 0] => Label::Absent,
        _ => {
            let code = LE::read_u32(tag);
            char::from_u32(code).filter(|&c| gbk::is_public(c)).map_or(Label::Invalid(code), Label::Character)
        }
    }
}

impl<const HEADER: usize> Framing for Gnt<HEADER> {
    #[inline]
    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        let bytes = input.bytes(offset, HEADER);
        match bytes.try_into() {
            Ok(header) => self
                .shape(header)
                .map_or(Frame::Junk, |shape| Frame::Record((HEADER + shape.values()) as u64)),
            Err(_) if bytes.is_empty() => Frame::End,
            // Black pixels that were pushed out of the last record spell a size too, but no tag.
            Err(_)
                if matches!(bytes, [_, _, _, _, 1..=255, ..])
                    && Self::is_possible(LE::read_u32(bytes).into()) =>
            {
                Frame::End
            }
            Err(_) => Frame::Junk,
        }
    }

    fn read(&self, input: &mut Input, offset: u64, _length: u64) -> Found {
        let found = |header| Some(Found::Image(self.shape(&header)?, label(&header[4..HEADER - 4])));
        input.array(offset).and_then(found).unwrap_or_else(Found::changed)
    }

    fn remnants(&self, input: &mut Input, offset: u64) -> Vec<u64> {
        let lengths = input.array(offset).map(|header| Self::lengths(&header));
        lengths.into_iter().flatten().filter(|&length| Self::is_possible(length)).collect()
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

    fn scan(&self, input: &mut Input, _plan: &Plan, scan: &mut Scan) -> Result<()> {
        framing::walk(self, input, 0, scan)
    }

    fn decode(&self, record: &[u8], entry: &Entry, layout: &Layout) -> Decoded {
        match record.split_first_chunk() {
            Some((header, pixels)) if self.shape(header) == Some(entry.shape()) => {
                layout.decode(pixels, entry.shape())
            }
            _ => Err(changed()),
        }
    }

    fn is_casia(&self) -> bool {
        true
    }
}
