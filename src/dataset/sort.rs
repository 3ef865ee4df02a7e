//! Puts samples in the order of a column.

use rayon::prelude::*;

use super::snapshot::Dataset;
use crate::model::{ColumnName, Result, SampleId};

/// Which end of a column comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// The lowest value.
    #[default]
    Ascending,
    /// The highest value.
    Descending,
}

/// An order by one column. Ties stay in file order, and samples with no value come last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sort {
    /// The column.
    pub column: ColumnName,
    /// Which end comes first.
    pub direction: Direction,
}

impl Sort {
    /// Orders `ids`. Refuses a column that the dataset lacks.
    pub fn apply(&self, dataset: &Dataset, ids: &mut [SampleId]) -> Result<()> {
        let keys = dataset.column(&self.column)?.sort_keys(ids);
        // A key and an id in one number sort several times as fast as a comparison that looks both up.
        let mut keyed: Vec<u64> = Vec::with_capacity(ids.len());
        let mut without_value = Vec::new();
        for (&id, key) in ids.iter().zip(keys) {
            match (key, self.direction) {
                (Some(key), Direction::Ascending) => keyed.push(u64::from(key) << 32 | u64::from(id.get())),
                (Some(key), Direction::Descending) => keyed.push(u64::from(!key) << 32 | u64::from(id.get())),
                (None, _) => without_value.push(id),
            }
        }
        keyed.par_sort_unstable();
        without_value.sort_unstable();
        let sorted = keyed.into_iter().map(|keyed| SampleId::new(keyed as u32)).chain(without_value);
        for (slot, id) in ids.iter_mut().zip(sorted) {
            *slot = id;
        }
        Ok(())
    }
}
