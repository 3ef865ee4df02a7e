//! Class names as programs store them: a list, or a map either way round, in JSON or in a pickle.

use serde_json::Value;

use super::numbered::{NumberedName, count_from_zero, in_order, whole_number};
use crate::dataset::label_list;
use crate::format::pickle::Unpickled;
use crate::format::plain_value::PlainValue;
use crate::model::{Message, msg};

/// Where larger files, such as a model's `config.json`, keep the names.
const KEYS_OF_NAMES: [&str; 6] = ["id2label", "label2id", "class_names", "classes", "names", "labels"];

/// A list of names may start with `[blank]` or `{`, but it does not also end with the other bracket.
pub fn looks_like_json(text: &str) -> bool {
    let text = text.trim();
    let is_bracketed =
        text.starts_with('{') && text.ends_with('}') || text.starts_with('[') && text.ends_with(']');
    is_bracketed && text.contains(['"', '\'']) && text.contains([',', ':'])
}

pub fn from_json(text: &str) -> Result<Vec<String>, Message> {
    let json: Value =
        serde_json::from_str(text).map_err(|error| msg!("It is not valid JSON: {0}", error.to_string()))?;
    let inner = KEYS_OF_NAMES
        .iter()
        .filter_map(|key| json.get(key))
        .find(|inner| inner.is_array() || inner.is_object());
    match inner.unwrap_or(&json) {
        Value::Array(items) => from_list(&items.iter().map(plain).collect::<Result<Vec<_>, _>>()?),
        Value::Object(map) => {
            let pairs = map.iter().map(|(key, value)| Ok((PlainValue::Text(key.clone()), plain(value)?)));
            from_map(&pairs.collect::<Result<Vec<_>, Message>>()?)
        }
        _ => Err(not_names()),
    }
}

pub fn from_pickle(contents: Unpickled) -> Result<Vec<String>, Message> {
    match contents {
        Unpickled::List(items) => from_list(&items),
        Unpickled::Map(pairs) => from_map(&pairs),
    }
}

fn plain(value: &Value) -> Result<PlainValue, Message> {
    match value {
        Value::String(text) => Ok(PlainValue::Text(text.clone())),
        Value::Number(number) => Ok(PlainValue::from_float(number.as_f64().ok_or_else(not_names)?)),
        _ => Err(not_names()),
    }
}

fn not_names() -> Message {
    msg!("It must hold a list of names, or a map between class numbers and names.")
}

fn from_list(items: &[PlainValue]) -> Result<Vec<String>, Message> {
    let names: Vec<String> = items.iter().map(PlainValue::text).collect();
    if names.is_empty() {
        return Err(not_names());
    }
    label_list::check_for_repeats(&names)?;
    Ok(names)
}

fn from_map(pairs: &[(PlainValue, PlainValue)]) -> Result<Vec<String>, Message> {
    let by_key = numbered(pairs.iter().map(|(key, value)| (key, value)));
    let by_value = numbered(pairs.iter().map(|(key, value)| (value, key)));
    let classes = match (by_key, by_value) {
        // The names are numbers too, as in Keras's `{"1": 0, "10": 1, "2": 2}`. Then the class numbers
        // are the side that is not text, or else the side with the lower numbers.
        (Some(by_key), Some(by_value)) => {
            let highest = |classes: &[NumberedName]| classes.iter().map(|class| class.number).max();
            let from_zero =
                |classes: &[NumberedName]| count_from_zero(classes.iter().map(|class| class.number));
            match pairs.first().ok_or_else(not_names)? {
                _ if from_zero(&by_key) && !from_zero(&by_value) => by_key,
                (PlainValue::Text(_), PlainValue::Whole(_)) => by_value,
                (PlainValue::Whole(_), PlainValue::Text(_)) => by_key,
                _ if highest(&by_value) < highest(&by_key) => by_value,
                _ => by_key,
            }
        }
        (Some(classes), None) | (None, Some(classes)) => classes,
        (None, None) => return Err(not_names()),
    };
    in_order(classes)
}

/// `None` unless the first of each pair is a class number.
fn numbered<'a>(pairs: impl Iterator<Item = (&'a PlainValue, &'a PlainValue)>) -> Option<Vec<NumberedName>> {
    pairs
        .map(|(number, name)| Some(NumberedName { number: whole_number(&number.text())?, name: name.text() }))
        .collect()
}
