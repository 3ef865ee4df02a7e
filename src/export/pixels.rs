//! What the options do to a sample's pixels.

use super::contents::ExportContents;
use super::options::Fit;
use super::size::Size;
use crate::model::{Image, SampleId};

impl ExportContents {
    /// The size that a sample is written with.
    pub fn image_size(&self, id: SampleId) -> Size {
        if let Some(size) = self.options.size {
            return size;
        }
        let mut shape = self.dataset.entry(id).shape();
        if self.options.transpose {
            shape = shape.transposed();
        }
        Size { width: shape.width(), height: shape.height() }
    }

    /// How many channels a sample is written with.
    pub fn channels(&self, id: SampleId) -> usize {
        if self.options.grey { 1 } else { self.dataset.entry(id).shape().channels() }
    }

    /// A sample's pixels as they are written.
    pub fn transform(&self, id: SampleId, mut image: Image) -> Image {
        let options = &self.options;
        if options.transpose {
            image = image.transposed();
        }
        if let Some(Size { width, height }) = options.size
            && (width, height) != (image.width, image.height)
        {
            image = match options.fit {
                Fit::Pad => image.padded(width, height, options.resample, self.dataset.paper(id)),
                Fit::Stretch => image.resized(width, height, options.resample),
            };
        }
        if options.grey && image.channels > 1 {
            image = image.to_grey().into_owned();
        }
        if options.invert {
            image.invert();
        }
        image
    }
}
