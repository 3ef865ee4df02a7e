//! A quick test of whether a run of labels has anything to do with its images.
//!
//! It is lenient, so that an untidy writer passes: a label agrees if the mean of its class is nearer
//! than those of a few classes taken at random.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::code::{Code, squared_distance};
use super::means::Means;
use super::spread;
use crate::sample::ClassId;

/// Fewer labels than this say too little.
pub const LEAST_LABELS: usize = 30;
const MOST_LABELS: usize = 1000;
const RANDOM_CLASSES: usize = 32;

/// An image and the class that it is said to show.
pub type Labelled<'a> = (ClassId, &'a Code);

/// Ordered from worse to better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Agreement {
    /// 0 is what chance would give, and 1 is full agreement.
    pub skill: f32,
    /// The share of labels that agree.
    pub share: f32,
}

impl Agreement {
    /// How well `samples` agree with `others`, which they are not part of, if that can be told.
    pub fn with_others(samples: &[Labelled], others: &Means) -> Option<Self> {
        let test = Test { means: others, holds_samples: false, least_class: 1, least_labels: LEAST_LABELS };
        test.run(samples)
    }

    /// How well `samples` agree with each other, if that can be told. With no second opinion to
    /// compare it to, this takes more evidence.
    pub fn among(samples: &[Labelled], classes: usize) -> Option<Self> {
        let means = Means::of(samples.iter().copied(), classes);
        Test { means: &means, holds_samples: true, least_class: 10, least_labels: 200 }.run(samples)
    }
}

struct Test<'a> {
    means: &'a Means,
    /// Whether the samples under test are in `means`.
    holds_samples: bool,
    /// Classes with fewer members than this take no part.
    least_class: u32,
    least_labels: usize,
}

impl Test<'_> {
    fn run(&self, samples: &[Labelled]) -> Option<Agreement> {
        let classes = self.means.classes_with(self.least_class);
        let testable: Vec<_> =
            samples.iter().filter(|(class, _)| self.means.count(*class) >= self.least_class).collect();
        if classes.len() < 2 || testable.len() < self.least_labels {
            return None;
        }
        let codes = self.means.codes();
        let rivals = (classes.len() - 1).min(RANDOM_CLASSES);
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut agreeing = 0;
        for &&(own, code) in spread(&testable, MOST_LABELS) {
            // A mean of few lies further from a stranger, and nearer to one of its own members.
            let misfit = |class: ClassId| {
                let pull = if self.holds_samples && class == own { -1.0 } else { 1.0 };
                squared_distance(code, &codes[class as usize]) / (1.0 + pull / self.means.count(class) as f32)
            };
            let own_misfit = misfit(own);
            let others = classes.sample(&mut random, rivals + 1).filter(|&&class| class != own);
            agreeing += usize::from(others.take(rivals).all(|&class| misfit(class) > own_misfit));
        }
        let share = agreeing as f32 / testable.len().min(MOST_LABELS) as f32;
        let chance = 1.0 / (rivals + 1) as f32;
        Some(Agreement { skill: (share - chance) / (1.0 - chance), share })
    }
}
