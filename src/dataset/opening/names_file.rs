//! Finds the class-name file that lies beside a part, and says so where it is not clear which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::class_names;
use crate::dataset::label_list;
use crate::format::export_layout::{LABELS_FILE, SUMMARY_FILE};
use crate::format::{ClassNames, NamesFolder, PartPlan};
use crate::model::{Error, Message, Result, Split, file_name, limits, msg, some_of, words};
use crate::source::{Listing, Source};

/// The words that make a file a class-name file. Any others in its name say which set it is for.
const TELLING_WORDS: [&str; 11] = [
    "labels",
    "label",
    "classes",
    "class",
    "names",
    "classnames",
    "classmap",
    "labelmap",
    "map",
    "mapping",
    "meta",
];

/// Gives each plan the names in the file that lies beside it. Returns the files that were used.
pub fn find_and_apply(plans: &mut [PartPlan], listing: &Listing, notes: &mut Vec<Message>) -> Vec<PathBuf> {
    let mut sets_by_folder: BTreeMap<PathBuf, BTreeSet<Vec<String>>> = BTreeMap::new();
    for folder in plans.iter().filter_map(|plan| plan.names_folder.as_ref()) {
        sets_by_folder.entry(folder.path.clone()).or_default().insert(folder.set.clone());
    }
    let mut used_files = Vec::new();
    // The parts of one set share one search, and one note if it fails.
    let mut names_by_set: BTreeMap<(PathBuf, Vec<String>), Option<ClassNames>> = BTreeMap::new();
    for plan in plans {
        let Some(folder) = &plan.names_folder else { continue };
        let key = (folder.path.clone(), folder.set.clone());
        if !names_by_set.contains_key(&key) {
            let is_shared = folder.is_shared || sets_by_folder[&folder.path].len() > 1;
            let names = match find_and_read(&NamesFolder { is_shared, ..folder.clone() }, listing) {
                Ok(Some((path, names))) => {
                    used_files.push(path);
                    Some(names)
                }
                Ok(None) => None,
                Err(error) => {
                    notes.push(msg!("Class names were not applied. {0}", error.message()));
                    None
                }
            };
            names_by_set.insert(key.clone(), names);
        }
        if let Some(names) = &names_by_set[&key] {
            plan.class_names = Some(names.clone());
        }
    }
    used_files
}

fn find_and_read(folder: &NamesFolder, listing: &Listing) -> Result<Option<(PathBuf, ClassNames)>> {
    let Some(file) = choose(folder, listing)? else { return Ok(None) };
    let is_of_export = file.name() == LABELS_FILE
        && !listing.files_in(file.folder(), |name| name == SUMMARY_FILE).is_empty();
    let names = if is_of_export {
        // It has a label on every line, even one that reads like a heading.
        label_list::parse(&file, &file.read_text(None, limits::TEXT_FILE_BYTES)?, |_| true)?.into()
    } else {
        class_names::read(&file, listing.encoding)?
    };
    Ok(Some((file.path.clone(), names)))
}

/// A file that is named after the set wins. Failing that, a file that fits it is taken only if it is
/// the only one, and the set is the only one in the folder.
fn choose(folder: &NamesFolder, listing: &Listing) -> Result<Option<Arc<Source>>> {
    let mut named_for_it = Vec::new();
    let mut fitting = Vec::new();
    for file in candidates(&folder.path, listing) {
        let file_set = set_named_by(&file.name()).unwrap_or_default();
        if !folder.set.is_empty() && file_set == folder.set {
            named_for_it.push(file);
        } else if may_be_for(&file_set, &folder.set) {
            fitting.push(file);
        }
    }
    let (mut files, is_clear) = if named_for_it.is_empty() {
        let is_clear = fitting.is_empty() || fitting.len() == 1 && !folder.is_shared;
        (fitting, is_clear)
    } else {
        let is_clear = named_for_it.len() == 1;
        (named_for_it, is_clear)
    };
    if !is_clear {
        let names = some_of(files.iter().map(|file| file.name()));
        let why =
            msg!("It is not clear which set these are for: {0}. Pick a class-name file yourself.", names);
        return Err(Error::input(&folder.path, why));
    }
    Ok(files.pop())
}

fn candidates(folder: &Path, listing: &Listing) -> Vec<Arc<Source>> {
    let files = listing.files_in(folder, |name| set_named_by(name).is_some());
    // An `.npz` counts as a folder, and its names lie beside it.
    match folder.parent() {
        Some(parent) if files.is_empty() && folder.extension().is_some_and(|suffix| suffix == "npz") => {
            listing.files_in(parent, |name| set_named_by(name).is_some())
        }
        _ => files,
    }
}

/// KMNIST's map lies beside files that have MNIST's names, and so no set. Each of EMNIST's maps is for
/// one set alone.
fn may_be_for(file_set: &[String], set: &[String]) -> bool {
    if set.is_empty() {
        return !file_set.iter().any(|word| word == "emnist");
    }
    file_set.iter().all(|word| set.contains(word))
}

/// The set that a class-name file is for: `emnist letters` for `emnist-letters-mapping.txt`, and no
/// words for `labels.txt`. `None` if it is no class-name file.
fn set_named_by(name: &str) -> Option<Vec<String>> {
    let (stem, suffix) = name.rsplit_once('.')?;
    let suffix = suffix.to_lowercase();
    let (telling, mut set): (Vec<_>, Vec<_>) = words(&file_name::without_copy_number(stem).0)
        .into_iter()
        .partition(|word| TELLING_WORDS.contains(&word.as_str()));
    // CIFAR's file is `batches.meta.txt`.
    set.retain(|word| word != "batches");
    // `train_labels.txt` holds a label for each sample.
    if set.iter().any(|word| Split::from_word(word).is_some()) {
        return None;
    }
    let is_table = matches!(suffix.as_str(), "txt" | "csv" | "tsv");
    (suffix == "names" || is_table && !telling.is_empty()).then_some(set)
}
