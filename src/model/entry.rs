//! One row of the index.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::id::ClassId;
use super::shape::Shape;

/// What an entry of the index stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryKind {
    /// A sample with one channel.
    Grey,
    /// A sample with three channels.
    Rgb,
    /// A sample with four channels.
    Rgba,
    /// A sound record that is no sample.
    Other,
    /// Bytes that could not be read. They have an entry so that the grid can show where they are.
    Damage,
}

/// What the index knows about one record. The fields are packed, because there are millions.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// In the file's unpacked bytes, or [`NO_OFFSET`].
    offset: u64,
    /// How many bytes the record has.
    pub length: u32,
    /// Counts the part's records from 0. Damage has the number of the next record.
    pub record: u32,
    /// 0 where there are no pixels.
    pub width: u16,
    /// 0 where there are no pixels.
    pub height: u16,
    pub kind: EntryKind,
    class: [u8; 3],
}

const _: () = assert!(size_of::<Entry>() == 24);

const NO_OFFSET: u64 = u64::MAX;

impl Entry {
    /// An entry without pixels. `offset` is `None` for a record that is no range of its part's file.
    pub fn new(kind: EntryKind, record: u32, offset: Option<u64>, length: u64) -> Self {
        let length = length.try_into().unwrap_or(u32::MAX);
        Self { offset: offset.unwrap_or(NO_OFFSET), length, record, width: 0, height: 0, kind, class: [0; 3] }
    }

    pub fn sample(shape: Shape, record: u32, offset: Option<u64>, length: u64) -> Self {
        let kind = match shape.channels {
            3 => EntryKind::Rgb,
            4 => EntryKind::Rgba,
            _ => EntryKind::Grey,
        };
        Self::new(kind, record, offset, length).with_size_of(shape)
    }

    pub fn with_size_of(self, shape: Shape) -> Self {
        Self { width: shape.width, height: shape.height, ..self }
    }

    pub fn is_sample(&self) -> bool {
        !matches!(self.kind, EntryKind::Other | EntryKind::Damage)
    }

    pub fn is_damage(&self) -> bool {
        self.kind == EntryKind::Damage
    }

    /// Whether there are pixels to show. A stored mean image has them, and is no sample.
    pub fn has_pixels(&self) -> bool {
        self.width > 0
    }

    /// Only meaningful where the entry [has pixels](Self::has_pixels).
    pub fn shape(&self) -> Shape {
        let channels = match self.kind {
            EntryKind::Rgb => 3,
            EntryKind::Rgba => 4,
            _ => 1,
        };
        Shape { width: self.width, height: self.height, channels }
    }

    /// Where the record lies in its part's file. A file in a folder of images has no such range.
    pub fn byte_range(&self) -> Option<Range<u64>> {
        (self.offset != NO_OFFSET).then(|| self.offset..self.offset + u64::from(self.length))
    }

    /// The class that the file gives, whatever a review says.
    pub fn stored_class(&self) -> ClassId {
        let [low, middle, high] = self.class;
        ClassId::new(u32::from_le_bytes([low, middle, high, 0]))
    }

    pub fn set_stored_class(&mut self, class: ClassId) {
        let [low, middle, high, _] = class.get().to_le_bytes();
        self.class = [low, middle, high];
    }
}
