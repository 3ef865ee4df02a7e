//! The lines of a review file, and reading them.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::dataset::marks::Mark;
use crate::dataset::snapshot::Dataset;
use crate::model::{Error, Label, Result, msg};

const VERSION: u32 = 1;

/// The first line.
#[derive(Serialize, Deserialize)]
pub struct ReviewHeader {
    glyphscope_review: u32,
}

impl ReviewHeader {
    pub const CURRENT: Self = Self { glyphscope_review: VERSION };
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MarkWord {
    Keep,
    Reject,
    Relabel,
    Clear,
}

/// One mark on some records of one part.
#[derive(Serialize, Deserialize)]
pub struct MarkLine {
    /// Milliseconds since 1970.
    pub time: u64,
    pub mark: MarkWord,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<i64>,
    /// The last names of the part's path.
    pub file: String,
    pub file_id: String,
    /// Where a copy of the file was open too: how many of the path's last names tell them apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distinct_names: Option<usize>,
    pub records: Vec<u32>,
    pub fingerprints: Vec<u32>,
}

impl MarkLine {
    fn is_whole(&self) -> bool {
        self.records.len() == self.fingerprints.len()
            && (self.mark != MarkWord::Relabel || self.label.is_some())
    }

    /// `None` for a line that takes marks away.
    pub fn to_mark(&self, dataset: &Dataset) -> Option<Mark> {
        match self.mark {
            MarkWord::Clear => None,
            MarkWord::Keep => Some(Mark::Keep),
            MarkWord::Reject => Some(Mark::Reject),
            MarkWord::Relabel => Some(Mark::Relabel(self.new_label(dataset))),
        }
    }

    fn new_label(&self, dataset: &Dataset) -> Label {
        let text = self.label.as_deref().unwrap_or_default();
        let Some(number) = self.number else {
            return if dataset.classes().has_lines() { Label::line(text) } else { Label::from_text(text) };
        };
        // The number counts; the class may go by another name today.
        let written = Label::named_number(number, text);
        if dataset.classes().id(&written).is_some() {
            return written;
        }
        dataset.labels().iter().rfind(|label| label.as_number() == Some(number)).cloned().unwrap_or(written)
    }
}

/// What a review file holds.
#[derive(Default)]
pub struct ReviewFile {
    pub lines: Vec<MarkLine>,
    /// The numbers of the lines that cannot be read, counted from 1.
    pub damaged_lines: Vec<u64>,
    /// Whether it ends inside a line, as a crash leaves it.
    pub is_cut: bool,
}

impl ReviewFile {
    pub fn read(path: &Path) -> Result<Self> {
        let cannot_read = |error| Error::input(path, error);
        let mut reader = BufReader::new(File::open(path).map_err(cannot_read)?);
        let mut file = Self::default();
        let mut has_header = false;
        let mut bytes = Vec::new();
        for number in 1.. {
            bytes.clear();
            if reader.read_until(b'\n', &mut bytes).map_err(cannot_read)? == 0 {
                break;
            }
            let json = encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0;
            if json.trim().is_empty() {
                continue;
            }
            if has_header
                && let Ok(line) = serde_json::from_str::<MarkLine>(&json)
                && line.is_whole()
            {
                file.lines.push(line);
            } else if let Ok(header) = serde_json::from_str::<ReviewHeader>(&json) {
                // A header may come again, where someone has joined two files.
                if header.glyphscope_review > VERSION {
                    return Err(Error::input(
                        path,
                        msg!("A newer Glyphscope wrote this review. Upgrade to read it."),
                    ));
                }
                has_header = true;
            } else if !has_header {
                return Err(Error::input(
                    path,
                    msg!("It is not a Glyphscope review, or its first line is damaged."),
                ));
            } else if bytes.ends_with(b"\n") {
                file.damaged_lines.push(number);
            } else {
                file.is_cut = true;
            }
        }
        Ok(file)
    }
}

pub fn json_line(line: &impl Serialize) -> Vec<u8> {
    let mut text = serde_json::to_vec(line).expect("a line has only strings and numbers");
    text.push(b'\n');
    text
}
