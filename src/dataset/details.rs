//! What records hold besides their pixels and labels: keys, other fields and pen strokes.

use super::read::ReadBatch;
use super::snapshot::Dataset;
use crate::format::Details;
use crate::model::{Error, Result, SampleId};
use crate::system::ordered;

/// Enough to make handing a group to a thread cheap.
const GROUP_SAMPLES: usize = 1024;

enum EntryGroup<'a> {
    WithoutDetails(&'a [SampleId]),
    ToBeRead(ReadBatch<'a>),
}

impl Dataset {
    /// Reads one record for its key, its other fields and its pen strokes.
    pub fn details(&self, id: SampleId) -> Result<Details> {
        Ok(self.details_in(id, &self.record(id)?))
    }

    /// Makes a text for each of `ids`, from its key and, if it is no sample, its fields. `describe`
    /// appends to a buffer, on every core, and `write` gets the buffers in order. Only the records that
    /// can have a key or fields are read, so most formats need no reading at all.
    pub fn describe_in_order<E: From<Error>>(
        &self,
        ids: &[SampleId],
        describe: impl Fn(SampleId, &Details, &mut Vec<u8>) + Sync,
        mut write: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let describe_group = |group| -> Result<Vec<u8>> {
            let mut text = Vec::new();
            match group {
                EntryGroup::WithoutDetails(ids) => {
                    let nothing = Details::default();
                    for &id in ids {
                        describe(id, &nothing, &mut text);
                    }
                }
                EntryGroup::ToBeRead(batch) => {
                    for (id, record) in batch.read()?.iter() {
                        describe(id, &self.details_in(id, record), &mut text);
                    }
                }
            }
            Ok(text)
        };
        let groups = self.runs_by_part(ids).flat_map(|ids| self.groups_in_part(ids));
        ordered::map(groups, |group, deliver| deliver(describe_group(group)), |text| write(&text?))
    }

    /// Cuts `ids`, which are all of one part, into the work for one thread at a time.
    fn groups_in_part<'a>(&'a self, ids: &'a [SampleId]) -> impl Iterator<Item = EntryGroup<'a>> + Send {
        let has_keys = self.part_of(ids[0]).reader().has_keys();
        let needs_reading = move |&id: &SampleId| has_keys || !self.entry(id).is_sample();
        ids.chunk_by(move |a, b| needs_reading(a) == needs_reading(b)).flat_map(move |alike| {
            let (to_read, others) =
                if needs_reading(&alike[0]) { (alike, &[][..]) } else { (&[][..], alike) };
            let batches = self.batches(to_read, usize::MAX).map(EntryGroup::ToBeRead);
            batches.chain(others.chunks(GROUP_SAMPLES).map(EntryGroup::WithoutDetails))
        })
    }

    pub(crate) fn details_in(&self, id: SampleId, record: &[u8]) -> Details {
        self.part_of(id).reader().details(record)
    }
}
