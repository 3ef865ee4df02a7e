//! Samples with the same pixels.

use rayon::prelude::*;

use super::warning::{Cause, Warning};
use crate::dataset::Dataset;
use crate::model::{Image, Label, Result, SampleId, msg};
use crate::system::Progress;

/// 96 bits of the pixels' hash above the sample's id, so that sorting brings twins together in
/// file order. Among 200 million samples, a false match has a chance below 1 in 10¹².
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct HashedSample(u128);

impl HashedSample {
    /// Stands for a sample that is blank or damaged, and so is nobody's twin.
    pub const NONE: Self = Self(u128::MAX);

    pub fn new(id: SampleId, image: &Image) -> Self {
        Self(image.digest() << u32::BITS | u128::from(id.get()))
    }

    fn hash(self) -> u128 {
        self.0 >> u32::BITS
    }

    fn id(self) -> SampleId {
        SampleId::new(self.0 as u32)
    }
}

/// The groups of two or more samples with the same pixels.
#[derive(Clone, Debug)]
pub struct TwinGroups {
    /// One group after another, each in file order.
    members: Vec<SampleId>,
    /// Group `n` is `members[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
}

impl Default for TwinGroups {
    fn default() -> Self {
        Self { members: Vec::new(), bounds: vec![0] }
    }
}

/// Reads the ascending `ids`, and finds those with the same pixels. Blank ones count too.
/// It compares in grey, because an export may make a grey image and its RGB copy equal.
pub fn identical_among(dataset: &Dataset, ids: &[SampleId], progress: &Progress) -> Result<TwinGroups> {
    let mut hashes = vec![HashedSample::NONE; ids.len()];
    progress.begin(msg!("Looking for exact copies"), ids.len() as u64);
    dataset.read_each(ids, &mut hashes, progress, |id, decoded, hash| {
        if let Ok(image) = decoded {
            *hash = HashedSample::new(id, &image.to_grey());
        }
    })?;
    Ok(TwinGroups::find(hashes))
}

impl TwinGroups {
    pub fn find(mut samples: Vec<HashedSample>) -> Self {
        samples.retain(|sample| *sample != HashedSample::NONE);
        samples.par_sort_unstable();
        let mut groups = Self::default();
        for same_pixels in samples.chunk_by(|a, b| a.hash() == b.hash()) {
            if same_pixels.len() > 1 {
                groups.members.extend(same_pixels.iter().map(|sample| sample.id()));
                groups.bounds.push(groups.members.len() as u32);
            }
        }
        groups
    }

    /// Adds a group, and returns its number.
    pub fn push(&mut self, members: &[SampleId]) -> u32 {
        self.members.extend(members);
        self.bounds.push(self.members.len() as u32);
        self.bounds.len() as u32 - 2
    }

    pub fn get(&self, number: u32) -> &[SampleId] {
        &self.members[self.bounds[number as usize] as usize..self.bounds[number as usize + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[SampleId]> {
        self.bounds.array_windows().map(|&[start, end]| &self.members[start as usize..end as usize])
    }

    /// Warns of each sample but the first of its group.
    pub fn warnings(&self, dataset: &Dataset) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for group in self.iter() {
            warn_of_repeats(dataset, group, &mut warnings);
        }
        warnings
    }
}

/// A repeat is a conflict, a leak, both, or else a plain duplicate. Its label is compared with that of
/// the first member that has one, and so is its split.
fn warn_of_repeats(dataset: &Dataset, group: &[SampleId], warnings: &mut Vec<Warning>) {
    let first_labelled = group.iter().copied().find(|&id| *dataset.label(id) != Label::Absent);
    let first_in_a_split = group.iter().copied().find(|&id| dataset.split(id).is_some());
    for &sample in &group[1..] {
        let mut is_plain_duplicate = true;
        if let Some(twin) = first_labelled
            && contradicts(dataset.label(sample), dataset.label(twin))
        {
            warnings.push(Warning { sample, cause: Cause::Conflict { twin } });
            is_plain_duplicate = false;
        }
        if let Some(twin) = first_in_a_split
            && let Some(split) = dataset.split(sample)
            && dataset.split(twin) != Some(split)
        {
            warnings.push(Warning { sample, cause: Cause::Leak { twin } });
            is_plain_duplicate = false;
        }
        if is_plain_duplicate {
            warnings.push(Warning { sample, cause: Cause::Duplicate { twin: group[0] } });
        }
    }
}

/// Labels that read the same agree, though one file may store 7 as a number and another as a character.
fn contradicts(label: &Label, other: &Label) -> bool {
    *label != Label::Absent && label != other && label.text() != other.text()
}
