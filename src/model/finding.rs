//! Something wrong or worth a look, and where it is.

use std::fmt;
use std::path::{Path, PathBuf};

use super::id::{PartId, SampleId};
use super::message::{Message, msg};

/// What sort of thing was found. Errors come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FindingKind {
    /// The file ends too soon.
    Truncated,
    /// Bytes, or a whole file, that could not be read.
    Unreadable,
    /// A label that is invalid or cannot be matched to its image.
    BadLabel,
    /// Counts that should agree and do not.
    CountMismatch,
    /// A checksum that fails.
    Checksum,
    /// A file that seems to hold samples or labels was not used.
    Unused,
    /// A shard, or an image that a label list names, is not there.
    Missing,
    /// A run of zero bytes on white paper.
    Zeroed,
    /// An image of one colour.
    Blank,
    /// The same pixels twice.
    Duplicate,
    /// The same pixels under two labels.
    Conflict,
    /// The same pixels in two splits.
    Leak,
    /// A size that is absurd for its class.
    OddSize,
}

impl FindingKind {
    /// Every kind, in order.
    pub const ALL: &[Self] = &[
        Self::Truncated,
        Self::Unreadable,
        Self::BadLabel,
        Self::CountMismatch,
        Self::Checksum,
        Self::Unused,
        Self::Missing,
        Self::Zeroed,
        Self::Blank,
        Self::Duplicate,
        Self::Conflict,
        Self::Leak,
        Self::OddSize,
    ];

    /// The kind that has this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Truncated => "truncated",
            Self::Unreadable => "unreadable",
            Self::BadLabel => "bad-label",
            Self::CountMismatch => "count-mismatch",
            Self::Checksum => "checksum",
            Self::Unused => "unused",
            Self::Missing => "missing",
            Self::Zeroed => "zeroed",
            Self::Blank => "blank",
            Self::Duplicate => "duplicate",
            Self::Conflict => "conflict",
            Self::Leak => "leak",
            Self::OddSize => "odd-size",
        }
    }

    /// Whether this is damage, and not only a warning.
    pub fn is_error(self) -> bool {
        self <= Self::Zeroed
    }

    pub(crate) fn severity(self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }
}

/// Something wrong or worth a look. Displays as a line that names the file and the cause.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What sort of thing it is.
    pub kind: FindingKind,
    /// The file.
    pub path: PathBuf,
    /// The record, counted from 0 within the file.
    pub record: Option<u32>,
    /// The first byte concerned, in the file's unpacked bytes.
    pub offset: Option<u64>,
    /// How many bytes are concerned, or 0.
    pub length: u64,
    /// What happened.
    pub message: Message,
    /// The part that it was found in; `None` for a file that did not open at all.
    pub part: Option<PartId>,
    /// The sample or stretch of damage that it is about.
    pub sample: Option<SampleId>,
    /// An earlier sample with the same pixels.
    pub twin: Option<SampleId>,
}

impl Finding {
    /// A finding about a whole file.
    pub(crate) fn new(kind: FindingKind, path: &Path, message: Message) -> Self {
        let path = path.to_owned();
        Self {
            kind,
            path,
            record: None,
            offset: None,
            length: 0,
            message,
            part: None,
            sample: None,
            twin: None,
        }
    }

    pub(crate) fn unreadable(path: &Path, message: Message) -> Self {
        Self::new(FindingKind::Unreadable, path, message)
    }

    /// The same finding, about `length` bytes from `offset`, in or before `record`.
    pub(crate) fn at(self, record: u32, offset: u64, length: u64) -> Self {
        Self { record: Some(record), offset: Some(offset), length, ..self }
    }

    /// The message with its file and place.
    pub(crate) fn located(&self) -> Message {
        match self.offset {
            Some(offset) => msg!("{0}, byte {1}: {2}", &self.path, offset, self.message.clone()),
            None => msg!("{0}: {1}", &self.path, self.message.clone()),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.located().fmt(f)
    }
}

impl serde::Serialize for Finding {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Finding", 6)?;
        fields.serialize_field("kind", self.kind.name())?;
        fields.serialize_field("severity", self.kind.severity())?;
        fields.serialize_field("path", &self.path.to_string_lossy())?;
        fields.serialize_field("record", &self.record)?;
        fields.serialize_field("offset", &self.offset)?;
        fields.serialize_field("message", &self.message.to_string())?;
        fields.end()
    }
}
