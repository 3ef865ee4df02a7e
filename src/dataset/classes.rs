//! The distinct labels of a dataset, and how typed text picks among them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::{ClassId, Label, only_character, parse_code_point};

#[derive(Clone, Default)]
pub struct Classes {
    labels: Vec<Label>,
    ids: FxHashMap<Label, ClassId>,
    has_lines: bool,
}

/// What some typed text stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NamedClasses {
    /// The classes that it names.
    pub classes: Vec<Label>,
    /// The pieces of it that name no class.
    pub unmatched: Vec<String>,
}

impl Classes {
    pub fn as_slice(&self) -> &[Label] {
        &self.labels
    }

    pub fn id(&self, label: &Label) -> Option<ClassId> {
        self.ids.get(label).copied()
    }

    /// The id of `label`. A shared table is copied only if the label is new to it.
    pub(super) fn find_or_add(classes: &mut Arc<Self>, label: &Label) -> ClassId {
        if let Some(id) = classes.id(label) {
            return id;
        }
        let classes = Arc::make_mut(classes);
        let id = ClassId::from_index(classes.labels.len());
        classes.labels.push(label.clone());
        classes.ids.insert(label.clone(), id);
        classes.has_lines |= matches!(label, Label::Line(_));
        id
    }

    /// Every class in order. Lines of text contribute their characters.
    pub fn all(&self) -> BTreeSet<Label> {
        self.labels.iter().flat_map(Label::classes).collect()
    }

    /// Whether any label is the transcript of a line of text.
    pub fn has_lines(&self) -> bool {
        self.has_lines
    }

    /// A class by its exact label, number, code point or name in any case; else each character.
    pub fn named(&self, text: &str) -> NamedClasses {
        let all = self.all();
        let classes = named_as_a_whole(&all, text);
        if !classes.is_empty() {
            return NamedClasses { classes, unmatched: Vec::new() };
        }
        if !may_list_characters(&all, text) {
            return NamedClasses { classes: Vec::new(), unmatched: vec![text.to_owned()] };
        }
        let mut by_character: FxHashMap<char, Vec<&Label>> = FxHashMap::default();
        for label in &all {
            if let Some(character) = label.as_character() {
                by_character.entry(character).or_default().push(label);
            }
        }
        let mut named = NamedClasses::default();
        let mut seen = BTreeSet::new();
        for character in text.chars() {
            if !seen.insert(character) {
                continue;
            }
            match by_character.get(&character) {
                Some(labels) => named.classes.extend(labels.iter().map(|&label| label.clone())),
                None if character.is_whitespace() => {}
                None => named.unmatched.push(character.to_string()),
            }
        }
        named
    }

    /// The label that typed text means when a sample of one class is relabelled: a class there is, or a
    /// new one.
    pub fn label_for(&self, text: &str) -> Option<Label> {
        let existing = named_as_a_whole(&self.all(), text).into_iter().next();
        existing.or_else(|| self.new_label(text)).filter(Label::is_class)
    }

    /// A new class must be of the kind that the dataset has: a number, a name or a character.
    fn new_label(&self, text: &str) -> Option<Label> {
        if self.labels.iter().any(|label| label.as_number().is_some()) {
            return text.parse().ok().map(Label::number);
        }
        if let Some(character) = parse_code_point(text) {
            return Some(Label::from_text(&character.to_string()));
        }
        let has_names = self.labels.iter().any(|label| matches!(label, Label::Name(_)));
        (has_names || only_character(text).is_some()).then(|| Label::from_text(text))
    }
}

/// The classes that the whole of `text` names, by the first of four ways that finds any.
fn named_as_a_whole(all: &BTreeSet<Label>, text: &str) -> Vec<Label> {
    let (number, character) = (text.trim().parse().ok(), parse_code_point(text.trim()));
    let lower_case = text.trim().to_lowercase();
    let by_label = |label: &Label| label.to_string() == text;
    let by_number = |label: &Label| number.is_some() && label.as_number() == number;
    let by_code_point = |label: &Label| character.is_some() && label.as_character() == character;
    // Only names: `A` and `a` are two classes.
    let by_name =
        |label: &Label| label.as_character().is_none() && label.to_string().to_lowercase() == lower_case;
    let ways: [&dyn Fn(&Label) -> bool; 4] = [&by_label, &by_number, &by_code_point, &by_name];
    for is_named in ways {
        let classes: Vec<Label> = all.iter().filter(|label| is_named(label)).cloned().collect();
        if !classes.is_empty() {
            return classes;
        }
    }
    Vec::new()
}

/// A mistyped name, number or code point must not turn into its letters: `11` is not class 1 twice.
fn may_list_characters(all: &BTreeSet<Label>, text: &str) -> bool {
    let has_characters = all.iter().any(|label| label.as_character().is_some());
    let has_numbers = all.iter().any(|label| label.as_number().is_some());
    let has_names = all.iter().any(|label| label.is_class() && label.as_character().is_none());
    let is_mistyped = has_numbers && text.parse::<i64>().is_ok()
        || has_names && text.is_ascii()
        || parse_code_point(text).is_some();
    has_characters && !text.is_empty() && !is_mistyped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(labels: &[Label], text: &str, classes: &str, unmatched: &str) {
        let mut all = Arc::default();
        for label in labels {
            Classes::find_or_add(&mut all, label);
        }
        let named = all.named(text);
        assert_eq!(
            named.classes.iter().map(Label::to_string).collect::<Vec<_>>().join(" "),
            classes,
            "{text}"
        );
        assert_eq!(named.unmatched.join(" "), unmatched, "{text}");
    }

    #[test]
    fn text_picks_characters() {
        let labels = ['安', '完', 'A', 'a', '1', 'U'].map(Label::Character);
        check(&labels, "完 安宿完", "完 安", "宿");
        check(&labels, "u+5b89", "安", "");
        check(&labels, "U+5B81", "", "U+5B81");
        check(&labels, "a", "a", "");
        check(&[Label::line("天文"), Label::line("文学")], "文", "文", "");
    }

    #[test]
    fn text_picks_numbers_and_names() {
        let labels = [Label::named_number(5, "Sandal"), Label::number(1), Label::named_number(2, "お")];
        check(&labels, "5", "Sandal", "");
        check(&labels, "sandal", "Sandal", "");
        check(&labels, "11", "", "11");
        check(&labels, "おき", "お", "き");
    }
}
