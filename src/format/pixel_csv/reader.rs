//! Reads a table in which each row is one record.

use std::sync::Arc;

use super::columns::Columns;
use super::evidence::{are_bytes, is_byte};
use super::rows::Rows;
use super::second_file::SecondFile;
use crate::format::given_shape::GivenShape;
use crate::format::layout::{Element, NumberKind, PixelLayout, ValueRange, record_changed};
use crate::format::options::Orientation;
use crate::format::reader::{Decoded, Reader};
use crate::format::rows_of_pixels::{self, SAMPLED_ROWS};
use crate::format::scan::{Found, Scan};
use crate::model::{Entry, FindingKind, Label, Message, Result, Shape, msg};
use crate::source::{Input, Source, decode_text};

pub struct TableReader {
    pub file: Arc<Source>,
    /// Starts at the first record.
    pub rows: Rows,
    pub columns: Columns,
    pub second_file: Option<SecondFile>,
    pub given_shape: Option<GivenShape>,
    pub given_orientation: Option<Orientation>,
    pub is_emnist: bool,
    /// The first rows, scaled to bytes.
    pub first_images: Vec<Vec<u8>>,
    /// Whether the first rows hold bytes. Then any other value is damage, and no reason to scale.
    pub holds_bytes: bool,
}

/// The first of some rows, scaled to bytes.
pub fn as_images(sample: &[Vec<f64>]) -> Vec<Vec<u8>> {
    let range = ValueRange::EMPTY.including(sample.iter().flatten().copied());
    let layout = PixelLayout { scaled: (!are_bytes(sample)).then_some(range), ..PixelLayout::default() };
    sample
        .iter()
        .take(SAMPLED_ROWS)
        .map(|row| row.iter().map(|&value| layout.byte(value)).collect())
        .collect()
}

impl TableReader {
    fn find_records(&self, input: &mut Input, scan: &mut Scan) -> Result<()> {
        let shape = self.learn_layout(scan)?;
        scan.holds_records = !self.holds_bytes;
        let (mut rows, mut values, mut range) = (self.rows, Vec::new(), ValueRange::EMPTY);
        let mut unlisted = 0u32;
        while let Some(row) = rows.next(input) {
            let is_last = input.ends_by(row.range.end);
            let found = match row.text.and_then(|text| self.read_row(&text, scan.records(), &mut values)) {
                // A stream may be cut inside the last number, so that 179 reads as 1.
                Ok(_) if is_last && let Err(fault) = input.finish() => {
                    Found::Broken(FindingKind::Truncated, fault.message())
                }
                Ok(label) => {
                    if !self.holds_bytes {
                        range = range.including(values.iter().copied());
                    }
                    unlisted += u32::from(label.is_none());
                    Found::Image(shape, label.unwrap_or(Label::Absent))
                }
                Err(why) if is_last && values.len() < shape.values() => {
                    Found::Broken(FindingKind::Truncated, why)
                }
                Err(why) => Found::unreadable(why),
            };
            scan.record(row.range.start, row.range.end - row.range.start, found);
            scan.tick(input)?;
        }
        if !self.holds_bytes && range.needs_scaling(NumberKind::Float) {
            scan.scale(range);
        }
        if let Some(list) = &self.second_file {
            self.compare_with_list(list, unlisted, scan);
        }
        Ok(())
    }

    fn learn_layout(&self, scan: &mut Scan) -> Result<Shape> {
        // The values are written as text, so no run of bytes in the file is a run of pixels.
        scan.info.layout.element = Element { kind: NumberKind::Float, size: 8, big_endian: false };
        for note in &self.columns.notes {
            scan.note(note.clone());
        }
        let values = self.columns.pixel_count as u64;
        let shape = rows_of_pixels::learn_shape(values, self.given_shape, &self.first_images, scan)?;
        Ok(rows_of_pixels::orient(shape, self.given_orientation, self.is_emnist, scan))
    }

    /// Puts the row's pixels in `values`, and returns its label. `None` if a second file lacks it.
    fn read_row(&self, text: &str, record: u32, values: &mut Vec<f64>) -> Result<Option<Label>, Message> {
        let columns = &self.columns;
        let cells = columns.separator.cells(text);
        values.clear();
        let has_more = cells.iter().skip(columns.count).any(|cell| !cell.is_empty());
        if has_more || cells.len() < columns.pixels.end.max(columns.label.map_or(0, |label| label + 1)) {
            return Err(msg!("The row has {0} cells, and the others have {1}.", cells.len(), columns.count));
        }
        if let Err(cell) = columns.read_pixels(&cells, values) {
            return Err(msg!("The row has “{0}” in place of a pixel.", cell));
        }
        if values.len() != columns.pixel_count {
            return Err(msg!(
                "The row has {0} pixels, and the others have {1}.",
                values.len(),
                columns.pixel_count
            ));
        }
        if self.holds_bytes
            && let Some(value) = values.iter().find(|&&value| !is_byte(value))
        {
            return Err(msg!("The row has “{0}” in place of a pixel.", value.to_string()));
        }
        let cell = |column: Option<usize>| Some(&**cells.get(column?)?);
        Ok(match &self.second_file {
            Some(list) => list.label(record, cell(columns.id)).cloned(),
            None => Some(columns.label_in(cell(columns.label).unwrap_or_default())),
        })
    }

    fn compare_with_list(&self, list: &SecondFile, unlisted: u32, scan: &mut Scan) {
        let is_by_id = self.columns.id.is_some() && list.has_ids();
        if is_by_id && unlisted > 0 {
            let why = msg!(
                "The ids of {0} rows are not in {1}, so they have no label.",
                unlisted,
                list.file.name()
            );
            scan.report(scan.finding(FindingKind::BadLabel, why));
        } else if !is_by_id && scan.records() as usize != list.labels.len() {
            let why = msg!(
                "It has {0} rows and its label file {1} labels, so any label may be wrong.",
                scan.records(),
                list.labels.len()
            );
            scan.report(scan.finding(FindingKind::CountMismatch, why));
            scan.doubt_all();
        }
    }
}

impl Reader for TableReader {
    fn files(&self) -> &[Arc<Source>] {
        std::slice::from_ref(&self.file)
    }

    fn scan(&self, scan: &mut Scan) -> Result<()> {
        scan.over_file(&self.file, |input, scan| self.find_records(input, scan))
    }

    fn decode(&self, record: &[u8], entry: &Entry, layout: &PixelLayout) -> Decoded {
        let text = decode_text(record, Some(self.rows.encoding))?;
        let mut values = Vec::with_capacity(self.columns.pixel_count);
        self.columns
            .read_pixels(&self.columns.separator.cells(&text), &mut values)
            .map_err(|_| record_changed())?;
        let bytes: Vec<u8> = values.iter().map(|&value| layout.byte(value)).collect();
        PixelLayout { element: Element::default(), ..*layout }.decode(&bytes, entry.shape())
    }
}
