//! TFRecord's framing, and the many ways in which an `Example` holds an image.

use crate::fixtures::Feature::{Bytes, Floats, Integer, Integers};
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
    // Every fourth value is 255, so the image with four channels is opaque.
    let pixels: Vec<u8> = noise(0, 75).chunks(3).flat_map(|colour| [colour, &[255]].concat()).collect();
    let file = picture(image::ImageFormat::Png, 10, &pixels);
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
    with(784).info(".").exits(0).counts(1).prints("read as 28x28. Choose another shape with");
    with(785).info(".").exits(1).counts(0).finds(&["unused"]).says("“image_raw”").says("--shape");
    with(785).run(&["info", ".", "--json", "--shape", "5x157"]).exits(0).counts(1);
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

fn labels_of(labels: &[Feature]) -> Sandbox {
    let record = |label: &Feature| example(&[("image", Bytes(&png(0))), ("label", *label)]);
    Sandbox::with("a.tfrecord", labels.iter().flat_map(record).collect::<Vec<_>>())
}

#[test]
fn raw_values_of_every_type_give_the_same_pixels() {
    let pixels = [vec![0; 20], noise(0, 79), vec![255]].concat();
    let typed = |bytes: fn(u8) -> Vec<u8>| pixels.iter().copied().flat_map(bytes).collect::<Vec<_>>();
    let floats = typed(|grey| (f32::from(grey) / 255.0).to_le_bytes().into());
    let dimension = bytes_field(2, &number_field(1, 10));
    let tensor = [number_field(1, 1), bytes_field(2, &dimension.repeat(2)), bytes_field(4, &floats)].concat();
    let integers: Vec<u64> = pixels.iter().map(|&grey| grey.into()).collect();
    let doubles = typed(|grey| f64::from(grey).to_le_bytes().into());
    let longs = typed(|grey| i64::from(grey).to_le_bytes().into());
    let ints = typed(|grey| i32::from(grey).to_le_bytes().into());
    for image in
        [Bytes(&floats), Bytes(&doubles), Bytes(&longs), Bytes(&ints), Bytes(&tensor), Integers(&integers)]
    {
        for size in [&[][..], &[("width", Integer(10)), ("height", Integer(10))]] {
            let sandbox = Sandbox::with("a.tfrecord", example(&[size, &[("image", image)]].concat()));
            assert_eq!(sandbox.pixels("."), [&pixels[..]]);
        }
    }
    let sandbox = Sandbox::with("a.tfrecord", example(&[("image", Bytes(&floats))]));
    sandbox.info(".").prints("10x10 float32");
    assert_eq!(sandbox.run(&["list", ".", "--json", "--shape", "20x20"]).column("width"), ["20"]);
}

#[test]
fn evenly_grey_bytes_are_no_floats() {
    let pixels: Vec<u8> = noise(0, 400).iter().map(|byte| 180 + byte % 8).collect();
    assert_eq!(Sandbox::with("a.tfrecord", example(&[("image", Bytes(&pixels))])).pixels("."), [pixels]);
}

#[test]
fn colour_is_read_in_the_order_that_is_smoother() {
    let red = [255, 0, 0].repeat(1024);
    let planes = [vec![255; 1024], vec![0; 2048]].concat();
    let grey_line = [vec![255; 96 * 15], vec![0; 96], vec![255; 96 * 16]].concat();
    for (stored, pixels) in [(&planes, &red), (&red, &red), (&grey_line, &grey_line)] {
        assert_eq!(
            Sandbox::with("a.tfrecord", example(&[("image", Bytes(stored))])).pixels("."),
            [&pixels[..]]
        );
    }
}

#[test]
fn a_label_may_be_a_float_a_one_hot_row_or_bytes() {
    let labels = [Floats(&[3.0]), Integers(&[0, 1, 0]), Floats(&[0.0, 0.0, 1.0]), Bytes(&[5, 0, 0, 0])];
    assert_eq!(labels_of(&labels).list(".").exits(0).column("label"), ["3", "1", "2", "5"]);
    assert_eq!(labels_of(&[Bytes(b"7"), Bytes(b"A")]).list(".").column("label"), ["7", "A"]);
    let sorted = [vec![Bytes(b"7"); 100], vec![Bytes(&[9])]].concat();
    assert_eq!(labels_of(&sorted).list(".").column("label")[99..], ["55", "9"]);
}

#[test]
fn labels_that_are_not_read_are_a_finding_and_stop_an_export() {
    let sandbox = labels_of(&[Integers(&[0, 1]), Integers(&[4, 2, 7])]);
    assert!(sandbox.info(".").exits(1).finds(&["bad-label"]).items("classes").is_empty());
    sandbox.run(&["export", "a.tfrecord", "--to", "npz", "--out", "out"]).exits(2).says("“label”");
}

#[test]
fn a_missing_shard_is_named_and_an_empty_one_is_sound() {
    let name = |number: usize| format!("train-0000{number}-of-00003");
    for missing in 0..3 {
        let sandbox = Sandbox::new();
        let present: Vec<_> = (0..3).filter(|&number| number != missing).map(name).collect();
        present.iter().for_each(|name| _ = sandbox.write(name, records(&[0])));
        sandbox.info(".").exits(1).finds(&["missing"]).says(&name(missing));
        sandbox.run(&["info", &present[0], &present[1]]).exits(0);
        sandbox.write(name(missing), "").info(".").exits(0).counts(2);
    }
    Sandbox::with("a-1-of-2", records(&[0])).write("a-2-of-2", records(&[1])).info(".").exits(0);
}

#[test]
fn only_the_names_of_the_label_feature_name_the_classes() {
    let sandbox = Sandbox::with("set-train.tfrecord-00000-of-00001", records(&[1]));
    assert_eq!(
        sandbox.write("alphabet.labels.txt", "Greek\nLatin\n").list(".").exits(0).column("label"),
        ["1"]
    );
    assert_eq!(
        sandbox.write("label.labels.txt", "alpha\nbeta\n").list(".").exits(0).column("label"),
        ["beta"]
    );
}

#[test]
fn labels_of_bytes_have_one_form_in_a_file() {
    let read = |labels: &[Feature]| labels_of(labels).list(".").exits(0).column("label");
    assert_eq!(read(&[Bytes(&[44, 1]), Bytes(b"00"), Bytes(&[5, 0])]), ["300", "12336", "5"]);
    assert_eq!(read(&[Bytes(&[1, 0, 0, 0]), Bytes(&[0, 1, 0, 0]), Bytes(&[0, 0, 0, 1])]), ["0", "1", "3"]);
    assert_eq!(read(&[Bytes(&[1, 0, 0, 0]), Bytes(&[0, 1, 0, 0]), Bytes(&[2, 0, 0, 0])]), ["1", "256", "2"]);

    // The first is valid UTF-8 too.
    let gbk = labels_of(&[Bytes(&gbk_tag('一')), Bytes(&gbk_tag('啊'))]);
    assert_eq!(gbk.list(".").column("label"), ["null", "null"]);
    gbk.info(".").finds(&["bad-label"]).says("--encoding");
    assert_eq!(gbk.run(&["list", ".", "--json", "--encoding", "gbk"]).column("label"), ["一", "啊"]);
}
