//! Reads an array of labels.

use std::sync::Arc;

use super::header::{ArrayHeader, Contents, WRITER_COLUMN};
use super::text_labels;
use crate::format::layout::NumberKind;
use crate::format::plain_value::PlainValue;
use crate::format::scan::Scan;
use crate::model::{ColumnName, ColumnType, Finding, FindingKind, Label, PartColumn, limits, msg};
use crate::source::{Fault, Input, Source, TextEncoding};

pub struct LabelArray<'a> {
    header: &'a ArrayHeader,
    /// The bytes of as many records as the file has.
    stored: Vec<u8>,
    /// The labels of an array that holds no numbers.
    texts: Vec<Label>,
    /// Whether its stream is damaged, so that any label may be wrong.
    pub is_doubtful: bool,
}

impl<'a> LabelArray<'a> {
    /// Reads what there is, and reports what is wrong. `None` if it is no list of labels.
    pub fn read(
        file: &Arc<Source>,
        header: &'a ArrayHeader,
        encoding: Option<TextEncoding>,
        scan: &mut Scan,
    ) -> Option<Self> {
        let mut labels = match header.contents {
            Contents::Objects => Self::read_pickled(file, header, scan)?,
            _ => Self::read_records(file, header, scan)?,
        };
        let mut report = |why| scan.report(Finding::new(FindingKind::BadLabel, &file.path, why));
        if header.contents != Contents::Numbers {
            match text_labels::read(header, &labels.stored, encoding) {
                Ok(values) => labels.texts = values.iter().map(PlainValue::label).collect(),
                Err(why) => {
                    report(why);
                    return None;
                }
            }
        } else if header.is_one_hot {
            let whole_rows = (0..).take_while(|&row| labels.value(row, labels.columns() - 1).is_some());
            let unclear = whole_rows.filter(|&row| labels.hot_column(row).is_none()).count();
            if unclear > 0 {
                report(msg!(
                    "{0} of its rows mark no class or several, so their images have no label.",
                    unclear
                ));
            }
        }
        Some(labels)
    }

    /// A pickle has no records of one size, so only its reader can tell whether it is whole.
    fn read_pickled(file: &Arc<Source>, header: &'a ArrayHeader, scan: &mut Scan) -> Option<Self> {
        match file.read_whole(limits::LABEL_FILE_BYTES as usize) {
            Ok(bytes) => {
                let stored = bytes.get(header.start as usize..).unwrap_or_default().to_vec();
                Some(Self { header, stored, texts: Vec::new(), is_doubtful: false })
            }
            Err(fault) => {
                scan.report(Finding::new(fault.kind(), &file.path, fault.message()));
                None
            }
        }
    }

    fn read_records(file: &Arc<Source>, header: &'a ArrayHeader, scan: &mut Scan) -> Option<Self> {
        if header.values_per_record() != 1 && !header.has_writers() && !header.is_one_hot {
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
        Some(Self { header, stored, texts: Vec::new(), is_doubtful })
    }

    pub fn declared_count(&self) -> u64 {
        self.header.record_count()
    }

    pub fn label(&self, record: u32) -> Label {
        if self.header.contents != Contents::Numbers {
            return self.texts.get(record as usize).cloned().unwrap_or(Label::Absent);
        }
        if self.header.is_one_hot {
            return self
                .hot_column(record as usize)
                .map_or(Label::Absent, |class| Label::number(class as i64));
        }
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

    /// The only column of a row that is over one half. That allows for smoothed labels.
    fn hot_column(&self, record: usize) -> Option<usize> {
        // A row that is cut short might have had another.
        self.value(record, self.columns() - 1)?;
        let mut hot = (0..self.columns()).filter(|&column| self.value(record, column) > Some(0.5));
        match (hot.next(), hot.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    fn columns(&self) -> usize {
        self.header.values_per_record() as usize
    }

    fn value(&self, record: usize, column: usize) -> Option<f64> {
        let (element, count) = (self.header.element, self.header.record_count() as usize);
        if record >= count {
            return None;
        }
        let (outer, length, inner) = if self.header.is_interleaved() {
            (column, count, record)
        } else {
            (record, self.columns(), column)
        };
        let position = outer.checked_mul(length)?.checked_add(inner)?;
        let value = element.values(self.stored.chunks_exact(element.size).nth(position)?).next()?;
        // True is a white pixel, and class 1.
        Some(if element.kind == NumberKind::Boolean { value.min(1.0) } else { value })
    }
}

/// Whether the labels have just two values, of which one is -1, as with the classes -1 and +1.
pub fn is_minus_one_and_another(count: u64, label: impl Fn(u32) -> Label) -> bool {
    let mut values = Vec::new();
    for label in (0..count as u32).map(label).take_while(|label| *label != Label::Absent) {
        if !values.contains(&label) {
            values.push(label);
        }
        if values.len() > 2 {
            return false;
        }
    }
    values.len() == 2 && values.contains(&Label::number(-1))
}
