//! Reads a class-name file: one name on each line, rows that pair a class number with a name, JSON,
//! or a pickle.

pub mod fit;
mod numbered;
mod stored;
mod table;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::dataset::label_list;
use crate::format::plain_value::without_escapes;
use crate::format::{ClassNames, pickle};
use crate::model::{Error, Message, Result, limits, msg};
use crate::source::{Source, TextEncoding, decode_text};

/// What a class-name file holds.
#[derive(Clone)]
pub struct NameList {
    pub names: ClassNames,
    /// Whether only its place in a text gives each name its class, so that a title would shift them all.
    pub is_plain_list: bool,
    /// How it was read, where it could be read in another way.
    pub note: Option<Message>,
}

impl NameList {
    pub fn new(names: Vec<String>) -> Self {
        Self { names: names.into(), is_plain_list: false, note: None }
    }
}

pub fn read(file: &Arc<Source>, encoding: Option<TextEncoding>) -> Result<NameList> {
    let list = read_names(file, encoding).map_err(|why| Error::input(&file.path, why))?;
    Ok(NameList { names: list.names.iter().map(|name| without_escapes(name)).collect(), ..list })
}

fn read_names(file: &Arc<Source>, encoding: Option<TextEncoding>) -> Result<NameList, Message> {
    let bytes = file.read_whole(limits::TEXT_FILE_BYTES).map_err(|fault| fault.message())?;
    if pickle::is_pickle(&bytes) {
        return stored::from_pickle(pickle::read(&bytes, encoding)?).map(NameList::new);
    }
    let text = decode_text(&bytes, encoding)?;
    let name = file.plain_name();
    if name.ends_with(".json") || stored::looks_like_json(&text) {
        return stored::from_json(&text).map(NameList::new);
    }
    let rows: Vec<&str> = label_list::rows(&text).collect();
    if let [only] = rows[..]
        && is_alphabet(only)
    {
        let note = Some(msg!("It has one line, so each character is taken for the name of a class."));
        return Ok(NameList { names: only.chars().map(String::from).collect(), is_plain_list: true, note });
    }
    if let Some(names) = table::read(&rows) {
        return names;
    }
    let has_columns = !rows.is_empty()
        && rows.iter().all(|row| row.trim_matches([',', ';', '\t']).contains([',', ';', '\t']));
    if has_columns && (name.ends_with(".csv") || name.ends_with(".tsv")) {
        return Err(msg!("Each row must hold a class number and a name, or only a name."));
    }
    Ok(NameList { is_plain_list: true, ..NameList::new(label_list::parse(&text, |_| false)?) })
}

/// Whether a line is a run such as `abc`, or goes on for longer than a name does without repeating a
/// character. `cat` and `0,Sandwich` are neither.
fn is_alphabet(line: &str) -> bool {
    let codes: Vec<u32> = line.chars().map(u32::from).collect();
    let is_run = codes.len() > 2 && codes.windows(2).all(|two| two[1] == two[0] + 1);
    let fewest = if line.bytes().any(|byte| table::SEPARATORS.contains(&byte)) { 20 } else { 10 };
    is_run || codes.len() >= fewest && codes.iter().collect::<FxHashSet<_>>().len() == codes.len()
}
