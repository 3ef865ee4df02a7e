//! Takes arbitrary bytes through unpacking, recognition, scanning and decoding.
//!
//! From the repository's root, with a few small files of one format in `SEEDS`:
//! `cargo +nightly fuzz run read -s none SEEDS -- -max_total_time=60`
//!
//! The crate forbids `unsafe`, so what this looks for is panics, overflows, hangs and huge allocations.

#![no_main]

use glyphscope::{Dataset, OpenOptions, Progress};

/// Some formats are looked for behind a damaged start only under their own suffix.
const NAMES: [&str; 7] = ["a", "a.dgrl", "a.pot", "a.zip", "batch.bin", "x.npy", "images-idx3-ubyte"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(NAMES[bytes.len() % NAMES.len()]);
    std::fs::write(&path, bytes).unwrap();
    let options = OpenOptions { cache: folder.path().join(".cache"), rescan: true, ..OpenOptions::default() };
    let Ok(dataset) = Dataset::open(&[path], &options, &Progress::default()) else { return };
    for id in dataset.samples().take(16) {
        if let Ok(image) = dataset.image(id) {
            assert_eq!(image.pixels.len(), image.width * image.height * image.channels);
        }
    }
});
