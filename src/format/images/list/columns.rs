//! What the columns of a list mean.

use rustc_hash::FxHashSet;

use super::table::{Table, is_heading_for_pictures};
use crate::format::label_headings;
use crate::format::plain_value::label_among_numbers;
use crate::model::{ColumnName, Label, Split, words};

const WRITER_HEADINGS: [&str; 5] = ["writer", "writerid", "author", "authorid", "scribe"];
const SPLIT_HEADINGS: [&str; 5] = ["split", "set", "subset", "partition", "usage"];
/// These are no labels, even where the list has no other column.
const OTHER_HEADINGS: [&str; 14] = [
    "",
    "index",
    "width",
    "height",
    "size",
    "fold",
    "source",
    "url",
    "hash",
    "date",
    "score",
    "confidence",
    "prediction",
    "pred",
];

/// `Writer_ID` as `writerid`.
fn plain(heading: &str) -> String {
    words(heading).concat()
}

pub fn is_known_heading(heading: &str) -> bool {
    is_heading_for_pictures(heading) || label_headings::rank(heading).is_some() || is_other_fact(heading)
}

fn is_other_fact(heading: &str) -> bool {
    let plain = plain(heading);
    [&WRITER_HEADINGS[..], &SPLIT_HEADINGS, &OTHER_HEADINGS]
        .iter()
        .any(|known| known.contains(&plain.as_str()))
}

impl Table {
    /// The columns that have values, apart from the one that names the pictures.
    pub fn other_columns(&self) -> impl Iterator<Item = usize> {
        let is_filled =
            |column: usize| !self.columns[column].is_empty() && self.values(column).next().is_some();
        (0..self.columns.len()).filter(move |&column| column != self.key && is_filled(column))
    }

    /// The columns that could hold the labels, for all that their headings and values say.
    pub fn possible_label_columns(&self) -> Vec<usize> {
        let split = self.split_column();
        self.other_columns().filter(|&it| Some(it) != split && !is_other_fact(&self.columns[it])).collect()
    }

    /// A column by its heading, in any letter case, or by its number from 1.
    pub fn column_named(&self, name: &str) -> Option<usize> {
        let exact = self.columns.iter().position(|heading| heading == name);
        let alike =
            || self.columns.iter().position(|heading| heading.to_lowercase() == name.trim().to_lowercase());
        let numbered = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&it| it < self.columns.len());
        exact.or_else(alike).or_else(numbered)
    }

    /// The column that is headed most like one of labels. One with values goes before an empty one.
    pub fn headed_label_column(&self) -> Option<usize> {
        let rank = |column: usize| {
            let rank = label_headings::rank(&self.columns[column])?;
            Some((self.values(column).next().is_none(), rank, column))
        };
        let best = (0..self.columns.len()).filter(|&column| column != self.key).filter_map(rank).min();
        best.map(|(_, _, column)| column)
    }

    /// `None` if there is no such column, or only the user can tell which it is.
    pub fn likely_label_column(&self) -> Option<usize> {
        let mut possible = self.possible_label_columns();
        if let Some(column) = self.headed_label_column() {
            // If it is empty, the labels are still to be filled in.
            return possible.contains(&column).then_some(column);
        }
        possible.retain(|&column| !self.is_row_number(column));
        if possible.len() == 1 {
            return Some(possible[0]);
        }
        let is_text = |column: usize| self.values(column).any(|value| value.parse::<f64>().is_err());
        let last = *possible.last()?;
        // Many columns of numbers alone are boxes, or the codes of characters.
        if self.has_header || possible.len() > 2 && !possible.iter().any(|&column| is_text(column)) {
            return None;
        }
        if self.is_parted_by_spaces && is_text(last) {
            return Some(last);
        }
        possible.iter().copied().find(|&column| column > self.key).or(Some(last))
    }

    /// Numbers that stand before the names and never repeat, as in `1 cat/a.png`, count the rows.
    fn is_row_number(&self, column: usize) -> bool {
        let mut seen = FxHashSet::default();
        column < self.key
            && self.values(column).all(|value| value.parse::<u64>().is_ok() && seen.insert(value))
    }

    /// Whether it has nothing but a checksum for each picture, as `md5sum` writes it.
    pub fn holds_only_checksums(&self) -> bool {
        let is_checksum = |cell: &str| {
            matches!(cell.len(), 32 | 40 | 64 | 128) && cell.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let mut cells = self.other_columns().flat_map(|column| self.values(column)).peekable();
        cells.peek().is_some() && cells.all(is_checksum)
    }

    /// pandas writes class numbers as `1.0` where one is missing, and that one as `nan`. A column that
    /// also has words or amounts such as `2.50` and `1,000` stays as it is.
    pub fn tidy_class_numbers(&mut self, column: usize) {
        let tidy = |cell: &str| match label_among_numbers(cell) {
            _ if cell.bytes().all(|byte| byte.is_ascii_digit()) => Some(cell.to_owned()),
            Label::Number { number, .. } if !cell.contains(',') => Some(number.to_string()),
            Label::Absent => Some(String::new()),
            _ => None,
        };
        let cells: Option<Vec<String>> =
            (0..self.rows.len()).map(|row| tidy(self.cell(row, column))).collect();
        let Some(cells) = cells.filter(|cells| cells.iter().any(|cell| !cell.is_empty())) else { return };
        for (row, tidied) in self.rows.iter_mut().zip(cells) {
            if let Some(cell) = row.get_mut(column) {
                *cell = tidied;
            }
        }
    }

    /// A column that is headed like one of splits, or has no heading and holds nothing but splits.
    pub fn split_column(&self) -> Option<usize> {
        self.other_columns().find(|&column| {
            let mut splits = self.values(column).map(Split::from_name);
            if self.has_header {
                let heading = plain(&self.columns[column]);
                // Numbers under `split` are folds.
                heading == "split" && self.values(column).all(|value| value.parse::<f64>().is_err())
                    || SPLIT_HEADINGS.contains(&heading.as_str()) && splits.any(|it| it.is_some())
            } else {
                self.columns.len() > 2 && splits.all(|split| split.is_some())
            }
        })
    }

    /// The name under which a column is loaded. `width` becomes `list_width`, and `3` becomes `column3`.
    pub fn loaded_name(&self, column: usize) -> ColumnName {
        let heading = self.columns[column].as_str();
        if !self.has_header {
            ColumnName::from(format!("column{heading}").as_str())
        } else if WRITER_HEADINGS.contains(&plain(heading).as_str()) {
            ColumnName::WRITER
        } else if ColumnName::from(heading).is_reserved() {
            ColumnName::from(format!("list_{heading}").as_str())
        } else {
            heading.into()
        }
    }
}
