//! No holdout parts exact copies.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::fixtures::{gnt_record, noise};
use crate::output::Output;
use crate::support::Sandbox;

/// Samples with the same seed are copies.
fn file(samples: impl IntoIterator<Item = (char, usize)>) -> Vec<u8> {
    samples.into_iter().flat_map(|(label, seed)| gnt_record(label, 6, &noise(seed, 30))).collect()
}

/// Asserts that no image of a PNG export is in two splits, and returns the sizes of the splits.
#[track_caller]
fn unparted(out: &Output) -> serde_json::Value {
    let mut splits: BTreeMap<Vec<u8>, BTreeSet<String>> = BTreeMap::new();
    for file in out.column("file") {
        splits.entry(out.bytes(&file)).or_default().insert(file.split('/').next().unwrap().to_owned());
    }
    assert!(splits.values().all(|splits| splits.len() == 1));
    out.summary()["splits"].clone()
}

fn with_each_seed(sandbox: &Sandbox, options: &str, check: impl Fn(Output)) {
    for seed in 0..4 {
        check(sandbox.export(&format!("in --to png {options} --seed {seed}")));
    }
}

#[test]
fn a_grey_image_stays_with_its_rgb_copy() {
    let sandbox = Sandbox::new();
    for seed in 0..20 {
        let grey = image::GrayImage::from_raw(6, 5, noise(seed, 30)).unwrap();
        let rgb = image::DynamicImage::from(grey.clone()).into_rgb8();
        for (name, image) in [("grey", image::DynamicImage::from(grey)), ("rgb", rgb.into())] {
            let mut file = std::io::Cursor::new(Vec::new());
            image.write_to(&mut file, image::ImageFormat::Png).unwrap();
            sandbox.write(format!("in/{}/{name}{seed}.png", ["a", "b"][seed % 2]), file.into_inner());
        }
    }
    with_each_seed(&sandbox, "--holdout 0.4 --by class --grey", |out| {
        assert_eq!(unparted(&out)["train"], 24);
    });
}

#[test]
fn copies_stay_together_whatever_their_labels() {
    let samples = (0..30).map(|seed| ('A', seed % 20)).chain((10..40).map(|seed| ('B', seed)));
    with_each_seed(&Sandbox::with("in/a.gnt", file(samples)), "--holdout 0.2 --by class", |out| {
        assert_eq!(unparted(&out), json!({"train": 48, "test": 12}));
    });
}

#[test]
fn the_share_holds_where_every_sample_has_a_copy() {
    let samples =
        ('A'..='J').zip(0..).flat_map(|(label, class)| [0, 0, 1, 1].map(|n| (label, 2 * class + n)));
    with_each_seed(&Sandbox::with("in/a.gnt", file(samples)), "--holdout 0.25 --by class", |out| {
        assert_eq!(unparted(&out), json!({"train": 30, "test": 10}));
    });
    let all_alike = Sandbox::with("in/a.gnt", file([('A', 1); 9]));
    all_alike.refuses("in --to png --holdout 0.3 --by class").says("exact copies");
}

/// Five writers with four samples each. `shared` gives the seed of each one's last sample.
fn five_writers(shared: [usize; 5]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (writer, last) in (1001..).zip(shared) {
        let own = (0..3).map(|number| ('A', writer * 10 + number));
        sandbox.write(format!("in/train/{writer}-f.gnt"), file(own.chain([('A', last)])));
    }
    sandbox
}

#[test]
fn writers_who_share_a_copy_stay_together() {
    with_each_seed(&five_writers([1, 1, 2, 2, 3]), "--holdout 0.2 --by writer", |out| {
        assert_eq!(unparted(&out), json!({"train": 16, "test": 4}));
    });
}

#[test]
fn a_copy_that_all_writers_share_is_written_on_one_side() {
    with_each_seed(&five_writers([1; 5]), "--holdout 0.2 --by writer", |out| {
        assert_eq!(unparted(&out), json!({"train": 16, "test": 3}));
        assert_eq!(out.summary()["left_out"], json!({"leak": 1}));
    });
}

#[test]
fn a_sample_joins_its_copy_in_val() {
    let sandbox = five_writers([1, 2, 3, 4, 5]);
    sandbox.write("in/val/1006-f.gnt", file([('A', 4)])).write("in/test/1007-f.gnt", file([('A', 7)]));
    for by in ["class", "writer"] {
        with_each_seed(&sandbox, &format!("--holdout 0.2 --by {by}"), |out| {
            assert_eq!(unparted(&out), json!({"train": 16, "val": 5, "test": 1}));
        });
    }
}

#[test]
fn a_class_stays_in_training_although_val_has_copies_of_it_all() {
    let train = (10..20).map(|seed| ('A', seed)).chain([('B', 1), ('B', 2)]);
    let sandbox = Sandbox::with("in/train/a.gnt", file(train));
    sandbox.write("in/val/b.gnt", file([('B', 1), ('B', 2)])).write("in/test/c.gnt", file([('A', 7)]));
    with_each_seed(&sandbox, "--holdout 0.2 --by class", |out| {
        unparted(&out);
        assert_eq!(out.summary()["left_out"], json!({"leak": 1}));
        let mut samples = out.column("file").into_iter().zip(out.column("label"));
        assert!(samples.any(|(file, label)| file.starts_with("train/") && label == "B"));
    });
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn real_copies_stay_together() {
    let zip = std::env::var("GLYPHSCOPE_TEST_DATA").unwrap() + "/casia/21-characters.zip";
    let sandbox = Sandbox::new();
    let out = sandbox.export(&format!("{zip} --to png --split train --holdout 0.2 --by class"));
    let sizes = unparted(&out);
    let [train, val] = ["train", "val"].map(|split| sizes[split].as_f64().unwrap());
    assert!((val - 0.2 * (train + val)).abs() <= 1.0, "{sizes}");
}
