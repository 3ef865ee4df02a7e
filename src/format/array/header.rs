//! What the header of an array says.

use crate::format::layout::{Element, NumberKind};
use crate::source::Source;

/// QMNIST's labels have eight columns: the class, the NIST series, the writer, and five more.
const QMNIST_COLUMNS: u64 = 8;
pub const WRITER_COLUMN: usize = 2;

#[derive(Clone, PartialEq)]
pub struct ArrayHeader {
    pub element: Element,
    /// One to four; the first counts the records.
    pub dimensions: Vec<u64>,
    /// Where the values start.
    pub start: u64,
}

impl ArrayHeader {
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

    /// Whether it has the form of QMNIST's labels.
    pub fn has_writers(&self) -> bool {
        self.dimensions[1..] == [QMNIST_COLUMNS]
            && self.element.size == 4
            && self.element.kind == NumberKind::Signed
    }

    /// Whether the size that `file` claims is the one that this header needs.
    pub fn agrees_with_size_of(&self, file: &Source) -> bool {
        let Some(claimed) = file.size_hint() else { return false };
        let needed = self.start.saturating_add(self.payload_bytes());
        // gzip keeps the size modulo 4 GiB.
        claimed == needed || file.is_packed() && claimed == needed % (1 << 32)
    }
}
