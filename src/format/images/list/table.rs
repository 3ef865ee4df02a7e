//! A list as rows and columns, whatever form it was saved in.

use rustc_hash::FxHashSet;

use super::names::{PictureNames, bare, has_picture_suffix};
use crate::model::words;

/// How many rows that name pictures are enough to tell how a list is laid out.
pub const TELLING_ROWS: usize = 500;
/// The words in headings such as `file_name`, `img_path` and `ImageId`.
const WORDS_FOR_PICTURES: [&str; 16] = [
    "file",
    "filename",
    "filepath",
    "fname",
    "files",
    "image",
    "images",
    "imageid",
    "imagename",
    "img",
    "path",
    "picture",
    "id",
    "name",
    "key",
    "sample",
];

#[derive(Default)]
pub struct Table {
    /// The name of each column. Without a header they are `1`, `2` and so on.
    pub columns: Vec<String>,
    pub has_header: bool,
    /// The column that names the pictures.
    pub key: usize,
    /// A row may lack its last cells.
    pub rows: Vec<Vec<String>>,
    /// Whether spaces part its columns, so that only the last can be free text.
    pub is_parted_by_spaces: bool,
    /// The start of each line that should be a row and cannot be read as one.
    pub bad_lines: Vec<String>,
}

impl Table {
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", String::as_str)
    }

    /// The cells of a column that are not empty.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        (0..self.rows.len()).map(move |row| self.cell(row, column)).filter(|cell| !cell.is_empty())
    }
}

pub fn numbered_columns(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

pub fn is_heading_for_pictures(heading: &str) -> bool {
    let words = words(heading);
    !words.is_empty() && words.iter().all(|word| WORDS_FOR_PICTURES.contains(&word.as_str()))
}

/// The column that names pictures. Among pictures called `1.png` and `2.png`, any column of numbers
/// seems to, so a suffix counts first, then a heading such as `id`, then how many different pictures
/// it names.
pub fn find_key(rows: &[Vec<String>], headings: &[&[String]], names: &PictureNames) -> Option<usize> {
    let telling = rows.iter().filter(|row| row.iter().any(|cell| names.is_picture(cell)));
    let telling: Vec<&Vec<String>> = telling.take(TELLING_ROWS).collect();
    let mut best = None;
    for column in 0..telling.iter().map(|row| row.len()).max()? {
        let cells = || telling.iter().filter_map(|row| row.get(column));
        let known: FxHashSet<&str> =
            cells().filter(|cell| names.knows(cell)).map(|cell| bare(cell)).collect();
        let has_suffixes = cells().filter(|cell| has_picture_suffix(cell)).count() * 2 > telling.len();
        if known.is_empty() && !has_suffixes {
            continue;
        }
        let is_headed =
            headings.iter().filter_map(|row| row.get(column)).any(|it| is_heading_for_pictures(it));
        let score = (has_suffixes, !known.is_empty(), is_headed, known.len());
        if best.is_none_or(|(best_score, _)| score > best_score) {
            best = Some((score, column));
        }
    }
    best.map(|(_, column)| column)
}
