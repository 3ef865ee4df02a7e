//! Labels that are strings of bytes. One label seldom tells their form, so all of a file decide it.
//!
//! | Labels | They are |
//! |---|---|
//! | `37`, `41` | the texts `7` and `A` |
//! | `37`, `09` | the numbers 55 and 9, because `09` is a control character |
//! | `2C 01`, `05 00` | the numbers 300 and 5 |
//! | `01 00 00 00`, `00 01 00 00` | one-hot rows for 0 and 1 |

use crate::format::layout::{Element, NumberKind};
use crate::model::limits;
use crate::source::{TextEncoding, decode_text};

pub enum StoredLabel {
    Number(i64),
    Text(String),
}

/// Text, or what NumPy's `tobytes` gives for one number or for a one-hot row.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Text,
    HotBytes,
    Float,
    Integer,
    /// With the size of each float.
    HotFloats(usize),
}

/// Of the forms that fit every label, the first is taken.
const FORMS: [Form; 6] =
    [Form::Text, Form::HotBytes, Form::Float, Form::Integer, Form::HotFloats(4), Form::HotFloats(8)];

/// What the labels so far have shown.
#[derive(Clone, Default)]
pub struct ByteLabels {
    encoding: Option<TextEncoding>,
    /// That of the first label. Only texts differ in length.
    length: Option<usize>,
    ruled_out: Vec<Form>,
    /// Whether a 1 has stood where no row of wider integers has one. Until then, a 1 at byte 8 may be
    /// class 1, 2 or 8.
    has_rows_of_bytes: bool,
    /// Then those that pass for text do so by chance, as some of GBK's do in UTF-8.
    has_other_encoding: bool,
}

impl ByteLabels {
    pub fn new(encoding: Option<TextEncoding>) -> Self {
        Self { encoding, ..Self::default() }
    }

    pub fn learn_from(&mut self, bytes: &[u8]) {
        let has_usual_length = *self.length.get_or_insert(bytes.len()) == bytes.len();
        for form in FORMS {
            let fits = (form == Form::Text || has_usual_length) && self.read_as(form, bytes).is_some();
            if !fits && !self.ruled_out.contains(&form) {
                self.ruled_out.push(form);
            }
        }
        let step = if bytes.len() == 2 { 2 } else { 4 };
        self.has_rows_of_bytes |= !bytes.len().is_multiple_of(step)
            || bytes
                .iter()
                .position(|&byte| byte == 1)
                .is_some_and(|position| !position.is_multiple_of(step));
        self.has_other_encoding |= self.text(bytes).is_none();
    }

    /// Whether later labels may yet change the form.
    pub fn is_unclear(&self) -> bool {
        match self.fitting().collect::<Vec<_>>()[..] {
            [] => false,
            [Form::Text] => self.length == Some(2) && self.encoding.is_none(),
            [Form::HotBytes] => !self.has_rows_of_bytes,
            [_] => false,
            _ => self.length.is_some(),
        }
    }

    pub fn are_numbers(&self) -> bool {
        self.form().is_some_and(|form| form != Form::Text)
    }

    pub fn read(&self, bytes: &[u8]) -> Option<StoredLabel> {
        self.read_as(self.form()?, bytes)
    }

    pub fn text(&self, bytes: &[u8]) -> Option<String> {
        decode_text(bytes, self.encoding).ok()
    }

    fn fitting(&self) -> impl Iterator<Item = Form> {
        FORMS.into_iter().filter(|form| !self.ruled_out.contains(form))
    }

    fn form(&self) -> Option<Form> {
        let fitting = self.fitting().find(|&form| form != Form::HotBytes || self.has_rows_of_bytes);
        // A control character in one text does not spoil the others.
        fitting.or((!self.has_other_encoding).then_some(Form::Text))
    }

    fn read_as(&self, form: Form, bytes: &[u8]) -> Option<StoredLabel> {
        let values = |kind, size| -> Vec<f64> { Element::little_endian(kind, size).values(bytes).collect() };
        let number = match (form, bytes.len()) {
            (Form::Text, _) => {
                return self
                    .text(bytes)
                    .filter(|text| !text.contains(char::is_control))
                    .map(StoredLabel::Text);
            }
            (Form::Integer, 1) => bytes[0].into(),
            // The second byte of a character in GBK, Big5 or Shift JIS is 40 or more in hex.
            (Form::Integer, 2) if (0x40..0x80).contains(&bytes[1]) => return None,
            (Form::Integer, size @ (2 | 4 | 8)) => whole(values(NumberKind::Signed, size)[0])?,
            (Form::Float, size @ (2 | 4 | 8)) => whole(values(NumberKind::Float, size)[0])?,
            (Form::HotBytes, 2..) => hot(&values(NumberKind::Unsigned, 1))?,
            (Form::HotFloats(size), length) if length > size && length.is_multiple_of(size) => {
                hot(&values(NumberKind::Float, size))?
            }
            _ => return None,
        };
        (-1..limits::CLASSES as i64).contains(&number).then_some(StoredLabel::Number(number))
    }
}

pub fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0).then_some(number as i64)
}

/// The position of the only 1 among zeros.
pub fn hot(row: &[f64]) -> Option<i64> {
    let position = row.iter().position(|&value| value == 1.0)?;
    (row.iter().filter(|&&value| value != 0.0).count() == 1).then_some(position as i64)
}
