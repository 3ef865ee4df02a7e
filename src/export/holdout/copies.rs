//! Samples with the same pixels, which a holdout must keep on one side.

use rustc_hash::FxHashMap;

use crate::check::{self, TwinGroups};
use crate::dataset::Dataset;
use crate::model::{Result, SampleId, SampleSet, Split};
use crate::system::Progress;

/// Reads those of `samples` that a holdout can move or join. Test samples are neither.
pub fn find_copies(dataset: &Dataset, samples: &SampleSet, progress: &Progress) -> Result<TwinGroups> {
    let ids: Vec<_> = samples.iter().filter(|&id| dataset.split(id) != Some(Split::Test)).collect();
    check::identical_among(dataset, &ids, progress)
}

const NO_GROUP: u32 = u32::MAX;

/// The copies among the samples that a holdout is taken from.
#[derive(Default)]
pub struct Copies {
    groups: TwinGroups,
    /// By sample id. It ends after the last sample that has a copy.
    group_numbers: Vec<u32>,
    /// Those with a copy that already lies in the split which the holdout goes to.
    pub bound_for_holdout: SampleSet,
    /// Those copies, under the first sample of each group.
    pub in_target: FxHashMap<SampleId, Vec<SampleId>>,
}

impl Copies {
    /// `in_target` are the exported samples of the split which the holdout goes to.
    pub fn new(identical: &TwinGroups, candidates: &SampleSet, in_target: &SampleSet) -> Self {
        let mut copies = Self::default();
        for group in identical.iter() {
            let members: Vec<_> = group.iter().copied().filter(|&id| candidates.contains(id)).collect();
            let there: Vec<_> = group.iter().copied().filter(|&id| in_target.contains(id)).collect();
            if !there.is_empty() && !members.is_empty() {
                copies.in_target.insert(members[0], there);
                copies.bound_for_holdout.extend(members.iter().copied());
            }
            if members.len() > 1 {
                copies.add_group(&members);
            }
        }
        copies
    }

    fn add_group(&mut self, members: &[SampleId]) {
        let number = self.groups.push(members);
        for id in members {
            if self.group_numbers.len() <= id.index() {
                self.group_numbers.resize(id.index() + 1, NO_GROUP);
            }
            self.group_numbers[id.index()] = number;
        }
    }

    /// Each group of two or more.
    pub fn groups(&self) -> impl Iterator<Item = &[SampleId]> {
        self.groups.iter()
    }

    /// A sample and all its copies, in file order.
    pub fn group_of<'a>(&'a self, id: &'a SampleId) -> &'a [SampleId] {
        match self.group_numbers.get(id.index()) {
            None | Some(&NO_GROUP) => std::slice::from_ref(id),
            Some(&number) => self.groups.get(number),
        }
    }
}
