//! Finds labels for the NumPy arrays whose names pair them with none, and tells samples from the other
//! arrays that people keep, such as weights.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::class_files;
use super::file::{ArrayFile, is_npz};
use super::pair::{Labels, Pair};
use crate::format::given_shape::GivenShape;
use crate::format::opener::{Opening, SetAside};
use crate::format::plain_value::label_of_text;
use crate::model::{OptionName, Split, msg};

/// Pairs an image array with a label array of its folder and split, if no other has the same count.
/// So `arr_0` to `arr_3` become two pairs.
pub fn pair_by_count(pairs: &mut [Pair], spare_labels: &[&ArrayFile], given: Option<GivenShape>) {
    let mut matches: Vec<(usize, &ArrayFile)> = Vec::new();
    for (position, pair) in pairs.iter().enumerate().filter(|(_, pair)| !pair.has_labels()) {
        let images = pair.images;
        for labels in spare_labels {
            if (&labels.folder, labels.name.split) != (&images.folder, images.name.split) {
                continue;
            }
            let trial = Pair { labels: Labels::from_array(labels, images), note: None, ..*pair };
            if trial.labels.count() == Some(trial.arranged(given).record_count())
                && (trial.has_image_shape(given) || images.name.role.is_some() || images.has_rows_of_bytes())
            {
                matches.push((position, labels));
            }
        }
    }
    // An array that is named like labels outranks one that is not.
    let with_named: BTreeSet<usize> = matches
        .iter()
        .filter(|(_, labels)| labels.name.role.is_some())
        .map(|(position, _)| *position)
        .collect();
    matches.retain(|(position, labels)| labels.name.role.is_some() || !with_named.contains(position));

    for &(position, labels) in &matches {
        let rivals = matches.iter().filter(|(other, file)| *other == position || std::ptr::eq(*file, labels));
        if rivals.count() == 1 {
            let pair = &mut pairs[position];
            pair.labels = Labels::from_array(labels, pair.images);
            pair.note = Some(msg!(
                "Its labels are taken from {0}, the only array with one for each image. Choose another with {1}.",
                labels.source.name(),
                OptionName::LabelFile
            ));
        }
    }
}

/// Sets aside the arrays that nothing shows to be images.
pub fn keep_samples(pairs: &mut Vec<Pair>, opening: &mut Opening) {
    let given = opening.options.shape;
    let single_count = pairs.iter().filter(|pair| pair.arranged(given).record_count() == 1).count();
    let labelled_folders: BTreeSet<&Path> =
        pairs.iter().filter(|pair| pair.has_labels()).map(|pair| pair.images.folder.as_path()).collect();
    for pair in std::mem::take(pairs) {
        let images = pair.images;
        let is_all_of_named_npz = images.is_in_named_npz()
            && !labelled_folders.contains(images.folder.as_path())
            && (pair.has_image_shape(given) || images.has_rows_of_bytes());
        let is_asked_for = images.was_named() || is_all_of_named_npz;
        if !is_asked_for
            && !pair.has_labels()
            && images.name.role.is_none()
            && let Some(why) = why_no_samples(&pair, single_count, given)
        {
            opening.set_aside(&images.source, why);
        } else {
            pairs.push(pair);
        }
    }
}

/// For an array that only its shape and its values speak for. `single_count` arrays hold one image each.
fn why_no_samples(pair: &Pair, single_count: usize, given: Option<GivenShape>) -> Option<SetAside> {
    /// A mean and a deviation may lie beside any data.
    const MOST_STRAY_IMAGES: usize = 2;
    let (has_image_shape, is_single) =
        (pair.has_image_shape(given), pair.arranged(given).record_count() == 1);
    if !has_image_shape && pair.images.has_rows_of_bytes() {
        return Some(SetAside::UnusedSamples(msg!(
            "Its rows of {0} values may be images, but they are no square. Give their size with {1}.",
            pair.images.header.values_per_record(),
            OptionName::Shape
        )));
    }
    if !has_image_shape || pair.images.has_negative_values() || is_single && single_count <= MOST_STRAY_IMAGES
    {
        let why = msg!("It is an array that does not look like a set of images. Open it alone to see it.");
        return Some(SetAside::Stray(why));
    }
    let why = msg!("It seems to hold one image. Stack such arrays into one, or save them as pictures.");
    is_single.then_some(SetAside::UnusedSamples(why))
}

/// Takes classes from the names of files that hold many images, and from the folders of files that
/// hold one.
pub fn label_by_names(pairs: &mut [Pair], given: Option<GivenShape>) {
    let mut stacks: BTreeMap<&Path, Vec<&mut Pair>> = BTreeMap::new();
    let mut singles: Vec<(String, &mut Pair)> = Vec::new();
    for pair in pairs.iter_mut().filter(|pair| !pair.has_labels() && pair.images.is_opened()) {
        let images = pair.images;
        let folder = images.folder.file_name().unwrap_or_default().to_string_lossy();
        if pair.arranged(given).record_count() > 1 {
            stacks.entry(&images.folder).or_default().push(pair);
        } else if Split::from_name(&folder).is_none() && !is_npz(&images.folder) {
            singles.push((folder.into_owned(), pair));
        }
    }
    for pairs in stacks.into_values() {
        let names: Vec<String> = pairs.iter().map(|pair| pair.images.file_name.clone()).collect();
        for (pair, class) in pairs.into_iter().zip(class_files::classes_of(&names)) {
            if let Some(class) = class {
                pair.labels = Labels::Class(class);
                pair.note = Some(msg!(
                    "Each file is taken for one class, which its name gives. For other labels, open it alone with {0}.",
                    OptionName::LabelFile
                ));
            }
        }
    }
    if singles.iter().any(|(folder, _)| *folder != singles[0].0) {
        for (folder, pair) in singles {
            pair.labels = Labels::Class(label_of_text(&folder));
        }
    }
}
