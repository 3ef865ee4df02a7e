//! Sorts array files into sets, such as MNIST's four files, and drops the copies among them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::class_files;
use super::file::{ArrayFile, Origin, is_npz};
use super::names::{ArrayName, Role};
use super::syntax::ArrayFormat;
use crate::format::opener::{Identity, Opening, SetAside};
use crate::model::{Split, msg};
use crate::source::{Listed, Listing, Source, zip};

/// Files are of one set if they lie in one folder and their names have the same words.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SetKey {
    folder: PathBuf,
    words: Vec<String>,
}

/// The files of each set, with those that lie beside an opened one.
pub fn sets(format: &ArrayFormat, sources: &[Arc<Source>], opening: &mut Opening) -> Vec<Vec<ArrayFile>> {
    let mut by_key: BTreeMap<SetKey, Vec<ArrayFile>> = BTreeMap::new();
    for file in usable_files(format, sources, opening) {
        let key = SetKey { folder: file.folder.clone(), words: file.name.set.clone() };
        by_key.entry(key).or_default().push(file);
    }
    let mut beside = files_beside(&by_key, opening.listing);
    let mut sets = Vec::new();
    for (key, mut files) in by_key {
        let sources = beside.remove(&key).unwrap_or_default();
        let neighbours = read_neighbours(format, &key, sources, &files, opening);
        files.extend(neighbours);
        sets.push(without_copies(files, opening));
    }
    sets
}

/// Sets aside the arrays that hold neither samples nor labels.
fn usable_files(format: &ArrayFormat, sources: &[Arc<Source>], opening: &mut Opening) -> Vec<ArrayFile> {
    let mut member_counts: BTreeMap<&Path, usize> = BTreeMap::new();
    let (mut files, mut others) = (Vec::new(), Vec::new());
    for source in sources {
        let folder = source.folder();
        let count_members = || opening.listing.files_in(folder, |_| true).len();
        let is_alone_in_npz =
            is_npz(folder) && *member_counts.entry(folder).or_insert_with(count_members) == 1;
        let Some(file) = ArrayFile::read(format, source, Origin::Opened, is_alone_in_npz) else { continue };
        if let Some(why) = file.why_unreadable() {
            opening.set_aside(source, why);
        } else if file.is_something_else() && opening.options.label_column.is_none() {
            others.push(file);
        } else {
            files.push(file);
        }
    }
    let (classes, strays): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|other| class_files::is_like_those_beside(other, &files));
    for stray in strays {
        let why = msg!("It is an array that is not named like images or labels. Open it alone to see it.");
        opening.set_aside(&stray.source, SetAside::Stray(why));
    }
    files.extend(classes);
    files
}

/// The files that are named like each set. Each folder is looked through once, however many sets it has.
fn files_beside(
    sets: &BTreeMap<SetKey, Vec<ArrayFile>>,
    listing: &Listing,
) -> BTreeMap<SetKey, Vec<Arc<Source>>> {
    let mut wanted: BTreeMap<&Path, BTreeSet<&Vec<String>>> = BTreeMap::new();
    for (key, files) in sets {
        // Where a whole folder was opened, what lies beside a file is already among `files`.
        if files.iter().any(|file| file.source.was_named() || file.source.folder() != key.folder) {
            wanted.entry(&key.folder).or_default().insert(&key.words);
        }
    }
    let mut found: BTreeMap<SetKey, Vec<Arc<Source>>> = BTreeMap::new();
    for (folder, sets) in wanted {
        for source in listing.files_in(folder, |name| sets.contains(&ArrayName::parse(name).set)) {
            let key = SetKey { folder: folder.to_owned(), words: ArrayName::parse(&source.name()).set };
            found.entry(key).or_default().push(source);
        }
    }
    found
}

/// Those of `sources` that are other files of the set that `opened` belong to.
fn read_neighbours(
    format: &ArrayFormat,
    key: &SetKey,
    sources: Vec<Arc<Source>>,
    opened: &[ArrayFile],
    opening: &mut Opening,
) -> Vec<ArrayFile> {
    let mut neighbours = Vec::new();
    for source in sources {
        if opened.iter().any(|file| file.source.path.starts_with(&source.path)) {
            continue;
        }
        match (opening.identify)(&source) {
            Identity::Data(_, unpacked) => {
                neighbours.extend(ArrayFile::read(format, &unpacked, Origin::Neighbour, false));
            }
            Identity::Foreign(foreign) => {
                // An error page under the name of the label file explains why there are no labels.
                let split = Split::from_name(&source.name());
                if (format.is_named)(&source.plain_name())
                    && opened.iter().any(|file| file.name.split == split)
                {
                    opening.set_aside(&source, SetAside::Unusable(foreign.why));
                }
            }
            Identity::Zip(npz) => {
                if let [only] = &members_of(&npz)[..] {
                    neighbours.extend(ArrayFile::read(format, only, Origin::Neighbour, true));
                }
            }
        }
    }
    neighbours.retain(|file| {
        file.folder == key.folder && file.why_unreadable().is_none() && !file.is_something_else()
    });
    neighbours
}

/// The members of an `.npz`, and none for any other zip.
pub fn members_of(npz: &Source) -> Vec<Arc<Source>> {
    let mut members = Vec::new();
    if is_npz(&npz.path) {
        for member in zip::contents(npz, None).members {
            if let Listed::File(member) = member {
                members.push(member);
            }
        }
    }
    members
}

/// Keeps one of each group of copies: a whole one if there is one, and else the cheapest to read.
fn without_copies(mut files: Vec<ArrayFile>, opening: &mut Opening) -> Vec<ArrayFile> {
    files.sort_by_cached_key(|file| {
        let is_cut = file.source.size_hint().is_some() && !file.header.agrees_with_size_of(&file.source);
        let length = Reverse(file.first_bytes.len());
        let rank = Reverse(if file.role == Role::Images { file.header.dimensions.len() } else { 0 });
        (file.origin, is_cut, rank, length, file.source.is_packed(), file.name.copy_number)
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
