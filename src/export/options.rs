//! What to write and how. The command line parses into this, and the dialog edits it.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::image::Resample;
use crate::limits;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    /// Keep the shape, centre it, and fill with the paper's colour
    #[default]
    Pad,
    /// Fill the whole size
    Stretch,
}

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

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HoldoutBy {
    /// No writer on both sides
    Writer,
    /// Every class in proportion
    Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    /// The longest side at which an RGBA image stays within the limit.
    pub const LONGEST: usize = (limits::IMAGE_BYTES / 4).isqrt();
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=Self::LONGEST).contains(side));
        let size = side(width).zip(side(height)).map(|(width, height)| Self { width, height });
        size.ok_or_else(|| format!("give N or WxH, each from 1 to {}", Self::LONGEST))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.width == self.height {
            write!(f, "{}", self.width)
        } else {
            write!(f, "{}x{}", self.width, self.height)
        }
    }
}

impl Target {
    /// The target that writes a part back in the format that it came in, if there is one.
    pub fn for_copy_of(part: &crate::dataset::Part) -> Option<Self> {
        [Self::Gnt, Self::Idx]
            .into_iter()
            .find(|target| Self::from_str(part.plan.format.name(), false) == Ok(*target))
    }
}

pub const DEFAULT_SHARD_MEGABYTES: f64 = 256.0;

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

fn lossy_path<S: serde::Serializer>(
    path: &Option<PathBuf>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

impl Options {
    /// Refuses combinations that the parser cannot see.
    pub fn validate(&self) -> Result<()> {
        if self.holdout.is_some_and(|share| !(share > 0.0 && share < 1.0)) {
            refuse!("--holdout must lie between 0 and 1, such as 0.2.");
        }
        if self.holdout.is_some() && self.by.is_none() {
            refuse!("--holdout needs --by writer or --by class.");
        }
        if self.shard_size.is_some_and(|size| !(size > 0.0 && size.is_finite())) {
            refuse!("--shard-size must be above 0.");
        }
        if *self != self.for_target() {
            refuse!("--schema, --shard-size and --gzip apply only to --to tfrecord.");
        }
        Ok(())
    }

    /// These options without those that the target has no use for.
    pub fn for_target(&self) -> Self {
        match self.to {
            Target::Tfrecord => self.clone(),
            _ => Self { schema: Schema::default(), shard_size: None, gzip: false, ..self.clone() },
        }
    }

    /// The flags that parse into these options.
    pub fn arguments(&self) -> Vec<String> {
        fn name(value: impl ValueEnum) -> Option<String> {
            Some(value.to_possible_value()?.get_name().to_owned())
        }
        fn unusual<T: ValueEnum + Default + PartialEq>(value: T) -> Option<String> {
            name(Some(value).filter(|value| *value != T::default())?)
        }
        let valued = [
            ("--to", name(self.to)),
            ("--schema", unusual(self.schema)),
            ("--size", self.size.map(|size| size.to_string())),
            ("--fit", unusual(self.fit)),
            ("--resample", unusual(self.resample)),
            ("--labels", self.labels.as_deref().map(path_argument)),
            ("--per-class", self.per_class.map(|limit| limit.to_string())),
            ("--holdout", self.holdout.map(|share| share.to_string())),
            ("--by", self.holdout.and(self.by).and_then(name)),
            ("--seed", (self.seed != 0).then(|| self.seed.to_string())),
            ("--shard-size", self.shard_size.map(|size| size.to_string())),
        ];
        let switches = [
            ("--invert", self.invert),
            ("--transpose", self.transpose),
            ("--grey", self.grey),
            ("--rescale", self.rescale),
            ("--keep-doubtful", self.keep_doubtful),
            ("--skip-unlisted", self.skip_unlisted && self.labels.is_some()),
            ("--shuffle", self.shuffle),
            ("--gzip", self.gzip),
        ];
        let valued = valued.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        valued.chain(switches.into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag.to_owned())).collect()
    }
}

/// A path as an argument that cannot be taken for a flag.
pub fn path_argument(path: &std::path::Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into_owned() }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        options: Options,
    }

    fn parsed_back(options: &Options) -> Options {
        Command::try_parse_from(["export".to_owned()].into_iter().chain(options.arguments())).unwrap().options
    }

    #[test]
    fn arguments_parse_back_to_equal_options() {
        // With no `..`, a new option cannot be forgotten here.
        let everything = Options {
            to: Target::Tfrecord,
            size: Some(Size { width: 48, height: 32 }),
            fit: Fit::Stretch,
            resample: Resample::Linear,
            invert: true,
            transpose: true,
            grey: true,
            rescale: true,
            keep_doubtful: true,
            labels: Some("my 标签.txt".into()),
            skip_unlisted: true,
            per_class: Some(7),
            holdout: Some(1.0 / 3.0),
            by: Some(HoldoutBy::Writer),
            shuffle: true,
            seed: u64::MAX,
            schema: Schema::Float,
            shard_size: Some(0.25),
            gzip: true,
        };
        for &to in Target::value_variants() {
            for options in [Options { to, ..Options::default() }, Options { to, ..everything.for_target() }] {
                assert_eq!(parsed_back(&options), options);
            }
        }
    }

    #[test]
    fn arguments_parse_whatever_a_dialog_leaves_set() {
        let idle = Options { by: Some(HoldoutBy::Class), skip_unlisted: true, ..Options::default() };
        assert_eq!(parsed_back(&idle), Options::default());
        let dashed = Options { labels: Some("-map.txt".into()), ..Options::default() };
        assert_eq!(parsed_back(&dashed).labels, Some("./-map.txt".into()));
    }
}
