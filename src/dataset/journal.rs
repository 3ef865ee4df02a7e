//! Review marks on disk, as JSON Lines. `docs/review.md` describes the format.
//!
//! Each window appends to a file of its own and reads everyone's. So no window can erase another's
//! marks, and no file is ever rewritten.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Change, Dataset, Mark, Marks, Part};
use crate::error::{Error, Result};
use crate::label::Label;
use crate::message::{Message, msg};
use crate::progress::Progress;
use crate::sample::SampleId;
use crate::source::Input;

const VERSION: u32 = 1;
/// Up to this many samples get a line each; more share lines of this many.
const LINE_SAMPLES: usize = 256;

#[derive(Serialize, Deserialize)]
struct Header {
    glyphscope_review: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Keep,
    Reject,
    Relabel,
    Clear,
}

#[derive(Serialize, Deserialize)]
struct Line {
    time: u64,
    mark: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    number: Option<i64>,
    file: String,
    file_id: String,
    records: Vec<u32>,
    digest: String,
}

/// Recognises a file by its first unpacked bytes, wherever it lies and however it is packed.
fn file_id(part: &Part) -> String {
    let source = part.plan.source.joined_files().next().map_or(&part.plan.source, |(first, ..)| first);
    format!("{:016x}", xxh3_64(Input::new(source).bytes(0, 4096)))
}

/// What each of some samples looks like: its pixels and its stored label.
struct Fingerprints {
    ids: Vec<SampleId>,
    values: Vec<u64>,
}

impl Fingerprints {
    fn read(dataset: &Dataset, samples: &RoaringBitmap, progress: &Progress) -> Result<Self> {
        let ids: Vec<_> = samples.iter().collect();
        let mut values = vec![0; ids.len()];
        dataset.read_each(&ids, &mut values, progress, |id, image, value| {
            // A class's name may change with the files beside it; its number does not.
            let label = dataset.label(id);
            let stored = label.as_number().map_or_else(|| label.to_string(), |number| number.to_string());
            *value = xxh3_64_with_seed(stored.as_bytes(), image.map_or(0, |image| image.digest() as u64));
        })?;
        Ok(Self { ids, values })
    }

    fn digest(&self, samples: &[SampleId]) -> String {
        let values =
            samples.iter().filter_map(|id| self.ids.binary_search(id).ok()).map(|index| self.values[index]);
        format!("{:016x}", xxh3_64(&values.flat_map(u64::to_le_bytes).collect::<Vec<_>>()))
    }
}

/// `changes` as lines of a review file. `dataset` must have the stored labels.
fn encode(dataset: &Dataset, changes: &[Change], time: u64) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for Change { samples, mark } in changes {
        let fingerprints = Fingerprints::read(dataset, samples, &Progress::default())?;
        let (mark, label) = match mark {
            Some(Mark::Keep) => (Action::Keep, None),
            Some(Mark::Reject) => (Action::Reject, None),
            Some(Mark::Relabel(label)) => (Action::Relabel, Some(label)),
            None => (Action::Clear, None),
        };
        let per_line = if fingerprints.ids.len() <= LINE_SAMPLES { 1 } else { LINE_SAMPLES };
        for of_part in fingerprints.ids.chunk_by(|&a, b| dataset.part(a).entries.contains(b)) {
            let part = dataset.part(of_part[0]);
            let (file, file_id) = (short_path(part), file_id(part));
            for ids in of_part.chunks(per_line) {
                let line = Line {
                    time,
                    mark,
                    label: label.map(Label::to_string),
                    number: label.and_then(Label::as_number),
                    file: file.clone(),
                    file_id: file_id.clone(),
                    records: ids.iter().map(|&id| dataset.entry(id).record).collect(),
                    digest: fingerprints.digest(ids),
                };
                push_line(&mut text, &line);
            }
        }
    }
    Ok(text)
}

/// The last few names of a part's path: enough to tell copies apart, and little to give away.
fn short_path(part: &Part) -> String {
    let path = std::path::absolute(part.path()).unwrap_or_else(|_| part.path().to_owned());
    let mut names: Vec<_> = path.iter().rev().take(3).map(|name| name.to_string_lossy()).collect();
    names.reverse();
    names.join("/")
}

fn push_line(text: &mut Vec<u8>, line: &impl Serialize) {
    serde_json::to_writer(&mut *text, line).expect("a line has only strings and numbers");
    text.push(b'\n');
}

fn header() -> Vec<u8> {
    let mut text = Vec::new();
    push_line(&mut text, &Header { glyphscope_review: VERSION });
    text
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}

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

    pub fn append(&mut self, dataset: &Dataset, changes: &[Change]) -> Result<()> {
        self.latest = now().max(self.latest.saturating_add(1));
        let text = encode(dataset, changes, self.latest)?;
        // After a failed write the file may end in half a line, so the next try starts a new one.
        let written = self.file.take().map_or_else(|| self.create(), Ok).and_then(|mut file| {
            file.write_all(&text)?;
            file.sync_data()?;
            Ok(file)
        });
        self.file = Some(written.map_err(|error| Error::at(&self.folder, error))?);
        Ok(())
    }

    fn create(&self) -> std::io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let prefix = format!("{}-", self.latest);
        let mut file = tempfile::Builder::new().prefix(&prefix).suffix(".jsonl").tempfile_in(&self.folder)?;
        file.write_all(&header())?;
        Ok(file.keep()?.0)
    }
}

/// The marks that some review files hold for one dataset.
#[derive(Default)]
pub struct Review {
    pub marks: Marks,
    /// Files that are damaged or newer, whose marks may be missing here.
    pub problems: Vec<Message>,
    /// Marks that were not applied, for reasons that need no repair.
    pub notices: Vec<Message>,
    latest: u64,
}

impl Review {
    /// Writes `marks` to a file that a colleague can load.
    pub fn save(dataset: &Dataset, marks: &Marks, path: &Path) -> Result<()> {
        crate::save::new_file(path, &[header(), encode(dataset, &marks.as_changes(), now())?].concat())
    }

    /// Reads a review file, or a folder of them. `dataset` must have the stored labels.
    pub fn load(dataset: &Dataset, path: &Path, progress: &Progress) -> Result<Self> {
        let mut review = Self::default();
        let mut lines = Vec::new();
        if path.is_dir() {
            let files =
                fs::read_dir(path).map_err(|error| Error::at(path, error))?.flatten().map(|file| file.path());
            let mut files: Vec<_> =
                files.filter(|file| file.extension().is_some_and(|suffix| suffix == "jsonl")).collect();
            files.sort();
            for file in files {
                let problem = review.read_file(&file, &mut lines).err();
                review.problems.extend(problem.map(Error::into_message));
            }
        } else {
            review.read_file(path, &mut lines)?;
        }
        lines.sort_by_key(|line| line.time);
        review.latest = lines.last().map_or(0, |line| line.time);
        if !lines.is_empty() {
            review.attach(dataset, &lines, progress)?;
        }
        Ok(review)
    }

    fn read_file(&mut self, path: &Path, lines: &mut Vec<Line>) -> Result<()> {
        let mut file = BufReader::new(File::open(path).map_err(|error| Error::at(path, error))?);
        let (mut text, mut has_header, mut damaged) = (Vec::new(), false, Vec::new());
        for number in 1u64.. {
            text.clear();
            if file.read_until(b'\n', &mut text).map_err(|error| Error::at(path, error))? == 0 {
                break;
            }
            let json = encoding_rs::UTF_8.decode_with_bom_removal(&text).0;
            if json.trim().is_empty() {
                continue;
            }
            match (serde_json::from_str::<Line>(&json), has_header) {
                (Ok(line), true) if !matches!(line.mark, Action::Relabel) || line.label.is_some() => {
                    lines.push(line)
                }
                _ => match serde_json::from_str::<Header>(&json) {
                    Ok(header) if header.glyphscope_review <= VERSION => has_header = true,
                    Ok(_) => {
                        return Err(Error::at(
                            path,
                            msg!("A newer Glyphscope wrote this review. Upgrade to read it."),
                        ));
                    }
                    Err(_) if !has_header => {
                        return Err(Error::at(
                            path,
                            msg!("It is not a Glyphscope review, or its first line is damaged."),
                        ));
                    }
                    Err(_) if !text.ends_with(b"\n") => {
                        self.notices.push(msg!("{0}: its last mark is cut short, and was not applied.", path))
                    }
                    Err(_) => damaged.push(number),
                },
            }
        }
        if !damaged.is_empty() {
            self.problems.push(msg!(
                "{0}: these lines are damaged, and were not applied: {1}",
                path,
                crate::message::some_of(damaged)
            ));
        }
        Ok(())
    }

    /// Applies each line whose samples are still exactly the ones that were marked.
    fn attach(&mut self, dataset: &Dataset, lines: &[Line], progress: &Progress) -> Result<()> {
        let mut parts: FxHashMap<String, Vec<(&Part, String)>> = FxHashMap::default();
        dataset
            .parts()
            .iter()
            .for_each(|part| parts.entry(file_id(part)).or_default().push((part, short_path(part))));
        let candidates = |line: &Line| -> Vec<Vec<SampleId>> {
            let mut alike: Vec<_> = parts.get(&line.file_id).into_iter().flatten().collect();
            alike.sort_by_key(|(_, path)| {
                std::cmp::Reverse(
                    path.rsplit('/').zip(line.file.rsplit('/')).take_while(|(a, b)| a == b).count(),
                )
            });
            let sample =
                |part, record| dataset.find_record(part, record).filter(|&id| dataset.entry(id).is_sample());
            alike
                .into_iter()
                .filter_map(|(part, _)| line.records.iter().map(|&record| sample(part, record)).collect())
                .collect()
        };
        let involved: RoaringBitmap = lines.iter().flat_map(candidates).flatten().collect();
        progress.begin(msg!("Loading review marks"), involved.len());
        let fingerprints = Fingerprints::read(dataset, &involved, progress)?;
        let names: rustc_hash::FxHashSet<_> = parts.values().flatten().map(|(_, path)| path).collect();
        let mut stale = std::collections::BTreeSet::new();
        for line in lines {
            match candidates(line).into_iter().find(|ids| fingerprints.digest(ids) == line.digest) {
                Some(ids) => {
                    _ = self
                        .marks
                        .apply(&Change { samples: ids.into_iter().collect(), mark: mark_of(dataset, line) })
                }
                None if parts.contains_key(&line.file_id) || names.contains(&line.file) => {
                    _ = stale.insert(&line.file)
                }
                None => {}
            }
        }
        if !stale.is_empty() {
            self.notices.push(msg!(
                "Some marks were not applied, because these files have changed: {0}",
                crate::message::some_of(stale)
            ));
        }
        Ok(())
    }
}

fn mark_of(dataset: &Dataset, line: &Line) -> Option<Mark> {
    let text = line.label.as_deref().unwrap_or_default();
    Some(match (line.mark, line.number) {
        (Action::Clear, _) => return None,
        (Action::Keep, _) => Mark::Keep,
        (Action::Reject, _) => Mark::Reject,
        (Action::Relabel, Some(number)) => {
            // The number counts; the class may go by another name today.
            let written = Label::named_number(number, text);
            let today = dataset
                .labels()
                .iter()
                .filter(|label| label.as_number() == Some(number))
                .max_by_key(|label| **label == written);
            Mark::Relabel(today.cloned().unwrap_or(written))
        }
        (Action::Relabel, None) if dataset.classes().has_lines() => Mark::Relabel(Label::line(text)),
        (Action::Relabel, None) => Mark::Relabel(Label::from_text(text)),
    })
}
