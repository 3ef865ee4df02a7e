//! The mean image of some samples.

use parking_lot::Mutex;

use super::snapshot::Dataset;
use crate::model::{Image, Resample, Result, SampleId, Shape, msg};
use crate::system::Progress;

/// The side of the square that samples of mixed sizes are fitted into.
const SIDE: u64 = 64;
/// More samples than this no longer change a class's mean to the eye.
const ENOUGH_SAMPLES: usize = 256;

/// The mean of an even spread of `ids`, on the calling thread.
pub fn mean_of_some(dataset: &Dataset, ids: &[SampleId]) -> Option<Image> {
    let step = ids.len().div_ceil(ENOUGH_SAMPLES).max(1);
    let chosen: Vec<_> = ids.iter().copied().step_by(step).collect();
    let mut sum = Sum::new(common_shape(dataset, &chosen)?);
    for id in chosen {
        if let Ok(image) = dataset.image(id) {
            sum.add(&fitted(dataset, id, image, sum.shape));
        }
    }
    sum.mean()
}

/// The mean of every one of the ascending `ids`.
pub fn mean_of_all(dataset: &Dataset, ids: &[SampleId], progress: &Progress) -> Result<Option<Image>> {
    let Some(shape) = common_shape(dataset, ids) else { return Ok(None) };
    let sum = Mutex::new(Sum::new(shape));
    progress.begin(msg!("Averaging"), ids.len() as u64);
    dataset.read_each(ids, &mut vec![(); ids.len()], progress, |id, image, ()| {
        if let Ok(image) = image {
            let image = fitted(dataset, id, image, shape);
            sum.lock().add(&image);
        }
    })?;
    Ok(sum.into_inner().mean())
}

/// The shape that the samples share. If they differ it is a square, and grey if their channels do.
fn common_shape(dataset: &Dataset, ids: &[SampleId]) -> Option<Shape> {
    let shapes = || ids.iter().map(|&id| dataset.entry(id).shape());
    let first = shapes().next()?;
    if shapes().all(|shape| shape == first) {
        return Some(first);
    }
    let channels =
        if shapes().all(|shape| shape.channels() == first.channels()) { first.channels() } else { 1 };
    Shape::new(SIDE, SIDE, channels as u64)
}

fn fitted(dataset: &Dataset, id: SampleId, image: Image, shape: Shape) -> Image {
    if dataset.entry(id).shape() == shape {
        return image;
    }
    let image = if shape.channels() == 1 { image.to_grey().into_owned() } else { image };
    image.padded(shape.width(), shape.height(), Resample::Area, dataset.paper(id))
}

struct Sum {
    shape: Shape,
    totals: Vec<u64>,
    count: u64,
}

impl Sum {
    fn new(shape: Shape) -> Self {
        Self { shape, totals: vec![0; shape.values()], count: 0 }
    }

    fn add(&mut self, image: &Image) {
        for (total, &value) in self.totals.iter_mut().zip(&image.pixels) {
            *total += u64::from(value);
        }
        self.count += 1;
    }

    fn mean(self) -> Option<Image> {
        if self.count == 0 {
            return None;
        }
        let pixels = self.totals.iter().map(|total| ((total + self.count / 2) / self.count) as u8).collect();
        Some(Image::new(self.shape, pixels))
    }
}
