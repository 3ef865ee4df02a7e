//! The labels in a NumPy array of texts or of Python objects.

use super::header::{ArrayHeader, Contents};
use crate::format::pickle::{self, Unpickled};
use crate::format::plain_value::{PlainValue, from_utf_32};
use crate::model::{Message, limits, msg};
use crate::source::{TextEncoding, decode_text};

/// The values in `stored`, which is all that follows the header.
pub fn read(
    header: &ArrayHeader,
    stored: &[u8],
    encoding: Option<TextEncoding>,
) -> Result<Vec<PlainValue>, Message> {
    if header.record_count() > limits::TEXT_LABELS {
        return Err(msg!("It has more than the limit of {0} labels that are texts.", limits::TEXT_LABELS));
    }
    if header.contents == Contents::Objects {
        return match pickle::read(stored, encoding)? {
            Unpickled::List(values) if values.len() as u64 == header.record_count() => Ok(values),
            _ => Err(msg!("It is not a list of one label for each image.")),
        };
    }
    let mut values = Vec::new();
    for text in stored.chunks_exact(header.element.size).take(header.record_count() as usize) {
        let text = if header.contents == Contents::Characters {
            from_utf_32(text, header.element.big_endian)
                .ok_or_else(|| msg!("Label {0} is no valid text.", values.len()))?
        } else {
            let length = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
            decode_text(&text[..length], encoding)?
        };
        values.push(PlainValue::Text(text));
    }
    Ok(values)
}
