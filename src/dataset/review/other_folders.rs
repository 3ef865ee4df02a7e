//! Tells an image that was moved to another folder from a copy that lay there all along.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Claim, Whereabouts};
use super::file::MarkLine;
use super::identity;
use super::lookup::{Content, Lookup, Search};
use super::open_parts::is_in_other_split;
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Result, SampleId};
use crate::system::Progress;

/// A line does not list more copies of one image than this.
const MOST_COPIES: usize = 32;

/// The copies, in all open folders, of the images that are being marked. `None` if they are not known.
pub struct OtherFolders(Option<FxHashMap<Content, Vec<SampleId>>>);

impl OtherFolders {
    pub fn search(dataset: &Dataset, lookup: &mut Lookup, ids: &[SampleId]) -> Result<Self> {
        let mut lengths = FxHashSet::default();
        for ids in dataset.runs_by_part(ids) {
            if identity::is_folder(dataset, dataset.part_of(ids[0])) {
                lengths.extend(ids.iter().map(|&id| dataset.entry(id).length));
            }
        }
        // A folder that is open alone tells nothing about its neighbours.
        if lengths.is_empty() || dataset.parts().len() == 1 {
            return Ok(Self(None));
        }
        Ok(Self(lookup.with_lengths_anywhere(dataset, &lengths, Search::Quick, &Progress::default())?))
    }

    /// The value of [`MarkLine::copies_elsewhere`] for a line about `part`.
    pub fn copies_for(
        &self,
        dataset: &Dataset,
        part: &Part,
        line: &MarkLine,
    ) -> Option<BTreeMap<u64, Vec<String>>> {
        let groups = self.0.as_ref().filter(|_| !line.names.is_empty())?;
        let mut copies = BTreeMap::new();
        for (&length, &hash) in line.lengths.iter().zip(&line.pixels) {
            if copies.contains_key(&hash) {
                continue;
            }
            let group = groups.get(&(length, hash)).filter(|group| group.len() <= MOST_COPIES)?;
            let names: Vec<_> =
                outside(dataset, part, group).map(|id| folder_and_name(dataset, id)).collect();
            if !names.is_empty() {
                copies.insert(hash, names);
            }
        }
        Some(copies)
    }
}

/// What has become of an image that has left `part`. `same_content` are the open images with its pixels.
///
/// | Copies then | Today | So `cat/3.png` |
/// |---|---|---|
/// | none | `dog/3 (1).png` | was moved there |
/// | `dog/7.png` | `dog/7.png` | was deleted |
/// | `dog/7.png` | `dog/7.png`, `fox/1.png` | was moved to `fox` |
/// | `dog/7.png` | `fox/1.png` | may be that image, or not |
/// | not known | `dog/7.png` | may be that image, or not |
pub fn follow_out_of(dataset: &Dataset, part: &Part, claim: Claim, same_content: &[SampleId]) -> Whereabouts {
    let line = claim.line;
    let listed = line.copies_elsewhere.as_ref().and_then(|copies| copies.get(&claim.hash()));
    let known = listed.map_or(&[][..], Vec::as_slice);
    let (old, new): (Vec<_>, Vec<_>) =
        outside(dataset, part, same_content).partition(|&id| known.contains(&folder_and_name(dataset, id)));
    match new[..] {
        [] if old.len() <= known.len() => Whereabouts::Gone,
        [only] if old.len() == known.len() && !is_in_other_split(line, dataset.part_of(only)) => {
            let has_same_name = claim.name() == Some(&identity::name(dataset, only));
            let is_no_copy = match line.copies_elsewhere {
                Some(_) => has_same_name || !line.copies.contains_key(&claim.hash()),
                None => has_same_name && line.distinct_names.is_none(),
            };
            if is_no_copy { Whereabouts::Found(only) } else { Whereabouts::Unknown }
        }
        _ => Whereabouts::Unknown,
    }
}

fn outside(dataset: &Dataset, part: &Part, ids: &[SampleId]) -> impl Iterator<Item = SampleId> {
    ids.iter().copied().filter(move |&id| dataset.part_of(id).path() != part.path())
}

fn folder_and_name(dataset: &Dataset, id: SampleId) -> String {
    let folder = identity::full_path(dataset.part_of(id));
    format!("{}/{}", identity::last_names(&folder, 1), identity::name(dataset, id))
}
