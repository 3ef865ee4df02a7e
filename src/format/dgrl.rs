//! CASIA's pages of text. After the page's header, each line is a record: the number of characters,
//! a tag for each, the line's top, left, height and width, and its pixels.

use std::sync::Arc;

use byteorder::{ByteOrder, LE};

use super::casia;
use super::framing::{self, Frame, Framing};
use super::layout::{PixelLayout, record_changed};
use super::opener::{Format, Opening};
use super::reader::{Decoded, Reader};
use super::scan::{Found, Scan};
use crate::model::{Entry, FindingKind, Label, Result, Shape, gbk, msg, refuse};
use crate::source::{Input, Source};

pub struct Dgrl;

const MOST_CHARACTERS: u32 = 1000;
/// No page is this many pixels across.
const PAGE_LIMIT: u32 = 1 << 15;

impl Format for Dgrl {
    fn name(&self) -> &'static str {
        "dgrl"
    }

    fn is_named(&self, name: &str) -> bool {
        name.ends_with(".dgrl") || name.ends_with(".dgr")
    }

    fn recognise(&self, input: &mut Input) -> bool {
        matches!(input.bytes(4, 5), b"DGR\0\0" | b"DGRL\0")
    }

    fn recognise_damaged(&self, input: &mut Input, reach: u64) -> bool {
        // A line's header alone is too weak a sign.
        input.source().plain_name().ends_with(".dgrl") && framing::occurs(&USUAL_LINES, input, reach)
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        for file in files {
            opening.plans.push(casia::plan(
                self.name(),
                DgrlReader { file: file.clone() },
                msg!("the records"),
            ));
        }
    }
}

struct DgrlReader {
    file: Arc<Source>,
}

impl Reader for DgrlReader {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.over_file(&self.file, find_lines)
    }

    fn decode(&self, record: &[u8], entry: &Entry, layout: &PixelLayout) -> Decoded {
        let pixels_start = record.len().checked_sub(entry.shape().values()).ok_or_else(record_changed)?;
        layout.decode(&record[pixels_start..], entry.shape())
    }
}

fn find_lines(input: &mut Input, scan: &mut Scan) -> Result<()> {
    let Some(page) = PageHeader::read(input) else {
        return framing::walk(&USUAL_LINES, input, 0, scan);
    };
    if page.bits_per_pixel == 1 {
        refuse!("Its pixels have one bit each. Only the grey DGRL files can be read.");
    }
    let lines = Lines { tag_size: page.tag_size };
    let has_first_line = lines.frame(input, page.end) != Frame::Junk;
    if !has_first_line && input.source().plain_name().ends_with(".dgr") {
        refuse!("It is the older DGR format, with a box for each character. Download the DGRL version.");
    }
    // If the header has lost bytes, the first line starts before it should.
    framing::walk(&lines, input, if has_first_line { page.end } else { 0 }, scan)?;
    if page.line_count != scan.records() {
        let message = msg!("The page declares {0} lines and holds {1}.", page.line_count, scan.records());
        scan.report(scan.finding(FindingKind::CountMismatch, message).at(scan.records(), page.end - 4, 4));
    }
    Ok(())
}

struct PageHeader {
    tag_size: usize,
    bits_per_pixel: u8,
    line_count: u32,
    /// Where the first line starts.
    end: u64,
}

impl PageHeader {
    /// `None` if the header is damaged.
    fn read(input: &mut Input) -> Option<Self> {
        let stated_size = u64::from(u32::from_le_bytes(input.array(0)?));
        if !(36..65_536).contains(&stated_size) || !Dgrl.recognise(input) {
            return None;
        }
        // The stated size ends with the tag size and the bits per pixel, two bytes each. The page's
        // height, width and line count follow, four bytes each.
        let fields: [u8; 16] = input.array(stated_size - 4)?;
        let [tag_size @ (1 | 2), 0, bits_per_pixel @ (1 | 8), 0, ..] = fields else { return None };
        let line_count = LE::read_u32(&fields[12..]);
        Some(Self { tag_size: tag_size.into(), bits_per_pixel, line_count, end: stated_size + 12 })
    }
}

/// The lines of a page whose tags have this many bytes.
struct Lines {
    tag_size: usize,
}

const USUAL_LINES: Lines = Lines { tag_size: 2 };

struct LineHeader {
    tag_bytes: usize,
    shape: Shape,
}

impl LineHeader {
    fn record_length(&self) -> u64 {
        (4 + self.tag_bytes + 16 + self.shape.values()) as u64
    }
}

fn label(tag: &[u8]) -> Label {
    gbk::label([tag[0], tag.get(1).copied().unwrap_or(0)])
}

impl Lines {
    /// The header of the line at `offset`, or else what lies there.
    fn header(&self, input: &mut Input, offset: u64) -> Result<LineHeader, Frame> {
        if input.bytes(offset, 4).is_empty() {
            return Err(Frame::End);
        }
        let characters = u32::from_le_bytes(input.array(offset).ok_or(Frame::Junk)?);
        if !(1..=MOST_CHARACTERS).contains(&characters) {
            return Err(Frame::Junk);
        }
        // A grey pixel before black ones, `40 00 00 00`, reads as a count too. So at least half of
        // the first few tags must be valid.
        let first_tags = input.bytes(offset + 4, characters.min(4) as usize * self.tag_size);
        let tags = first_tags.chunks_exact(self.tag_size);
        let valid = tags.clone().filter(|tag| !matches!(label(tag), Label::Invalid(_))).count();
        if valid == 0 || valid * 2 < tags.len() {
            return Err(Frame::Junk);
        }
        let tag_bytes = characters as usize * self.tag_size;
        let line_box: [u8; 16] = input.array(offset + 4 + tag_bytes as u64).ok_or(Frame::End)?;
        let [top, left, height, width] = [0, 4, 8, 12].map(|at| LE::read_i32(&line_box[at..]));
        if [top, left, height, width].iter().any(|number| number.unsigned_abs() >= PAGE_LIMIT) {
            return Err(Frame::Junk);
        }
        let shape = Shape::new(width as u64, height as u64, 1).ok_or(Frame::Junk)?;
        Ok(LineHeader { tag_bytes, shape })
    }
}

impl Framing for Lines {
    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        match self.header(input, offset) {
            Ok(header) => Frame::Record(header.record_length()),
            Err(frame) => frame,
        }
    }

    fn read(&self, input: &mut Input, offset: u64, _length: u64) -> Found {
        let Ok(header) = self.header(input, offset) else { return Found::changed() };
        let mut transcript = String::new();
        for tag in input.bytes(offset + 4, header.tag_bytes).chunks_exact(self.tag_size) {
            match label(tag) {
                Label::Character(character) => transcript.push(character),
                Label::Absent => transcript.push(char::REPLACEMENT_CHARACTER),
                invalid => return Found::Image(header.shape, invalid),
            }
        }
        Found::Image(header.shape, Label::line(&transcript))
    }
}
