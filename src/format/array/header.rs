//! What the header of an array says.

use crate::format::layout::{Element, NumberKind};
use crate::model::{Result, limits, refuse};
use crate::source::Source;

/// QMNIST's labels have eight columns: the class, the NIST series, the writer, and five more.
const QMNIST_COLUMNS: u64 = 8;
pub const WRITER_COLUMN: usize = 2;

#[derive(Clone, PartialEq)]
pub struct ArrayHeader {
    /// For texts, only its size and byte order have a meaning.
    pub element: Element,
    pub contents: Contents,
    /// The first counts the records. Only an array of one to four is read.
    pub dimensions: Vec<u64>,
    /// Where the values start.
    pub start: u64,
    /// Whether the first index changes fastest in the file, and not the last.
    pub is_fortran: bool,
    /// Whether the dimension that counts the records is the last one in the file.
    pub has_records_last: bool,
    /// Whether each record marks its class with a 1 among zeros. The values tell that, not the header.
    pub is_one_hot: bool,
}

#[derive(Clone, PartialEq)]
pub enum Contents {
    Numbers,
    /// NumPy's type `U`.
    Characters,
    /// NumPy's type `S`.
    ByteStrings,
    /// A pickle follows the header.
    Objects,
    /// The name of a type that is not read.
    Other(String),
}

impl ArrayHeader {
    /// Numbers, one record after another.
    pub fn new(element: Element, dimensions: Vec<u64>, start: u64) -> Self {
        Self {
            element,
            contents: Contents::Numbers,
            dimensions,
            start,
            is_fortran: false,
            has_records_last: false,
            is_one_hot: false,
        }
    }

    /// The same array, with its last axis counting the records: 28 × 28 × 100 becomes 100 × 28 × 28.
    pub fn with_records_last(&self) -> Self {
        let mut turned = Self { has_records_last: true, ..self.clone() };
        turned.dimensions.rotate_right(1);
        turned
    }

    /// The same array as one record: 28 × 28 becomes 1 × 28 × 28.
    pub fn as_one_record(&self) -> Self {
        Self { dimensions: [&[1], &self.dimensions[..]].concat(), ..self.clone() }
    }

    /// Whether the file has the first value of every record, then every second value, and so on.
    pub fn is_interleaved(&self) -> bool {
        self.is_fortran != self.has_records_last && self.record_count() > 1 && self.values_per_record() > 1
    }

    pub fn value_count(&self) -> u64 {
        self.values_per_record().saturating_mul(self.record_count())
    }

    pub fn record_count(&self) -> u64 {
        self.dimensions[0]
    }

    pub fn values_per_record(&self) -> u64 {
        self.dimensions[1..].iter().fold(1, |product, size| product.saturating_mul(*size))
    }

    pub fn record_bytes(&self) -> u64 {
        self.values_per_record().saturating_mul(self.element.size as u64)
    }

    /// The bytes of all records together.
    pub fn payload_bytes(&self) -> u64 {
        self.record_bytes().saturating_mul(self.record_count())
    }

    /// Whether it holds QMNIST's labels.
    pub fn has_writers(&self) -> bool {
        self.has_qmnist_columns() && !self.is_one_hot
    }

    pub fn has_qmnist_columns(&self) -> bool {
        self.dimensions[1..] == [QMNIST_COLUMNS]
            && self.element.size == 4
            && self.element.kind == NumberKind::Signed
    }

    /// A plain file that is too small for so many has only a damaged count, and gives what it has.
    pub fn refuse_too_many_images(&self, file: &Source) -> Result<()> {
        let most = limits::RECORDS as u64;
        let may_hold_them = file.is_packed() || file.stored_size() / self.record_bytes().max(1) > most;
        if self.record_count() > most && may_hold_them {
            refuse!("It declares {0} images, and the limit is {1}.", self.record_count(), most);
        }
        Ok(())
    }

    /// Whether the size that `file` claims is the one that this header needs.
    pub fn agrees_with_size_of(&self, file: &Source) -> bool {
        let Some(claimed) = file.size_hint() else { return false };
        let needed = self.start.saturating_add(self.payload_bytes());
        // gzip keeps the size modulo 4 GiB.
        claimed == needed || file.is_packed() && claimed == needed % (1 << 32)
    }
}
