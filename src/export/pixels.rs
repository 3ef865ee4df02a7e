//! What the options do to a sample's pixels.

use super::options::Fit;
use super::plan::Plan;
use crate::image::Image;
use crate::sample::SampleId;

impl Plan {
    /// The height, width and channels that a sample is written with.
    pub fn shape(&self, id: SampleId) -> [usize; 3] {
        let stored = self.dataset.entry(id).shape();
        let turned = if self.options.transpose { stored.transposed() } else { stored };
        let (width, height) =
            self.options.size.map_or((turned.width(), turned.height()), |size| (size.width, size.height));
        [height, width, if self.options.grey { 1 } else { stored.channels() }]
    }

    /// A sample's pixels as they are written.
    pub fn transform(&self, id: SampleId, mut image: Image) -> Image {
        let options = &self.options;
        if options.transpose {
            image = image.transposed();
        }
        image = match (options.size, options.fit) {
            (Some(size), _) if (size.width, size.height) == (image.width, image.height) => image,
            (Some(size), Fit::Pad) => {
                image.padded(size.width, size.height, options.resample, self.dataset.paper(id))
            }
            (Some(size), Fit::Stretch) => image.resized(size.width, size.height, options.resample),
            (None, _) => image,
        };
        if options.grey && image.channels > 1 {
            image = image.to_grey().into_owned();
        }
        if options.invert {
            image.invert();
        }
        image
    }
}
