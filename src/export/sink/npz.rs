//! One `data.npz`, with `x_train`, `y_train` and so on.

use std::io::{self, Write};
use std::path::Path;

use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::arrays::{ArrayContainer, ArrayWriter, estimated_row_bytes, pixel_encoder};
use super::files::{BufferedFile, create_file};
use super::interface::{SampleEncoder, Sink, SinkWriter, WriteOrder};
use super::requirements::{require_no_transcripts, require_one_shape};
use crate::export::contents::ExportContents;
use crate::export::options::{Options, Target};
use crate::format::npy;
use crate::model::{Image, Result, Split};

pub struct NpzSink;

impl Sink for NpzSink {
    fn target(&self) -> Target {
        Target::Npz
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
        let zip = ZipWriter::new(create_file(&folder.join("data.npz"))?);
        Ok(Box::new(ArrayWriter::new(contents, NpzOutput { zip })))
    }

    fn encoder<'a>(&self, _contents: &'a ExportContents, _folder: &'a Path) -> SampleEncoder<'a> {
        pixel_encoder()
    }
}

struct NpzOutput {
    zip: ZipWriter<BufferedFile>,
}

impl NpzOutput {
    fn begin_member(&mut self, array: &str, split: Option<Split>, header: &[u8]) -> io::Result<()> {
        let name = match split {
            Some(split) => format!("{array}_{}.npy", split.name()),
            None => format!("{array}.npy"),
        };
        let options =
            SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored).large_file(true);
        self.zip.start_file(name, options)?;
        self.zip.write_all(header)
    }
}

impl ArrayContainer for NpzOutput {
    fn begin_images(&mut self, split: Option<Split>, dimensions: &[usize]) -> io::Result<()> {
        self.begin_member("x", split, &npy::encode_header("|u1", dimensions))
    }

    fn write_pixels(&mut self, pixels: &[u8]) -> io::Result<()> {
        self.zip.write_all(pixels)
    }

    fn write_labels(&mut self, split: Option<Split>, labels: &[i64]) -> io::Result<()> {
        self.begin_member("y", split, &npy::encode_header("<i8", &[labels.len()]))?;
        let bytes: Vec<u8> = labels.iter().flat_map(|label| label.to_le_bytes()).collect();
        self.zip.write_all(&bytes)
    }

    fn close(self) -> io::Result<()> {
        self.zip.finish()?.flush()
    }
}
