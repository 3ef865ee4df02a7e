//! Review files of version 1 open whole, however their folders are read today.

use std::fs;
use std::path::Path;

use glyphscope::{Mark, MarkKind, Progress, Review, SampleId};
use serde_json::{Value, json};
use tempfile::TempDir;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128_with_seed};

use crate::fixtures::*;
use crate::support::*;

/// A version-1 rejection of `png(seed)`, in a folder that started with `png(1)` and had the class `label`.
fn rejection(folder: &str, label: &str, record: u32, seed: usize) -> Value {
    let pixels = xxh3_128_with_seed(&noise(seed, 100), 10 << 32 | 10) as u64;
    json!({
        "time": 1, "mark": "reject", "file": folder, "file_id": format!("{:016x}", xxh3_64(&png(1))),
        "records": [record], "fingerprints": [xxh3_64_with_seed(label.as_bytes(), pixels) as u32],
    })
}

fn relabelling(mut line: Value, label: &str, number: Option<i64>) -> Value {
    (line["mark"], line["label"], line["number"]) = (json!("relabel"), json!(label), json!(number));
    line
}

fn with_review(files: &[(&str, Vec<u8>)], lines: &[Value]) -> TempDir {
    let (_, home) = open(files);
    let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
    fs::write(home.path().join("review.jsonl"), format!("{{\"glyphscope_review\":1}}\n{lines}")).unwrap();
    home
}

fn pictures(files: &[(&'static str, usize)]) -> Vec<(&'static str, Vec<u8>)> {
    files.iter().map(|&(name, seed)| (name, png(seed))).collect()
}

#[test]
fn marks_survive_new_and_deleted_images_and_keep_to_their_copy() {
    let files =
        pictures(&[("cat/1.png", 1), ("cat/2.png", 2), ("cat/3.png", 2), ("cat/4.png", 4), ("dog/1.png", 5)]);
    let home = with_review(&files, &[rejection("x/y/cat", "cat", 2, 2), rejection("x/y/cat", "cat", 3, 4)]);
    let expected = ["cat/3.png rejected", "cat/4.png rejected"];
    assert_eq!(loaded_marks(&home, "data"), expected);
    fs::write(home.path().join("data/cat/0.png"), png(9)).unwrap();
    assert_eq!(loaded_marks(&home, "data"), expected);
    for name in ["0", "1"] {
        fs::remove_file(home.path().join(format!("data/cat/{name}.png"))).unwrap();
    }
    assert_eq!(loaded_marks(&home, "data"), expected);
    fs::write(home.path().join("data/cat/4.png"), png(8)).unwrap();
    assert_eq!(loaded_marks(&home, "data"), ["cat/3.png rejected", "stops"]);
}

#[test]
fn a_new_label_means_the_class_of_the_folder_that_it_named() {
    let files =
        [("2019_cat/1.png", 1), ("007/1.png", 2), ("2020_cat/1.png", 3), ("一/1.png", 4), ("u221a/1.png", 5)];
    let cases =
        [("cat", Some(2020), "2020_cat"), ("7", Some(7), "007"), ("һ", None, "一"), ("u221a", None, "u221a")];
    for (label, number, folder) in cases {
        let line = relabelling(rejection("x/y/2019_cat", "2019", 0, 1), label, number);
        let home = with_review(&pictures(&files), &[line]);
        let dataset = reopen(&home, "data");
        let review = Review::load(&dataset, &home.path().join("review.jsonl"), &Progress::default()).unwrap();
        let marked = dataset.with_marks(review.marks);
        let first_in = |folder| marked.samples().find(|&id| marked.part_of(id).name() == folder).unwrap();
        assert_eq!(marked.label(first_in("2019_cat")), marked.label(first_in(folder)));
    }
}

#[test]
fn a_folder_whose_name_was_misread_keeps_its_marks() {
    let files = pictures(&[("一/0.png", 9), ("一/2.png", 2), ("二/1.png", 3)]);
    let home = with_review(&files, &[rejection("x/a.zip/һ", "һ", 1, 2)]);
    assert_eq!(loaded_marks(&home, "data"), ["一/2.png rejected"]);
}

#[test]
fn a_folder_that_lists_divide_into_splits_keeps_its_marks() {
    let mut files = pictures(&[("all/1.png", 1), ("all/2.png", 2), ("all/3.png", 2), ("all/4.png", 4)]);
    files.extend([("train.txt", b"1.png a\n3.png b".to_vec()), ("val.txt", b"2.png b\n4.png c".to_vec())]);
    let home = with_review(&files, &[rejection("x/y/all", "all", 1, 2), rejection("x/y/all", "all", 3, 4)]);
    assert_eq!(loaded_marks(&home, "data"), ["all/2.png rejected", "all/4.png rejected"]);
}

#[test]
fn a_new_line_takes_an_old_mark_away() {
    let home =
        with_review(&pictures(&[("cat/1.png", 1), ("dog/1.png", 2)]), &[rejection("x/y/cat", "cat", 0, 1)]);
    let dataset = reopen(&home, "data");
    let load = || Review::load(&dataset, home.path(), &Progress::default()).unwrap().marks;
    assert!(!load().is_empty());
    let newer = home.path().join("newer.jsonl");
    Review::save(&dataset.with_marks([(SampleId::new(0), Mark::Keep)].into_iter().collect()), &newer)
        .unwrap();
    fs::write(&newer, fs::read_to_string(&newer).unwrap().replace("keep", "clear")).unwrap();
    assert!(load().is_empty());
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn the_released_reviews_open_whole() {
    let data = std::env::var("GLYPHSCOPE_TEST_DATA").unwrap();
    let released = Path::new(&data).join("released");
    let home = tempfile::tempdir().unwrap();
    let dataset = reopen(&home, &format!("{data}/casia/21-characters.zip"));
    let review = Review::load(&dataset, &released, &Progress::default()).unwrap();
    assert_eq!(MarkKind::ALL.map(|kind| review.marks.count(kind)), [383, 4, 26]);
    assert_eq!(review.gaps().count() + review.notices.len(), 0);

    fs::copy(released.join("digits.review.jsonl"), home.path().join("review.jsonl")).unwrap();
    let zip = released.join("digits.zip");
    assert_eq!(loaded_marks(&home, zip.to_str().unwrap()).len(), 5);
    zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap().extract(home.path()).unwrap();
    let expected = loaded_marks(&home, "im");
    assert_eq!(expected.len(), 5);
    let folder = home.path().join("im/test/0000_0");
    fs::remove_file(folder.join("t10k-images-idx3-ubyte_00441.png")).unwrap();
    assert_eq!(loaded_marks(&home, "im"), expected);
    for name in ["a.png", "b.png"] {
        fs::write(folder.join(name), png(1)).unwrap();
    }
    assert_eq!(loaded_marks(&home, "im"), expected);
    assert_eq!(loaded_marks(&home, "im/train"), [""; 0]);
}
