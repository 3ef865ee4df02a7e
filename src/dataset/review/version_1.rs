//! Finds the samples of version-1 marks within one part. Such a mark has a record number, and a
//! fingerprint of the pixels and the label as they were read then.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::claim::{Claim, Whereabouts};
use super::identity;
use super::version_1_folders::{folder_label, hashed_text};
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Result, SampleId};
use crate::source::natural_order;
use crate::system::Progress;

/// Keeps what it has read of each folder, under its first entry and the label that it had.
#[derive(Default)]
pub struct Version1Finder {
    folders: FxHashMap<(SampleId, String), FolderContents>,
}

impl Version1Finder {
    /// The whereabouts of each claim's sample. All `claims` name the same file, in the order of their records.
    pub fn find(
        &mut self,
        dataset: &Dataset,
        part: &Part,
        claims: &[Claim],
        progress: &Progress,
    ) -> Result<Vec<Whereabouts>> {
        let line = claims[0].line;
        // The line has the folder's name as it was read then, even if it was renamed or misread.
        let old_label = hashed_text(&folder_label(&line.file));
        let found = at_their_records(dataset, part, claims, &old_label, progress)?;
        let seems_unchanged =
            found.iter().all(|found| found.is_found()) && identity::file_id(part)? == line.file_id;
        if !identity::is_folder(dataset, part)
            || seems_unchanged && identity::parts_with(dataset, part).len() == 1
        {
            return Ok(found);
        }
        let contents = match self.folders.entry((part.entries().start, old_label.clone())) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(FolderContents::read(dataset, part, &old_label, progress)?),
        };
        Ok(contents.search(claims))
    }
}

/// Every fingerprint that a sample may have had.
fn fingerprints(dataset: &Dataset, id: SampleId, record: &[u8], old_label: &str) -> Vec<u64> {
    let part = dataset.part_of(id);
    let reading = part.reader().version_1_reading(record, dataset.entry(id), &part.info.layout);
    let today =
        dataset.decode_unflattened(id, record).map_or(0, |image| dataset.as_stored(id, &image).digest());
    let mut labels = vec![hashed_text(dataset.stored_label(id)), String::new(), old_label.to_owned()];
    labels.extend(reading.labels.iter().map(hashed_text));

    let mut fingerprints = Vec::new();
    for digest in reading.image.map(|image| image.digest()).into_iter().chain([today]) {
        for label in &labels {
            fingerprints.push(u64::from(xxh3_64_with_seed(label.as_bytes(), digest as u64) as u32));
        }
    }
    fingerprints.sort_unstable();
    fingerprints.dedup();
    fingerprints
}

fn at_their_records(
    dataset: &Dataset,
    part: &Part,
    claims: &[Claim],
    old_label: &str,
    progress: &Progress,
) -> Result<Vec<Whereabouts>> {
    let mut found = vec![Whereabouts::Unknown; claims.len()];
    let mut ids = Vec::new();
    let mut slots = Vec::new();
    for (claim, whereabouts) in claims.iter().zip(&mut found) {
        if let Some(id) = claim.sample_at_record(dataset, part) {
            ids.push(id);
            slots.push((claim.hash(), whereabouts));
        }
    }
    dataset.read_each_record(&ids, &mut slots, progress, |id, record, (fingerprint, whereabouts)| {
        if fingerprints(dataset, id, record, old_label).contains(fingerprint) {
            **whereabouts = Whereabouts::Found(id);
        }
    })?;
    Ok(found)
}

/// Every image of a folder, as version 1 knew it.
#[derive(Default)]
struct FolderContents {
    by_fingerprint: FxHashMap<u64, Vec<SampleId>>,
    /// The first image with each id. A folder had the id of the image that came first then.
    by_file_id: FxHashMap<String, SampleId>,
    /// Each image's position in the folder.
    records: FxHashMap<SampleId, i64>,
}

impl FolderContents {
    fn read(dataset: &Dataset, part: &Part, old_label: &str, progress: &Progress) -> Result<Self> {
        let ids: Vec<_> = identity::samples_of(dataset, part).collect();
        let mut slots = vec![(Vec::new(), String::new()); ids.len()];
        dataset.read_each_record(&ids, &mut slots, progress, |id, record, slot| {
            *slot = (fingerprints(dataset, id, record, old_label), identity::id_of_bytes(record));
        })?;
        let mut in_order: Vec<SampleId> =
            identity::parts_with(dataset, part).iter().flat_map(|part| part.entries().iter()).collect();
        in_order.sort_by(|&a, &b| natural_order(dataset.path(a), dataset.path(b)));
        let mut contents = Self { records: in_order.into_iter().zip(0..).collect(), ..Self::default() };
        for (id, (fingerprints, file_id)) in ids.into_iter().zip(slots) {
            contents.by_file_id.entry(file_id).or_insert(id);
            for fingerprint in fingerprints {
                contents.by_fingerprint.entry(fingerprint).or_default().push(id);
            }
        }
        for copies in contents.by_fingerprint.values_mut() {
            copies.sort_by_key(|id| contents.records[id]);
        }
        Ok(contents)
    }

    /// Exact copies share a fingerprint, so only their order can tell them apart. The other marks show
    /// how far the records have shifted: if record 3 has become 4, the copy that was 5 is sought at 6.
    fn search(&self, claims: &[Claim]) -> Vec<Whereabouts> {
        let then = |position: usize| i64::from(claims[position].record().unwrap_or(0));
        let today = |id: SampleId| self.records[&id];
        let mut by_fingerprint: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (position, claim) in claims.iter().enumerate() {
            by_fingerprint.entry(claim.hash()).or_default().push(position);
        }
        // If the first image is gone, the others have moved up by one.
        let first_shift = self.by_file_id.get(&claims[0].line.file_id).map_or(-1, |&id| today(id));
        let mut shifts = BTreeMap::from([(0, first_shift)]);
        let mut found = vec![Whereabouts::Unknown; claims.len()];
        let mut among_copies = Vec::new();
        for (fingerprint, positions) in &by_fingerprint {
            let Some(images) = self.by_fingerprint.get(fingerprint) else { continue };
            if positions.len() < images.len() {
                among_copies.push((positions, images));
            } else if positions.len() == images.len() {
                for (&position, &id) in positions.iter().zip(images) {
                    found[position] = Whereabouts::Found(id);
                    shifts.insert(then(position), today(id) - then(position));
                }
            } else if positions.iter().all(|&position| is_same_mark(claims[position], claims[positions[0]])) {
                for (&position, &id) in positions.iter().zip(images.iter().cycle()) {
                    found[position] = Whereabouts::Found(id);
                }
            }
        }
        for (positions, images) in among_copies {
            let mut free: BTreeMap<i64, SampleId> = images.iter().map(|&id| (today(id), id)).collect();
            for &position in positions {
                let expected = then(position) + shifts[&nearest_key(&shifts, then(position))];
                let id = free.remove(&nearest_key(&free, expected));
                found[position] = id.map_or(Whereabouts::Unknown, Whereabouts::Found);
            }
        }
        found
    }
}

fn is_same_mark(a: Claim, b: Claim) -> bool {
    a.line.mark == b.line.mark && a.line.label == b.line.label
}

fn nearest_key<Value>(map: &BTreeMap<i64, Value>, key: i64) -> i64 {
    let neighbours = map.range(..=key).next_back().into_iter().chain(map.range(key..).next());
    neighbours.map(|(&other, _)| other).min_by_key(|other| other.abs_diff(key)).unwrap_or(key)
}
