//! What is inside IDX and NumPy files.

use crate::fixtures::*;
use crate::support::*;

const IMAGES: &str = "t10k-images-idx3-ubyte";
const LABELS: &str = "t10k-labels-idx1-ubyte";

fn pair(images: Vec<u8>, labels: Vec<u8>) -> Sandbox {
    let sandbox = Sandbox::with(IMAGES, images);
    sandbox.write(LABELS, labels);
    sandbox
}

#[test]
fn every_element_type_is_scaled_by_one_range_for_the_file() {
    let values = [-100i8, -60, 20, 100];
    let types = [
        (0x09, values.map(i8::to_be_bytes).concat()),
        (0x0B, values.map(|value| (i16::from(value) * 300).to_be_bytes()).concat()),
        (0x0C, values.map(|value| (i32::from(value) * 70_000).to_be_bytes()).concat()),
        (0x0D, values.map(|value| (f32::from(value) / 64.0).to_be_bytes()).concat()),
        (0x0E, values.map(|value| (f64::from(value) / 64.0).to_be_bytes()).concat()),
    ];
    for (element, stored) in types {
        let sandbox = Sandbox::with(IMAGES, idx(element, &[2, 1, 2], &stored));
        sandbox.info(IMAGES).exits(0).prints("scaled to 0-255");
        assert_eq!(sandbox.pixels(IMAGES), [[0, 51], [153, 255]], "type {element}");
    }
}

#[test]
fn bytes_in_a_wider_type_keep_their_values() {
    let stored = [3i32, 200].map(i32::to_be_bytes).concat();
    assert_eq!(Sandbox::with(IMAGES, idx(0x0C, &[1, 1, 2], &stored)).pixels(IMAGES), [[3, 200]]);
}

#[test]
fn values_that_are_no_numbers_do_not_spoil_the_range() {
    let stored = [f32::NAN, 0.0, 0.5, f32::INFINITY].map(f32::to_be_bytes).concat();
    assert_eq!(Sandbox::with(IMAGES, idx(0x0D, &[1, 2, 2], &stored)).pixels(IMAGES), [[0, 0, 255, 255]]);
}

#[test]
fn labels_may_have_any_type() {
    let types = [
        (0x08, vec![7, 200]),
        (0x0B, [7i16, 200].map(i16::to_be_bytes).concat()),
        (0x0C, [7i32, 200].map(i32::to_be_bytes).concat()),
        (0x0E, [7f64, 200.0].map(f64::to_be_bytes).concat()),
    ];
    for (element, stored) in types {
        assert_eq!(
            pair(idx_images(0, 2), idx(element, &[2], &stored)).list(".").column("label"),
            ["7", "200"]
        );
    }
}

#[test]
fn every_rank_gives_its_shape() {
    let stored = noise(0, 2 * 36);
    let interleaved = |planes: &[u8]| (0..36).map(|at| planes[at % 3 * 12 + at / 3]).collect();
    let as_stored: fn(&[u8]) -> Vec<u8> = <[u8]>::to_vec;
    let cases: [(&[u32], _, _); 6] = [
        (&[2, 36], (6, 6), as_stored),
        (&[2, 4, 9], (9, 4), as_stored),
        (&[2, 4, 9, 1], (9, 4), as_stored),
        (&[2, 1, 4, 9], (9, 4), as_stored),
        (&[2, 2, 6, 3], (6, 2), as_stored),
        (&[2, 3, 2, 6], (6, 2), interleaved),
    ];
    for (dimensions, size, arrange) in cases {
        let last = Sandbox::with(IMAGES, idx(0x08, dimensions, &stored)).exported(IMAGES).remove(1);
        assert_eq!(
            ((last.width, last.height), last.pixels),
            (size, arrange(&stored[36..])),
            "{dimensions:?}"
        );
    }
}

#[test]
fn colour_under_a_grey_header_is_found_by_its_size() {
    for channels in [3, 4] {
        let mut stored = noise(0, 2 * 100 * channels);
        // Transparent pixels would be laid on paper.
        for pixel in stored.chunks_mut(channels) {
            pixel[3..].fill(u8::MAX);
        }
        let file = idx(0x08, &[2, 10, 10], &stored);
        for packed in [gzip(&file), xz(&file), file] {
            let sandbox = Sandbox::with(IMAGES, packed);
            sandbox.info(IMAGES).exits(0).counts(2).prints("read as colour");
            assert_eq!(sandbox.pixels(IMAGES).concat(), stored);
        }
    }
}

#[test]
fn cut_colour_under_a_grey_header_is_doubtful() {
    let sandbox = Sandbox::with(IMAGES, idx(0x08, &[2, 10, 10], &noise(0, 550)));
    assert_eq!(sandbox.list(IMAGES).exits(1).doubtful(), [0, 1]);
}

#[test]
fn images_open_without_labels() {
    assert_eq!(Sandbox::with(IMAGES, idx_images(0, 2)).list(IMAGES).exits(0).column("label"), ["null"; 2]);
}

#[test]
fn labels_without_images_say_what_is_missing() {
    Sandbox::with(LABELS, idx_labels(&[1, 2])).info(LABELS).exits(2).says("2 labels, but no image file");
}

#[test]
fn counts_that_differ_make_every_sample_doubtful() {
    for labels in [&[1, 2][..], &[1, 2, 3, 4]] {
        let sandbox = pair(idx_images(0, 3), idx_labels(labels));
        sandbox.info(".").exits(1).counts(3).finds(&["count-mismatch"]).says("3 images");
        assert_eq!(sandbox.list(".").doubtful(), [0, 1, 2]);
    }
}

#[test]
fn a_cut_image_file_keeps_its_whole_images_and_their_labels() {
    let sandbox = pair(idx_images(0, 3)[..270].to_vec(), idx_labels(&[7, 8, 9]));
    sandbox.info(".").exits(1).finds(&["truncated 2@216"]).says("after 2 of its 3 images");
    assert_eq!(sandbox.list(".").column("label"), ["7", "8"]);
    assert!(sandbox.list(".").doubtful().is_empty());
}

#[test]
fn a_cut_label_file_leaves_the_last_images_unlabelled() {
    let sandbox = pair(idx_images(0, 3), idx_labels(&[7, 8, 9])[..10].to_vec());
    sandbox.info(".").exits(1).finds(&["truncated 2@10"]).says(LABELS);
    assert_eq!(sandbox.list(".").column("label"), ["7", "8", "null"]);
}

#[test]
fn trailing_bytes_are_reported_in_either_file() {
    let longer = |file: Vec<u8>| [file, vec![1, 2, 3]].concat();
    let sandbox = pair(longer(idx_images(0, 2)), idx_labels(&[7, 8]));
    sandbox.info(".").exits(1).counts(2).finds(&["unreadable 2@216"]);
    assert_eq!(sandbox.list(".").doubtful(), [1]);
    pair(idx_images(0, 2), longer(idx_labels(&[7, 8]))).info(".").exits(1).finds(&["unreadable 2@10"]);
}

#[test]
fn images_that_have_slipped_are_doubtful_and_those_of_a_cut_file_are_not() {
    // Ink in the middle of each, as in every real set.
    let image = |seed| [vec![0; 30], noise(seed, 40), vec![0; 30]].concat();
    let file = idx(0x08, &[400, 10, 10], &(0..400).flat_map(image).collect::<Vec<_>>());
    let doubtful = |file: Vec<u8>| Sandbox::with(IMAGES, file).list(IMAGES).exits(1).doubtful().len();
    assert_eq!(doubtful(spliced(&file, 20_000..20_013, &[])), 399);
    assert_eq!(doubtful(gzip(&spliced(&file, 20_000..20_000, &[7; 13]))), 400);
    assert_eq!(doubtful(file[..20_029].to_vec()), 0);
    assert_eq!(doubtful([file, vec![7; 13]].concat()), 1);
}

#[test]
fn a_failed_checksum_in_the_labels_makes_every_sample_doubtful() {
    let labels = gzip(&idx_labels(&[7, 8]));
    let sandbox = pair(idx_images(0, 2), flipped(&labels, labels.len() - 6));
    sandbox.info(".").exits(1).finds(&["checksum"]).says(LABELS);
    assert_eq!(sandbox.list(".").doubtful(), [0, 1]);
}

#[test]
fn a_label_file_that_is_no_data_is_reported_whichever_path_is_opened() {
    let sandbox = pair(idx_images(0, 2), b"404: Not Found".to_vec());
    for path in [".", IMAGES] {
        sandbox.info(path).exits(1).counts(2).finds(&["unreadable"]).says(LABELS).says("404");
    }
}

#[test]
fn emnist_is_upright_and_lettered() {
    let sandbox =
        Sandbox::with("emnist-balanced-test-images-idx3-ubyte", idx(0x08, &[1, 2, 2], &[1, 2, 3, 4]));
    sandbox.write("emnist-balanced-test-labels-idx1-ubyte", idx_labels(&[36]));
    sandbox.info(".").exits(0).prints("transposed");
    let image = sandbox.exported(".").remove(0);
    assert_eq!((image.pixels, text(&image.line["label"])), (vec![1, 3, 2, 4], "a".into()));
}

#[test]
fn qmnist_gives_writers_and_prefers_its_full_labels() {
    let rows = [[7, 4, 2578, 0, 0, 0, 0, 0], [2, 4, 2359, 0, 0, 0, 0, 0i32]];
    let rows: Vec<u8> = rows.as_flattened().iter().flat_map(|value| value.to_be_bytes()).collect();
    let sandbox = Sandbox::with("qmnist-test-images-idx3-ubyte.xz", xz(&idx_images(0, 2)));
    sandbox.write("qmnist-test-labels-idx2-int.gz", gzip(&idx(0x0C, &[2, 8], &rows)));
    sandbox.write("qmnist-test-labels-idx1-ubyte.gz", gzip(&idx_labels(&[7, 2])));
    sandbox.info(".").exits(0).counts(2);
    assert_eq!(sandbox.run(&["list", ".", "--json", "--writer", "2359"]).column("label"), ["2"]);
}

#[test]
fn an_npz_opens_as_its_splits() {
    let labels = npy("<i8", "(2,)", &[4i64, 9].map(i64::to_le_bytes).concat());
    let images = npy("|u1", "(2, 10, 10)", &noise(0, 200));
    let members: [(&str, &[u8]); 4] = [
        ("x_train.npy", &images),
        ("y_train.npy", &labels),
        ("x_test.npy", &images),
        ("y_test.npy", &labels),
    ];
    let sandbox = Sandbox::with("mnist.npz", zip(&members));
    assert_eq!(sandbox.info("mnist.npz").exits(0).each("files", "split"), ["test", "train"]);
    assert_eq!(sandbox.list("mnist.npz").column("label"), ["4", "9", "4", "9"]);
}

#[test]
fn an_npy_cut_inside_its_header_is_reported() {
    let file = npy("|u1", "(2, 10, 10)", &noise(0, 200));
    Sandbox::with("x.npy", &file[..100]).info("x.npy").exits(2).finds(&["truncated"]);
}
