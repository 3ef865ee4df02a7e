//! Tables with an image in each row, as in `mnist_train.csv` and Kaggle's digit contests.

mod columns;
mod evidence;
mod head;
mod reader;
mod rows;
mod second_file;

use std::sync::Arc;

use super::array::{ArrayName, names_of_known_set};
use super::opener::{Format, Opening, SetAside};
use super::plan::{NamesFolder, PartPlan};
use crate::model::{Message, OptionName, Topic, msg, some_of};
use crate::source::{Input, Source};
use columns::{Columns, column_name, column_named};
use head::Head;
use reader::TableReader;
use rows::Rows;
use second_file::{LabelLists, SecondFile, count_rows};

pub struct PixelCsv;

impl Format for PixelCsv {
    fn name(&self) -> &'static str {
        "csv"
    }

    /// Most files that are named `.csv` hold something else.
    fn is_named(&self, _name: &str) -> bool {
        false
    }

    fn recognise(&self, input: &mut Input) -> bool {
        head::has_long_row(input)
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        let mut lists = LabelLists::default();
        for file in files {
            match self.open_table(file, files.len() == 1, &mut lists, opening) {
                Ok(plan) => opening.plans.push(plan),
                Err(why) => opening.set_aside(file, why),
            }
        }
    }
}

impl PixelCsv {
    fn open_table(
        &self,
        file: &Arc<Source>,
        is_only: bool,
        lists: &mut LabelLists,
        opening: &mut Opening,
    ) -> Result<PartPlan, SetAside> {
        let options = opening.options;
        let name = ArrayName::parse(&file.name());
        let mut input = Input::new(file);
        let Some(head) = Head::read(&mut input, options.encoding) else {
            return Err(SetAside::UnusedSamples(why_no_head(&mut input, opening)));
        };
        let mut columns = match Columns::find(&head, options, &mut input) {
            Ok(columns) => columns,
            Err(why) if file.was_named() || evidence::may_hold_pixels(&head) => {
                return Err(SetAside::UnusedSamples(why));
            }
            Err(why) => return Err(SetAside::Stray(why)),
        };
        let mut sample = Vec::new();
        for row in &head.sample {
            let mut values = Vec::new();
            if columns.read_pixels(row, &mut values).is_ok() && values.len() == columns.pixel_count {
                sample.push(values);
            }
        }
        let is_asked_for = options.shape.is_some() || file.was_named() && evidence::are_bytes(&sample);
        if !is_asked_for && !evidence::looks_like_pixels(&head, &columns, &sample) {
            let why = msg!(
                "It is a table of numbers that do not look like pixels. If they are, give the size of the images with {0}.",
                OptionName::Shape
            );
            return Err(if file.was_named() { SetAside::UnusedSamples(why) } else { SetAside::Stray(why) });
        }

        opening.has_followed_label_choice = true;
        let second_file = find_second_file(file, &head, &columns, is_only, lists, opening)?;
        if let (Some(wanted), None, Some(_)) = (&options.label_column, &second_file, columns.label)
            && column_named(&head, wanted).is_none()
        {
            let others = (0..columns.count).filter(|column| !columns.pixels.contains(column));
            let names = some_of(others.map(|column| column_name(&head, column)));
            return Err(SetAside::UnusedSamples(msg!(
                "It has no column “{0}”. Beside the pixels it has: {1}.",
                wanted,
                names
            )));
        }
        let labels_from = match (&second_file, columns.label) {
            (Some(list), _) => Some(msg!("{0}", list.file.name())),
            (None, Some(column)) => Some(msg!("the column {0}", column_name(&head, column))),
            (None, None) => None,
        };
        if second_file.is_some() {
            columns.notes.clear();
        }
        let label_file = second_file.as_ref().map(|list| list.file.clone());
        let reader = TableReader {
            file: file.clone(),
            rows: head.rows,
            columns,
            second_file,
            given_shape: options.shape,
            given_orientation: options.orientation,
            is_emnist: name.set.iter().any(|word| word == "emnist"),
            first_images: reader::as_images(&sample),
            holds_bytes: evidence::are_bytes(&sample),
        };
        let mut plan = PartPlan { label_file, ..PartPlan::new(self.name(), reader) };
        plan.split = name.split.or(plan.split);
        if let Some(origin) = labels_from {
            plan.decide(Topic::Labels, origin);
        }
        if plan.split.is_some() {
            plan.decide(Topic::Split, msg!("the name of the file or its folder"));
        }
        if let Some(names) = names_of_known_set(&name.set) {
            plan.class_names = Some(names);
            plan.decide(Topic::ClassNames, msg!("the built-in list for this set"));
        }
        plan.names_folder = Some(NamesFolder { set: name.set, ..NamesFolder::new(file.folder().to_owned()) });
        Ok(plan)
    }
}

/// The user's label file, if this is the only table or has a row for each label. Or else, for a table
/// without labels, a list beside it.
fn find_second_file(
    table: &Arc<Source>,
    head: &Head,
    columns: &Columns,
    is_only: bool,
    lists: &mut LabelLists,
    opening: &mut Opening,
) -> Result<Option<SecondFile>, SetAside> {
    if let Some(path) = &opening.options.label_file {
        let list = opening.listing.single(path).and_then(|file| SecondFile::read(file, head, table, opening));
        let list = list.map_err(|error| SetAside::UnusedSamples(error.message()))?;
        let split = ArrayName::parse(&list.file.name()).split;
        let fits_split = split.is_none() || split == ArrayName::parse(&table.name()).split;
        if is_only || columns.label.is_none() && fits_split && list.labels.len() == count_rows(head, table) {
            return Ok(Some(list));
        }
    }
    if columns.label.is_some() {
        return Ok(None);
    }
    Ok(SecondFile::among(lists.named_like(table, opening.listing), table, head, opening))
}

/// The first rows are in another encoding, or there is nothing below the header.
fn why_no_head(input: &mut Input, opening: &Opening) -> Message {
    let mut rows = Rows::from_start(input, opening.options.encoding);
    let first_failure = std::iter::from_fn(|| rows.next(input)).take(50).find_map(|row| row.text.err());
    first_failure.unwrap_or_else(|| msg!("It is a table with a header and no rows."))
}
