//! A folder of PNG files for each class, and a manifest.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;

use super::{ImageNames, Sample, Sink, Writer, create, split_name};
use crate::export::Plan;
use crate::format::images::{MANIFEST, class_folder};
use crate::sample::SampleId;
use crate::split::Split;

#[derive(Serialize)]
struct ManifestLine<'a> {
    file: &'a str,
    id: Option<i64>,
    label: Option<String>,
    path: std::borrow::Cow<'a, str>,
    record: u32,
}

/// Ends in `/`, or is empty.
fn folder_of(plan: &Plan, split: Option<Split>, class_id: Option<i64>) -> String {
    let lines = &plan.numbering.lines;
    let digits = lines.len().saturating_sub(1).to_string().len().max(4);
    let class = class_id.map(|id| class_folder(id as u32, digits, &lines[id as usize]));
    // Beside split folders, class folders would be taken for splits.
    let needs_parent = class.is_some() && plan.counts.len() > 1;
    let split = (split.is_some() || needs_parent).then(|| split_name(split).to_owned());
    split.into_iter().chain(class).map(|name| name + "/").collect()
}

pub fn open<'a>(plan: &'a Plan, folder: &'a Path) -> io::Result<Sink<'a>> {
    // Every split gets every class folder, even an empty one. Loaders that number the folders
    // they find then agree between splits, or fail loudly.
    for &split in plan.counts.keys() {
        let mut class_ids = [None].into_iter().chain(plan.expected_ids.iter().copied().map(Some));
        class_ids.try_for_each(|id| fs::create_dir_all(folder.join(folder_of(plan, split, id))))?;
    }
    let names = ImageNames::new(plan);
    // Creating files is most of the work, so the encoder does it, on every core.
    let encode = move |Sample { id, image, .. }: Sample, manifest: &mut Vec<u8>| {
        let (class_id, place) = (plan.class_id(plan.dataset.class(id)), plan.dataset.place(id));
        let file = folder_of(plan, plan.split(id), class_id) + &names.of(id);
        File::create_new(folder.join(&file))?.write_all(&image.to_png()?)?;
        let label = plan.dataset.label(id).text().filter(|_| plan.has_labels);
        let line = ManifestLine {
            file: &file,
            id: class_id,
            label,
            path: place.path.to_string_lossy(),
            record: place.record,
        };
        serde_json::to_writer(&mut *manifest, &line)?;
        manifest.write_all(b"\n")
    };
    Ok((Box::new(encode), Box::new(Manifest(create(&folder.join(MANIFEST))?))))
}

struct Manifest(BufWriter<File>);

impl Writer for Manifest {
    fn write(&mut self, _id: SampleId, line: &[u8]) -> io::Result<()> {
        self.0.write_all(line)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.flush()
    }
}
