//! Writes marks.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::encode::encode;
use super::file::{ReviewHeader, json_line};
use super::load::Review;
use super::lookup::Lookup;
use crate::dataset::marks::Change;
use crate::dataset::revision::Revision;
use crate::dataset::snapshot::Dataset;
use crate::model::{Error, Result};
use crate::system::save;

/// One window's review file, which is made at its first mark.
pub struct Journal {
    folder: PathBuf,
    file: Option<File>,
    /// The time of the latest mark that is known.
    latest_time: u64,
    /// What earlier marks have read, with the revision of the index that it is about.
    lookup: Option<(Revision, Lookup)>,
}

impl Journal {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, file: None, latest_time: 0, lookup: None }
    }

    /// Makes later marks outrank those of `review`, even if the clock has been set back.
    pub fn follow(&mut self, review: &Review) {
        self.latest_time = self.latest_time.max(review.latest_time);
    }

    /// Returns once the change is on the disk.
    pub fn append(&mut self, dataset: &Dataset, change: &Change) -> Result<()> {
        let time = self.next_time();
        let index = dataset.revisions().index;
        let mut lookup = match self.lookup.take() {
            Some((revision, lookup)) if revision == index => lookup,
            _ => Lookup::default(),
        };
        encode(dataset, &mut lookup, change, time, |line| {
            self.write(&json_line(line)).map_err(|error| Error::output(&self.folder, error))
        })?;
        self.lookup = Some((index, lookup));
        self.sync()
    }

    /// Takes away the marks of `review` that found no sample, so that no later loading meets them.
    pub fn forget_unmatched(&mut self, review: &Review) -> Result<()> {
        self.follow(review);
        let time = self.next_time();
        for mut line in review.lines_that_forget.iter().cloned() {
            line.time = time;
            self.write(&json_line(&line)).map_err(|error| Error::output(&self.folder, error))?;
        }
        self.sync()
    }

    fn next_time(&mut self) -> u64 {
        self.latest_time = now().max(self.latest_time.saturating_add(1));
        self.latest_time
    }

    fn sync(&self) -> Result<()> {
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
        let mut lookup = Lookup::default();
        for change in dataset.marks().as_changes() {
            encode(dataset, &mut lookup, &change, now(), |line| {
                text.extend(json_line(line));
                Ok(())
            })?;
        }
        save::new_file(path, |out| out.write_all(&text))
    }
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
