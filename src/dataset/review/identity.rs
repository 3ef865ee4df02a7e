//! How a review recognises its files and samples. Review files store these values, so the way in which
//! they are worked out must never change.

use std::path::MAIN_SEPARATOR;

use xxhash_rust::xxh3::xxh3_64;

use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Error, Result, SampleId};
use crate::source::{Fault, Input, natural_order};

/// How many of a path's last names a review keeps: enough to choose between copies, and little to
/// give away.
pub const PATH_NAMES: usize = 3;
const ID_BYTES: usize = 4096;

/// Recognises a part by the first unpacked bytes of its first file, wherever it lies and however it is
/// packed.
pub fn file_id(part: &Part) -> Result<&str> {
    if let Some(id) = part.file_id.get() {
        return Ok(id);
    }
    let file = &part.reader().files()[0];
    let mut input = Input::new(file);
    let id = id_of_bytes(input.bytes(0, ID_BYTES));
    // Damage gives the same bytes each time. These faults may pass, and would leave a wrong id behind.
    if let Err(fault @ (Fault::Changed | Fault::Other(_))) = input.finish()
        && (fault == Fault::Changed || part.findings.is_empty())
    {
        return Err(Error::input(&file.path, fault.message()));
    }
    Ok(part.file_id.get_or_init(|| id))
}

/// The [`file_id`] of a file that starts with these bytes.
pub fn id_of_bytes(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(&bytes[..bytes.len().min(ID_BYTES)]))
}

/// Recognises the place where a part lies, without giving it away.
pub fn path_id(part: &Part) -> String {
    id_of_bytes(full_path(part).as_bytes())
}

/// A part's whole path, with `/` between its names.
pub fn full_path(part: &Part) -> String {
    let path = std::path::absolute(part.path()).unwrap_or_else(|_| part.path().to_owned());
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/").trim_end_matches('/').to_owned()
}

/// How many last names two paths share: 2 for `a/train/1.gnt` and `b/train/1.gnt`.
pub fn shared_names(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}

/// `train/1.gnt` for `a/train/1.gnt` and 2.
pub fn last_names(path: &str, count: usize) -> &str {
    path.rmatch_indices('/').nth(count - 1).map_or(path, |(slash, _)| &path[slash + 1..])
}

/// Whether each of a part's samples is a file of its own. Such a sample has a name, and its record
/// number changes with its neighbours.
pub fn is_folder(dataset: &Dataset, part: &Part) -> bool {
    let first = part.entries().iter().find(|&id| dataset.entry(id).is_sample());
    first.is_some_and(|id| dataset.entry(id).byte_range().is_none() && dataset.path(id) != part.path())
}

/// The name of a sample in a [folder](is_folder).
pub fn name(dataset: &Dataset, id: SampleId) -> String {
    let path = dataset.path(id);
    let below_folder = path.strip_prefix(dataset.part_of(id).path()).unwrap_or(path);
    below_folder.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A part, and the others of its folder. A label list can give the images of one folder different
/// splits, and so parts of their own. Marks go by the folder, because the list may change.
pub fn parts_with<'a>(dataset: &'a Dataset, part: &'a Part) -> Vec<&'a Part> {
    if !is_folder(dataset, part) {
        return vec![part];
    }
    // Parts are in the order of their first files, so only those of subfolders can lie in between.
    let (before, after) = dataset.parts().split_at(dataset.part_id(part.entries().start).index());
    let is_within = |other: &&Part| other.path().starts_with(part.path());
    let start = before.len() - before.iter().rev().take_while(is_within).count();
    let within = &dataset.parts()[start..before.len() + after.iter().take_while(is_within).count()];
    within.iter().filter(|other| other.path() == part.path() && is_folder(dataset, other)).collect()
}

/// Of the [parts of a folder](parts_with), the one that stands for them all: it has the first image.
pub fn main_part<'a>(dataset: &'a Dataset, part: &'a Part) -> &'a Part {
    let first_image = |part: &'a Part| part.reader().files()[0].path.as_path();
    parts_with(dataset, part)
        .into_iter()
        .min_by(|a, b| natural_order(first_image(a), first_image(b)))
        .unwrap_or(part)
}

pub fn is_main_part(dataset: &Dataset, part: &Part) -> bool {
    std::ptr::eq(main_part(dataset, part), part)
}

/// The samples of a part's whole file or folder.
pub fn samples_of<'a>(dataset: &'a Dataset, part: &'a Part) -> impl Iterator<Item = SampleId> {
    let entries = parts_with(dataset, part).into_iter().flat_map(|part| part.entries().iter());
    entries.filter(|&id| dataset.entry(id).is_sample())
}

/// A hash of a sample's size and pixels as they are stored, or of its bytes if they cannot be decoded.
/// It has 48 bits, so that programs which read every JSON number as a float keep it whole.
pub fn pixel_hash(dataset: &Dataset, id: SampleId, record: &[u8]) -> u64 {
    let hash = match dataset.decode_unflattened(id, record) {
        // EMNIST's turning goes by file names, which may change. So it does not count.
        Ok(image) => dataset.as_stored(id, &image).digest() as u64,
        Err(_) => xxh3_64(record),
    };
    hash & ((1 << 48) - 1)
}
