//! Creating and naming the files of an export.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use crate::dataset::{Dataset, Part};
use crate::model::SampleId;
use crate::model::file_name::{UniqueNames, ascii_slug, without_suffix};

pub type BufferedFile = BufWriter<File>;

/// Fails if the file exists.
pub fn create_file(path: &Path) -> io::Result<BufferedFile> {
    Ok(BufWriter::with_capacity(512 << 10, File::create_new(path)?))
}

/// What a part's output is named after: `a` for `a.gnt` and `a.gnt.gz`, but `a.gnt` for `a.gnt.xz`.
/// These names are inside TFRecord examples too, so stripping more would change an export's bytes.
pub fn part_stem(part: &Part) -> &str {
    let name = part.name();
    without_suffix(name.strip_suffix(".gz").unwrap_or(name))
}

/// Names each sample after its file and record, such as `1001-f_00042.png`.
pub struct ImageNames<'a> {
    dataset: &'a Dataset,
    /// A different one for each part.
    prefixes: Vec<String>,
}

impl<'a> ImageNames<'a> {
    pub fn new(dataset: &'a Dataset) -> Self {
        let mut names = UniqueNames::default();
        let mut prefixes = Vec::new();
        for part in dataset.parts() {
            let slug = ascii_slug(part_stem(part));
            prefixes.push(names.claim(if slug.is_empty() { "sample" } else { &slug }));
        }
        Self { dataset, prefixes }
    }

    pub fn name(&self, id: SampleId) -> String {
        let prefix = &self.prefixes[self.dataset.part_id(id).index()];
        format!("{prefix}_{:05}.png", self.dataset.entry(id).record)
    }
}
