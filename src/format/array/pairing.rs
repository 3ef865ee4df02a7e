//! Decides which label file belongs to which image file, among the files of one set.
//!
//! Only files of the same split can pair. Usually that leaves one of each. Where a browser has
//! downloaded two sets with the same names into one folder, more evidence is tried in turn:
//!
//! | Images | Labels | They pair by |
//! |---|---|---|
//! | `train-images` | `train-labels` | being the only ones |
//! | `train-images` (60,000) | `train-labels` (60,000), `train-labels (1)` (2,000) | their counts |
//! | `train-images`, `train-images (1)` | `train-labels`, `train-labels (1)` | the copy number |
//! | `train-images`, `train-images.gz` | `train-labels`, `train-labels.gz` | being packed or not |
//! | `train-images` | `train-labels`, `train-labels (1)`, with equal counts | nothing: it is unclear |
//!
//! In the last row the missing image file might be either one, so the copy number proves nothing.

use super::file::ArrayFile;
use super::names::Role;

pub enum Match<'a> {
    Labels(&'a ArrayFile),
    /// No label file is of the same split.
    NoLabels,
    /// Any of these might be the one.
    Unclear(Vec<&'a ArrayFile>),
}

/// What two files of a pair have in common, from the least evidence to the most. Each includes
/// those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Likeness {
    Split,
    Count,
    CopyNumber,
    Packing,
}

impl Likeness {
    fn between(a: &ArrayFile, b: &ArrayFile) -> Self {
        if a.header.record_count() != b.header.record_count() {
            Self::Split
        } else if a.name.copy_number != b.name.copy_number {
            Self::Count
        } else if a.source.is_packed() != b.source.is_packed() {
            Self::CopyNumber
        } else {
            Self::Packing
        }
    }
}

/// The files that have `role` and the same split as `like`.
pub fn of_same_split<'a>(files: &'a [ArrayFile], role: Role, like: &ArrayFile) -> Vec<&'a ArrayFile> {
    files.iter().filter(|file| file.role == role && file.name.split == like.name.split).collect()
}

/// The labels for `images`, which is one of `files`.
pub fn labels_for<'a>(images: &ArrayFile, files: &'a [ArrayFile]) -> Match<'a> {
    let image_files = of_same_split(files, Role::Images, images);
    let label_files = of_same_split(files, Role::Labels, images);
    if label_files.is_empty() {
        return Match::NoLabels;
    }
    let mut evidence = vec![Likeness::Split, Likeness::Count];
    if image_files.len() == label_files.len() {
        evidence.extend([Likeness::CopyNumber, Likeness::Packing]);
    }
    for needed in evidence {
        let alike = |files: &[&'a ArrayFile]| -> Vec<&'a ArrayFile> {
            files.iter().copied().filter(|file| Likeness::between(images, file) >= needed).collect()
        };
        // No other image file may have as good a claim to the labels.
        if let ([_itself], [labels]) = (&alike(&image_files)[..], &alike(&label_files)[..]) {
            return Match::Labels(labels);
        }
    }
    Match::Unclear(label_files)
}
