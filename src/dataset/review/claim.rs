//! What one line says about one sample, and what has become of that sample.

use super::file::{MarkLine, MarkWord};
use super::lookup::Content;
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::SampleId;

#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub line: &'a MarkLine,
    /// The line's position among all lines, oldest first.
    pub order: u32,
    /// The sample's position in the line.
    pub position: u32,
}

impl<'a> Claim<'a> {
    /// The record number that the sample had, unless it has a name.
    pub fn record(self) -> Option<u32> {
        self.line.records.get(self.position as usize).copied()
    }

    pub fn name(self) -> Option<&'a str> {
        self.line.names.get(self.position as usize).map(String::as_str)
    }

    /// The fingerprint in version 1, and the pixel hash in version 2.
    pub fn hash(self) -> u64 {
        let position = self.position as usize;
        if self.line.is_version_1() {
            self.line.fingerprints[position].into()
        } else {
            self.line.pixels[position]
        }
    }

    /// Only in version 2.
    pub fn content(self) -> Content {
        (self.line.lengths[self.position as usize], self.hash())
    }

    pub fn is_clear(self) -> bool {
        self.line.mark == MarkWord::Clear
    }

    /// The sample that has its record number today.
    pub fn sample_at_record(self, dataset: &Dataset, part: &Part) -> Option<SampleId> {
        dataset.find_record(part, self.record()?).filter(|&id| dataset.entry(id).is_sample())
    }
}

/// What has become of a claim's sample in one part.
#[derive(Clone, Copy, PartialEq)]
pub enum Whereabouts {
    Found(SampleId),
    /// An image with other pixels has its name.
    Replaced(SampleId),
    /// It may still be there, and cannot be recognised.
    Unknown,
    /// Neither its name nor its pixels are there.
    Gone,
}

impl Whereabouts {
    pub fn is_found(self) -> bool {
        matches!(self, Self::Found(_))
    }
}
