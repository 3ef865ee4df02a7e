//! Opens files that a test writes.

use glyphscope::{Dataset, Filter, OpenOptions, Progress, SampleId, Term};
use tempfile::TempDir;

/// The dataset, and the folder that must outlive it.
pub fn open(files: &[(&str, Vec<u8>)]) -> (Dataset, TempDir) {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("data");
    for (name, bytes) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let options = OpenOptions { cache: home.path().join("cache"), ..OpenOptions::default() };
    (Dataset::open(&[folder], &options, &Progress::default()).unwrap(), home)
}

/// The positions of the samples that pass.
pub fn passing(dataset: &Dataset, terms: impl IntoIterator<Item = Term>) -> Vec<u32> {
    Filter::new(terms).samples(dataset).unwrap().iter().map(SampleId::get).collect()
}
