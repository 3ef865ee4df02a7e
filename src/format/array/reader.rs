//! Reads an array of images, with its array of labels if it has one.

use std::ops::Range;
use std::sync::Arc;

use super::file::ArrayFile;
use super::header::ArrayHeader;
use super::labels::LabelArray;
use super::{image_shape, shift};
use crate::format::layout::PixelLayout;
use crate::format::reader::{Decoded, Reader};
use crate::format::scan::{Found, Scan};
use crate::model::{Entry, FindingKind, Label, Result, msg};
use crate::source::{Input, Source};

pub struct ArrayReader {
    file: Arc<Source>,
    header: ArrayHeader,
    labels: Option<(Arc<Source>, ArrayHeader)>,
    /// EMNIST stores its images transposed, and only its name says so.
    is_emnist: bool,
}

impl ArrayReader {
    pub fn new(images: &ArrayFile, labels: Option<&ArrayFile>) -> Self {
        Self {
            file: images.source.clone(),
            header: images.header.clone(),
            labels: labels.map(|labels| (labels.source.clone(), labels.header.clone())),
            is_emnist: images.name.set.iter().any(|word| word == "emnist"),
        }
    }

    fn find_records(&self, input: &mut Input, scan: &mut Scan) -> Result<()> {
        let labels = self.labels.as_ref().and_then(|(file, header)| LabelArray::read(file, header, scan));
        if let Some(writers) = labels.as_ref().and_then(LabelArray::writers) {
            scan.add_column(writers);
        }
        let mut shape = image_shape::learn(&self.header, input, scan)?;
        if self.is_emnist {
            scan.note(msg!("EMNIST stores its images transposed. They are shown and exported upright."));
            scan.info.layout.transposed = true;
            shape = shape.transposed();
        }

        let image_bytes = (shape.values() * self.header.element.size) as u64;
        let mut offset = self.header.start;
        while u64::from(scan.records()) < self.header.record_count() && input.reaches(offset + image_bytes) {
            let label = labels.as_ref().map_or(Label::Absent, |labels| labels.label(scan.records()));
            scan.record(offset, image_bytes, Found::Image(shape, label));
            offset += image_bytes;
            input.release(offset);
            scan.tick(input)?;
        }

        if let Some(labels) = &labels {
            self.compare_with_labels(labels, scan);
        }
        let end = scan.read_to_end(input)?.max(offset);
        self.report_wrong_size(offset..end, image_bytes, scan);
        Ok(())
    }

    fn compare_with_labels(&self, labels: &LabelArray, scan: &mut Scan) {
        let (image_count, label_count) = (self.header.record_count(), labels.declared_count());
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
        if image_count != label_count || labels.is_doubtful {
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
}
