//! Real files, against answers from independent readers.
//!
//! `GLYPHSCOPE_TEST_DATA` names a folder that holds the files and their `expected.json`:
//! `GLYPHSCOPE_TEST_DATA=… cargo test --release --test cli -- --ignored`

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::fixtures::*;
use crate::support::*;

/// Where Debian's `dataset-fashion-mnist` package puts it.
const FASHION_MNIST: &str = "/usr/share/datasets/fashion-mnist";

pub fn data(name: &str) -> String {
    let folder = std::env::var("GLYPHSCOPE_TEST_DATA").expect("GLYPHSCOPE_TEST_DATA names the data folder");
    std::path::absolute(folder).unwrap().join(name).to_str().unwrap().to_owned()
}

/// Checks every case whose name starts with `folder`, and returns how many there were.
fn check_cases(folder: &str) -> usize {
    let cases: Value = serde_json::from_slice(&fs::read(data("expected.json")).unwrap()).unwrap();
    let cases = cases.as_object().unwrap();
    assert_eq!(cases.len(), 29, "a new case needs a test that counts it");
    let cases = cases.iter().filter(|(name, _)| name.starts_with(folder));
    cases.map(|(name, expected)| check_case(name, expected)).count()
}

fn check_case(name: &str, expected: &Value) {
    println!("{name}");
    // A case may be one member of a zip, which is opened in place.
    let (path, member) =
        name.split_once(".zip/").map_or((data(name), ""), |(zip, member)| (data(zip) + ".zip", member));
    let is_of_case = |item: &Value| text(&item["path"]).ends_with(member);
    let sandbox = Sandbox::new();
    let is_damaged = name.contains("damaged") || expected.get("declared").is_some();
    let info = sandbox.info(&path).exits(is_damaged.into());
    let total = |list, field: &str| -> u64 {
        let items = info.items(list).into_iter().filter(is_of_case);
        items.map(|item| item[field].as_u64().unwrap()).sum()
    };
    assert_eq!(total("files", "samples"), expected["samples"].as_u64().unwrap_or(0));
    assert_eq!(total("files", "other_records"), expected["records"].as_u64().unwrap_or(0));
    let mut images = if expected.get("samples").is_some() { sandbox.exported(&path) } else { Vec::new() };
    images.retain(|image| is_of_case(&image.line));

    for (field, value) in expected.as_object().unwrap() {
        match field.as_str() {
            "samples" => assert_eq!(images.len(), *value),
            "classes" if member.is_empty() => assert_eq!(info.items("classes").len(), *value),
            "classes" => {
                let ids: BTreeSet<_> = images.iter().map(|image| image.line["id"].as_u64()).collect();
                assert_eq!(ids.len(), *value);
            }
            "characters" => assert_eq!(total("classes", "count"), *value),
            "declared" => assert!(info.stderr.replace(',', "").contains(&format!("of its {value} images"))),
            "first_labels" => {
                for (label, image) in value.as_array().unwrap().iter().zip(&images) {
                    assert_eq!(&image.line[if label.is_number() { "id" } else { "label" }], label);
                }
            }
            "channels" => {
                let channels = |image: &Exported| image.pixels.len() as u32 / (image.width * image.height);
                assert!(images.iter().all(|image| channels(image) == *value));
            }
            "pixels_sha256" => {
                let hash = images.iter().fold(Sha256::new(), |hash, image| hash.chain_update(&image.pixels));
                assert_eq!(
                    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>(),
                    *value
                );
            }
            "records" | "note" => {}
            unknown => panic!("{unknown} is not checked"),
        }
    }
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn binfiles_match() {
    assert_eq!(check_cases("binfile/"), 12);
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn casia_files_match() {
    assert_eq!(check_cases("casia/"), 6);
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn idx_files_match() {
    assert_eq!(check_cases("idx/"), 4);
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn tfrecords_match() {
    assert_eq!(check_cases("tfrecord/"), 7);
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn jpegs_are_within_three_levels_of_their_originals() {
    let pixels = |name| Sandbox::new().pixels(&data(name)).concat();
    let raw = pixels("binfile/cifar_raw_hwc_unkeyed.bin");
    for name in ["binfile/cifar_jpeg_hwc_unkeyed.bin", "binfile/imagenet_data"] {
        let decoded = pixels(name);
        let difference: usize = decoded.iter().zip(&raw).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(decoded.len() == raw.len() && difference < 3 * raw.len(), "{name}");
    }
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn check_finds_the_373_duplicate_pairs() {
    let kinds = Sandbox::new().check(&data("casia/21-characters.zip")).exits(0).each("findings", "kind");
    assert_eq!(
        kinds.iter().filter(|kind| ["duplicate", "conflict", "leak"].contains(&kind.as_str())).count(),
        373
    );
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn clean_data_comes_out_silent() {
    let casia = ["casia/two-writers.zip", "casia/001.pot", "casia/006-P16.dgrl"];
    for name in casia.into_iter().chain(["idx/mnist", "binfile/imagenet_data", "tfrecord/cifar"]) {
        Sandbox::new().check(&data(name)).exits(0).finds(&[]);
    }
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn every_hwdb_tag_decodes_to_its_class() {
    let table = fs::read_to_string(data("casia/classes_7356.tsv")).unwrap();
    let (tags, labels): (Vec<_>, Vec<_>) = table.lines().map(|row| row.split_once('\t').unwrap()).unzip();
    let record = |tag| tagged_record(&u16::from_str_radix(tag, 16).unwrap().to_be_bytes(), 1, &[0]);
    let sandbox = Sandbox::with("a.gnt", tags.into_iter().flat_map(record).collect::<Vec<_>>());
    assert_eq!(labels.len(), 7356);
    assert_eq!(sandbox.list("a.gnt").exits(0).column("label"), labels);
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn real_label_files_give_letters_and_writers() {
    let with_images = |count, name: &str, files: &[&str]| {
        let sandbox = Sandbox::with(name, idx(0x08, &[count, 1, 1], &noise(0, count as usize)));
        for file in files {
            sandbox.write(file.split_once('/').unwrap().1, fs::read(data(&format!("idx/{file}"))).unwrap());
        }
        sandbox
    };
    let letters = [
        "emnist-labels/emnist-letters-mapping.txt",
        "emnist-labels/emnist-letters-test-labels-idx1-ubyte.gz",
    ];
    let emnist = with_images(20_800, "emnist-letters-test-images-idx3-ubyte", &letters);
    assert_eq!(emnist.info(".").exits(0).each("classes", "label").concat(), ('A'..='Z').collect::<String>());
    let qmnist =
        with_images(60_000, "qmnist-test-images-idx3-ubyte", &["qmnist/qmnist-test-labels-idx2-int.gz"]);
    let of_first_writer = qmnist.run(&["list", ".", "--json", "--writer", "2578"]).exits(0);
    assert_eq!(
        (of_first_writer.column("record")[0].as_str(), of_first_writer.column("label")[0].as_str()),
        ("0", "7")
    );
}

#[test]
#[ignore = "needs Debian's dataset-fashion-mnist"]
fn fashion_mnist_has_its_splits_and_names() {
    let check = Sandbox::new().check(FASHION_MNIST).exits(0).counts(70_000).finds(&[]);
    assert_eq!(check.each("files", "split"), ["test", "train"]);
    assert_eq!(check.each("classes", "count"), ["7000"; 10]);
    let names = "T-shirt/top,Trouser,Pullover,Dress,Coat,Sandal,Shirt,Sneaker,Bag,Ankle boot";
    assert_eq!(check.each("classes", "label").join(","), names);
    // The binfile holds the first test images, and expected.json vouches for its pixels.
    let test_images = Sandbox::new().pixels(&format!("{FASHION_MNIST}/t10k-labels-idx1-ubyte.gz"));
    assert_eq!(test_images[..200], Sandbox::new().pixels(&data("binfile/fashion_raw_keyed.bin")));
}
