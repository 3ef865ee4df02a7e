//! The distinct labels of a dataset, and how typed text picks among them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::label::{Label, only_character, parse_code_point};
use crate::sample::ClassId;

#[derive(Clone, Default)]
pub struct Classes {
    labels: Vec<Label>,
    ids: FxHashMap<Label, ClassId>,
}

/// The classes that some text stands for, and the pieces of it that stand for none.
#[derive(Default)]
pub struct Named {
    pub classes: Vec<Label>,
    pub unmatched: Vec<String>,
}

impl Classes {
    pub fn as_slice(&self) -> &[Label] {
        &self.labels
    }

    pub fn id(&self, label: &Label) -> Option<ClassId> {
        self.ids.get(label).copied()
    }

    pub(super) fn add(&mut self, label: &Label) -> ClassId {
        let id = self.labels.len() as ClassId;
        self.labels.push(label.clone());
        self.ids.insert(label.clone(), id);
        id
    }

    /// Every class in order. Lines of text contribute their characters.
    pub fn all(&self) -> BTreeSet<Label> {
        self.labels.iter().flat_map(Label::members).collect()
    }

    pub fn has_lines(&self) -> bool {
        self.labels.iter().any(|label| matches!(label, Label::Line(_)))
    }

    /// A class by its exact label, number, code point or name in any case; else each character.
    pub fn named(&self, text: &str) -> Named {
        let all = self.all();
        let classes = exactly(&all, text);
        if !classes.is_empty() {
            return Named { classes, unmatched: Vec::new() };
        }
        let characters: FxHashMap<char, Vec<&Label>> =
            all.iter().fold(FxHashMap::default(), |mut by_character, label| {
                label
                    .as_character()
                    .inspect(|&character| by_character.entry(character).or_default().push(label));
                by_character
            });
        // A mistyped name, number or code point must not turn into its letters.
        let has = |test: fn(&Label) -> bool| all.iter().any(test);
        let is_number = text.parse::<i64>().is_ok() && has(|label| label.as_number().is_some());
        let is_name = text.is_ascii() && has(|label| label.is_class() && label.as_character().is_none());
        if characters.is_empty()
            || is_number
            || is_name
            || text.is_empty()
            || parse_code_point(text).is_some()
        {
            return Named { classes: Vec::new(), unmatched: vec![text.to_owned()] };
        }
        let (mut named, mut seen) = (Named::default(), BTreeSet::new());
        for character in text.chars().filter(|&character| seen.insert(character)) {
            match characters.get(&character) {
                Some(labels) => named.classes.extend(labels.iter().map(|&label| label.clone())),
                None if character.is_whitespace() => {}
                None => named.unmatched.push(character.to_string()),
            }
        }
        named
    }

    /// The label that typed text means when a sample is relabelled: a class there is, or a new one.
    pub fn label_for(&self, text: &str) -> Option<Label> {
        if self.has_lines() {
            return Some(Label::line(text)).filter(|label| *label != Label::Absent);
        }
        let is_numbered = self.labels.iter().any(|label| label.as_number().is_some());
        let new = || match parse_code_point(text) {
            _ if is_numbered => text.parse().ok().map(Label::number),
            Some(character) => Some(Label::from_text(&character.to_string())),
            None if self.labels.iter().any(|label| matches!(label, Label::Name(_))) => {
                Some(Label::from_text(text))
            }
            None => only_character(text).map(|_| Label::from_text(text)),
        };
        exactly(&self.all(), text).into_iter().next().or_else(new).filter(Label::is_class)
    }
}

fn exactly(all: &BTreeSet<Label>, text: &str) -> Vec<Label> {
    let (number, character) = (text.trim().parse().ok(), parse_code_point(text.trim()));
    let folded = text.trim().to_lowercase();
    let tests: [&dyn Fn(&Label) -> bool; 4] = [
        &|label| label.to_string() == text,
        &|label| number.is_some() && label.as_number() == number,
        &|label| character.is_some() && label.as_character() == character,
        &|label| label.as_character().is_none() && label.to_string().to_lowercase() == folded,
    ];
    let matches =
        tests.iter().map(|test| all.iter().filter(|label| test(label)).cloned().collect::<Vec<_>>());
    matches.into_iter().find(|labels| !labels.is_empty()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(labels: &[Label], text: &str, classes: &str, unmatched: &str) {
        let mut all = Classes::default();
        labels.iter().for_each(|label| _ = all.add(label));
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
