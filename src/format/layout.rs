//! How raw values are stored, and how they become bytes.

use byteorder::{BE, ByteOrder, LE};
use serde::{Deserialize, Serialize};

use super::{Decoded, changed};
use crate::image::Image;
use crate::message::{Message, msg};
use crate::sample::Shape;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Unsigned,
    Signed,
    Float,
}

/// The type of one stored value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub kind: Kind,
    /// 1, 2, 4 or 8 bytes; floats 4 or 8.
    pub size: usize,
    pub big_endian: bool,
}

impl Default for Element {
    fn default() -> Self {
        Self { kind: Kind::Unsigned, size: 1, big_endian: false }
    }
}

impl Element {
    pub fn is_byte(self) -> bool {
        self.kind == Kind::Unsigned && self.size == 1
    }

    pub fn values(self, bytes: &[u8]) -> impl Iterator<Item = f64> {
        let read = if self.big_endian { Self::read::<BE> } else { Self::read::<LE> };
        bytes.chunks_exact(self.size).map(move |value| read(self, value))
    }

    fn read<Order: ByteOrder>(self, value: &[u8]) -> f64 {
        match (self.kind, self.size) {
            (Kind::Unsigned, size) => Order::read_uint(value, size) as f64,
            (Kind::Signed, size) => Order::read_int(value, size) as f64,
            (Kind::Float, 4) => Order::read_f32(value).into(),
            (Kind::Float, _) => Order::read_f64(value),
        }
    }
}

/// The span of a file's values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    low: f64,
    high: f64,
    whole: bool,
}

impl Span {
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, whole: true };
    pub const SIXTEEN_BITS: Self = Self { low: 0.0, high: 65535.0, whole: true };

    pub fn including(self, values: impl Iterator<Item = f64>) -> Self {
        values.fold(self, |span, value| match value.is_finite() {
            true => Self {
                low: span.low.min(value),
                high: span.high.max(value),
                whole: span.whole && value as i64 as f64 == value,
            },
            false => Self { whole: false, ..span },
        })
    }

    /// `None` where the values are bytes in a wider type. Floats from 0 to 1 are shares, not bytes.
    pub fn if_scaled(self, kind: Kind) -> Option<Self> {
        let shares = kind == Kind::Float && self.high == 1.0;
        (!self.whole || self.low < 0.0 || self.high > 255.0 || shares).then_some(self)
    }

    pub fn note(self) -> Message {
        msg!(
            "Values from {0} to {1} are scaled to 0-255 for display.",
            (self.low as f32).to_string(),
            (self.high as f32).to_string()
        )
    }
}

/// How one part stores its pixels.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    pub element: Element,
    /// A whole plane for each channel, and not channels side by side.
    pub planar: bool,
    /// Stored column by column.
    pub transposed: bool,
    /// The span that is mapped onto 0-255, where the values are not bytes.
    pub scaled: Option<Span>,
}

impl Layout {
    /// Reads three dimensions as H,W,C or as C,H,W, and says whether it was the latter.
    pub fn shape_of([first, middle, last]: [u64; 3]) -> Option<(Shape, bool)> {
        let planar = !matches!(last, 1 | 3) && matches!(first, 1 | 3 | 4) && (last, first) != (4, 4);
        let shape = if planar { Shape::new(last, middle, first) } else { Shape::new(middle, first, last) };
        Some((shape?, planar))
    }

    /// The shape of `count` values with no stated size, if a square fits them exactly.
    pub fn square_of(count: u64) -> Option<Shape> {
        [1, 3].into_iter().find_map(|channels| {
            let side = (count / channels).isqrt();
            Shape::new(side, side, channels).filter(|shape| shape.values() as u64 == count)
        })
    }

    pub fn byte(&self, value: f64) -> u8 {
        let value = self.scaled.map_or(value, |span| (value - span.low) / (span.high - span.low) * 255.0);
        (value + 0.5) as u8
    }

    pub fn decode(&self, stored: &[u8], shape: Shape) -> Decoded {
        if stored.len() != shape.values() * self.element.size {
            return Err(changed());
        }
        let mut pixels = match self.element.is_byte() {
            true => stored.to_vec(),
            false => self.element.values(stored).map(|value| self.byte(value)).collect(),
        };
        let (width, height, channels) = (shape.width(), shape.height(), shape.channels());
        if self.planar {
            // Planes are the rows of a matrix whose columns are the pixels.
            pixels = Image::grey(width * height, channels, pixels).transposed().pixels;
        }
        Ok(match self.transposed {
            true => Image { width: height, height: width, channels, pixels }.transposed(),
            false => Image { width, height, channels, pixels },
        })
    }
}
