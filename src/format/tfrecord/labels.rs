//! The many ways in which an `Example` holds a label.

use super::tensor::Tensor;
use super::wire::{Example, Values};
use crate::format::layout::{Element, NumberKind};
use crate::model::{Label, limits};

/// Holds a line's transcript, in our own exports.
pub const TRANSCRIPT_KEY: &str = "transcript";
/// The first number under these keys is the class, and the first text is its name.
const LABEL_KEYS: &[&str] =
    &[NAME_KEY, "image/class/label", "image/class", "label", RAW_KEY, "image/label", "labels", "class"];
/// This key holds only text.
const NAME_KEY: &str = "image/class/text";
/// One byte under this key is always a number.
const RAW_KEY: &str = "label_raw";

/// What holds for the labels of a whole file.
#[derive(Clone, Copy, Default)]
pub struct LabelStyle<'a> {
    /// The feature that the user chose.
    pub chosen_key: Option<&'a str>,
    /// Whether the label `37` is the class 55, and not the text `7`.
    pub single_bytes_are_numbers: bool,
    /// Whether some list is not one-hot. Then `0, 1` is a sequence too, and not the class 1.
    pub has_sequences: bool,
}

pub enum FoundLabel<'a> {
    /// With the key that it is under.
    Read(Label, &'a str),
    /// This key seems to hold it, in a form that is not read.
    Unread(&'a str),
    None,
}

enum StoredLabel<'a> {
    Number(i64),
    Text(&'a str),
}

impl LabelStyle<'_> {
    pub fn label_in<'e>(&self, example: &'e Example) -> FoundLabel<'e> {
        if self.chosen_key.is_none_or(|key| key == TRANSCRIPT_KEY || example.find(&[key]).next().is_none())
            && let Some(transcript) = example.bytes(&[TRANSCRIPT_KEY])
        {
            return FoundLabel::Read(Label::line(&String::from_utf8_lossy(transcript)), TRANSCRIPT_KEY);
        }
        let (mut number, mut text, mut unread) = (None, None, None);
        for (key, values) in self.features(example) {
            match self.read(key, values) {
                Some(StoredLabel::Number(found)) => number = number.or(Some((found, key))),
                Some(StoredLabel::Text(found)) => text = text.or(Some((found, key))),
                None => unread = unread.or(Some(key)),
            }
        }
        match (number, text) {
            (Some((number, key)), text) => {
                FoundLabel::Read(Label::named_number(number, text.map_or("", |(name, _)| name)), key)
            }
            (None, Some((text, key))) => FoundLabel::Read(Label::from_text(text), key),
            (None, None) => {
                let mut filled = example.features().filter(|(_, values)| !values.is_empty());
                let other_key = filled.find(|(key, _)| key.contains("label")).map(|(key, _)| key);
                unread.or(other_key).map_or(FoundLabel::None, FoundLabel::Unread)
            }
        }
    }

    /// Learns from one example. Returns whether it has a label of one byte that may yet be a number.
    pub fn learn_from(&mut self, example: &Example) -> bool {
        let mut has_single_byte = false;
        for (key, values) in self.features(example) {
            if let Some(&[byte]) = values.single_bytes()
                && key != RAW_KEY
                && key != NAME_KEY
            {
                has_single_byte = true;
                self.single_bytes_are_numbers |= !is_printable(byte);
            }
            self.has_sequences |=
                listed_numbers(values).is_some_and(|list| list.len() > 1 && hot(&list).is_none());
        }
        has_single_byte && !self.single_bytes_are_numbers
    }

    fn features<'e>(&self, example: &'e Example) -> Vec<(&'e str, &'e Values)> {
        let find =
            |wanted: &str| example.features().find(|(key, values)| *key == wanted && !values.is_empty());
        match self.chosen_key.and_then(find) {
            Some(chosen) => vec![chosen],
            None => LABEL_KEYS.iter().filter_map(|key| find(key)).collect(),
        }
    }

    fn read<'e>(&self, key: &str, values: &'e Values) -> Option<StoredLabel<'e>> {
        if let Values::Integers(list) = values
            && let [number] = list.items[..]
        {
            return Some(StoredLabel::Number(number));
        }
        if let Some(numbers) = listed_numbers(values) {
            return match numbers[..] {
                [number] => whole(number),
                _ if self.has_sequences => None,
                _ => hot(&numbers),
            }
            .map(StoredLabel::Number);
        }
        let bytes = values.single_bytes()?;
        let is_name = key == NAME_KEY;
        if let [byte] = *bytes
            && !is_name
            && (key == RAW_KEY || self.single_bytes_are_numbers || !is_printable(byte))
        {
            return Some(StoredLabel::Number(byte.into()));
        }
        match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => Some(StoredLabel::Text(text)),
            _ => number_in_bytes(bytes).map(StoredLabel::Number),
        }
    }
}

fn is_printable(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte)
}

/// The values of a list of numbers, or of a tensor.
fn listed_numbers(values: &Values) -> Option<Vec<f64>> {
    Some(match values {
        Values::Integers(list) => list.items.iter().map(|&number| number as f64).collect(),
        Values::Floats(list) => list.items.iter().map(|&number| number.into()).collect(),
        Values::Bytes(_) => {
            let tensor = Tensor::parse(values.single_bytes()?)?;
            tensor.element.values(&tensor.bytes).collect()
        }
    })
}

/// The class in what NumPy's `tobytes` gives for one number or for a one-hot row.
fn number_in_bytes(bytes: &[u8]) -> Option<i64> {
    let as_numbers = |kind, size| -> Vec<f64> { Element::little_endian(kind, size).values(bytes).collect() };
    let is_class = |number: &i64| (-1..limits::CLASSES as i64).contains(number);
    match bytes.len() {
        size @ (2 | 4 | 8) => [NumberKind::Signed, NumberKind::Float]
            .into_iter()
            .find_map(|kind| whole(as_numbers(kind, size)[0]).filter(is_class)),
        // Rows of wider integers are left out: in them, a 1 at byte 8 may be class 1, 2 or 8.
        length if length.is_multiple_of(4) => {
            hot(&as_numbers(NumberKind::Float, 4)).or_else(|| hot(&as_numbers(NumberKind::Float, 8)))
        }
        _ => hot(&as_numbers(NumberKind::Unsigned, 1)),
    }
}

fn whole(number: f64) -> Option<i64> {
    (number.fract() == 0.0).then_some(number as i64)
}

/// The position of the only 1 among zeros.
fn hot(row: &[f64]) -> Option<i64> {
    let position = row.iter().position(|&value| value == 1.0)?;
    (row.iter().filter(|&&value| value != 0.0).count() == 1).then_some(position as i64)
}
