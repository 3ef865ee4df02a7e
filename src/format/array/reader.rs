//! Reads an array of images, with its array of labels if it has one.

use std::ops::Range;
use std::sync::Arc;

use super::header::ArrayHeader;
use super::interleaved::Interleaved;
use super::labels::{LabelArray, is_minus_one_and_another};
use super::names::ArrayName;
use super::pair::{Labels, Pair};
use super::zero_tail::Rows;
use super::{image_shape, shift, version_1};
use crate::format::layout::PixelLayout;
use crate::format::options::ReadingOptions;
use crate::format::reader::{Decoded, Reader, RecordBytes, RecordStream, Version1Reading, read_by_position};
use crate::format::rows_of_pixels::orient;
use crate::format::scan::{Found, Scan};
use crate::model::{Entry, Error, FindingKind, Label, Message, OptionName, Result, Shape, Topic, msg};
use crate::source::{Input, Source};

pub struct ArrayReader {
    file: Arc<Source>,
    /// As the file has it.
    stored_header: ArrayHeader,
    /// Its first dimension counts the images.
    header: ArrayHeader,
    interleaved: Option<Interleaved>,
    labels: Labels,
    note: Option<Message>,
    options: ReadingOptions,
    /// EMNIST stores its images transposed, and only its name says so.
    is_emnist: bool,
    /// Whether any axis could count the images, as in a NumPy array of 28 × 28 × 28.
    has_equal_axes: bool,
}

impl ArrayReader {
    pub fn new(pair: &Pair, options: &ReadingOptions) -> Self {
        let (file, header) = (&pair.images.source, pair.arranged(options.shape));
        Self {
            file: file.clone(),
            stored_header: pair.images.header.clone(),
            interleaved: header.is_interleaved().then(|| Interleaved::new(file, &header)),
            has_equal_axes: !pair.images.is_always_data
                && header.dimensions.iter().all(|&size| size > 1 && size == header.record_count()),
            header,
            labels: pair.labels.clone(),
            note: pair.note.clone(),
            options: options.clone(),
            is_emnist: ArrayName::parse(&file.name()).set.iter().any(|word| word == "emnist"),
        }
    }

    fn find_records(&self, input: &mut Input, scan: &mut Scan) -> Result<()> {
        self.header.refuse_too_many_images(&self.file)?;
        self.note_guesses(scan);
        let array = match &self.labels {
            Labels::Array(file, header) => LabelArray::read(file, header, self.options.encoding, scan),
            _ => None,
        };
        if let Some(writers) = array.as_ref().and_then(LabelArray::writers) {
            scan.add_column(writers);
            scan.decide(Topic::Writers, msg!("the third column of the labels"));
        }
        let stored_label = |record: u32| match (&self.labels, &array) {
            (_, Some(array)) => array.label(record),
            (Labels::Listed(_, labels), _) => labels.get(record as usize).cloned().unwrap_or(Label::Absent),
            (Labels::Class(class), _) => class.clone(),
            _ => Label::Absent,
        };
        let minus_one_is_class = is_minus_one_and_another(self.labels.count().unwrap_or(0), stored_label);
        if minus_one_is_class {
            scan.note(msg!("The labels have only two values, so -1 is a class and does not mean “unknown”."));
        }
        let label = |record: u32| match stored_label(record) {
            Label::Number { number: -1, .. } if minus_one_is_class => Label::from_text("-1"),
            label => label,
        };
        let shape = image_shape::learn(&self.header, self.options.shape, input, scan)?;
        let shape = orient(shape, self.options.orientation, self.is_emnist, scan);
        if self.interleaved.is_some() {
            self.find_interleaved_records(shape, label, input, scan)?;
            self.compare_with_labels(array.as_ref(), scan);
            return Ok(());
        }

        let image_bytes = (shape.values() * self.header.element.size) as u64;
        let mut offset = self.header.start;
        while u64::from(scan.records()) < self.header.record_count() && input.reaches(offset + image_bytes) {
            scan.record(offset, image_bytes, Found::Image(shape, label(scan.records())));
            offset += image_bytes;
            input.release(offset);
            scan.tick(input)?;
        }

        let count = scan.records().into();
        Rows { file: &self.file, start: self.header.start, record_bytes: image_bytes, count }
            .check_images(label, scan);
        self.compare_with_labels(array.as_ref(), scan);
        let end = scan.read_to_end(input)?.max(offset);
        self.report_wrong_size(offset..end, image_bytes, scan);
        Ok(())
    }

    fn note_guesses(&self, scan: &mut Scan) {
        if let Some(note) = &self.note {
            scan.note(note.clone());
        }
        if self.has_equal_axes {
            scan.note(msg!("Its axes are equally long, and the first is taken to count the images. If another does, move it to the front with NumPy."));
        }
        if self.options.shape.is_some() {
            return;
        }
        if self.header.has_records_last {
            scan.note(msg!(
                "The last axis is taken to count the images. Choose another reading with {0}.",
                OptionName::Shape
            ));
        } else if self.header.record_count() != self.stored_header.record_count() {
            scan.note(msg!(
                "The whole array is taken for one image. If each row is one, give its size with {0}.",
                OptionName::Shape
            ));
        }
    }

    /// Each image has a value near the end of the file, so a cut takes nearly all of them.
    fn find_interleaved_records(
        &self,
        shape: Shape,
        label: impl Fn(u32) -> Label,
        input: &mut Input,
        scan: &mut Scan,
    ) -> Result<()> {
        let (declared, needed) = (self.header.record_count(), self.header.payload_bytes());
        let size = scan.read_to_end(input)?;
        let present = size.saturating_sub(self.header.start);
        let lost_images = needed.saturating_sub(present).div_ceil(self.header.element.size as u64);
        let whole = declared.saturating_sub(lost_images);
        for _ in 0..whole {
            scan.scattered_record(self.header.record_bytes(), Found::Image(shape, label(scan.records())));
            scan.tick(input)?;
        }
        if present != needed {
            scan.doubt_all();
            let kind = if present < needed { FindingKind::Truncated } else { FindingKind::Unreadable };
            let why = msg!(
                "It has {0} bytes of values in place of {1}. Every image is spread over the whole file, so none is sure.",
                present,
                needed
            );
            scan.damage(kind, size, 0, why);
        }
        Ok(())
    }

    fn compare_with_labels(&self, array: Option<&LabelArray>, scan: &mut Scan) {
        if let Labels::Array(file, header) = &self.labels
            && let Some(rows) = Rows::of_labels(file, header)
        {
            rows.check_labels(scan);
        }
        let label_count = match (&self.labels, array) {
            (_, Some(array)) => array.declared_count(),
            (Labels::Listed(_, labels), _) => labels.len() as u64,
            _ => return,
        };
        let image_count = self.header.record_count();
        if image_count != label_count {
            let message = msg!(
                "It declares {0} images and its label file {1} labels, so any label may be wrong.",
                image_count,
                label_count
            );
            let first_unmatched = image_count.min(label_count) as u32;
            // An IDX header has its count in bytes 4 to 8.
            scan.report(scan.finding(FindingKind::CountMismatch, message).at(first_unmatched, 4, 4));
        }
        if image_count != label_count || array.is_some_and(|array| array.is_doubtful) {
            scan.doubt_all();
        }
    }

    /// `rest` is whatever follows the last whole image.
    fn report_wrong_size(&self, rest: Range<u64>, image_bytes: u64, scan: &mut Scan) {
        let rest_bytes = rest.end - rest.start;
        let (found, declared) = (scan.records(), self.header.record_count());
        let is_short = u64::from(found) < declared;
        let kind = if is_short { FindingKind::Truncated } else { FindingKind::Unreadable };
        let message = if shift::has_shifted(&self.file, self.header.start..rest.end, image_bytes) {
            scan.doubt_all();
            msg!("Bytes were lost or inserted somewhere in the file, so any image may be shifted.")
        } else if is_short {
            msg!("The file ends after {0} of its {1} images.", found, declared)
        } else if rest_bytes > 0 {
            // So much left over means that the header misstates the images, as with cut colour data.
            if rest_bytes > image_bytes && rest_bytes > self.header.payload_bytes() / 2 {
                scan.doubt_all();
            }
            scan.doubt_last();
            msg!(
                "{0} more bytes follow the last image. If they were inserted, the images after them are shifted.",
                rest_bytes
            )
        } else {
            return;
        };
        scan.damage(kind, rest.start, rest_bytes, message);
    }
}

impl Reader for ArrayReader {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.over_file(&self.file, |input, scan| self.find_records(input, scan))
    }

    fn decode(&self, record: &[u8], entry: &Entry, layout: &PixelLayout) -> Decoded {
        layout.decode(record, entry.shape())
    }

    fn read(&self, entries: &[Entry], out: &mut RecordBytes) -> Result<()> {
        match &self.interleaved {
            Some(values) => {
                values.read(entries, out).map_err(|fault| Error::input(&self.file.path, fault.message()))
            }
            None => read_by_position(&self.file, entries, out),
        }
    }

    fn stream(&self) -> Option<Box<dyn RecordStream + '_>> {
        let can_stream = self.file.is_best_streamed() && self.interleaved.is_none();
        if can_stream { Some(Box::new(Input::new(&self.file))) } else { None }
    }

    fn version_1_reading(&self, record: &[u8], _entry: &Entry, layout: &PixelLayout) -> Version1Reading {
        let labels = if let Labels::Array(_, header) = &self.labels { Some(header) } else { None };
        version_1::reading(&self.stored_header, labels, record, layout)
    }

    /// A class and a note depend on the files beside this one.
    fn version(&self) -> Option<String> {
        let class = if let Labels::Class(class) = &self.labels { Some(class) } else { None };
        Some(format!("{} {class:?} {:?} {}", self.file.version()?, self.note, self.is_emnist))
    }
}
