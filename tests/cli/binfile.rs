//! SINGA binfiles, and the CIFAR-10 batches that share their suffix.

use image::ImageFormat;

use crate::fixtures::*;
use crate::support::*;

#[test]
fn keyed_and_unkeyed_records_mix() {
    let first = binfile_record(Some("a.png"), &image_record(&[2, 3], Some(7), &noise(0, 6)));
    let packed = [bytes_field(1, &[2, 3]), bytes_field(2, &[9]), bytes_field(3, &noise(1, 6))].concat();
    let unlabelled = image_record(&[2, 3], None, &noise(2, 6));
    let file = [first.clone(), binfile_record(None, &packed), binfile_record(None, &unlabelled)].concat();
    let list = Sandbox::with("a.bin", file).list("a.bin").exits(0);
    assert_eq!(list.column("key"), ["a.png", "null", "null"]);
    assert_eq!(list.column("label"), ["7", "9", "null"]);
    assert_eq!(list.column("width"), ["3"; 3]);
    assert_eq!(list.column("offset")[1], first.len().to_string());
}

#[test]
fn raw_colour_may_be_planar_or_interleaved() {
    let interleaved = [1, 5, 9, 2, 6, 10, 3, 7, 11, 4, 8, 12];
    let planar = image_record(&[3, 2, 2], Some(0), &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    let values = [planar, image_record(&[2, 2, 3], Some(0), &interleaved)];
    let sandbox = Sandbox::with("a.bin", values.map(|value| binfile_record(None, &value)).concat());
    assert_eq!(sandbox.pixels("a.bin"), [interleaved; 2]);
}

#[test]
fn a_jpeg_gives_its_own_size() {
    let value = image_record(&[3, 256, 256], Some(1), &picture(ImageFormat::Jpeg, 16, &[100; 128]));
    let image = Sandbox::with("a.bin", binfile_record(None, &value)).exported("a.bin").remove(0);
    assert_eq!((image.width, image.height), (16, 8));
    assert!(image.pixels.iter().all(|grey| grey.abs_diff(100) <= 1));
}

#[test]
fn an_undecodable_jpeg_is_a_finding_at_its_record() {
    let jpeg = picture(ImageFormat::Jpeg, 40, &noise(0, 1600));
    let record = |jpeg: &[u8]| binfile_record(None, &image_record(&[40, 40], Some(1), jpeg));
    for broken in [&jpeg[..30], &jpeg[..jpeg.len() - 200]] {
        let sandbox = Sandbox::with("a.bin", [record(&jpeg), record(broken)].concat());
        sandbox.check("a.bin").exits(1).finds(&[&format!("unreadable 1@{}", record(&jpeg).len())]);
    }
}

#[test]
fn pixels_that_do_not_fit_their_shape_are_damage() {
    let values =
        [image_record(&[4, 4], Some(1), &noise(0, 16)), image_record(&[5, 4], Some(1), &noise(0, 16))];
    let sandbox = Sandbox::with("a.bin", values.map(|value| binfile_record(None, &value)).concat());
    sandbox.info("a.bin").exits(1).counts(1).finds(&["unreadable 1@36"]);
}

#[test]
fn records_that_are_no_images_are_listed_and_are_no_damage() {
    let tensor =
        [number_field(1, 2), number_field(2, 0), number_field(3, 1), bytes_field(4, &[0; 8])].concat();
    let records = [("conv1", &tensor[..]), ("row", b"1,2,3"), ("note", "你好".as_bytes()), ("none", b"")];
    let sandbox =
        Sandbox::with("a.bin", records.map(|(key, value)| binfile_record(Some(key), value)).concat());
    assert_eq!(sandbox.check("a.bin").exits(0).counts(0).finds(&[]).json()["other_records"], 4);
    let list = sandbox.list("a.bin").exits(0);
    assert_eq!(list.column("key"), ["conv1", "row", "note", "none"]);
    assert_eq!(list.column("size"), ["41", "28", "30", "24"]);
    assert_eq!(list.column("preview")[1..], ["1,2,3", "你好", ""]);
    assert!(list.column("preview")[0].starts_with("08 02 10 00"));
}

#[test]
fn the_mean_image_is_no_sample() {
    let record = binfile_record(Some("key"), &image_record(&[4, 4], Some(0), &noise(0, 16)));
    let sandbox = Sandbox::with("train1.bin", &record);
    sandbox.write("mean.bin", &record).check(".").exits(0).counts(1).finds(&[]).prints("mean image");
    assert_eq!(sandbox.pixels(".").len(), 1);
}

#[test]
fn half_a_record_left_by_appending_costs_only_itself() {
    let record = |label| binfile_record(Some("key"), &image_record(&[10, 10], Some(label), &noise(0, 100)));
    let file = [&record(0)[..], &record(1)[..60], &record(2), &record(3)].concat();
    let sandbox = Sandbox::with("a.bin", file);
    sandbox.info("a.bin").exits(1).finds(&["unreadable 1@131"]);
    assert_eq!(sandbox.list("a.bin").column("label"), ["0", "2", "3"]);
}

fn cifar_batch(labels: &[u8]) -> Vec<u8> {
    labels.iter().flat_map(|&label| cifar_record(label, &noise(label.into(), 3072))).collect()
}

#[test]
fn a_cifar_batch_is_told_from_a_binfile_by_content() {
    let sandbox = Sandbox::with("a.bin", cifar_batch(&[1, 0]));
    sandbox.write("data_batch_1.bin", binfile_record(None, &image_record(&[1, 2], Some(1), &[1, 2])));
    sandbox.write("batches.meta.txt", "airplane\nautomobile\n\n");
    assert_eq!(sandbox.info(".").exits(0).each("files", "format"), ["cifar10", "binfile"]);
    assert_eq!(sandbox.list("a.bin").column("label"), ["automobile", "airplane"]);
    let planes = noise(1, 3072);
    assert_eq!(sandbox.pixels("a.bin")[0][3..6], [planes[1], planes[1025], planes[2049]]);
}

#[test]
fn a_damaged_cifar_batch_says_where() {
    let batch = cifar_batch(&[1, 2, 3, 4, 5]);
    let info = |file: &[u8]| Sandbox::with("test_batch.bin", file).info(".").exits(1);
    info(&batch[..7000]).counts(2).finds(&["truncated 2@6146"]);
    info(&spliced(&batch, 3073..3074, &[77])).counts(5).finds(&["bad-label 1@3073"]);
}

#[test]
fn cifar_100_gives_its_fine_labels() {
    let record = |labels: [u8; 2]| [&labels[..], &noise(labels[1].into(), 3072)].concat();
    let sandbox = Sandbox::with("train.bin", [[3, 1], [19, 99], [0, 0]].map(record).concat());
    sandbox.write("coarse_label_names.txt", "fish\nflowers\n").write("fine_label_names.txt", "apple\nbaby\n");
    assert_eq!(sandbox.check(".").exits(0).each("files", "format"), ["cifar100"]);
    assert_eq!(sandbox.list(".").column("label"), ["baby", "99", "apple"]);
    assert_eq!(sandbox.pixels(".")[0][0], noise(1, 1)[0]);
}

#[test]
fn a_single_channel_in_a_colour_jpeg_is_grey() {
    let grey = |x: u32| if x < 8 { 0 } else { 220 };
    for colour in [|grey| [0, 0, grey], |grey| [grey; 3]] {
        let mut jpeg = Vec::new();
        let image = image::RgbImage::from_fn(16, 8, |x, _| image::Rgb(colour(grey(x))));
        image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100).encode_image(&image).unwrap();
        let sandbox =
            Sandbox::with("a.bin", binfile_record(None, &image_record(&[8, 16, 1], Some(0), &jpeg)));
        let pixels = sandbox.pixels("a.bin").remove(0);
        assert_eq!(pixels.len(), 128);
        assert!((0..128).all(|at| pixels[at].abs_diff(grey(at as u32 % 16)) < 10), "{pixels:?}");
    }
}
