//! Raw pixels in an `Example`: their values, and where their shape comes from.

use std::borrow::Cow;

use super::wire::{Example, Values};
use crate::format::given_shape::GivenShape;
use crate::format::layout::{ChannelOrder, Element, PixelLayout, ValueRange, shape_of_three, square_of};
use crate::format::reader::Decoded;
use crate::model::Shape;

const WIDTH_KEYS: &[&str] = &["width", "image/width", "cols"];
const HEIGHT_KEYS: &[&str] = &["height", "image/height", "rows"];
const DEPTH_KEYS: &[&str] = &["depth", "image/depth", "image/channels", "channels"];
const SHAPE_KEYS: &[&str] = &["shape", "image/shape", "image_shape"];

pub struct RawImage<'a> {
    pub values: RawValues<'a>,
    pub shape: RawShape,
}

pub enum RawValues<'a> {
    Bytes(Cow<'a, [u8]>, Element),
    Floats(&'a [f32]),
    Integers(&'a [i64]),
}

#[derive(Clone, Copy)]
pub struct RawShape {
    pub shape: Shape,
    pub origin: ShapeOrigin,
    /// `None` where nothing says it, so that the guess for the file holds.
    pub channel_order: Option<ChannelOrder>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ShapeOrigin {
    Stated,
    Given,
    /// Nothing gives a size, and a square fits exactly.
    Square,
}

impl RawImage<'_> {
    /// `range` with this image's values in it; `None` if they are bytes.
    pub fn widen(&self, range: ValueRange) -> Option<ValueRange> {
        Some(match &self.values {
            RawValues::Bytes(_, element) if element.is_byte() => return None,
            RawValues::Bytes(bytes, element) => range.including(element.values(bytes)),
            RawValues::Floats(floats) => range.including(floats.iter().map(|&value| value.into())),
            RawValues::Integers(integers) => range.including(integers.iter().map(|&value| value as f64)),
        })
    }

    /// A byte for each value, in the stored order.
    pub fn bytes(&self, layout: &PixelLayout) -> Cow<'_, [u8]> {
        match &self.values {
            RawValues::Bytes(bytes, element) if element.is_byte() => Cow::Borrowed(bytes),
            RawValues::Bytes(bytes, element) => {
                element.values(bytes).map(|value| layout.byte(value)).collect()
            }
            RawValues::Floats(floats) => floats.iter().map(|&value| layout.byte(value.into())).collect(),
            RawValues::Integers(integers) => {
                integers.iter().map(|&value| layout.byte(value as f64)).collect()
            }
        }
    }

    pub fn decode(&self, layout: &PixelLayout) -> Decoded {
        let channel_order = self.shape.channel_order.unwrap_or(layout.channel_order);
        PixelLayout { channel_order, ..PixelLayout::default() }.decode(&self.bytes(layout), self.shape.shape)
    }
}

impl RawShape {
    /// The shape of `count` values, if they fit whatever the example states. The given shape holds
    /// unless the example states another size.
    pub fn of(example: &Example, count: usize, given: Option<GivenShape>) -> Option<Self> {
        if let Some(listed) = listed_shape(example).filter(|listed| listed.shape.values() == count) {
            return Some(listed);
        }
        let stated = |keys| example.integer(keys).map(|number| number as u64);
        let size = (stated(WIDTH_KEYS), stated(HEIGHT_KEYS));
        if let Some(GivenShape { shape, channel_order }) = given
            && size.0.is_none_or(|width| width == shape.width() as u64)
            && size.1.is_none_or(|height| height == shape.height() as u64)
        {
            let given = Self { shape, origin: ShapeOrigin::Given, channel_order: Some(channel_order) };
            return (shape.values() == count).then_some(given);
        }
        let (shape, origin) = match size {
            (Some(width), Some(height)) => {
                let channels = (count as u64).checked_div(width.checked_mul(height)?)?;
                (Shape::new(width, height, channels)?, ShapeOrigin::Stated)
            }
            (None, None) => (square_of(count as u64)?, ShapeOrigin::Square),
            _ => return None,
        };
        let depth_fits = stated(DEPTH_KEYS).is_none_or(|depth| depth == shape.channels() as u64);
        (shape.values() == count && depth_fits).then_some(Self { shape, origin, channel_order: None })
    }

    /// Dimensions in NumPy's order, which may start with a batch of one.
    pub fn from_dimensions(dimensions: &[u64]) -> Option<Self> {
        let (shape, channel_order) = match *dimensions {
            [height, width] => (Shape::new(width, height, 1)?, ChannelOrder::Interleaved),
            [first, middle, last] | [1, first, middle, last] => shape_of_three([first, middle, last])?,
            _ => return None,
        };
        Some(Self { shape, origin: ShapeOrigin::Stated, channel_order: Some(channel_order) })
    }
}

fn listed_shape(example: &Example) -> Option<RawShape> {
    let Values::Integers(list) = example.find(SHAPE_KEYS).next()? else { return None };
    RawShape::from_dimensions(&list.items.iter().map(|&size| size as u64).collect::<Vec<_>>())
}
