//! Takes arbitrary bytes through unpacking, recognition, scanning and decoding.
//!
//! From the repository's root, with a few small files of one format in `SEEDS`:
//! `cargo +nightly fuzz run read -s none SEEDS -- -max_total_time=60`
//!
//! The reading modules are included by path, which spares building the window. The crate forbids
//! `unsafe`, so what this looks for is panics, overflows, hangs and huge allocations.

#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../src"]
mod reading {
    pub mod error;
    pub mod file_name;
    pub mod finding;
    pub mod format;
    pub mod gbk;
    pub mod image;
    pub mod label;
    pub mod limits;
    pub mod message;
    pub mod pen;
    pub mod platform;
    pub mod progress;
    pub mod sample;
    pub mod save;
    pub mod source;
    pub mod split;
}

use std::sync::Arc;

use format::{Identity, Plan, Scan};
use progress::Progress;
use reading::*;
use source::{Listing, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    // Some formats are looked for behind a damaged start only under their own suffix.
    let path = folder.path().join(["a", "a.dgrl", "a.pot", "a.zip", "batch.bin"][bytes.len() % 5]);
    std::fs::write(&path, bytes).unwrap();
    let listing = Listing::new(folder.path());
    read(&listing.single(&path).unwrap(), &listing, limits::NESTING);
});

fn read(file: &Arc<Source>, listing: &Listing, layers_left: usize) {
    match format::identify(file) {
        Identity::Data(format, source) => {
            let plans = format.arrange(std::slice::from_ref(&source), listing, &mut Vec::new());
            let mut plans = plans.unwrap_or_default();
            if plans.is_empty() {
                // An array is read as its own label file too.
                plans.push(Plan { label_source: Some(source.clone()), ..Plan::new(format, source) });
            }
            plans.iter().for_each(scan_and_decode);
        }
        Identity::Zip(zip) if layers_left > 0 => {
            zip.zip_members(&mut Vec::new()).iter().for_each(|member| read(member, listing, layers_left - 1));
        }
        Identity::Zip(_) | Identity::Foreign(_) => {}
    }
}

fn scan_and_decode(plan: &Plan) {
    let mut batches = Vec::new();
    Scan::run(plan, &Progress::default(), &mut |batch| batches.push(batch)).unwrap();
    for batch in &batches {
        for (entry, _) in batch.records.iter().take(16) {
            let mut record = vec![0; entry.length as usize];
            _ = plan.source.read_at(entry.offset, &mut record);
            plan.format.details(&record);
            if entry.is_sample()
                && let Ok(image) = plan.format.decode(&record, entry, &batch.about.layout)
            {
                assert_eq!(image.pixels.len(), entry.shape().values());
            }
        }
    }
}
