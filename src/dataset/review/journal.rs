//! Writes marks.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::file::{MarkLine, MarkWord, ReviewHeader, json_line};
use super::identity::{self, PATH_NAMES};
use super::load::Review;
use crate::dataset::marks::{Change, Mark};
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Error, Label, Result};
use crate::system::{Progress, save};

const RECORDS_PER_LINE: usize = 1024;

/// One window's review file, which is made at its first mark.
pub struct Journal {
    folder: PathBuf,
    file: Option<File>,
    /// The time of the latest mark that is known.
    latest_time: u64,
}

impl Journal {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, file: None, latest_time: 0 }
    }

    /// Makes later marks outrank those of `review`, even if the clock has been set back.
    pub fn follow(&mut self, review: &Review) {
        self.latest_time = self.latest_time.max(review.latest_time);
    }

    /// Returns once the change is on the disk.
    pub fn append(&mut self, dataset: &Dataset, change: &Change) -> Result<()> {
        self.latest_time = now().max(self.latest_time.saturating_add(1));
        encode(dataset, change, self.latest_time, |line| {
            self.write(&line).map_err(|error| Error::output(&self.folder, error))
        })?;
        match &self.file {
            Some(file) => file.sync_data().map_err(|error| Error::output(&self.folder, error)),
            None => Ok(()),
        }
    }

    /// After a failed write the file may end in half a line, so the next one starts a new file.
    fn write(&mut self, line: &[u8]) -> io::Result<()> {
        let mut file = match self.file.take() {
            Some(file) => file,
            None => self.create()?,
        };
        file.write_all(line)?;
        self.file = Some(file);
        Ok(())
    }

    fn create(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let prefix = format!("{}-", self.latest_time);
        let mut file = tempfile::Builder::new().prefix(&prefix).suffix(".jsonl").tempfile_in(&self.folder)?;
        file.write_all(&json_line(&ReviewHeader::CURRENT))?;
        Ok(file.keep()?.0)
    }
}

impl Review {
    /// Writes the marks of `dataset` to a new file, which a colleague can load.
    pub fn save(dataset: &Dataset, path: &Path) -> Result<()> {
        let mut text = json_line(&ReviewHeader::CURRENT);
        for change in dataset.marks().as_changes() {
            encode(dataset, &change, now(), |line| {
                text.extend(line);
                Ok(())
            })?;
        }
        save::new_file(path, |out| out.write_all(&text))
    }
}

/// Hands `write` each line as soon as it is made, because a large change takes long to read.
fn encode(
    dataset: &Dataset,
    change: &Change,
    time: u64,
    mut write: impl FnMut(Vec<u8>) -> Result<()>,
) -> Result<()> {
    let (mark, label) = match &change.mark {
        Some(Mark::Keep) => (MarkWord::Keep, None),
        Some(Mark::Reject) => (MarkWord::Reject, None),
        Some(Mark::Relabel(label)) => (MarkWord::Relabel, Some(label)),
        None => (MarkWord::Clear, None),
    };
    for ids in dataset.runs_by_part(&change.samples.to_vec()) {
        let part = dataset.part_of(ids[0]);
        let distinct_names = names_that_tell_from_copies(part, dataset);
        let file = last_names(&identity::full_path(part), distinct_names.unwrap_or(0).max(PATH_NAMES));
        let fingerprints = identity::fingerprints(dataset, ids, &Progress::default())?;
        for (ids, fingerprints) in ids.chunks(RECORDS_PER_LINE).zip(fingerprints.chunks(RECORDS_PER_LINE)) {
            write(json_line(&MarkLine {
                time,
                mark,
                label: label.map(Label::to_string),
                number: label.and_then(Label::as_number),
                file: file.clone(),
                file_id: identity::file_id(part).to_owned(),
                distinct_names,
                records: ids.iter().map(|&id| dataset.entry(id).record).collect(),
                fingerprints: fingerprints.to_vec(),
            }))?;
        }
    }
    Ok(())
}

/// How many last names of the part's path no copy of it shares; `None` if no copy is open.
fn names_that_tell_from_copies(part: &Part, dataset: &Dataset) -> Option<usize> {
    let path = identity::full_path(part);
    let is_copy =
        |other: &&Part| other.path() != part.path() && identity::file_id(other) == identity::file_id(part);
    let copies = dataset.parts().iter().filter(is_copy);
    copies.map(|copy| identity::shared_names(&path, &identity::full_path(copy)) + 1).max()
}

fn last_names(path: &str, count: usize) -> String {
    let names: Vec<_> = path.split('/').collect();
    names[names.len().saturating_sub(count)..].join("/")
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
