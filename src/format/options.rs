//! What the user can say about how files are to be read. Each choice overrides a guess.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::given_shape::GivenShape;
use crate::model::file_name::lossy_path;
use crate::source::TextEncoding;

/// How to read some files. By default everything is found out from the files themselves.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
#[serde(default)]
pub struct ReadingOptions {
    /// Name numbered classes from this file, not from one beside the data
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    #[serde(serialize_with = "lossy_path")]
    pub class_names: Option<PathBuf>,
    /// Take labels from this list
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    #[serde(serialize_with = "lossy_path")]
    pub label_file: Option<PathBuf>,
    /// Take labels from this column of a list or a table
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub label_column: Option<String>,
    /// Take labels from each image's path: the group named label, or else the first
    #[arg(long, value_name = "REGEX", help_heading = "Reading")]
    pub label_pattern: Option<String>,
    /// Take the labels of image files as classes, or as transcripts that are searched by character
    #[arg(long, value_name = "KIND", help_heading = "Reading")]
    pub label_kind: Option<LabelKind>,
    /// Text files and unflagged zip names are in this encoding, such as gbk
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    pub encoding: Option<TextEncoding>,
    /// Raw pixels that state no shape have this one: HxW, HxWxC, or CxHxW for planes
    #[arg(long, value_name = "SHAPE", help_heading = "Reading")]
    pub shape: Option<GivenShape>,
    /// Read the images of arrays and pixel tables as they are stored, or transposed as EMNIST's are
    #[arg(long, value_name = "HOW", help_heading = "Reading")]
    pub orientation: Option<Orientation>,
    /// Give no sample a split, whatever the names of its files say
    #[arg(long, help_heading = "Reading")]
    pub no_splits: bool,
    /// Give no sample a writer, whatever its files say
    #[arg(long, help_heading = "Reading")]
    pub no_writers: bool,
    /// Keep apart or join the classes of different sets that have the same number and no name
    #[arg(long, value_name = "HOW", help_heading = "Reading")]
    pub numbered_classes: Option<NumberedClasses>,
}

/// How the rows of an array become an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Orientation {
    /// Each stored row is a row of the image
    Stored,
    /// Each stored row is a column of the image
    Transposed,
}

/// What a class number means when several sets that use it are opened together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NumberedClasses {
    /// Each set has classes of its own, named like mnist/3
    Apart,
    /// A number is one class in all sets
    Joined,
}

impl ReadingOptions {
    /// Whether the user has said where the labels are.
    pub(crate) fn chooses_labels(&self) -> bool {
        self.label_file.is_some() || self.label_column.is_some() || self.label_pattern.is_some()
    }
}

/// What the labels of a set are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LabelKind {
    /// Each label is one class
    Classes,
    /// Each label is a word or a line, and its characters are the classes
    Transcripts,
}
