//! What `tf.io.serialize_tensor` writes: a `TensorProto`, which states its own type and shape.

use prost::Message as _;

use crate::format::layout::{Element, NumberKind};

pub struct Tensor {
    pub element: Element,
    pub dimensions: Vec<u64>,
    pub bytes: Vec<u8>,
}

#[derive(prost::Message)]
struct TensorProto {
    #[prost(int32, tag = "1")]
    data_type: i32,
    #[prost(message, optional, tag = "2")]
    shape: Option<TensorShape>,
    #[prost(bytes = "vec", tag = "4")]
    content: Vec<u8>,
}

#[derive(prost::Message)]
struct TensorShape {
    #[prost(message, repeated, tag = "2")]
    dimensions: Vec<Dimension>,
}

#[derive(prost::Message)]
struct Dimension {
    #[prost(uint64, tag = "1")]
    size: u64,
}

impl Tensor {
    /// `None` unless the bytes are a tensor of numbers, with as many as its shape needs.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        // The first field is the type, in one byte, and the second is the shape.
        let [0x08, _, 0x12, ..] = bytes else { return None };
        let proto = TensorProto::decode(bytes).ok()?;
        let element = element_of(proto.data_type)?;
        let dimensions: Vec<u64> = proto.shape?.dimensions.iter().map(|dimension| dimension.size).collect();
        let length = dimensions.iter().fold(element.size as u64, |length, size| length.saturating_mul(*size));
        (length == proto.content.len() as u64).then_some(Self { element, dimensions, bytes: proto.content })
    }
}

/// The numbers are those of TensorFlow's `DataType`.
fn element_of(data_type: i32) -> Option<Element> {
    let (kind, size) = match data_type {
        1 => (NumberKind::Float, 4),
        2 => (NumberKind::Float, 8),
        3 => (NumberKind::Signed, 4),
        4 => (NumberKind::Unsigned, 1),
        5 => (NumberKind::Signed, 2),
        6 => (NumberKind::Signed, 1),
        9 => (NumberKind::Signed, 8),
        10 => (NumberKind::Boolean, 1),
        17 => (NumberKind::Unsigned, 2),
        19 => (NumberKind::Float, 2),
        22 => (NumberKind::Unsigned, 4),
        23 => (NumberKind::Unsigned, 8),
        _ => return None,
    };
    Some(Element::little_endian(kind, size))
}
