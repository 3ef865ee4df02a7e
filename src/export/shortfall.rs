//! The classes that a split lacks, or has too few samples of.

use std::collections::BTreeMap;

use super::contents::ExportContents;
use super::splits::split_name;
use crate::model::{Message, Split, msg, some_of};

/// The labels of the classes that fall short in one split, in the order of their ids.
pub struct Shortfall {
    pub split_name: &'static str,
    /// Those with no sample.
    pub missing: Vec<String>,
    /// Those with some samples, but fewer than the limit per class.
    pub below_limit: Vec<String>,
    limit: u32,
}

impl Shortfall {
    /// One for each split that gets samples.
    pub fn of_each_split(contents: &ExportContents) -> Vec<Self> {
        contents.counts.keys().map(|&split| Self::of_split(contents, split)).collect()
    }

    fn of_split(contents: &ExportContents, split: Option<Split>) -> Self {
        let mut count_by_id: BTreeMap<i64, u32> = contents.expected_ids.iter().map(|&id| (id, 0)).collect();
        for (&class, count) in &contents.counts[&split] {
            if let Some(id) = contents.id_of_class(class) {
                *count_by_id.entry(id).or_default() += count;
            }
        }
        let limit = contents.options.per_class.unwrap_or(0);
        let mut shortfall =
            Self { split_name: split_name(split), missing: Vec::new(), below_limit: Vec::new(), limit };
        for (id, count) in count_by_id {
            let label = contents.numbering.line(id);
            if count == 0 {
                shortfall.missing.push(label.to_owned());
            } else if count < limit {
                shortfall.below_limit.push(label.to_owned());
            }
        }
        shortfall
    }

    pub fn notes(&self) -> Vec<Message> {
        let mut notes = Vec::new();
        if !self.missing.is_empty() {
            notes.push(msg!(
                "In {0}, these classes have no sample: {1}",
                self.split_name,
                some_of(&self.missing)
            ));
        }
        if !self.below_limit.is_empty() {
            notes.push(msg!(
                "In {0}, these classes have fewer than {1} samples: {2}",
                self.split_name,
                self.limit,
                some_of(&self.below_limit)
            ));
        }
        notes
    }
}
