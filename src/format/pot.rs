//! CASIA's pen strokes: a size, a tag, a stroke count, and points.

use byteorder::{ByteOrder, LE};

use super::framing::{self, Frame, Framing};
use super::scan::Found;
use super::{Decoded, Details, Format, Layout, Plan, Scan, changed};
use crate::error::Result;
use crate::gbk;
use crate::message::msg;
use crate::pen::{self, Point};
use crate::sample::{Entry, Shape};
use crate::source::Input;

pub struct Pot;

const HEADER: usize = 8;
const END_OF_STROKE: [u8; 4] = [0xFF, 0xFF, 0, 0];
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
    /// `None` if the strokes are not as many as the header says.
    fn of(record: &[u8]) -> Option<Self> {
        let points = record.get(HEADER..)?.strip_suffix(&END_OF_CHARACTER)?.as_chunks::<4>().0;
        let point = |bytes: &[u8; 4]| [LE::read_i16(bytes).into(), LE::read_i16(&bytes[2..]).into()];
        let strokes = points.strip_suffix(&[END_OF_STROKE])?.split(|point| *point == END_OF_STROKE);
        let mut strokes: Vec<Vec<Point>> = strokes.map(|stroke| stroke.iter().map(point).collect()).collect();
        if strokes.len() != usize::from(LE::read_u16(&record[6..])) {
            return None;
        }
        let bound = |axis: usize, pick: fn(f32, f32) -> f32| {
            strokes.iter().flatten().map(|point| point[axis]).reduce(pick).unwrap_or(0.0)
        };
        let origin = [bound(0, f32::min), bound(1, f32::min)];
        let [width, height] = [0, 1].map(|axis| bound(axis, f32::max) - origin[axis]);
        let scale = LONGEST_SIDE / width.max(height).max(LONGEST_SIDE);
        for point in strokes.iter_mut().flatten() {
            *point = [0, 1].map(|axis| (point[axis] - origin[axis]) * scale + MARGIN);
        }
        let side = |span: f32| (span * scale + 2.0 * MARGIN).ceil() as u64;
        Some(Self { shape: Shape::new(side(width), side(height), 1)?, strokes })
    }
}

fn has_end_mark(record: &[u8]) -> bool {
    record.as_chunks().0.contains(&END_OF_CHARACTER)
}

impl Framing for Pot {
    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        let bytes = input.bytes(offset, HEADER);
        if bytes.is_empty() {
            return Frame::End;
        }
        let mut header = [16, 0, 0, 0, 0, 0, 1, 0];
        header[..bytes.len()].copy_from_slice(bytes);
        let (length, strokes) = (u64::from(LE::read_u16(&header)), u64::from(LE::read_u16(&header[6..])));
        if length % 4 != 0
            || header[4..6] != [0, 0]
            || strokes == 0
            || length < HEADER as u64 + 4 * strokes + 4
        {
            return Frame::Junk;
        }
        if bytes.len() < HEADER {
            return Frame::End;
        }
        // The end mark makes a header strong. Without it, only a valid tag suggests a cut record.
        match input.array(offset + length - 4) {
            // A damaged size may reach the end mark of a later record.
            Some(END_OF_CHARACTER) if !has_end_mark(input.bytes(offset, length as usize - 4)) => {
                Frame::Record(length)
            }
            None if gbk::character([header[3], header[2]]).is_some() => Frame::Record(length),
            _ => Frame::Junk,
        }
    }

    fn read(&self, input: &mut Input, offset: u64, length: u64) -> Found {
        let record = input.bytes(offset, length as usize);
        match Drawing::of(record) {
            Some(drawing) => Found::Image(drawing.shape, gbk::label([record[3], record[2]])),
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

    fn scan(&self, input: &mut Input, _plan: &Plan, scan: &mut Scan) -> Result<()> {
        framing::walk(self, input, 0, scan)
    }

    fn decode(&self, record: &[u8], entry: &Entry, _layout: &Layout) -> Decoded {
        let drawing =
            Drawing::of(record).filter(|drawing| drawing.shape == entry.shape()).ok_or_else(changed)?;
        pen::draw_strokes(drawing.shape, &drawing.strokes, PEN_WIDTH).ok_or_else(changed)
    }

    fn details(&self, record: &[u8]) -> Details {
        Details {
            strokes: Drawing::of(record).map(|drawing| drawing.strokes).unwrap_or_default(),
            ..Details::default()
        }
    }

    fn is_casia(&self) -> bool {
        true
    }
}
