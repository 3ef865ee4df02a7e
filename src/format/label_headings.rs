//! The headings of columns of labels, for every kind of list and table.

use super::options::LabelKind::{self, Classes, Transcripts};
use crate::model::words;

/// The likeliest first. With each go what it says that the labels are, and whether it is a heading even
/// at the top of a bare list of names. There, `digit` or `target` may be the first class.
const HEADINGS: &[(&str, Option<LabelKind>, bool)] = &[
    ("label", None, true),
    ("labels", None, true),
    ("text", Some(Transcripts), false),
    ("transcription", Some(Transcripts), false),
    ("transcript", Some(Transcripts), false),
    ("groundtruth", None, false),
    ("gt", None, false),
    ("classname", Some(Classes), true),
    ("labelname", None, false),
    ("class", Some(Classes), true),
    ("classes", Some(Classes), true),
    ("character", Some(Classes), true),
    ("char", Some(Classes), true),
    ("category", Some(Classes), true),
    ("classid", Some(Classes), false),
    ("labelid", Some(Classes), false),
    ("categoryid", Some(Classes), false),
    ("digit", Some(Classes), false),
    ("letter", Some(Classes), false),
    ("word", Some(Transcripts), false),
    ("words", Some(Transcripts), false),
    ("sentence", Some(Transcripts), false),
    ("caption", Some(Transcripts), false),
    ("identity", None, false),
    ("target", None, false),
    ("标签", None, false),
    ("文本", Some(Transcripts), false),
    ("类别", Some(Classes), false),
];

/// How likely the labels are under a heading such as `Class_ID`. The likeliest has 0.
pub fn rank(heading: &str) -> Option<usize> {
    let plain = words(heading).concat();
    HEADINGS.iter().position(|(known, ..)| *known == plain)
}

/// What a heading says that its labels are.
pub fn kind(heading: &str) -> Option<LabelKind> {
    HEADINGS[rank(heading)?].1
}

/// Whether a heading such as `true_class` or `y` is that of classes, in a table that has no coordinates.
pub fn mentions_classes(heading: &str) -> bool {
    words(heading).iter().any(|word| word == "y" || rank(word).is_some() && kind(word) != Some(Transcripts))
}

/// Whether a line is a heading, even where it stands above names of classes.
pub fn is_never_a_class(line: &str) -> bool {
    let plain = line.to_lowercase().replace(['_', ' '], "");
    HEADINGS.iter().any(|&(known, _, is_sure)| is_sure && known == plain)
}
