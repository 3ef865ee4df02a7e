//! Records and image files that other programs wrote. See `real_data` for how to run these.

use crate::real_data::data;
use crate::support::*;

const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];

fn made(name: &str) -> String {
    data(&format!("made/{name}"))
}

fn is_grey(image: &Exported) -> bool {
    image.pixels.len() == (image.width * image.height) as usize
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn each_way_to_store_ten_digits_gives_ten_grey_images() {
    let sandbox = Sandbox::new();
    for name in [
        "tfr-f32-bytes",
        "tfr-f32-bytes-depth",
        "tfr-int-list",
        "tfr-serialize-tensor",
        "tfr-label-float",
        "tfr-label-onehot",
        "tfr-label-byte",
        "tfr-empty-shard",
        "tfr-zlib-l1-w12",
        "singa-grey-jpeg",
    ] {
        sandbox.info(&made(name)).exits(0).counts(10);
        assert_eq!(sandbox.list(&made(name)).column("label"), DIGITS, "{name}");
        assert!(
            sandbox.exported(&made(name)).iter().all(|image| image.width == 28 && is_grey(image)),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn planes_shards_and_feature_names_are_read() {
    let sandbox = Sandbox::new();
    let reds: Vec<_> = (0..10).map(|green| [255, green, 0].repeat(1024)).collect();
    assert_eq!(sandbox.pixels(&made("tfr-cifar-planar")), reds);
    sandbox.info(&made("tfr-missing-shard")).exits(1).finds(&["missing"]).says("Shard 1 of 3");
    assert_eq!(sandbox.info(&made("tfds-two")).exits(0).each("classes", "label")[..2], ["alpha", "beta"]);
    assert_eq!(sandbox.info(&made("tfds-other-only")).exits(0).each("classes", "label")[..2], ["0", "1"]);
    assert_eq!(sandbox.check(&made("cifar100")).exits(0).counts(40).each("files", "format"), ["cifar100"]);
    sandbox.info(&made("cifar10-python")).exits(2).finds(&["unused"]).says("CIFAR's Python version");
    sandbox.info(&data("wild/kraken.arrow")).exits(2).finds(&["unused"]).says("Arrow format");
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn image_files_are_sound_upright_and_grey() {
    let sandbox = Sandbox::new();
    for (name, count) in
        [("img-trailer", 2), ("img-jpeg-extraneous", 2), ("img-gif", 2), ("img-mixed-tif", 6)]
    {
        sandbox.check(&made(name)).exits(0).counts(count);
    }
    assert_eq!(sandbox.list(&made("img-exif6")).column("height"), ["60"; 2]);
    assert_eq!(sandbox.exported(&made("img-exif6"))[0].width, 40);
    for (path, count) in
        [("made/img-grey-bmp", 2), ("made/img-1bit-bmp", 2), ("made/img-pgm", 2), ("wild/gurmukhi.zip", 1178)]
    {
        assert_eq!(
            sandbox.exported(&data(path)).iter().filter(|image| is_grey(image)).count(),
            count,
            "{path}"
        );
    }
}
