//! Samples with the same pixels.

use rayon::prelude::*;

use super::Flag;
use crate::dataset::Dataset;
use crate::finding::FindingKind;
use crate::image::Image;
use crate::sample::SampleId;

/// 96 bits of the pixels' hash above the sample's id, so that sorting brings twins together in
/// file order. Among 200 million samples, a false match has a chance below 1 in 10¹².
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(u128);

impl Digest {
    pub const NONE: Self = Self(u128::MAX);

    pub fn of(id: SampleId, image: &Image) -> Self {
        Self(image.digest() << 32 | u128::from(id))
    }

    fn sample(self) -> SampleId {
        self.0 as SampleId
    }
}

/// A flag for each repeat: a conflict, a leak, both, or else a plain duplicate.
pub fn find(dataset: &Dataset, mut digests: Vec<Digest>) -> Vec<Flag> {
    digests.retain(|digest| *digest != Digest::NONE);
    digests.par_sort_unstable();
    let mut flags = Vec::new();
    for group in digests.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32).filter(|group| group.len() > 1) {
        let ids = || group.iter().map(|digest| digest.sample());
        let label = |id| dataset.label(id).text();
        let split = |id| dataset.part(id).split();
        let (first, labelled, in_split) =
            (group[0].sample(), ids().find(|&id| label(id).is_some()), ids().find(|&id| split(id).is_some()));
        for sample in ids().skip(1) {
            let conflict = labelled.filter(|&other| label(sample).is_some() && label(sample) != label(other));
            let leak = in_split.filter(|&other| split(sample).is_some() && split(sample) != split(other));
            let duplicate = (conflict.is_none() && leak.is_none()).then_some(first);
            let kinds = [
                (FindingKind::Conflict, conflict),
                (FindingKind::Leak, leak),
                (FindingKind::Duplicate, duplicate),
            ];
            flags.extend(
                kinds.into_iter().filter_map(|(kind, other)| Some(Flag { kind, sample, other: other? })),
            );
        }
    }
    flags
}
