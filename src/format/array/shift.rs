//! Tells bytes gained or lost in mid-file from a cut or from junk at the end.
//!
//! An array has no marks between its images, so the only evidence is how they look. Say that 100
//! bytes are missing from MNIST. If the file was cut, every image still starts a multiple of 784 bytes
//! from the start. If they went missing in the middle, the last images start a multiple of 784 bytes
//! from the end. Only the right way of counting gives a mean image like that of the first images.

use std::ops::Range;
use std::sync::Arc;

use crate::source::{Input, Source};

/// With fewer images than this in a mean, chance would decide.
const FEWEST_IMAGES: u64 = 24;
const MOST_IMAGES: u64 = 200;
const MOST_BYTES: u64 = 16 << 20;

/// Whether the last images in `values` fit much better when they are counted back from its end.
pub fn has_shifted(file: &Arc<Source>, values: Range<u64>, image_bytes: u64) -> bool {
    let length = values.end - values.start;
    let (whole_images, spare_bytes) = (length / image_bytes, length % image_bytes);
    let count = (whole_images / 8).min(MOST_IMAGES).min(MOST_BYTES / image_bytes);
    if spare_bytes == 0 || count < FEWEST_IMAGES {
        return false;
    }
    let mut input = Input::new(file);
    let mut sum_from = |offset| sum_of_images(&mut input, offset, count as usize, image_bytes as usize);
    let last_images = values.end - count * image_bytes;
    let first = sum_from(values.start);
    let counted_from_start = sum_from(last_images - spare_bytes);
    let counted_from_end = sum_from(last_images);
    let distance = |other: &[i64]| first.iter().zip(other).map(|(a, b)| (a - b).pow(2)).sum::<i64>();
    distance(&counted_from_end) * 3 < distance(&counted_from_start) * 2
}

fn sum_of_images(input: &mut Input, offset: u64, count: usize, image_bytes: usize) -> Vec<i64> {
    input.release(offset);
    let mut sum = vec![0; image_bytes];
    for image in input.bytes(offset, count * image_bytes).chunks_exact(image_bytes) {
        for (total, &byte) in sum.iter_mut().zip(image) {
            *total += i64::from(byte);
        }
    }
    sum
}
