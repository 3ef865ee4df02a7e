//! What to write and how. The command line parses into this, and the dialog edits it.
//!
//! The comments on fields and variants are also the command line's help.

use std::path::PathBuf;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::size::Size;
use crate::model::Resample;
use crate::model::file_name::lossy_path;

/// The format that an export is written in.
#[allow(missing_docs, reason = "clap would print a variant's comment in the help")]
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Png,
    #[default]
    Tfrecord,
    Npz,
    Gnt,
    Idx,
}

/// How an image reaches a size of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    /// Keep the shape, centre it, and fill with the paper's colour
    #[default]
    Pad,
    /// Fill the whole size
    Stretch,
}

/// The features of a TFRecord example.
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Schema {
    /// A PNG in image/encoded, with image/class/label and more
    #[default]
    Encoded,
    /// Pixel bytes in image, with label, height, width and depth
    Raw,
    /// As raw, with image a float list from 0 to 255
    Float,
}

/// What a holdout is made of.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HoldoutBy {
    /// No writer on both sides
    Writer,
    /// Every class in proportion
    Class,
}

/// The most that a shard holds unless [`Options::shard_size`] says otherwise.
pub const DEFAULT_SHARD_MEGABYTES: f64 = 256.0;

/// What to write and how. By default, every sample is written with its pixels untouched.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize)]
#[group(skip)]
pub struct Options {
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub to: Target,

    /// Resize to N × N or W × H; by default pixels are written untouched
    #[arg(long, value_name = "N|WxH", help_heading = "Pixels")]
    pub size: Option<Size>,
    /// How to reach that size
    #[arg(long, value_enum, default_value_t, help_heading = "Pixels")]
    pub fit: Fit,
    /// How new pixels are made
    #[arg(long, value_enum, default_value_t, help_heading = "Pixels")]
    pub resample: Resample,
    /// Swap ink and paper
    #[arg(long, help_heading = "Pixels")]
    pub invert: bool,
    /// Swap rows and columns
    #[arg(long, help_heading = "Pixels")]
    pub transpose: bool,
    /// Turn colour into grey
    #[arg(long, alias = "gray", help_heading = "Pixels")]
    pub grey: bool,
    /// Map values that are not bytes onto 0-255, by one range for each file
    #[arg(long, help_heading = "Pixels")]
    pub rescale: bool,

    /// Also write samples that damage may have touched
    #[arg(long, help_heading = "Samples")]
    pub keep_doubtful: bool,
    /// Go on with unlabelled samples although a file that may hold their labels is not used
    #[arg(long, help_heading = "Samples")]
    pub ignore_unused_labels: bool,
    /// Reuse a label map, with one label on each line
    #[arg(long, value_name = "FILE", help_heading = "Samples")]
    #[serde(serialize_with = "lossy_path")]
    pub labels: Option<PathBuf>,
    /// Leave out the samples whose label the map lacks
    #[arg(long, requires = "labels", help_heading = "Samples")]
    pub skip_unlisted: bool,
    /// Write at most N of each class in each split, spread over writers
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Samples")]
    pub per_class: Option<u32>,
    /// Hold out this share of the train or unsplit samples as test, or as val where a test split exists
    #[arg(long, value_name = "FRACTION", requires = "by", help_heading = "Samples")]
    pub holdout: Option<f64>,
    /// How to choose what is held out
    #[arg(long, requires = "holdout", help_heading = "Samples")]
    pub by: Option<HoldoutBy>,
    /// Write in random order, not in source order
    #[arg(long, help_heading = "Samples")]
    pub shuffle: bool,
    /// Seeds every random choice; the same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t, help_heading = "Samples")]
    pub seed: u64,

    /// The features of each record
    #[arg(long, value_enum, default_value_t, help_heading = "TFRecord")]
    pub schema: Schema,
    /// The most that one file holds, before compression [default: 256]
    #[arg(long, value_name = "MB", help_heading = "TFRecord")]
    pub shard_size: Option<f64>,
    /// Compress each file with gzip
    #[arg(long, help_heading = "TFRecord")]
    pub gzip: bool,
}
