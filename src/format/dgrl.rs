//! CASIA's pages of text: a header, then each line's tags, position and pixels.

use byteorder::{ByteOrder, LE};

use super::framing::{self, Frame, Framing};
use super::scan::Found;
use super::{Decoded, Format, Layout, Plan, Scan, changed};
use crate::error::{Result, refuse};
use crate::finding::{Finding, FindingKind};
use crate::gbk;
use crate::label::Label;
use crate::message::msg;
use crate::sample::{Entry, Shape};
use crate::source::Input;

pub struct Dgrl;

/// The code type, code length and pixel depth that end the header, and the page's three numbers.
const HEADER_TAIL: u64 = 4;
const PAGE_FIELDS: u64 = 12;
const LONGEST_LINE: u32 = 1000;
/// No page is this many pixels across.
const PAGE_REACH: u32 = 1 << 15;

/// The lines of a page whose tags have this many bytes.
struct Lines {
    tag_size: usize,
}

const USUAL_LINES: Lines = Lines { tag_size: 2 };

fn label(tag: &[u8]) -> Label {
    gbk::label([tag[0], tag.get(1).copied().unwrap_or(0)])
}

impl Lines {
    /// The line's shape and the size of what comes before its pixels, or else what lies there.
    fn head(&self, input: &mut Input, offset: u64) -> std::result::Result<(Shape, u64), Frame> {
        let count = match input.bytes(offset, 4) {
            [] => return Err(Frame::End),
            bytes if bytes.len() == 4 && (1..=LONGEST_LINE).contains(&LE::read_u32(bytes)) => {
                LE::read_u32(bytes)
            }
            _ => return Err(Frame::Junk),
        };
        // The edge of black ink spells a count too, but hardly the tags behind it.
        let first_tags = input.bytes(offset + 4, count.min(4) as usize * self.tag_size);
        let labels = first_tags.chunks_exact(self.tag_size).map(label);
        let valid = labels.clone().filter(|label| !matches!(label, Label::Invalid(_))).count();
        if valid == 0 || valid * 2 < labels.len() {
            return Err(Frame::Junk);
        }
        let tags_end = 4 + u64::from(count) * self.tag_size as u64;
        let place: [u8; 16] = input.array(offset + tags_end).ok_or(Frame::End)?;
        let [top, left, height, width] = [0, 4, 8, 12].map(|at| LE::read_i32(&place[at..]));
        let on_page = [top, left, height, width].iter().all(|number| number.unsigned_abs() < PAGE_REACH);
        let shape = Shape::new(width as u64, height as u64, 1).filter(|_| on_page).ok_or(Frame::Junk)?;
        Ok((shape, tags_end + 16))
    }
}

impl Framing for Lines {
    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        self.head(input, offset)
            .map_or_else(|frame| frame, |(shape, head)| Frame::Record(head + shape.values() as u64))
    }

    fn read(&self, input: &mut Input, offset: u64, _length: u64) -> Found {
        let Ok((shape, head)) = self.head(input, offset) else { return Found::changed() };
        let mut transcript = String::new();
        for tag in input.bytes(offset + 4, head as usize - 20).chunks_exact(self.tag_size) {
            match label(tag) {
                Label::Character(character) => transcript.push(character),
                Label::Absent => transcript.push(char::REPLACEMENT_CHARACTER),
                invalid => return Found::Image(shape, invalid),
            }
        }
        Found::Image(shape, Label::line(&transcript))
    }
}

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

    fn scan(&self, input: &mut Input, plan: &Plan, scan: &mut Scan) -> Result<()> {
        let size =
            input.array(0).map(u32::from_le_bytes).filter(|size| (36..65_536).contains(size)).map(u64::from);
        let fields =
            size.filter(|_| self.recognise(input)).and_then(|size| input.array::<16>(size - HEADER_TAIL));
        let (Some(size), Some(fields @ [1 | 2, 0, 1 | 8, 0, ..])) = (size, fields) else {
            return framing::walk(&USUAL_LINES, input, 0, scan);
        };
        let lines = Lines { tag_size: fields[0].into() };
        if fields[2] == 1 {
            refuse!("Its pixels have one bit each. Only the grey DGRL files can be read.");
        }
        let first_line = size + PAGE_FIELDS;
        let is_misplaced = lines.frame(input, first_line) == Frame::Junk;
        if is_misplaced && plan.source.plain_name().ends_with(".dgr") {
            refuse!("It is the older DGR format, with a box for each character. Download the DGRL version.");
        }
        // If the header has lost bytes, the first line starts before it should.
        framing::walk(&lines, input, if is_misplaced { 0 } else { first_line }, scan)?;
        let declared = LE::read_u32(&fields[12..]);
        if declared != scan.records() {
            let message = msg!("The page declares {0} lines and holds {1}.", declared, scan.records());
            scan.report(Finding::new(FindingKind::CountMismatch, &plan.source.path, message).at(
                scan.records(),
                size + 8,
                4,
            ));
        }
        Ok(())
    }

    fn decode(&self, record: &[u8], entry: &Entry, layout: &Layout) -> Decoded {
        let pixels = record.len().checked_sub(entry.shape().values()).ok_or_else(changed)?;
        layout.decode(&record[pixels..], entry.shape())
    }

    fn is_casia(&self) -> bool {
        true
    }
}
