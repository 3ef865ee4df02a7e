//! Decides which lists are used, and for what.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::class_folders;
use super::facts::{give_columns, give_splits, label_pictures, mark_as_listed, origin};
use super::find::List;
use super::matching::Match;
use super::report::{ask_for_column, disagreement, note_guessed_column, report_rows};
use crate::format::images::collection::{Collection, Origin};
use crate::format::label_choices::LabelChoices;
use crate::format::label_headings;
use crate::format::opener::{Opening, SetAside};
use crate::format::options::{LabelKind, ReadingOptions};
use crate::model::{Message, OptionName, Result, msg, refuse, some_of};

pub struct Lists(Vec<ListUse>);

struct ListUse {
    list: List,
    label_column: Option<usize>,
    /// The column that would give the labels if there were no class folders.
    outranked_column: Option<usize>,
    /// Why nothing is taken from it.
    set_aside: Option<SetAside>,
}

impl Lists {
    /// Chooses the column of labels in each list. `wants_labels` is false where a pattern gives them.
    pub fn new(
        lists: Vec<List>,
        collection: &Collection,
        options: &ReadingOptions,
        wants_labels: bool,
    ) -> Self {
        let mut uses = Vec::new();
        for mut list in lists {
            let set_aside = if options.label_file.is_some() && !list.is_chosen {
                Some(SetAside::Stray(msg!("The labels are taken from another source.")))
            } else {
                list.fault.clone().map(SetAside::UnusedLabels)
            };
            let mut label_column = match &options.label_column {
                _ if !wants_labels || set_aside.is_some() => None,
                Some(name) => list.table.column_named(name),
                None => list.table.likely_label_column(),
            };
            let outranked_column = label_column.take_if(|column| {
                !options.chooses_labels() && class_folders::outrank(&list, *column, collection)
            });
            if let Some(column) = label_column {
                let kind = options.label_kind.or(label_headings::kind(&list.table.columns[column]));
                if kind != Some(LabelKind::Transcripts) {
                    list.table.tidy_class_numbers(column);
                }
            }
            uses.push(ListUse { list, label_column, outranked_column, set_aside });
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
        for ListUse { list, label_column, set_aside, .. } in &self.0 {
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

    /// One note of each kind is enough, because every folder may have a list of its own.
    fn note_class_folders(&self, collection: &Collection, opening: &mut Opening) {
        let used = || self.0.iter().filter(|it| it.set_aside.is_none());
        let kept =
            used().find_map(|it| class_folders::note_on_kept(&it.list, it.outranked_column?, collection));
        let overruled =
            used().find_map(|it| class_folders::note_on_overruled(&it.list, it.label_column?, collection));
        opening.notes.extend(kept.into_iter().chain(overruled));
    }

    /// Gives pictures the splits and other columns of the lists that are used, and sets the others
    /// aside. Every source of labels must have had its turn.
    pub fn finish(self, collection: &mut Collection, opening: &mut Opening) {
        let has_labels = collection.pictures.iter().any(|picture| picture.has_label());
        if !opening.options.chooses_labels() {
            self.note_class_folders(collection, opening);
        }
        for ListUse { list, label_column, set_aside, .. } in self.0 {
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
