//! A pair of IDX files for each split, named as MNIST's are so that its loaders find them.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::arrays::{ArrayContainer, ArrayWriter, estimated_row_bytes, pixel_encoder};
use super::files::{BufferedFile, create_file};
use super::interface::{SampleEncoder, Sink, SinkWriter, WriteOrder};
use super::requirements::{require_no_transcripts, require_one_shape};
use crate::export::contents::ExportContents;
use crate::export::options::{Options, Target};
use crate::export::splits::split_name;
use crate::format::idx;
use crate::model::{Image, Result, Split};

pub struct IdxSink;

impl Sink for IdxSink {
    fn target(&self) -> Target {
        Target::Idx
    }

    fn copies_format(&self) -> Option<&'static str> {
        Some("idx")
    }

    fn order(&self) -> WriteOrder {
        WriteOrder::BySplit
    }

    fn validate(&self, contents: &ExportContents) -> Result<()> {
        require_no_transcripts(contents)?;
        require_one_shape(contents)
    }

    fn estimated_bytes(&self, image: &Image, _options: &Options) -> usize {
        estimated_row_bytes(image)
    }

    fn writer<'a>(
        &self,
        contents: &'a ExportContents,
        folder: &'a Path,
    ) -> io::Result<Box<dyn SinkWriter + 'a>> {
        let has_wide_labels = contents.numbering.lines.len() > 256;
        Ok(Box::new(ArrayWriter::new(contents, IdxOutput { folder, images: None, has_wide_labels })))
    }

    fn encoder<'a>(&self, _contents: &'a ExportContents, _folder: &'a Path) -> SampleEncoder<'a> {
        pixel_encoder()
    }
}

struct IdxOutput<'a> {
    folder: &'a Path,
    /// The file of the split that is being written.
    images: Option<BufferedFile>,
    /// Whether label ids need more than a byte.
    has_wide_labels: bool,
}

impl IdxOutput<'_> {
    fn path(&self, split: Option<Split>, ending: &str) -> PathBuf {
        let prefix = if split == Some(Split::Test) { "t10k" } else { split_name(split) };
        self.folder.join(format!("{prefix}-{ending}"))
    }

    fn close_images(&mut self) -> io::Result<()> {
        match self.images.take() {
            Some(mut file) => file.flush(),
            None => Ok(()),
        }
    }
}

impl ArrayContainer for IdxOutput<'_> {
    fn begin_images(&mut self, split: Option<Split>, dimensions: &[usize]) -> io::Result<()> {
        self.close_images()?;
        let file = create_file(&self.path(split, &format!("images-idx{}-ubyte", dimensions.len())))?;
        self.images.insert(file).write_all(&idx::encode_header(false, dimensions))
    }

    fn write_pixels(&mut self, pixels: &[u8]) -> io::Result<()> {
        self.images.as_mut().expect("pixels follow their header").write_all(pixels)
    }

    fn write_labels(&mut self, split: Option<Split>, labels: &[i64]) -> io::Result<()> {
        let mut bytes = idx::encode_header(self.has_wide_labels, &[labels.len()]);
        if self.has_wide_labels {
            bytes.extend(labels.iter().flat_map(|&label| (label as i32).to_be_bytes()));
            fs::write(self.path(split, "labels-idx1-int"), bytes)
        } else {
            bytes.extend(labels.iter().map(|&label| label as u8));
            fs::write(self.path(split, "labels-idx1-ubyte"), bytes)
        }
    }

    fn close(mut self) -> io::Result<()> {
        self.close_images()
    }
}
