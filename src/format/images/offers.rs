//! Patterns that the user need not write: one for a chosen piece of a path, and those that notes offer.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::collection::{Collection, Origin};
use super::pattern::Pattern;
use crate::model::{Message, OptionName, file_name, msg};

/// What parts the fields of a name, as in `writer3_A-01.png`.
const SEPARATORS: [char; 5] = ['_', '-', '.', ' ', '/'];
/// A guess is tried on about this many paths.
const TRIED_PATHS: usize = 30_000;

/// The label pattern that finds `piece`, a range of bytes, in `path`, and its like in similar paths.
/// `None` if the range is empty or is not in the path.
///
/// ```
/// let pattern = glyphscope::pattern_for_piece("scans/w12_cat_003.png", 10..13);
/// assert_eq!(pattern.unwrap(), "(?:^|/)[^/_]*_([^/_]+)_[^/]*$");
/// ```
pub fn pattern_for_piece(path: &str, piece: Range<usize>) -> Option<String> {
    let label = path.get(piece.clone()).filter(|label| !label.is_empty())?;
    let before = path[..piece.start].rsplit('/').next().unwrap_or_default();
    let after = &path[piece.end..];

    let mut pattern = "(?:^|/)".to_owned();
    for field in before.split_inclusive(SEPARATORS) {
        pattern += &match field.chars().last().filter(|last| SEPARATORS.contains(last)) {
            Some(separator) => format!("[^/{separator}]*{}", literal(separator)),
            None => with_any_numbers(field),
        };
    }
    pattern += &label_group(label, after);
    // Names are counted from the end, so the pattern holds whichever folder above is opened.
    if !after.is_empty() && !after.starts_with('/') {
        pattern += "[^/]*";
    }
    Some(pattern + &"/[^/]+".repeat(after.matches('/').count()) + "$")
}

/// The group for the label, and whatever shows where it ends.
fn label_group(label: &str, after: &str) -> String {
    let is_digit = |character: char| character.is_ascii_digit();
    let folders = "[^/]+/".repeat(label.matches('/').count());
    let last_name = label.rsplit('/').next().unwrap_or_default();
    match after.chars().next() {
        None | Some('/') => format!("({folders}[^/]+)"),
        Some(next) if SEPARATORS.contains(&next) && !last_name.contains(next) => {
            format!("({folders}[^/{next}]+){}", literal(next))
        }
        // The label has the separator in it, as `CAP_A` in `CAP_A_0.png`, so count the fields after it.
        Some(next) if SEPARATORS.contains(&next) => {
            let later_fields = after.split('/').next().unwrap_or_default().matches(next).count() - 1;
            let field = format!("[^/{next}]*{}", literal(next));
            format!("({folders}[^/]+){}{}", literal(next), field.repeat(later_fields))
        }
        Some(next) if is_digit(next) && !last_name.contains(is_digit) => format!("({folders}[^/0-9]+)"),
        Some(next) if !is_digit(next) && last_name.chars().all(is_digit) => format!("({folders}[0-9]+)"),
        Some(_) => format!("({folders}[^/]{{{}}})", last_name.chars().count()),
    }
}

fn literal(character: char) -> String {
    regex::escape(&character.to_string())
}

/// `w12c` as `w[0-9]+c`.
fn with_any_numbers(text: &str) -> String {
    let mut pattern = String::new();
    for character in text.chars() {
        if !character.is_ascii_digit() {
            pattern += &literal(character);
        } else if !pattern.ends_with("[0-9]+") {
            pattern += "[0-9]+";
        }
    }
    pattern
}

/// Offers another way to read a set: the top level of nested classes, or a label in the file names.
pub fn note_for(collection: &Collection, set: usize) -> Option<Message> {
    let mut pictures = collection.pictures_of(set).map(|picture| &collection.pictures[picture]);
    let is_unlabelled = pictures
        .all(|picture| !picture.has_label() && !matches!(picture.label, Some((_, Origin::Undecided))));
    if is_unlabelled { offer_file_names(collection, set) } else { offer_top_level(collection, set) }
}

fn offer_top_level(collection: &Collection, set: usize) -> Option<Message> {
    let folder = collection.sets[set].iter().map(|&folder| &collection.folders[folder]).find(|folder| {
        let label = &collection.pictures[folder.pictures.start].label;
        folder.class.len() > 1 && matches!(label, Some((_, Origin::Folder)))
    })?;
    let above = folder.names.iter().skip(1).position(|name| *name == folder.class[0])?;
    Some(msg!(
        "{0}: the classes are nested folders, such as {1}. To take only the top level, such as {2}, use {3} '{4}'",
        &folder.root,
        folder.class.join("/"),
        &folder.class[0],
        OptionName::LabelPattern,
        format!("^{}([^/]+)/", "[^/]+/".repeat(above))
    ))
}

fn offer_file_names(collection: &Collection, set: usize) -> Option<Message> {
    let step = collection.pictures_of(set).count() / TRIED_PATHS + 1;
    let names: Vec<String> = collection
        .pictures_of(set)
        .step_by(step)
        .map(|picture| collection.pictures[picture].file.name())
        .collect();
    let example = &names[names.len() / 2];
    for piece in likely_pieces(example, &names) {
        let text = pattern_for_piece(example, piece.clone())?;
        if finds_labels(&Pattern::new(&text).ok()?, &names) {
            return Some(msg!(
                "{0}: the images have no labels, but their names seem to hold one, such as {1} in {2}. To take it, use {3} '{4}'",
                &collection.folders[collection.sets[set][0]].root,
                &example[piece],
                example,
                OptionName::LabelPattern,
                text
            ));
        }
    }
    None
}

/// First all that comes before a closing number, as `KA` in `kanaKA3.jpg`. Then each field.
fn likely_pieces(name: &str, names: &[String]) -> Vec<Range<usize>> {
    let stem = file_name::without_suffix(name);
    let mut pieces = Vec::new();
    let before_number = stem.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(SEPARATORS);
    if !before_number.contains(|c: char| c.is_ascii_digit()) {
        pieces.push(shared_word(before_number, names)..before_number.len());
    }
    let mut start = 0;
    for field in stem.split(SEPARATORS) {
        pieces.push(start..start + field.len());
        start += field.len() + 1;
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// The length of the word that all names start with, such as `kana` or `img_`.
fn shared_word(text: &str, names: &[String]) -> usize {
    let letters = text.len() - text.trim_start_matches(|c: char| c.is_ascii_lowercase()).len();
    let length = letters + usize::from(text[letters..].starts_with(SEPARATORS));
    if names.iter().all(|name| name.starts_with(&text[..length])) { length } else { 0 }
}

/// Labels are found in nearly every name, differ, and either repeat or are words.
fn finds_labels(pattern: &Pattern, names: &[String]) -> bool {
    let labels: Vec<&str> = names.iter().filter_map(|name| pattern.label_in(name)).collect();
    let distinct: FxHashSet<&str> = labels.iter().copied().collect();
    let are_words =
        distinct.len() >= 10 && distinct.iter().all(|label| label.chars().all(char::is_alphabetic));
    labels.len() * 10 >= names.len() * 9
        && distinct.len() > 1
        && (distinct.len() * 2 <= labels.len() || are_words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chosen_piece_is_found_in_similar_paths() {
        for (path, label, similar, expected) in [
            ("a/kanaA0.jpg", "A", "b/kanaSHI12.jpg", "SHI"),
            ("set/Greek/01/5.png", "Greek", "Latin/22/7.png", "Latin"),
            ("set/Greek/01/5.png", "Greek/01", "x/y/Latin/22/7.png", "Latin/22"),
            ("CAP_A_0.png", "CAP_A", "DIGIT_7_12.png", "DIGIT_7"),
            ("w12c3.png", "3", "w7c41.png", "41"),
            ("cat.1.jpg", "cat", "horse.22.jpg", "horse"),
            ("1-安 (2).png", "安", "30-完 (1).png", "完"),
        ] {
            let start = path.rfind(label).unwrap();
            let text = pattern_for_piece(path, start..start + label.len()).unwrap();
            let pattern = Pattern::new(&text).unwrap();
            assert_eq!(
                [pattern.label_in(path), pattern.label_in(similar)],
                [Some(label), Some(expected)],
                "{text}"
            );
        }
        assert_eq!(pattern_for_piece("安.png", 1..2), None);
    }
}
