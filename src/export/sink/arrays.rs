//! What IDX and NumPy share: an array of images and one of labels for each split.

use std::io::{self, Write};

use super::interface::{SampleEncoder, SinkWriter};
use crate::export::contents::ExportContents;
use crate::model::{Image, SampleId, Split};

/// An array holds the pixels as they are.
pub fn pixel_encoder<'a>() -> SampleEncoder<'a> {
    Box::new(|sample, bytes| bytes.write_all(&sample.image.pixels))
}

/// The pixels, and a label of at most eight bytes.
pub fn estimated_row_bytes(image: &Image) -> usize {
    image.pixels.len() + 8
}

/// Where the arrays go.
pub trait ArrayContainer {
    /// Writes the header of a split's images; their pixels follow.
    fn begin_images(&mut self, split: Option<Split>, dimensions: &[usize]) -> io::Result<()>;
    fn write_pixels(&mut self, pixels: &[u8]) -> io::Result<()>;
    fn write_labels(&mut self, split: Option<Split>, labels: &[i64]) -> io::Result<()>;
    fn close(self) -> io::Result<()>;
}

/// Needs one split after another, and images of one shape.
pub struct ArrayWriter<'a, Container> {
    contents: &'a ExportContents,
    container: Container,
    /// The split that is being written.
    split: Option<Split>,
    /// How many of its images are still to come.
    remaining: usize,
    /// Its labels so far, which are written after its last image.
    labels: Vec<i64>,
}

impl<'a, Container: ArrayContainer> ArrayWriter<'a, Container> {
    pub fn new(contents: &'a ExportContents, container: Container) -> Self {
        Self { contents, container, split: None, remaining: 0, labels: Vec::new() }
    }

    fn begin_split(&mut self, first: SampleId) -> io::Result<()> {
        self.split = self.contents.split(first);
        self.remaining = self.contents.split_sizes()[&self.split];
        self.labels.clear();
        let size = self.contents.image_size(first);
        let mut dimensions = vec![self.remaining, size.height, size.width];
        let channels = self.contents.channels(first);
        if channels > 1 {
            dimensions.push(channels);
        }
        self.container.begin_images(self.split, &dimensions)
    }
}

impl<Container: ArrayContainer> SinkWriter for ArrayWriter<'_, Container> {
    fn write(&mut self, id: SampleId, pixels: &[u8]) -> io::Result<()> {
        if self.remaining == 0 {
            self.begin_split(id)?;
        }
        self.container.write_pixels(pixels)?;
        self.labels.extend(self.contents.label_id(id));
        self.remaining -= 1;
        if self.remaining == 0 && self.contents.has_labels {
            self.container.write_labels(self.split, &self.labels)?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.container.close()
    }
}
