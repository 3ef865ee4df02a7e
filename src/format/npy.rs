//! NumPy's `.npy`. An `.npz` is a zip of these, and opens as any zip does.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::array::{ArrayFormat, ArrayHeader, Contents};
use super::layout::{Element, NumberKind};
use crate::source::Input;

pub static NPY: ArrayFormat = ArrayFormat {
    name: "npy",
    is_named: |name| name.ends_with(".npz"),
    partner_names: |_| Vec::new(),
    read_header,
    is_always_data: false,
};

const MAGIC: &[u8] = b"\x93NUMPY";

fn read_header(input: &mut Input) -> Option<ArrayHeader> {
    let bytes = header_bytes(input)?;
    let header = NpyHeader::from_reader(bytes.as_slice()).ok()?;
    let (element, contents) = element_of(&header.dtype());
    Some(ArrayHeader {
        contents,
        is_fortran: header.order() == Order::Fortran,
        ..ArrayHeader::new(element, header.shape().to_vec(), bytes.len() as u64)
    })
}

fn element_of(dtype: &DType) -> (Element, Contents) {
    let DType::Plain(plain) = dtype else { return (Element::default(), Contents::Other(dtype.descr())) };
    let size = plain.num_bytes().unwrap_or(0);
    let big_endian = plain.endianness() == Endianness::Big;
    let of_kind = |kind| Element { kind, size, big_endian };
    let other = |name: String| (Element::default(), Contents::Other(name));
    match (plain.type_char(), size) {
        (TypeChar::Bool, 1) => (of_kind(NumberKind::Boolean), Contents::Numbers),
        (TypeChar::Uint, 1..=8) => (of_kind(NumberKind::Unsigned), Contents::Numbers),
        (TypeChar::Int, 1..=8) => (of_kind(NumberKind::Signed), Contents::Numbers),
        (TypeChar::Float, 2 | 4 | 8) => (of_kind(NumberKind::Float), Contents::Numbers),
        (TypeChar::UnicodeStr, 1..) => (of_kind(NumberKind::Unsigned), Contents::Characters),
        (TypeChar::ByteStr, 1..) => (of_kind(NumberKind::Unsigned), Contents::ByteStrings),
        (TypeChar::Object, _) => (Element::default(), Contents::Objects),
        (TypeChar::Float, _) => other(format!("float{}", size * 8)),
        (TypeChar::Complex, _) => other(format!("complex{}", size * 8)),
        (TypeChar::RawData, _) => other("void/structured".to_owned()),
        _ => other(plain.to_string()),
    }
}

/// Everything before the values, made fit for the parser.
fn header_bytes(input: &mut Input) -> Option<Vec<u8>> {
    let fixed: [u8; 12] = input.array(0)?;
    // The version says how many bytes the length of the text has.
    let (text_start, text_length) = match *fixed.strip_prefix(MAGIC)? {
        [1, _, low, high, ..] => (10, u16::from_le_bytes([low, high])),
        [2 | 3, _, low, high, 0, 0] => (12, u16::from_le_bytes([low, high])),
        _ => return None,
    };
    let length = text_start + usize::from(text_length);
    let mut bytes = input.bytes(0, length).to_vec();
    // A file that is cut inside the padding still says what it should have held.
    bytes.resize(length, b' ');
    let text = &mut bytes[text_start..];
    // What follows the closing brace says nothing, so damage there does no harm.
    let brace = text.iter().position(|&byte| byte == b'}')?;
    text[brace + 1..].fill(b' ');
    // Named fields are never read, so their list need not be parsed: `[('x', '<f4')]` becomes `'|V1'`.
    if let Some(open) = text.iter().position(|&byte| byte == b'[')
        && let Some(close) = text.iter().rposition(|&byte| byte == b']')
        && text[open..].starts_with(b"[(")
        && close > open + 5
    {
        text[open..=close].fill(b' ');
        text[open..open + 5].copy_from_slice(b"'|V1'");
    }
    // The parser takes twice as long for each nested bracket, and multiplies the sizes unchecked.
    let brackets = text.iter().filter(|byte| b"([{".contains(byte)).count();
    let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
    let has_hex = text.array_windows().any(|pair| matches!(pair, [b'0', b'x' | b'X' | b'o' | b'O']));
    if brackets > 8 || has_hex || digits > u64::MAX.ilog10() as usize {
        return None;
    }
    for at in 1..text.len() {
        match (text[at - 1], text[at]) {
            // Python 2 wrote sizes as `28L`.
            (b'0'..=b'9', b'L') => text[at] = b' ',
            // NumPy takes `=u1` and `|i2` for the machine's own byte order.
            (b'\'' | b'"', b'=' | b'|') => text[at] = b'<',
            _ => {}
        }
    }
    Some(bytes)
}

/// The header for an array of a NumPy type such as `|u1`.
pub fn encode_header(element: &str, dimensions: &[usize]) -> Vec<u8> {
    let shape: String = dimensions.iter().map(|size| format!("{size}, ")).collect();
    let text = format!("{{'descr': '{element}', 'fortran_order': False, 'shape': ({shape}), }}");
    // The values must start on a multiple of 64: after ten fixed bytes, the text, spaces and a line end.
    let width = (text.len() + 11).next_multiple_of(64) - 11;
    [MAGIC, &[1, 0], &(width as u16 + 1).to_le_bytes(), format!("{text:width$}\n").as_bytes()].concat()
}
