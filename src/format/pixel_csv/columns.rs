//! Decides which columns of a table hold the pixels, the label and the number of the row.
//!
//! | Columns | Reading |
//! |---|---|
//! | `label`, `pixel0` … `pixel783` | by the header |
//! | 784 without a header | pixels only |
//! | 785 | a label too, at the end that is less like the pixel beside it |
//! | 786, the first counting the rows | an index, and then as 785 |

use std::ops::Range;

use super::head::{FEWEST_PIXELS, Head, holds_pixels};
use crate::format::cells::{Separator, number};
use crate::format::label_rows::{is_id_heading, is_label_heading};
use crate::format::layout::square_of;
use crate::format::options::ReadingOptions;
use crate::format::plain_value::{label_among_numbers, label_of_text};
use crate::model::{Label, Message, OptionName, msg, some_of};
use crate::source::Input;

/// Besides its pixels, a row of numbers may have an index and a label.
const MOST_EXTRA_NUMBERS: usize = 2;
/// So many labels in a row never count up by chance.
const SURE_INDEX_ROWS: usize = 30;

pub struct Columns {
    pub separator: Separator,
    /// How many cells a sound row has.
    pub count: usize,
    /// One column, if its cell holds all the pixels.
    pub pixels: Range<usize>,
    pub pixel_count: usize,
    /// The pixel columns in the order of their headings, where they lie in another: `p1`, `p10`, `p2`.
    sorted_pixels: Option<Vec<usize>>,
    /// Whether the first labels are numbers.
    has_numbered_classes: bool,
    pub label: Option<usize>,
    pub id: Option<usize>,
    pub notes: Vec<Message>,
}

impl Columns {
    /// Fails with the reason if no columns make an image.
    pub fn find(head: &Head, options: &ReadingOptions, input: &mut Input) -> Result<Self, Message> {
        let chosen = options.label_column.as_deref().and_then(|name| column_named(head, name));
        let mut columns = Self {
            separator: head.separator,
            count: head.column_count(),
            pixels: 0..0,
            pixel_count: 0,
            sorted_pixels: None,
            has_numbered_classes: false,
            label: chosen,
            id: None,
            notes: Vec::new(),
        };
        if let Some(column) = head.sample[0].iter().position(|cell| holds_pixels(cell)) {
            columns.pixels = column..column + 1;
            columns.pixel_count = head.sample[0][column].split_ascii_whitespace().count();
        } else {
            columns.find_pixels(head, options, input)?;
        }
        columns.read_other_columns(head);
        if let Some(label) = columns.label {
            columns.has_numbered_classes =
                head.cells_in(label).filter_map(number).count() * 2 > head.sample.len();
        }
        Ok(columns)
    }

    /// Among names, `nan` is a name.
    pub fn label_in(&self, cell: &str) -> Label {
        if self.has_numbered_classes { label_among_numbers(cell) } else { label_of_text(cell) }
    }

    /// Appends the pixel values of a row. Fails with the first cell that is no number.
    pub fn read_pixels(&self, cells: &[impl AsRef<str>], values: &mut Vec<f64>) -> Result<(), String> {
        let mut push = |cell: &str| {
            values.push(number(cell).ok_or_else(|| cell.chars().take(20).collect::<String>())?);
            Ok(())
        };
        if let Some(sorted) = &self.sorted_pixels {
            return sorted.iter().try_for_each(|&column| push(cells.get(column).map_or("", AsRef::as_ref)));
        }
        match cells.get(self.pixels.clone()).unwrap_or_default() {
            [all] => all.as_ref().split_ascii_whitespace().try_for_each(push),
            each => each.iter().try_for_each(|cell| push(cell.as_ref())),
        }
    }

    fn find_pixels(
        &mut self,
        head: &Head,
        options: &ReadingOptions,
        input: &mut Input,
    ) -> Result<(), Message> {
        let is_numeric = |column: usize| {
            let numbers = head.cells_in(column).filter(|cell| number(cell).is_some()).count();
            numbers * 2 >= head.sample.len() && Some(column) != self.label
        };
        // `pixel7` and `pixel12` have one pattern, and so have `1x1` and `28x28`.
        let pattern = |column: usize| {
            let heading = head.heading(column);
            (heading.is_empty(), heading.replace(|c: char| c.is_ascii_digit(), ""))
        };
        self.pixels = longest_run(self.count, |column| is_numeric(column).then(|| pattern(column)));
        let has_one_pattern = self.pixels.len() >= FEWEST_PIXELS;
        if !has_one_pattern {
            self.pixels = longest_run(self.count, |column| is_numeric(column).then_some(()));
        }

        let is_image = |count: usize| match options.shape {
            Some(given) => given.shape.values() == count,
            None => count >= FEWEST_PIXELS && square_of(count as u64).is_some(),
        };
        let numbers = self.pixels.len();
        let Some(mut extra) = (0..=MOST_EXTRA_NUMBERS.min(numbers)).find(|extra| is_image(numbers - extra))
        else {
            return Err(msg!(
                "It is a table with {0} numbers in a row. If they are pixels, give the size of the images with {1}.",
                numbers,
                OptionName::Shape
            ));
        };
        let first = self.pixels.start;
        let has_text = head.sample[0].iter().any(|cell| !cell.is_empty() && number(cell).is_none());
        let has_other_label = extra > 1 || has_text || self.label.is_some();
        if extra > 0 && counts_rows(head, first) && (has_other_label || head.sample.len() >= SURE_INDEX_ROWS)
        {
            self.id = Some(first);
            self.pixels.start += 1;
            extra -= 1;
        }
        if extra > 0 {
            let is_first = is_label_first(head, &self.pixels, input);
            // Any number between the label and the pixels is not read.
            let label = if is_first { self.pixels.start } else { self.pixels.end - 1 };
            if is_first {
                self.pixels.start += extra;
            } else {
                self.pixels.end -= extra;
            }
            if self.label.is_none() {
                self.label = Some(label);
                self.note_guessed_label(label);
            }
        }
        self.pixel_count = self.pixels.len();
        if has_one_pattern {
            self.sort_pixels(head);
        }
        Ok(())
    }

    fn sort_pixels(&mut self, head: &Head) {
        let mut sorted: Vec<usize> = self.pixels.clone().collect();
        sorted.sort_by_cached_key(|&column| -> Vec<u64> {
            head.heading(column)
                .split(|c: char| !c.is_ascii_digit())
                .filter_map(|digits| digits.parse().ok())
                .collect()
        });
        if !sorted.is_sorted() {
            self.sorted_pixels = Some(sorted);
            self.notes.push(msg!("The pixels are put in the order of the numbers in their headings."));
        }
    }

    /// Finds the label and the id among the columns beside the pixels, and names those that are left.
    fn read_other_columns(&mut self, head: &Head) {
        let is_filled = |column: &usize| head.cells_in(*column).any(|cell| !cell.is_empty());
        let mut others: Vec<usize> =
            (0..self.count).filter(|column| !self.pixels.contains(column)).filter(is_filled).collect();
        let is_id = |column: usize| {
            let is_file_name =
                head.cells_in(column).all(|cell| cell.ends_with(".png") || cell.ends_with(".jpg"));
            !head.header.is_empty() && is_id_heading(head.heading(column)) || is_file_name
        };
        self.id =
            self.id.or(others.iter().copied().find(|&column| is_id(column) && Some(column) != self.label));
        others.retain(|&column| !is_id(column) && Some(column) != self.id);
        if self.label.is_none() {
            let named: Vec<usize> =
                others.iter().copied().filter(|&column| is_label_heading(head.heading(column))).collect();
            self.label = named.first().or(others.first()).copied();
            if let Some(label) = self.label
                && named.len() != 1
            {
                self.note_guessed_label(label);
            }
        }
        others.retain(|&column| Some(column) != self.label);
        if !others.is_empty() {
            let names = some_of(others.iter().map(|&column| column_name(head, column)));
            self.notes.push(msg!("These columns are not read: {0}.", names));
        }
    }

    fn note_guessed_label(&mut self, column: usize) {
        self.notes.push(msg!(
            "Column {0} is taken for the label. Choose another with {1}.",
            (column + 1).to_string(),
            OptionName::LabelColumn
        ));
    }
}

/// The column with this heading, or with this number from 1, or the `first` or the `last`.
pub fn column_named(head: &Head, name: &str) -> Option<usize> {
    let column = match head.header.iter().position(|heading| heading.eq_ignore_ascii_case(name)) {
        Some(column) => column,
        None if name == "first" => 0,
        None if name == "last" => head.sample[0].iter().rposition(|cell| !cell.is_empty())?,
        None => name.parse::<usize>().ok()?.checked_sub(1)?,
    };
    (column < head.column_count()).then_some(column)
}

pub fn column_name(head: &Head, column: usize) -> String {
    match head.heading(column) {
        "" => (column + 1).to_string(),
        heading => heading.to_owned(),
    }
}

/// The longest stretch of columns that have the same kind. A column of no kind is in none.
fn longest_run<Kind: PartialEq>(count: usize, kind_of: impl Fn(usize) -> Option<Kind>) -> Range<usize> {
    let kinds: Vec<Option<Kind>> = (0..count).map(kind_of).collect();
    let (mut longest, mut start) = (0..0, 0);
    for run in kinds.chunk_by(|left, right| left == right) {
        if run[0].is_some() && run.len() > longest.len() {
            longest = start..start + run.len();
        }
        start += run.len();
    }
    longest
}

fn counts_rows(head: &Head, column: usize) -> bool {
    let numbers: Vec<Option<f64>> = head.cells_in(column).map(number).collect();
    numbers.len() > 1 && numbers.windows(2).all(|pair| pair[0].map(|above| above + 1.0) == pair[1])
}

/// A corner pixel is like the one beside it, and a label is not. A table that is sorted by class may
/// start with thousands of rows in which the label is 0 like the paper, so those decide nothing.
fn is_label_first(head: &Head, numbers: &Range<usize>, input: &mut Input) -> bool {
    const TELLING_ROWS: usize = 40;
    let (mut for_first, mut telling_rows) = (0.0, 0);
    let mut rows = head.rows;
    while telling_rows < TELLING_ROWS
        && let Some(row) = rows.next(input)
    {
        let text = row.text.unwrap_or_default();
        let cells = head.separator.cells(&text);
        let step = |outer: usize, inner: usize| {
            let (outer, inner) = (number(cells.get(outer)?)?, number(cells.get(inner)?)?);
            // A label is a whole number.
            Some(if outer.fract() == 0.0 { (outer - inner).abs() } else { -1000.0 })
        };
        if let (Some(first), Some(last)) =
            (step(numbers.start, numbers.start + 1), step(numbers.end - 1, numbers.end - 2))
            && first != last
        {
            for_first += first - last;
            telling_rows += 1;
        }
    }
    for_first >= 0.0
}
