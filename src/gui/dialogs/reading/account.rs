//! All that the sheet says about one reading of the files. It is worked out off the drawing thread.

use crate::dataset::{Dataset, PartSet};
use crate::format::LabelChoices;
use crate::model::{Finding, Label, Message, OptionName, Topic};

/// Later findings would point to the same options.
const SEARCHED_FINDINGS: usize = 200;

pub struct ReadingAccount {
    pub dataset: Dataset,
    pub sets: Vec<PartSet>,
    /// What the user has to decide, and the first fault that an option may mend.
    pub cautions: Vec<Message>,
    pub has_questions: bool,
    pub class_count: usize,
    pub unlabelled_count: usize,
    /// The options that notes and findings point to.
    pub suggested: Vec<OptionName>,
}

impl ReadingAccount {
    pub fn of(dataset: Dataset) -> Self {
        let mut cautions = dataset.open_questions();
        let has_questions = !cautions.is_empty();
        let findings = || dataset.findings().take(SEARCHED_FINDINGS);
        let is_about_reading =
            |finding: &&Finding| !dataset.has_records() || !finding.message.options().is_empty();
        if let Some(cause) = findings().find(is_about_reading).map(Finding::located)
            && !cautions.contains(&cause)
        {
            cautions.push(cause);
        }
        let messages = findings().map(|finding| &finding.message).chain(dataset.notes());
        Self {
            sets: dataset.sets(),
            cautions,
            has_questions,
            class_count: dataset.classes().all().len(),
            unlabelled_count: dataset.samples().filter(|&id| *dataset.label(id) == Label::Absent).count(),
            suggested: messages.flat_map(Message::options).collect(),
            dataset,
        }
    }

    /// The other ways to label a set, if it is one of pictures.
    pub fn label_choices(&self, set: usize) -> Option<&LabelChoices> {
        self.dataset.part(self.sets.get(set)?.parts[0]).label_choices()
    }

    pub fn origin(&self, set: usize, topic: Topic) -> Option<&Message> {
        let origins = &self.sets.get(set)?.origins;
        origins.iter().find(|(other, _)| *other == topic).map(|(_, origin)| origin)
    }

    /// Whether an option could change how a set is read. With no set at all, any might.
    pub fn can_use(&self, set: usize, option: OptionName) -> bool {
        let Some(part) = self.sets.get(set).map(|set| self.dataset.part(set.parts[0])) else { return true };
        let (is_pictures, has_numbers) = (part.label_choices().is_some(), part.may_have_numbered_classes());
        let is_array = !is_pictures && part.can_be_transposed();
        self.suggested.contains(&option)
            || match option {
                OptionName::LabelPattern | OptionName::LabelKind => is_pictures,
                OptionName::LabelFile => is_pictures || is_array,
                OptionName::LabelColumn => {
                    is_array || part.label_choices().is_some_and(|choices| !choices.columns.is_empty())
                }
                OptionName::ClassNames => has_numbers,
                OptionName::Shape => has_numbers && !is_pictures,
                OptionName::Orientation => is_array,
                OptionName::NoSplits => self.origin(set, Topic::Split).is_some(),
                OptionName::NoWriters => self.origin(set, Topic::Writers).is_some(),
                OptionName::NumberedClasses => !self.dataset.sets_sharing_numbers().is_empty(),
                _ => true,
            }
    }
}
