//! TFRecord's framing and `tf.train.Example`, shared by the reader and the writer.

use byteorder::{ByteOrder, LE};
use prost::Message as _;

use crate::model::limits;

/// The data's length and the CRC of that length.
pub const HEADER: usize = 12;
/// The CRC of the data.
pub const TRAILER: usize = 4;

pub fn masked_crc(bytes: &[u8]) -> [u8; 4] {
    crc_fast::crc32_iscsi(bytes).rotate_right(15).wrapping_add(0xA282_EAD8).to_le_bytes()
}

/// The length of the whole record that starts with this header, if the header is sound.
#[inline]
pub fn record_length(header: &[u8; HEADER]) -> Option<u64> {
    let length = LE::read_u64(header);
    // The first two tests spare a checksum at every byte of junk or zeros.
    if length > limits::RECORD_BYTES || *header == [0; HEADER] || masked_crc(&header[..8]) != header[8..] {
        return None;
    }
    Some((HEADER + TRAILER) as u64 + length)
}

/// The data of a record whose checksum holds.
pub fn checked_data(record: &[u8]) -> Option<&[u8]> {
    let (data, crc) = record.get(HEADER..)?.split_last_chunk()?;
    (masked_crc(data) == *crc).then_some(data)
}

/// Appends one record whose data is what `write` appends.
pub fn frame(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0; HEADER]);
    write(out);
    let (header, data) = out[start..].split_at_mut(HEADER);
    let length = (data.len() as u64).to_le_bytes();
    header[..8].copy_from_slice(&length);
    header[8..].copy_from_slice(&masked_crc(&length));
    let crc = masked_crc(data);
    out.extend(crc);
}

#[derive(prost::Message)]
pub struct Example {
    #[prost(message, optional, tag = "1")]
    features: Option<Features>,
}

/// A protobuf map is a list of pairs on the wire. A list keeps the order, and so the bytes, fixed.
#[derive(prost::Message)]
struct Features {
    #[prost(message, repeated, tag = "1")]
    pairs: Vec<Pair>,
}

#[derive(prost::Message)]
struct Pair {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(message, optional, tag = "2")]
    feature: Option<Feature>,
}

#[derive(prost::Message)]
struct Feature {
    #[prost(oneof = "Values", tags = "1, 2, 3")]
    values: Option<Values>,
}

#[derive(prost::Oneof)]
pub enum Values {
    #[prost(message, tag = "1")]
    Bytes(BytesList),
    #[prost(message, tag = "2")]
    Floats(FloatList),
    #[prost(message, tag = "3")]
    Integers(IntegerList),
}

#[derive(prost::Message)]
pub struct BytesList {
    #[prost(bytes = "vec", repeated, tag = "1")]
    pub items: Vec<Vec<u8>>,
}

#[derive(prost::Message)]
pub struct FloatList {
    #[prost(float, repeated, tag = "1")]
    pub items: Vec<f32>,
}

#[derive(prost::Message)]
pub struct IntegerList {
    #[prost(int64, repeated, tag = "1")]
    pub items: Vec<i64>,
}

impl Values {
    pub fn bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self::Bytes(BytesList { items: vec![bytes.into()] })
    }

    pub fn floats(items: Vec<f32>) -> Self {
        Self::Floats(FloatList { items })
    }

    pub fn integers(items: impl Into<Vec<i64>>) -> Self {
        Self::Integers(IntegerList { items: items.into() })
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Bytes(list) => list.items.iter().all(Vec::is_empty),
            Self::Floats(list) => list.items.is_empty(),
            Self::Integers(list) => list.items.is_empty(),
        }
    }

    /// The bytes, if it is one string of them.
    pub fn single_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(list) if list.items.len() == 1 => Some(&list.items[0]),
            _ => None,
        }
    }
}

impl Example {
    pub fn new<'a>(features: impl IntoIterator<Item = (&'a str, Values)>) -> Self {
        let pair = |(key, values): (&str, _)| Pair {
            key: key.into(),
            feature: Some(Feature { values: Some(values) }),
        };
        Self { features: Some(Features { pairs: features.into_iter().map(pair).collect() }) }
    }

    pub fn parse(data: &[u8]) -> Option<Self> {
        let example = Self::decode(data).ok()?;
        example.features.is_some().then_some(example)
    }

    pub fn write_record(&self, out: &mut Vec<u8>) {
        frame(out, |out| self.encode(out).expect("a Vec grows as needed"));
    }

    pub fn features(&self) -> impl Iterator<Item = (&str, &Values)> {
        let pairs = self.features.iter().flat_map(|features| &features.pairs);
        pairs.filter_map(|pair| Some((pair.key.as_str(), pair.feature.as_ref()?.values.as_ref()?)))
    }

    /// The features under any of `keys`, in the order of `keys`.
    pub fn find(&self, keys: &[&str]) -> impl Iterator<Item = &Values> {
        keys.iter().filter_map(|wanted| Some(self.features().find(|(key, _)| key == wanted)?.1))
    }

    /// The first feature under any of `keys` that is one integer.
    pub fn integer(&self, keys: &[&str]) -> Option<i64> {
        self.find(keys).find_map(|values| match values {
            Values::Integers(list) if list.items.len() == 1 => Some(list.items[0]),
            _ => None,
        })
    }

    /// The first feature under any of `keys` that is one string of bytes.
    pub fn bytes(&self, keys: &[&str]) -> Option<&[u8]> {
        self.find(keys).find_map(Values::single_bytes)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn frames_as_tensorflow_does() {
        let mut record = Vec::new();
        super::frame(&mut record, |out| out.extend(b"abc"));
        assert_eq!(record, b"\x03\0\0\0\0\0\0\0\xb0\x99\x49\x0eabc\x6e\x57\xf1\x21");
    }
}
