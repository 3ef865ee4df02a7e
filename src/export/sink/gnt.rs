//! A `.gnt` for each source file. A sound GNT file comes out byte for byte as it went in.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::{Sample, Sink, Writer, create, stem};
use crate::error::{Result, refuse};
use crate::export::Plan;
use crate::file_name::{UniqueNames, portable};
use crate::format::gnt;
use crate::gbk::{self, Tag};
use crate::label::{Label, only_character};
use crate::message::some_of;
use crate::sample::SampleId;
use crate::split::Split;

fn tag(label: &Label, record: &[u8]) -> Option<Tag> {
    match label {
        Label::Character(character) => gnt::tag_for(*character, record),
        label if label.is_class() => gbk::tag(only_character(&label.to_string())?),
        _ => Some(gbk::UNLABELLED),
    }
}

pub fn vet(plan: &Plan) -> Result<()> {
    if plan.ids.iter().any(|&id| plan.shape(id)[2] > 1) {
        refuse!("GNT holds only grey images. --grey turns colour into grey.");
    }
    let labels = plan.classes().into_iter().map(|class| &plan.dataset.labels()[class as usize]);
    let untagged: Vec<_> = labels.filter(|label| tag(label, &[]).is_none()).collect();
    if !untagged.is_empty() {
        refuse!(
            "A GNT label is one GBK character, and these are not: {0}. Use another format, such as --to idx, or narrow with --class.",
            some_of(untagged)
        );
    }
    Ok(())
}

pub fn open<'a>(plan: &'a Plan, folder: &'a Path) -> Sink<'a> {
    let encode = |sample: Sample, out: &mut Vec<u8>| {
        gnt::encode(
            tag(plan.dataset.label(sample.id), sample.record).ok_or(io::ErrorKind::InvalidData)?,
            &sample.image,
            out,
        );
        Ok(())
    };
    (
        Box::new(encode),
        Box::new(Files { plan, folder, names: BTreeMap::new(), current: None, file: Box::new(io::sink()) }),
    )
}

/// Relies on the plan's order, which has one file after another.
struct Files<'a> {
    plan: &'a Plan,
    folder: &'a Path,
    names: BTreeMap<Option<Split>, UniqueNames>,
    current: Option<(usize, Option<Split>)>,
    file: Box<dyn Write>,
}

impl Writer for Files<'_> {
    fn write(&mut self, id: SampleId, record: &[u8]) -> io::Result<()> {
        let (part, split) = (self.plan.dataset.part_index(id), self.plan.split(id));
        if self.current.replace((part, split)) != Some((part, split)) {
            let mut name = portable(&stem(self.plan.dataset.part(id)));
            // `val/train.gnt` would open as train. With both words, the name leaves it to the folder.
            if let Some(split) =
                split.filter(|&split| Split::from_name(&name).is_some_and(|named| named != split))
            {
                name = format!("{}-from-{name}", split.name());
            }
            let folder = self.folder.join(split.map_or("", Split::name));
            fs::create_dir_all(&folder)?;
            self.file.flush()?;
            self.file =
                Box::new(create(&folder.join(self.names.entry(split).or_default().claim(&name) + ".gnt"))?);
        }
        self.file.write_all(record)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.file.flush()
    }
}
