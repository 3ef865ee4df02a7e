//! The files that each format writes, and what they are called.

use std::io::{Cursor, Read};

use serde_json::json;

use crate::fixtures::{self, idx, idx_labels, noise, png};
use crate::output::Output;
use crate::sources::{alike_writers, hanzi, numbered, train_and_test, writer, writers};
use crate::support::{Sandbox, text};

/// The data files of an export.
fn data_files(out: &Output) -> Vec<String> {
    out.names_in("").into_iter().filter(|name| name != "export.json" && name != "labels.txt").collect()
}

#[test]
fn the_result_says_what_was_written() {
    let out = train_and_test().export("in --to png --file 100[13]*");
    assert_eq!(out.outcome.stdout, "Wrote 5 samples in 3 classes to out1 (train 3, test 2)\n");
}

#[test]
fn the_manifest_leads_from_each_image_to_its_record() {
    let sandbox = Sandbox::with("1001-f.gnt", writer(0, "啊A"));
    let out = sandbox.export("1001-f.gnt --to png");
    let line = |file, id, label, record| json!({"file": file, "id": id, "label": label, "path": "1001-f.gnt", "record": record});
    let lines =
        [line("0001_U554A/1001-f_00000.png", 1, "啊", 0), line("0000_U0041/1001-f_00001.png", 0, "A", 1)];
    assert_eq!(out.manifest(), lines);
    assert_eq!(out.images()[1].as_bytes(), noise(1, 30));
    assert_eq!(out.text("labels.txt"), "A\n啊\n");
}

#[test]
fn every_split_has_every_class_folder_and_the_empty_ones_are_named() {
    let sandbox = train_and_test();
    sandbox.write("map.txt", "A\n安\n完\n");
    for arguments in ["in", "in --split test", "in/test --labels map.txt"] {
        let out = sandbox
            .export(&format!("{arguments} --to png"))
            .says("In test, these classes have no sample: 安");
        assert_eq!(out.names_in("test"), ["0000_U0041", "0001_U5B89", "0002_U5B8C"], "{arguments}");
        assert_eq!(out.summary()["missing_classes"], json!({"test": ["安"]}));
    }
}

#[test]
fn classes_that_the_filter_leaves_out_are_not_missed() {
    let sandbox = train_and_test();
    sandbox.write("map.txt", "A\n安\n完\n");
    let out = sandbox.export("in --to png --class 完 --labels map.txt");
    assert_eq!(out.names_in("test"), ["0002_U5B8C"]);
    assert_eq!(out.outcome.stderr, "");
}

#[test]
fn every_symbol_gets_a_folder_that_is_safe_on_any_system() {
    let symbols: String = (' '..='~').collect();
    let sandbox = writers(&[("1001-f", &symbols)]);
    let out = sandbox.export("in --to png");
    let expected: Vec<_> = (0..95).map(|id| format!("{id:04}_U{:04X}", id + 32)).collect();
    assert_eq!(out.names_in("")[..95], expected);
    assert_eq!(out.labels().concat(), symbols);
}

#[test]
fn awkward_class_names_stay_inside_the_export() {
    let long = "x".repeat(400);
    let names = ["../../up", "/root", "CON", "a:b*?", "Shirt", "shirt", "衬衫", "\u{1b}[2J", &long];
    let sandbox = numbered(&[0, 1, 2, 3, 4, 5, 6, 7, 8]);
    sandbox.write("names.txt", names.join("\n"));
    let out = sandbox.export("in --class-names names.txt --to png");
    for file in out.column("file") {
        let is_plain = file.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
        assert!(is_plain && file.matches('/').count() == 1 && file.len() < 150, "{file}");
    }
    assert_eq!(out.images().len(), names.len());
    assert_eq!(out.labels()[..7], names[..7]);
    assert_eq!(out.labels()[7], r"\u{1b}[2J");
    assert_eq!(sandbox.names_in(""), ["in", "names.txt", "out1"]);
}

#[test]
fn awkward_and_clashing_file_names_lose_no_sample() {
    let names = ["a/x.gnt", "b/x.gnt", "c/X.gnt", "x-2.gnt", "aux.gnt", "p:q*.gnt", "张三.gnt", "李四.gnt"];
    let files: Vec<_> = (0..names.len()).map(|seed| writer(seed, "安")).collect();
    let members: Vec<_> = names.into_iter().zip(files.iter().map(Vec::as_slice)).collect();
    let sandbox = Sandbox::with("in.zip", fixtures::zip(&members));

    let gnt = sandbox.export("in.zip --to gnt");
    let mut written: Vec<_> = data_files(&gnt).iter().map(|name| name.to_lowercase()).collect();
    written.sort();
    let expected = ["_aux", "p_q_", "x-2-2", "x-2", "x-3", "x", "张三", "李四"];
    assert_eq!(written, expected.map(|stem| format!("{stem}.gnt")));

    let mut images = sandbox.export("in.zip --to png").column("file");
    images.iter_mut().for_each(|file| *file = file.to_lowercase());
    images.sort();
    images.dedup();
    assert!(images.len() == names.len() && images.iter().all(|file| file.is_ascii()), "{images:?}");
}

#[test]
fn image_names_drop_one_suffix_after_any_gz() {
    let sandbox = Sandbox::with("in/a.gnt.gz", fixtures::gzip(&writer(0, "安")));
    sandbox.write("in/b.gnt.xz", fixtures::xz(&writer(1, "安")));
    let files = sandbox.export("in --to png").column("file");
    assert_eq!(files, ["0000_U5B89/a_00000.png", "0000_U5B89/b_gnt_00000.png"]);
}

#[test]
fn splits_stay_apart_in_every_format() {
    let sandbox = train_and_test();
    sandbox.write("in/val/1004-f.gnt", writer(4, "安")).write("in/1005-f.gnt", writer(5, "安"));
    let files = |format| data_files(&sandbox.export(&format!("in --to {format}")));
    let shards = ["data", "test", "train", "val"].map(|split| format!("{split}-00000-of-00001.tfrecord"));
    let pairs = ["data", "t10k", "train", "val"]
        .map(|split| [format!("{split}-images-idx3-ubyte"), format!("{split}-labels-idx1-ubyte")]);
    assert_eq!(files("tfrecord"), shards);
    assert_eq!(files("idx"), pairs.concat());
    assert_eq!(files("png"), ["data", "manifest.jsonl", "test", "train", "val"]);
    assert_eq!(files("gnt"), ["1005-f.gnt", "test", "train", "val"]);
    let arrays = ["x", "y", "x_train", "y_train", "x_val", "y_val", "x_test", "y_test"];
    assert_eq!(npz_members(&sandbox.export("in --to npz")), arrays.map(|array| format!("{array}.npy")));
}

fn npz_members(out: &Output) -> Vec<String> {
    let mut npz = zip::ZipArchive::new(Cursor::new(out.bytes("data.npz"))).unwrap();
    (0..npz.len()).map(|index| npz.by_index(index).unwrap().name().unwrap().to_string()).collect()
}

#[test]
fn idx_comes_out_as_it_went_in() {
    let sandbox = numbered(&[3, 255, 0]);
    let out = sandbox.export("in --to idx");
    assert_eq!(out.bytes("data-images-idx3-ubyte"), idx(0x08, &[3, 10, 10], &noise(1, 300)));
    assert_eq!(out.bytes("data-labels-idx1-ubyte"), idx_labels(&[3, 255, 0]));
}

#[test]
fn idx_labels_widen_past_256_classes() {
    let sandbox = writers(&[("1001-f", &hanzi(257))]);
    let ids: Vec<_> = (0..257).flat_map(i32::to_be_bytes).collect();
    assert_eq!(sandbox.export("in --to idx").bytes("data-labels-idx1-int"), idx(0x0C, &[257], &ids));
}

#[test]
fn shards_keep_to_their_size_and_together_equal_one_file() {
    let sandbox = writers(&alike_writers(10, "安完宿守"));
    let whole = sandbox.export("in --to tfrecord").bytes("data-00000-of-00001.tfrecord");
    for gzip in ["", "--gzip"] {
        let out = sandbox.export(&format!("in --to tfrecord --shard-size 0.002 {gzip}"));
        let (names, mut joined) = (data_files(&out), Vec::new());
        assert!(names.len() > 3);
        for (index, name) in names.iter().enumerate() {
            assert_eq!(*name, format!("data-{index:05}-of-{:05}.tfrecord", names.len()));
            let stored = Cursor::new(out.bytes(name));
            let mut shard: Box<dyn Read> = if gzip.is_empty() {
                Box::new(stored)
            } else {
                Box::new(flate2::read::GzDecoder::new(stored))
            };
            assert!((1..=2000).contains(&shard.read_to_end(&mut joined).unwrap()));
        }
        assert_eq!(joined, whole);
    }
}

#[test]
fn a_record_larger_than_a_shard_gets_one_to_itself() {
    let sandbox = numbered(&[1, 2, 3]);
    assert_eq!(data_files(&sandbox.export("in --to tfrecord --shard-size 0.00001")).len(), 3);
}

#[test]
fn a_set_with_no_labels_is_written_without_them() {
    let sandbox = Sandbox::with("in/one.png", png(1));
    assert_eq!(sandbox.export("in --to idx").names_in(""), ["data-images-idx3-ubyte", "export.json"]);
    assert_eq!(npz_members(&sandbox.export("in --to npz")), ["x.npy"]);
    let out = sandbox.write("map.txt", "安\n").export("in --to png --labels map.txt");
    assert_eq!(out.names_in("").len(), 3, "no class folder and no labels.txt");
    let line = &out.manifest()[0];
    assert!(line["id"].is_null() && line["label"].is_null() && !text(&line["file"]).contains('/'), "{line}");
}

#[test]
fn the_summary_holds_sources_options_and_counts() {
    let sandbox = train_and_test();
    let summary = sandbox.export("in --to npz --size 8x4 --class 安完 --per-class 1").summary();
    assert_eq!(summary["sources"], json!(["in"]));
    assert_eq!(summary["filter"], json!(["--class", "安完"]));
    assert_eq!(summary["options"]["to"], "npz");
    assert_eq!(summary["options"]["size"], json!({"width": 8, "height": 4}));
    assert_eq!([&summary["samples"], &summary["classes"]], [3, 2]);
    assert_eq!(summary["splits"], json!({"train": 2, "test": 1}));
    assert_eq!(summary["left_out"], json!({"over_class_limit": 2}));
}
