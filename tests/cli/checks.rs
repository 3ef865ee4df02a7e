//! What reading every pixel finds.

use crate::fixtures::*;
use crate::support::*;

fn record(label: char, seed: usize) -> Vec<u8> {
    gnt_record(label, 30, &noise(seed, 990))
}

#[test]
fn a_zeroed_block_on_white_paper_is_found_by_check_alone() {
    let zeroed = |length| Sandbox::with("a.gnt", spliced(&gnt("ABC"), 1300..1300 + length, &vec![0; length]));
    zeroed(256).info("a.gnt").exits(0).finds(&[]);
    zeroed(256).check("a.gnt").exits(1).finds(&["zeroed 1@1300"]);
    zeroed(255).check("a.gnt").exits(0).finds(&[]);
}

#[test]
fn black_paper_is_not_zeroed() {
    let mut pixels = vec![0; 3 * 784];
    (0..3).for_each(|image| pixels[image * 784 + 400 + image] = 255);
    Sandbox::with("a-idx3-ubyte", idx(0x08, &[3, 28, 28], &pixels)).check(".").exits(0).finds(&[]);
}

#[test]
fn black_ink_in_a_compressed_image_is_not_zeroed() {
    let mut pixels = vec![255; 1600];
    pixels[600..1000].fill(0);
    let file = picture(image::ImageFormat::Png, 40, &pixels);
    let record = example(&[("image", Feature::Bytes(&file)), ("notes", Feature::Bytes(&noise(0, 2000)))]);
    Sandbox::with("a.tfrecord", record).check(".").exits(0).finds(&[]);
}

#[test]
fn blank_samples_are_warnings_and_no_duplicates() {
    let blank = gnt_record('A', 30, &[255; 990]);
    let check = Sandbox::with("a.gnt", [gnt("A"), blank.clone(), blank].concat()).check("a.gnt");
    let check = check.exits(0).finds(&["blank 1@1000", "blank 2@2000"]);
    assert_eq!(check.each("findings", "severity"), ["warning"; 2]);
}

#[test]
fn the_same_pixels_are_a_duplicate_a_conflict_or_a_leak() {
    let train = [record('A', 0), record('B', 1), record('C', 2), record('A', 0), record('X', 1)];
    let sandbox = Sandbox::with("train.gnt", train.concat());
    let check = sandbox.write("val.gnt", record('C', 2)).check(".").exits(0);
    let check = check.finds(&["duplicate 3@3000", "conflict 4@4000", "leak 0@0"]);
    check.prints("same pixels as record 0").prints("labelled X, but the same pixels are labelled B");
}

#[test]
fn the_same_bytes_in_another_shape_are_no_duplicate() {
    let file = [gnt_record('A', 30, &noise(0, 990)), gnt_record('A', 33, &noise(0, 990))].concat();
    Sandbox::with("a.gnt", file).check("a.gnt").exits(0).finds(&[]);
}

#[test]
fn a_size_is_odd_only_against_its_own_class() {
    let mut file = Vec::new();
    for (label, width, height) in [('啊', 70, 80), ('一', 90, 6), ('.', 5, 5)] {
        (0..8).for_each(|seed| file.extend(gnt_record(label, width, &noise(seed, width * height))));
    }
    Sandbox::with("a.gnt", &file).check("a.gnt").exits(0).finds(&[]);
    let odd = format!("odd-size 24@{}", file.len());
    file.extend(gnt_record('啊', 90, &noise(9, 90 * 6)));
    Sandbox::with("a.gnt", &file).check("a.gnt").exits(0).finds(&[&odd]).prints("about 70 × 80 is usual");
}

#[test]
fn the_text_report_has_a_line_for_each_finding_and_a_verdict() {
    let sandbox =
        Sandbox::with("a.gnt", [&record('A', 0)[..], &record('A', 0), &record('B', 1)[..50]].concat());
    let expected = "error truncated: a.gnt, byte 2,000: The file ends inside record 2. (record 2)\n\
        warning duplicate: a.gnt, byte 1,000: It has the same pixels as record 0 of a.gnt. (record 1)\n\
        Checked 2 samples: 1 truncated, 1 duplicate\n";
    assert_eq!(sandbox.run(&["check", "a.gnt"]).exits(1).stdout, expected);
}
