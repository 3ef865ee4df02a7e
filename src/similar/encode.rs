//! Reads every image and keeps only its code: the principal components of its features.

use faer::{ColRef, Mat, MatRef};

use super::code::{Code, DIMENSIONS, add_scaled, principal_axes, rounded, scale_for, scatter};
use super::features::{FEATURES, Features, features};
use super::{Row, spread};
use crate::dataset::Dataset;
use crate::error::Result;
use crate::message::msg;
use crate::progress::Progress;
use crate::sample::SampleId;

/// No image has this code.
const UNREAD: Code = [i8::MIN; DIMENSIONS];

/// A row for each readable sample, in order.
pub fn read_rows(dataset: &Dataset, progress: &Progress) -> Result<Vec<Row>> {
    let samples: Vec<SampleId> = dataset.samples().collect();

    let pilot = pilot(&samples);
    let mut pilot_features = vec![[0.0; FEATURES]; pilot.len()];
    progress.begin(msg!("Studying the handwriting"), pilot.len() as u64);
    dataset.read_each(&pilot, &mut pilot_features, progress, |sample, image, slot| {
        if let Ok(image) = image {
            *slot = features(&image, dataset.paper(sample));
        }
    })?;
    let encoder = Encoder::fit(pilot_features)?;

    let unread = |&sample| Row {
        sample,
        class: dataset.label(sample).is_class().then(|| dataset.class(sample)),
        trusted: true,
        repeated: false,
        code: UNREAD,
    };
    let mut rows: Vec<Row> = samples.iter().map(unread).collect();
    progress.begin(msg!("Measuring shapes"), samples.len() as u64);
    dataset.read_each(&samples, &mut rows, progress, |sample, image, row| {
        if let Ok(image) = image {
            row.code = encoder.encode(features(&image, dataset.paper(sample)));
        }
    })?;
    rows.retain(|row| row.code != UNREAD);
    Ok(rows)
}

/// The samples to find the principal components from. They come from a few stretches of a large
/// dataset, so that most of its zip members need not be inflated twice.
fn pilot(samples: &[SampleId]) -> Vec<SampleId> {
    const STRETCHES: usize = 32;
    const FROM_EACH: usize = 512;
    let stretches = samples.chunks(samples.len().div_ceil(STRETCHES).max(1));
    let starts = stretches.map(|stretch| &stretch[..(stretch.len() / 8).max(FROM_EACH).min(stretch.len())]);
    starts.flat_map(|start| spread(start, FROM_EACH)).copied().collect()
}

struct Encoder {
    mean: Features,
    projection: Mat<f32>,
}

impl Encoder {
    fn fit(mut pilot: Vec<Features>) -> Result<Self> {
        let (count, mut mean) = (pilot.len(), [0.0; FEATURES]);
        pilot.iter().for_each(|features| add_scaled(&mut mean, 1.0 / count as f32, features));
        pilot.iter_mut().for_each(|features| add_scaled(features, -1.0, &mean));
        let centred = MatRef::from_column_major_slice(pilot.as_flattened(), FEATURES, count);
        let (variances, axes) = principal_axes(&scatter(centred))?;
        Ok(Self { mean, projection: axes.subrows(0, DIMENSIONS) * faer::Scale(scale_for(variances[0])) })
    }

    fn encode(&self, mut features: Features) -> Code {
        add_scaled(&mut features, -1.0, &self.mean);
        let point = &self.projection * ColRef::from_slice(&features).as_mat();
        rounded(point.col_as_slice(0))
    }
}
