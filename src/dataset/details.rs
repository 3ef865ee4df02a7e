//! What records hold besides their pixels and labels: keys, other fields and pen strokes.

use super::snapshot::Dataset;
use crate::format::Details;
use crate::model::{Error, Result, SampleId};

impl Dataset {
    /// Reads one record for its key, its other fields and its pen strokes.
    pub fn details(&self, id: SampleId) -> Result<Details> {
        Ok(self.details_in(id, &self.record(id)?))
    }

    /// Calls `visit` for each of `ids` in order, with its key and, if it is no sample, its fields.
    /// Only the records that can have those are read, so most formats need no reading at all.
    pub fn for_each_key<E: From<Error>>(
        &self,
        ids: &[SampleId],
        mut visit: impl FnMut(SampleId, &Details) -> Result<(), E>,
    ) -> Result<(), E> {
        let nothing = Details::default();
        for ids in self.runs_by_part(ids) {
            let has_keys = self.part_of(ids[0]).reader().has_keys();
            let needs_reading = |&id: &SampleId| has_keys || !self.entry(id).is_sample();
            for alike in ids.chunk_by(|a, b| needs_reading(a) == needs_reading(b)) {
                if !needs_reading(&alike[0]) {
                    alike.iter().try_for_each(|&id| visit(id, &nothing))?;
                    continue;
                }
                for batch in self.batches(alike, usize::MAX) {
                    for (id, record) in batch.read()?.iter() {
                        visit(id, &self.details_in(id, record))?;
                    }
                }
            }
        }
        Ok(())
    }

    pub(crate) fn details_in(&self, id: SampleId, record: &[u8]) -> Details {
        self.part_of(id).reader().details(record)
    }
}
