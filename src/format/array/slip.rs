//! Tells bytes gained or lost in mid-file from a cut or from junk at the end.
//!
//! An array has no marks between its images, so the only evidence is how they look.

use std::ops::Range;
use std::sync::Arc;

use crate::source::{Input, Source};

/// How many images are averaged at each end. With fewer than the least, chance would decide.
const WITNESSES: Range<u64> = 24..200;
const MOST_BYTES: u64 = 16 << 20;

/// Whether the last images look much more like the first when they are counted back from the end
/// of `values` than when they are counted on from its start.
pub fn has_slipped(source: &Arc<Source>, values: Range<u64>, image_size: u64) -> bool {
    let (whole, rest) = ((values.end - values.start) / image_size, (values.end - values.start) % image_size);
    let count = (whole / 8).min(WITNESSES.end).min(MOST_BYTES / image_size);
    if rest == 0 || count < WITNESSES.start {
        return false;
    }
    let mut input = Input::new(source);
    let mut sum_from = |offset: u64| {
        input.release(offset);
        let mut sum = vec![0i64; image_size as usize];
        for image in input.bytes(offset, (count * image_size) as usize).chunks_exact(sum.len()) {
            sum.iter_mut().zip(image).for_each(|(total, &byte)| *total += i64::from(byte));
        }
        sum
    };
    let last = values.end - count * image_size;
    let [first, counted_on, counted_back] = [values.start, last - rest, last].map(&mut sum_from);
    let distance = |other: &[i64]| first.iter().zip(other).map(|(a, b)| (a - b).pow(2)).sum::<i64>();
    distance(&counted_back) * 3 < distance(&counted_on) * 2
}
