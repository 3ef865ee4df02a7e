//! An array of images and one of labels for each split: as IDX pairs, or as one `data.npz`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::{Sample, Sink, Writer, create, split_name};
use crate::error::{Result, refuse};
use crate::export::Plan;
use crate::format::{idx, npy};
use crate::sample::SampleId;
use crate::split::Split;

pub fn vet(plan: &Plan) -> Result<()> {
    let first = plan.shape(plan.ids[0]);
    match plan.ids.iter().map(|&id| plan.shape(id)).find(|shape| *shape != first) {
        Some(other) if other[..2] == first[..2] => {
            refuse!("This format needs the same channels in every image. --grey gives them one.")
        }
        Some(other) => {
            refuse!(
                "This format needs one size, but there are images of {0} × {1} and of {2} × {3}. Give --size, such as --size 64.",
                first[1],
                first[0],
                other[1],
                other[0]
            )
        }
        None => Ok(()),
    }
}

/// Where the arrays go.
trait Container {
    /// Writes the header of a split's images; their pixels follow.
    fn begin_images(&mut self, split: Option<Split>, dimensions: &[usize]) -> io::Result<()>;
    fn write_pixels(&mut self, pixels: &[u8]) -> io::Result<()>;
    fn write_labels(&mut self, split: Option<Split>, labels: &[i64]) -> io::Result<()>;
    fn close(self) -> io::Result<()>;
}

/// Relies on the plan's order, which has one split after another.
struct Arrays<'a, C> {
    plan: &'a Plan,
    container: C,
    split: Option<Split>,
    labels: Vec<i64>,
    remaining: usize,
}

fn open<'a>(plan: &'a Plan, container: impl Container + 'a) -> Sink<'a> {
    let encode = |sample: Sample, out: &mut Vec<u8>| out.write_all(&sample.image.pixels);
    (Box::new(encode), Box::new(Arrays { plan, container, split: None, labels: Vec::new(), remaining: 0 }))
}

impl<C: Container> Writer for Arrays<'_, C> {
    fn write(&mut self, id: SampleId, pixels: &[u8]) -> io::Result<()> {
        if self.remaining == 0 {
            self.split = self.plan.split(id);
            self.remaining =
                self.plan.split_sizes().find(|(split, _)| *split == self.split).map_or(1, |(_, size)| size);
            let [height, width, channels] = self.plan.shape(id);
            self.container.begin_images(
                self.split,
                &[self.remaining, height, width, channels][..if channels == 1 { 3 } else { 4 }],
            )?;
        }
        self.container.write_pixels(pixels)?;
        self.labels.extend(self.plan.class_id(self.plan.dataset.class(id)));
        self.remaining -= 1;
        if self.remaining == 0 && self.plan.has_labels {
            self.container.write_labels(self.split, &std::mem::take(&mut self.labels))?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.container.close()
    }
}

type Npz = ZipWriter<BufWriter<File>>;

pub fn open_npz<'a>(plan: &'a Plan, folder: &Path) -> io::Result<Sink<'a>> {
    Ok(open(plan, Npz::new(create(&folder.join("data.npz"))?)))
}

fn begin_member(npz: &mut Npz, name: &str, split: Option<Split>, header: &[u8]) -> io::Result<()> {
    let suffix = split.map(|split| format!("_{}", split.name())).unwrap_or_default();
    let options =
        SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored).large_file(true);
    npz.start_file(format!("{name}{suffix}.npy"), options)?;
    npz.write_all(header)
}

impl Container for Npz {
    fn begin_images(&mut self, split: Option<Split>, dimensions: &[usize]) -> io::Result<()> {
        begin_member(self, "x", split, &npy::encode_header("|u1", dimensions))
    }

    fn write_pixels(&mut self, pixels: &[u8]) -> io::Result<()> {
        self.write_all(pixels)
    }

    fn write_labels(&mut self, split: Option<Split>, labels: &[i64]) -> io::Result<()> {
        begin_member(self, "y", split, &npy::encode_header("<i8", &[labels.len()]))?;
        self.write_all(&labels.iter().flat_map(|label| label.to_le_bytes()).collect::<Vec<_>>())
    }

    fn close(self) -> io::Result<()> {
        self.finish()?.flush()
    }
}

struct IdxPairs<'a> {
    folder: &'a Path,
    images: Box<dyn Write>,
    /// Whether ids need more than a byte.
    wide: bool,
}

pub fn open_idx<'a>(plan: &'a Plan, folder: &'a Path) -> Sink<'a> {
    open(plan, IdxPairs { folder, images: Box::new(io::sink()), wide: plan.numbering.lines.len() > 256 })
}

impl IdxPairs<'_> {
    /// MNIST's names, so that its loaders find the files.
    fn path(&self, split: Option<Split>, rest: &str) -> PathBuf {
        self.folder
            .join(format!("{}-{rest}", if split == Some(Split::Test) { "t10k" } else { split_name(split) }))
    }
}

impl Container for IdxPairs<'_> {
    fn begin_images(&mut self, split: Option<Split>, dimensions: &[usize]) -> io::Result<()> {
        self.images.flush()?;
        self.images = Box::new(create(&self.path(split, &format!("images-idx{}-ubyte", dimensions.len())))?);
        self.images.write_all(&idx::encode_header(false, dimensions))
    }

    fn write_pixels(&mut self, pixels: &[u8]) -> io::Result<()> {
        self.images.write_all(pixels)
    }

    fn write_labels(&mut self, split: Option<Split>, labels: &[i64]) -> io::Result<()> {
        let (name, size) = if self.wide { ("labels-idx1-int", 4) } else { ("labels-idx1-ubyte", 1) };
        let mut file = idx::encode_header(self.wide, &[labels.len()]);
        labels.iter().for_each(|label| file.extend(&label.to_be_bytes()[8 - size..]));
        std::fs::write(self.path(split, name), file)
    }

    fn close(mut self) -> io::Result<()> {
        self.images.flush()
    }
}
