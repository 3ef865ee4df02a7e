//! Tells from names alone which parts belong to one set.

use std::path::Path;

use crate::format::NamesFolder;
use crate::model::{Split, words};

/// What the parts of one set have in common: the words of their folders and file names, without
/// splits and numbers.
///
/// `mnist/train/`, `mnist/test/` and `mnist_test_2/` have one key, and `kannada/` has another. So do
/// `emnist-digits-…` and `emnist-letters-…` in one folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SetKey {
    /// The words of each name in the folder's path, joined by `-`.
    folders: Vec<String>,
    /// The words of the files' names, joined by `-`.
    pub file_words: String,
}

impl SetKey {
    pub fn of(folder: &NamesFolder) -> Self {
        let mut folders: Vec<String> =
            names_in(&folder.path).iter().map(|name| telling(&words(name))).collect();
        folders.retain(|name| !name.is_empty());
        Self { folders, file_words: telling(&folder.set) }
    }
}

fn telling(words: &[String]) -> String {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let words = words.iter().map(String::as_str);
    let kept: Vec<&str> = words.filter(|word| Split::from_word(word).is_none() && !is_number(word)).collect();
    kept.join("-")
}

/// The names in a path from the root, also where it was given as `.`.
pub fn names_in(path: &Path) -> Vec<String> {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    path.iter().map(|name| name.to_string_lossy().into_owned()).collect()
}

/// A short name for each set, and no name twice: its folder, or else the words of its files.
pub fn distinct_names(sets: &[&NamesFolder]) -> Vec<String> {
    let of_folder = |set: &&NamesFolder| {
        names_in(&set.path).into_iter().rfind(|name| !names_one_split(name)).unwrap_or_default()
    };
    let folder_names: Vec<String> = sets.iter().map(of_folder).collect();
    let mut names: Vec<String> = Vec::new();
    for (set, folder_name) in sets.iter().zip(&folder_names) {
        let is_shared = folder_names.iter().filter(|other| *other == folder_name).count() > 1;
        let name = if is_shared && !set.set.is_empty() { set.set.join("-") } else { folder_name.clone() };
        names.push(if names.contains(&name) { format!("{name} ({})", names.len() + 1) } else { name });
    }
    names
}

/// `train` and `testing-images.npz` name only a share of a set. An `.npz` counts as a folder.
fn names_one_split(name: &str) -> bool {
    let is_archive_of_split = name.ends_with(".npz") && Split::from_name(name).is_some();
    is_archive_of_split || words(name).iter().all(|word| Split::from_word(word).is_some())
}
