//! Seeded random choices. Each is a sort by hash, so it is the same on every machine.
//!
//! The bytes that are hashed decide what an export holds. Changing them, even their byte order,
//! changes every export that has a seed.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::model::SampleId;

/// Keeps the choices independent of each other: the held-out samples are not the first shuffled.
#[derive(Clone, Copy)]
pub enum RandomChoice {
    Shuffle = 0,
    Holdout = 1,
    ClassLimit = 2,
}

/// Gives anything a key. Sorting by those keys gives a random order.
#[derive(Clone, Copy)]
pub struct RandomOrder {
    seed: u64,
}

impl RandomOrder {
    pub fn new(choice: RandomChoice, seed: u64) -> Self {
        Self { seed: xxh3_64_with_seed(&[choice as u8], seed) }
    }

    pub fn key(self, bytes: &[u8]) -> u64 {
        xxh3_64_with_seed(bytes, self.seed)
    }

    pub fn sample_key(self, id: SampleId) -> u64 {
        self.key(&id.get().to_le_bytes())
    }
}

pub fn shuffle(ids: &mut [SampleId], seed: u64) {
    let order = RandomOrder::new(RandomChoice::Shuffle, seed);
    ids.par_sort_by_cached_key(|&id| order.sample_key(id));
}
