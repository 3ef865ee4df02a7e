//! Which split each sample is written to.

use crate::dataset::Dataset;
use crate::model::{SampleId, SampleSet, Split};

pub enum SplitAssignment {
    /// Each sample stays in the split of its part, if that has one.
    AsStored,
    /// `samples` move to `split`, and the other samples that have no split go to train.
    HeldOut { samples: SampleSet, split: Split },
}

impl SplitAssignment {
    pub fn split(&self, dataset: &Dataset, id: SampleId) -> Option<Split> {
        match self {
            Self::AsStored => dataset.split(id),
            Self::HeldOut { samples, split } if samples.contains(id) => Some(*split),
            Self::HeldOut { .. } => Some(dataset.split(id).unwrap_or(Split::Train)),
        }
    }
}

/// A split's name in files and messages. Samples with no split are `data`.
pub fn split_name(split: Option<Split>) -> &'static str {
    split.map_or("data", Split::name)
}
