//! The limit per class, holdouts and the shuffle.

use std::collections::BTreeSet;

use serde_json::json;

use crate::output::{FORMATS, Output, contents};
use crate::sources::{alike_writers, hanzi, numbered, train_and_test, writers};
use crate::support::{Outcome, Sandbox};

fn distinct(out: &Output, folder: &str, field: &str) -> BTreeSet<String> {
    out.tally(folder, field).into_keys().collect()
}

#[test]
fn the_limit_per_class_is_spread_over_writers() {
    let sandbox =
        writers(&[("1001-c", "安安安安安"), ("1001-f", "安安安"), ("1002-f", "安安"), ("1003-f", "安")]);
    for seed in 0..5 {
        let out = sandbox.export(&format!("in --to png --per-class 5 --seed {seed}"));
        let of = |writer| out.column("path").iter().filter(|path| path.contains(writer)).count();
        assert_eq!(["1001", "1002", "1003"].map(of), [2, 2, 1]);
    }
}

#[test]
fn a_small_limit_does_not_take_every_class_from_the_same_writer() {
    let labels = hanzi(60);
    let sandbox = writers(&alike_writers(4, &labels));
    assert_eq!(sandbox.export("in --to png --per-class 1").tally("", "path").len(), 4);
}

#[test]
fn the_limit_holds_in_each_split_and_short_classes_are_named() {
    let sandbox = writers(&[("train/1001-f", "安安安完"), ("test/1002-f", "安安安完完")]);
    let out = sandbox.export("in --to png --per-class 2");
    let out = out.says("In train, these classes have fewer than 2 samples: 完").prints("2 over the limit");
    assert_eq!(out.summary()["splits"], json!({"train": 3, "test": 4}));
    assert_eq!(out.summary()["short_classes"], json!({"train": ["完"]}));
}

#[test]
fn a_holdout_by_writer_keeps_both_files_of_a_writer_together() {
    let files: Vec<_> =
        (1001..1011).flat_map(|writer| ["c", "f"].map(|task| (format!("{writer}-{task}"), "安完"))).collect();
    let sandbox = writers(&files);
    let mut choices = BTreeSet::new();
    for seed in 0..4 {
        let out = sandbox.export(&format!("in --to png --holdout 0.3 --by writer --seed {seed}"));
        let held = distinct(&out, "test/", "path");
        assert_eq!(out.summary()["splits"], json!({"train": 28, "test": 12}));
        assert!(held.iter().all(|path| held.contains(&path.replace("-c.", "-f."))), "{held:?}");
        assert!(held.iter().all(|path| held.contains(&path.replace("-f.", "-c."))), "{held:?}");
        choices.insert(held);
    }
    assert!(choices.len() > 1, "the seed changes nothing");
}

#[test]
fn a_holdout_by_writer_leaves_no_class_only_in_test() {
    // As in HWDB1.2, some writers share no character with the others.
    let mut files = alike_writers(5, "安完宿");
    files.extend([("501-f".into(), "亍丌"), ("502-f".into(), "亍丌"), ("601-f".into(), "兀丐")]);
    let sandbox = writers(&files);
    for seed in 0..12 {
        let out = sandbox.export(&format!("in --to png --holdout 0.5 --by writer --seed {seed}"));
        assert_eq!(distinct(&out, "train/", "label").len(), 7);
        assert_eq!(distinct(&out, "test/", "path").len(), 4);
        assert_eq!(out.summary()["left_out"], json!({}));
    }
    sandbox.export("in --to png --holdout 0.9 --by writer").says("Only 5 of 8 writers are held out");
}

#[test]
fn a_class_that_only_the_held_out_writer_has_is_left_out_and_counted() {
    let sandbox = writers(&[("1001-f", "安完宿守"), ("1002-f", "安完宿宝")]);
    let out = sandbox.export("in --to png --holdout 0.5 --by writer");
    assert!(distinct(&out, "test/", "label").is_subset(&distinct(&out, "train/", "label")));
    assert_eq!(out.summary()["left_out"], json!({"only_in_holdout": 1}));
}

#[test]
fn a_holdout_that_cannot_be_made_is_refused() {
    let by_writer = "in --to png --holdout 0.5 --by writer";
    numbered(&[1, 1]).refuses(by_writer).says("unknown").says("--by class");
    writers(&[("train", "安安")]).refuses(by_writer).says("unknown").says("--by class");
    writers(&[("1001-f", "安安")]).refuses(by_writer).says("--by class");
    writers(&[("1001-f", "安"), ("501-f", "亍")]).refuses(by_writer).says("--by class");
    numbered(&[1, 2]).refuses("in --to png --holdout 0.5 --by class").says("too small");
    train_and_test().refuses(&format!("{by_writer} --split test")).says("there are none");
}

#[test]
fn a_holdout_by_class_takes_every_class_in_proportion() {
    let sandbox = numbered(&[vec![0; 50], vec![1; 10], vec![2]].concat());
    let out = sandbox.export("in --to png --holdout 0.2 --by class").says("have no sample: 2");
    assert_eq!(json!(out.tally("test/", "label")), json!({"0": 10, "1": 2}));
    assert_eq!(json!(out.tally("train/", "label")), json!({"0": 40, "1": 8, "2": 1}));
}

#[test]
fn small_classes_together_give_their_share() {
    let labels = hanzi(100);
    let sandbox = writers(&alike_writers(2, &labels));
    let summary = sandbox.export("in --to npz --holdout 0.1 --by class").summary();
    assert_eq!(summary["splits"], json!({"train": 180, "test": 20}));
}

#[test]
fn a_holdout_becomes_val_where_a_test_split_exists() {
    let sandbox = writers(&[("train/1001-f", "安完"), ("train/1002-f", "安完"), ("test/1003-f", "安完安")]);
    for by in ["writer", "class"] {
        let summary = sandbox.export(&format!("in --to npz --holdout 0.5 --by {by}")).summary();
        assert_eq!(summary["splits"], json!({"train": 2, "val": 2, "test": 3}));
    }
}

#[test]
fn the_shuffle_mixes_the_whole_set_by_its_seed() {
    let labels = hanzi(40);
    let sandbox = writers(&alike_writers(5, &labels));
    let order = |options| sandbox.export(&format!("in --to png {options}"));
    let [plain, shuffled, reseeded] = ["", "--shuffle", "--shuffle --seed 1"].map(order);
    assert!(plain.column("path").is_sorted());
    assert_eq!(plain.column("label").concat(), labels.repeat(5));
    assert_eq!(shuffled.column("path")[..40].iter().collect::<BTreeSet<_>>().len(), 5);
    assert_ne!(shuffled.column("file"), reseeded.column("file"));
    assert_eq!(shuffled.tally("", "file"), plain.tally("", "file"));
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for format in FORMATS.into_iter().chain(["tfrecord --gzip --shard-size 0.1"]) {
        let options = format!(
            "--demo --to {format} --size 16 --shuffle --seed 7 --per-class 9 --holdout 0.2 --by writer"
        );
        let [one, four] = ["1", "4"].map(|threads| {
            let out = tempfile::tempdir().unwrap();
            let mut command = sandbox.export_command(&options, out.path().to_str().unwrap());
            Outcome::of(command.env("RAYON_NUM_THREADS", threads)).exits(0);
            contents(out.path())
        });
        assert!(one.len() > 2 && one == four, "{format}");
    }
}
