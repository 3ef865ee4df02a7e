//! Splits one row of a table into cells.

use std::borrow::Cow;

/// What stands between the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Separator(u8);

impl Separator {
    pub const SPACE: Self = Self(b' ');
    /// Where a row has several of these, the earlier is the likelier.
    pub const ALL: [Self; 5] = [Self(b'\t'), Self(b';'), Self(b'|'), Self(b','), Self::SPACE];

    /// The separator of a list in which `row` stands. A space counts only between numbers.
    pub fn of_list(row: &str) -> Self {
        let is_numbers = row.split_whitespace().all(|cell| cell.parse::<f64>().is_ok());
        let is_used = |separator: &Self| {
            row.contains(char::from(separator.0)) && (*separator != Self::SPACE || is_numbers)
        };
        Self::ALL.into_iter().find(is_used).unwrap_or(Self(b','))
    }

    /// All of `row` that follows its first `count` cells.
    pub fn after_cells(self, row: &str, count: usize) -> &str {
        row.splitn(count + 1, char::from(self.0)).last().unwrap_or(row).trim_ascii()
    }

    /// The cells, without quotes or the spaces around them.
    pub fn cells(self, row: &str) -> Vec<Cow<'_, str>> {
        if self == Self::SPACE {
            return row.split_ascii_whitespace().map(|cell| cell.trim_matches('"').into()).collect();
        }
        // Rows of pixels are many and long, and seldom have quotes.
        if !row.contains('"') {
            let mut cells = Vec::with_capacity(row.len() / 2 + 1);
            let mut start = 0;
            for (position, byte) in row.bytes().enumerate() {
                if byte == self.0 {
                    cells.push(row[start..position].trim_ascii().into());
                    start = position + 1;
                }
            }
            cells.push(row[start..].trim_ascii().into());
            return cells;
        }
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.0)
            .has_headers(false)
            .trim(csv::Trim::All)
            .buffer_capacity(row.len() + 1)
            .from_reader(row.as_bytes());
        let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
        record.iter().map(|cell| cell.to_owned().into()).collect()
    }
}

/// A spreadsheet saves an empty row as its separators.
pub fn is_empty_row(row: &str) -> bool {
    row.bytes().all(|byte| b",;|\"".contains(&byte) || byte.is_ascii_whitespace())
}

/// The number in a cell, with a decimal point or a decimal comma.
#[inline]
pub fn number(cell: &str) -> Option<f64> {
    if let Ok(byte) = cell.parse::<u8>() {
        return Some(byte.into());
    }
    let parsed: Result<f64, _> = cell.parse().or_else(|_| cell.replacen(',', ".", 1).parse());
    parsed.ok().filter(|number| number.is_finite())
}
