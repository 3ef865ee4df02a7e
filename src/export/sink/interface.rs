//! What the plan and the runner ask of an output format.

use std::io;
use std::path::Path;

use crate::export::contents::ExportContents;
use crate::export::options::{Options, Target};
use crate::model::{Image, OptionName, Result, SampleId};

/// Everything that is particular to one output format.
pub trait Sink: Sync {
    /// The target that chooses this sink.
    fn target(&self) -> Target;

    /// The [source format](crate::Part::format) whose sound records this writes back unchanged.
    fn copies_format(&self) -> Option<&'static str> {
        None
    }

    /// The options that it takes beyond those that every format takes.
    fn format_options(&self) -> Option<FormatOptions> {
        None
    }

    /// Whether it can hold samples with no label among samples that have one.
    fn holds_unlabelled_samples(&self) -> bool {
        false
    }

    /// The order in which its writer needs the samples.
    fn order(&self) -> WriteOrder {
        WriteOrder::Any
    }

    /// Refuses what the format cannot hold, and names the option that helps. There is at least one sample.
    fn validate(&self, _contents: &ExportContents) -> Result<()> {
        Ok(())
    }

    /// About how many bytes a sample with this image takes.
    fn estimated_bytes(&self, image: &Image, options: &Options) -> usize;

    /// Starts the output in `folder`, which is empty. This is called before any sample is encoded.
    fn writer<'a>(
        &self,
        contents: &'a ExportContents,
        folder: &'a Path,
    ) -> io::Result<Box<dyn SinkWriter + 'a>>;

    /// What turns a sample into the bytes that the writer gets.
    fn encoder<'a>(&self, contents: &'a ExportContents, folder: &'a Path) -> SampleEncoder<'a>;
}

/// Options that only some formats take.
pub struct FormatOptions {
    pub options: &'static [FormatOption],
    /// The choice of this format, for the message to those who give its options with another.
    pub target: OptionName,
}

pub struct FormatOption {
    pub name: OptionName,
    /// Sets it back to its default.
    pub reset: fn(&mut Options),
}

/// Which samples must come together. Within a group, they are in source order or shuffled.
pub enum WriteOrder {
    Any,
    BySplit,
    ByPartAndSplit,
}

pub struct SampleToEncode<'a> {
    pub id: SampleId,
    /// As it is to be written.
    pub image: Image,
    /// As it was stored.
    pub record: &'a [u8],
}

/// Appends a sample's bytes to a buffer. It runs on every core, in no fixed order.
pub type SampleEncoder<'a> = Box<dyn Fn(SampleToEncode, &mut Vec<u8>) -> io::Result<()> + Sync + 'a>;

/// Gets each sample's encoded bytes on one thread, in the plan's order.
pub trait SinkWriter {
    fn write(&mut self, id: SampleId, bytes: &[u8]) -> io::Result<()>;

    /// Completes the files. It is not called if the export is given up.
    fn finish(self: Box<Self>) -> io::Result<()>;
}
