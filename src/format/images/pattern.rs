//! Takes labels, writers and splits from the paths of pictures, by the user's regular expression.

use regex::Regex;

use super::collection::{Collection, Origin};
use crate::model::{ColumnName, OptionName, Result, Split, refuse};

pub struct Pattern {
    regex: Regex,
    /// The group named `label`, or else the first that is neither `writer` nor `split`.
    label_group: Option<usize>,
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self> {
        let regex = match Regex::new(text) {
            Ok(regex) => regex,
            Err(error) => {
                // The lines before the last only draw the pattern.
                let error = error.to_string();
                let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                refuse!("{0} is not a regular expression: {1}", OptionName::LabelPattern, cause)
            }
        };
        if regex.captures_len() == 1 {
            refuse!("{0} needs round brackets around the label, as in ^([a-z]+)_", OptionName::LabelPattern);
        }
        let groups = || regex.capture_names().enumerate().skip(1);
        let named = groups().find(|(_, name)| *name == Some("label"));
        let first = groups().find(|(_, name)| !matches!(name, Some("writer" | "split")));
        let label_group = named.or(first).map(|(number, _)| number);
        Ok(Self { regex, label_group })
    }

    pub fn gives_labels(&self) -> bool {
        self.label_group.is_some()
    }

    pub fn label_in<'a>(&self, path: &'a str) -> Option<&'a str> {
        Some(self.regex.captures(path)?.get(self.label_group?)?.as_str())
    }

    /// Refuses if it finds nothing in any path.
    pub fn apply(&self, collection: &mut Collection) -> Result<()> {
        let mut has_found_any = false;
        for position in 0..collection.pictures.len() {
            let path = collection.path_for_pattern(position);
            let Some(groups) = self.regex.captures(&path) else { continue };
            let picture = &mut collection.pictures[position];
            if let Some(label) = self.label_group.and_then(|number| groups.get(number)) {
                picture.label = Some((label.as_str().to_owned(), Origin::Pattern));
            }
            if let Some(writer) = groups.name("writer") {
                picture.add_cell(&ColumnName::WRITER, writer.as_str());
                collection.folders[picture.folder].writer_origin = Some(Origin::Pattern);
            }
            if let Some(word) = groups.name("split").filter(|word| !word.is_empty()) {
                let Some(split) = Split::from_name(word.as_str()) else {
                    refuse!(
                        "{0} finds the split “{1}” in {2}. A split must be named like train, val or test.",
                        OptionName::LabelPattern,
                        word.as_str(),
                        &path
                    );
                };
                picture.split = Some((split, Origin::Pattern));
            }
            has_found_any |= picture.has_label() || !self.gives_labels();
        }
        if !has_found_any {
            refuse!(
                "{0} finds nothing in the path of any image. One of the paths is {1}",
                OptionName::LabelPattern,
                collection.path_for_pattern(0)
            );
        }
        Ok(())
    }
}
