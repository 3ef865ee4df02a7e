//! Sorts array files into sets, such as MNIST's four files, and drops the copies among them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::file::{ArrayFile, Origin, is_npz};
use super::names::{ArrayName, Role};
use super::syntax::ArrayFormat;
use crate::format::opener::{Identity, Opening, SetAside};
use crate::model::{Split, msg};
use crate::source::{Listed, Source, zip};

/// Files are of one set if they lie in one folder and their names have the same words.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SetKey {
    folder: PathBuf,
    words: Vec<String>,
}

/// The files of each set, with those that lie beside an opened one.
pub fn sets(format: &ArrayFormat, sources: &[Arc<Source>], opening: &mut Opening) -> Vec<Vec<ArrayFile>> {
    let mut by_key: BTreeMap<SetKey, Vec<ArrayFile>> = BTreeMap::new();
    for source in sources {
        let is_alone_in_npz =
            is_npz(source.folder()) && opening.listing.files_in(source.folder(), |_| true).len() == 1;
        let Some(file) = ArrayFile::read(format, source, Origin::Opened, is_alone_in_npz) else { continue };
        if let Some(why) = file.why_unreadable() {
            opening.set_aside(source, why);
        } else if file.is_something_else() && opening.options.label_column.is_none() {
            let why =
                msg!("It is an array that is not named like images or labels. Open it alone to see it.");
            opening.set_aside(source, SetAside::Stray(why));
        } else {
            let key = SetKey { folder: file.folder.clone(), words: file.name.set.clone() };
            by_key.entry(key).or_default().push(file);
        }
    }
    let mut sets = Vec::new();
    for (key, mut files) in by_key {
        // Where a whole folder was opened, what lies beside a file is already among `files`.
        if files.iter().any(|file| file.source.was_named() || file.source.folder() != key.folder) {
            let neighbours = find_neighbours(format, &key, &files, opening);
            files.extend(neighbours);
        }
        sets.push(without_copies(files, opening));
    }
    sets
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
