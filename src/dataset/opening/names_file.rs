//! Finds the class-name file that lies beside a part, and says so where it is not clear which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::class_names::{self, NameList};
use crate::dataset::label_list;
use crate::format::export_layout::{LABELS_FILE, SUMMARY_FILE};
use crate::format::{NamesFile, NamesFolder, PartPlan};
use crate::model::{Error, Message, Result, Split, Topic, file_name, limits, msg, some_of, words};
use crate::source::{Listing, Source};

/// The words that make a file a class-name file. Any others in its name say which set it is for.
const TELLING_WORDS: [&str; 13] = [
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
    "dict",
    "charset",
];
/// These name no set either, as in `char_dict` and `idx_to_class.json`.
const FILLING_WORDS: [&str; 9] =
    ["char", "chars", "character", "id", "idx", "index", "indices", "to", "batches"];

/// Class names, and the files that hold them.
struct FoundNames {
    files: Vec<Arc<Source>>,
    list: NameList,
}

/// A class-name file, and the words of the set that it is named after.
type Candidate = (Arc<Source>, Vec<String>);

/// Gives a plan its class names, and says where they come from.
pub fn apply(plan: &mut PartPlan, list: &NameList, file: &Source) {
    plan.class_names = Some(list.names.clone());
    plan.names_file = Some(NamesFile { path: file.path.clone(), is_plain_list: list.is_plain_list });
    plan.decide(Topic::ClassNames, msg!("{0}", file.name()));
}

pub fn note(list: &NameList, file: &Source) -> Option<Message> {
    Some(Error::input(&file.path, list.note.clone()?).message())
}

/// Gives each plan the names in the file that lies beside it. Returns the files that were used.
pub fn find_and_apply(plans: &mut [PartPlan], listing: &Listing, notes: &mut Vec<Message>) -> Vec<PathBuf> {
    let mut sets_by_folder: BTreeMap<PathBuf, BTreeSet<Vec<String>>> = BTreeMap::new();
    for folder in plans.iter().filter_map(|plan| plan.names_folder.as_ref()) {
        sets_by_folder.entry(folder.path.clone()).or_default().insert(folder.set.clone());
    }
    let label_files = files_with_labels(plans);
    let mut candidates_by_folder = BTreeMap::new();
    for folder in sets_by_folder.keys() {
        let files = candidates(folder, listing).into_iter().filter(|file| !label_files.contains(&file.path));
        let with_sets = files.filter_map(|file| set_named_by(&file.name()).map(|set| (file, set)));
        candidates_by_folder.insert(folder, with_sets.collect::<Vec<Candidate>>());
    }
    let mut used_files = Vec::new();
    // The parts of one set share one search, and one note if it fails.
    let mut names_by_set: BTreeMap<(PathBuf, Vec<String>), Option<FoundNames>> = BTreeMap::new();
    for plan in plans {
        let Some(folder) = &plan.names_folder else { continue };
        let key = (folder.path.clone(), folder.set.clone());
        if !names_by_set.contains_key(&key) {
            let is_shared = folder.is_shared || sets_by_folder[&folder.path].len() > 1;
            let folder = NamesFolder { is_shared, ..folder.clone() };
            let found = match find_and_read(&folder, &candidates_by_folder[&folder.path], listing) {
                Ok(found) => found,
                Err(error) => {
                    notes.push(msg!("Class names were not applied. {0}", error.message()));
                    None
                }
            };
            notes.extend(found.as_ref().and_then(|found| note(&found.list, &found.files[0])));
            used_files.extend(found.iter().flat_map(|found| &found.files).map(|file| file.path.clone()));
            names_by_set.insert(key.clone(), found);
        }
        if let Some(found) = &names_by_set[&key] {
            apply(plan, &found.list, &found.files[0]);
        }
    }
    used_files
}

/// The files that have a label for each sample, used or not. One may be called `labels.txt`.
fn files_with_labels(plans: &[PartPlan]) -> BTreeSet<PathBuf> {
    let used = plans.iter().flat_map(|plan| plan.label_file.iter().chain(&plan.side_files));
    let mut choices: Vec<_> = plans.iter().filter_map(|plan| plan.label_choices.as_ref()).collect();
    choices.dedup_by(|a, b| Arc::ptr_eq(a, b));
    used.map(|file| &file.path).chain(choices.iter().flat_map(|choices| &choices.lists)).cloned().collect()
}

/// Several files are used only if they agree, as `char_dict` and its copy `char_dict.txt` do.
fn find_and_read(
    folder: &NamesFolder,
    candidates: &[Candidate],
    listing: &Listing,
) -> Result<Option<FoundNames>> {
    let (files, is_for_this_set) = choose(folder, candidates);
    let unclear = || {
        let names = some_of(files.iter().map(|file| file.name()));
        let why =
            msg!("It is not clear which set these are for: {0}. Pick a class-name file yourself.", names);
        Error::input(&folder.path, why)
    };
    let Some((first, others)) = files.split_first() else { return Ok(None) };
    if !is_for_this_set {
        return Err(unclear());
    }
    let mut list = read(first, listing)?;
    for file in others {
        let other = read(file, listing).map_err(|_| unclear())?;
        if list.names.iter().zip(other.names.iter()).any(|(a, b)| a != b) {
            return Err(unclear());
        }
        if other.names.len() > list.names.len() {
            list = other;
        }
    }
    Ok(Some(FoundNames { files, list }))
}

fn read(file: &Arc<Source>, listing: &Listing) -> Result<NameList> {
    let is_of_export = file.name() == LABELS_FILE
        && !listing.files_in(file.folder(), |name| name == SUMMARY_FILE).is_empty();
    if !is_of_export {
        return class_names::read(file, listing.encoding);
    }
    // It is UTF-8 and has a label on every line, even one that reads like a heading.
    let text = file.read_text(None, limits::TEXT_FILE_BYTES)?;
    label_list::parse(&text, |_| true).map(NameList::new).map_err(|why| Error::input(&file.path, why))
}

/// The files that are named after the set, or failing that those that fit it. With them comes whether
/// they are surely for this set, which the second kind is only if no other set shares the folder.
fn choose(folder: &NamesFolder, candidates: &[Candidate]) -> (Vec<Arc<Source>>, bool) {
    let mut named_for_it = Vec::new();
    let mut fitting = Vec::new();
    for (file, file_set) in candidates {
        if !folder.set.is_empty() && *file_set == folder.set {
            named_for_it.push(file.clone());
        } else if may_be_for(file_set, &folder.set) {
            fitting.push(file.clone());
        }
    }
    if named_for_it.is_empty() { (fitting, !folder.is_shared) } else { (named_for_it, true) }
}

fn candidates(folder: &Path, listing: &Listing) -> Vec<Arc<Source>> {
    let mut files = listing.files_in(folder, |name| set_named_by(name).is_some());
    // TensorFlow Datasets writes `<feature>.labels.txt` for each feature that has classes.
    if !listing.files_in(folder, |name| name.contains(".tfrecord-")).is_empty() {
        files.retain(|file| file.name().strip_suffix(".labels.txt").is_none_or(|feature| feature == "label"));
    }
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
    let (stem, suffix) = name.rsplit_once('.').unwrap_or((name, ""));
    let suffix = suffix.to_lowercase();
    let (telling, mut set): (Vec<_>, Vec<_>) = words(&file_name::without_copy_number(stem).0)
        .into_iter()
        .partition(|word| TELLING_WORDS.contains(&word.as_str()));
    let is_about_characters = set.iter().any(|word| word.starts_with("char"));
    set.retain(|word| !FILLING_WORDS.contains(&word.as_str()));
    // The numbers in `dict_100.json` and `id2label.json` name no set.
    if set.iter().all(|word| word.parse::<u64>().is_ok()) {
        set.clear();
    }
    // `train_labels.txt` holds a label for each sample.
    if set.iter().any(|word| Split::from_word(word).is_some()) {
        return None;
    }
    let is_names_file = match suffix.as_str() {
        "names" => true,
        // `state_dict.pkl` is about something else.
        _ if telling == ["dict"] && !set.is_empty() && !is_about_characters => false,
        "txt" | "csv" | "tsv" => !telling.is_empty(),
        "json" | "pkl" | "pickle" => telling.iter().any(|word| word != "meta"),
        "" => telling.iter().any(|word| word == "dict"),
        _ => false,
    };
    is_names_file.then_some(set)
}
