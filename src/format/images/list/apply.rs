//! Gives pictures what the lists say of them, and reports what does not fit.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::find::List;
use super::matching::Match;
use crate::format::images::collection::{Collection, ListColumn, Origin};
use crate::format::label_choices::LabelChoices;
use crate::format::opener::{Opening, SetAside};
use crate::format::options::ReadingOptions;
use crate::model::{
    ColumnName, Finding, FindingKind, Message, OptionName, Result, Split, msg, refuse, some_of,
};

pub struct Lists(Vec<ListUse>);

struct ListUse {
    list: List,
    label_column: Option<usize>,
    /// Why nothing is taken from it.
    set_aside: Option<SetAside>,
}

impl Lists {
    /// Chooses the column of labels in each list. `wants_labels` is false where a pattern gives them.
    pub fn new(lists: Vec<List>, options: &ReadingOptions, wants_labels: bool) -> Self {
        let mut uses = Vec::new();
        for list in lists {
            let set_aside = if options.label_file.is_some() && !list.is_chosen {
                Some(SetAside::Stray(msg!("The labels are taken from another source.")))
            } else {
                list.fault.clone().map(SetAside::UnusedLabels)
            };
            let label_column = match &options.label_column {
                _ if !wants_labels || set_aside.is_some() => None,
                Some(name) => list.table.column_named(name),
                None => list.table.likely_label_column(),
            };
            uses.push(ListUse { list, label_column, set_aside });
        }
        Self(uses)
    }

    pub fn has_chosen_file(&self) -> bool {
        self.0.iter().any(|it| it.list.is_chosen)
    }

    /// Refuses unless some list gives labels. The user has asked for a list or a column.
    pub fn require_labels(&self, options: &ReadingOptions) -> Result<()> {
        if self.0.iter().any(|it| it.label_column.is_some() && it.list.found().next().is_some()) {
            return Ok(());
        }
        let Some(ListUse { list, .. }) = self.0.iter().find(|it| it.list.found().next().is_some()) else {
            refuse!("{0} needs a list that names the images, and none was found.", OptionName::LabelColumn);
        };
        let why = match (&list.fault, &options.label_column) {
            (Some(fault), _) => fault.clone(),
            (None, Some(name)) => {
                msg!("It has no column “{0}”. These exist: {1}", name, some_of(&list.table.columns))
            }
            (None, None) if list.table.other_columns().next().is_none() => {
                msg!("It names images, but has no labels.")
            }
            (None, None) => ask_for_column(list),
        };
        refuse!("{0}: {1}", &list.file.path, why)
    }

    pub fn give_labels(&mut self, collection: &mut Collection, opening: &mut Opening) {
        self.set_disagreeing_lists_aside();
        for ListUse { list, label_column, set_aside } in &self.0 {
            if let (Some(column), None) = (label_column, set_aside) {
                label_pictures(list, *column, collection, opening);
            }
        }
        // Labels from the folders in their place would be a guess.
        for it in self.0.iter().filter(|it| matches!(it.set_aside, Some(SetAside::UnusedLabels(_)))) {
            for (_, picture) in it.list.found() {
                collection.pictures[picture].label.get_or_insert((String::new(), Origin::Undecided));
            }
        }
    }

    fn set_disagreeing_lists_aside(&mut self) {
        // For each picture, every list that has labelled it so far, and the label.
        let mut claims: FxHashMap<usize, Vec<(usize, &str)>> = FxHashMap::default();
        let mut reasons: FxHashMap<usize, Message> = FxHashMap::default();
        let labelling =
            || self.0.iter().enumerate().filter_map(|(at, it)| Some((at, &it.list, it.label_column?)));
        if labelling().count() < 2 {
            return;
        }
        for (position, list, column) in labelling() {
            for (row, picture) in list.found() {
                let label = list.table.cell(row, column);
                let claims = claims.entry(picture).or_default();
                if label.is_empty() || claims.last().is_some_and(|&(earlier, _)| earlier == position) {
                    continue;
                }
                let name = list.table.cell(row, list.table.key);
                for &(other, other_label) in claims.iter().filter(|(_, other_label)| *other_label != label) {
                    let other_list = &self.0[other].list;
                    reasons
                        .entry(position)
                        .or_insert_with(|| disagreement(name, label, other_list, other_label));
                    reasons.entry(other).or_insert_with(|| disagreement(name, other_label, list, label));
                }
                claims.push((position, label));
            }
        }
        for (position, why) in reasons {
            self.0[position].set_aside = Some(SetAside::UnusedLabels(why));
        }
    }

    /// Adds the lists of each set, and their columns, to what the user can choose from.
    pub fn add_choices(&self, collection: &Collection, choices: &mut [LabelChoices]) {
        for ListUse { list, set_aside, .. } in &self.0 {
            let set_of =
                |(_, picture): (usize, usize)| collection.folders[collection.pictures[picture].folder].set;
            for set in list.found().map(set_of).collect::<BTreeSet<usize>>() {
                choices[set].lists.push(list.file.path.clone());
                for name in list.table.other_columns().map(|column| &list.table.columns[column]) {
                    if set_aside.is_none() && !choices[set].columns.contains(name) {
                        choices[set].columns.push(name.clone());
                    }
                }
            }
        }
    }

    /// Gives pictures the splits and other columns of the lists that are used, and sets the others
    /// aside. Every source of labels must have had its turn.
    pub fn finish(self, collection: &mut Collection, opening: &mut Opening) {
        let has_labels = collection.pictures.iter().any(|picture| picture.has_label());
        for ListUse { list, label_column, set_aside } in self.0 {
            let lacks_labels = list.found().any(|(_, picture)| collection.pictures[picture].label.is_none());
            let could_label = !list.table.possible_label_columns().is_empty();
            if let Some(why) = set_aside {
                opening.set_aside(&list.file, why);
            } else if list.found().next().is_none() {
                report_rows(&list, opening);
                let why = msg!("None of the images that it names was found.");
                let is_needed = could_label && (!has_labels || !list.names_with(Match::Several).is_empty());
                opening.set_aside(
                    &list.file,
                    if is_needed { SetAside::UnusedLabels(why) } else { SetAside::Stray(why) },
                );
            } else if label_column.is_none()
                && lacks_labels
                && could_label
                && !opening.options.chooses_labels()
            {
                opening.set_aside(&list.file, SetAside::UnusedLabels(ask_for_column(&list)));
                mark_as_listed(&list, &Origin::Undecided, collection);
            } else {
                report_rows(&list, opening);
                note_guessed_column(&list, label_column, opening);
                give_splits(&list, collection, opening);
                give_columns(&list, label_column, collection);
                mark_as_listed(&list, &origin(&list, None), collection);
            }
        }
    }
}

fn origin(list: &List, column: Option<usize>) -> Origin {
    Origin::List(Arc::new(ListColumn {
        file: list.file.clone(),
        name: column.map(|column| list.table.columns[column].clone()),
        kind: column.and_then(|column| list.table.label_kind_of(column)),
    }))
}

fn ask_for_column(list: &List) -> Message {
    msg!(
        "It is not clear which column holds the labels. Choose one of these with {0}: {1}",
        OptionName::LabelColumn,
        some_of(list.table.other_columns().map(|column| &list.table.columns[column]))
    )
}

fn disagreement(name: &str, label: &str, other: &List, other_label: &str) -> Message {
    msg!(
        "It gives {0} the label “{1}”, and {2} gives it “{3}”. Choose one list with {4}.",
        name,
        label,
        &other.file.path,
        other_label,
        OptionName::LabelFile
    )
}

/// A picture that the list gives two labels gets neither.
fn label_pictures(list: &List, column: usize, collection: &mut Collection, opening: &mut Opening) {
    let origin = origin(list, Some(column));
    let mut contested = Vec::new();
    for (row, picture) in list.found() {
        let text = list.table.cell(row, column);
        let label = &mut collection.pictures[picture].label;
        match label {
            Some((earlier, Origin::List(_)))
                if !earlier.is_empty() && !text.is_empty() && earlier != text =>
            {
                contested.push(list.table.cell(row, list.table.key));
                *label = Some((String::new(), Origin::Undecided));
            }
            Some((earlier, Origin::List(_))) if earlier.is_empty() => {
                *label = Some((text.to_owned(), origin.clone()))
            }
            Some(_) => {}
            None => *label = Some((text.to_owned(), origin.clone())),
        }
    }
    if let Some(&first) = contested.first() {
        let why = msg!(
            "It gives different labels to {0 image|images}, such as {1}. None of those labels is used.",
            contested.len(),
            first
        );
        opening.findings.push(Finding::new(FindingKind::BadLabel, &list.file.path, why));
    }
}

/// So that these do not count among the pictures that no list names.
fn mark_as_listed(list: &List, origin: &Origin, collection: &mut Collection) {
    for (_, picture) in list.found() {
        collection.pictures[picture].label.get_or_insert_with(|| (String::new(), origin.clone()));
    }
}

/// One finding for each way in which rows have failed to reach a picture.
fn report_rows(list: &List, opening: &mut Opening) {
    let mut report = |kind, why| opening.findings.push(Finding::new(kind, &list.file.path, why));
    let absent = list.names_with(Match::Absent);
    if let Some(&first) = absent.first() {
        let count = absent.iter().collect::<FxHashSet<_>>().len();
        report(
            FindingKind::Missing,
            msg!("{0 listed image is|listed images are} missing, such as {1}", count, first),
        );
    }
    let unclear = list.names_with(Match::Several);
    if let Some(&first) = unclear.first() {
        let why = msg!(
            "For {0 row|rows}, such as that of {1}, it is not clear which image is meant. Add the folders to the names.",
            unclear.len(),
            first
        );
        report(FindingKind::BadLabel, why);
    }
    if let Some(first) = list.table.bad_lines.first() {
        let why = msg!(
            "{0 line|lines} of it cannot be read as a row. The first has: {1}",
            list.table.bad_lines.len(),
            first
        );
        report(FindingKind::BadLabel, why);
    }
}

fn note_guessed_column(list: &List, label_column: Option<usize>, opening: &mut Opening) {
    let Some(column) = label_column else { return };
    if opening.options.label_column.is_none()
        && !list.table.has_header
        && list.table.possible_label_columns().len() > 1
    {
        opening.notes.push(msg!(
            "{0} has no header, and the labels were taken from column {1}. Choose another with {2}.",
            &list.file.path,
            column + 1,
            OptionName::LabelColumn
        ));
    }
}

/// A column of splits counts first, then the list's name, then the picture's folder, then the list's.
fn give_splits(list: &List, collection: &mut Collection, opening: &mut Opening) {
    let column = list.table.split_column();
    let (of_column, of_name) = (origin(list, column), origin(list, None));
    let named_split = Split::from_name(&list.file.name());
    let folder_split = Split::from_names(&list.file.names());
    let mut in_two_splits = Vec::new();
    for (row, picture) in list.found() {
        let picture = &mut collection.pictures[picture];
        let in_cell = column.and_then(|column| Split::from_name(list.table.cell(row, column)));
        let (split, origin) = match (in_cell, named_split, folder_split) {
            (Some(split), ..) => (split, &of_column),
            (None, Some(split), _) => (split, &of_name),
            (None, None, Some(split)) if collection.folders[picture.folder].split.is_none() => {
                (split, &Origin::Folder)
            }
            _ => continue,
        };
        match &picture.split {
            None | Some((_, Origin::Folder)) => picture.split = Some((split, origin.clone())),
            Some((earlier, Origin::List(other)))
                if *earlier != split && !matches!(origin, Origin::Folder) =>
            {
                in_two_splits.push((list.table.cell(row, list.table.key), other.file.clone()));
                if split > *earlier {
                    picture.split = Some((split, origin.clone()));
                }
            }
            Some(_) => {}
        }
    }
    if let Some((first, other)) = in_two_splits.first() {
        let why = msg!(
            "It names {0 image|images}, such as {1}, that {2} puts in another split. Each counts once: as test before val, and as val before train.",
            in_two_splits.len(),
            *first,
            &other.path
        );
        opening.findings.push(Finding::new(FindingKind::BadLabel, &list.file.path, why));
    }
}

fn give_columns(list: &List, label_column: Option<usize>, collection: &mut Collection) {
    let table = &list.table;
    let split_column = table.split_column();
    let columns =
        table.other_columns().filter(|&column| Some(column) != label_column && Some(column) != split_column);
    let columns: Vec<(usize, ColumnName)> =
        columns.map(|column| (column, table.loaded_name(column))).collect();
    let writers = columns.iter().find(|(_, name)| *name == ColumnName::WRITER);
    let writer_origin = writers.map(|(column, _)| origin(list, Some(*column)));
    for (row, picture) in list.found() {
        let picture = &mut collection.pictures[picture];
        for (column, name) in &columns {
            picture.add_cell(name, table.cell(row, *column));
        }
        let folder = &mut collection.folders[picture.folder];
        if folder.lists.last().is_none_or(|last| last.path != list.file.path) {
            folder.lists.push(list.file.clone());
            folder.writer_origin = folder.writer_origin.take().or_else(|| writer_origin.clone());
        }
    }
}
