//! Finds what parts the cells of a list, and parts them.

use regex::Regex;

use super::names::{PictureNames, has_picture_suffix};
use super::table::TELLING_ROWS;
use crate::model::limits;

/// Where several would do, the first is taken. A list with one column counts as parted by tabs.
const SEPARATORS: [char; 6] = ['\t', ',', ';', '|', ' ', ':'];

pub struct Cells {
    pub separator: char,
    /// As they stand, with any spaces around them.
    pub rows: Vec<Vec<String>>,
    /// Whether quotes were read as CSV has them. If not, they are still in the cells.
    pub is_unquoted: bool,
}

/// `None` if no line names a picture.
pub fn split(text: &str, names: &PictureNames) -> Option<Cells> {
    let has_picture = |line: &&str| {
        SEPARATORS
            .iter()
            .any(|&separator| split_line(line, separator, names).iter().any(|it| names.is_picture(it)))
    };
    let telling: Vec<&str> = lines(text).filter(has_picture).take(TELLING_ROWS).collect();
    let separator = choose(&telling, names)?;
    if separator != ' ' && telling[0].matches(separator).count() >= limits::LIST_COLUMNS {
        return None;
    }
    if uses_csv_quotes(text, separator, &telling) {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator as u8).has_headers(false).flexible(true);
        // Reading text from memory cannot fail.
        let records = reader.from_reader(text.as_bytes()).into_records().flatten();
        let rows = records.map(|record| record.iter().map(String::from).collect()).collect();
        return Some(Cells { separator, rows, is_unquoted: true });
    }
    let cells_of = |line| split_line(line, separator, names).into_iter().map(String::from).collect();
    Some(Cells { separator, rows: lines(text).map(cells_of).collect(), is_unquoted: false })
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty())
}

/// The separator that leaves the most names of pictures whole. In `a.png one, two` a comma would
/// leave `a.png one`, and in `a.png,one two` a space would leave `a.png,one`.
fn choose(lines: &[&str], names: &PictureNames) -> Option<char> {
    let mut best = None;
    let mut best_score = (0, 0);
    for separator in SEPARATORS {
        let mut score = (0, 0);
        for line in lines {
            let cells = split_line(line, separator, names);
            score.0 += usize::from(cells.iter().any(|cell| names.knows(cell)));
            score.1 += usize::from(cells.iter().any(|cell| has_picture_suffix(cell)));
        }
        if score > best_score {
            (best, best_score) = (Some(separator), score);
        }
    }
    best
}

fn split_line<'a>(line: &'a str, separator: char, names: &PictureNames) -> Vec<&'a str> {
    if separator != ' ' {
        return line.split(separator).collect();
    }
    // A name may have spaces in it, as in `scan 1.png cat`. It then ends with its suffix.
    let line = line.trim_matches(' ');
    let mut spaces = line.match_indices(' ').map(|(position, _)| position);
    let first_word = line.split(' ').next().unwrap_or_default();
    let ends_name = |&space: &usize| has_picture_suffix(&line[..space]);
    let name_end = match spaces.find(ends_name) {
        Some(space) if names.knows(&line[..space]) || !names.knows(first_word) => space,
        _ => return line.split(' ').collect(),
    };
    [&line[..name_end]].into_iter().chain(line[name_end + 1..].split(' ')).collect()
}

/// Whether quotes wrap cells, as a spreadsheet writes them. In a list that a script has written, a
/// quote is a character of the label like any other, and need not be closed.
fn uses_csv_quotes(text: &str, separator: char, telling: &[&str]) -> bool {
    if !text.contains('"') {
        return false;
    }
    let mark = regex::escape(&separator.to_string());
    let cell = format!(r#"(?:"(?:[^"]|"")*"|[^"{mark}\r\n][^{mark}\r\n]*|)"#);
    let is_csv = Regex::new(&format!(r"^{cell}(?:[{mark}\r\n]{cell})*$")).is_ok_and(|csv| csv.is_match(text));
    let is_on_most_lines =
        |piece: &str| telling.iter().filter(|line| line.contains(piece)).count() * 2 > telling.len();
    match separator {
        // ICDAR has a space before the quote, and a backslash before a quote in the text.
        ',' | ';' => is_csv && !is_on_most_lines(&format!("{separator} \"")),
        _ => is_csv && (is_on_most_lines("\"") || text.contains("\"\"")),
    }
}
