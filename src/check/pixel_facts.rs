//! The one pass over the pixels that feeds every check.

use std::sync::Arc;

use parking_lot::Mutex;

use super::screen::screen_pixels;
use super::twins::{HashedSample, TwinGroups};
use crate::dataset::{Dataset, Revision};
use crate::model::{Finding, Result, SampleId, SampleSet, msg};
use crate::system::Progress;

/// What only the pixels can tell: which samples are damaged, blank or identical.
///
/// It keeps nothing about sound samples, and does not depend on labels or marks.
#[derive(Clone, Debug)]
pub struct PixelFacts {
    index: Revision,
    /// In file order.
    pub(super) damage: Arc<[Finding]>,
    pub(super) blanks: SampleSet,
    pub(super) twins: TwinGroups,
}

impl PixelFacts {
    /// Whether `dataset` has the same records as the one that was inspected.
    pub fn holds_for(&self, dataset: &Dataset) -> bool {
        self.index == dataset.revisions().index
    }

    /// Each group of two or more samples with the same pixels, its members in file order. Blank and
    /// damaged samples are in none.
    pub fn identical_groups(&self) -> impl Iterator<Item = &[SampleId]> {
        self.twins.iter()
    }
}

/// Reads every sample once, on all cores.
pub fn inspect(dataset: &Dataset, progress: &Progress) -> Result<PixelFacts> {
    let ids: Vec<SampleId> = dataset.samples().collect();
    let mut hashes = vec![HashedSample::NONE; ids.len()];
    let damage = Mutex::new(Vec::new());
    let blanks = Mutex::new(SampleSet::new());
    progress.begin(msg!("Checking pixels"), ids.len() as u64);
    dataset.read_each(&ids, &mut hashes, progress, |id, decoded, hash| {
        match screen_pixels(dataset, id, decoded) {
            Ok(image) if image.is_blank() => blanks.lock().insert(id),
            Ok(image) => *hash = HashedSample::new(id, &image),
            Err(damaged) => damage.lock().push(*damaged.finding),
        }
    })?;
    let mut damage = damage.into_inner();
    damage.sort_by_key(|finding| finding.sample);
    Ok(PixelFacts {
        index: dataset.revisions().index,
        damage: damage.into(),
        blanks: blanks.into_inner(),
        twins: TwinGroups::find(hashes),
    })
}
