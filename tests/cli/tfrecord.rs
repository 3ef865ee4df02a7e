//! TFRecord's framing, and the many ways in which an `Example` holds an image.

use crate::fixtures::Feature::{Bytes, Floats, Integer};
use crate::fixtures::*;
use crate::support::*;

fn records(labels: &[u64]) -> Vec<u8> {
    let record = |&label: &u64| example(&[("image", Bytes(&png(label as usize))), ("label", Integer(label))]);
    labels.iter().flat_map(record).collect()
}

#[test]
fn shards_open_plain_or_compressed_with_their_splits_and_names() {
    let sandbox = Sandbox::with("labels.txt", "cat\ndog\nbird\n");
    sandbox.write("train-00000-of-00002", gzip(&records(&[0])));
    sandbox.write("train-00001-of-00002", zlib(&records(&[1])));
    sandbox.write("validation-00000-of-00001", records(&[2]));
    assert_eq!(sandbox.check(".").exits(0).finds(&[]).each("files", "split"), ["train", "train", "val"]);
    assert_eq!(sandbox.list(".").column("label"), ["cat", "dog", "bird"]);
    assert_eq!(sandbox.pixels("."), [noise(0, 100), noise(1, 100), noise(2, 100)]);
}

#[test]
fn every_image_key_is_read() {
    let (pixels, file) = (noise(0, 100), png(0));
    let floats: Vec<f32> = pixels.iter().map(|&grey| grey.into()).collect();
    let file = [
        example(&[("image/format", Bytes(b"jpeg")), ("image/encoded", Bytes(&file))]),
        example(&[("image", Bytes(&file))]),
        example(&[("image_raw", Bytes(&pixels)), ("width", Integer(20)), ("height", Integer(5))]),
        example(&[
            ("depth", Integer(4)),
            ("height", Integer(5)),
            ("width", Integer(5)),
            ("image", Bytes(&pixels)),
        ]),
        example(&[("image/floats", Floats(&floats))]),
    ];
    let images = Sandbox::with("a.tfrecord", file.concat()).exported("a.tfrecord");
    assert_eq!(images.iter().map(|image| image.width).collect::<Vec<_>>(), [10, 10, 20, 5, 10]);
    assert!(images.iter().all(|image| image.pixels == pixels));
}

#[test]
fn every_label_key_is_read() {
    let labels: [&[(&str, Feature)]; 7] = [
        &[("image/class/label", Integer(1))],
        &[("image/class", Integer(2))],
        &[("label", Integer(3))],
        &[("label_raw", Bytes(&[4]))],
        &[("image/class/text", Bytes("啊".as_bytes()))],
        &[("image/class/text", Bytes(b"cat")), ("image/class/label", Integer(6))],
        &[],
    ];
    let file = labels.map(|label| example(&[label, &[("image", Bytes(&png(0)))]].concat())).concat();
    let list = Sandbox::with("a.tfrecord", file).list("a.tfrecord").exits(0);
    assert_eq!(list.column("label"), ["1", "2", "3", "4", "啊", "cat", "null"]);
}

#[test]
fn a_square_is_assumed_only_where_it_fits_exactly() {
    let with = |values| Sandbox::with("a.tfrecord", example(&[("image_raw", Bytes(&noise(0, values)))]));
    with(784).info(".").exits(0).counts(1).prints("square that fits exactly is assumed");
    with(785).info(".").exits(0).counts(0).finds(&[]);
    assert!(with(785).list(".").column("preview")[0].starts_with("image_raw="));
}

#[test]
fn records_without_an_image_are_listed_with_their_features() {
    let file = [example(&[("title", Bytes(b"Dune")), ("year", Integer(1965))]), tfrecord(b"abc")].concat();
    let list = Sandbox::with("a.tfrecord", file).list("a.tfrecord").exits(0);
    assert_eq!(list.column("preview"), ["title=Dune; year=1965", "abc"]);
}

#[test]
fn floats_are_scaled_by_one_range_for_the_file() {
    let file =
        [[-0.5, -0.3, -0.3, -0.3], [0.1, 0.1, 0.1, 0.5]].map(|values| example(&[("image", Floats(&values))]));
    assert_eq!(
        Sandbox::with("a.tfrecord", file.concat()).pixels("."),
        [[0, 51, 51, 51], [153, 153, 153, 255]]
    );
}

#[test]
fn a_length_that_spells_another_signature_is_still_a_tfrecord() {
    for signature in [&b"\x1F\x8B\x08"[..], b"\x78\x9C", b"sg", b"\0\0\x08\x01"] {
        let length = signature.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
        let info = Sandbox::with("a", tfrecord(&vec![b'x'; length])).info("a").exits(0);
        assert_eq!(info.each("files", "format"), ["tfrecord"]);
    }
}

#[test]
fn both_checksums_are_tested_and_reading_goes_on() {
    let (file, second) = (records(&[0, 1, 2]), records(&[0]).len());
    for (at, kind) in [(second + 1, "unreadable"), (second + 9, "unreadable"), (second + 60, "checksum")] {
        let sandbox = Sandbox::with("a.tfrecord", flipped(&file, at));
        sandbox.info(".").exits(1).finds(&[&format!("{kind} 1@{second}")]);
        assert_eq!(sandbox.list(".").column("label"), ["0", "2"]);
        assert!(sandbox.list(".").doubtful().is_empty(), "a checksum vouches for the others");
    }
}

#[test]
fn a_file_cut_inside_a_header_is_reported() {
    let second = records(&[0]).len();
    let sandbox = Sandbox::with("a.tfrecord", &records(&[0, 1])[..second + 5]);
    sandbox.info(".").exits(1).counts(1).finds(&[&format!("truncated 1@{second}")]);
}
