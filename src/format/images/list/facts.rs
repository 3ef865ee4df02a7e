//! Copies what one list says to the pictures that it names: labels, splits and other columns.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::find::List;
use crate::format::images::collection::{Collection, ListColumn, Origin};
use crate::format::label_headings;
use crate::format::opener::Opening;
use crate::model::{ColumnName, Finding, FindingKind, Split, msg, some_of};

pub fn origin(list: &List, column: Option<usize>) -> Origin {
    Origin::List(Arc::new(ListColumn {
        file: list.file.clone(),
        name: column.map(|column| list.table.columns[column].clone()),
        kind: column.and_then(|column| label_headings::kind(&list.table.columns[column])),
    }))
}

/// A picture that the list gives two labels gets neither.
pub fn label_pictures(list: &List, column: usize, collection: &mut Collection, opening: &mut Opening) {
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
pub fn mark_as_listed(list: &List, origin: &Origin, collection: &mut Collection) {
    for (_, picture) in list.found() {
        collection.pictures[picture].label.get_or_insert_with(|| (String::new(), origin.clone()));
    }
}

/// A column of splits counts first, then the list's name, then the picture's folder, then the list's.
pub fn give_splits(list: &List, collection: &mut Collection, opening: &mut Opening) {
    let column = list.table.split_column();
    let (of_column, of_name) = (origin(list, column), origin(list, None));
    let named_split = Split::from_name(&list.file.name());
    let folder_split = Split::from_names(&list.file.names());
    let mut unknown_values = BTreeSet::new();
    let mut in_two_splits = Vec::new();
    for (row, picture) in list.found() {
        let picture = &mut collection.pictures[picture];
        let cell = column.map_or("", |column| list.table.cell(row, column).trim());
        let in_cell = Split::from_name(cell);
        // A row of `train.csv` that says `holdout` is not for training.
        if in_cell.is_none() && !cell.is_empty() {
            unknown_values.insert(cell);
            picture.has_unknown_split = true;
            continue;
        }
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
    if !unknown_values.is_empty() {
        opening.notes.push(msg!(
            "{0}: only train, val and test are splits, so the rows with these values have none: {1}",
            &list.file.path,
            some_of(unknown_values)
        ));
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

pub fn give_columns(list: &List, label_column: Option<usize>, collection: &mut Collection) {
    let table = &list.table;
    // A value that is no split would be lost without its column.
    let split_column = table
        .split_column()
        .filter(|&column| table.values(column).all(|value| Split::from_name(value).is_some()));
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
