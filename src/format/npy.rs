//! The header of NumPy's `.npy`. An `.npz` is a zip of these, and opens as any zip does.

use super::array::{Array, Arrays};
use super::layout::{Element, Kind};
use crate::source::Input;

pub static NPY: Arrays =
    Arrays { name: "npy", is_named: |name| name.ends_with(".npz"), header, is_always_data: false };

const MAGIC: &[u8] = b"\x93NUMPY";

fn header(input: &mut Input) -> Option<Array> {
    let fixed: [u8; 12] = input.array(0)?;
    let (start, length) = match fixed.strip_prefix(MAGIC)? {
        [1, _, low, high, ..] => (10, u16::from_le_bytes([*low, *high])),
        [2 | 3, _, low, high, 0, 0] => (12, u16::from_le_bytes([*low, *high])),
        _ => return None,
    };
    let text = str::from_utf8(input.bytes(start, length.into())).ok()?.replace([' ', '\'', '"'], "");
    let field = |key: &str, end: char| Some(text.split_once(key)?.1.split_once(end)?.0);
    let (kind, size, order) = match *field("descr:", ',')?.as_bytes() {
        [order, b'u' | b'b', size @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Unsigned, size, order),
        [order, b'i', size @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Signed, size, order),
        [order, b'f', size @ (b'4' | b'8')] => (Kind::Float, size, order),
        _ => return None,
    };
    let sizes =
        field("shape:(", ')')?.split_terminator(',').map(|size| size.trim_end_matches('L').parse().ok());
    let dimensions: Vec<u64> = sizes.collect::<Option<_>>()?;
    let element = Element { kind, size: (size - b'0').into(), big_endian: order == b'>' };
    let readable = (1..=4).contains(&dimensions.len()) && text.contains("fortran_order:False");
    readable.then(|| Array { element, dimensions, start: start + u64::from(length) })
}

/// The header for an array of a NumPy type such as `|u1`.
pub fn encode_header(element: &str, dimensions: &[usize]) -> Vec<u8> {
    let shape: String = dimensions.iter().map(|size| format!("{size}, ")).collect();
    let text = format!("{{'descr': '{element}', 'fortran_order': False, 'shape': ({shape}), }}");
    // The data must start on a multiple of 64, after spaces and a line end.
    let width = (text.len() + 11).next_multiple_of(64) - 11;
    [MAGIC, &[1, 0], &(width as u16 + 1).to_le_bytes(), format!("{text:width$}\n").as_bytes()].concat()
}
