//! Reads a class-name file: one name on each line, or rows that pair a class number with a name.

use std::sync::Arc;

use crate::dataset::label_list;
use crate::format::ClassNames;
use crate::model::{Error, Message, Result, limits, msg, parse_code_point};
use crate::source::{Source, TextEncoding};

/// In the order they are tried.
const SEPARATORS: [u8; 7] = *b"\t,;:=| ";

pub fn read(file: &Arc<Source>, encoding: Option<TextEncoding>) -> Result<ClassNames> {
    let text = file.read_text(encoding, limits::TEXT_FILE_BYTES)?;
    let rows: Vec<&str> = label_list::rows(&text).collect();
    for separator in SEPARATORS {
        let table = parse_rows(&rows, separator);
        let numbered = table.iter().filter(|row| row.class.is_some()).count();
        if numbered * 2 > table.len() {
            return names_by_number(table).map_err(|why| Error::input(&file.path, why));
        }
    }
    let has_columns = !rows.is_empty() && rows.iter().all(|row| row.contains([',', ';', '\t']));
    let name = file.plain_name();
    if has_columns && (name.ends_with(".csv") || name.ends_with(".tsv")) {
        return Err(Error::input(
            &file.path,
            msg!("Each row must hold a class number and a name, or only a name."),
        ));
    }
    Ok(label_list::parse(file, &text, |_| false)?.into())
}

struct TableRow<'a> {
    text: &'a str,
    class: Option<NumberedName>,
}

struct NumberedName {
    number: usize,
    name: String,
}

fn parse_rows<'a>(rows: &[&'a str], separator: u8) -> Vec<TableRow<'a>> {
    let mut table = Vec::new();
    for text in rows {
        let cells = filled_cells(text, separator);
        if !cells.is_empty() {
            table.push(TableRow { text, class: numbered_name(cells, separator) });
        }
    }
    table
}

fn filled_cells(row: &str, separator: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .trim(csv::Trim::All)
        .buffer_capacity(row.len() + 1)
        .from_reader(row.as_bytes());
    let record = reader.records().next().and_then(|record| record.ok()).unwrap_or_default();
    record.iter().filter(|cell| !cell.is_empty()).map(String::from).collect()
}

/// A spreadsheet may save 5 as `5.0`.
fn whole_number(cell: &str) -> Option<usize> {
    cell.trim_end_matches(".0").parse().ok()
}

/// The first whole number is the class. A code point names it, or else the first other text.
fn numbered_name(mut cells: Vec<String>, separator: u8) -> Option<NumberedName> {
    let column = cells.iter().position(|cell| whole_number(cell).is_some())?;
    let number = whole_number(&cells.remove(column))?;
    let first_other = cells.first()?;
    let text = cells.iter().find(|cell| whole_number(cell).is_none());

    let name = if let Some(character) = cells.iter().find_map(|cell| parse_code_point(cell)) {
        character.to_string()
    } else if matches!(separator, b' ' | b'\t')
        && text.is_none()
        && let Some(code @ 33..) = whole_number(first_other)
    {
        // EMNIST gives decimal code points, and for its letters the capital first: `1 65 97`.
        char::from_u32(code.try_into().ok()?)?.to_string()
    } else if separator == b' ' {
        // `9 Ankle boot` is a number and a name, and `Type 2` is only a name.
        if column > 0 {
            return None;
        }
        cells.join(" ")
    } else {
        text.unwrap_or(first_other).clone()
    };
    Some(NumberedName { number, name })
}

fn names_by_number(table: Vec<TableRow>) -> Result<ClassNames, Message> {
    let below_headings = table.into_iter().skip_while(|row| row.class.is_none());
    let mut names: Vec<String> = Vec::new();
    for row in below_headings {
        let Some(NumberedName { number, name }) = row.class else {
            return Err(msg!("The row “{0}” lacks a class number or a name.", row.text));
        };
        if number >= limits::CLASSES {
            return Err(msg!("The class number {0} is past the limit of {1}.", number, limits::CLASSES));
        }
        if names.len() <= number {
            names.resize(number + 1, String::new());
        }
        if !names[number].is_empty() {
            return Err(msg!("It names class {0} twice.", number));
        }
        names[number] = name;
    }
    Ok(names.into())
}
