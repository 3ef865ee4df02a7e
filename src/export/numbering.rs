//! Gives each class the id that it has in an export.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::dataset::{Dataset, label_list};
use crate::error::{Result, refuse};
use crate::label::Label;
use crate::limits;
use crate::message::{Message, msg};

#[derive(Default)]
pub struct Numbering {
    /// The label of each id: the lines of `labels.txt`.
    pub lines: Vec<String>,
    ids: FxHashMap<Label, u32>,
}

impl Numbering {
    /// Numbers every opened class that `kept` names, or all if it names none. So exports of
    /// different splits or files agree.
    pub fn new(
        dataset: &Dataset,
        kept: &[Label],
        map: Option<&Path>,
        notes: &mut Vec<Message>,
    ) -> Result<Self> {
        let mut classes = dataset.classes().all();
        classes.retain(Label::is_class);
        if let Some(path) = map {
            return Self::from_map(&classes, path);
        }
        // A line that is kept for one character still holds the others.
        if !kept.is_empty() && !dataset.classes().has_lines() {
            classes = kept.iter().filter(|label| label.is_class()).cloned().collect();
        }
        let numbers: BTreeMap<i64, &Label> =
            classes.iter().filter_map(|label| Some((label.as_number()?, label))).collect();
        if numbers.len() == classes.len() {
            return Self::as_stored(&numbers);
        }
        if !numbers.is_empty() {
            notes.push(msg!("The stored class numbers clash or mix with text, so classes are numbered afresh. See labels.txt."));
        }
        let lines: Vec<String> =
            classes.iter().map(Label::to_string).collect::<BTreeSet<_>>().into_iter().collect();
        let id = |label: &Label| lines.partition_point(|line| *line < label.to_string()) as u32;
        Ok(Self { ids: classes.iter().map(|label| (label.clone(), id(label))).collect(), lines })
    }

    fn as_stored(numbers: &BTreeMap<i64, &Label>) -> Result<Self> {
        let count = numbers.last_key_value().map_or(0, |(highest, _)| highest.saturating_add(1));
        if count > limits::CLASSES as i64 {
            refuse!(
                "The class number {0} is past the limit of {1}. Give --labels with the numbers that are in use.",
                count as u64 - 1,
                limits::CLASSES
            );
        }
        let lines = (0..count)
            .map(|id| numbers.get(&id).map_or_else(|| id.to_string(), ToString::to_string))
            .collect();
        Ok(Self { lines, ids: numbers.iter().map(|(&id, &label)| (label.clone(), id as u32)).collect() })
    }

    fn from_map(classes: &BTreeSet<Label>, path: &Path) -> Result<Self> {
        let lines = label_list::read(path, |row| classes.iter().any(|label| label.to_string() == row))?;
        let mut by_text: FxHashMap<&str, u32> = FxHashMap::default();
        for (id, line) in (0..).zip(&lines) {
            // A line that holds its own number may only be filling a gap.
            if *line != id.to_string() || !by_text.contains_key(line.as_str()) {
                by_text.insert(line, id);
            }
        }
        let is_number = |text: &str| text.parse::<i64>().is_ok();
        let has_numeric_name =
            |label: &Label| matches!(label, Label::Number { name: Some(name), .. } if is_number(name));
        let lists_numbers = lines.iter().all(|line| is_number(line)) && !classes.iter().any(has_numeric_name);
        let id = |label: &Label| match label.as_number().filter(|_| lists_numbers) {
            Some(number) => by_text.get(number.to_string().as_str()).copied(),
            None => by_text.get(label_list::rows(&label.to_string()).next()?).copied(),
        };
        let ids = classes.iter().filter_map(|label| Some((label.clone(), id(label)?))).collect();
        Ok(Self { lines, ids })
    }

    /// The ids whose lines name a class. Among names, a line with its own number only fills a gap.
    pub fn listed_ids(&self) -> Vec<i64> {
        let (numbered, named): (Vec<i64>, _) =
            (0..self.lines.len() as i64).partition(|&id| self.lines[id as usize] == id.to_string());
        if named.is_empty() { numbered } else { named }
    }

    /// The id of a class, or those of a line's characters; `None` if any has none.
    pub fn ids(&self, label: &Label) -> Option<Vec<i64>> {
        label.members().map(|class| self.ids.get(&class).map(|&id| id.into())).collect()
    }
}
