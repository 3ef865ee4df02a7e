//! Reads review files, and puts each mark on its sample if that is still the same.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use roaring::RoaringBitmap;
use rustc_hash::FxHashMap;

use super::line::{self, Action, Header, Line, PATH_NAMES, VERSION};
use super::{Change, Marks};
use crate::dataset::{Dataset, Part};
use crate::error::{Error, Result};
use crate::message::{Message, msg, some_of};
use crate::progress::Progress;

/// The marks that some review files hold for one dataset.
#[derive(Default)]
pub struct Review {
    pub marks: Marks,
    /// Files that are damaged or newer, whose marks may be missing here.
    pub problems: Vec<Message>,
    /// Marks that were not applied, for reasons that need no repair.
    pub notices: Vec<Message>,
    pub(super) latest: u64,
}

impl Review {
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
                (Ok(line), true) if line.is_whole() => lines.push(line),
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
                some_of(damaged)
            ));
        }
        Ok(())
    }

    fn attach(&mut self, dataset: &Dataset, lines: &[Line], progress: &Progress) -> Result<()> {
        let files = Files::of(dataset);
        let mut stale = BTreeSet::new();
        // A sample, what it looked like, and a line about it.
        let mut claims = Vec::new();
        for (index, line) in (0u32..).zip(lines) {
            let part = files.find(line);
            if part.is_none() && !files.had_this_name(line) {
                continue;
            }
            for (&record, &fingerprint) in line.records.iter().zip(&line.fingerprints) {
                match part
                    .and_then(|part| dataset.find_record(part, record))
                    .filter(|&id| dataset.entry(id).is_sample())
                {
                    Some(id) => claims.push((id, fingerprint, std::cmp::Reverse(index))),
                    None if line.mark != Action::Clear => _ = stale.insert(&line.file),
                    None => {}
                }
            }
        }
        // Only the latest word on each counts, and a mark that was taken away needs no reading.
        claims.sort_unstable();
        claims.dedup_by_key(|&mut (id, fingerprint, _)| (id, fingerprint));
        claims.retain(|(.., index)| lines[index.0 as usize].mark != Action::Clear);

        let by_sample = || claims.chunk_by(|a, b| a.0 == b.0);
        let ids: Vec<_> = by_sample().map(|claims| claims[0].0).collect();
        progress.begin(msg!("Loading review marks"), ids.len() as u64);
        let mut by_line: BTreeMap<u32, RoaringBitmap> = BTreeMap::new();
        for (claims, today) in by_sample().zip(line::fingerprints(dataset, &ids, progress)?) {
            match claims.iter().find(|(_, fingerprint, _)| *fingerprint == today) {
                Some((id, _, index)) => _ = by_line.entry(index.0).or_default().insert(*id),
                None => _ = stale.insert(&lines[claims[0].2.0 as usize].file),
            }
        }
        for (index, samples) in by_line {
            self.marks.apply(&Change { samples, mark: lines[index as usize].mark(dataset) });
        }
        if !stale.is_empty() {
            self.notices.push(msg!(
                "Some marks were not applied, because these files have changed: {0}",
                some_of(stale)
            ));
        }
        Ok(())
    }
}

/// The open parts and their paths, by file id.
struct Files<'a>(FxHashMap<&'a str, Vec<(&'a Part, String)>>);

impl<'a> Files<'a> {
    fn of(dataset: &'a Dataset) -> Self {
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        dataset.parts().iter().for_each(|part| {
            files.entry(line::file_id(part)).or_default().push((part, line::full_path(part)))
        });
        Self(files)
    }

    /// Among copies, the one whose path is most like the line's, and the first of those.
    fn find(&self, line: &Line) -> Option<&'a Part> {
        let copies = self
            .0
            .get(line.file_id.as_str())?
            .iter()
            .map(|(part, path)| (line::shared_names(path, &line.file), *part));
        let (shared, part) = copies.rev().max_by_key(|(shared, _)| *shared)?;
        (shared >= line.distinct_names.unwrap_or(0)).then_some(part)
    }

    /// Whether another file now lies where the line's file did.
    fn had_this_name(&self, line: &Line) -> bool {
        let names = line.file.split('/').count().max(PATH_NAMES);
        self.0.values().flatten().any(|(_, path)| line::shared_names(path, &line.file) >= names)
    }
}
