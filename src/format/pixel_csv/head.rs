//! The top of a table: its separator, its header and its first rows.

use rustc_hash::FxHashMap;

use super::rows::Rows;
use crate::format::cells::{Separator, number};
use crate::source::{Input, TextEncoding};

/// The fewest values in a row that may be an image: 5 × 7.
pub const FEWEST_PIXELS: usize = 35;
/// A title and a header lie within this many rows.
const TOP_ROWS: usize = 12;
const SAMPLED_ROWS: usize = 40;
const SAMPLED_CELLS: usize = 1 << 18;

pub struct Head {
    pub separator: Separator,
    /// Empty if there is none.
    pub header: Vec<String>,
    /// The first rows below the header that have the usual number of cells. There is at least one.
    pub sample: Vec<Vec<String>>,
    /// Starts at the first row below the header.
    pub rows: Rows,
}

impl Head {
    /// `None` unless the file is a table with a long row of numbers near its top.
    pub fn read(input: &mut Input, encoding: Option<TextEncoding>) -> Option<Self> {
        let LongRow { separator, above, start: first_long_row } = find_long_row(input, encoding)?;
        let cells =
            |text: &str| -> Vec<String> { separator.cells(text).into_iter().map(String::from).collect() };
        let mut head = Self { separator, header: Vec::new(), sample: Vec::new(), rows: first_long_row };
        let mut rows = first_long_row;
        for position in 0..SAMPLED_ROWS {
            let Some(row) = rows.next(input) else { break };
            let Ok(row) = row.text.map(|text| cells(&text)) else { continue };
            if position == 0 && (counts_columns(&row) || numbers_its_repeats(&row)) {
                (head.header, head.rows) = (row, rows);
            } else if head.sample.len() < 3 || head.sample.len() * row.len() < SAMPLED_CELLS {
                head.sample.push(row);
            }
        }
        let lengths: Vec<usize> = head.sample.iter().map(Vec::len).collect();
        let usual = *lengths.iter().max_by_key(|&a| (lengths.iter().filter(|&b| a == b).count(), *a))?;
        head.sample.retain(|row| row.len() == usual);

        // Above the numbers are a title, a header, or damaged rows that must be reported.
        for (start, text) in above.iter().rev() {
            let row = cells(text);
            let numbers = row.iter().filter(|cell| number(cell).is_some()).count();
            if head.header.is_empty() && numbers * 2 > row.len() && row.len() > 3 {
                head.rows = *start;
            } else if head.header.is_empty() && row.len() + 1 >= usual {
                head.header = row;
            }
        }
        // If the file is cut in its first row, only the header knows how long a row is.
        if let [only_row] = &mut head.sample[..] {
            let headings = head.header.iter().filter(|heading| !heading.is_empty()).count();
            only_row.resize(headings.max(usual), "0".to_owned());
        }
        // R gives its index no cell in the header.
        if !head.header.is_empty() && head.header.len() + 1 == usual && !head.sample[0][usual - 1].is_empty()
        {
            head.header.insert(0, String::new());
        }
        Some(head)
    }

    pub fn column_count(&self) -> usize {
        self.sample[0].len()
    }

    pub fn heading(&self, column: usize) -> &str {
        self.header.get(column).map_or("", String::as_str)
    }

    pub fn cells_in(&self, column: usize) -> impl Iterator<Item = &str> {
        self.sample.iter().map(move |row| row[column].as_str())
    }
}

/// Whether the file starts as a table of many numbers does.
pub fn has_long_row(input: &mut Input) -> bool {
    let start = encoding_rs::UTF_8.decode(input.bytes(0, 1024)).0;
    let is_text = !start.chars().any(|character| character.is_control() && !character.is_whitespace());
    let is_json = start.trim_start().starts_with(['{', '[']);
    // In Latin-1 any label or heading is text, and numbers are as in any other encoding.
    is_text && !is_json && find_long_row(input, Some(TextEncoding(encoding_rs::WINDOWS_1252))).is_some()
}

/// The first row of many numbers.
struct LongRow {
    separator: Separator,
    /// The start and the text of each row above it.
    above: Vec<(Rows, String)>,
    start: Rows,
}

fn find_long_row(input: &mut Input, encoding: Option<TextEncoding>) -> Option<LongRow> {
    let mut rows = Rows::from_start(input, encoding);
    let mut above = Vec::new();
    for _ in 0..TOP_ROWS {
        let start = rows;
        let text = rows.next(input)?.text.ok()?;
        if let Some(separator) = Separator::ALL.into_iter().find(|separator| is_long_row(&text, *separator)) {
            return Some(LongRow { separator, above, start });
        }
        above.push((start, text));
    }
    None
}

fn is_long_row(text: &str, separator: Separator) -> bool {
    if text.len() < 2 * FEWEST_PIXELS - 1 {
        return false;
    }
    let cells = separator.cells(text);
    let numbers = cells.iter().filter(|cell| number(cell).is_some()).count();
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    numbers >= FEWEST_PIXELS && numbers * 4 > filled * 3
        || cells.len() > 1 && cells.iter().any(|cell| holds_pixels(cell))
}

/// Whether one cell holds a whole image, as in `3,70 80 82 72 …`.
pub fn holds_pixels(cell: &str) -> bool {
    let values = || cell.split_ascii_whitespace();
    values().count() >= FEWEST_PIXELS && values().all(|value| !value.contains(',') && number(value).is_some())
}

/// Whether a row is pandas's header `0,1,2,…`, perhaps with a few names around it.
fn counts_columns(row: &[String]) -> bool {
    let steps = row.windows(2).filter(|pair| match (number(&pair[0]), number(&pair[1])) {
        (Some(left), Some(right)) => right == left + 1.0,
        _ => false,
    });
    let filled = row.iter().filter(|cell| !cell.is_empty()).count();
    let starts_low = row.iter().find_map(|cell| number(cell)).is_some_and(|first| first <= 1.0);
    filled >= FEWEST_PIXELS && starts_low && steps.count() + 4 >= filled
}

/// Whether a row is a header such as `0,0.1,0.2,7,0.3,…`, in which pandas has numbered equal headings.
fn numbers_its_repeats(row: &[String]) -> bool {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for cell in row {
        let (heading, repeat) = cell.split_once('.').unwrap_or((cell, "0"));
        let count = counts.entry(heading).or_default();
        if repeat != count.to_string() {
            return false;
        }
        *count += 1;
    }
    row.len() - counts.len() >= FEWEST_PIXELS
}
