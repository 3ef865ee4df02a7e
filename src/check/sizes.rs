//! Sizes that are absurd for their class. A healthy 一 is flat and a healthy `.` is tiny, so each
//! sample is held against its own class where that has enough members.

use super::warning::{Cause, Warning};
use crate::dataset::Dataset;
use crate::model::SampleId;

/// Fewer sizes than this have no usual one.
const LEAST_SIZES: usize = 5;
/// The usual size of a class is the median of this many of its first samples.
const SIZES_PER_CLASS: usize = 63;
/// The usual size of the dataset is the median of about this many samples.
const SIZES_OVERALL: usize = 1000;
/// A side is absurd if it is off by this factor and by this many pixels.
const FACTOR: u32 = 5;
const PIXELS: u32 = 32;

#[derive(Clone, Copy)]
struct Dimensions {
    width: u16,
    height: u16,
}

impl Dimensions {
    fn of(dataset: &Dataset, id: SampleId) -> Self {
        let entry = dataset.entry(id);
        Self { width: entry.width, height: entry.height }
    }

    fn longer_side(self) -> u16 {
        self.width.max(self.height)
    }

    fn is_far_from(self, other: Self) -> bool {
        let differ = |a, b| far_exceeds(a, b) || far_exceeds(b, a);
        differ(self.width, other.width) || differ(self.height, other.height)
    }
}

fn far_exceeds(side: u16, other: u16) -> bool {
    let (side, other) = (u32::from(side), u32::from(other));
    side > other * FACTOR && side > other + PIXELS
}

pub fn warnings(dataset: &Dataset) -> Vec<Warning> {
    let usual_by_class = usual_size_by_class(dataset);
    let usual_overall = usual_size_overall(dataset);
    let mut warnings = Vec::new();
    for sample in dataset.samples() {
        let size = Dimensions::of(dataset, sample);
        let usual = match (usual_by_class[dataset.class(sample).index()], usual_overall) {
            (Some(usual), _) if size.is_far_from(usual) => usual,
            // With no class to go by, only what dwarfs the usual sample is absurd.
            (None, Some(usual)) if far_exceeds(size.longer_side(), usual.longer_side()) => usual,
            _ => continue,
        };
        let cause = Cause::OddSize { usual_width: usual.width, usual_height: usual.height };
        warnings.push(Warning { sample, cause });
    }
    warnings
}

/// `None` for a class with too few samples, and for a label that is no class.
fn usual_size_by_class(dataset: &Dataset) -> Vec<Option<Dimensions>> {
    let mut sizes_by_class = vec![Vec::new(); dataset.labels().len()];
    for id in dataset.samples() {
        let sizes = &mut sizes_by_class[dataset.class(id).index()];
        if sizes.len() < SIZES_PER_CLASS {
            sizes.push(Dimensions::of(dataset, id));
        }
    }
    let classes = dataset.labels().iter().zip(sizes_by_class);
    classes.map(|(label, sizes)| if label.is_class() { median(sizes) } else { None }).collect()
}

fn usual_size_overall(dataset: &Dataset) -> Option<Dimensions> {
    let step = dataset.sample_count() / SIZES_OVERALL + 1;
    median(dataset.samples().step_by(step).map(|id| Dimensions::of(dataset, id)).collect())
}

/// The median width and the median height.
fn median(mut sizes: Vec<Dimensions>) -> Option<Dimensions> {
    if sizes.len() < LEAST_SIZES {
        return None;
    }
    let middle = sizes.len() / 2;
    sizes.select_nth_unstable_by_key(middle, |size| size.width);
    let width = sizes[middle].width;
    sizes.select_nth_unstable_by_key(middle, |size| size.height);
    Some(Dimensions { width, height: sizes[middle].height })
}
