//! Reads a class-name file: one name on each line, rows that pair a class number with a name, JSON,
//! or a pickle.

mod numbered;
mod stored;
mod table;

use std::sync::Arc;

use crate::dataset::label_list;
use crate::format::plain_value::without_escapes;
use crate::format::{ClassNames, pickle};
use crate::model::{Error, Message, Result, limits, msg};
use crate::source::{Source, TextEncoding, decode_text};

pub fn read(file: &Arc<Source>, encoding: Option<TextEncoding>) -> Result<ClassNames> {
    match read_names(file, encoding) {
        Ok(names) => Ok(names.iter().map(|name| without_escapes(name)).collect()),
        Err(why) => Err(Error::input(&file.path, why)),
    }
}

fn read_names(file: &Arc<Source>, encoding: Option<TextEncoding>) -> Result<Vec<String>, Message> {
    let bytes = file.read_whole(limits::TEXT_FILE_BYTES).map_err(|fault| fault.message())?;
    if pickle::is_pickle(&bytes) {
        return stored::from_pickle(pickle::read(&bytes, encoding)?);
    }
    let text = decode_text(&bytes, encoding)?;
    let name = file.plain_name();
    if name.ends_with(".json") || stored::looks_like_json(&text) {
        return stored::from_json(&text);
    }
    let rows: Vec<&str> = label_list::rows(&text).collect();
    if let Some(names) = table::read(&rows) {
        return names;
    }
    let has_columns = !rows.is_empty()
        && rows.iter().all(|row| row.trim_matches([',', ';', '\t']).contains([',', ';', '\t']));
    if has_columns && (name.ends_with(".csv") || name.ends_with(".tsv")) {
        return Err(msg!("Each row must hold a class number and a name, or only a name."));
    }
    label_list::parse(&text, |_| false)
}
