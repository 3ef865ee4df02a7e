//! The lines of a review file, and reading them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::model::{Error, Result, msg};

const VERSION: u32 = 2;

/// The first line.
#[derive(Serialize, Deserialize)]
pub struct ReviewHeader {
    glyphscope_review: u32,
}

impl ReviewHeader {
    pub const CURRENT: Self = Self { glyphscope_review: VERSION };
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MarkWord {
    Keep,
    Reject,
    Relabel,
    #[default]
    Clear,
}

/// One mark on some samples of one part. A line of version 1 has `records` and `fingerprints`. One of
/// version 2 has `records` or `names`, and `lengths` and `pixels`.
#[derive(Clone, Default, Serialize, Deserialize)]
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path_id: Option<String>,
    /// Where a copy of the file was open too: how many of the path's last names tell them apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distinct_names: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub records: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fingerprints: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lengths: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pixels: Vec<u64>,
    /// Those of `records`, ascending, that have or may have a copy in their file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pinned: Vec<u32>,
    /// For those of `pixels` that several images of the folder have: the names of them all.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub copies: BTreeMap<u64, Vec<String>>,
    /// Whether the folder was too large to be searched for `copies`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub copies_unknown: bool,
    /// As `copies`, for the other open folders, and with each folder's name. `None` if they are not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copies_elsewhere: Option<BTreeMap<u64, Vec<String>>>,
}

impl MarkLine {
    pub fn is_version_1(&self) -> bool {
        self.pixels.is_empty()
    }

    /// How many samples it marks.
    pub fn count(&self) -> usize {
        self.records.len() + self.names.len()
    }

    fn is_whole(&self) -> bool {
        let count = self.count();
        let has_each_sample = if self.is_version_1() {
            self.records.len() == count && self.fingerprints.len() == count
        } else {
            let has_one_kind = self.records.is_empty() || self.names.is_empty();
            has_one_kind && self.pixels.len() == count && self.lengths.len() == count
        };
        count > 0 && has_each_sample && (self.mark != MarkWord::Relabel || self.label.is_some())
    }

    /// A line that takes away the marks at these positions of this one.
    pub fn clearing(&self, positions: &[usize]) -> Self {
        fn at<T: Clone>(values: &[T], positions: &[usize]) -> Vec<T> {
            positions.iter().filter_map(|&position| values.get(position).cloned()).collect()
        }
        Self {
            mark: MarkWord::Clear,
            label: None,
            number: None,
            records: at(&self.records, positions),
            names: at(&self.names, positions),
            fingerprints: at(&self.fingerprints, positions),
            lengths: at(&self.lengths, positions),
            pixels: at(&self.pixels, positions),
            ..self.clone()
        }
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
        // Opening a FIFO would wait for ever, and a device may never end.
        if !fs::metadata(path).map_err(cannot_read)?.is_file() {
            return Err(Error::input(path, msg!("It is not a file.")));
        }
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
