//! The options that take back a guess, sets that share class numbers, and the account in `info`.

use crate::fixtures::{gnt, idx, idx_images, idx_labels};
use crate::support::Sandbox;

/// Two samples, of the classes 3 and 4, in files whose paths start with `start`.
fn write_pair(sandbox: &Sandbox, start: &str, seed: usize) {
    sandbox.write(format!("{start}-images-idx3-ubyte"), idx_images(seed, 2));
    sandbox.write(format!("{start}-labels-idx1-ubyte"), idx_labels(&[3, 4]));
}

fn labels(sandbox: &Sandbox, arguments: &[&str]) -> String {
    sandbox.run(&[&["list", "--json"], arguments].concat()).exits(0).column("label").join(" ")
}

#[test]
fn numbered_classes_of_different_sets_are_kept_apart_unless_they_are_joined() {
    let sandbox = Sandbox::new();
    write_pair(&sandbox, "mnist/t10k", 1);
    write_pair(&sandbox, "kannada/test", 2);
    assert_eq!(labels(&sandbox, &["mnist", "kannada"]), "mnist/3 mnist/4 kannada/3 kannada/4");
    assert_eq!(labels(&sandbox, &["mnist", "kannada", "--numbered-classes", "joined"]), "3 4 3 4");
    sandbox.run(&["info", "mnist", "kannada"]).exits(0).says("--numbered-classes").prints("in 4 classes");

    let export = ["export", "mnist", "kannada", "--numbered-classes", "apart", "--to", "npz", "--out", "out"];
    sandbox.run(&export).exits(0);
    let read = |name: &str| std::fs::read_to_string(sandbox.path(name)).unwrap();
    assert_eq!(read("out/labels.txt"), "kannada/3\nkannada/4\nmnist/3\nmnist/4\n");
    assert!(read("out/export.json").contains(r#""numbered_classes": "apart""#));
}

#[test]
fn folders_that_were_taken_for_halves_of_one_set_can_be_kept_apart() {
    let sandbox = Sandbox::new();
    write_pair(&sandbox, "mnist/train", 1);
    write_pair(&sandbox, "kannada/test", 2);
    sandbox.run(&["info", "mnist", "kannada"]).exits(0).says("splits of one set").prints("in 2 classes");
    let apart = labels(&sandbox, &["mnist", "kannada", "--numbered-classes", "apart"]);
    assert_eq!(apart, "mnist/3 mnist/4 kannada/3 kannada/4");
}

#[test]
fn two_sets_in_one_folder_are_named_after_their_files() {
    let sandbox = Sandbox::new();
    write_pair(&sandbox, "all/arabic-train", 1);
    write_pair(&sandbox, "all/thai-test", 2);
    assert_eq!(labels(&sandbox, &["all"]), "arabic/3 arabic/4 thai/3 thai/4");
}

#[test]
fn the_splits_and_shards_of_one_set_share_their_classes() {
    for starts in [
        ["set/train", "set/t10k"],
        ["set/train/digits", "set/test/digits"],
        ["set/part1/train", "set/part2/train"],
        ["set/here/train", "set/there/t10k"],
    ] {
        let sandbox = Sandbox::new();
        write_pair(&sandbox, starts[0], 1);
        write_pair(&sandbox, starts[1], 2);
        assert_eq!(labels(&sandbox, &["set"]), "3 4 3 4", "{starts:?}");
    }
}

#[test]
fn an_export_is_of_the_set_that_it_was_made_from_and_of_no_other() {
    let sandbox = Sandbox::new();
    write_pair(&sandbox, "mnist/t10k", 1);
    write_pair(&sandbox, "kannada/test", 2);
    for target in ["png", "npz", "idx", "tfrecord"] {
        sandbox.run(&["export", "mnist", "--to", target, "--out", target]).exits(0);
        assert_eq!(labels(&sandbox, &["mnist", target]), "3 4 3 4", "{target}");
        assert!(labels(&sandbox, &["kannada", target]).starts_with("kannada/3"), "{target}");
    }
    assert_eq!(labels(&sandbox, &["png", "npz"]), "3 4 3 4");
    assert!(!std::fs::read_to_string(sandbox.path("png/export.json")).unwrap().contains("reading"));
}

#[test]
fn guessed_splits_and_writers_can_be_switched_off() {
    let sandbox = Sandbox::with("train/1001-f.gnt", gnt("安完"));
    sandbox.run(&["list", "train", "--split", "train", "--writer", "1001"]).exits(0).prints("安");
    for (flag, filter) in [("--no-splits", ["--split", "train"]), ("--no-writers", ["--writer", "1001"])] {
        let listed = sandbox
            .command(env!("CARGO_BIN_EXE_glyphscope"))
            .args(["list", "train", flag])
            .args(filter)
            .output();
        assert!(listed.unwrap().stdout.is_empty(), "{flag}");
        assert_eq!(labels(&sandbox, &["train", flag]), "安 完");
    }
}

#[test]
fn the_orientation_overrides_what_the_name_suggests() {
    for (name, orientation, expected) in [
        ("digits", "stored", [1, 2, 3, 4, 5, 6]),
        ("digits", "transposed", [1, 4, 2, 5, 3, 6]),
        ("emnist-digits", "stored", [1, 2, 3, 4, 5, 6]),
        ("emnist-digits", "transposed", [1, 4, 2, 5, 3, 6]),
    ] {
        let file = format!("{name}-images-idx3-ubyte");
        let sandbox = Sandbox::with(&file, idx(8, &[1, 2, 3], &[1, 2, 3, 4, 5, 6]));
        sandbox.run(&["export", &file, "--orientation", orientation, "--to", "png", "--out", "out"]).exits(0);
        assert_eq!(sandbox.pixels("out"), [expected], "{name} {orientation}");
    }
    let sandbox = Sandbox::with("a.gnt", gnt("安"));
    sandbox.run(&["info", "a.gnt", "--orientation", "transposed"]).says("--orientation has changed nothing");
}

#[test]
fn info_says_how_each_set_was_read_and_what_was_passed_over() {
    let sandbox = Sandbox::with("hwdb/README.md", "About these files");
    for writer in 1001..1005 {
        sandbox.write(format!("hwdb/train/{writer}-f.gnt"), gnt("安完"));
    }
    let info = sandbox.run(&["info", "hwdb"]).exits(0).prints("Set hwdb: 8 samples in 4 files (gnt)");
    info.prints("Split  from the name “train”")
        .prints("Writers  from")
        .prints("Passed over")
        .prints("README.md");
}
