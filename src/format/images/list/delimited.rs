//! Reads a list whose lines are rows: CSV, TSV, or a name, a space and a label.
//!
//! ```text
//! # Words of 2024          a comment or a title, which is skipped
//! file,text                the header, if there is one
//! a.png,Dear Sir, Madam    in two columns, all that follows the name is the label
//! ```

use super::columns::is_known_heading;
use super::names::{PictureNames, bare, has_picture_suffix};
use super::separator::{self, Cells};
use super::table::{Table, find_key, is_heading_for_pictures, numbered_columns};

/// A header lies within this many rows of the top, not counting comments.
const HEADER_REACH: usize = 20;

/// `wants_columns` reads a list with spaces as columns, even where it could be names and transcripts.
pub fn read(text: &str, names: &PictureNames, wants_columns: bool) -> Option<Table> {
    let Cells { separator, mut rows, is_unquoted } = separator::split(text, names)?;
    rows.retain(|row| row.iter().any(|cell| !bare(cell).is_empty()) && !is_comment(row, names));
    let first_picture = rows.iter().position(|row| row.iter().any(|cell| names.is_picture(cell)))?;
    let above: Vec<&[String]> = rows[..first_picture.min(HEADER_REACH)].iter().map(Vec::as_slice).collect();
    let key = find_key(&rows, &above, names)?;
    let header = take_header(&mut rows, key, separator, names);
    rows.retain(|row| {
        row.get(key).is_some_and(|name| !bare(name).is_empty()) && Some(row) != header.as_ref()
    });

    let mut table = Table { key, has_header: header.is_some(), rows, ..Table::default() };
    let width = if separator == ' ' {
        width_with_spaces(&mut table, header.as_deref(), wants_columns)
    } else {
        width_with_marks(&mut table, header.as_deref(), separator)
    };
    table.columns = numbered_columns(width);
    for (column, heading) in table.columns.iter_mut().zip(header.iter().flatten()) {
        *column = bare(heading).to_owned();
    }
    fit_rows(&mut table, separator);
    tidy_cells(&mut table, is_unquoted);
    Some(table)
}

/// `# a.png is a sample` is a comment. `#1.png,7` and `#,a.png` are rows, and `#,file,label` is a header.
fn is_comment(row: &[String], names: &PictureNames) -> bool {
    let is_row = names.knows(&row[0]) || row.len() == 2 && row[0] == "#" && names.knows(&row[1]);
    let is_header = row.len() > 1 && row[1..].iter().all(|cell| is_known_heading(cell));
    row[0].trim_start().starts_with('#') && !is_row && !is_header
}

/// Takes any title and header off the top, and returns the header.
fn take_header(
    rows: &mut Vec<Vec<String>>,
    key: usize,
    separator: char,
    names: &PictureNames,
) -> Option<Vec<String>> {
    let name_in = |row: &[String]| row.get(key).map_or("", |cell| bare(cell)).to_owned();
    let first_sure = rows.iter().position(|row| names.is_picture(&name_in(row)))?;
    let is_plain_header = |row: &Vec<String>| {
        let filled = row.iter().filter(|cell| !bare(cell).is_empty()).count();
        let known = row.iter().filter(|cell| is_known_heading(cell)).count();
        is_heading_for_pictures(&name_in(row)) && (separator != ' ' || known * 2 > filled)
    };
    if let Some(position) = rows[..first_sure.min(HEADER_REACH)].iter().rposition(is_plain_header) {
        return rows.drain(..=position).next_back();
    }
    // Where names have no suffix, the first rows may be those of absent pictures.
    let has_suffixes = has_picture_suffix(&name_in(&rows[first_sure]));
    let is_like_name = |row: &Vec<String>| {
        let name = name_in(row);
        !has_suffixes
            && filled_width(row) > 1
            && name.contains(|c: char| c.is_ascii_digit())
            && !name.contains(' ')
    };
    let first_row = rows[..first_sure].iter().position(is_like_name).unwrap_or(first_sure);
    let width = filled_width(&rows[first_row]);
    // A title has fewer cells than a row.
    rows.drain(..first_row).next_back().filter(|row| separator != ' ' && filled_width(row) >= width)
}

/// How many cells a row has, without the empty ones at its end.
fn filled_width(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
}

/// How many columns there are, where a tab, a comma or the like parts them.
fn width_with_marks(table: &mut Table, header: Option<&[String]>, separator: char) -> usize {
    // A spreadsheet ends every row with the same number of empty cells.
    let padding = table.rows.iter().map(|row| row.len() - filled_width(row)).min().unwrap_or(0);
    for row in &mut table.rows {
        row.truncate(row.len() - padding);
    }
    let widths = table.rows.iter().map(Vec::len);
    let narrowest = widths.clone().filter(|&width| width > table.key + 1).min().unwrap_or(table.key + 1);
    match header {
        Some(header) => filled_width(header).max(table.key + 1),
        // The longer rows have a comma in their label.
        None if separator != '\t' && narrowest == table.key + 2 => narrowest,
        None => widths.max().unwrap_or(0),
    }
}

/// How many columns there are, where spaces part them. `a.png Dear Sir` has two. IAM's
/// `a01-000u-00-00 ok 154 408 768 27 51 AT A` has nine, which its columns of numbers give away.
fn width_with_spaces(table: &mut Table, header: Option<&[String]>, wants_columns: bool) -> usize {
    let words_of = |row: &Vec<String>| row.iter().filter(|word| !word.is_empty()).count();
    let fewest = table.rows.iter().map(words_of).filter(|&count| count > 1).min().unwrap_or(1);
    let most = table.rows.iter().map(words_of).max().unwrap_or(1);
    let is_number_in_every_row = |&position: &usize| {
        let mut words =
            table.rows.iter().filter_map(|row| row.iter().filter(|word| !word.is_empty()).nth(position));
        words.all(|word| word.parse::<f64>().is_ok())
    };
    let number_columns = (table.key + 1..fewest).filter(is_number_in_every_row).count();
    let has_columns = number_columns >= 2 || number_columns == 1 && fewest == most && table.rows.len() > 1;
    let width = match header {
        Some(header) => filled_width(header),
        None if has_columns || wants_columns => fewest,
        None => most.min(2),
    };
    if width > 2 {
        table.is_parted_by_spaces = true;
        for row in &mut table.rows {
            row.retain(|word| !word.is_empty());
        }
    }
    width.max(table.key + 1)
}

/// A row with too many cells has the separator in its text. Where that can only be the last cell, the
/// row is mended. Elsewhere its cells would land in the wrong columns.
fn fit_rows(table: &mut Table, separator: char) {
    let width = table.columns.len();
    let can_mend = table.key + 2 == width || table.is_parted_by_spaces;
    let mut rows = Vec::with_capacity(table.rows.len());
    for mut row in std::mem::take(&mut table.rows) {
        if row.len() > width && can_mend {
            let last = row.split_off(width - 1).join(&separator.to_string());
            row.push(last);
        } else if filled_width(&row) > width {
            table.bad_lines.push(row[table.key].clone());
            continue;
        }
        rows.push(row);
    }
    table.rows = rows;
}

/// Takes off spaces, and the quotes of a column in which most cells have them.
fn tidy_cells(table: &mut Table, is_unquoted: bool) {
    for column in 0..table.columns.len() {
        let quoted = table.values(column).filter(|cell| inside_quotes(cell).is_some()).count();
        let is_quoted = !is_unquoted && quoted * 2 > table.values(column).count();
        // A lone space is a character, unless the column has spaces around its values, as in `a.png, 7`.
        let texts = || table.values(column).filter(|cell| !cell.trim_ascii().is_empty());
        let keeps_space = texts().filter(|cell| cell.trim_ascii() == *cell).count() * 2 > texts().count();
        for cell in table.rows.iter_mut().filter_map(|row| row.get_mut(column)) {
            if let Some(inside) = inside_quotes(cell)
                && (is_quoted || column == table.key)
            {
                *cell = inside.replace("\\\"", "\"").replace("\"\"", "\"");
            } else if cell.trim_ascii().len() < cell.len() && !(keeps_space && cell == " ") {
                *cell = cell.trim_ascii().to_owned();
            }
        }
    }
    // IAM's list of lines has `ok` or `err` in the second column, and `|` between words.
    if table.is_parted_by_spaces && table.values(1).all(|cell| matches!(cell, "ok" | "err" | "er")) {
        for text in table.rows.iter_mut().filter_map(|row| row.last_mut()) {
            *text = text.replace('|', " ");
        }
    }
}

fn inside_quotes(cell: &str) -> Option<&str> {
    cell.trim_ascii().strip_prefix('"')?.strip_suffix('"')
}
