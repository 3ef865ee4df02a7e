//! Gives each class its label id: the number that it has in an export.
//!
//! A label id is not a [`ClassId`], which is only a position among the dataset's labels.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::dataset::{Dataset, label_list};
use crate::model::{ClassId, Label, Message, OptionName, Result, limits, msg, refuse};
use crate::source::TextEncoding;

#[derive(Default)]
pub struct Numbering {
    /// The label of each id: the lines of `labels.txt`.
    pub lines: Vec<String>,
    /// What the user should know about the choice of ids.
    pub note: Option<Message>,
    ids: FxHashMap<Label, i64>,
    /// What [`Self::ids_of_class`] gives for each of the dataset's labels.
    ids_by_class: Vec<Option<Vec<i64>>>,
}

/// Whether a label is something to train on: a class or a transcript.
pub fn is_trainable(label: &Label) -> bool {
    label.is_class() || matches!(label, Label::Line(_))
}

impl Numbering {
    /// Numbers every opened class that `kept` names, or all if it names none. So exports of
    /// different splits or files agree.
    pub fn new(dataset: &Dataset, kept: &[Label], label_map: Option<&Path>) -> Result<Self> {
        // A line that is kept for one character still holds the others.
        let numbers_all = kept.is_empty() || label_map.is_some() || dataset.classes().has_lines();
        let mut classes = if numbers_all { dataset.classes().all() } else { kept.iter().cloned().collect() };
        classes.retain(Label::is_class);

        let mut numbering = match label_map {
            Some(path) => Self::from_label_map(&classes, path, dataset.reading_options().encoding)?,
            None => Self::from_classes(&classes)?,
        };
        for label in dataset.labels() {
            let ids = if is_trainable(label) { numbering.ids_of_label(label) } else { None };
            numbering.ids_by_class.push(ids);
        }
        Ok(numbering)
    }

    fn from_classes(classes: &BTreeSet<Label>) -> Result<Self> {
        let mut by_number = BTreeMap::new();
        for class in classes {
            if let Some(number) = class.as_number() {
                by_number.insert(number, class);
            }
        }
        if by_number.len() == classes.len() {
            return Self::from_stored_numbers(&by_number);
        }
        let mut numbering = Self::in_text_order(classes);
        if !by_number.is_empty() {
            numbering.note = Some(msg!(
                "The stored class numbers clash or mix with text, so classes are numbered afresh. See labels.txt."
            ));
        }
        Ok(numbering)
    }

    fn from_stored_numbers(by_number: &BTreeMap<i64, &Label>) -> Result<Self> {
        let mut numbering = Self::default();
        let Some((&highest, _)) = by_number.last_key_value() else { return Ok(numbering) };
        if highest >= limits::CLASSES as i64 {
            refuse!(
                "The class number {0} is past the limit of {1}. Give {2} with the numbers that are in use.",
                highest as u64,
                limits::CLASSES,
                OptionName::Labels
            );
        }
        // The line of an unused id holds its number.
        numbering.lines = (0..=highest).map(|id| id.to_string()).collect();
        for (&id, &class) in by_number {
            numbering.lines[id as usize] = class.to_string();
            numbering.ids.insert(class.clone(), id);
        }
        Ok(numbering)
    }

    /// Classes that read the same, such as the number 7 and the character “7”, share an id.
    fn in_text_order(classes: &BTreeSet<Label>) -> Self {
        let texts: BTreeSet<String> = classes.iter().map(Label::to_string).collect();
        let mut numbering = Self { lines: texts.into_iter().collect(), ..Self::default() };
        for class in classes {
            let text = class.to_string();
            let id = numbering.lines.partition_point(|line| *line < text);
            numbering.ids.insert(class.clone(), id as i64);
        }
        numbering
    }

    fn from_label_map(
        classes: &BTreeSet<Label>,
        path: &Path,
        encoding: Option<TextEncoding>,
    ) -> Result<Self> {
        let lines =
            label_list::read(path, encoding, |row| classes.iter().any(|class| class.to_string() == row))?;
        let mut id_of_line: FxHashMap<&str, i64> = FxHashMap::default();
        for (id, line) in (0..).zip(&lines) {
            // A line that holds its own number may only be filling a gap, so another like it wins.
            let may_fill_gap = *line == id.to_string();
            if !may_fill_gap || !id_of_line.contains_key(line.as_str()) {
                id_of_line.insert(line, id);
            }
        }
        // A map of nothing but numbers means the stored numbers, unless classes have numbers for names.
        let lists_stored_numbers =
            lines.iter().all(|line| is_number(line)) && !classes.iter().any(is_named_by_number);
        let mut ids = FxHashMap::default();
        for class in classes {
            let text = match class.as_number() {
                Some(number) if lists_stored_numbers => number.to_string(),
                _ => class.to_string(),
            };
            // The text is trimmed as the map's lines were.
            if let Some(line) = label_list::rows(&text).next()
                && let Some(&id) = id_of_line.get(line)
            {
                ids.insert(class.clone(), id);
            }
        }
        Ok(Self { lines, ids, ..Self::default() })
    }

    /// The ids whose lines name a class. Among names, a line with its own number only fills a gap.
    pub fn listed_ids(&self) -> Vec<i64> {
        let all = 0..self.lines.len() as i64;
        let named: Vec<i64> = all.clone().filter(|&id| self.line(id) != id.to_string()).collect();
        if named.is_empty() { all.collect() } else { named }
    }

    /// The label of an id.
    pub fn line(&self, id: i64) -> &str {
        &self.lines[id as usize]
    }

    /// The id of a class, or those of a line's characters; `None` if any has none.
    pub fn ids_of_label(&self, label: &Label) -> Option<Vec<i64>> {
        label.classes().map(|class| self.ids.get(&class).copied()).collect()
    }

    /// The same for one of the dataset's labels, and quick. `None` too if it is not [trainable](is_trainable).
    pub fn ids_of_class(&self, class: ClassId) -> Option<&[i64]> {
        self.ids_by_class[class.index()].as_deref()
    }

    /// Whether none of the dataset's labels has ids.
    pub fn matches_nothing(&self) -> bool {
        self.ids_by_class.iter().all(Option::is_none)
    }
}

fn is_number(text: &str) -> bool {
    text.parse::<i64>().is_ok()
}

fn is_named_by_number(label: &Label) -> bool {
    matches!(label, Label::Number { name: Some(name), .. } if is_number(name))
}
