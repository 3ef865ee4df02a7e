//! Reads a list that is saved as JSON.
//!
//! | Form | Example |
//! |---|---|
//! | a line or an item for each picture | `{"file_name": "a.png", "text": "Dear"}` or `["a.png", "Dear"]` |
//! | such items under one key, as MMOCR has them | `{"data_list": [{"img_path": "a.png", "instances": [{"text": "Dear"}]}]}` |
//! | a key for each picture | `{"a.png": "Dear"}` or `{"a.png": {"text": "Dear"}}` |

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::names::PictureNames;
use super::table::{Table, find_key};
use crate::model::{Message, limits, msg};

/// How much of a line that is no JSON is shown.
const SHOWN_CHARACTERS: usize = 60;

/// `None` if it is no JSON, or names no picture.
pub fn read(text: &str, names: &PictureNames) -> Option<Table> {
    let mut table = Table { has_header: true, ..Table::default() };
    if let Ok(document) = serde_json::from_str(text) {
        for item in items_of(document, names) {
            add_row(&mut table, item);
        }
    } else {
        for line in text.split(['\n', '\r']).map(str::trim) {
            if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
                continue;
            }
            match serde_json::from_str(line.trim_end_matches(',')) {
                Ok(item @ (Value::Object(_) | Value::Array(_))) => add_row(&mut table, item),
                _ => table.bad_lines.push(line.chars().take(SHOWN_CHARACTERS).collect()),
            }
        }
    }
    table.key = find_key(&table.rows, &[&table.columns], names)?;
    table.has_header = table.columns[0] != "1";
    table.rows.retain(|row| row.get(table.key).is_some_and(|name| !name.is_empty()));
    Some(table)
}

/// What is wrong with a text, if it is no JSON.
pub fn fault(text: &str) -> Option<Message> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let error = values.find_map(Result::err)?;
    Some(msg!("It cannot be read as JSON: {0}", error.to_string()))
}

fn items_of(document: Value, names: &PictureNames) -> Vec<Value> {
    let mut object = match document {
        Value::Array(items) if items.first().is_some_and(|first| !first.is_string()) => return items,
        Value::Array(names) => return names.into_iter().map(|name| Value::Array(vec![name])).collect(),
        Value::Object(object) => object,
        _ => return Vec::new(),
    };
    if object.keys().any(|key| names.is_picture(key)) {
        return object.into_iter().map(|(name, value)| item_for_key(name, value)).collect();
    }
    let lists: Vec<String> =
        object.keys().filter(|key| is_list_of_pictures(&object[*key], names)).cloned().collect();
    if lists.is_empty() {
        // JSON Lines of one line, unless it wraps the list once more, as in `{"labels": {"a.png": 7}}`.
        let is_wrapped =
            |value: &Value| value.as_object().is_some_and(|it| it.keys().any(|key| names.is_picture(key)));
        return match object.values_mut().find(|value| is_wrapped(value)) {
            Some(inner) => items_of(inner.take(), names),
            None => vec![Value::Object(object)],
        };
    }
    let mut items = Vec::new();
    for key in &lists {
        for mut item in items_of(object[key].take(), names) {
            // Several lists are splits: `{"train": […], "test": […]}`.
            if let (Value::Object(fields), true) = (&mut item, lists.len() > 1) {
                fields.entry("split").or_insert_with(|| key.as_str().into());
            }
            items.push(item);
        }
    }
    items
}

fn is_list_of_pictures(value: &Value, names: &PictureNames) -> bool {
    let names_picture = |field: &Value| field.as_str().is_some_and(|text| names.is_picture(text));
    value.as_array().into_iter().flatten().any(|item| match item {
        Value::Object(fields) => fields.values().any(names_picture),
        Value::Array(fields) => fields.iter().any(names_picture),
        _ => false,
    })
}

fn item_for_key(name: String, value: Value) -> Value {
    let mut fields = match value {
        Value::Object(fields) => fields,
        label => Map::from_iter([("label".to_owned(), label)]),
    };
    fields.insert("file".to_owned(), name.into());
    Value::Object(fields)
}

fn add_row(table: &mut Table, item: Value) {
    let mut row = Vec::new();
    match item {
        Value::Array(values) => {
            for (number, value) in (1usize..).zip(values) {
                add_cell(&mut table.columns, &mut row, number.to_string(), value);
            }
        }
        other => add_cell(&mut table.columns, &mut row, "1".to_owned(), other),
    }
    table.rows.push(row);
}

/// The fields of an inner object become columns, as do those of the only object in a list.
fn add_cell(columns: &mut Vec<String>, row: &mut Vec<String>, name: String, value: Value) {
    let text = match value {
        Value::Object(fields) => {
            for (name, value) in fields {
                add_cell(columns, row, name, value);
            }
            return;
        }
        Value::Array(mut values) if values.len() == 1 => {
            return add_cell(columns, row, name, values.remove(0));
        }
        // Several boxes or words are no fact about the whole picture.
        Value::Array(_) | Value::Null => return,
        Value::String(text) => text,
        number_or_flag => number_or_flag.to_string(),
    };
    let column = match columns.iter().position(|known| *known == name) {
        Some(column) => column,
        None if columns.len() < limits::LIST_COLUMNS => {
            columns.push(name);
            columns.len() - 1
        }
        None => return,
    };
    row.resize(row.len().max(column + 1), String::new());
    if row[column].is_empty() {
        row[column] = text;
    }
}
