//! What a holdout has chosen.

use crate::model::{Message, SampleSet};

#[derive(Default)]
pub struct Holdout {
    pub samples: SampleSet,
    /// Those of `samples` whose class has no sample left in training.
    pub only_in_holdout: SampleSet,
    /// Samples of either side that must be left out, because the other side has a copy.
    pub leaks: SampleSet,
    /// Says so if the share is not the one that was asked for.
    pub note: Option<Message>,
}
