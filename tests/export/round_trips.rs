//! Every export opens again with the same pixels, labels and splits.

use xxhash_rust::xxh3::xxh3_64;

use crate::fixtures::{idx, noise, pot_record};
use crate::output::FORMATS;
use crate::sources::{colour, hanzi, numbered, page, train_and_test, writer, writers};
use crate::support::{Exported, Sandbox, text};

const ALL_BUT_GNT: [&str; 4] = ["png", "tfrecord", "npz", "idx"];
const OTHER_TFRECORDS: [&str; 3] =
    ["tfrecord --schema raw", "tfrecord --schema float", "tfrecord --gzip --shard-size 0.001"];

/// The split, label, width and a hash of the pixels of every sample, sorted.
fn samples(sandbox: &Sandbox, path: &str) -> Vec<(Option<&'static str>, String, u32, u64)> {
    let sample = |image: Exported| {
        let file = text(&image.line["file"]);
        let split = ["train/", "val/", "test/"].into_iter().find(|split| file.starts_with(split));
        (split, text(&image.line["label"]), image.width, xxh3_64(&image.pixels))
    };
    let mut samples: Vec<_> = sandbox.exported(path).into_iter().map(sample).collect();
    samples.sort();
    samples
}

/// Checks each of `formats`, and the other kinds of TFRecord.
#[track_caller]
fn check(sandbox: &Sandbox, formats: &[&str]) {
    let original = samples(sandbox, "in");
    for format in formats.iter().chain(&OTHER_TFRECORDS) {
        let out = sandbox.export(&format!("in --to {format}"));
        sandbox.info(&out.name).exits(0).finds(&[]);
        assert_eq!(samples(sandbox, &out.name), original, "{format}");
    }
}

#[test]
fn characters_in_every_split_and_in_none() {
    let sandbox = train_and_test();
    sandbox.write("in/val/1004-f.gnt", writer(4, "安")).write("in/1005-f.gnt", writer(5, "宬"));
    check(&sandbox, &FORMATS);
}

#[test]
fn every_ascii_symbol() {
    check(&writers(&[("1001-f", &(' '..='~').collect::<String>())]), &FORMATS);
}

#[test]
fn more_than_256_classes() {
    check(&writers(&[("1001-f", &hanzi(300))]), &FORMATS);
}

#[test]
fn numbers_with_gaps() {
    check(&numbered(&[7, 2, 7]), &FORMATS);
}

#[test]
fn names_that_a_folder_cannot_spell() {
    let sandbox = numbered(&[0, 1, 2, 3, 4, 5]);
    sandbox.write("in/labels.txt", "T-shirt/top\ntrain\nAnkle boot\n衬衫\nU0041\ntest\n");
    check(&sandbox, &ALL_BUT_GNT);
}

#[test]
fn a_single_class() {
    check(&writers(&[("train/1001-f", "安安")]), &FORMATS);
}

#[test]
fn colour_and_opacity() {
    check(&colour(&[Some(1), Some(0)]), &ALL_BUT_GNT);
    let rgba = numbered(&[1, 0]);
    check(rgba.write("in/images-idx3-ubyte", idx(0x08, &[2, 5, 6, 4], &noise(1, 240))), &ALL_BUT_GNT);
}

#[test]
fn no_labels() {
    let sandbox = Sandbox::with("in/train-images-idx3-ubyte", idx(0x08, &[2, 5, 6], &noise(1, 60)));
    check(&sandbox, &FORMATS);
    check(sandbox.write("in/images-idx3-ubyte", idx(0x08, &[1, 5, 6], &noise(2, 30))), &FORMATS);
}

#[test]
fn transcripts() {
    let sandbox = page(&["2006年8月,国际", "天", "\"a/b\\c\""]);
    check(&sandbox, &["png", "tfrecord"]);
    std::fs::create_dir(sandbox.path("in/test")).unwrap();
    std::fs::copy(sandbox.path("in/006-P16.dgrl"), sandbox.path("in/test/007-P16.dgrl")).unwrap();
    check(&sandbox, &["png", "tfrecord"]);
}

#[test]
fn transcripts_seen_from_the_folder_above() {
    let sandbox = page(&["天文"]);
    sandbox.run(&["export", "in", "--to", "png", "--out", "above/lines"]).exits(0);
    assert_eq!(samples(&sandbox, "above"), samples(&sandbox, "in"));
}

#[test]
fn a_first_class_that_reads_like_a_heading() {
    let sandbox = numbered(&[0, 1]);
    sandbox.write("in/classes.csv", "0,char\n1,dog\n");
    check(&sandbox, &ALL_BUT_GNT);
}

#[test]
fn pen_strokes() {
    let sandbox =
        Sandbox::with("in/001.pot", pot_record('十', &[&[[0, 50], [100, 50]], &[[50, 0], [50, 100]]]));
    check(&sandbox, &FORMATS);
}

#[test]
fn a_holdout_from_a_file_that_is_named_train() {
    let sandbox = writers(&[("train", "安安完完")]);
    let held_out = |format| sandbox.export(&format!("in --to {format} --holdout 0.5 --by class --shuffle"));
    let [first, others @ ..] = FORMATS.map(|format| samples(&sandbox, &held_out(format).name));
    assert_eq!(first.iter().filter(|(split, ..)| *split == Some("test/")).count(), 2);
    assert!(others.iter().all(|other| *other == first), "{first:?} {others:?}");
}
