//! A `.gnt` for each source file and split. A sound GNT file comes out byte for byte as it went in.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::files::{BufferedFile, create_file, part_stem};
use super::interface::{SampleEncoder, Sink, SinkWriter, WriteOrder};
use super::requirements::require_no_transcripts;
use crate::dataset::Part;
use crate::export::contents::ExportContents;
use crate::export::options::{Options, Target};
use crate::format::gnt;
use crate::model::file_name::{UniqueNames, portable};
use crate::model::gbk::{self, Tag};
use crate::model::{
    Image, Label, OptionName, PartId, Result, SampleId, Split, only_character, refuse, some_of,
};

/// A record's length, tag, width and height.
const HEADER_BYTES: usize = 10;

pub struct GntSink;

impl Sink for GntSink {
    fn target(&self) -> Target {
        Target::Gnt
    }

    fn copies_format(&self) -> Option<&'static str> {
        Some("gnt")
    }

    /// They have the tag `FF FF`.
    fn holds_unlabelled_samples(&self) -> bool {
        true
    }

    fn order(&self) -> WriteOrder {
        WriteOrder::ByPartAndSplit
    }

    fn validate(&self, contents: &ExportContents) -> Result<()> {
        require_no_transcripts(contents)?;
        if contents.ids.iter().any(|&id| contents.channels(id) > 1) {
            refuse!("GNT holds only grey images. {0} turns colour into grey.", OptionName::Grey);
        }
        let without_tag: Vec<&Label> = contents.labels().filter(|label| tag(label, &[]).is_none()).collect();
        if !without_tag.is_empty() {
            refuse!(
                "A GNT label is one GBK character, and these are not: {0}. Use another format, such as {1}, or narrow with {2}.",
                some_of(without_tag),
                OptionName::ToIdx,
                OptionName::Class
            );
        }
        Ok(())
    }

    fn estimated_bytes(&self, image: &Image, _options: &Options) -> usize {
        HEADER_BYTES + image.pixels.len()
    }

    fn writer<'a>(
        &self,
        contents: &'a ExportContents,
        folder: &'a Path,
    ) -> io::Result<Box<dyn SinkWriter + 'a>> {
        Ok(Box::new(GntWriter { contents, folder, names: BTreeMap::new(), current: None }))
    }

    fn encoder<'a>(&self, contents: &'a ExportContents, _folder: &'a Path) -> SampleEncoder<'a> {
        Box::new(|sample, bytes| {
            let tag =
                tag(contents.dataset.label(sample.id), sample.record).ok_or(io::ErrorKind::InvalidData)?;
            gnt::encode(tag, &sample.image, bytes);
            Ok(())
        })
    }
}

/// Some characters have two tags. The stored record shows which one its file used.
fn tag(label: &Label, stored_record: &[u8]) -> Option<Tag> {
    match label {
        Label::Character(character) => gnt::tag_for(*character, stored_record),
        _ if label.is_class() => gbk::tag(only_character(&label.to_string())?),
        _ => Some(gbk::UNLABELLED),
    }
}

struct GntWriter<'a> {
    contents: &'a ExportContents,
    folder: &'a Path,
    /// The names that are taken in each split's folder.
    names: BTreeMap<Option<Split>, UniqueNames>,
    current: Option<GntOutput>,
}

/// The file for the samples of one part in one split.
struct GntOutput {
    part: PartId,
    split: Option<Split>,
    file: BufferedFile,
}

impl GntWriter<'_> {
    fn create_output(&mut self, part: PartId, split: Option<Split>) -> io::Result<GntOutput> {
        let folder = self.folder.join(split.map_or("", Split::name));
        fs::create_dir_all(&folder)?;
        let wanted = output_stem(self.contents.dataset.part(part), split);
        let name = self.names.entry(split).or_default().claim(&wanted) + ".gnt";
        Ok(GntOutput { part, split, file: create_file(&folder.join(name))? })
    }

    fn close_output(&mut self) -> io::Result<()> {
        match self.current.take() {
            Some(mut output) => output.file.flush(),
            None => Ok(()),
        }
    }
}

fn output_stem(part: &Part, split: Option<Split>) -> String {
    let name = portable(part_stem(part));
    match (split, Split::from_name(&name)) {
        // `val/train.gnt` would open as train. `val-from-train.gnt` names two splits, so its folder decides.
        (Some(split), Some(named)) if named != split => format!("{}-from-{name}", split.name()),
        _ => name,
    }
}

impl SinkWriter for GntWriter<'_> {
    fn write(&mut self, id: SampleId, record: &[u8]) -> io::Result<()> {
        let (part, split) = (self.contents.dataset.part_id(id), self.contents.split(id));
        if let Some(output) = &mut self.current
            && (output.part, output.split) == (part, split)
        {
            return output.file.write_all(record);
        }
        self.close_output()?;
        let output = self.create_output(part, split)?;
        self.current.insert(output).file.write_all(record)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.close_output()
    }
}
