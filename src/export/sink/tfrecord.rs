//! Shards of `tf.train.Example` records for each split.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;

use super::{ImageNames, Sample, Sink, Writer, create, split_name};
use crate::export::{DEFAULT_SHARD_MEGABYTES, Plan, Schema};
use crate::format::tfrecord::TRANSCRIPT_KEY;
use crate::format::tfrecord::wire::{Example, Values};
use crate::label::Label;
use crate::sample::SampleId;
use crate::split::Split;

pub fn open<'a>(plan: &'a Plan, folder: &'a Path) -> Sink<'a> {
    let names = ImageNames::new(plan);
    let encode = move |sample: Sample, out: &mut Vec<u8>| {
        example(plan, &names, sample)?.write_record(out);
        Ok(())
    };
    (Box::new(encode), Box::new(Shards { plan, folder, splits: BTreeMap::new() }))
}

fn example(plan: &Plan, names: &ImageNames, Sample { id, image, .. }: Sample) -> io::Result<Example> {
    let label = plan.dataset.label(id);
    let [height, width, depth] =
        [image.height, image.width, image.channels].map(|size| Values::integers([size as i64]));
    let ids = Values::integers(plan.label_ids(plan.dataset.class(id)));
    let (mut features, labels) = match plan.options.schema {
        Schema::Encoded => (
            vec![
                ("image/encoded", Values::bytes(image.to_png()?)),
                ("image/format", Values::bytes("png")),
                ("image/height", height),
                ("image/width", width),
                ("image/filename", Values::bytes(names.of(id))),
            ],
            vec![("image/class/label", ids), ("image/class/text", Values::bytes(label.to_string()))],
        ),
        schema => {
            let pixels = match schema {
                Schema::Float => Values::floats(image.pixels.iter().map(|&value| value.into()).collect()),
                _ => Values::bytes(image.pixels),
            };
            (
                vec![("image", pixels), ("height", height), ("width", width), ("depth", depth)],
                vec![("label", ids)],
            )
        }
    };
    features.extend(labels.into_iter().filter(|_| plan.has_labels));
    if let Label::Line(transcript) = label {
        features.push((TRANSCRIPT_KEY, Values::bytes(transcript.as_bytes())));
    }
    Ok(Example::new(features))
}

enum Output {
    Plain(BufWriter<File>),
    Gzip(Box<GzEncoder<BufWriter<File>>>),
}

/// One split's shards so far.
#[derive(Default)]
struct Series {
    output: Option<Output>,
    bytes: u64,
    count: usize,
}

impl Series {
    fn close(&mut self) -> io::Result<()> {
        self.bytes = 0;
        match self.output.take() {
            Some(Output::Plain(mut file)) => file.flush(),
            Some(Output::Gzip(encoder)) => encoder.finish()?.flush(),
            None => Ok(()),
        }
    }
}

struct Shards<'a> {
    plan: &'a Plan,
    folder: &'a Path,
    splits: BTreeMap<Option<Split>, Series>,
}

/// A shard's name until the number of shards is known.
fn unfinished(folder: &Path, split: Option<Split>, index: usize) -> PathBuf {
    folder.join(format!("{}-{index:05}", split_name(split)))
}

impl Writer for Shards<'_> {
    fn write(&mut self, id: SampleId, record: &[u8]) -> io::Result<()> {
        let (split, options) = (self.plan.split(id), &self.plan.options);
        let series = self.splits.entry(split).or_default();
        if (series.bytes + record.len() as u64) as f64
            > options.shard_size.unwrap_or(DEFAULT_SHARD_MEGABYTES) * 1e6
        {
            series.close()?;
        }
        let output = match &mut series.output {
            Some(output) => output,
            closed => {
                let file = create(&unfinished(self.folder, split, series.count))?;
                series.count += 1;
                closed.insert(match options.gzip {
                    true => Output::Gzip(Box::new(GzEncoder::new(file, flate2::Compression::new(2)))),
                    false => Output::Plain(file),
                })
            }
        };
        series.bytes += record.len() as u64;
        match output {
            Output::Plain(file) => file.write_all(record),
            Output::Gzip(encoder) => encoder.write_all(record),
        }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        for (&split, series) in &mut self.splits {
            series.close()?;
            for index in 0..series.count {
                let name = format!("{}-{index:05}-of-{:05}.tfrecord", split_name(split), series.count);
                fs::rename(unfinished(self.folder, split, index), self.folder.join(name))?;
            }
        }
        Ok(())
    }
}
