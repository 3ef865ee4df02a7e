//! Reads review files, and puts each mark on its sample.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::file::{MarkLine, MarkWord, ReviewFile};
use super::identity;
use super::new_labels::NewLabels;
use super::placing::{Placed, Unplaced, place_all};
use crate::dataset::marks::{Change, Mark, Marks};
use crate::dataset::snapshot::Dataset;
use crate::model::{Error, Message, Result, SampleSet, msg, some_of};
use crate::system::Progress;

/// The marks that some review files hold for one dataset.
#[derive(Default)]
pub struct Review {
    /// Give them to [`Dataset::with_marks`].
    pub marks: Marks,
    /// Files that are damaged, newer or unreadable, whose marks may be missing here.
    pub problems: Vec<Message>,
    /// Says which rejections and new labels are for this data, but found no sample in it.
    pub unmatched: Option<Message>,
    /// Marks that were not applied, and that no export would miss.
    pub notices: Vec<Message>,
    pub(super) latest_time: u64,
    pub(super) lines_that_forget: Vec<MarkLine>,
}

impl Review {
    /// Reads a review file, or a folder of them.
    pub fn load(dataset: &Dataset, path: &Path, progress: &Progress) -> Result<Self> {
        let mut review = Self::default();
        let mut lines = Vec::new();
        if path.is_dir() {
            for file in review_files_in(path)? {
                match ReviewFile::read(&file) {
                    Ok(read) => {
                        // In a window's own file, that is the mark which was being made at a crash.
                        review.notices.extend(cut_message(&read, &file));
                        review.problems.extend(damage_message(&read, &file));
                        lines.extend(read.lines);
                    }
                    Err(error) => review.problems.push(error.message()),
                }
            }
        } else {
            let read = ReviewFile::read(path)?;
            review.problems.extend(damage_message(&read, path));
            review.problems.extend(cut_message(&read, path));
            lines = read.lines;
        }
        lines.sort_by_key(|line| line.time);
        if let Some(last) = lines.last() {
            review.latest_time = last.time;
            review.apply(&lines, dataset, progress)?;
        }
        Ok(review)
    }

    /// Why an export with these marks may hold rejected samples or old labels. It should stop for these.
    pub fn gaps(&self) -> impl Iterator<Item = &Message> {
        self.problems.iter().chain(&self.unmatched)
    }

    fn apply(&mut self, lines: &[MarkLine], dataset: &Dataset, progress: &Progress) -> Result<()> {
        let mut placing = place_all(lines, dataset, progress)?;
        self.problems.append(&mut placing.problems);
        placing.placed.sort_unstable_by_key(|placed| (placed.claim.order, placed.sample));

        let mut new_labels = NewLabels::new(dataset);
        let mut by_mark: BTreeMap<Mark, SampleSet> = BTreeMap::new();
        for of_one_line in placing.placed.chunk_by(|a, b| a.claim.order == b.claim.order) {
            let Placed { claim, sample } = of_one_line[0];
            let mark = match claim.line.mark {
                MarkWord::Clear => continue,
                MarkWord::Keep => Mark::Keep,
                MarkWord::Reject => Mark::Reject,
                MarkWord::Relabel => {
                    let Some(label) = new_labels.meant_by(claim.line, dataset.part_of(sample)) else {
                        let part = dataset.part_id(sample);
                        for &Placed { claim, .. } in of_one_line {
                            placing.unplaced.push(Unplaced { claim, part, is_gone: false });
                        }
                        continue;
                    };
                    Mark::Relabel(label)
                }
            };
            by_mark.entry(mark).or_default().extend(of_one_line.iter().map(|placed| placed.sample));
        }
        for (mark, samples) in by_mark {
            for change in dataset.fitted_to_samples(Change { samples, mark: Some(mark) }) {
                self.marks.apply(&change);
            }
        }
        self.report(placing.unplaced, dataset);
        Ok(())
    }

    fn report(&mut self, mut unplaced: Vec<Unplaced>, dataset: &Dataset) {
        unplaced.sort_by_key(|unplaced| (unplaced.claim.order, unplaced.claim.position));
        for of_one_line in unplaced.chunk_by(|a, b| a.claim.order == b.claim.order) {
            let positions: Vec<_> =
                of_one_line.iter().map(|unplaced| unplaced.claim.position as usize).collect();
            self.lines_that_forget.push(of_one_line[0].claim.line.clearing(&positions));
        }
        let files = |unplaced: &[Unplaced]| {
            let parts: BTreeSet<_> = unplaced.iter().map(|unplaced| unplaced.part).collect();
            let path = |part| identity::full_path(dataset.part(part));
            some_of(
                parts
                    .into_iter()
                    .map(|part| identity::last_names(&path(part), identity::PATH_NAMES).to_owned()),
            )
        };
        let (harmless, missed): (Vec<_>, Vec<_>) = unplaced
            .into_iter()
            .partition(|unplaced| unplaced.is_gone || unplaced.claim.line.mark == MarkWord::Keep);
        if !missed.is_empty() {
            self.unmatched = Some(msg!(
                "{0 mark|marks} could not be applied, because these files have changed: {1}.",
                missed.len(),
                files(&missed)
            ));
        }
        if !harmless.is_empty() {
            self.notices.push(msg!(
                "{0 mark|marks} in {1} found no sample. No export needs them: their images were deleted, or only kept.",
                harmless.len(),
                files(&harmless)
            ));
        }
    }
}

fn cut_message(file: &ReviewFile, path: &Path) -> Option<Message> {
    file.is_cut.then(|| msg!("{0}: its last mark is cut short, and was not applied.", path))
}

fn damage_message(file: &ReviewFile, path: &Path) -> Option<Message> {
    if file.damaged_lines.is_empty() {
        return None;
    }
    Some(msg!("{0}: these lines are damaged, and were not applied: {1}", path, some_of(&file.damaged_lines)))
}

fn review_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let cannot_read = |error| Error::input(folder, error);
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(cannot_read)? {
        files.push(entry.map_err(cannot_read)?.path());
    }
    files.retain(|file| file.extension().is_some_and(|suffix| suffix == "jsonl"));
    files.sort();
    Ok(files)
}
