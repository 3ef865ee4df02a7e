//! Text files that users bring, with one label or class on each line.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::model::{Error, Message, Result, limits, msg, printable};
use crate::source::{Listing, Source, TextEncoding};

const HEADINGS: [&str; 12] = [
    "label",
    "labels",
    "name",
    "names",
    "class",
    "classes",
    "class_name",
    "class name",
    "classname",
    "char",
    "character",
    "category",
];

/// The lines that hold something, trimmed. One space alone is a label, because it is a character.
pub fn rows(text: &str) -> impl Iterator<Item = &str> {
    let trimmed =
        text.split(['\n', '\r']).map(|line| if line == " " { line } else { line.trim_matches([' ', '\t']) });
    // A spreadsheet saves an empty row as its separators; one separator alone is a label.
    trimmed.filter(|line| line.len() == 1 || !line.trim_matches([',', ';', '\t']).is_empty())
}

/// Reads the label map at `path`. A first row that `is_class` is never taken for a heading.
pub fn read(
    path: &Path,
    encoding: Option<TextEncoding>,
    is_class: impl Fn(&str) -> bool,
) -> Result<Vec<String>> {
    let source = Listing::new(Path::new(""), encoding).single(path)?;
    parse(&source, &source.read_text(encoding, limits::TEXT_FILE_BYTES)?, is_class)
}

/// The label of id `i` is on row `i`. A first row that `is_class` is never taken for a heading.
pub fn parse(source: &Source, text: &str, is_class: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let mut labels: Vec<String> = rows(text).map(|row| printable(row).into_owned()).collect();
    if labels.len() > 1 && HEADINGS.contains(&labels[0].to_lowercase().as_str()) && !is_class(&labels[0]) {
        labels.remove(0);
    }
    match fault_in(&labels, is_class) {
        Some(why) => Err(Error::input(&source.path, why)),
        None => Ok(labels),
    }
}

fn fault_in(labels: &[String], is_class: impl Fn(&str) -> bool) -> Option<Message> {
    if labels.is_empty() || labels.len() > limits::CLASSES {
        return Some(msg!("It must list between 1 and {0} labels, one on each line.", limits::CLASSES));
    }
    // Among characters, `<blank>` may be a label. A title or a comment would shift every id.
    let characters = labels.iter().filter(|label| label.chars().count() == 1).count();
    let is_prose = |row: &str| row.chars().count() > 2 && row.contains([' ', '=', ':', '#', '`']);
    if characters * 2 > labels.len()
        && let Some(row) = labels.iter().find(|row| is_prose(row) && !is_class(row))
    {
        return Some(msg!("The line “{0}” is no label. Keep only the labels, one on each line.", row));
    }
    let mut ids_by_label = FxHashMap::default();
    for (id, label) in labels.iter().enumerate() {
        // An unused id's line holds its number, which may be another class's label.
        if *label == id.to_string() {
            continue;
        }
        if let Some(earlier) = ids_by_label.insert(label, id) {
            return Some(msg!("It repeats the label “{0}”, as ids {1} and {2}.", label, earlier, id));
        }
    }
    None
}
