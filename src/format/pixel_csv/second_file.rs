//! Labels that lie in a file of their own, such as `y_train.csv` beside `x_train.csv`.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::head::Head;
use crate::format::array::{ArrayName, Role};
use crate::format::label_rows::LabelRows;
use crate::format::opener::{Opening, SetAside};
use crate::model::{Error, Label, OptionName, Result, msg, some_of};
use crate::source::{Input, Listing, Source};

/// The text files that are named like labels. Each folder is looked through once.
#[derive(Default)]
pub struct LabelLists(FxHashMap<PathBuf, Vec<(ArrayName, Arc<Source>)>>);

impl LabelLists {
    /// Those beside `table` that are of its set and split.
    pub fn named_like(&mut self, table: &Source, listing: &Listing) -> Vec<Arc<Source>> {
        let in_folder = self.0.entry(table.folder().to_owned()).or_insert_with(|| {
            let files = listing.files_in(table.folder(), |name| {
                let is_text =
                    [".csv", ".tsv", ".txt"].iter().any(|suffix| name.to_lowercase().ends_with(suffix));
                is_text && ArrayName::parse(name).role == Some(Role::Labels)
            });
            files.into_iter().map(|file| (ArrayName::parse(&file.name()), file)).collect()
        });
        let own = ArrayName::parse(&table.name());
        let fitting = in_folder.iter().filter(|(name, file)| {
            name.split == own.split
                && name.set.iter().all(|word| own.set.contains(word))
                && file.path != table.path
        });
        fitting.map(|(_, file)| file.clone()).collect()
    }
}

pub struct SecondFile {
    pub file: Arc<Source>,
    pub labels: Vec<Label>,
    /// The position of each id, where the list has a column of them.
    positions: FxHashMap<String, usize>,
}

impl SecondFile {
    pub fn read(file: Arc<Source>, head: &Head, table: &Arc<Source>, opening: &Opening) -> Result<Self> {
        let LabelRows { mut labels, ids } = LabelRows::read(&file, opening.options)?;
        // pandas heads a list without a name with `0`, as it heads the first column of pixels.
        if ids.is_empty()
            && head.heading(0) == "0"
            && labels.first() == Some(&Label::number(0))
            && labels.len() == count_rows(head, table) + 1
        {
            labels.remove(0);
        }
        Ok(Self { file, labels, positions: ids.into_iter().zip(0..).collect() })
    }

    /// The one among `files` that has the labels of `table`. One that cannot be used is set aside.
    pub fn among(
        files: Vec<Arc<Source>>,
        table: &Arc<Source>,
        head: &Head,
        opening: &mut Opening,
    ) -> Option<Self> {
        let mut lists = Vec::new();
        for file in files {
            match Self::read(file.clone(), head, table, opening) {
                // `labels.txt` may as well name the classes.
                Ok(list) if list.has_no_repeats() && list.labels.len() != count_rows(head, table) => {}
                Ok(list) => lists.push(list),
                Err(Error::Input { cause, .. }) => opening.set_aside(&file, SetAside::UnusedLabels(cause)),
                Err(error) => opening.set_aside(&file, SetAside::UnusedLabels(error.message())),
            }
        }
        if lists.iter().any(|list| list.labels != lists[0].labels) {
            let names = some_of(lists.iter().map(|list| list.file.name()));
            let why =
                msg!("These lists of labels differ: {0}. Choose one with {1}.", names, OptionName::LabelFile);
            for list in &lists {
                opening.set_aside(&list.file, SetAside::UnusedLabels(why.clone()));
            }
            return None;
        }
        lists.pop()
    }

    /// Whether it gives each label an id of its own.
    pub fn has_ids(&self) -> bool {
        self.positions.len() == self.labels.len()
    }

    /// By the row's id where both files have ids, and else by its position.
    pub fn label(&self, record: u32, id: Option<&str>) -> Option<&Label> {
        match id {
            Some(id) if self.has_ids() => self.labels.get(*self.positions.get(id)?),
            _ => self.labels.get(record as usize),
        }
    }

    fn has_no_repeats(&self) -> bool {
        self.labels.iter().collect::<FxHashSet<_>>().len() == self.labels.len()
    }
}

pub fn count_rows(head: &Head, table: &Arc<Source>) -> usize {
    let (mut rows, mut input) = (head.rows, Input::new(table));
    std::iter::from_fn(|| rows.next(&mut input)).count()
}
