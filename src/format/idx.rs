//! The header of IDX, the format of MNIST and its relatives.

use super::array::{Array, Arrays};
use super::layout::{Element, Kind};
use crate::source::Input;

pub static IDX: Arrays = Arrays { name: "idx", is_named, header, is_always_data: true };

fn is_named(name: &str) -> bool {
    let is_other = [".txt", ".md", ".py", ".csv", ".json", ".md5", ".sha256"]
        .iter()
        .any(|suffix| name.ends_with(suffix));
    !is_other
        && (name.contains("ubyte")
            || ["idx1", "idx2", "idx3", "idx4"].iter().any(|mark| name.contains(mark))
            || name.ends_with(".idx"))
}

fn header(input: &mut Input) -> Option<Array> {
    let [0, 0, code, rank @ 1..=4] = input.array(0)? else { return None };
    let (kind, size) = match code {
        0x08 => (Kind::Unsigned, 1),
        0x09 => (Kind::Signed, 1),
        0x0B => (Kind::Signed, 2),
        0x0C => (Kind::Signed, 4),
        0x0D => (Kind::Float, 4),
        0x0E => (Kind::Float, 8),
        _ => return None,
    };
    let dimension = |index: u8| Some(u32::from_be_bytes(input.array(4 + 4 * u64::from(index))?).into());
    let dimensions = (0..rank).map(dimension).collect::<Option<_>>()?;
    Some(Array {
        element: Element { kind, size, big_endian: true },
        dimensions,
        start: 4 + 4 * u64::from(rank),
    })
}

/// The header for bytes, or for big-endian `i32` if `wide`.
pub fn encode_header(wide: bool, dimensions: &[usize]) -> Vec<u8> {
    let magic = [0, 0, if wide { 0x0C } else { 0x08 }, dimensions.len() as u8];
    magic.into_iter().chain(dimensions.iter().flat_map(|&size| (size as u32).to_be_bytes())).collect()
}
