//! Reads the lists and maps in Python's pickles, as data only.
//!
//! A pickle is a program that builds objects, and it may name any function. Here nothing is called:
//! a call is only written down. Objects lie in one flat list and refer to each other by position, so
//! deep nesting takes no stack, and an object that is used twice is never copied.

mod machine;
mod object;

use byteorder::{ByteOrder, LE};

use super::plain_value::{PlainValue, from_utf_32};
use crate::model::{Message, limits, msg};
use crate::source::{TextEncoding, decode_text};
use object::{Object, ObjectId};

/// What a pickle holds.
pub enum Unpickled {
    /// A list, a tuple, or the items of a NumPy array of objects.
    List(Vec<PlainValue>),
    Map(Vec<(PlainValue, PlainValue)>),
}

/// Whether the bytes start as a pickled list or map does, in any protocol.
pub fn is_pickle(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0x80, 2..=5, ..]
            | [b'(', b'd' | b'l', b'p', b'0' | b'1', b'\n', ..]
            | [b'}' | b']', b'q', 0 | 1, ..]
    )
}

/// Reads a pickle of one list or map of texts and numbers. Python 2's texts are in `encoding`.
pub fn read(bytes: &[u8], encoding: Option<TextEncoding>) -> Result<Unpickled, Message> {
    let (objects, top) = machine::run(bytes)?;
    let text_bytes_left = bytes.len().saturating_mul(limits::PICKLE_GROWTH);
    let mut pickle = Pickle { objects: &objects, encoding, text_bytes_left };
    match &objects[top] {
        Object::Map(pairs) => {
            let pairs = pairs.iter().map(|&(key, value)| Ok((pickle.plain(key)?, pickle.plain(value)?)));
            Ok(Unpickled::Map(pairs.collect::<Result<_, Message>>()?))
        }
        _ => {
            let items = pickle.list(top).or_else(|| pickle.array_items(top)).ok_or_else(not_plain)?;
            Ok(Unpickled::List(items.iter().map(|&item| pickle.plain(item)).collect::<Result<_, _>>()?))
        }
    }
}

fn not_plain() -> Message {
    msg!("It holds pickled objects that are not plain texts or numbers. Glyphscope never runs a pickle.")
}

struct Pickle<'a> {
    objects: &'a [Object<'a>],
    encoding: Option<TextEncoding>,
    /// A short pickle can refer to one long text a million times.
    text_bytes_left: usize,
}

impl<'a> Pickle<'a> {
    fn plain(&mut self, id: ObjectId) -> Result<PlainValue, Message> {
        let value = match &self.objects[id] {
            Object::None => PlainValue::Missing,
            Object::Whole(number) => PlainValue::Whole(*number),
            Object::Float(number) => PlainValue::from_float(*number),
            Object::Text(text) => PlainValue::Text(text.to_string()),
            Object::Bytes(bytes) => PlainValue::Text(decode_text(bytes, self.encoding)?),
            _ => match self.bytes(id) {
                Some(bytes) => PlainValue::Text(decode_text(&bytes, self.encoding)?),
                None => self.numpy_scalar(id).ok_or_else(not_plain)?,
            },
        };
        if let PlainValue::Text(text) = &value {
            self.text_bytes_left =
                self.text_bytes_left.checked_sub(text.len()).ok_or_else(machine::too_large)?;
        }
        Ok(value)
    }

    fn list(&self, id: ObjectId) -> Option<&'a [ObjectId]> {
        if let Object::List(items) = &self.objects[id] { Some(items) } else { None }
    }

    /// The arguments and the state of a call of the function `name`.
    fn call(&self, id: ObjectId, name: &str) -> Option<(&'a [ObjectId], &'a [ObjectId])> {
        let Object::Call { function, arguments, state } = self.objects[id] else { return None };
        if !self.objects[function].is_function(name) {
            return None;
        }
        Some((self.list(arguments)?, state.and_then(|state| self.list(state)).unwrap_or_default()))
    }

    /// An array's state is its version, shape, type, order and items.
    fn array_items(&self, id: ObjectId) -> Option<&'a [ObjectId]> {
        let (_, state) = self.call(id, "_reconstruct")?;
        self.list(*state.last()?)
    }

    fn bytes(&self, id: ObjectId) -> Option<Vec<u8>> {
        // Before protocol 3, Python 3 writes bytes as `encode(text, "latin1")`.
        let stored = match self.call(id, "encode") {
            Some((arguments, _)) => *arguments.first()?,
            None => id,
        };
        match &self.objects[stored] {
            Object::Bytes(bytes) => Some(bytes.to_vec()),
            Object::Text(text) => text.chars().map(|character| u8::try_from(character).ok()).collect(),
            _ => None,
        }
    }

    /// NumPy writes `np.int64(5)` as `scalar(dtype("i8"), bytes)`, with the byte order in the type's state.
    fn numpy_scalar(&self, id: ObjectId) -> Option<PlainValue> {
        let (&[element, value], _) = self.call(id, "scalar")? else { return None };
        let (&[code, ..], &[_, byte_order, ..]) = self.call(element, "dtype")? else { return None };
        let is_short = |id: ObjectId| self.objects[id].stored_length() <= 8;
        if !is_short(code) || !is_short(byte_order) || self.bytes(byte_order)? == b">" {
            return None;
        }
        let value = self.bytes(value)?;
        match (self.bytes(code)?.first()?, value.len()) {
            (b'i', size @ 1..=8) => Some(PlainValue::Whole(LE::read_int(&value, size))),
            (b'u', size @ 1..=8) => LE::read_uint(&value, size).try_into().ok().map(PlainValue::Whole),
            (b'f', 4) => Some(PlainValue::from_float(LE::read_f32(&value).into())),
            (b'f', 8) => Some(PlainValue::from_float(LE::read_f64(&value))),
            (b'U', _) if !value.ends_with(&[0; 8]) => from_utf_32(&value, false).map(PlainValue::Text),
            (b'S', _) => decode_text(&value, self.encoding).ok().map(PlainValue::Text),
            _ => None,
        }
    }
}
