//! Small datasets. Each lies in the folder `in`, and no two of its samples have the same pixels.

use crate::fixtures::{
    binfile_record, dgrl_header, dgrl_line, gnt_record, idx_images, idx_labels, image_record, noise,
};
use crate::support::Sandbox;

/// A GNT file with a sample of 6 × 5 for each character.
pub fn writer(seed: usize, labels: &str) -> Vec<u8> {
    let record = |(index, label)| gnt_record(label, 6, &noise(seed << 16 | index, 30));
    labels.chars().enumerate().flat_map(record).collect()
}

/// GNT files, each with its name and its labels.
pub fn writers(files: &[(impl AsRef<str>, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (seed, (name, labels)) in files.iter().enumerate() {
        sandbox.write(format!("in/{}.gnt", name.as_ref()), writer(seed, labels));
    }
    sandbox
}

/// `count` writers, numbered from 1001, who each write `labels`.
pub fn alike_writers(count: usize, labels: &str) -> Vec<(String, &str)> {
    (1001..).take(count).map(|number| (format!("{number}-f"), labels)).collect()
}

/// Train has 安, 完 and A; test lacks 安.
pub fn train_and_test() -> Sandbox {
    writers(&[("train/1001-f", "完安A"), ("train/1002-f", "安完"), ("test/1003-f", "完A")])
}

/// An IDX pair of 10 × 10 images with no split.
pub fn numbered(labels: &[u8]) -> Sandbox {
    let sandbox = Sandbox::with("in/images-idx3-ubyte", idx_images(1, labels.len()));
    sandbox.write("in/labels-idx1-ubyte", idx_labels(labels));
    sandbox
}

/// A binfile with an RGB image, 6 wide and 5 high, for each label.
pub fn colour(labels: &[Option<u64>]) -> Sandbox {
    let record = |(seed, &label)| binfile_record(None, &image_record(&[5, 6, 3], label, &noise(seed, 90)));
    Sandbox::with("in/colour.bin", labels.iter().enumerate().flat_map(record).collect::<Vec<_>>())
}

/// A DGRL page.
pub fn page(transcripts: &[&str]) -> Sandbox {
    let line = |(seed, text): (usize, &&str)| dgrl_line(text, 40 + seed, &noise(seed, (40 + seed) * 8));
    let lines: Vec<_> = transcripts.iter().enumerate().flat_map(line).collect();
    Sandbox::with("in/006-P16.dgrl", [dgrl_header(transcripts.len()), lines].concat())
}

/// The first `count` hanzi of Unicode, which GBK has too.
pub fn hanzi(count: usize) -> String {
    ('一'..).take(count).collect()
}
