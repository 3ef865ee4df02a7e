//! Reads an array of labels.

use std::sync::Arc;

use super::header::{ArrayHeader, WRITER_COLUMN};
use crate::format::scan::Scan;
use crate::model::{ColumnName, ColumnType, Finding, FindingKind, Label, PartColumn, limits, msg};
use crate::source::{Fault, Input, Source};

pub struct LabelArray<'a> {
    header: &'a ArrayHeader,
    /// The bytes of as many records as the file has.
    stored: Vec<u8>,
    /// Whether its stream is damaged, so that any label may be wrong.
    pub is_doubtful: bool,
}

impl<'a> LabelArray<'a> {
    /// Reads what there is, and reports what is wrong. `None` if it is no list of labels.
    pub fn read(file: &Arc<Source>, header: &'a ArrayHeader, scan: &mut Scan) -> Option<Self> {
        if header.values_per_record() != 1 && !header.has_writers() {
            let message = msg!("It is not a list of one label for each image.");
            scan.report(Finding::new(FindingKind::BadLabel, &file.path, message));
            return None;
        }
        let mut input = Input::new(file);
        let length = header.payload_bytes().min(limits::LABEL_FILE_BYTES) as usize;
        let stored = input.bytes(header.start, length).to_vec();
        let (found, declared) = (stored.len() as u64 / header.record_bytes(), header.record_count());
        let end = header.start + found * header.record_bytes();
        let mut report = |kind, message| {
            scan.report(Finding::new(kind, &file.path, message).at(found as u32, end, 0));
        };

        if found < declared {
            report(
                FindingKind::Truncated,
                msg!("The file ends after {0} of its {1} labels.", found, declared),
            );
        } else if !input.ends_by(end) {
            report(FindingKind::Unreadable, msg!("Other bytes follow the last of its {0} labels.", found));
            // Any checksum lies at the very end.
            while input.known_size().is_none() {
                input.skip_ahead();
            }
        }
        let mut is_doubtful = false;
        match input.finish() {
            Ok(()) => {}
            Err(Fault::Cut) if found < declared => {}
            Err(fault) => {
                report(fault.kind(), fault.message());
                is_doubtful = fault.casts_doubt_on_earlier_bytes();
            }
        }
        Some(Self { header, stored, is_doubtful })
    }

    pub fn declared_count(&self) -> u64 {
        self.header.record_count()
    }

    pub fn label(&self, record: u32) -> Label {
        match self.value(record as usize, 0) {
            Some(class) if class.fract() == 0.0 => Label::number(class as i64),
            Some(class) => Label::Invalid((class as f32).to_bits()),
            None => Label::Absent,
        }
    }

    /// The writer of each record, where the labels are QMNIST's.
    pub fn writers(&self) -> Option<PartColumn> {
        if !self.header.has_writers() {
            return None;
        }
        let writers = (0..).map_while(|record| self.value(record, WRITER_COLUMN));
        let names = writers.map(|writer| (writer as u32).to_string().into());
        Some(PartColumn::per_record(ColumnName::WRITER, ColumnType::Text, names))
    }

    fn value(&self, record: usize, column: usize) -> Option<f64> {
        let row = self.stored.chunks_exact(self.header.record_bytes() as usize).nth(record)?;
        self.header.element.values(row).nth(column)
    }
}
