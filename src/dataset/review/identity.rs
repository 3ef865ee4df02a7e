//! How a review recognises its files and samples. Review files store these values, so the way in which
//! they are worked out must never change.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Result, SampleId};
use crate::source::Input;
use crate::system::Progress;

/// How many of a path's last names a review keeps: enough to choose between copies, and little to
/// give away.
pub const PATH_NAMES: usize = 3;

/// Recognises a part by the first unpacked bytes of its first file, wherever it lies and however it is
/// packed.
pub fn file_id(part: &Part) -> &str {
    part.file_id.get_or_init(|| {
        let mut first_file = Input::new(&part.reader().files()[0]);
        format!("{:016x}", xxh3_64(first_file.bytes(0, 4096)))
    })
}

/// A part's whole path, with `/` between its names.
pub fn full_path(part: &Part) -> String {
    let path = std::path::absolute(part.path()).unwrap_or_else(|_| part.path().to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// How many last names two paths share: 2 for `a/train/1.gnt` and `b/train/1.gnt`.
pub fn shared_names(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}

/// A hash for each of the ascending `ids`, of its pixels and its label as they are stored.
pub fn fingerprints(dataset: &Dataset, ids: &[SampleId], progress: &Progress) -> Result<Vec<u32>> {
    let mut fingerprints = vec![0; ids.len()];
    dataset.read_each(ids, &mut fingerprints, progress, |id, image, fingerprint| {
        // A class's name and EMNIST's turning both go by file names, which may change. So neither counts.
        let label = dataset.stored_label(id);
        let label = match label.as_number() {
            Some(number) => number.to_string(),
            None => label.to_string(),
        };
        let pixels = image.map_or(0, |image| dataset.as_stored(id, &image).digest());
        *fingerprint = xxh3_64_with_seed(label.as_bytes(), pixels as u64) as u32;
    })?;
    Ok(fingerprints)
}
