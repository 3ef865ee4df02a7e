//! A folder of PNG files for each class, and a manifest.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::files::{BufferedFile, ImageNames, create_file};
use super::interface::{SampleEncoder, Sink, SinkWriter};
use crate::export::contents::ExportContents;
use crate::export::options::{Options, Target};
use crate::export::splits::split_name;
use crate::format::export_layout::{MANIFEST, class_folder};
use crate::model::{Image, SampleId, Split};

/// About how long a line of the manifest is.
const MANIFEST_LINE_BYTES: usize = 220;

pub struct PngSink;

impl Sink for PngSink {
    fn target(&self) -> Target {
        Target::Png
    }

    fn estimated_bytes(&self, image: &Image, _options: &Options) -> usize {
        image.to_png().map_or(0, |file| file.len()) + MANIFEST_LINE_BYTES
    }

    fn writer<'a>(
        &self,
        contents: &'a ExportContents,
        folder: &'a Path,
    ) -> io::Result<Box<dyn SinkWriter + 'a>> {
        // Every split gets every class folder, even an empty one. Loaders that number the folders
        // they find then agree between splits, or fail loudly.
        for &split in contents.counts.keys() {
            fs::create_dir_all(folder.join(subfolder(contents, split, None)))?;
            for &label_id in &contents.expected_ids {
                fs::create_dir_all(folder.join(subfolder(contents, split, Some(label_id))))?;
            }
        }
        Ok(Box::new(ManifestWriter(create_file(&folder.join(MANIFEST))?)))
    }

    /// Creating files is most of the work, so the encoder does it, on every core. The writer gets only
    /// the sample's line of the manifest.
    fn encoder<'a>(&self, contents: &'a ExportContents, folder: &'a Path) -> SampleEncoder<'a> {
        let names = ImageNames::new(&contents.dataset);
        Box::new(move |sample, manifest| {
            let id = sample.id;
            let file = subfolder(contents, contents.split(id), contents.label_id(id)) + &names.name(id);
            File::create_new(folder.join(&file))?.write_all(&sample.image.to_png()?)?;
            serde_json::to_writer(&mut *manifest, &PngManifestLine::new(contents, id, &file))?;
            manifest.write_all(b"\n")
        })
    }
}

/// A folder within the export, such as `train/0042_U554A/`. It ends in `/`, or is empty.
fn subfolder(contents: &ExportContents, split: Option<Split>, label_id: Option<i64>) -> String {
    let mut path = String::new();
    // Beside split folders, class folders would be taken for splits. So they go into `data`.
    let has_several_splits = contents.counts.len() > 1;
    if split.is_some() || (label_id.is_some() && has_several_splits) {
        path += split_name(split);
        path += "/";
    }
    if let Some(id) = label_id {
        let highest_id = contents.numbering.lines.len() - 1;
        let digits = highest_id.to_string().len().max(4);
        path += &class_folder(id as u32, digits, contents.numbering.line(id));
        path += "/";
    }
    path
}

#[derive(Serialize)]
struct PngManifestLine<'a> {
    file: &'a str,
    id: Option<i64>,
    label: Option<String>,
    path: Cow<'a, str>,
    record: u32,
}

impl<'a> PngManifestLine<'a> {
    fn new(contents: &'a ExportContents, id: SampleId, file: &'a str) -> Self {
        let place = contents.dataset.place(id);
        let label = if contents.has_labels { contents.dataset.label(id).text() } else { None };
        Self {
            file,
            id: contents.label_id(id),
            label,
            path: place.path.to_string_lossy(),
            record: place.record,
        }
    }
}

struct ManifestWriter(BufferedFile);

impl SinkWriter for ManifestWriter {
    fn write(&mut self, _id: SampleId, line: &[u8]) -> io::Result<()> {
        self.0.write_all(line)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}
