//! Formats that keep all images in one array and their labels in another: IDX and NumPy.

mod known_sets;
mod names;
mod pairing;
mod slip;

use std::sync::Arc;

pub use names::{partner_names, without_copy_mark};

use super::layout::{Element, Kind, Span};
use super::scan::Found;
use super::{Decoded, Format, Layout, Plan, Scan, encoded};
use crate::error::{Result, refuse};
use crate::finding::{Finding, FindingKind};
use crate::label::Label;
use crate::limits;
use crate::message::msg;
use crate::sample::{Entry, Shape};
use crate::source::{Input, Listing, Source};

/// An array format, which differs from the others only in its header.
pub struct Arrays {
    pub name: &'static str,
    pub is_named: fn(&str) -> bool,
    pub header: fn(&mut Input) -> Option<Array>,
    /// Whether any such file in a folder is data, and not only one named like images or labels.
    pub is_always_data: bool,
}

#[derive(Clone, PartialEq)]
pub struct Array {
    pub element: Element,
    /// One to four; the first counts the records.
    pub dimensions: Vec<u64>,
    /// Where the values start.
    pub start: u64,
}

/// QMNIST's labels have eight columns: the class, the NIST series, the writer, and five more.
const QMNIST_COLUMNS: u64 = 8;
const WRITER_COLUMN: usize = 2;

impl Array {
    fn count(&self) -> u64 {
        self.dimensions[0]
    }

    fn columns(&self) -> u64 {
        self.dimensions[1..].iter().fold(1, |product, size| product.saturating_mul(*size))
    }

    fn record_size(&self) -> u64 {
        self.columns().saturating_mul(self.element.size as u64)
    }

    fn payload(&self) -> u64 {
        self.record_size().saturating_mul(self.count())
    }

    fn has_writers(&self) -> bool {
        self.dimensions[1..] == [QMNIST_COLUMNS]
            && self.element.size == 4
            && self.element.kind == Kind::Signed
    }

    /// Whether the container's word on the size agrees with the header. gzip's wraps at 4 GiB.
    fn has_declared_size(&self, source: &Source) -> bool {
        let declared = self.start.saturating_add(self.payload());
        source
            .size_hint()
            .is_some_and(|size| size == declared || source.is_packed() && size == declared % (1 << 32))
    }
}

struct Labels {
    array: Array,
    stored: Vec<u8>,
    tainted: bool,
}

impl Labels {
    fn value(&self, record: usize, column: usize) -> Option<f64> {
        let row = self.stored.chunks_exact(self.array.record_size() as usize).nth(record)?;
        self.array.element.values(row).nth(column)
    }
}

impl Arrays {
    fn read_labels(&self, source: &Arc<Source>, scan: &mut Scan) -> Option<Labels> {
        let mut input = Input::new(source);
        let array = (self.header)(&mut input).filter(|array| array.columns() == 1 || array.has_writers());
        let Some(array) = array else {
            let message = msg!("It is not a list of one label for each image.");
            scan.report(Finding::new(FindingKind::BadLabel, &source.path, message));
            return None;
        };
        let stored =
            input.bytes(array.start, array.payload().min(limits::LABEL_FILE_BYTES) as usize).to_vec();
        let found = stored.len() as u64 / array.record_size();
        let end = array.start + found * array.record_size();
        let finding = |kind, message| Finding::new(kind, &source.path, message).at(found as u32, end, 0);
        if found == array.count() && input.reaches(end + 1) {
            scan.report(finding(
                FindingKind::Unreadable,
                msg!("Other bytes follow the last of its {0} labels.", found),
            ));
            while input.known_size().is_none() {
                input.skip_ahead();
            }
        } else if found < array.count() {
            scan.report(finding(
                FindingKind::Truncated,
                msg!("The file ends after {0} of its {1} labels.", found, array.count()),
            ));
        }
        let fault = input
            .finish()
            .err()
            .filter(|fault| fault.kind() != FindingKind::Truncated || found == array.count());
        if let Some(fault) = &fault {
            scan.report(finding(fault.kind(), fault.message()));
        }
        let labels = Labels { array, stored, tainted: fault.is_some_and(|fault| fault.taints()) };
        let writers =
            (0..).map_while(|record| labels.value(record, WRITER_COLUMN)).map(|writer| writer as u32);
        scan.about.writers = labels.array.has_writers().then(|| writers.collect());
        Some(labels)
    }
}

/// Works out how the images are stored. The header alone does not always say.
fn learn_layout(array: &Array, input: &mut Input, plan: &Plan, scan: &mut Scan) -> Result<Shape> {
    let mut channels = 1;
    if !array.element.is_byte() || !array.has_declared_size(&plan.source) {
        let payload = measure(array, input, scan)?.saturating_sub(array.start);
        channels = [3, 4]
            .into_iter()
            .find(|&factor| payload > 0 && array.payload().checked_mul(factor) == Some(payload))
            .unwrap_or(1);
    }
    let (shape, planar) = match array.dimensions[1..] {
        [values] => match Layout::square_of(values) {
            Some(square) => {
                scan.note(msg!("The file gives no image size, so the square that fits exactly is assumed."));
                (Some(square), false)
            }
            None => (Shape::new(values, 1, 1), false),
        },
        [height, width] => {
            if channels > 1 {
                scan.note(msg!(
                    "The header says grey, but the file holds {0} channels a pixel, so it is read as colour.",
                    channels
                ));
            }
            (Shape::new(width, height, channels), false)
        }
        [first, middle, last] => match Layout::shape_of([first, middle, last]) {
            Some((shape, planar)) => (Some(shape), planar),
            None => refuse!(
                "{0} × {1} × {2} is not an image of 1, 3 or 4 channels within the limits.",
                first,
                middle,
                last
            ),
        },
        _ => (None, false),
    };
    let side = |back: usize| array.dimensions[array.dimensions.len().saturating_sub(back)];
    let mut shape = shape.ok_or_else(|| encoded::too_large(side(1), side(2)))?;
    let transposed = plan.set.iter().any(|word| word == "emnist");
    if transposed {
        scan.note(msg!("EMNIST stores its images transposed. They are shown and exported upright."));
        shape = shape.transposed();
    }
    scan.about.layout = Layout { element: array.element, planar, transposed, ..scan.about.layout };
    Ok(shape)
}

/// Finds the file's true size and, where its values are not bytes, their span.
fn measure(array: &Array, input: &mut Input, scan: &mut Scan) -> Result<u64> {
    const STEP: usize = 1 << 20;
    if !array.element.is_byte() {
        let (mut span, mut offset) = (Span::EMPTY, array.start);
        while input.reaches(offset + 1) {
            span = span.including(array.element.values(input.bytes(offset, STEP)));
            offset += STEP as u64;
            input.release(offset);
            scan.checkpoint(input.stored_position())?;
        }
        scan.scale(span.if_scaled(array.element.kind));
    }
    scan.drain(input)
}

impl Format for Arrays {
    fn name(&self) -> &'static str {
        self.name
    }

    fn is_named(&self, name: &str) -> bool {
        (self.is_named)(name)
    }

    fn recognise(&self, input: &mut Input) -> bool {
        (self.header)(input).is_some()
    }

    fn arrange(
        &'static self,
        files: &[Arc<Source>],
        listing: &Listing,
        findings: &mut Vec<Finding>,
    ) -> Option<Vec<Plan>> {
        Some(pairing::arrange(self, files, listing, findings))
    }

    fn scan(&self, input: &mut Input, plan: &Plan, scan: &mut Scan) -> Result<()> {
        let array = (self.header)(input).ok_or_else(super::changed)?;
        let labels = plan.label_source.as_ref().and_then(|source| self.read_labels(source, scan));
        let shape = learn_layout(&array, input, plan, scan)?;
        let length = (shape.values() * array.element.size) as u64;
        let mut offset = array.start;
        while u64::from(scan.records()) < array.count() && input.reaches(offset + length) {
            let label = match labels.as_ref().and_then(|labels| labels.value(scan.records() as usize, 0)) {
                Some(class) if class.fract() == 0.0 => Label::number(class as i64),
                Some(class) => Label::Invalid((class as f32).to_bits()),
                None => Label::Absent,
            };
            scan.record(offset, length, Found::Image(shape, label));
            offset += length;
            input.release(offset);
            scan.tick(input)?;
        }

        if let Some(labels) = labels.as_ref().filter(|labels| labels.array.count() != array.count()) {
            let message = msg!(
                "It declares {0} images and its label file {1} labels, so any label may be wrong.",
                array.count(),
                labels.array.count()
            );
            let first_unmatched = array.count().min(labels.array.count()) as u32;
            scan.report(Finding::new(FindingKind::CountMismatch, &plan.source.path, message).at(
                first_unmatched,
                4,
                4,
            ));
        }
        let (found, rest) = (scan.records(), scan.drain(input)?.saturating_sub(offset));
        // So much left over means that the header misstates the images, as with cut colour data.
        let misstated = u64::from(found) == array.count() && rest > length && rest > array.payload() / 2;
        let has_slipped = slip::has_slipped(&plan.source, array.start..offset + rest, length);
        if misstated
            || has_slipped
            || labels.is_some_and(|labels| labels.tainted || labels.array.count() != array.count())
        {
            scan.doubt_all();
        }
        if has_slipped {
            let message =
                msg!("Bytes were lost or inserted somewhere in the file, so any image may be shifted.");
            let kind = if u64::from(found) < array.count() {
                FindingKind::Truncated
            } else {
                FindingKind::Unreadable
            };
            scan.damage(kind, offset, rest, message);
        } else if u64::from(found) < array.count() {
            scan.damage(
                FindingKind::Truncated,
                offset,
                rest,
                msg!("The file ends after {0} of its {1} images.", found, array.count()),
            );
        } else if rest > 0 {
            scan.doubt_last();
            let message = msg!(
                "{0} more bytes follow the last image. If they were inserted, the images after them are shifted.",
                rest
            );
            scan.damage(FindingKind::Unreadable, offset, rest, message);
        }
        Ok(())
    }

    fn decode(&self, record: &[u8], entry: &Entry, layout: &Layout) -> Decoded {
        layout.decode(record, entry.shape())
    }
}
