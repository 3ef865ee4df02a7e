//! Walks the records of a file, and gathers what they say about the file as a whole.

use std::cell::RefCell;
use std::path::Path;

use super::features::{self, StoredImage};
use super::labels::{FoundLabel, LabelStyle};
use super::raw::{RawShape, ShapeOrigin};
use super::wire::{self, Example, HEADER};
use crate::format::encoded::Header;
use crate::format::framing::{Frame, Framing};
use crate::format::given_shape::GivenShape;
use crate::format::layout::{ChannelOrder, Element, NumberKind, ValueRange};
use crate::format::scan::{Found, Scan};
use crate::model::{FindingKind, Label, OptionName, Shape, Topic, msg};
use crate::source::Input;

#[derive(Default)]
pub struct ExampleFraming<'a> {
    given_shape: Option<GivenShape>,
    element: Element,
    labels: LabelStyle<'a>,
    seen: RefCell<Seen>,
}

#[derive(Default)]
struct Seen {
    /// Of the values that are not bytes.
    range: Option<ValueRange>,
    raw_shape: Option<RawShape>,
    /// The first image file of each kind that needs a word.
    headers: Vec<Header>,
    label_key: Option<String>,
    unread_label_key: Option<String>,
    unread_image_key: Option<String>,
}

impl<'a> ExampleFraming<'a> {
    pub fn new(given_shape: Option<GivenShape>, element: Element, labels: LabelStyle<'a>) -> Self {
        Self { given_shape, element, labels, seen: RefCell::default() }
    }

    /// Gives the scan its range, notes, decisions and the findings about the whole file.
    pub fn report(self, path: &Path, scan: &mut Scan) {
        let seen = self.seen.into_inner();
        for header in &seen.headers {
            scan.picture_header(path, header);
            scan.decide(Topic::Shape, msg!("the image files in the records"));
        }
        if let Some(range) = seen.range.filter(|range| range.needs_scaling(NumberKind::Float)) {
            scan.scale(range);
        }
        if let Some(raw) = seen.raw_shape {
            report_shape(raw, scan);
        }
        if let Some(key) = seen.label_key {
            let origin = if self.labels.bytes.are_numbers() {
                msg!("the feature “{0}”, whose bytes stand for a number", key)
            } else {
                msg!("the feature “{0}”", key)
            };
            scan.decide(Topic::Labels, origin);
        }
        if let Some(key) = seen.unread_label_key {
            let why = msg!(
                "The feature “{0}” seems to hold labels, which are not read. Use {1} to choose a feature with one number, one text or a one-hot row. For text that is not UTF-8, name its encoding with {2}.",
                key,
                OptionName::LabelColumn,
                OptionName::Encoding
            );
            scan.report(scan.finding(FindingKind::BadLabel, why));
        }
        if let Some(key) = seen.unread_image_key {
            let why = msg!(
                "The feature “{0}” seems to hold images, which are not read. If they are raw pixels, give their size with {1}.",
                key,
                OptionName::Shape
            );
            scan.report(scan.finding(FindingKind::Unused, why));
        }
    }
}

fn report_shape(raw: RawShape, scan: &mut Scan) {
    let layout = scan.info.layout;
    let channel_order = raw.channel_order.unwrap_or(layout.channel_order);
    let is_order_guessed = raw.channel_order.is_none() && channel_order == ChannelOrder::Planar;
    if raw.origin == ShapeOrigin::Square || is_order_guessed || !layout.element.is_byte() {
        let shape = GivenShape { shape: raw.shape, channel_order }.to_string();
        scan.note(msg!(
            "The file does not say all about its raw pixels, so they are read as {0}. Choose another shape with {1}.",
            if layout.element.is_byte() { shape } else { format!("{shape} {}", type_name(layout.element)) },
            OptionName::Shape
        ));
    }
    let origin = match raw.origin {
        ShapeOrigin::Stated => msg!("the records"),
        ShapeOrigin::Given => msg!("{0}", OptionName::Shape),
        ShapeOrigin::Square => msg!("the square that fits the pixels"),
    };
    scan.decide(Topic::Shape, origin);
}

/// As NumPy names it.
fn type_name(element: Element) -> String {
    let kind = match element.kind {
        NumberKind::Float => "float",
        NumberKind::Signed => "int",
        NumberKind::Unsigned | NumberKind::Boolean => "uint",
    };
    format!("{kind}{}", element.size * 8)
}

impl Seen {
    fn image(&mut self, image: StoredImage) -> Shape {
        match image {
            StoredImage::File(_, header) => {
                let shape = header.shape;
                let kind =
                    |header: &Header| (header.has_deep_values, header.has_more_frames, header.is_turned());
                if self.headers.iter().all(|earlier| kind(earlier) != kind(&header)) {
                    self.headers.push(header);
                }
                shape
            }
            StoredImage::Raw(raw) => {
                self.range = raw.widen(self.range.unwrap_or(ValueRange::EMPTY)).or(self.range);
                if self.raw_shape.is_none() || raw.shape.origin == ShapeOrigin::Square {
                    self.raw_shape = Some(raw.shape);
                }
                raw.shape.shape
            }
        }
    }

    fn label(&mut self, found: FoundLabel) -> Label {
        match found {
            FoundLabel::Read(label, key) => {
                self.label_key.get_or_insert_with(|| key.to_owned());
                label
            }
            FoundLabel::Unread(key) => {
                self.unread_label_key.get_or_insert_with(|| key.to_owned());
                Label::Absent
            }
            FoundLabel::None => Label::Absent,
        }
    }
}

impl Framing for ExampleFraming<'_> {
    const HAS_CHECKSUMS: bool = true;

    fn frame(&self, input: &mut Input, offset: u64) -> Frame {
        let Some(header) = input.array::<HEADER>(offset) else { return Frame::End };
        wire::record_length(&header).map_or(Frame::Junk, Frame::Record)
    }

    fn read(&self, input: &mut Input, offset: u64, length: u64) -> Found {
        let Some(data) = wire::checked_data(input.bytes(offset, length as usize)) else {
            return Found::Broken(FindingKind::Checksum, msg!("The record's checksum fails."));
        };
        let Some(example) = Example::parse(data) else { return Found::Other(None) };
        let mut seen = self.seen.borrow_mut();
        match features::image_in(&example, self.given_shape, self.element) {
            Ok(Some(image)) => Found::Image(seen.image(image), seen.label(self.labels.label_in(&example))),
            Ok(None) => {
                if seen.unread_image_key.is_none() {
                    seen.unread_image_key = features::key_like_image(&example).map(str::to_owned);
                }
                Found::Other(None)
            }
            Err(why) => Found::unreadable(why),
        }
    }

    fn accept(&self, scan: &mut Scan, offset: u64, length: u64, found: Found) {
        // Values that are not bytes cannot be shown until the range of the whole file is known.
        scan.holds_records = self.seen.borrow().range.is_some();
        scan.record(offset, length, found);
    }
}
