//! Turns the texts of labels into classes or transcripts. Two texts never become one class.

use rustc_hash::{FxHashMap, FxHashSet};

use super::collection::{Collection, Origin};
use crate::format::export_layout::parse_class_folder;
use crate::format::options::LabelKind;
use crate::model::{Label, only_character};

/// Class numbers stay below this. Longer numbers that seldom repeat are amounts or postcodes.
const HIGHEST_LIKELY_CLASS: i64 = 10_000;
/// With this many different labels, common words repeat as often as classes do.
const LARGE_VOCABULARY: usize = 200;

pub struct Labeller {
    /// What the labels of each set are.
    kinds: Vec<Kind>,
    classes: FxHashMap<String, Label>,
}

#[derive(Clone, Copy)]
enum Kind {
    Clear(LabelKind),
    /// Only how often the labels repeat speaks for it.
    Guessed(LabelKind),
}

impl Labeller {
    pub fn new(collection: &Collection, chosen: Option<LabelKind>) -> Self {
        let kind_of_set = |set| chosen.map_or_else(|| kind_of(collection, set), Kind::Clear);
        let kinds = (0..collection.sets.len()).map(kind_of_set).collect();
        let mut labeller = Self { kinds, classes: FxHashMap::default() };

        let mut texts = FxHashSet::default();
        let mut has_class_folders = false;
        for picture in &collection.pictures {
            let Some((text, origin)) = &picture.label else { continue };
            let set = collection.folders[picture.folder].set;
            let is_class = labeller.kind(set, origin) == LabelKind::Classes;
            if is_class && !text.is_empty() && !matches!(origin, Origin::ExportedFolder) {
                texts.insert(text.as_str());
                has_class_folders |= matches!(origin, Origin::Folder);
            }
        }
        labeller.classes = classes_of(&texts, has_class_folders);
        labeller
    }

    pub fn kind(&self, set: usize, origin: &Origin) -> LabelKind {
        match (origin, self.kinds[set]) {
            (Origin::ExportedFolder, _) => LabelKind::Classes,
            (Origin::Manifest, _) => LabelKind::Transcripts,
            (_, Kind::Clear(kind) | Kind::Guessed(kind)) => kind,
        }
    }

    /// What a set's labels were taken for, where they could as well be the other kind.
    pub fn guess(&self, set: usize) -> Option<LabelKind> {
        if let Kind::Guessed(kind) = self.kinds[set] { Some(kind) } else { None }
    }

    pub fn label(&self, set: usize, text: &str, origin: &Origin) -> Label {
        match (origin, self.kind(set, origin)) {
            (Origin::ExportedFolder, _) => parse_class_folder(text).unwrap_or(Label::Absent),
            (_, LabelKind::Transcripts) => Label::line(text),
            (_, LabelKind::Classes) => self.classes.get(text).cloned().unwrap_or(Label::Absent),
        }
    }
}

/// The class for each text. `007` is the number 7, unless `7` is there too: then it is a name.
fn classes_of(texts: &FxHashSet<&str>, has_class_folders: bool) -> FxHashMap<String, Label> {
    // In a list of letters and digits, a digit is a character too, and no class number.
    let is_list_of_texts = !has_class_folders && texts.iter().any(|text| as_number(text).is_none());
    let are_characters = is_list_of_texts && texts.iter().all(|text| only_character(text).is_some());
    let meaning = |text: &str| match (as_number(text), as_code_point(text)) {
        // In a list of words, `007` and `2.0` are words too.
        (Some(number), _) if is_list_of_texts && number.to_string() != text => Label::from_text(text),
        (Some(number), _) if !are_characters => Label::number(number),
        (_, Some(character)) => Label::from_text(&character.to_string()),
        _ => Label::from_text(text),
    };
    let mut spellings: FxHashMap<String, usize> = FxHashMap::default();
    for text in texts {
        *spellings.entry(meaning(text).to_string()).or_default() += 1;
    }
    let mut classes = FxHashMap::default();
    for &text in texts {
        let label = meaning(text);
        let shown = label.to_string();
        let is_clear = shown == text || spellings[&shown] == 1;
        classes.insert(text.to_owned(), if is_clear { label } else { Label::from_text(text) });
    }
    classes
}

/// Digits, or `-1`, which conventionally means "unknown".
fn as_number(text: &str) -> Option<i64> {
    let is_number = text == "-1" || text.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { text.parse().ok() } else { None }
}

/// The character that `u221a` or `U+221A` stands for.
fn as_code_point(text: &str) -> Option<char> {
    let after_u = text.strip_prefix(['u', 'U'])?;
    let hex = after_u.strip_prefix('+').unwrap_or(after_u);
    // `uface` is more likely a word.
    let is_marked = hex != after_u || hex.bytes().any(|byte| byte.is_ascii_digit());
    if !is_marked || !(4..=6).contains(&hex.len()) || !hex.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    char::from_u32(u32::from_str_radix(hex, 16).ok()?).filter(|character| !character.is_control())
}

fn kind_of(collection: &Collection, set: usize) -> Kind {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    let mut hint = None;
    for position in collection.pictures_of(set) {
        let picture = &collection.pictures[position];
        let Some((text, origin)) = &picture.label else { continue };
        if text.is_empty() || matches!(origin, Origin::ExportedFolder | Origin::Manifest) {
            continue;
        }
        *counts.entry(text).or_default() += 1;
        let is_folder_name = || collection.folders[picture.folder].names.contains(text);
        hint = hint.or_else(|| match origin {
            Origin::Folder => Some(LabelKind::Classes),
            Origin::Pattern if is_folder_name() => Some(LabelKind::Classes),
            Origin::List(column) => column.kind,
            Origin::TextFile(file) if file.plain_name().ends_with(".cls") => Some(LabelKind::Classes),
            Origin::TextFile(file) if file.plain_name().ends_with(".gt.txt") => Some(LabelKind::Transcripts),
            _ => None,
        });
    }
    if counts.keys().all(|text| only_character(text).is_some() || as_code_point(text).is_some()) {
        return Kind::Clear(LabelKind::Classes);
    }
    hint.map_or_else(|| kind_by_repeats(&counts), Kind::Clear)
}

/// A class has many samples. In words and lines, most labels occur only once.
fn kind_by_repeats(counts: &FxHashMap<&str, usize>) -> Kind {
    let singles = counts.values().filter(|&&count| count == 1).count();
    let are_mostly_single =
        singles * 2 > counts.len() || counts.len() >= LARGE_VOCABULARY && singles * 3 > counts.len();
    let are_class_numbers =
        counts.keys().all(|text| as_number(text).is_some_and(|number| number < HIGHEST_LIKELY_CLASS));
    match (are_class_numbers, are_mostly_single) {
        (true, false) => Kind::Clear(LabelKind::Classes),
        (false, true) => Kind::Guessed(LabelKind::Transcripts),
        _ => Kind::Guessed(LabelKind::Classes),
    }
}
