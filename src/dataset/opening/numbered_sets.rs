//! Finds the different sets among the parts that have numbered classes without names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dataset::index::Index;
use crate::dataset::part::Part;
use crate::dataset::set_key::{SetKey, names_in};
use crate::format::export_layout::SUMMARY_FILE;
use crate::format::{NamesFolder, PartPlan};
use crate::model::{Label, Split, limits};
use crate::source::Listing;

/// An export's files lie at most this many folders below its summary.
const EXPORT_DEPTH: usize = 2;

/// For each folder that belongs to one of Glyphscope's exports, the paths that it was made from.
pub type ExportSources = FxHashMap<PathBuf, Vec<PathBuf>>;

/// Parts in which a number means one class.
pub struct NumberedSet {
    /// That of its first part.
    pub place: NamesFolder,
    /// Positions among the index's parts.
    pub parts: Vec<usize>,
    pub numbers: BTreeSet<i64>,
    key: SetKey,
    splits: BTreeSet<Option<Split>>,
}

/// Reads nothing if all plans are of one set.
pub fn export_sources(plans: &[PartPlan], listing: &Listing) -> ExportSources {
    let places = || plans.iter().filter_map(|plan| plan.names_folder.as_ref());
    let folders: FxHashSet<&Path> = places().map(|place| place.path.as_path()).collect();
    let mut sources = ExportSources::default();
    if folders.len() < 2 {
        return sources;
    }
    for folder in folders {
        let mut nearby = folder.ancestors().take(EXPORT_DEPTH + 1);
        if let Some(paths) = nearby.find_map(|folder| sources_in_summary(folder, listing)) {
            sources.insert(folder.to_owned(), paths);
        }
    }
    sources
}

fn sources_in_summary(folder: &Path, listing: &Listing) -> Option<Vec<PathBuf>> {
    #[derive(serde::Deserialize)]
    struct Summary {
        sources: Vec<PathBuf>,
    }
    let file = listing.files_in(folder, |name| name == SUMMARY_FILE).pop()?;
    let summary: Summary = serde_json::from_str(&file.read_text(None, limits::TEXT_FILE_BYTES).ok()?).ok()?;
    Some(summary.sources)
}

/// The number of a class that has no name. Negative numbers mean "unknown" in every set.
pub fn bare_number(label: &Label) -> Option<i64> {
    match *label {
        Label::Number { number: number @ 0.., name: None } => Some(number),
        _ => None,
    }
}

/// What to do with `a/train-images…` and `b/t10k-images…`, which may be two halves of one set.
#[derive(Clone, Copy, PartialEq)]
pub enum Halves {
    Joined,
    Apart,
}

/// Gives nothing, and takes no pass over the samples, where the names show only one set.
pub fn find(index: &Index, exports: &ExportSources, halves: Halves) -> Vec<NumberedSet> {
    let mut by_name = by_name(index);
    if by_name.len() < 2 {
        return Vec::new();
    }
    for set in &mut by_name {
        set.numbers = set.parts.iter().flat_map(|&part| numbers_in(index, &index.parts[part])).collect();
    }
    by_name.retain(|set| !set.numbers.is_empty());

    let sources_of = |set: &NumberedSet| exports.get(&set.place.path);
    // Exports go last, so that each finds the set that it was made from.
    by_name.sort_by_key(|set| sources_of(set).is_some());
    let mut sets: Vec<NumberedSet> = Vec::new();
    for set in by_name {
        let same = match sources_of(&set) {
            Some(sources) => sets
                .iter()
                .position(|other| sources_of(other) == Some(sources))
                .or_else(|| only_set_among(sources, &sets, index)),
            None if halves == Halves::Joined => sets.iter().position(|other| other.is_other_split_of(&set)),
            None => None,
        };
        match same {
            Some(position) => sets[position].take_in(set),
            None => sets.push(set),
        }
    }
    sets
}

fn by_name(index: &Index) -> Vec<NumberedSet> {
    let mut positions = FxHashMap::default();
    let mut sets: Vec<NumberedSet> = Vec::new();
    for (part_position, part) in index.parts.iter().enumerate() {
        let Some(place) = &part.plan.names_folder else { continue };
        let key = SetKey::of(place);
        let position = *positions.entry(key.clone()).or_insert(sets.len());
        if position == sets.len() {
            let (numbers, splits) = Default::default();
            sets.push(NumberedSet { place: place.clone(), parts: Vec::new(), numbers, key, splits });
        }
        sets[position].parts.push(part_position);
        sets[position].splits.insert(part.split());
    }
    sets
}

fn numbers_in(index: &Index, part: &Part) -> Vec<i64> {
    let classes: FxHashSet<_> =
        part.entries.iter().map(|id| index.entries.get(id.index()).stored_class()).collect();
    classes.into_iter().filter_map(|class| bare_number(&index.classes.as_slice()[class.index()])).collect()
}

/// The set that an export was made from. Either may have moved, so only a source's last name counts.
fn only_set_among(sources: &[PathBuf], sets: &[NumberedSet], index: &Index) -> Option<usize> {
    let source_names: Vec<_> = sources.iter().filter_map(|source| source.file_name()?.to_str()).collect();
    let is_source = |&part: &usize| {
        names_in(index.parts[part].path()).iter().any(|name| source_names.contains(&name.as_str()))
    };
    let mut matching = (0..sets.len()).filter(|&position| sets[position].parts.iter().any(is_source));
    let first = matching.next()?;
    if matching.next().is_none() { Some(first) } else { None }
}

impl NumberedSet {
    fn is_other_split_of(&self, other: &Self) -> bool {
        let all_have_splits = !self.splits.contains(&None) && !other.splits.contains(&None);
        self.key.file_words == other.key.file_words
            && all_have_splits
            && self.splits.is_disjoint(&other.splits)
    }

    fn take_in(&mut self, other: Self) {
        self.parts.extend(other.parts);
        self.numbers.extend(other.numbers);
        self.splits.extend(other.splits);
    }
}
