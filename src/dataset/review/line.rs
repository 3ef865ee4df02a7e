//! The lines of a review file, and how they recognise their files and samples.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Mark;
use crate::dataset::{Dataset, Part};
use crate::error::Result;
use crate::label::Label;
use crate::progress::Progress;
use crate::sample::SampleId;
use crate::source::Input;

pub const VERSION: u32 = 1;
/// Enough of a path to choose between copies, and little to give away.
pub const PATH_NAMES: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub glyphscope_review: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Keep,
    Reject,
    Relabel,
    Clear,
}

#[derive(Serialize, Deserialize)]
pub struct Line {
    pub time: u64,
    pub mark: Action,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<i64>,
    pub file: String,
    pub file_id: String,
    /// Where a copy of the file was open too: how many of the path's last names tell them apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distinct_names: Option<usize>,
    pub records: Vec<u32>,
    pub fingerprints: Vec<u32>,
}

impl Line {
    pub fn is_whole(&self) -> bool {
        self.records.len() == self.fingerprints.len()
            && (self.mark != Action::Relabel || self.label.is_some())
    }

    pub fn mark(&self, dataset: &Dataset) -> Option<Mark> {
        let text = self.label.as_deref().unwrap_or_default();
        Some(match (self.mark, self.number) {
            (Action::Clear, _) => return None,
            (Action::Keep, _) => Mark::Keep,
            (Action::Reject, _) => Mark::Reject,
            (Action::Relabel, Some(number)) => {
                // The number counts; the class may go by another name today.
                let written = Label::named_number(number, text);
                let namesakes = dataset.labels().iter().filter(|label| label.as_number() == Some(number));
                Mark::Relabel(namesakes.max_by_key(|label| **label == written).cloned().unwrap_or(written))
            }
            (Action::Relabel, None) if dataset.classes().has_lines() => Mark::Relabel(Label::line(text)),
            (Action::Relabel, None) => Mark::Relabel(Label::from_text(text)),
        })
    }
}

/// Recognises a file by its first unpacked bytes, wherever it lies and however it is packed.
pub fn file_id(part: &Part) -> &str {
    part.file_id.get_or_init(|| {
        let source = part.plan.source.joined_files().next().map_or(&part.plan.source, |(first, ..)| first);
        format!("{:016x}", xxh3_64(Input::new(source).bytes(0, 4096)))
    })
}

/// A part's whole path, with `/` between its names.
pub fn full_path(part: &Part) -> String {
    let path = std::path::absolute(part.path()).unwrap_or_else(|_| part.path().to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// How many last names two paths share.
pub fn shared_names(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}

/// What each of the ascending `ids` looks like: its pixels and its label, both as they are stored.
pub fn fingerprints(dataset: &Dataset, ids: &[SampleId], progress: &Progress) -> Result<Vec<u32>> {
    let mut fingerprints = vec![0; ids.len()];
    dataset.read_each(ids, &mut fingerprints, progress, |id, image, fingerprint| {
        // A class's name and EMNIST's turning both go by file names, which may change.
        let (label, was_turned) = (dataset.label(id), dataset.part(id).about.layout.transposed);
        let label = label.as_number().map_or_else(|| label.to_string(), |number| number.to_string());
        let pixels = image.map_or(0, |image| if was_turned { image.transposed() } else { image }.digest());
        *fingerprint = xxh3_64_with_seed(label.as_bytes(), pixels as u64) as u32;
    })?;
    Ok(fingerprints)
}
