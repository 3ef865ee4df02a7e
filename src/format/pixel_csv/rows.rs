//! Goes through the rows of a text file without holding all of it.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::format::cells::is_empty_row;
use crate::model::{Message, limits};
use crate::source::{Fault, Input, TextEncoding, decode_text};

pub struct Row {
    /// Its bytes in the file, without the line end.
    pub range: Range<u64>,
    pub text: Result<String, Message>,
}

#[derive(Clone, Copy)]
pub struct Rows {
    pub encoding: TextEncoding,
    /// Where the next row starts.
    pub offset: u64,
}

impl Rows {
    /// Only the first row has the byte-order mark, so its encoding is kept for the others.
    pub fn from_start(input: &mut Input, named: Option<TextEncoding>) -> Self {
        match Encoding::for_bom(input.bytes(0, 3)) {
            Some((encoding, length)) => Self { encoding: TextEncoding(encoding), offset: length as u64 },
            None => Self { encoding: named.unwrap_or(TextEncoding(UTF_8)), offset: 0 },
        }
    }

    /// The next row that is not empty.
    pub fn next(&mut self, input: &mut Input) -> Option<Row> {
        while !input.ends_by(self.offset) {
            let start = self.offset;
            input.release(start);
            let Some(length) = self.row_length(input) else {
                self.offset += limits::ROW_BYTES as u64;
                let why = Fault::TooLarge(limits::ROW_BYTES as u64).message();
                return Some(Row { range: start..self.offset, text: Err(why) });
            };
            self.offset += (length + self.unit_bytes()) as u64;
            let text = decode_text(input.bytes(start, length), Some(self.encoding));
            if !text.as_deref().is_ok_and(is_empty_row) {
                return Some(Row { range: start..start + length as u64, text });
            }
        }
        None
    }

    /// `None` if the row is over the limit.
    fn row_length(&self, input: &mut Input) -> Option<usize> {
        let mut reach = 4096;
        while reach <= limits::ROW_BYTES {
            let bytes = input.bytes(self.offset, reach);
            if let Some(end) = self.line_end(bytes) {
                return Some(end);
            }
            if bytes.len() < reach {
                return Some(bytes.len());
            }
            reach *= 2;
        }
        None
    }

    fn line_end(&self, bytes: &[u8]) -> Option<usize> {
        if self.unit_bytes() == 1 {
            return memchr::memchr2(b'\n', b'\r', bytes);
        }
        let read = if self.encoding.0 == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
        Some(2 * bytes.as_chunks().0.iter().position(|&unit| matches!(read(unit), 0x0A | 0x0D))?)
    }

    fn unit_bytes(&self) -> usize {
        if [UTF_16LE, UTF_16BE].contains(&self.encoding.0) { 2 } else { 1 }
    }
}
