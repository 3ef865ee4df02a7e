//! Sorts array files into sets, such as MNIST's four files, and opens each image file with its labels.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::file::{ArrayFile, Origin, home_folder};
use super::known_sets;
use super::names::{ArrayName, Role};
use super::pairing::{self, Match};
use super::reader::ArrayReader;
use super::syntax::ArrayFormat;
use crate::format::opener::{Identity, Opening, SetAside};
use crate::format::plan::{ClassNames, NamesFolder, PartPlan};
use crate::model::{Finding, FindingKind, Split, msg, some_of};
use crate::source::Source;

/// Files are of one set if they lie in one folder and their names have the same words.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SetKey {
    folder: PathBuf,
    words: Vec<String>,
}

pub fn open(format: &ArrayFormat, sources: &[Arc<Source>], opening: &mut Opening) {
    let mut sets: BTreeMap<SetKey, Vec<ArrayFile>> = BTreeMap::new();
    for source in sources {
        let Some(file) = ArrayFile::read(format, source, Origin::Opened) else { continue };
        if file.seems_to_be_data(format) {
            let key = SetKey { folder: home_folder(source).to_owned(), words: file.name.set.clone() };
            sets.entry(key).or_default().push(file);
        } else {
            let why =
                msg!("It is an array that is not named like images or labels. Open it alone to see it.");
            opening.set_aside(source, SetAside::Stray(why));
        }
    }
    for (key, mut files) in sets {
        // Where a whole folder was opened, what lies beside a file is already among `files`.
        if files.iter().any(|file| file.source.was_named() || file.source.folder() != key.folder) {
            let neighbours = find_neighbours(format, &key, &files, opening);
            files.extend(neighbours);
        }
        let files = without_copies(files, opening);
        open_set(format, &key, &files, opening);
    }
}

/// The other files of the set that `opened` belong to.
fn find_neighbours(
    format: &ArrayFormat,
    key: &SetKey,
    opened: &[ArrayFile],
    opening: &mut Opening,
) -> Vec<ArrayFile> {
    let mut neighbours = Vec::new();
    for source in opening.listing.files_in(&key.folder, |name| ArrayName::parse(name).set == key.words) {
        if home_folder(&source) != key.folder || opened.iter().any(|file| file.source.path == source.path) {
            continue;
        }
        match (opening.identify)(&source) {
            Identity::Data(_, unpacked) => {
                let file = ArrayFile::read(format, &unpacked, Origin::Neighbour);
                neighbours.extend(file.filter(|file| file.seems_to_be_data(format)));
            }
            Identity::Foreign(why) => {
                // An error page under the name of the label file explains why there are no labels.
                let split = Split::from_name(&source.name());
                if (format.is_named)(&source.plain_name())
                    && opened.iter().any(|file| file.name.split == split)
                {
                    opening.set_aside(&source, SetAside::Unusable(why));
                }
            }
            Identity::Zip(_) => {}
        }
    }
    neighbours
}

/// Keeps one of each group of copies: a whole one if there is one, and else the cheapest to read.
fn without_copies(mut files: Vec<ArrayFile>, opening: &mut Opening) -> Vec<ArrayFile> {
    files.sort_by_cached_key(|file| {
        let is_cut = file.source.size_hint().is_some() && !file.header.agrees_with_size_of(&file.source);
        let length = Reverse(file.first_bytes.len());
        (file.origin, is_cut, length, file.source.is_packed(), file.name.copy_number)
    });
    // QMNIST ships its classes twice: alone, and with writers. The first is as good as a copy.
    let with_writers: Vec<_> = files
        .iter()
        .filter(|file| file.role == Role::Labels && file.header.has_writers())
        .map(|file| (file.name.split, file.first_classes(), file.source.path.clone()))
        .collect();
    let fuller_version = |file: &ArrayFile| {
        if file.role != Role::Labels || file.header.has_writers() {
            return None;
        }
        let mut of_split = with_writers.iter().filter(|(split, ..)| *split == file.name.split);
        of_split.find(|(_, classes, _)| *classes == file.first_classes()).map(|(.., path)| path)
    };

    let mut kept: Vec<ArrayFile> = Vec::new();
    for file in files {
        let copy = kept.iter().find(|other| other.is_copy_of(&file)).map(|other| &other.source.path);
        match copy.or_else(|| fuller_version(&file)) {
            Some(original) => opening.set_aside(&file.source, SetAside::CopyOf(original.clone())),
            None => kept.push(file),
        }
    }
    kept
}

fn open_set(format: &ArrayFormat, key: &SetKey, files: &[ArrayFile], opening: &mut Opening) {
    let names_folder = NamesFolder {
        path: key.folder.clone(),
        set: key.words.clone(),
        is_shared: shares_folder(format, key, files, opening),
    };
    for images in files.iter().filter(|file| file.role == Role::Images) {
        let labels = match pairing::labels_for(images, files) {
            Match::Labels(labels) => Some(labels),
            Match::NoLabels => None,
            Match::Unclear(candidates) => {
                if images.is_opened() || candidates.iter().any(|file| file.is_opened()) {
                    opening.findings.push(unclear_labels(images, &candidates));
                }
                None
            }
        };
        // Opening either file of a pair opens both, but not the other splits beside them.
        if !images.is_opened() && !labels.is_some_and(ArrayFile::is_opened) {
            continue;
        }
        opening.plans.push(PartPlan {
            label_file: labels.map(|labels| labels.source.clone()),
            class_names: known_sets::by_set_name(&key.words).or_else(|| known_names(labels?, files)),
            names_folder: Some(names_folder.clone()),
            ..PartPlan::new(format.name, ArrayReader::new(images, labels))
        });
    }
    for labels in files.iter().filter(|file| file.is_opened() && file.role == Role::Labels) {
        if pairing::of_same_split(files, Role::Images, labels).is_empty() {
            let count = labels.header.record_count();
            let why = msg!("It holds {0} labels, but no image file of the same name lies beside it.", count);
            opening.set_aside(&labels.source, SetAside::Unusable(why));
        }
    }
}

fn unclear_labels(images: &ArrayFile, candidates: &[&ArrayFile]) -> Finding {
    let message = msg!(
        "It is not clear which labels belong to it ({0}), so it has none. Put each set in its own folder.",
        some_of(candidates.iter().map(|file| file.source.name()))
    );
    Finding::new(FindingKind::BadLabel, &images.source.path, message)
}

/// Whether another set lies in the same folder, under other names or under the very same.
fn shares_folder(format: &ArrayFormat, key: &SetKey, files: &[ArrayFile], opening: &Opening) -> bool {
    let has_two_of_one_split =
        files.iter().any(|file| pairing::of_same_split(files, Role::Images, file).len() > 1);
    let is_of_other_set =
        |name: &str| (format.is_named)(&name.to_lowercase()) && ArrayName::parse(name).set != key.words;
    has_two_of_one_split || !opening.listing.files_in(&key.folder, is_of_other_set).is_empty()
}

/// Names found for one split hold for its whole set, unless the folder mixes sets of one name.
fn known_names(labels: &ArrayFile, files: &[ArrayFile]) -> Option<ClassNames> {
    if let Some(names) = known_sets::by_label_file(&labels.first_bytes) {
        return Some(names);
    }
    let is_alone = |file: &ArrayFile| pairing::of_same_split(files, Role::Labels, file).len() == 1;
    if !is_alone(labels) {
        return None;
    }
    let mut others = files.iter().filter(|file| file.role == Role::Labels && is_alone(file));
    others.find_map(|file| known_sets::by_label_file(&file.first_bytes))
}
