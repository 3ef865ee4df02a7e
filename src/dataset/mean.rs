//! The mean image of some samples.

use parking_lot::Mutex;

use super::Dataset;
use crate::error::Result;
use crate::image::{Image, Resample};
use crate::message::msg;
use crate::progress::Progress;
use crate::sample::{SampleId, Shape};

/// The side of the square that samples of mixed sizes are fitted into.
const SIDE: u64 = 64;
/// More samples than this no longer change a class's mean to the eye.
const ENOUGH: usize = 256;

struct Sum {
    shape: Shape,
    totals: Vec<u64>,
    count: u64,
}

impl Sum {
    fn for_samples(dataset: &Dataset, ids: &[SampleId]) -> Option<Self> {
        let first = dataset.entry(*ids.first()?).shape();
        let shapes = || ids.iter().map(|&id| dataset.entry(id).shape());
        let channels =
            if shapes().all(|shape| shape.channels() == first.channels()) { first.channels() } else { 1 };
        let shape = if shapes().all(|shape| shape == first) {
            first
        } else {
            Shape::new(SIDE, SIDE, channels as u64)?
        };
        Some(Self { shape, totals: vec![0; shape.values()], count: 0 })
    }

    fn add(&mut self, image: &Image) {
        self.totals.iter_mut().zip(&image.pixels).for_each(|(total, &value)| *total += u64::from(value));
        self.count += 1;
    }

    fn mean(self) -> Option<Image> {
        let pixels = self
            .totals
            .iter()
            .map(|total| Some((total + self.count / 2).checked_div(self.count)? as u8))
            .collect::<Option<_>>()?;
        Some(Image {
            width: self.shape.width(),
            height: self.shape.height(),
            channels: self.shape.channels(),
            pixels,
        })
    }
}

fn fitted(dataset: &Dataset, id: SampleId, image: Image, shape: Shape) -> Image {
    if dataset.entry(id).shape() == shape {
        return image;
    }
    let image = if shape.channels() == 1 { image.to_grey().into_owned() } else { image };
    image.padded(shape.width(), shape.height(), Resample::Area, dataset.paper(id))
}

/// The mean of an even spread of `ids`, on the calling thread.
pub fn mean_of_some(dataset: &Dataset, ids: &[SampleId]) -> Option<Image> {
    let spread: Vec<_> = ids.iter().copied().step_by(ids.len().div_ceil(ENOUGH).max(1)).collect();
    let mut sum = Sum::for_samples(dataset, &spread)?;
    for (id, image) in spread.into_iter().filter_map(|id| Some((id, dataset.image(id).ok()?))) {
        sum.add(&fitted(dataset, id, image, sum.shape));
    }
    sum.mean()
}

/// The mean of every one of the ascending `ids`.
pub fn mean_of_all(dataset: &Dataset, ids: &[SampleId], progress: &Progress) -> Result<Option<Image>> {
    let Some(sum) = Sum::for_samples(dataset, ids) else { return Ok(None) };
    let (shape, sum) = (sum.shape, Mutex::new(sum));
    progress.begin(msg!("Averaging"), ids.len() as u64);
    dataset.read_each(ids, &mut vec![(); ids.len()], progress, |id, image, ()| {
        if let Ok(image) = image.map(|image| fitted(dataset, id, image, shape)) {
            sum.lock().add(&image);
        }
    })?;
    Ok(sum.into_inner().mean())
}
