//! Reads every image and keeps only its code.

use super::encoder::Encoder;
use super::features::{FEATURES, features};
use crate::dataset::{Dataset, Revision};
use crate::model::{Result, SampleId, msg};
use crate::similar::code::{Code, DIMENSIONS};
use crate::similar::spacing::evenly_spaced;
use crate::system::Progress;

/// No image has this code.
const UNREAD: Code = [i8::MIN; DIMENSIONS];

/// A code of 160 bytes for the shape of each readable sample. Alike shapes have near codes.
///
/// The codes depend only on the pixels, and not on labels or marks.
#[derive(Clone)]
pub struct Descriptions {
    index: Revision,
    samples: Vec<SampleId>,
    /// One for each of `samples`.
    codes: Vec<Code>,
}

impl Descriptions {
    /// Whether `dataset` has the same records as the one that was described.
    pub fn holds_for(&self, dataset: &Dataset) -> bool {
        self.index == dataset.revisions().index
    }

    /// The samples that could be read, in file order.
    pub fn samples(&self) -> &[SampleId] {
        &self.samples
    }

    /// A sample's code, if it could be read. Compare two by their Euclidean distance.
    pub fn code(&self, sample: SampleId) -> Option<&[i8]> {
        let position = self.samples.binary_search(&sample).ok()?;
        Some(&self.codes[position])
    }

    /// The code of each of the [samples](Self::samples).
    pub(in crate::similar) fn into_codes(self) -> Vec<Code> {
        self.codes
    }
}

/// Describes every sample, on all cores. The result never depends on thread timing.
pub fn describe(dataset: &Dataset, progress: &Progress) -> Result<Descriptions> {
    let mut samples: Vec<SampleId> = dataset.samples().collect();
    let encoder = fit_encoder(dataset, &pca_sample(&samples), progress)?;

    let mut codes = vec![UNREAD; samples.len()];
    progress.begin(msg!("Measuring shapes"), samples.len() as u64);
    dataset.read_each(&samples, &mut codes, progress, |sample, decoded, code| {
        if let Ok(image) = decoded {
            *code = encoder.encode(features(&image, dataset.paper(sample)));
        }
    })?;
    remove_unread(&mut samples, &mut codes);
    Ok(Descriptions { index: dataset.revisions().index, samples, codes })
}

/// The samples to find the principal components from. They come from the starts of a few stretches of
/// a large dataset, so that most of its zip members need not be inflated twice.
fn pca_sample(samples: &[SampleId]) -> Vec<SampleId> {
    const STRETCHES: usize = 32;
    const FROM_EACH: usize = 512;
    let mut chosen = Vec::new();
    for stretch in samples.chunks(samples.len().div_ceil(STRETCHES).max(1)) {
        let start_length = (stretch.len() / 8).max(FROM_EACH).min(stretch.len());
        chosen.extend(evenly_spaced(&stretch[..start_length], FROM_EACH));
    }
    chosen
}

fn fit_encoder(dataset: &Dataset, samples: &[SampleId], progress: &Progress) -> Result<Encoder> {
    let mut all_features = vec![[0.0; FEATURES]; samples.len()];
    progress.begin(msg!("Studying the handwriting"), samples.len() as u64);
    dataset.read_each(samples, &mut all_features, progress, |sample, decoded, slot| {
        if let Ok(image) = decoded {
            *slot = features(&image, dataset.paper(sample));
        }
    })?;
    Encoder::fit(all_features)
}

/// Works in place, because the codes may take hundreds of megabytes.
fn remove_unread(samples: &mut Vec<SampleId>, codes: &mut Vec<Code>) {
    let mut kept = 0;
    for position in 0..codes.len() {
        if codes[position] != UNREAD {
            samples[kept] = samples[position];
            codes[kept] = codes[position];
            kept += 1;
        }
    }
    samples.truncate(kept);
    codes.truncate(kept);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unread_sample_leaves_with_its_code() {
        let mut samples = [0, 1, 2, 3].map(SampleId::new).to_vec();
        let mut codes = vec![UNREAD, [1; DIMENSIONS], UNREAD, [3; DIMENSIONS]];
        remove_unread(&mut samples, &mut codes);
        assert_eq!(samples, [1, 3].map(SampleId::new));
        assert_eq!(codes, [[1; DIMENSIONS], [3; DIMENSIONS]]);
    }
}
