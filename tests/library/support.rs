//! Opens files that a test writes.

use glyphscope::{Dataset, Filter, Mark, OpenOptions, Progress, Review, SampleId, Term};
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

/// Opens a path within the folder that [`open`] gave, as it is now.
pub fn reopen(home: &TempDir, path: &str) -> Dataset {
    let options = OpenOptions { cache: home.path().join("cache"), ..OpenOptions::default() };
    Dataset::open(&[home.path().join(path)], &options, &Progress::default()).unwrap()
}

/// Loads `review.jsonl`. Gives each mark as `cat/1.png rejected` or `a.gnt#2 as 安`, and then `stops` if
/// an export should not go on.
pub fn loaded_marks(home: &TempDir, path: &str) -> Vec<String> {
    let dataset = reopen(home, path);
    let review = Review::load(&dataset, &home.path().join("review.jsonl"), &Progress::default()).unwrap();
    let mut lines = Vec::new();
    for id in review.marks.marked().iter() {
        let place = dataset.place(id);
        let mut name =
            place.path.strip_prefix(home.path().join(path)).unwrap().to_str().unwrap().replace('\\', "/");
        if !name.ends_with(".png") {
            name += &format!("#{}", place.record);
        }
        lines.push(match review.marks.get(id).unwrap() {
            Mark::Relabel(label) => format!("{name} as {label}"),
            mark => format!("{name} {}", mark.kind().name()),
        });
    }
    lines.extend(review.gaps().next().map(|_| "stops".to_owned()));
    lines
}

/// The positions of the samples that pass.
pub fn passing(dataset: &Dataset, terms: impl IntoIterator<Item = Term>) -> Vec<u32> {
    Filter::new(terms).samples(dataset).unwrap().iter().map(SampleId::get).collect()
}
