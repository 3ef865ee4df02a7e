//! How a dataset was read, set by set, and what the user has yet to decide about it.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::part::Part;
use super::set_key::{self, SetKey};
use super::snapshot::Dataset;
use crate::format::NamesFolder;
use crate::model::{Finding, Label, Message, OptionName, PartId, Topic, msg};

/// A set may have thousands of parts, each with a label file of its own.
const NAMED_ORIGINS: usize = 2;
/// Those about further files would say the same.
const MOST_QUESTIONS: usize = 3;

/// Parts that belong together and were read alike, such as MNIST's two pairs or all of HWDB's files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PartSet {
    /// A short name that tells it from the dataset's other sets.
    pub name: String,
    /// The format's name in reports.
    pub format: &'static str,
    /// Its parts, in file order. There is at least one.
    pub parts: Vec<PartId>,
    /// How many images they have.
    pub sample_count: usize,
    /// For each topic that was decided, where it came from, as a phrase that can follow "from".
    pub origins: Vec<(Topic, Message)>,
}

/// What the parts of one set share.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Belonging<'a> {
    Named(SetKey),
    /// Characters mean the same in every folder, and pictures have folders for classes. Such parts
    /// go by the path that they were opened by.
    OpenedBy(&'a Path),
}

impl PartSet {
    /// `10,000 samples in 2 files (idx)`.
    pub fn size(&self) -> Message {
        msg!("{0 sample|samples} in {1 file|files} ({2})", self.sample_count, self.parts.len(), self.format)
    }
}

impl Dataset {
    /// The parts, grouped into sets, in file order. It takes a pass over the parts.
    pub fn sets(&self) -> Vec<PartSet> {
        let mut positions = FxHashMap::default();
        let mut groups: Vec<(NamesFolder, Vec<PartId>)> = Vec::new();
        for (id, part) in (0..).map(PartId::from_index).zip(self.parts()) {
            let (belonging, place) = self.belonging_of(part);
            let position = *positions.entry((part.format(), belonging)).or_insert(groups.len());
            if position == groups.len() {
                groups.push((place, Vec::new()));
            }
            groups[position].1.push(id);
        }
        let places: Vec<&NamesFolder> = groups.iter().map(|(place, _)| place).collect();
        let names = set_key::distinct_names(&places);
        names.into_iter().zip(groups).map(|(name, (_, parts))| self.set_of(name, parts)).collect()
    }

    /// Also gives the place that the set is named after.
    fn belonging_of<'a>(&'a self, part: &'a Part) -> (Belonging<'a>, NamesFolder) {
        if let (Some(folder), None) = (&part.plan.names_folder, part.label_choices()) {
            return (Belonging::Named(SetKey::of(folder)), folder.clone());
        }
        let source = self.sources().iter().find(|source| part.path().starts_with(source));
        let path = match source {
            // Files that were opened one by one go by their folder.
            Some(source) if source == part.path() && part.label_choices().is_none() => source.parent(),
            Some(source) => Some(source.as_path()),
            None => part.path().parent(),
        };
        let path = path.unwrap_or(part.path());
        (Belonging::OpenedBy(path), NamesFolder::new(path.to_owned()))
    }

    fn set_of(&self, name: String, ids: Vec<PartId>) -> PartSet {
        let parts: Vec<&Part> = ids.iter().map(|&id| self.part(id)).collect();
        PartSet {
            name,
            format: parts[0].format(),
            sample_count: parts.iter().map(|part| part.sample_count()).sum(),
            origins: Topic::ALL
                .into_iter()
                .filter_map(|topic| Some((topic, origins(&parts, topic)?)))
                .collect(),
            parts: ids,
        }
    }

    /// The names of the sets that have classes with the same numbers and no names, if there are such.
    /// [`ReadingOptions::numbered_classes`](crate::ReadingOptions::numbered_classes) says what is
    /// done with them.
    pub fn sets_sharing_numbers(&self) -> &[String] {
        &self.index.sets_sharing_numbers
    }

    /// What only the user can settle: labels that went unused or are unclear, and classes of different
    /// sets that have the same numbers.
    pub fn open_questions(&self) -> Vec<Message> {
        let has_unlabelled = self.classes().id(&Label::Absent).is_some();
        let mut unused = self.unused_labels();
        // While no sample lacks a label, there is nothing to decide unless an option is offered.
        unused.retain(|finding| has_unlabelled || !finding.message.options().is_empty());
        let mut questions: Vec<Message> =
            unused.into_iter().take(MOST_QUESTIONS).map(Finding::located).collect();
        for note in self.notes() {
            let options = note.options();
            let offers_labels = has_unlabelled && options.contains(&OptionName::LabelPattern);
            if offers_labels || options.contains(&OptionName::NumberedClasses) {
                questions.push(note.clone());
            }
        }
        questions
    }
}

/// The first few different origins among `parts`, and how many parts have another or none.
fn origins(parts: &[&Part], topic: Topic) -> Option<Message> {
    let mut named: Vec<&Message> = Vec::new();
    let (mut with_other, mut with_none) = (0usize, 0usize);
    for part in parts {
        match part.origin_of(topic) {
            None => with_none += 1,
            Some(origin) if named.contains(&origin) => {}
            Some(origin) if named.len() < NAMED_ORIGINS => named.push(origin),
            Some(_) => with_other += 1,
        }
    }
    let mut phrase = named.into_iter().cloned().reduce(|first, next| msg!("{0} and {1}", first, next))?;
    if with_other > 0 {
        phrase = msg!("{0}, and others for {1 more file|more files}", phrase, with_other);
    }
    if with_none > 0 {
        phrase = msg!("{0}; {1 file has|files have} none", phrase, with_none);
    }
    Some(phrase)
}
