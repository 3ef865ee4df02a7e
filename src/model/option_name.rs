//! The options that a message can point the user to.
//!
//! A message never spells out a flag or a control. It holds an [`OptionName`], and whoever shows the
//! message words it: the command line as `--grey`, the window as the name of a tick box.

use serde::{Deserialize, Serialize};

/// An option, or an option with one of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OptionName {
    /// The class-name file.
    ClassNames,
    /// The list to take labels from.
    LabelFile,
    /// The column to take labels from.
    LabelColumn,
    /// The pattern that finds the label in a path.
    LabelPattern,
    /// Take labels as classes.
    Classes,
    /// Take labels as transcripts.
    Transcripts,
    /// The encoding of text files and zip names.
    Encoding,
    /// The shape of raw pixels.
    Shape,
    /// Whether the labels of pictures are classes or transcripts.
    LabelKind,
    /// Whether the images of arrays are transposed.
    Orientation,
    /// Give no sample a split.
    NoSplits,
    /// Give no sample a writer.
    NoWriters,
    /// Whether the numbered classes of different sets are joined.
    NumberedClasses,
    /// The filter by class.
    Class,
    /// Export as PNG folders.
    ToPng,
    /// Export as TFRecord.
    ToTfrecord,
    /// Export as IDX.
    ToIdx,
    /// The size to resize to.
    Size,
    /// Turn colour into grey.
    Grey,
    /// Map values that are not bytes onto 0-255.
    Rescale,
    /// Write doubtful samples too.
    KeepDoubtful,
    /// Export although a likely source of labels went unused.
    IgnoreUnusedLabels,
    /// The label map to reuse.
    Labels,
    /// Leave out what the label map lacks.
    SkipUnlisted,
    /// Export although some marks did not load or apply.
    SkipLostMarks,
    /// The share to hold out.
    Holdout,
    /// Hold out whole writers.
    ByWriter,
    /// Hold out a share of each class.
    ByClass,
    /// The features of a TFRecord example.
    Schema,
    /// The size of a TFRecord shard.
    ShardSize,
    /// Compress TFRecord shards.
    Gzip,
}

impl OptionName {
    /// The name of the option's field, and its value if this stands for one.
    pub fn field_and_value(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::ClassNames => ("class_names", None),
            Self::LabelFile => ("label_file", None),
            Self::LabelColumn => ("label_column", None),
            Self::LabelPattern => ("label_pattern", None),
            Self::Classes => ("label_kind", Some("classes")),
            Self::Transcripts => ("label_kind", Some("transcripts")),
            Self::Encoding => ("encoding", None),
            Self::Shape => ("shape", None),
            Self::LabelKind => ("label_kind", None),
            Self::Orientation => ("orientation", None),
            Self::NoSplits => ("no_splits", None),
            Self::NoWriters => ("no_writers", None),
            Self::NumberedClasses => ("numbered_classes", None),
            Self::Class => ("class", None),
            Self::ToPng => ("to", Some("png")),
            Self::ToTfrecord => ("to", Some("tfrecord")),
            Self::ToIdx => ("to", Some("idx")),
            Self::Size => ("size", None),
            Self::Grey => ("grey", None),
            Self::Rescale => ("rescale", None),
            Self::KeepDoubtful => ("keep_doubtful", None),
            Self::IgnoreUnusedLabels => ("ignore_unused_labels", None),
            Self::Labels => ("labels", None),
            Self::SkipUnlisted => ("skip_unlisted", None),
            Self::SkipLostMarks => ("skip_lost_marks", None),
            Self::Holdout => ("holdout", None),
            Self::ByWriter => ("by", Some("writer")),
            Self::ByClass => ("by", Some("class")),
            Self::Schema => ("schema", None),
            Self::ShardSize => ("shard_size", None),
            Self::Gzip => ("gzip", None),
        }
    }

    /// How the library words it: `keep_doubtful` or `by: writer`, in backticks.
    pub(crate) fn as_field(self) -> String {
        match self.field_and_value() {
            (field, Some(value)) => format!("`{field}: {value}`"),
            (field, None) => format!("`{field}`"),
        }
    }
}
