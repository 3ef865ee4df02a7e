//! A quick test of whether a run of labels has anything to do with its images.
//!
//! It is lenient, so that an untidy writer passes: a label agrees if the mean of its class is nearer
//! than those of a few classes taken at random.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::labelled::ClassAndCode;
use super::means::ClassMeans;
use crate::model::ClassId;
use crate::similar::code::squared_distance;
use crate::similar::spacing::evenly_spaced;

/// Fewer labels than this say too little.
pub const LEAST_LABELS: usize = 30;
const MOST_LABELS: usize = 1000;
const RANDOM_CLASSES: usize = 32;

/// Ordered from worse to better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Agreement {
    /// 0 is what chance would give, and 1 is full agreement.
    pub skill: f32,
    /// The share of labels that agree.
    pub share: f32,
}

/// Whose class means the samples are tested against.
#[derive(Clone, Copy, PartialEq)]
enum MeansOf {
    OtherSamples,
    SameSamples,
}

impl Agreement {
    /// How well `samples` agree with `others`, which they are not part of, if that can be told.
    pub fn with_others(samples: &[ClassAndCode], others: &ClassMeans) -> Option<Self> {
        Self::measure(samples, others, MeansOf::OtherSamples)
    }

    /// How well `samples` agree with each other, if that can be told.
    pub fn among(samples: &[ClassAndCode], class_count: usize) -> Option<Self> {
        let means = ClassMeans::of(samples.iter().copied(), class_count);
        Self::measure(samples, &means, MeansOf::SameSamples)
    }

    fn measure(samples: &[ClassAndCode], means: &ClassMeans, means_of: MeansOf) -> Option<Self> {
        // Testing samples against themselves takes more of them.
        let (least_members, least_labels) = match means_of {
            MeansOf::OtherSamples => (1, LEAST_LABELS),
            MeansOf::SameSamples => (10, 200),
        };
        let classes = means.classes_with(least_members);
        let testable: Vec<_> =
            samples.iter().filter(|(class, _)| means.count(*class) >= least_members).collect();
        if classes.len() < 2 || testable.len() < least_labels {
            return None;
        }
        let mean_codes = means.codes();
        let other_count = (classes.len() - 1).min(RANDOM_CLASSES);
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut agreeing = 0;
        for &&(own, code) in evenly_spaced(&testable, MOST_LABELS) {
            let misfit = |class: ClassId| {
                // A mean of n samples is expected to lie 1 + 1/n times as far from a sample as the true
                // mean does, or 1 - 1/n times if the sample is one of the n.
                let error = 1.0 / means.count(class) as f32;
                let is_member = means_of == MeansOf::SameSamples && class == own;
                let bias = if is_member { 1.0 - error } else { 1.0 + error };
                squared_distance(code, &mean_codes[class.index()]) / bias
            };
            let own_misfit = misfit(own);
            let others = classes.sample(&mut random, other_count + 1).filter(|&&class| class != own);
            if others.take(other_count).all(|&class| misfit(class) > own_misfit) {
                agreeing += 1;
            }
        }
        let share = agreeing as f32 / testable.len().min(MOST_LABELS) as f32;
        let chance = 1.0 / (other_count + 1) as f32;
        Some(Self { skill: (share - chance) / (1.0 - chance), share })
    }
}
