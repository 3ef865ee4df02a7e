//! Reads review files, and puts each mark on its sample if that is still the same.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::file::{MarkLine, MarkWord, ReviewFile};
use super::identity::{self, PATH_NAMES};
use crate::dataset::marks::{Change, Marks};
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Error, Message, Result, SampleId, SampleSet, msg, some_of};
use crate::system::Progress;

/// The marks that some review files hold for one dataset.
#[derive(Default)]
pub struct Review {
    /// Give them to [`Dataset::with_marks`].
    pub marks: Marks,
    /// Files that are damaged or newer, whose marks may be missing here.
    pub problems: Vec<Message>,
    /// Marks that were not applied, for reasons that need no repair.
    pub notices: Vec<Message>,
    pub(super) latest_time: u64,
}

/// What one line says about one sample.
#[derive(Clone, Copy)]
struct Claim {
    sample: SampleId,
    /// What the sample looked like then.
    fingerprint: u32,
    /// The line's position among all lines, oldest first.
    line: u32,
}

impl Review {
    /// Reads a review file, or a folder of them.
    pub fn load(dataset: &Dataset, path: &Path, progress: &Progress) -> Result<Self> {
        let mut review = Self::default();
        let mut lines = Vec::new();
        if path.is_dir() {
            for file in review_files_in(path)? {
                match review.read_lines(&file) {
                    Ok(more) => lines.extend(more),
                    Err(error) => review.problems.push(error.message()),
                }
            }
        } else {
            lines = review.read_lines(path)?;
        }
        lines.sort_by_key(|line| line.time);
        if let Some(last) = lines.last() {
            review.latest_time = last.time;
            review.apply(&lines, dataset, progress)?;
        }
        Ok(review)
    }

    fn read_lines(&mut self, path: &Path) -> Result<Vec<MarkLine>> {
        let file = ReviewFile::read(path)?;
        if file.is_cut {
            self.notices.push(msg!("{0}: its last mark is cut short, and was not applied.", path));
        }
        if !file.damaged_lines.is_empty() {
            let numbers = some_of(file.damaged_lines);
            self.problems.push(msg!(
                "{0}: these lines are damaged, and were not applied: {1}",
                path,
                numbers
            ));
        }
        Ok(file.lines)
    }

    fn apply(&mut self, lines: &[MarkLine], dataset: &Dataset, progress: &Progress) -> Result<()> {
        let mut changed_files = BTreeSet::new();
        let mut claims = claims_in(lines, dataset, &mut changed_files);
        // Only the latest line on a sample counts, and a mark that was taken away needs no reading.
        claims.sort_unstable_by_key(|claim| (claim.sample, claim.fingerprint, Reverse(claim.line)));
        claims.dedup_by_key(|claim| (claim.sample, claim.fingerprint));
        claims.retain(|claim| lines[claim.line as usize].mark != MarkWord::Clear);

        let by_sample = || claims.chunk_by(|a, b| a.sample == b.sample);
        let ids: Vec<_> = by_sample().map(|claims| claims[0].sample).collect();
        progress.begin(msg!("Loading review marks"), ids.len() as u64);
        let fingerprints_today = identity::fingerprints(dataset, &ids, progress)?;
        let mut samples_by_line: BTreeMap<u32, SampleSet> = BTreeMap::new();
        for (claims, today) in by_sample().zip(fingerprints_today) {
            if let Some(claim) = claims.iter().find(|claim| claim.fingerprint == today) {
                samples_by_line.entry(claim.line).or_default().insert(claim.sample);
            } else {
                changed_files.insert(&lines[claims[0].line as usize].file);
            }
        }
        for (line, samples) in samples_by_line {
            self.marks.apply(&Change { samples, mark: lines[line as usize].to_mark(dataset) });
        }
        if !changed_files.is_empty() {
            self.notices.push(msg!(
                "Some marks were not applied, because these files have changed: {0}",
                some_of(changed_files)
            ));
        }
        Ok(())
    }
}

fn review_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|error| Error::input(folder, error))?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|suffix| suffix == "jsonl"));
    files.sort();
    Ok(files)
}

/// Finds the sample for each record of each line. Files that lack theirs go into `changed_files`.
fn claims_in<'a>(
    lines: &'a [MarkLine],
    dataset: &Dataset,
    changed_files: &mut BTreeSet<&'a String>,
) -> Vec<Claim> {
    let parts = PartsById::new(dataset);
    let mut claims = Vec::new();
    for (position, line) in (0..).zip(lines) {
        let part = parts.find(line);
        if part.is_none() && !parts.has_path_of(line) {
            continue;
        }
        for (&record, &fingerprint) in line.records.iter().zip(&line.fingerprints) {
            if let Some(part) = part
                && let Some(sample) = dataset.find_record(part, record)
                && dataset.entry(sample).is_sample()
            {
                claims.push(Claim { sample, fingerprint, line: position });
            } else if line.mark != MarkWord::Clear {
                changed_files.insert(&line.file);
            }
        }
    }
    claims
}

/// The open parts and their full paths. Copies of one file share an id.
struct PartsById<'a>(FxHashMap<&'a str, Vec<(&'a Part, String)>>);

impl<'a> PartsById<'a> {
    fn new(dataset: &'a Dataset) -> Self {
        let mut parts: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for part in dataset.parts() {
            parts.entry(identity::file_id(part)).or_default().push((part, identity::full_path(part)));
        }
        Self(parts)
    }

    /// Among copies, the one whose path is most like the line's, and the first of those.
    fn find(&self, line: &MarkLine) -> Option<&'a Part> {
        let copies = self.0.get(line.file_id.as_str())?;
        let (part, path) =
            copies.iter().min_by_key(|(_, path)| Reverse(identity::shared_names(path, &line.file)))?;
        (identity::shared_names(path, &line.file) >= line.distinct_names.unwrap_or(0)).then_some(part)
    }

    /// Whether a file lies where the line's file did.
    fn has_path_of(&self, line: &MarkLine) -> bool {
        let names = line.file.split('/').count().max(PATH_NAMES);
        self.0.values().flatten().any(|(_, path)| identity::shared_names(path, &line.file) >= names)
    }
}
