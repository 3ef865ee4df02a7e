//! Folders of image files.

use image::ImageFormat;

use crate::fixtures::*;
use crate::support::*;

fn folders(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    names.iter().enumerate().for_each(|(seed, name)| _ = sandbox.write(format!("set/{name}"), png(seed)));
    sandbox
}

#[test]
fn a_folder_is_a_class_and_the_one_above_may_be_a_split() {
    let sandbox = folders(&["test/7/a.png", "train/cat/a.png", "train/啊/a.PNG"]);
    assert_eq!(sandbox.info("set").exits(0).each("files", "split"), ["test", "train", "train"]);
    assert_eq!(sandbox.list("set").column("label"), ["7", "cat", "啊"]);
    assert_eq!(sandbox.list("set").column("path")[1].replace('\\', "/"), "set/train/cat/a.png");
}

#[test]
fn train_is_a_class_beside_truck_and_a_split_beside_test() {
    let vehicles = folders(&["train/a.png", "truck/a.png"]);
    assert_eq!(vehicles.list("set").column("label"), ["train", "truck"]);
    assert_eq!(vehicles.info("set").each("files", "split"), ["null", "null"]);
    let splits = folders(&["test/a.png", "train/a.png"]);
    assert_eq!(splits.list("set").column("label"), ["null", "null"]);
    assert_eq!(splits.info("set").each("files", "split"), ["test", "train"]);
}

#[test]
fn png_jpeg_and_bmp_open_on_disk_and_in_a_zip() {
    let [bmp, jpeg] = [ImageFormat::Bmp, ImageFormat::Jpeg].map(|format| picture(format, 8, &noise(0, 32)));
    let files: [(&str, &[u8]); 3] = [("a/1.bmp", &bmp), ("a/2.png", &jpeg), ("b/3.jpg", &png(0))];
    let sandbox = Sandbox::with("set.zip", zip(&files));
    files.iter().for_each(|(name, bytes)| _ = sandbox.write(format!("set/{name}"), bytes));
    for path in ["set", "set.zip"] {
        sandbox.check(path).exits(0).counts(3);
        assert_eq!(sandbox.list(path).column("label"), ["a", "a", "b"]);
        assert_eq!(sandbox.pixels(path)[2], noise(0, 100));
    }
}

#[test]
fn an_empty_or_undecodable_image_is_a_finding() {
    let sandbox = folders(&["a/1.png", "a/5.png"]);
    sandbox
        .write("set/a/2.png", "")
        .write("set/a/3.jpg", "<html></html>")
        .write("set/a/4.png", &png(9)[..90]);
    let check = sandbox.check("set").exits(1).finds(&["unreadable"; 3]);
    check.says("2.png, byte 0: The file is empty").says("3.jpg, byte 0: It is an HTML").says("4.png");
    assert_eq!(sandbox.pixels("set"), [noise(0, 100), noise(1, 100)]);
}

#[test]
fn our_own_png_export_opens_with_its_labels_and_splits() {
    let sandbox = Sandbox::with("in/test.gnt", gnt("/Aa"));
    sandbox.write("in/train.gnt", gnt("0啊")).run(&["export", "in", "--to", "png", "--out", "out"]).exits(0);
    assert_eq!(sandbox.list("out").exits(0).column("label"), ["/", "A", "a", "0", "啊"]);
    assert_eq!(sandbox.info("out").each("files", "split"), ["test", "test", "test", "train", "train"]);
    assert_eq!(sandbox.pixels("out"), sandbox.pixels("in"));
}
