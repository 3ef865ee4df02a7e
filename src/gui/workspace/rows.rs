//! The entries that the grid shows, in its order.

use std::ops::Range;

use roaring::RoaringBitmap;

use crate::dataset::Dataset;
use crate::sample::SampleId;

#[derive(Default)]
pub struct Rows {
    /// `None` for every entry in file order, which would take 16 MB for each snapshot of HWDB.
    ids: Option<Vec<SampleId>>,
    pub set: RoaringBitmap,
    /// How many of them are samples.
    pub samples: usize,
}

impl Rows {
    pub fn all(dataset: &Dataset) -> Self {
        let mut set = RoaringBitmap::new();
        set.insert_range(0..dataset.len());
        Self { ids: None, set, samples: dataset.sample_count() }
    }

    /// The ascending `ids`, in the order that `sort` gives them.
    pub fn sorted(dataset: &Dataset, mut ids: Vec<SampleId>, sort: impl FnOnce(&mut [SampleId])) -> Self {
        let (set, samples) = (as_set(&ids), ids.iter().filter(|&&id| dataset.entry(id).is_sample()).count());
        sort(&mut ids);
        Self { ids: Some(ids), set, samples }
    }

    pub fn len(&self) -> usize {
        self.ids.as_ref().map_or_else(|| self.set.len() as usize, Vec::len)
    }

    pub fn get(&self, row: usize) -> Option<SampleId> {
        self.slice(row..row + 1).pop()
    }

    /// As much of `rows` as there is.
    pub fn slice(&self, rows: Range<usize>) -> Vec<SampleId> {
        let rows = rows.start.min(self.len())..rows.end.min(self.len());
        self.ids
            .as_ref()
            .map_or_else(|| (rows.start as u32..rows.end as u32).collect(), |ids| ids[rows.clone()].to_vec())
    }

    pub fn slice_as_set(&self, rows: Range<usize>) -> RoaringBitmap {
        let mut ids = self.slice(rows);
        ids.sort_unstable();
        as_set(&ids)
    }

    pub fn position(&self, id: SampleId) -> Option<usize> {
        let ids = self.set.contains(id).then_some(&self.ids)?;
        ids.as_ref().map_or(Some(id as usize), |ids| ids.iter().position(|&other| other == id))
    }
}

/// Run by run, which is quick for millions of neighbours.
fn as_set(ascending: &[SampleId]) -> RoaringBitmap {
    let mut set = RoaringBitmap::new();
    for run in ascending.chunk_by(|a, b| a + 1 == *b) {
        set.insert_range(run[0]..=run[run.len() - 1]);
    }
    set
}
