//! Labels that lie in a file of their own, such as `y_train.csv` beside `x_train.csv`.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::head::Head;
use crate::format::array::{ArrayName, Role};
use crate::format::label_rows::LabelRows;
use crate::format::opener::{Opening, SetAside};
use crate::model::{Error, Label, OptionName, Result, msg, some_of};
use crate::source::{Input, Source};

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

    /// The list beside `table` that is named like its labels. One that cannot be used is set aside.
    pub fn beside(table: &Arc<Source>, head: &Head, opening: &mut Opening) -> Option<Self> {
        let own = ArrayName::parse(&table.name());
        let mut files = opening.listing.files_in(table.folder(), |name| {
            let is_text = [".csv", ".tsv", ".txt"].iter().any(|suffix| name.to_lowercase().ends_with(suffix));
            let name = ArrayName::parse(name);
            let fits_set = name.set.iter().all(|word| own.set.contains(word));
            is_text && name.role == Some(Role::Labels) && name.split == own.split && fits_set
        });
        files.retain(|file| file.path != table.path);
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
