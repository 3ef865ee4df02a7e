//! The options that change pixels.

use crate::fixtures::{binfile_record, gnt_record, idx, image_record};
use crate::support::Sandbox;

/// The width and pixels that the only sample of `in` is written with.
fn written(sandbox: &Sandbox, options: &str) -> (u32, Vec<u8>) {
    let image = sandbox.export(&format!("in --to png {options}")).images().remove(0);
    (image.width(), image.into_bytes())
}

fn character(width: usize, pixels: &[u8]) -> Sandbox {
    Sandbox::with("in/1001-f.gnt", gnt_record('安', width, pixels))
}

#[test]
fn pixels_are_untouched_unless_inverted_or_transposed() {
    let sandbox = character(3, &[1, 2, 3, 4, 5, 6]);
    assert_eq!(written(&sandbox, ""), (3, vec![1, 2, 3, 4, 5, 6]));
    assert_eq!(written(&sandbox, "--invert"), (3, vec![254, 253, 252, 251, 250, 249]));
    assert_eq!(written(&sandbox, "--transpose"), (2, vec![1, 4, 2, 5, 3, 6]));
}

#[test]
fn padding_is_paper_even_where_the_edge_is_ink() {
    let sandbox = character(3, &[9, 9, 9]);
    assert_eq!(written(&sandbox, "--size 3"), (3, vec![255, 255, 255, 9, 9, 9, 255, 255, 255]));
    assert_eq!(written(&sandbox, "--size 3 --invert"), (3, vec![0, 0, 0, 246, 246, 246, 0, 0, 0]));
    assert_eq!(written(&sandbox, "--size 3 --transpose"), (3, [255, 9, 255].repeat(3)));
    assert_eq!(written(&sandbox, "--size 4x2 --fit stretch"), (4, vec![9; 8]));
}

#[test]
fn dark_paper_is_padded_dark() {
    let sandbox =
        Sandbox::with("in/images-idx3-ubyte", idx(0x08, &[1, 3, 3], &[0, 0, 0, 0, 200, 0, 0, 0, 0]));
    assert_eq!(written(&sandbox, "--size 5x3"), (5, [&[0; 7][..], &[200], &[0; 7]].concat()));
}

#[test]
fn resampling_is_by_area_unless_asked_otherwise() {
    let sandbox = character(4, &[10, 20, 40, 130]);
    for (option, value) in [("", 50), ("--resample linear", 30), ("--resample nearest", 40)] {
        assert_eq!(written(&sandbox, &format!("--size 1 --fit stretch {option}")), (1, vec![value]));
    }
}

#[test]
fn grey_weighs_the_colours() {
    let red_and_green = image_record(&[2, 2, 3], Some(1), &[255, 0, 0, 0, 255, 0].repeat(2));
    let sandbox = Sandbox::with("in/colour.bin", binfile_record(None, &red_and_green));
    assert_eq!(written(&sandbox, "--grey"), (2, vec![76, 150, 76, 150]));
}

#[test]
fn values_that_are_not_bytes_need_rescale() {
    let floats = |values: [f32; 4]| idx(0x0D, &[1, 2, 2], values.map(f32::to_be_bytes).as_flattened());
    let sandbox = Sandbox::with("in/images-idx3-float", floats([-0.5, 0.0, 0.25, 0.5]));
    sandbox.refuses("in --to png").says("images-idx3-float").says("--rescale");
    assert_eq!(written(&sandbox, "--rescale"), (2, vec![0, 128, 191, 255]));

    sandbox.write("in/images-idx3-float", floats([0.0, 3.0, 7.0, 200.0]));
    assert_eq!(written(&sandbox, ""), (2, vec![0, 3, 7, 200]));
}
