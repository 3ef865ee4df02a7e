//! The entries that the filter keeps, in the order that they are shown.

use std::ops::Range;

use crate::dataset::{Dataset, Filter, Sort};
use crate::model::{SampleId, SampleRange, SampleSet};

#[derive(Default)]
pub struct Rows {
    pub entries: SampleSet,
    /// How many of them are samples.
    pub sample_count: usize,
    /// `None` for file order, which the set has already. A list takes 16 MB for all of HWDB.
    sorted: Option<Vec<SampleId>>,
}

impl Rows {
    /// A filter on a column that has not come yet keeps nothing, and an order by one is file order.
    pub fn new(dataset: &Dataset, filter: &Filter, sort: Option<&Sort>) -> Self {
        let entries = filter.entries(dataset).unwrap_or_default();
        let mut sorted = None;
        if let Some(sort) = sort {
            let mut ids = entries.to_vec();
            if sort.apply(dataset, &mut ids).is_ok() {
                sorted = Some(ids);
            }
        }
        Self { sample_count: dataset.samples_among(&entries).len(), entries, sorted }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, row: usize) -> Option<SampleId> {
        match &self.sorted {
            Some(ids) => ids.get(row).copied(),
            None => self.entries.nth(row),
        }
    }

    /// As much of `rows` as there is.
    pub fn slice(&self, rows: Range<usize>) -> Vec<SampleId> {
        if let Some(ids) = &self.sorted {
            return ids[rows.start.min(ids.len())..rows.end.min(ids.len())].to_vec();
        }
        let Some(start) = self.entries.nth(rows.start) else { return Vec::new() };
        let from_there_on = SampleRange { start, end: SampleId::new(u32::MAX) };
        self.entries.iter_in(from_there_on).take(rows.len()).collect()
    }

    pub fn slice_as_set(&self, rows: Range<usize>) -> SampleSet {
        if self.sorted.is_none() {
            let last = self.entries.iter().next_back();
            let past_the_last = SampleId::new(last.map_or(0, |id| id.get() + 1));
            let [start, end] = [rows.start, rows.end].map(|row| self.get(row).unwrap_or(past_the_last));
            return &self.entries & &SampleRange { start, end }.into();
        }
        let mut ids = self.slice(rows);
        ids.sort_unstable();
        // Run by run, which is quick for millions of neighbours.
        let mut set = SampleSet::new();
        for run in ids.chunk_by(|id, next| id.get() + 1 == next.get()) {
            let first = run[0].get();
            set.insert_range(SampleRange::new(first..first + run.len() as u32));
        }
        set
    }

    pub fn position(&self, id: SampleId) -> Option<usize> {
        let position_in_file_order = self.entries.position(id)?;
        match &self.sorted {
            Some(ids) => ids.iter().position(|&other| other == id),
            None => Some(position_in_file_order),
        }
    }
}
