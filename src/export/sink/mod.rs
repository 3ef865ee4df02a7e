//! A sink per output format. Its encoder runs on every core; its writer gets the bytes in order.

mod arrays;
mod gnt;
mod png;
mod tfrecord;

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use super::options::{Schema, Target};
use super::plan::Plan;
use crate::error::{Result, refuse};
use crate::file_name::{UniqueNames, ascii_slug};
use crate::image::Image;
use crate::label::Label;
use crate::sample::SampleId;
use crate::split::Split;

pub struct Sample<'a> {
    pub id: SampleId,
    /// As it is to be written.
    pub image: Image,
    /// As it was stored.
    pub record: &'a [u8],
}

/// Appends a sample's bytes to a buffer.
pub type Encoder<'a> = Box<dyn Fn(Sample, &mut Vec<u8>) -> io::Result<()> + Sync + 'a>;

pub trait Writer {
    fn write(&mut self, id: SampleId, bytes: &[u8]) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

pub type Sink<'a> = (Encoder<'a>, Box<dyn Writer + 'a>);

pub fn open<'a>(plan: &'a Plan, folder: &'a Path) -> io::Result<Sink<'a>> {
    match plan.options.to {
        Target::Png => png::open(plan, folder),
        Target::Tfrecord => Ok(tfrecord::open(plan, folder)),
        Target::Npz => arrays::open_npz(plan, folder),
        Target::Idx => Ok(arrays::open_idx(plan, folder)),
        Target::Gnt => Ok(gnt::open(plan, folder)),
    }
}

/// Refuses what the format cannot hold, and names the option that helps.
pub fn vet(plan: &Plan) -> Result<()> {
    if plan.ids.is_empty() {
        match plan.describe_left_out() {
            Some(why) if plan.left_out.contains_key(&super::Reason::Doubtful) => {
                refuse!(
                    "No sample is left to export: {0}. --keep-doubtful writes those that damage may have touched.",
                    why
                )
            }
            Some(why) => refuse!("No sample is left to export: {0}.", why),
            None => refuse!("There is no image to export."),
        }
    }
    let (dataset, options) = (&plan.dataset, &plan.options);
    let is_written = |part: &&crate::dataset::Part| {
        plan.ids
            .get(plan.ids.partition_point(|&id| id < part.entries.start))
            .is_some_and(|id| part.entries.contains(id))
    };
    if let Some(part) = dataset
        .parts()
        .iter()
        .filter(|part| part.about.layout.scaled.is_some())
        .find(is_written)
        .filter(|_| !options.rescale)
    {
        refuse!(
            "{0} holds values that are not bytes, and they would be lost. --rescale maps them onto 0-255.",
            part.path()
        );
    }
    let has_lines =
        plan.classes().into_iter().any(|class| matches!(dataset.labels()[class as usize], Label::Line(_)));
    match options.to {
        Target::Png | Target::Tfrecord => Ok(()),
        _ if has_lines => refuse!(
            "This format holds one class for each image, and no transcript. Use --to tfrecord or --to png."
        ),
        Target::Npz | Target::Idx => arrays::vet(plan),
        Target::Gnt => gnt::vet(plan),
    }
}

/// About how many bytes the export takes, judging by some of its images.
pub fn estimated_size(plan: &Plan, images: &[&Image]) -> u64 {
    const RECORD_OVERHEAD: usize = 110;
    let compressed = |image: &Image| image.to_png().map_or(0, |file| file.len());
    let size = |image: &&Image| match (plan.options.to, plan.options.schema) {
        (Target::Png, _) | (Target::Tfrecord, Schema::Encoded) => compressed(image) + 2 * RECORD_OVERHEAD,
        (Target::Tfrecord, Schema::Raw) if plan.options.gzip => compressed(image),
        (Target::Tfrecord, Schema::Float) if plan.options.gzip => compressed(image) * 3 / 2,
        (Target::Tfrecord, Schema::Raw) => image.pixels.len() + RECORD_OVERHEAD,
        (Target::Tfrecord, Schema::Float) => 4 * image.pixels.len() + RECORD_OVERHEAD,
        (Target::Npz | Target::Idx | Target::Gnt, _) => image.pixels.len() + 8,
    };
    images.iter().map(size).sum::<usize>() as u64 * plan.ids.len() as u64 / images.len().max(1) as u64
}

pub fn split_name(split: Option<Split>) -> &'static str {
    split.map_or("data", Split::name)
}

fn create(path: &Path) -> io::Result<BufWriter<File>> {
    Ok(BufWriter::with_capacity(512 << 10, File::create_new(path)?))
}

/// A part's name without its suffixes.
fn stem(part: &crate::dataset::Part) -> String {
    let name = part.name();
    let is_suffix = |suffix: &str| suffix.len() <= 8 && suffix.bytes().all(|byte| byte.is_ascii_alphabetic());
    let unpacked = name.strip_suffix(".gz").unwrap_or(&name);
    unpacked
        .rsplit_once('.')
        .filter(|(_, suffix)| is_suffix(suffix))
        .map_or(unpacked, |(stem, _)| stem)
        .to_owned()
}

/// Names each sample after its file and record, such as `1001-f_00042.png`.
struct ImageNames<'a> {
    plan: &'a Plan,
    stems: Vec<String>,
}

impl<'a> ImageNames<'a> {
    fn new(plan: &'a Plan) -> Self {
        let mut names = UniqueNames::default();
        let slug = |part| {
            Some(ascii_slug(&stem(part)))
                .filter(|slug| !slug.is_empty())
                .unwrap_or_else(|| "sample".to_owned())
        };
        Self { plan, stems: plan.dataset.parts().iter().map(|part| names.claim(&slug(part))).collect() }
    }

    fn of(&self, id: SampleId) -> String {
        format!(
            "{}_{:05}.png",
            self.stems[self.plan.dataset.part_index(id)],
            self.plan.dataset.entry(id).record
        )
    }
}
