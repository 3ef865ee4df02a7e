//! How raw values are stored, and how they become bytes.

use byteorder::{BE, ByteOrder, LE};
use serde::{Deserialize, Serialize};

use crate::model::{Image, Message, Shape, msg};

/// For a record that no longer agrees with what indexing found.
pub fn record_changed() -> Message {
    msg!("The record is not as it was when the file was indexed.")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum NumberKind {
    #[default]
    Unsigned,
    Signed,
    Float,
    /// False is 0, and true is 255.
    Boolean,
}

/// The type of one stored value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub kind: NumberKind,
    /// 1, 2, 4 or 8 bytes; floats 2, 4 or 8.
    pub size: usize,
    pub big_endian: bool,
}

impl Default for Element {
    fn default() -> Self {
        Self { kind: NumberKind::Unsigned, size: 1, big_endian: false }
    }
}

impl Element {
    pub fn little_endian(kind: NumberKind, size: usize) -> Self {
        Self { kind, size, big_endian: false }
    }

    pub fn is_byte(self) -> bool {
        self.kind == NumberKind::Unsigned && self.size == 1
    }

    pub fn values(self, bytes: &[u8]) -> impl Iterator<Item = f64> {
        let read = if self.big_endian { Self::read::<BE> } else { Self::read::<LE> };
        bytes.chunks_exact(self.size).map(move |value| read(self, value))
    }

    fn read<Order: ByteOrder>(self, value: &[u8]) -> f64 {
        match (self.kind, self.size) {
            (NumberKind::Unsigned, size) => Order::read_uint(value, size) as f64,
            (NumberKind::Signed, size) => Order::read_int(value, size) as f64,
            (NumberKind::Boolean, _) => f64::from(value[0].min(1)) * 255.0,
            (NumberKind::Float, 2) => half::f16::from_bits(Order::read_u16(value)).into(),
            (NumberKind::Float, 4) => Order::read_f32(value).into(),
            (NumberKind::Float, _) => Order::read_f64(value),
        }
    }
}

/// The lowest and the highest of a file's values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ValueRange {
    low: f64,
    high: f64,
    are_all_whole: bool,
}

impl ValueRange {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, are_all_whole: true };
    pub const SIXTEEN_BITS: Self = Self { low: 0.0, high: 65535.0, are_all_whole: true };

    pub fn including(mut self, values: impl Iterator<Item = f64>) -> Self {
        for value in values {
            if value.is_finite() {
                self.low = self.low.min(value);
                self.high = self.high.max(value);
            }
            self.are_all_whole &= value as i64 as f64 == value;
        }
        self
    }

    /// False where the values are bytes in a wider type. Floats that are all 0 or 1 are not.
    pub fn needs_scaling(self, kind: NumberKind) -> bool {
        let is_from_zero_to_one = kind == NumberKind::Float && self.high == 1.0;
        !self.are_all_whole || self.low < 0.0 || self.high > 255.0 || is_from_zero_to_one
    }

    pub fn note(self) -> Message {
        msg!(
            "Values from {0} to {1} are scaled to 0-255 for display.",
            (self.low as f32).to_string(),
            (self.high as f32).to_string()
        )
    }
}

/// How the channels of an image are ordered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ChannelOrder {
    /// RGBRGB…, or H,W,C.
    #[default]
    Interleaved,
    /// RR…GG…BB…, or C,H,W.
    Planar,
}

/// How one part stores its pixels.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct PixelLayout {
    pub element: Element,
    pub channel_order: ChannelOrder,
    /// Stored column by column.
    pub transposed: bool,
    /// The range that is mapped onto 0-255, where the values are not bytes.
    pub scaled: Option<ValueRange>,
}

impl PixelLayout {
    pub fn byte(&self, value: f64) -> u8 {
        let scaled = match self.scaled {
            Some(range) => (value - range.low) / (range.high - range.low) * 255.0,
            None => value,
        };
        (scaled + 0.5) as u8
    }

    /// `shape` is that of the upright image.
    pub fn decode(&self, stored: &[u8], shape: Shape) -> Result<Image, Message> {
        if stored.len() != shape.values() * self.element.size {
            return Err(record_changed());
        }
        let mut pixels = if self.element.is_byte() {
            stored.to_vec()
        } else {
            self.element.values(stored).map(|value| self.byte(value)).collect()
        };
        if self.channel_order == ChannelOrder::Planar {
            // As a table, the planes are rows and the pixels are columns. Transposing interleaves them.
            pixels =
                Image::grey(shape.width() * shape.height(), shape.channels(), pixels).transposed().pixels;
        }
        if self.transposed {
            return Ok(Image::new(shape.transposed(), pixels).transposed());
        }
        Ok(Image::new(shape, pixels))
    }
}

/// Reads three dimensions as H,W,C or as C,H,W: `[32, 32, 3]` is the first and `[3, 32, 32]` the second.
pub fn shape_of_three([first, middle, last]: [u64; 3]) -> Option<(Shape, ChannelOrder)> {
    let channels_come_first = matches!(first, 1 | 3 | 4) && !matches!(last, 1 | 3) && (first, last) != (4, 4);
    if channels_come_first {
        Some((Shape::new(last, middle, first)?, ChannelOrder::Planar))
    } else {
        Some((Shape::new(middle, first, last)?, ChannelOrder::Interleaved))
    }
}

/// The shape of `count` values with no stated size, if a grey or an RGB square fits them exactly.
pub fn square_of(count: u64) -> Option<Shape> {
    [1, 3].into_iter().find_map(|channels| {
        let side = (count / channels).isqrt();
        Shape::new(side, side, channels).filter(|shape| shape.values() as u64 == count)
    })
}

/// The order of the channels in some raw colour images of one shape, where the file does not say.
///
/// Neighbouring pixels are alike, so the right reading is the smoother one. Solid red in planes is
/// 1,024 times 255 and then zeros: read as RGBRGB…, it would have a white band and a sharp edge.
/// Planes must be clearly smoother, because RGBRGB… is the more usual order.
pub fn likely_channel_order<'a>(images: impl IntoIterator<Item = &'a [u8]>, shape: Shape) -> ChannelOrder {
    const FEWEST_PIXELS: usize = 64;
    let (width, channels) = (shape.width(), shape.channels());
    let (mut as_interleaved, mut as_planes, mut pixels) = (0, 0, 0);
    let mut is_grey_if_interleaved = true;
    for image in images.into_iter().filter(|image| channels > 1 && image.len() == shape.values()) {
        as_interleaved += roughness(image, width * channels, channels);
        as_planes +=
            image.chunks(width * shape.height()).map(|plane| roughness(plane, width, 1)).sum::<u64>();
        is_grey_if_interleaved &=
            image.chunks(channels).all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]);
        pixels += width * shape.height();
    }
    if pixels >= FEWEST_PIXELS && !is_grey_if_interleaved && as_planes * 5 < as_interleaved * 4 {
        ChannelOrder::Planar
    } else {
        ChannelOrder::Interleaved
    }
}

/// The summed differences between each value and those of the pixels to its right and below it.
fn roughness(values: &[u8], row_length: usize, pixel_length: usize) -> u64 {
    let differences = |values: &[u8], distance: usize| -> u64 {
        values.iter().zip(&values[distance..]).map(|(a, b)| u64::from(a.abs_diff(*b))).sum()
    };
    let across: u64 = values.chunks(row_length).map(|row| differences(row, pixel_length)).sum();
    across + differences(values, row_length)
}
