//! Keeps a few samples of each class, from as many writers as possible.
//!
//! Writers take turns, in a random order. Say that A has three samples of a class, B two and C one,
//! and that the order is B, A, C. The turns go B, A, C, B, A, A, and a limit of 4 keeps the first four.

use rayon::prelude::*;

use super::merged_classes::MergedClasses;
use super::random::{RandomChoice, RandomOrder};
use crate::dataset::Dataset;
use crate::model::{ClassId, SampleId, SampleSet};

/// At most `limit` of each class among `ids`.
pub fn keep_per_class(
    dataset: &Dataset,
    classes: &MergedClasses,
    ids: &[SampleId],
    limit: usize,
    seed: u64,
) -> SampleSet {
    let order = RandomOrder::new(RandomChoice::ClassLimit, seed);
    let groups = classes.group(ids).into_par_iter();
    let mut kept: Vec<SampleId> =
        groups.flat_map_iter(|(class, ids)| in_turns(dataset, class, &ids, order).take(limit)).collect();
    // A set is built fastest from ascending ids.
    kept.par_sort_unstable();
    kept.into_iter().collect()
}

/// Sorts by its fields in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RankedSample {
    /// How many of the writer's samples go before this one.
    turn: usize,
    writer_key: u64,
    sample_key: u64,
    id: SampleId,
}

/// The samples of one class: one from each writer before a second from any.
fn in_turns(
    dataset: &Dataset,
    class: ClassId,
    ids: &[SampleId],
    order: RandomOrder,
) -> impl Iterator<Item = SampleId> + use<> {
    let mut samples = Vec::with_capacity(ids.len());
    for &id in ids {
        let writer_key = writer_key(dataset, class, id, order);
        samples.push(RankedSample { turn: 0, writer_key, sample_key: order.sample_key(id), id });
    }
    // With every turn still 0, this brings each writer's samples together.
    samples.sort_unstable();
    for of_writer in samples.chunk_by_mut(|a, b| a.writer_key == b.writer_key) {
        for (turn, sample) in of_writer.iter_mut().enumerate() {
            sample.turn = turn;
        }
    }
    samples.sort_unstable();
    samples.into_iter().map(|sample| sample.id)
}

/// The class is part of the key, or the same few writers would supply every class.
fn writer_key(dataset: &Dataset, class: ClassId, id: SampleId, order: RandomOrder) -> u64 {
    let mut bytes = match dataset.writer(id) {
        Some(name) => name.as_bytes().to_vec(),
        // Where the writer is unknown, the part stands in.
        None => dataset.part_id(id).get().to_string().into_bytes(),
    };
    bytes.extend(class.get().to_le_bytes());
    order.key(&bytes)
}
