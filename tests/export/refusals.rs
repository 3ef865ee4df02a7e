//! What cannot be done is refused before anything is written, with the option that helps.

use crate::fixtures::{gnt, png};
use crate::sources::{colour, numbered, page, train_and_test};

#[test]
fn arrays_need_one_size() {
    let sandbox = train_and_test();
    sandbox.write("in/test/1004-f.gnt", gnt("安"));
    for format in ["npz", "idx"] {
        sandbox.refuses(&format!("in --to {format}")).says("30 × 33").says("--size");
        sandbox.export(&format!("in --to {format} --size 8")).prints("Wrote 8 samples");
        sandbox.export(&format!("in --to {format} --split train")).prints("Wrote 5 samples");
    }
}

#[test]
fn arrays_need_one_number_of_channels() {
    let sandbox = colour(&[None]);
    sandbox.write("grey.png", png(1));
    sandbox.refuses("in grey.png --to npz --size 8").says("--grey");
    sandbox.export("in grey.png --to npz --size 8 --grey").prints("Wrote 2 samples");
}

#[test]
fn gnt_holds_no_colour() {
    let sandbox = colour(&[Some(1)]);
    sandbox.refuses("in --to gnt").says("--grey");
    sandbox.export("in --to gnt --grey").prints("Wrote 1 sample ");
}

#[test]
fn a_gnt_label_is_one_character() {
    let sandbox = numbered(&[7, 12]);
    sandbox.refuses("in --to gnt").says("12").says("--class");
    sandbox.export("in --to gnt --class 7").prints("Wrote 1 sample ");
}

#[test]
fn transcripts_need_png_or_tfrecord_and_have_no_one_class() {
    let sandbox = page(&["天文", "文学"]);
    for format in ["npz", "idx", "gnt"] {
        sandbox.refuses(&format!("in --to {format} --size 8")).says("--to tfrecord");
    }
    sandbox.refuses("in --to png --per-class 1").says("no one class");
    sandbox.refuses("in --to png --holdout 0.5 --by class").says("no one class");
}

#[test]
fn bad_usage_names_the_flag() {
    let sandbox = train_and_test();
    for (options, flag) in [
        ("", "--to"),
        ("--to jpeg", "--to"),
        ("--to png --size 0", "--size"),
        ("--to png --size 8x", "--size"),
        ("--to png --size 100000", "--size"),
        ("--to png --per-class 0", "--per-class"),
        ("--to png --holdout 0.2", "--by"),
        ("--to png --by class", "--holdout"),
        ("--to png --holdout 20 --by class", "--holdout"),
        ("--to png --holdout 0 --by class", "--holdout"),
        ("--to png --holdout NaN --by class", "--holdout"),
        ("--to png --skip-unlisted", "--labels"),
        ("--to png --gzip", "--gzip"),
        ("--to npz --schema raw", "--schema"),
        ("--to idx --shard-size 1", "--shard-size"),
        ("--to tfrecord --shard-size 0", "--shard-size"),
    ] {
        sandbox.refuses(&format!("in {options}")).says(flag);
    }
}

#[test]
fn a_filter_that_matches_nothing_writes_nothing() {
    let sandbox = train_and_test();
    sandbox.refuses("in --to png --class 宿").says("宿");
    sandbox.refuses("in --to png --class 安 --split test").says("No sample");
    sandbox.export("in --to png --class 宿安").says("No sample matches 宿").prints("Wrote 2 samples");
}
