//! CASIA's pen strokes. A record has its size, a tag with its two bytes swapped, two zero bytes, the
//! number of strokes, and then points of four bytes each.

use std::sync::Arc;

use byteorder::{ByteOrder, LE};

use super::casia;
use super::framing::{self, Frame, Framing};
use super::layout::{PixelLayout, record_changed};
use super::opener::{Format, Opening};
use super::reader::{Decoded, Details, Reader};
use super::scan::{Found, Scan};
use crate::model::pen::{self, Point};
use crate::model::{Entry, Result, Shape, gbk, msg};
use crate::source::{Input, Source};

pub struct Pot;

const HEADER: usize = 8;
/// The point (−1, 0).
const END_OF_STROKE: [u8; 4] = [0xFF, 0xFF, 0, 0];
/// The point (−1, −1).
const END_OF_CHARACTER: [u8; 4] = [0xFF; 4];
/// Larger characters are shrunk to this. Smaller ones keep their size, so a comma stays small.
const LONGEST_SIDE: f32 = 96.0;
const PEN_WIDTH: f32 = 3.5;
const MARGIN: f32 = 3.0;

/// A record's strokes, placed in an image.
struct Drawing {
    shape: Shape,
    strokes: Vec<Vec<Point>>,
}

impl Drawing {
    fn of(record: &[u8]) -> Option<Self> {
        let mut strokes = strokes_in(record)?;
        let bound = |axis: usize, pick: fn(f32, f32) -> f32| {
            strokes.iter().flatten().map(|point| point[axis]).reduce(pick).unwrap_or(0.0)
        };
        let (left, top) = (bound(0, f32::min), bound(1, f32::min));
        let (width, height) = (bound(0, f32::max) - left, bound(1, f32::max) - top);
        let scale = LONGEST_SIDE / width.max(height).max(LONGEST_SIDE);
        for [x, y] in strokes.iter_mut().flatten() {
            *x = (*x - left) * scale + MARGIN;
            *y = (*y - top) * scale + MARGIN;
        }
        let side = |length: f32| (length * scale + 2.0 * MARGIN).ceil() as u64;
        Some(Self { shape: Shape::new(side(width), side(height), 1)?, strokes })
    }
}

/// The strokes in the page's coordinates; `None` if they are not as many as the header says.
fn strokes_in(record: &[u8]) -> Option<Vec<Vec<Point>>> {
    let (points, _) = record.get(HEADER..)?.strip_suffix(&END_OF_CHARACTER)?.as_chunks::<4>();
    let point = |bytes: &[u8; 4]| [LE::read_i16(bytes).into(), LE::read_i16(&bytes[2..]).into()];
    let mut strokes = Vec::new();
    for stroke in points.strip_suffix(&[END_OF_STROKE])?.split(|point| *point == END_OF_STROKE) {
        strokes.push(stroke.iter().map(point).collect());
    }
    (strokes.len() == usize::from(LE::read_u16(&record[6..]))).then_some(strokes)
}

fn tag_in(header: &[u8]) -> gbk::Tag {
    [header[3], header[2]]
}

impl Framing for Pot {
    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        let bytes = input.bytes(offset, HEADER);
        let is_cut = bytes.len() < HEADER;
        // The missing bytes of a cut header are taken from a sound one, so that the rest is still tested.
        let mut header = [16, 0, 0, 0, 0, 0, 1, 0];
        header[..bytes.len()].copy_from_slice(bytes);
        let (length, strokes) = (u64::from(LE::read_u16(&header)), u64::from(LE::read_u16(&header[6..])));
        let has_room_for_end_marks = length >= HEADER as u64 + 4 * strokes + 4;
        if length % 4 != 0 || header[4..6] != [0, 0] || strokes == 0 || !has_room_for_end_marks {
            return Frame::Junk;
        }
        if is_cut {
            return Frame::End;
        }
        let is_sound = match input.array(offset + length - 4) {
            // A damaged size may reach the end mark of a later record, so this must be the first.
            Some(END_OF_CHARACTER) => {
                !input.bytes(offset, length as usize - 4).as_chunks().0.contains(&END_OF_CHARACTER)
            }
            Some(_) => false,
            // The file ends before the record does. Only a valid tag suggests that it is one.
            None => gbk::character(tag_in(&header)).is_some(),
        };
        if is_sound { Frame::Record(length) } else { Frame::Junk }
    }

    fn read(&self, input: &mut Input, offset: u64, length: u64) -> Found {
        let record = input.bytes(offset, length as usize);
        match Drawing::of(record) {
            Some(drawing) => Found::Image(drawing.shape, gbk::label(tag_in(record))),
            None => Found::unreadable(msg!("The record's strokes do not match its header.")),
        }
    }
}

impl Format for Pot {
    fn name(&self) -> &'static str {
        "pot"
    }

    fn is_named(&self, name: &str) -> bool {
        name.ends_with(".pot")
    }

    fn recognise(&self, input: &mut Input) -> bool {
        matches!(self.frame(input, 0), Frame::Record(length) if input.reaches(length))
    }

    fn recognise_damaged(&self, input: &mut Input, reach: u64) -> bool {
        self.is_named(&input.source().plain_name()) && framing::occurs(self, input, reach)
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        for file in files {
            opening.plans.push(casia::plan(
                self.name(),
                PotReader { file: file.clone() },
                msg!("the pen strokes, which are drawn"),
            ));
        }
    }
}

struct PotReader {
    file: Arc<Source>,
}

impl Reader for PotReader {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.over_file(&self.file, |input, scan| framing::walk(&Pot, input, 0, scan))
    }

    fn decode(&self, record: &[u8], entry: &Entry, _layout: &PixelLayout) -> Decoded {
        match Drawing::of(record) {
            Some(drawing) if drawing.shape == entry.shape() => {
                pen::draw_strokes(drawing.shape, &drawing.strokes, PEN_WIDTH).ok_or_else(record_changed)
            }
            _ => Err(record_changed()),
        }
    }

    fn details(&self, record: &[u8]) -> Details {
        let strokes = Drawing::of(record).map(|drawing| drawing.strokes).unwrap_or_default();
        Details { strokes, ..Details::default() }
    }
}
