//! Writes marks. Every dataset here must have its stored labels, not a review's.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;

use super::line::{self, Action, Header, Line, PATH_NAMES, VERSION};
use super::{Change, Mark, Marks, Review};
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::label::Label;
use crate::progress::Progress;

const RECORDS_PER_LINE: usize = 1024;

/// One window's file, which is made at its first mark.
pub struct Journal {
    folder: PathBuf,
    file: Option<File>,
    latest: u64,
}

impl Journal {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, file: None, latest: 0 }
    }

    /// Makes later marks outrank those of `review`, even if the clock has been set back.
    pub fn follow(&mut self, review: &Review) {
        self.latest = self.latest.max(review.latest);
    }

    pub fn append(&mut self, dataset: &Dataset, change: &Change) -> Result<()> {
        self.latest = now().max(self.latest.saturating_add(1));
        encode(dataset, change, self.latest, |text| {
            self.write(&text).map_err(|error| Error::at(&self.folder, error))
        })?;
        self.file.iter().try_for_each(File::sync_data).map_err(|error| Error::at(&self.folder, error))
    }

    /// After a failed write the file may end in half a line, so the next one starts a new file.
    fn write(&mut self, text: &[u8]) -> std::io::Result<()> {
        let mut file = self.file.take().map_or_else(|| self.create(), Ok)?;
        file.write_all(text)?;
        self.file = Some(file);
        Ok(())
    }

    fn create(&self) -> std::io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let prefix = format!("{}-", self.latest);
        let mut file = tempfile::Builder::new().prefix(&prefix).suffix(".jsonl").tempfile_in(&self.folder)?;
        file.write_all(&json_line(&Header { glyphscope_review: VERSION }))?;
        Ok(file.keep()?.0)
    }
}

impl Review {
    /// Writes `marks` to a file that a colleague can load.
    pub fn save(dataset: &Dataset, marks: &Marks, path: &Path) -> Result<()> {
        let mut text = json_line(&Header { glyphscope_review: VERSION });
        for change in marks.as_changes() {
            encode(dataset, &change, now(), |line| {
                text.extend(line);
                Ok(())
            })?;
        }
        crate::save::new_file(path, &text)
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
        Some(Mark::Keep) => (Action::Keep, None),
        Some(Mark::Reject) => (Action::Reject, None),
        Some(Mark::Relabel(label)) => (Action::Relabel, Some(label)),
        None => (Action::Clear, None),
    };
    let ids: Vec<_> = change.samples.iter().collect();
    for ids in ids.chunk_by(|&a, b| dataset.part(a).entries.contains(b)) {
        let part = dataset.part(ids[0]);
        let (path, file_id) = (line::full_path(part), line::file_id(part));
        let copies = dataset
            .parts()
            .iter()
            .filter(|other| other.path() != part.path() && line::file_id(other) == file_id);
        let distinct_names = copies.map(|copy| line::shared_names(&path, &line::full_path(copy)) + 1).max();
        let names: Vec<_> = path.split('/').collect();
        let file = names[names.len().saturating_sub(distinct_names.unwrap_or(0).max(PATH_NAMES))..].join("/");
        let fingerprints = line::fingerprints(dataset, ids, &Progress::default())?;
        for (ids, fingerprints) in ids.chunks(RECORDS_PER_LINE).zip(fingerprints.chunks(RECORDS_PER_LINE)) {
            write(json_line(&Line {
                time,
                mark,
                label: label.map(Label::to_string),
                number: label.and_then(Label::as_number),
                file: file.clone(),
                file_id: file_id.to_owned(),
                distinct_names,
                records: ids.iter().map(|&id| dataset.entry(id).record).collect(),
                fingerprints: fingerprints.to_vec(),
            }))?;
        }
    }
    Ok(())
}

fn json_line(line: &impl Serialize) -> Vec<u8> {
    let mut text = serde_json::to_vec(line).expect("a line has only strings and numbers");
    text.push(b'\n');
    text
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
