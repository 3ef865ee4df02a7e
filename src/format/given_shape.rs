//! The shape of raw pixels, where the user has given one.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::layout::{ChannelOrder, shape_of_three};
use crate::model::Shape;

/// The dimensions of one image in NumPy's order: `28x28`, `32x32x3`, or `3x32x32` for planes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct GivenShape {
    pub(crate) shape: Shape,
    pub(crate) channel_order: ChannelOrder,
}

impl FromStr for GivenShape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sizes: Option<Vec<u64>> =
            text.split(['x', 'X', '×', ',']).map(|size| size.trim().parse().ok()).collect();
        let parsed = match sizes.as_deref() {
            Some(&[height, width]) => {
                Shape::new(width, height, 1).map(|shape| (shape, ChannelOrder::Interleaved))
            }
            Some(&[first, middle, last]) => shape_of_three([first, middle, last]),
            _ => None,
        };
        let (shape, channel_order) = parsed.ok_or("give HxW, HxWxC or CxHxW, with 1, 3 or 4 channels")?;
        Ok(Self { shape, channel_order })
    }
}

impl fmt::Display for GivenShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (height, width) = (self.shape.height(), self.shape.width());
        match (self.shape.channels(), self.channel_order) {
            (1, _) => write!(f, "{height}x{width}"),
            (channels, ChannelOrder::Interleaved) => write!(f, "{height}x{width}x{channels}"),
            (channels, ChannelOrder::Planar) => write!(f, "{channels}x{height}x{width}"),
        }
    }
}

impl From<GivenShape> for String {
    fn from(shape: GivenShape) -> Self {
        shape.to_string()
    }
}

impl TryFrom<String> for GivenShape {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
