//! Asks each source of labels in its turn: the user's options, lists, text files, and folders.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::collection::{Collection, Origin};
use super::labels::Labeller;
use super::list::apply::Lists;
use super::list::find::find;
use super::parts::PartMaker;
use super::pattern::Pattern;
use super::{beside_data, folders, offers, own_export, plots, text_files};
use crate::format::label_choices::LabelChoices;
use crate::format::opener::Opening;
use crate::format::options::LabelKind;
use crate::model::{Finding, FindingKind, OptionName, Result, msg, refuse};
use crate::source::Source;

/// Fails if one of the user's options finds nothing.
pub fn open(files: &[Arc<Source>], opening: &mut Opening) -> Result<()> {
    let pattern = opening.options.label_pattern.as_deref().map(Pattern::new).transpose()?;
    if files.is_empty() {
        return if opening.plans.is_empty() { Ok(()) } else { refuse_idle_options(opening) };
    }
    let mut collection = plots::leave_out(Collection::new(files));
    folders::interpret(&mut collection);
    let lists = give_labels(pattern.as_ref(), &mut collection, opening)?;

    let holds_samples = beside_data::sets_of_samples(&collection, opening);
    if !holds_samples.contains(&true) {
        return Ok(());
    }
    let mut choices: Vec<LabelChoices> =
        (0..collection.sets.len()).map(|set| choices_for(&collection, set)).collect();
    lists.add_choices(&collection, &mut choices);
    lists.finish(&mut collection, opening);

    let labeller = Labeller::new(&collection, opening.options.label_kind);
    let maker = PartMaker::new(&collection, &labeller);
    for (set, choices) in choices.into_iter().enumerate().filter(|(set, _)| holds_samples[*set]) {
        let choices = Arc::new(choices);
        for &folder in &collection.sets[set] {
            opening.plans.extend(maker.plans_for(&collection.folders[folder], &choices));
        }
        opening.findings.extend(finding_about_unlabelled(&collection, set));
        opening.findings.extend(finding_about_empty_labels(&collection, set));
        opening.notes.extend(offers::note_for(&collection, set));
        note_guessed_kind(&collection, set, &labeller, opening);
    }
    Ok(())
}

/// For data without pictures. An option that nothing follows must not pass in silence.
fn refuse_idle_options(opening: &Opening) -> Result<()> {
    let options = opening.options;
    let option = if options.label_pattern.is_some() {
        OptionName::LabelPattern
    } else if options.label_file.is_some() && !opening.has_followed_label_choice {
        OptionName::LabelFile
    } else if options.label_column.is_some() && !opening.has_followed_label_choice {
        OptionName::LabelColumn
    } else {
        return Ok(());
    };
    refuse!("{0} is for image files, and there are none here.", option)
}

/// Returns the lists, which have more to give than labels.
fn give_labels(
    pattern: Option<&Pattern>,
    collection: &mut Collection,
    opening: &mut Opening,
) -> Result<Lists> {
    let options = opening.options;
    let asks_for_list = options.label_file.is_some() || options.label_column.is_some();
    let is_pattern_for_labels = pattern.is_some_and(Pattern::gives_labels);
    if is_pattern_for_labels && asks_for_list {
        refuse!(
            "Labels cannot come from both a list and {0}. Beside a list, a pattern may have only the groups writer and split.",
            OptionName::LabelPattern
        );
    }
    if let Some(pattern) = pattern {
        pattern.apply(collection)?;
    }
    let is_chosen = asks_for_list || is_pattern_for_labels;
    if !is_chosen {
        own_export::apply(collection, opening);
    }

    let text_files = text_files::find(collection, opening);
    let of_pictures = text_files.iter().flat_map(|(_, files)| files);
    let taken: FxHashSet<&Path> = of_pictures.map(|file| file.path.as_path()).collect();
    let mut lists =
        Lists::new(find(collection, &taken, opening)?, collection, options, !is_pattern_for_labels);
    // Beside arrays or tables, the options may be meant for those.
    if asks_for_list && (!opening.has_followed_label_choice || lists.has_chosen_file()) {
        lists.require_labels(options)?;
    }
    lists.give_labels(collection, opening);

    let no_folders = vec![false; collection.folders.len()];
    let is_wanted = if is_chosen { no_folders } else { folders_without_source(collection) };
    text_files::apply(text_files, &is_wanted, collection, opening);
    if !is_chosen {
        for (folder, is_wanted) in folders_without_source(collection).into_iter().enumerate() {
            if is_wanted {
                folders::apply_class(collection, folder);
            }
        }
    }
    Ok(lists)
}

/// For each folder, whether the next source may label it. One split takes its labels from one kind of
/// source, so a picture that a list has forgotten does not become the class `images`.
fn folders_without_source(collection: &Collection) -> Vec<bool> {
    let mut served = FxHashSet::default();
    for picture in collection.pictures.iter().filter(|picture| picture.label.is_some()) {
        let folder = &collection.folders[picture.folder];
        if !folder.is_exported {
            served.insert((folder.set, folder.split));
        }
    }
    collection.folders.iter().map(|folder| !served.contains(&(folder.set, folder.split))).collect()
}

fn choices_for(collection: &Collection, set: usize) -> LabelChoices {
    let folders = collection.sets[set].iter().map(|&folder| &collection.folders[folder]);
    // A preview at the top is a poor example.
    let example =
        folders.rev().max_by_key(|folder| folder.pictures.len()).map_or(0, |folder| folder.pictures.start);
    LabelChoices {
        root: collection.folders[collection.sets[set][0]].root.clone(),
        example_path: collection.path_for_pattern(example),
        ..LabelChoices::default()
    }
}

/// About the pictures that a list, a pattern or the text files have left out.
fn finding_about_unlabelled(collection: &Collection, set: usize) -> Option<Finding> {
    let pictures = || collection.pictures_of(set).map(|picture| &collection.pictures[picture]);
    let first = pictures().find(|picture| picture.label.is_none())?;
    let (count, name) = (pictures().filter(|picture| picture.label.is_none()).count(), first.file.name());
    let mut labelled =
        pictures().filter(|picture| picture.has_label()).filter_map(|picture| picture.label.as_ref());
    let why = labelled.find_map(|(_, origin)| match origin {
        Origin::List(_) | Origin::Manifest => {
            Some(msg!("No list names {0 image|images}, such as {1}", count, &name))
        }
        Origin::TextFile(_) => {
            Some(msg!("There is no text file for {0 image|images}, such as {1}", count, &name))
        }
        Origin::Pattern => {
            Some(msg!("The label pattern does not fit {0 image|images}, such as {1}", count, &name))
        }
        Origin::Folder | Origin::ExportedFolder | Origin::Undecided => None,
    })?;
    Some(Finding::new(FindingKind::BadLabel, first.file.folder(), why))
}

/// About the pictures whose cell in a column of labels is empty.
fn finding_about_empty_labels(collection: &Collection, set: usize) -> Option<Finding> {
    let pictures = collection.pictures_of(set).map(|picture| &collection.pictures[picture]);
    let mut empty = pictures.filter_map(|picture| match &picture.label {
        Some((text, Origin::List(column))) if text.is_empty() && column.name.is_some() => {
            Some((picture, column))
        }
        _ => None,
    });
    let (first, column) = empty.next()?;
    let why =
        msg!("The label is empty for {0 image|images}, such as {1}", 1 + empty.count(), first.file.name());
    Some(Finding::new(FindingKind::BadLabel, &column.file.path, why))
}

fn note_guessed_kind(collection: &Collection, set: usize, labeller: &Labeller, opening: &mut Opening) {
    let root = &collection.folders[collection.sets[set][0]].root;
    opening.notes.push(match labeller.guess(set) {
        None => return,
        Some(LabelKind::Classes) => {
            msg!(
                "{0}: the labels were taken as classes. To search them by their characters, use {1}.",
                root,
                OptionName::Transcripts
            )
        }
        Some(LabelKind::Transcripts) => {
            msg!(
                "{0}: few labels repeat, so they were taken as transcripts. To make each a class, use {1}.",
                root,
                OptionName::Classes
            )
        }
    });
}
