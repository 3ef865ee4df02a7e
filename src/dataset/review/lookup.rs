//! Finds samples by name, length and pixels, and reads each of them at most once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::identity;
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Result, SampleId};
use crate::system::Progress;

/// The most that is read to look for the copies of some samples, or for records that have moved. It is
/// enough for MNIST.
const SEARCH_BYTES: u64 = 64 << 20;
/// The most image files that a quick search opens.
const SEARCH_FILES: usize = 4096;

/// How far a search among image files goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    /// It gives up where they are too many, because a new mark is waiting to be saved.
    Quick,
    Whole,
}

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
    /// Gives `None` where they are too many.
    pub fn with_lengths(
        &mut self,
        dataset: &Dataset,
        part: &Part,
        mut lengths: Vec<u32>,
        search: Search,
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
            return self.group_images(dataset, ids, search, progress);
        }
        if total_length(dataset, &ids) > SEARCH_BYTES {
            return Ok(None);
        }
        self.read(dataset, ids.clone(), progress)?;
        Ok(Some(self.by_content(dataset, ids)))
    }

    /// As [`with_lengths`](Self::with_lengths), for the images of all folders.
    pub fn with_lengths_anywhere(
        &mut self,
        dataset: &Dataset,
        lengths: &FxHashSet<u32>,
        search: Search,
        progress: &Progress,
    ) -> Result<Option<FxHashMap<Content, Vec<SampleId>>>> {
        self.group_images(dataset, images_with_lengths(dataset, lengths), search, progress)
    }

    fn group_images(
        &mut self,
        dataset: &Dataset,
        ids: Vec<SampleId>,
        search: Search,
        progress: &Progress,
    ) -> Result<Option<FxHashMap<Content, Vec<SampleId>>>> {
        let unread: Vec<_> = ids.iter().copied().filter(|&id| self.pixel_hash(id).is_none()).collect();
        let is_long = unread.len() > SEARCH_FILES || total_length(dataset, &unread) > SEARCH_BYTES;
        if is_long && search == Search::Quick {
            return Ok(None);
        }
        self.read_remaining(dataset, unread, progress)?;
        Ok(Some(self.by_content(dataset, ids)))
    }

    /// Groups those of `ids` that have been read.
    fn by_content(&self, dataset: &Dataset, ids: Vec<SampleId>) -> FxHashMap<Content, Vec<SampleId>> {
        let mut groups: FxHashMap<Content, Vec<SampleId>> = FxHashMap::default();
        for id in ids {
            if let Some(hash) = self.pixel_hash(id) {
                groups.entry((dataset.entry(id).length, hash)).or_default().push(id);
            }
        }
        groups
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
        // The length alone rules out most, and costs less than the name.
        let mut ids = images_with_lengths(dataset, &lengths);
        ids.retain(|&id| wanted.contains(&key(id)));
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

fn images_with_lengths(dataset: &Dataset, lengths: &FxHashSet<u32>) -> Vec<SampleId> {
    let mut ids = Vec::new();
    for part in dataset.parts() {
        if !lengths.is_empty() && identity::is_folder(dataset, part) && identity::is_main_part(dataset, part)
        {
            let samples = identity::samples_of(dataset, part);
            ids.extend(samples.filter(|&id| lengths.contains(&dataset.entry(id).length)));
        }
    }
    ids
}

fn total_length(dataset: &Dataset, ids: &[SampleId]) -> u64 {
    ids.iter().map(|&id| u64::from(dataset.entry(id).length)).sum()
}
