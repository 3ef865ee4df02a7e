//! Creating and naming the files of an export.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use crate::dataset::Dataset;
use crate::model::SampleId;
use crate::model::file_name::{UniqueNames, ascii_slug, stem};

pub type BufferedFile = BufWriter<File>;

/// Fails if the file exists.
pub fn create_file(path: &Path) -> io::Result<BufferedFile> {
    Ok(BufWriter::with_capacity(512 << 10, File::create_new(path)?))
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
            let slug = ascii_slug(stem(part.name()));
            prefixes.push(names.claim(if slug.is_empty() { "sample" } else { &slug }));
        }
        Self { dataset, prefixes }
    }

    pub fn name(&self, id: SampleId) -> String {
        let prefix = &self.prefixes[self.dataset.part_id(id).index()];
        format!("{prefix}_{:05}.png", self.dataset.entry(id).record)
    }
}
