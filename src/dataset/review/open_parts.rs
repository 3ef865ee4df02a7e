//! Which of the open parts a line may be about. Its marks then show whether it is.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::file::MarkLine;
use super::identity::{self, PATH_NAMES};
use super::version_1_folders::misread_path;
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::format::export_layout::SUMMARY_FILE;
use crate::model::{Message, PartId, Split, msg};

/// How many parts are tried that have only a name in common with a line.
const MOST_NAMESAKES: usize = 4;

struct OpenPart<'a> {
    id: PartId,
    part: &'a Part,
    file_id: &'a str,
    path_id: String,
    /// Its path, and how version 1 may have read it.
    paths: [String; 2],
    is_folder: bool,
}

/// A part that has something in common with a line's file.
pub struct Candidate {
    pub part: PartId,
    has_same_place: bool,
    has_all_names: bool,
    has_same_start: bool,
    /// A version-1 line does not know its file's place, so its three names stand for it.
    is_for_version_1: bool,
    shared_names: usize,
    /// A GNT export starts as its source does and has its name, but lacks the rejected samples.
    is_exported_file: bool,
}

impl Candidate {
    /// Whether it is the line's file, given how many of that file's marks have found their samples in it.
    /// Only then is it said to have changed.
    pub fn is_same_file(&self, found: usize, total: usize) -> bool {
        if self.has_same_place
            || self.has_all_names && (self.is_for_version_1 || self.has_same_start || found > 0)
        {
            return true;
        }
        !self.is_exported_file && (self.has_same_start && self.shared_names > 0 || found * 2 >= total)
    }

    /// Whether the marks that have found a sample in it are applied.
    pub fn takes_marks(&self, found: usize, total: usize) -> bool {
        found > 0 && (self.has_same_start || self.is_same_file(found, total))
    }
}

#[derive(Default)]
pub struct OpenParts<'a> {
    parts: Vec<OpenPart<'a>>,
    /// These hold positions in `parts`.
    by_path_id: FxHashMap<String, Vec<usize>>,
    by_file_id: FxHashMap<&'a str, Vec<usize>>,
    /// Under the last one, two and three names of each path.
    by_last_names: FxHashMap<String, Vec<usize>>,
    /// The parts that could not be read.
    pub problems: Vec<Message>,
}

impl<'a> OpenParts<'a> {
    pub fn new(dataset: &'a Dataset) -> Self {
        let mut open = Self::default();
        for (position, part) in dataset.parts().iter().enumerate() {
            if !identity::is_main_part(dataset, part) {
                continue;
            }
            match identity::file_id(part) {
                Ok(file_id) => {
                    let path = identity::full_path(part);
                    open.add(OpenPart {
                        id: PartId::from_index(position),
                        part,
                        file_id,
                        path_id: identity::path_id(part),
                        paths: [misread_path(&path), path],
                        is_folder: identity::is_folder(dataset, part),
                    });
                }
                Err(_) if part.sample_count() == 0 => {}
                Err(error) => {
                    open.problems.push(msg!("Marks could not be matched to a file. {0}", error.message()))
                }
            }
        }
        open
    }

    fn add(&mut self, part: OpenPart<'a>) {
        let position = self.parts.len();
        self.by_path_id.entry(part.path_id.clone()).or_default().push(position);
        self.by_file_id.entry(part.file_id).or_default().push(position);
        for path in &part.paths {
            for count in 1..=PATH_NAMES {
                let namesakes =
                    self.by_last_names.entry(identity::last_names(path, count).to_owned()).or_default();
                if namesakes.last() != Some(&position) {
                    namesakes.push(position);
                }
            }
        }
        self.parts.push(part);
    }

    /// The likeliest first.
    pub fn candidates(&self, line: &MarkLine) -> Vec<Candidate> {
        let compare = |&position: &usize| self.parts[position].compared_with(line);
        let same_place = line.path_id.as_ref().and_then(|id| self.by_path_id.get(id));
        let mut candidates: Vec<_> = same_place.into_iter().flatten().filter_map(compare).collect();
        // Among copies, the one whose path is most like the line's, and the first of those.
        let same_start = self.by_file_id.get(line.file_id.as_str()).into_iter().flatten().filter_map(compare);
        candidates.extend(same_start.min_by_key(|candidate| Reverse(candidate.shared_names)));
        let namesakes = (1..=PATH_NAMES)
            .rev()
            .find_map(|count| self.by_last_names.get(identity::last_names(&line.file, count)));
        candidates.extend(namesakes.into_iter().flatten().filter_map(compare).take(MOST_NAMESAKES));

        candidates
            .sort_by_key(|it| (Reverse((it.has_same_place, it.has_all_names, it.has_same_start)), it.part));
        candidates.dedup_by_key(|candidate| candidate.part);
        candidates
    }
}

impl OpenPart<'_> {
    /// `None` if the line cannot be about it.
    fn compared_with(&self, line: &MarkLine) -> Option<Candidate> {
        let has_same_place = line.path_id.as_ref() == Some(&self.path_id);
        let has_same_start = line.file_id == self.file_id;
        let shared_names = self.paths.iter().map(|path| identity::shared_names(path, &line.file)).max()?;
        let is_other_kind = !line.is_version_1() && line.names.is_empty() == self.is_folder;
        let is_other_copy = shared_names < line.distinct_names.unwrap_or(0);
        let is_elsewhere = is_other_copy || !has_same_start && is_in_other_split(line, self.part);
        if is_other_kind || is_elsewhere && !has_same_place {
            return None;
        }
        let mut folders_above = self.part.path().ancestors().skip(1).take(2);
        Some(Candidate {
            part: self.id,
            has_same_place,
            has_all_names: shared_names >= line.file.split('/').count().max(PATH_NAMES),
            has_same_start,
            is_for_version_1: line.is_version_1(),
            shared_names,
            is_exported_file: !self.is_folder
                && folders_above.any(|folder| folder.join(SUMMARY_FILE).exists()),
        })
    }
}

/// `train/cat` may hold a copy of an image that was rejected in `test/cat`, and must not get its mark.
pub fn is_in_other_split(line: &MarkLine, part: &Part) -> bool {
    let split_of = |path: &str| {
        Split::from_names(&path.rsplit('/').take(PATH_NAMES).map(String::from).collect::<Vec<_>>())
    };
    matches!((split_of(&line.file), split_of(&identity::full_path(part))), (Some(then), Some(today)) if then != today)
}
