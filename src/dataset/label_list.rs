//! Text files that users bring, with one label or class on each line.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::format::label_headings;
use crate::model::{Error, Message, Result, limits, msg, printable, words};
use crate::source::{Listing, TextEncoding};

/// Headings that a list of names may have, besides those of labels.
const OTHER_HEADINGS: [&str; 3] = ["index", "name", "names"];

const TITLE_WORDS: [&str; 10] =
    ["class", "classes", "label", "labels", "names", "list", "categories", "characters", "dataset", "export"];
const TOKENS: [&str; 8] = ["blank", "pad", "unk", "unknown", "none", "n/a", "background", "space"];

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
    let text = source.read_text(encoding, limits::TEXT_FILE_BYTES)?;
    parse(&text, is_class).map_err(|why| Error::input(path, why))
}

/// The label of id `i` is on row `i`. A first row that `is_class` is never taken for a heading.
pub fn parse(text: &str, is_class: impl Fn(&str) -> bool) -> Result<Vec<String>, Message> {
    let mut labels: Vec<String> = rows(text).map(|row| printable(row).into_owned()).collect();
    remove_spreadsheet_marks(&mut labels, &is_class);
    if labels.len() > 1 && is_heading(&labels[0]) && !is_class(&labels[0]) {
        labels.remove(0);
    }
    if labels.is_empty() || labels.len() > limits::CLASSES {
        return Err(msg!("It must list between 1 and {0} labels, one on each line.", limits::CLASSES));
    }
    // Among characters, `<blank>` may be a label. A title or a comment would shift every id.
    let characters = labels.iter().filter(|label| label.chars().count() == 1).count();
    let is_prose = |row: &str| row.chars().count() > 2 && row.contains([' ', '=', ':', '#', '`']);
    if characters * 2 > labels.len()
        && let Some(row) = labels.iter().find(|row| is_prose(row) && !is_class(row))
    {
        return Err(msg!("The line “{0}” is no label. Keep only the labels, one on each line.", row));
    }
    if may_have_title(text, &labels) && !is_class(&labels[0]) {
        return Err(msg!(
            "Its first line, “{0}”, may be a title or a name. Delete a title. In a class-name file, you can also number each name.",
            &labels[0]
        ));
    }
    check_for_repeats(&labels)?;
    Ok(labels)
}

fn is_heading(row: &str) -> bool {
    label_headings::is_never_a_class(row) || OTHER_HEADINGS.contains(&row.to_lowercase().as_str())
}

/// Takes off the empty cells and the quotes that a spreadsheet puts around every label: `,"cat",,`.
fn remove_spreadsheet_marks(labels: &mut [String], is_class: impl Fn(&str) -> bool) {
    const SEPARATORS: [char; 2] = [',', ';'];
    let has_empty_cells =
        labels.iter().all(|label| label.len() > 1 && label.trim_matches(SEPARATORS) != label);
    for label in labels.iter_mut().filter(|label| !is_class(label)) {
        let cell = if has_empty_cells { label.trim_matches(SEPARATORS) } else { label.as_str() };
        *label = match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(quoted) if !quoted.is_empty() => quoted.replace("\"\"", "\""),
            _ => cell.to_owned(),
        };
    }
}

/// Whether the first of `labels` stands out from the others as a title does.
fn may_have_title(text: &str, labels: &[String]) -> bool {
    let [first, others @ ..] = labels else { return false };
    if others.len() < 2 || first.chars().count() == 1 {
        return false;
    }
    let speaks_of_list = |row: &str| {
        let has_title_word = words(row).iter().any(|word| TITLE_WORDS.contains(&word.as_str()));
        has_title_word
            || ["类别", "标签", "名称"].iter().any(|word| row.contains(word))
            || row.starts_with('#')
            || row.ends_with([':', '：'])
            || row.starts_with("sep=")
    };
    let word_count = |row: &String| row.split(' ').count();
    let is_longer = word_count(first) > others.iter().map(word_count).max().unwrap_or(0) + 1;
    // `blank` and `<pad>` stand before the characters of a line recogniser.
    let is_token =
        first.starts_with(['<', '[', '_', '\\']) || TOKENS.contains(&first.to_lowercase().as_str());
    let is_above_characters = others.len() >= 10 && others.iter().all(|row| row.chars().count() == 1);
    let lines: Vec<&str> =
        text.trim().lines().map(|line| line.trim_matches([' ', ',', ';'])).take(4).collect();
    let is_set_apart = matches!(lines[..], [_, "", third, fourth] if !third.is_empty() && !fourth.is_empty());

    speaks_of_list(first) && !others.iter().any(|row| speaks_of_list(row))
        || is_heading(&others[0])
        || is_longer
        || is_above_characters && !is_token && !first.starts_with(|c: char| c.is_ascii_digit())
        || is_set_apart && rows(text).next() == Some(first)
}

pub fn check_for_repeats(labels: &[String]) -> Result<(), Message> {
    let mut ids_by_label = FxHashMap::default();
    for (id, label) in labels.iter().enumerate() {
        // An unused id's line holds its number, which may be another class's label.
        if *label == id.to_string() {
            continue;
        }
        if let Some(earlier) = ids_by_label.insert(label, id) {
            return Err(msg!("It repeats the label “{0}”, as ids {1} and {2}.", label, earlier, id));
        }
    }
    Ok(())
}
