//! The many ways in which an `Example` holds a label.

use super::byte_labels::{ByteLabels, StoredLabel, hot, whole};
use super::tensor::Tensor;
use super::wire::{Example, Values};
use crate::model::Label;
use crate::source::TextEncoding;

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
#[derive(Clone, Default)]
pub struct LabelStyle<'a> {
    /// The feature that the user chose.
    pub chosen_key: Option<&'a str>,
    pub bytes: ByteLabels,
    /// Whether some name is in another encoding. Then the others are too.
    has_unread_names: bool,
    /// Whether some list is not one-hot. Then `0, 1` is a sequence too, and not the class 1.
    has_sequences: bool,
}

pub enum FoundLabel<'a> {
    /// With the key that it is under.
    Read(Label, &'a str),
    /// This key seems to hold it, in a form that is not read.
    Unread(&'a str),
    None,
}

impl<'a> LabelStyle<'a> {
    pub fn new(chosen_key: Option<&'a str>, encoding: Option<TextEncoding>) -> Self {
        Self { chosen_key, bytes: ByteLabels::new(encoding), ..Self::default() }
    }

    pub fn label_in<'e>(&self, example: &'e Example) -> FoundLabel<'e> {
        if self.chosen_key.is_none_or(|key| key == TRANSCRIPT_KEY || example.find(&[key]).next().is_none())
            && let Some(transcript) = example.bytes(&[TRANSCRIPT_KEY])
        {
            return FoundLabel::Read(Label::line(&String::from_utf8_lossy(transcript)), TRANSCRIPT_KEY);
        }
        let (mut number, mut text, mut unread) = (None, None, None);
        let features = self.features(example);
        let key_of_bytes = bytes_of_any_form(&features).map(|(key, _)| key);
        for (key, values) in features {
            match self.read(key, values, Some(key) == key_of_bytes) {
                Some(StoredLabel::Number(found)) => number = number.or(Some((found, key))),
                Some(StoredLabel::Text(found)) => text = text.or(Some((found, key))),
                None => unread = unread.or(Some(key)),
            }
        }
        match (number, text) {
            (Some((number, key)), text) => {
                FoundLabel::Read(Label::named_number(number, text.as_ref().map_or("", |(name, _)| name)), key)
            }
            (None, Some((text, key))) => FoundLabel::Read(Label::from_text(&text), key),
            (None, None) => {
                let mut filled = example.features().filter(|(_, values)| !values.is_empty());
                let other_key = filled.find(|(key, _)| key.contains("label")).map(|(key, _)| key);
                unread.or(other_key).map_or(FoundLabel::None, FoundLabel::Unread)
            }
        }
    }

    /// Learns from one example. Returns whether later ones may yet change the form of the labels.
    pub fn learn_from(&mut self, example: &Example) -> bool {
        let features = self.features(example);
        if let Some((_, bytes)) = bytes_of_any_form(&features) {
            self.bytes.learn_from(bytes);
        }
        for (key, values) in features {
            self.has_unread_names |=
                key == NAME_KEY && values.single_bytes().is_some_and(|name| self.bytes.text(name).is_none());
            self.has_sequences |=
                listed_numbers(values).is_some_and(|list| list.len() > 1 && hot(&list).is_none());
        }
        self.bytes.is_unclear()
    }

    fn features<'e>(&self, example: &'e Example) -> Vec<(&'e str, &'e Values)> {
        let find =
            |wanted: &str| example.features().find(|(key, values)| *key == wanted && !values.is_empty());
        match self.chosen_key.and_then(find) {
            Some(chosen) => vec![chosen],
            None => LABEL_KEYS.iter().filter_map(|key| find(key)).collect(),
        }
    }

    fn read(&self, key: &str, values: &Values, has_any_form: bool) -> Option<StoredLabel> {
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
        match (key, values.single_bytes()?) {
            (_, bytes) if has_any_form => self.bytes.read(bytes),
            (RAW_KEY, &[byte]) => Some(StoredLabel::Number(byte.into())),
            (NAME_KEY, _) if self.has_unread_names => None,
            (_, bytes) => self.bytes.text(bytes).map(StoredLabel::Text),
        }
    }
}

/// The first string of bytes whose key does not tell its form. Any after it can only be a name.
fn bytes_of_any_form<'e>(features: &[(&'e str, &'e Values)]) -> Option<(&'e str, &'e [u8])> {
    features.iter().find_map(|&(key, values)| match (key, values.single_bytes()?) {
        (NAME_KEY, _) | (RAW_KEY, [_]) | (_, []) => None,
        (_, bytes) => Tensor::parse(bytes).is_none().then_some((key, bytes)),
    })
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
