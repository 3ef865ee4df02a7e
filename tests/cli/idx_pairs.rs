//! Which label file belongs to which image file.

use crate::fixtures::*;
use crate::support::*;

/// Writes two images, and gives both the label `class`.
fn write_pair(sandbox: &Sandbox, images: &str, labels: &str, class: u8) {
    let packed = |name: &str, file: Vec<u8>| if name.ends_with(".gz") { gzip(&file) } else { file };
    sandbox.write(images, packed(images, idx_images(class.into(), 2)));
    sandbox.write(labels, packed(labels, idx_labels(&[class; 2])));
}

#[test]
fn either_file_finds_the_other_in_every_naming_form() {
    for (images, labels) in [
        ("train-images-idx3-ubyte", "train-labels-idx1-ubyte"),
        ("train-images.idx3-ubyte", "train-labels.idx1-ubyte"),
        ("train-images.idx3-ubyte", "train-labels-idx1-ubyte.gz"),
        ("X_kannada_MNIST_train-idx3-ubyte.gz", "y_kannada_MNIST_train-idx1-ubyte.gz"),
        ("X_DigitSet-idx3-ubyte", "y_DigitSet-idx1-ubyte"),
        ("myTrainImages.idx", "myTrainLabels.idx"),
        ("t10k-images-idx3-ubyte (1).gz", "t10k-labels-idx1-ubyte.gz"),
        ("t10k-images.idx3-ubyte", "t10k-labels (1).idx1-ubyte"),
        ("t10k-images-idx3-ubyte/t10k-images.idx3-ubyte", "t10k-labels-idx1-ubyte/t10k-labels.idx1-ubyte"),
        ("t10k-images-idx3-ubyte/t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte/t10k-labels-idx1-ubyte"),
    ] {
        let sandbox = Sandbox::new();
        write_pair(&sandbox, images, labels, 7);
        let [first_step, _] = [images, labels].map(|path| path.split('/').next().unwrap());
        for path in [images, labels, first_step, "."] {
            assert_eq!(sandbox.list(path).exits(0).column("label"), ["7", "7"], "{path} with {images}");
        }
    }
}

#[test]
fn a_folder_opens_as_train_and_test_and_a_file_as_itself() {
    let sandbox = Sandbox::new();
    write_pair(&sandbox, "train-images-idx3-ubyte", "train-labels-idx1-ubyte", 1);
    write_pair(&sandbox, "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte", 2);
    assert_eq!(sandbox.info(".").exits(0).each("files", "split"), ["test", "train"]);
    assert_eq!(sandbox.list(".").column("label"), ["2", "2", "1", "1"]);
    assert_eq!(sandbox.list("train-labels-idx1-ubyte").column("label"), ["1", "1"]);
    sandbox.run(&["info", "--json", "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"]).exits(0).counts(2);
}

#[test]
fn copies_count_once() {
    let sandbox = Sandbox::new();
    write_pair(&sandbox, "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte", 1);
    write_pair(&sandbox, "t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz", 1);
    write_pair(&sandbox, "t10k-images.idx3-ubyte/t10k-images.idx3-ubyte", "t10k-labels.idx1-ubyte", 1);
    assert_eq!(sandbox.list(".").exits(0).column("label"), ["1", "1"]);
}

#[test]
fn a_whole_copy_is_preferred_to_a_cut_one() {
    let sandbox = Sandbox::with("t10k-images-idx3-ubyte", &idx_images(0, 900)[..80_000]);
    sandbox.write("t10k-images-idx3-ubyte.gz", gzip(&idx_images(0, 900))).info(".").counts(900);
    sandbox.write("t10k-images-idx3-ubyte.gz", xz(&idx_images(0, 900))).info(".").counts(900);
}

#[test]
fn two_sets_in_one_folder_keep_their_own_labels() {
    for [first_images, first_labels, second_images, second_labels] in [
        ["a-images-idx3-ubyte", "a-labels-idx1-ubyte", "b-images-idx3-ubyte", "b-labels-idx1-ubyte"],
        ["images-idx3-ubyte", "labels-idx1-ubyte", "images-idx3-ubyte (1)", "labels-idx1-ubyte (1)"],
        ["images-idx3-ubyte", "labels-idx1-ubyte", "images-idx3-ubyte.gz", "labels-idx1-ubyte.gz"],
    ] {
        let sandbox = Sandbox::new();
        write_pair(&sandbox, first_images, first_labels, 1);
        write_pair(&sandbox, second_images, second_labels, 2);
        assert_eq!(sandbox.list(".").exits(0).column("label"), ["1", "1", "2", "2"], "{second_images}");
        assert_eq!(sandbox.list(second_images).exits(0).column("label"), ["2", "2"], "{second_images}");
    }
}

#[test]
fn images_never_borrow_the_labels_of_another_set_or_split() {
    for other in ["b-train-labels-idx1-ubyte", "a-test-labels-idx1-ubyte"] {
        let sandbox = Sandbox::new();
        write_pair(&sandbox, "a-train-images-idx3-ubyte", other, 1);
        assert_eq!(sandbox.list(".").exits(1).says(other).column("label"), ["null"; 2]);
    }
}

#[test]
fn a_truly_ambiguous_pairing_is_reported() {
    let sandbox = Sandbox::with("labels-idx1-ubyte (1)", idx_labels(&[2, 2]));
    write_pair(&sandbox, "images-idx3-ubyte", "labels-idx1-ubyte", 1);
    sandbox.info(".").exits(1).finds(&["bad-label"]).says("not clear which labels");
    assert_eq!(sandbox.list(".").column("label"), ["null"; 2]);
}

#[test]
fn emnist_opens_in_its_zip() {
    let archive = zip(&[
        ("gzip/emnist-digits-mapping.txt", b"0 48\r\n1 49\r\n"),
        ("gzip/emnist-digits-test-images-idx3-ubyte.gz", &gzip(&idx_images(0, 2))),
        ("gzip/emnist-digits-test-labels-idx1-ubyte.gz", &gzip(&idx_labels(&[1, 0]))),
        ("gzip/emnist-letters-mapping.txt", b"1 65 97\r\n2 66 98\r\n"),
        ("gzip/emnist-letters-test-images-idx3-ubyte.gz", &gzip(&idx_images(1, 2))),
        ("gzip/emnist-letters-test-labels-idx1-ubyte.gz", &gzip(&idx_labels(&[1, 2]))),
    ]);
    let list = Sandbox::with("gzip.zip", archive).list("gzip.zip").exits(0);
    assert_eq!(list.column("label"), ["1", "0", "A", "B"]);
}
