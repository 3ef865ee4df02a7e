//! A text file with one label for each image of a table or an array, in the same order.

use std::sync::Arc;

use super::cells::Separator;
use super::options::ReadingOptions;
use super::plain_value::label_of_text;
use crate::model::{Error, Label, Result, limits, msg, words};
use crate::source::Source;

/// A title and a header lie within this many rows.
const TOP_ROWS: usize = 6;
const ID_WORDS: [&str; 5] = ["id", "index", "idx", "unnamed", "imageid"];

/// Whether a column with this heading holds labels.
pub fn is_label_heading(heading: &str) -> bool {
    super::label_headings::mentions_classes(heading)
}

/// Whether a column with this heading only tells the rows apart. pandas gives its index no heading.
pub fn is_id_heading(heading: &str) -> bool {
    let is_id = heading.is_empty() || words(heading).iter().any(|word| ID_WORDS.contains(&word.as_str()));
    is_id && !is_label_heading(heading)
}

pub struct LabelRows {
    pub labels: Vec<Label>,
    /// The column that is headed so, or else the first, where the labels are in a later one.
    pub ids: Vec<String>,
}

impl LabelRows {
    pub fn read(file: &Arc<Source>, options: &ReadingOptions) -> Result<Self> {
        let text = file.read_text(options.encoding, limits::TEXT_FILE_BYTES)?;
        let lines: Vec<&str> =
            text.split(['\n', '\r']).filter(|line| !super::cells::is_empty_row(line)).collect();
        let separator = Separator::of_list(lines.last().unwrap_or(&""));
        let mut rows: Vec<Vec<String>> = Vec::new();
        for line in &lines {
            rows.push(separator.cells(line).into_iter().map(String::from).collect());
        }
        // All the labels may stand in one row.
        if let [only] = &rows[..] {
            rows = only.iter().map(|cell| vec![cell.clone()]).collect();
        }
        let heading_rows = count_heading_rows(&rows);
        let (headings, rows) = rows.split_at_mut(heading_rows);
        let header = headings.last().map_or(&[][..], Vec::as_slice);
        if lines.len() > 1 {
            rejoin_labels(rows, &lines[heading_rows..], header, separator);
        }

        let filled: Vec<usize> = (0..rows.first().map_or(0, Vec::len))
            .filter(|&column| rows.iter().take(100).any(|row| !cell(row, column).is_empty()))
            .collect();
        let column = match &options.label_column {
            Some(name) => header.iter().position(|heading| heading.eq_ignore_ascii_case(name)),
            None => match filled.iter().find(|&&column| is_label_heading(cell(header, column))) {
                Some(&named) => Some(named),
                None if filled.len() <= 2 => filled.last().copied(),
                None => None,
            },
        };
        let Some(column) = column else {
            return Err(Error::input(&file.path, msg!("It is not a list of one label for each image.")));
        };
        let is_headed_id = |&&other: &&usize| {
            other != column && !cell(header, other).is_empty() && is_id_heading(cell(header, other))
        };
        let ids = match filled.iter().find(is_headed_id).or(filled.first().filter(|&&first| first < column)) {
            Some(&id) => rows.iter().map(|row| cell(row, id).to_owned()).collect(),
            None => Vec::new(),
        };
        Ok(Self { labels: rows.iter().map(|row| label_of_text(cell(row, column))).collect(), ids })
    }

    /// `None` unless the ids are the numbers from 0 or from 1, each once and in any order.
    pub fn in_order_of_ids(&self) -> Option<Vec<Label>> {
        let mut numbered = Vec::new();
        for (id, label) in self.ids.iter().zip(&self.labels) {
            numbered.push((super::cells::number(id)?, label));
        }
        numbered.sort_by(|a, b| a.0.total_cmp(&b.0));
        let first = numbered.first()?.0;
        let counts_rows =
            (first == 0.0 || first == 1.0) && numbered.windows(2).all(|two| two[1].0 == two[0].0 + 1.0);
        counts_rows.then(|| numbered.into_iter().map(|(_, label)| label.clone()).collect())
    }
}

/// Where rows differ in length, the separator is part of a label, as in `Dear Sir, Madam`. Then the
/// last column of the header, or else the only column, takes the rest of the line.
fn rejoin_labels(rows: &mut [Vec<String>], lines: &[&str], header: &[String], separator: Separator) {
    let width = |row: &[String]| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    if rows.iter().all(|row| row.len() == rows[0].len())
        || rows.iter().all(|row| width(row) == width(&rows[0]))
    {
        return;
    }
    let last = width(header).saturating_sub(1);
    for (row, line) in rows.iter_mut().zip(lines).filter(|(row, _)| row.len() > last + 1) {
        row.truncate(last);
        row.push(separator.after_cells(line, last).to_owned());
    }
}

fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}

/// How many rows lie above the labels: up to a header, or up to the first number in a list of numbers.
fn count_heading_rows(rows: &[Vec<String>]) -> usize {
    let ends_with_number = |row: &Vec<String>| {
        row.iter().rfind(|cell| !cell.is_empty()).is_some_and(|cell| cell.parse::<f64>().is_ok())
    };
    let (top, below) = rows.split_at(TOP_ROWS.min(rows.len().div_ceil(2)));
    if rows.len() > 1 && rows[0] == ["", "0"] && rows[1][0] == "0" {
        // The header that pandas gives a list without a name.
        return 1;
    }
    if below.iter().all(ends_with_number) {
        return top.iter().take_while(|row| !ends_with_number(row)).count();
    }
    // A label such as `y` or `digit` comes again further down, and a heading does not.
    let is_heading =
        |text: &String| text.len() > 1 && is_label_heading(text) && !text.contains(char::is_numeric);
    let is_header = |row: &Vec<String>| row.iter().any(is_heading) && !below.contains(row);
    top.iter().rposition(is_header).map_or(0, |header| header + 1)
}
