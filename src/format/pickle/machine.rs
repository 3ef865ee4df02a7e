//! Follows a pickle's instructions and lists the objects that they describe. The comments give the
//! instructions' names, under which Python's `pickletools` explains them.

use std::borrow::Cow;

use byteorder::{BE, ByteOrder, LE};
use rustc_hash::FxHashMap;

use super::object::{Object, ObjectId};
use crate::format::plain_value::without_escapes;
use crate::model::{Message, limits, msg};

const STOP: u8 = b'.';

/// Every object, and the one that the pickle gives.
pub fn run(bytes: &[u8]) -> Result<(Vec<Object<'_>>, ObjectId), Message> {
    let mut machine = Machine { rest: bytes, ..Machine::default() };
    loop {
        let offset = bytes.len() - machine.rest.len();
        let damaged =
            || msg!("Its pickle is cut, damaged or more than a plain list or map, at byte {0}.", offset);
        let instruction = machine.take(1).ok_or_else(damaged)?[0];
        if instruction == STOP {
            return Ok((machine.objects, machine.stack.pop().ok_or_else(damaged)?));
        }
        machine.follow(instruction).ok_or_else(damaged)?;
        let longest = machine.objects.len().max(machine.stack.len()).max(machine.memo.len());
        if longest > limits::PICKLE_OBJECTS || machine.marks.len() > limits::PICKLE_DEPTH {
            return Err(too_large());
        }
    }
}

pub fn too_large() -> Message {
    msg!("Its pickle is nested too deeply or unfolds into too much, as no list of labels does.")
}

#[derive(Default)]
struct Machine<'a> {
    rest: &'a [u8],
    objects: Vec<Object<'a>>,
    stack: Vec<ObjectId>,
    /// Where on the stack each open group of items starts.
    marks: Vec<usize>,
    /// The objects that the pickle has numbered in order to use them again.
    memo: FxHashMap<u64, ObjectId>,
}

impl<'a> Machine<'a> {
    /// `None` if the instruction is unknown or cannot be followed.
    fn follow(&mut self, instruction: u8) -> Option<()> {
        match instruction {
            0x80 => _ = self.take(1)?,                 // PROTO
            0x95 => _ = self.take(8)?,                 // FRAME
            b'(' => self.marks.push(self.stack.len()), // MARK
            // PUT, BINPUT, LONG_BINPUT, MEMOIZE
            b'p' | b'q' | b'r' | 0x94 => {
                let key = self.memo_key(instruction)?;
                self.memo.insert(key, *self.stack.last()?);
            }
            // GET, BINGET, LONG_BINGET
            b'g' | b'h' | b'j' => {
                let key = self.memo_key(instruction)?;
                self.stack.push(*self.memo.get(&key)?);
            }
            // APPEND, SETITEM, APPENDS, SETITEMS
            b'a' | b's' | b'e' | b'u' => {
                let items = match instruction {
                    b'a' => self.pop(1)?,
                    b's' => self.pop(2)?,
                    _ => self.pop_group()?,
                };
                match &mut self.objects[*self.stack.last()?] {
                    Object::List(list) => list.extend(items),
                    Object::Map(map) => map.extend(pairs(&items)),
                    _ => return None,
                }
            }
            // BUILD
            b'b' => {
                let new_state = self.stack.pop()?;
                if let Object::Call { state, .. } = &mut self.objects[*self.stack.last()?] {
                    *state = Some(new_state);
                }
            }
            _ => {
                let object = self.new_object(instruction)?;
                self.stack.push(self.objects.len());
                self.objects.push(object);
            }
        }
        Some(())
    }

    fn new_object(&mut self, instruction: u8) -> Option<Object<'a>> {
        let text = |bytes| str::from_utf8(bytes).ok().map(|text: &'a str| Object::Text(text.into()));
        Some(match instruction {
            b'N' => Object::None,
            0x88 => Object::Whole(1), // NEWTRUE
            0x89 => Object::Whole(0), // NEWFALSE
            // INT, LONG, BININT1, BININT2, BININT, LONG1
            b'I' | b'L' => Object::Whole(self.text_line()?.trim_end_matches('L').parse().ok()?),
            b'K' => Object::Whole(self.number(1)? as i64),
            b'M' => Object::Whole(self.number(2)? as i64),
            b'J' => Object::Whole(LE::read_i32(self.take(4)?).into()),
            0x8A => match self.counted(1)? {
                [] => Object::Whole(0),
                bytes if bytes.len() <= 8 => Object::Whole(LE::read_int(bytes, bytes.len())),
                _ => return None,
            },
            // FLOAT, BINFLOAT
            b'F' => Object::Float(self.text_line()?.parse().ok()?),
            b'G' => Object::Float(BE::read_f64(self.take(8)?)),
            // UNICODE, SHORT_BINUNICODE, BINUNICODE
            b'V' => {
                let latin_1: String = self.line()?.iter().map(|&byte| char::from(byte)).collect();
                Object::Text(without_escapes(&latin_1).into())
            }
            0x8C => text(self.counted(1)?)?,
            b'X' => text(self.counted(4)?)?,
            // STRING, SHORT_BINSTRING, SHORT_BINBYTES, BINSTRING, BINBYTES
            b'S' => Object::Bytes(quoted_bytes(self.line()?)?.into()),
            b'U' | b'C' => Object::Bytes(self.counted(1)?.into()),
            b'T' | b'B' => Object::Bytes(self.counted(4)?.into()),
            // EMPTY_LIST, EMPTY_TUPLE, LIST, TUPLE, TUPLE1 to TUPLE3, EMPTY_DICT, DICT
            b']' | b')' => Object::List(Vec::new()),
            b'l' | b't' => Object::List(self.pop_group()?),
            0x85..=0x87 => Object::List(self.pop(usize::from(instruction - 0x84))?),
            b'}' => Object::Map(Vec::new()),
            b'd' => Object::Map(pairs(&self.pop_group()?).collect()),
            // GLOBAL and STACK_GLOBAL give a module and a name.
            b'c' => {
                self.line()?;
                Object::Function(self.line()?)
            }
            0x93 => {
                let name = self.pop(2)?[1];
                let Object::Text(Cow::Borrowed(name)) = self.objects[name] else { return None };
                Object::Function(name.as_bytes())
            }
            // REDUCE, NEWOBJ
            b'R' | 0x81 => {
                let [function, arguments] = self.pop(2)?.try_into().ok()?;
                if ["OrderedDict", "defaultdict"].iter().any(|map| self.objects[function].is_function(map)) {
                    Object::Map(Vec::new())
                } else {
                    Object::Call { function, arguments, state: None }
                }
            }
            _ => return None,
        })
    }

    fn memo_key(&mut self, instruction: u8) -> Option<u64> {
        match instruction {
            b'p' | b'g' => self.text_line()?.parse().ok(),
            b'q' | b'h' => self.number(1),
            b'r' | b'j' => self.number(4),
            _ => Some(self.memo.len() as u64),
        }
    }

    fn pop(&mut self, count: usize) -> Option<Vec<ObjectId>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn pop_group(&mut self) -> Option<Vec<ObjectId>> {
        let start = self.marks.pop()?;
        self.pop(self.stack.len().checked_sub(start)?)
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..length)
    }

    fn number(&mut self, size: usize) -> Option<u64> {
        Some(LE::read_uint(self.take(size)?, size))
    }

    /// Bytes that follow their count, which has `size` bytes.
    fn counted(&mut self, size: usize) -> Option<&'a [u8]> {
        let length = self.number(size)?;
        self.take(length as usize)
    }

    fn line(&mut self) -> Option<&'a [u8]> {
        let length = memchr::memchr(b'\n', self.rest)?;
        Some(&self.take(length + 1)?[..length])
    }

    fn text_line(&mut self) -> Option<&'a str> {
        str::from_utf8(self.line()?).ok()
    }
}

fn pairs(items: &[ObjectId]) -> impl Iterator<Item = (ObjectId, ObjectId)> {
    items.chunks_exact(2).map(|pair| (pair[0], pair[1]))
}

/// The bytes that Python 2 writes as `'\xe4\xb8\x80'`.
fn quoted_bytes(quoted: &[u8]) -> Option<Vec<u8>> {
    let [_, inside @ .., _] = quoted else { return None };
    let mut rest = inside;
    let mut bytes = Vec::new();
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        bytes.push(match *rest.split_off_first()? {
            b'x' => u8::from_str_radix(str::from_utf8(rest.split_off(..2)?).ok()?, 16).ok()?,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            itself => itself,
        });
    }
    Some(bytes)
}
