//! Sets that have a file for each class, as Quick, Draw! has: `apple.npy`, `cat.npy`.

use super::file::ArrayFile;
use super::names::{ArrayName, Role};
use crate::format::plain_value::label_of_text;
use crate::model::{Label, Split, file_name, words};

const QUICK_DRAW_PREFIX: &str = "full_numpy_bitmap_";
/// With one of these, a number tells the pieces of a set apart, and not its classes.
const WORDS_FOR_PIECES: [&str; 9] = ["part", "batch", "shard", "chunk", "fold", "arr", "of", "set", "writer"];

/// The class of each of the files without labels that lie in one folder, or `None` for a file that
/// is not named after one.
pub fn classes_of(file_names: &[String]) -> Vec<Option<Label>> {
    let stems: Vec<&str> = file_names.iter().map(|name| file_name::stem(name)).collect();
    if stems.iter().any(|stem| stem.starts_with(QUICK_DRAW_PREFIX)) {
        return stems.iter().map(|stem| stem.strip_prefix(QUICK_DRAW_PREFIX).map(label_of_text)).collect();
    }
    // Alone among classes, `train` is the vehicle.
    let has_splits = stems.iter().any(|stem| *stem != "train" && Split::from_name(stem).is_some());
    let is_vehicle = |stem: &str| stem == "train" && !has_splits && stems.len() > 2;
    let names: Vec<Option<String>> = stems
        .iter()
        .map(|stem| if is_vehicle(stem) { Some((*stem).to_owned()) } else { class_in(stem) })
        .collect();

    let named: Vec<&String> = names.iter().flatten().collect();
    if named.iter().all(|name| *name == named[0]) {
        return vec![None; names.len()];
    }
    let prefix = shared_prefix(&named);
    let is_numbered = named.iter().all(|name| name[prefix.len()..].parse::<u64>().is_ok());
    let counts_classes = ["", "class", "digit", "char"].contains(&prefix.trim_end_matches(['_', '-']));
    if is_numbered && !counts_classes {
        return vec![None; names.len()];
    }
    names.iter().map(|name| Some(label_of_text(&name.as_ref()?[prefix.len()..]))).collect()
}

/// Whether `file` has rows like those of the class files beside it. Then `model.npy` is one more class.
pub fn is_like_those_beside(file: &ArrayFile, others: &[ArrayFile]) -> bool {
    if file.role != Role::Images || file.name.role.is_some() || file.header.record_count() < 2 {
        return false;
    }
    let beside = || others.iter().filter(|other| other.folder == file.folder);
    let has_same_rows = |other: &&ArrayFile| {
        other.header.element == file.header.element
            && other.header.dimensions[1..] == file.header.dimensions[1..]
    };
    let names: Vec<String> = beside().filter(has_same_rows).map(|other| other.file_name.clone()).collect();
    beside().all(|other| other.role == Role::Images) && classes_of(&names).iter().any(Option::is_some)
}

/// `cat` for `cat` and `cat_test`. Nothing for `test`, `data`, `mnist_images` or `part2`.
fn class_in(stem: &str) -> Option<String> {
    let words = words(stem);
    let has_number = words.iter().any(|word| word.parse::<u64>().is_ok());
    let is_piece =
        has_number && words.iter().any(|word| WORDS_FOR_PIECES.contains(&word.as_str()) || word == "data");
    let name = ArrayName::parse(stem);
    // A class may be called `x` or `y`.
    let is_letter = stem.chars().count() == 1;
    if !is_letter && (is_piece || name.role.is_some() || name.set.is_empty()) {
        return None;
    }
    let pieces = stem.split('_').filter(|piece| Split::from_word(&piece.to_lowercase()).is_none());
    let class = pieces.collect::<Vec<_>>().join("_");
    // `mnist-train` and `mnist-test` are no two classes.
    if Split::from_name(&class).is_some() { None } else { Some(class) }
}

/// What all names start with, up to a `_` or a `-`: `digit_` for `digit_1` and `digit_10`.
fn shared_prefix<'a>(names: &[&'a String]) -> &'a str {
    let prefixes = names[0].rmatch_indices(['_', '-']).map(|(position, _)| &names[0][..=position]);
    let is_shared =
        |prefix: &&str| names.iter().all(|name| name.starts_with(prefix) && name.len() > prefix.len());
    prefixes.into_iter().find(is_shared).unwrap_or("")
}
