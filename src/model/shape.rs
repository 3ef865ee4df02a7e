//! The size and colours of an image, without its pixels.

use super::limits;

/// The width, height and channels of an image. It is never empty, and always within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(super) width: u16,
    pub(super) height: u16,
    pub(super) channels: u8,
}

impl Shape {
    /// `None` unless there are 1, 3 or 4 channels and the size is within the limits.
    pub fn new(width: u64, height: u64, channels: u64) -> Option<Self> {
        if !matches!(channels, 1 | 3 | 4) {
            return None;
        }
        let shape =
            Self { width: width.try_into().ok()?, height: height.try_into().ok()?, channels: channels as u8 };
        (1..=limits::IMAGE_BYTES as u64).contains(&(width * height * channels)).then_some(shape)
    }

    /// Columns.
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// Rows.
    pub fn height(self) -> usize {
        self.height.into()
    }

    /// 1 for grey, 3 for RGB, 4 for RGBA.
    pub fn channels(self) -> usize {
        self.channels.into()
    }

    /// The shape with rows and columns swapped.
    pub fn transposed(self) -> Self {
        Self { width: self.height, height: self.width, ..self }
    }

    /// The same size with one channel.
    pub(crate) fn in_grey(self) -> Self {
        Self { channels: 1, ..self }
    }

    /// How many values the image has: one for each channel of each pixel.
    pub fn values(self) -> usize {
        self.width() * self.height() * self.channels()
    }
}
