//! Shards of `tf.train.Example` records for each split.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::files::{BufferedFile, ImageNames, create_file};
use super::interface::{FormatOption, FormatOptions, SampleEncoder, SampleToEncode, Sink, SinkWriter};
use crate::export::contents::ExportContents;
use crate::export::options::{DEFAULT_SHARD_MEGABYTES, Options, Schema, Target};
use crate::export::splits::split_name;
use crate::format::tfrecord::TRANSCRIPT_KEY;
use crate::format::tfrecord::wire::{Example, Values};
use crate::model::{Image, Label, OptionName, SampleId, Split};

/// About how much of a raw or float record is not pixels. An encoded record has twice as much.
const RECORD_OVERHEAD: usize = 110;

pub struct TfrecordSink;

impl Sink for TfrecordSink {
    fn target(&self) -> Target {
        Target::Tfrecord
    }

    fn format_options(&self) -> Option<FormatOptions> {
        let options = &[
            FormatOption { name: OptionName::Schema, reset: |options| options.schema = Schema::default() },
            FormatOption { name: OptionName::ShardSize, reset: |options| options.shard_size = None },
            FormatOption { name: OptionName::Gzip, reset: |options| options.gzip = false },
        ];
        Some(FormatOptions { options, target: OptionName::ToTfrecord })
    }

    fn estimated_bytes(&self, image: &Image, options: &Options) -> usize {
        // gzip packs pixels about as well as PNG does.
        let png_bytes = || image.to_png().map_or(0, |file| file.len());
        match options.schema {
            Schema::Encoded => png_bytes() + 2 * RECORD_OVERHEAD,
            Schema::Raw if options.gzip => png_bytes(),
            Schema::Raw => image.pixels.len() + RECORD_OVERHEAD,
            Schema::Float if options.gzip => png_bytes() * 3 / 2,
            Schema::Float => size_of::<f32>() * image.pixels.len() + RECORD_OVERHEAD,
        }
    }

    fn writer<'a>(
        &self,
        contents: &'a ExportContents,
        folder: &'a Path,
    ) -> io::Result<Box<dyn SinkWriter + 'a>> {
        Ok(Box::new(TfrecordWriter { contents, folder, splits: BTreeMap::new() }))
    }

    fn encoder<'a>(&self, contents: &'a ExportContents, _folder: &'a Path) -> SampleEncoder<'a> {
        let names = ImageNames::new(&contents.dataset);
        Box::new(move |sample, bytes| {
            example(contents, &names, sample)?.write_record(bytes);
            Ok(())
        })
    }
}

type NamedFeatures = Vec<(&'static str, Values)>;

fn example(contents: &ExportContents, names: &ImageNames, sample: SampleToEncode) -> io::Result<Example> {
    let SampleToEncode { id, image, .. } = sample;
    let schema = contents.options.schema;
    let mut features = match schema {
        Schema::Encoded => png_features(&image, names.name(id))?,
        Schema::Raw | Schema::Float => pixel_features(image, schema),
    };
    let label = contents.dataset.label(id);
    if contents.has_labels {
        let label_ids = Values::integers(contents.label_ids(id));
        if schema == Schema::Encoded {
            features.push(("image/class/label", label_ids));
            features.push(("image/class/text", Values::bytes(label.to_string())));
        } else {
            features.push(("label", label_ids));
        }
    }
    if let Label::Line(transcript) = label {
        features.push((TRANSCRIPT_KEY, Values::bytes(transcript.as_bytes())));
    }
    Ok(Example::new(features))
}

fn png_features(image: &Image, file_name: String) -> io::Result<NamedFeatures> {
    Ok(vec![
        ("image/encoded", Values::bytes(image.to_png()?)),
        ("image/format", Values::bytes("png")),
        ("image/height", integer(image.height)),
        ("image/width", integer(image.width)),
        ("image/filename", Values::bytes(file_name)),
    ])
}

fn pixel_features(image: Image, schema: Schema) -> NamedFeatures {
    let pixels = if schema == Schema::Float {
        Values::floats(image.pixels.iter().map(|&value| f32::from(value)).collect())
    } else {
        Values::bytes(image.pixels)
    };
    vec![
        ("image", pixels),
        ("height", integer(image.height)),
        ("width", integer(image.width)),
        ("depth", integer(image.channels)),
    ]
}

fn integer(value: usize) -> Values {
    Values::integers([value as i64])
}

/// Keeps a shard open for every split, so it takes the samples in any order.
struct TfrecordWriter<'a> {
    contents: &'a ExportContents,
    folder: &'a Path,
    splits: BTreeMap<Option<Split>, SplitShards<'a>>,
}

impl SinkWriter for TfrecordWriter<'_> {
    fn write(&mut self, id: SampleId, record: &[u8]) -> io::Result<()> {
        let split = self.contents.split(id);
        let shards = self.splits.entry(split).or_insert_with(|| SplitShards::new(self.folder, split));
        shards.write(record, &self.contents.options)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.splits.into_values().try_for_each(SplitShards::finish)
    }
}

/// One split's shards so far.
struct SplitShards<'a> {
    folder: &'a Path,
    split_name: &'static str,
    count: usize,
    current: Option<ShardFile>,
    /// What the current shard holds, before compression.
    current_bytes: u64,
}

impl<'a> SplitShards<'a> {
    fn new(folder: &'a Path, split: Option<Split>) -> Self {
        Self { folder, split_name: split_name(split), count: 0, current: None, current_bytes: 0 }
    }

    /// A record that is larger than a whole shard gets a shard to itself.
    fn write(&mut self, record: &[u8], options: &Options) -> io::Result<()> {
        let capacity = options.shard_size.unwrap_or(DEFAULT_SHARD_MEGABYTES) * 1e6;
        if (self.current_bytes + record.len() as u64) as f64 > capacity {
            self.close_current()?;
        }
        let shard = match &mut self.current {
            Some(shard) => shard,
            None => {
                let shard = ShardFile::create(&self.unfinished_path(self.count), options)?;
                self.count += 1;
                self.current.insert(shard)
            }
        };
        self.current_bytes += record.len() as u64;
        shard.write(record)
    }

    fn close_current(&mut self) -> io::Result<()> {
        self.current_bytes = 0;
        match self.current.take() {
            Some(shard) => shard.close(),
            None => Ok(()),
        }
    }

    /// A shard's path until the number of shards is known.
    fn unfinished_path(&self, index: usize) -> PathBuf {
        self.folder.join(format!("{}-{index:05}", self.split_name))
    }

    fn finish(mut self) -> io::Result<()> {
        self.close_current()?;
        for index in 0..self.count {
            let name = format!("{}-{index:05}-of-{:05}.tfrecord", self.split_name, self.count);
            fs::rename(self.unfinished_path(index), self.folder.join(name))?;
        }
        Ok(())
    }
}

enum ShardFile {
    Plain(BufferedFile),
    Gzip(Box<GzEncoder<BufferedFile>>),
}

impl ShardFile {
    fn create(path: &Path, options: &Options) -> io::Result<Self> {
        let file = create_file(path)?;
        if options.gzip {
            Ok(Self::Gzip(Box::new(GzEncoder::new(file, Compression::new(2)))))
        } else {
            Ok(Self::Plain(file))
        }
    }

    fn write(&mut self, record: &[u8]) -> io::Result<()> {
        match self {
            Self::Plain(file) => file.write_all(record),
            Self::Gzip(encoder) => encoder.write_all(record),
        }
    }

    fn close(self) -> io::Result<()> {
        match self {
            Self::Plain(mut file) => file.flush(),
            Self::Gzip(encoder) => encoder.finish()?.flush(),
        }
    }
}
