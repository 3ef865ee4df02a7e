//! Finds samples by name, length and pixels, and reads each of them at most once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::identity;
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Result, SampleId};
use crate::system::Progress;

/// The most that is read of one file to look for the copies of some records, or for records that have
/// moved. It is enough for MNIST.
const SEARCH_BYTES: u64 = 64 << 20;

/// A record's length and [pixel hash](identity::pixel_hash). Exact copies have the same.
pub type Content = (u32, u64);

/// It serves one revision of the index. A part is known by its first entry.
#[derive(Default)]
pub struct Lookup {
    pixel_hashes: FxHashMap<SampleId, u64>,
    by_length: FxHashMap<SampleId, FxHashMap<u32, Vec<SampleId>>>,
    by_name: FxHashMap<SampleId, FxHashMap<String, SampleId>>,
}

impl Lookup {
    /// Makes the [pixel hashes](Self::pixel_hash) of these samples known.
    pub fn read(&mut self, dataset: &Dataset, mut ids: Vec<SampleId>, progress: &Progress) -> Result<()> {
        ids.retain(|id| !self.pixel_hashes.contains_key(id));
        ids.sort_unstable();
        ids.dedup();
        let mut hashes = vec![0; ids.len()];
        dataset.read_each_record(&ids, &mut hashes, progress, |id, record, hash| {
            *hash = identity::pixel_hash(dataset, id, record);
        })?;
        self.pixel_hashes.extend(ids.into_iter().zip(hashes));
        Ok(())
    }

    /// As [`read`](Self::read), but passes over the images that have been deleted since they were opened.
    pub fn read_remaining(
        &mut self,
        dataset: &Dataset,
        ids: Vec<SampleId>,
        progress: &Progress,
    ) -> Result<()> {
        if self.read(dataset, ids.clone(), progress).is_err() {
            for id in ids {
                progress.stop_if_cancelled()?;
                _ = self.read(dataset, vec![id], progress);
            }
        }
        Ok(())
    }

    /// `None` until the sample has been read.
    pub fn pixel_hash(&self, id: SampleId) -> Option<u64> {
        self.pixel_hashes.get(&id).copied()
    }

    /// The samples of a folder by their names.
    pub fn names(&mut self, dataset: &Dataset, part: &Part) -> &FxHashMap<String, SampleId> {
        self.by_name.entry(part.entries().start).or_insert_with(|| {
            identity::samples_of(dataset, part).map(|id| (identity::name(dataset, id), id)).collect()
        })
    }

    /// Reads the samples of a part that have one of these lengths, and groups them in file order.
    /// Gives `None` for a file in which they are too many.
    pub fn with_lengths(
        &mut self,
        dataset: &Dataset,
        part: &Part,
        mut lengths: Vec<u32>,
        progress: &Progress,
    ) -> Result<Option<FxHashMap<Content, Vec<SampleId>>>> {
        let by_length = self.by_length.entry(part.entries().start).or_insert_with(|| {
            let mut by_length: FxHashMap<u32, Vec<SampleId>> = FxHashMap::default();
            for id in identity::samples_of(dataset, part) {
                by_length.entry(dataset.entry(id).length).or_default().push(id);
            }
            by_length
        });
        lengths.sort_unstable();
        lengths.dedup();
        let ids: Vec<_> =
            lengths.iter().filter_map(|length| by_length.get(length)).flatten().copied().collect();
        if identity::is_folder(dataset, part) {
            self.read_remaining(dataset, ids.clone(), progress)?;
        } else if ids.iter().map(|&id| u64::from(dataset.entry(id).length)).sum::<u64>() <= SEARCH_BYTES {
            self.read(dataset, ids.clone(), progress)?;
        } else {
            return Ok(None);
        }
        let mut groups: FxHashMap<Content, Vec<SampleId>> = FxHashMap::default();
        for id in ids {
            if let Some(hash) = self.pixel_hash(id) {
                groups.entry((dataset.entry(id).length, hash)).or_default().push(id);
            }
        }
        Ok(Some(groups))
    }

    /// Reads the images of all folders that have one of these lengths and names, and groups them.
    pub fn with_lengths_and_names(
        &mut self,
        dataset: &Dataset,
        wanted: &FxHashSet<(u32, String)>,
        progress: &Progress,
    ) -> Result<FxHashMap<(Content, String), Vec<SampleId>>> {
        let lengths: FxHashSet<u32> = wanted.iter().map(|&(length, _)| length).collect();
        let key = |id| (dataset.entry(id).length, identity::name(dataset, id));
        let mut ids = Vec::new();
        for part in dataset.parts() {
            if !wanted.is_empty()
                && identity::is_folder(dataset, part)
                && identity::is_main_part(dataset, part)
            {
                // The length alone rules out most, and costs less than the name.
                let is_wanted =
                    |&id: &SampleId| lengths.contains(&dataset.entry(id).length) && wanted.contains(&key(id));
                ids.extend(identity::samples_of(dataset, part).filter(is_wanted));
            }
        }
        self.read_remaining(dataset, ids.clone(), progress)?;
        let mut groups: FxHashMap<_, Vec<SampleId>> = FxHashMap::default();
        for id in ids {
            if let Some(hash) = self.pixel_hash(id) {
                let (length, name) = key(id);
                groups.entry(((length, hash), name)).or_default().push(id);
            }
        }
        Ok(groups)
    }
}
