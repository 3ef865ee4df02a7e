//! A file per format: recognise it, scan it into record locations and findings, decode a record.
//! Nothing here opens a path.

mod array;
mod binfile;
mod cifar;
mod dgrl;
mod encoded;
mod foreign;
mod framing;
pub mod gnt;
mod identify;
pub mod idx;
pub mod images;
mod layout;
pub mod npy;
mod pot;
mod scan;
pub mod tfrecord;

use std::path::PathBuf;
use std::sync::Arc;

pub use array::{partner_names, without_copy_mark};
pub use foreign::{error_page, is_text};
pub use identify::{Identity, identify, is_named_like_data};
pub use layout::Layout;
pub use scan::{About, Batch, Scan};

use crate::error::Result;
use crate::finding::Finding;
use crate::image::Image;
use crate::label::Label;
use crate::message::{Message, msg};
use crate::sample::Entry;
use crate::source::{Input, Listing, Source};
use crate::split::Split;

/// In the order they are tried. TFRecord is first because its checksum outranks any signature.
pub static FORMATS: [&dyn Format; 10] = [
    &tfrecord::TfRecord,
    &gnt::GNT,
    &gnt::GNTX,
    &binfile::Binfile,
    &dgrl::Dgrl,
    &pot::Pot,
    &idx::IDX,
    &npy::NPY,
    &images::Images,
    &cifar::Cifar,
];

pub trait Format: Sync {
    /// The name in reports.
    fn name(&self) -> &'static str;

    /// Whether a lower-case file name promises this format. Content alone decides what a file is.
    fn is_named(&self, name: &str) -> bool;

    /// Whether the file starts as this format does.
    fn recognise(&self, input: &mut Input) -> bool;

    /// Whether this format's records turn up within the first `reach` bytes, after a bad start.
    fn recognise_damaged(&self, _input: &mut Input, _reach: u64) -> bool {
        false
    }

    /// Arranges this format's files into parts; `None` for a part each.
    fn arrange(
        &'static self,
        _files: &[Arc<Source>],
        _listing: &Listing,
        _findings: &mut Vec<Finding>,
    ) -> Option<Vec<Plan>> {
        None
    }

    /// Reports every record and all damage to `scan`. Fails only if `scan` does.
    fn scan(&self, input: &mut Input, plan: &Plan, scan: &mut Scan) -> Result<()>;

    /// The pixels of one record, given all its bytes.
    fn decode(&self, record: &[u8], entry: &Entry, layout: &Layout) -> Decoded;

    /// What else a record holds.
    fn details(&self, _record: &[u8]) -> Details {
        Details::default()
    }

    /// Whether [`details`](Self::details) can give a key.
    fn has_keys(&self) -> bool {
        false
    }

    /// Whether a checksum vouches for each record's bytes.
    fn has_checksums(&self) -> bool {
        false
    }

    /// Whether this is one of CASIA's: a file is one writer, and the paper is white.
    fn is_casia(&self) -> bool {
        false
    }
}

/// Pixels, or why a record has none to give.
pub type Decoded = std::result::Result<Image, Message>;

/// For a record that no longer agrees with what indexing found.
fn changed() -> Message {
    msg!("The record is not as it was when the file was indexed.")
}

/// What a record holds besides its pixels and label.
#[derive(Clone, Default)]
pub struct Details {
    pub key: Option<String>,
    /// Names and short previews of values.
    pub fields: Vec<(String, String)>,
    /// Pen strokes in writing order, in the decoded image's coordinates.
    pub strokes: Vec<Vec<[f32; 2]>>,
}

/// Class names, indexed by class number. An empty name is none.
pub type ClassNames = Arc<[String]>;

/// What is known about a part before it is scanned.
pub struct Plan {
    pub format: &'static dyn Format,
    pub source: Arc<Source>,
    /// A second file that holds the labels.
    pub label_source: Option<Arc<Source>>,
    /// The label of every record, where the place of the file gives it.
    pub label: Label,
    pub split: Option<Split>,
    pub writer: Option<String>,
    /// The folder where a class-name file would lie.
    pub home: PathBuf,
    /// The words that tell its set from others in that folder.
    pub set: Vec<String>,
    /// Whether files of another set lie in that folder too, opened or not.
    pub shares_home: bool,
    pub class_names: Option<ClassNames>,
}

impl Plan {
    pub fn new(format: &'static dyn Format, source: Arc<Source>) -> Self {
        Self {
            format,
            label_source: None,
            label: Label::Absent,
            split: Split::from_names(&source.names()),
            writer: format.is_casia().then(|| writer(&source)).flatten(),
            home: source.folder().to_owned(),
            set: Vec::new(),
            shares_home: false,
            class_names: None,
            source,
        }
    }
}

/// `1001` for `1001-c.gnt`, `1001-f (1).gnt` and `1001-P16.dgrl`. A file that is named after a
/// split holds many writers.
fn writer(source: &Source) -> Option<String> {
    let name = source.plain_name();
    let stem = array::without_copy_mark(name.rsplit_once('.').map_or(&name, |(stem, _)| stem)).0;
    if crate::split::words(&source.name()).iter().any(|word| Split::from_word(word).is_some()) {
        return None;
    }
    let is_task =
        |piece: &str| matches!(piece.trim_end_matches(|c: char| c.is_ascii_digit()), "c" | "f" | "p");
    let mut writer = stem.as_str();
    while let Some((rest, _)) = writer.rsplit_once('-').filter(|(rest, task)| {
        is_task(task) && rest.ends_with(|c: char| c.is_ascii_digit() || "cf".contains(c))
    }) {
        writer = rest;
    }
    Some(writer.to_owned())
}

/// The start of a value, as text if it is text and else as hex.
pub fn preview(bytes: &[u8]) -> String {
    let (start, shown) = if is_text(&bytes[..bytes.len().min(120)]) {
        (String::from_utf8_lossy(&bytes[..bytes.len().min(120)]).into_owned(), 120)
    } else {
        (bytes.iter().take(16).map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" "), 16)
    };
    if bytes.len() > shown { start + " …" } else { start }
}
