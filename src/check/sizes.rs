//! Sizes that are absurd for their class. A healthy 一 is flat and a healthy `.` is tiny, so each
//! sample is held against its own class where that has enough members.

use super::Flag;
use crate::dataset::Dataset;
use crate::finding::FindingKind;
use crate::sample::SampleId;

const ENOUGH_FOR_A_CLASS: usize = 5;
/// How many sizes of a class are kept to find its usual one.
const KEPT: usize = 63;
/// A side is absurd if it is off by this factor and by this many pixels.
const FACTOR: u32 = 5;
const PIXELS: u32 = 32;

pub fn find(dataset: &Dataset, ids: &[SampleId]) -> Vec<Flag> {
    let size = |id| [dataset.entry(id).width, dataset.entry(id).height].map(u32::from);
    let mut sizes = vec![Vec::new(); dataset.labels().len()];
    for &id in ids {
        let of_class = &mut sizes[dataset.class(id) as usize];
        if of_class.len() < KEPT {
            of_class.push(size(id));
        }
    }
    let overall = median(&ids.iter().step_by(ids.len() / 1000 + 1).map(|&id| size(id)).collect::<Vec<_>>());
    let usual: Vec<_> = sizes
        .iter()
        .zip(dataset.labels())
        .map(|(sizes, label)| median(sizes).filter(|_| label.is_class()))
        .collect();
    let exceeds = |large: u32, small: u32| large > small * FACTOR && large > small + PIXELS;
    let flag = |&id: &SampleId| {
        let size = size(id);
        let (usual, is_odd) = match usual[dataset.class(id) as usize] {
            Some(usual) => (
                usual,
                (0..2).any(|side| exceeds(size[side], usual[side]) || exceeds(usual[side], size[side])),
            ),
            // With no class to go by, only what dwarfs every usual sample is absurd.
            None => (overall?, exceeds(size[0].max(size[1]), overall?[0].max(overall?[1]))),
        };
        is_odd.then_some(Flag { kind: FindingKind::OddSize, sample: id, other: usual[0] << 16 | usual[1] })
    };
    ids.iter().filter_map(flag).collect()
}

fn median(sizes: &[[u32; 2]]) -> Option<[u32; 2]> {
    let middle = |side: usize| {
        *sizes.iter().map(|size| size[side]).collect::<Vec<_>>().select_nth_unstable(sizes.len() / 2).1
    };
    (sizes.len() >= ENOUGH_FOR_A_CLASS).then(|| [middle(0), middle(1)])
}
