//! Gives a finding the file and the bytes of the sample that it is about.

use crate::dataset::Dataset;
use crate::model::{Finding, FindingKind, Message, SampleId};

/// A finding about the whole record of one sample.
pub fn finding_about(dataset: &Dataset, id: SampleId, kind: FindingKind, message: Message) -> Finding {
    let place = dataset.place(id);
    Finding {
        record: Some(place.record),
        offset: place.offset,
        length: dataset.entry(id).length.into(),
        part: Some(dataset.part_id(id)),
        sample: Some(id),
        ..Finding::new(kind, place.path, message)
    }
}
