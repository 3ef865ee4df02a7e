//! One row of the index.

use serde::{Deserialize, Serialize};

use crate::limits;

/// A record's position in its [`Dataset`](crate::Dataset).
pub type SampleId = u32;

/// A label's position in [`Dataset::labels`](crate::Dataset::labels).
pub type ClassId = u32;

/// What the bytes of an [`Entry`] hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    Grey,
    Rgb,
    Rgba,
    /// A sound record that is no sample.
    Other,
    /// Bytes that could not be read. They keep a place so that the grid can show it.
    Damage,
}

/// The size and colours of an image, known to be within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    width: u16,
    height: u16,
    content: Content,
}

impl Shape {
    pub fn new(width: u64, height: u64, channels: u64) -> Option<Self> {
        let content = match channels {
            1 => Content::Grey,
            3 => Content::Rgb,
            4 => Content::Rgba,
            _ => return None,
        };
        let shape = Self { width: width.try_into().ok()?, height: height.try_into().ok()?, content };
        (1..=limits::IMAGE_BYTES as u64).contains(&(width * height * channels)).then_some(shape)
    }

    pub fn width(self) -> usize {
        self.width.into()
    }

    pub fn height(self) -> usize {
        self.height.into()
    }

    pub fn channels(self) -> usize {
        match self.content {
            Content::Rgb => 3,
            Content::Rgba => 4,
            _ => 1,
        }
    }

    pub fn transposed(self) -> Self {
        Self { width: self.height, height: self.width, ..self }
    }

    pub fn values(self) -> usize {
        self.width() * self.height() * self.channels()
    }
}

/// Where a record lies and what it holds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// In the file's unpacked bytes.
    pub offset: u64,
    pub length: u32,
    /// Counts the file's records from 0. Damage has the number of the next record.
    pub record: u32,
    pub width: u16,
    pub height: u16,
    pub content: Content,
    class: [u8; 3],
}

const _: () = assert!(size_of::<Entry>() == 24);

impl Entry {
    pub fn new(offset: u64, length: u64, record: u32, content: Content) -> Self {
        let length = length.try_into().unwrap_or(u32::MAX);
        Self { offset, length, record, width: 0, height: 0, content, class: [0; 3] }
    }

    pub fn image(offset: u64, length: u64, record: u32, shape: Shape) -> Self {
        Self { width: shape.width, height: shape.height, ..Self::new(offset, length, record, shape.content) }
    }

    pub fn is_sample(&self) -> bool {
        !matches!(self.content, Content::Other | Content::Damage)
    }

    /// Whether there are pixels to show. A stored mean image has them, and is no sample.
    pub fn has_pixels(&self) -> bool {
        self.width > 0
    }

    pub fn shape(&self) -> Shape {
        Shape { width: self.width, height: self.height, content: self.content }
    }

    pub fn end(&self) -> u64 {
        self.offset + u64::from(self.length)
    }

    pub fn class(&self) -> ClassId {
        let [low, middle, high] = self.class;
        u32::from_le_bytes([low, middle, high, 0])
    }

    pub fn set_class(&mut self, class: ClassId) {
        let [low, middle, high, _] = class.to_le_bytes();
        self.class = [low, middle, high];
    }
}
