//! Whether the pictures that lie beside files of many samples are samples too, or only plots.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::collection::{Collection, Origin};
use super::plots::is_folder_for_illustrations;
use crate::format::opener::{Opening, SetAside};
use crate::format::plan::PartPlan;
use crate::model::{file_name, msg, words};

/// Up to this many pictures may be previews and plots.
const FEW_PICTURES: usize = 20;
/// An array with one of these words in its name was worked out from the pictures beside it.
const WORDS_FOR_STATISTICS: [&str; 6] = ["mean", "means", "std", "stddev", "variance", "average"];
/// A mean image is no larger than this. A larger `x_std.npy` holds standardised samples.
const STATISTIC_BYTES: u64 = 4 << 20;

/// Tells for each set whether its pictures are samples. Every other format must have opened its files.
pub fn sets_of_samples(collection: &Collection, opening: &mut Opening) -> Vec<bool> {
    (0..collection.sets.len()).map(|set| holds_samples(collection, set, opening)).collect()
}

fn holds_samples(collection: &Collection, set: usize, opening: &mut Opening) -> bool {
    let folders = || collection.sets[set].iter().map(|&folder| &collection.folders[folder]);
    // Pictures that the user gave one by one lie beside nothing.
    let roots: BTreeSet<&Path> =
        folders().filter(|folder| !folder.names.is_empty()).map(|folder| folder.root.as_path()).collect();
    let is_beside = |plan: &PartPlan| plan.path.ancestors().any(|above| roots.contains(above));

    let has_classes = folders().any(|folder| !folder.class.is_empty());
    let is_no_rival = |plan: &PartPlan| has_classes && is_statistic(plan) || !plan.reader.may_hold_images();
    if opening.plans.iter().filter(|plan| is_beside(plan)).all(is_no_rival) {
        set_statistics_aside(opening, is_beside);
        return true;
    }
    // An export that was written into the folder of its source repeats that source.
    if folders().all(|folder| folder.is_exported) {
        return false;
    }
    let pictures = || collection.pictures_of(set).map(|picture| &collection.pictures[picture]);
    let count = pictures().count();
    let is_labelled_one_by_one = pictures().any(|picture| {
        matches!(picture.label, Some((_, Origin::Pattern | Origin::List(_) | Origin::TextFile(_))))
    });
    let mut class_sizes: BTreeMap<&String, usize> = BTreeMap::new();
    for folder in folders().filter(|folder| !folder.is_exported) {
        if let Some(class) = folder.class.first().filter(|name| !is_folder_for_illustrations(name)) {
            *class_sizes.entry(class).or_default() += folder.pictures.len();
        }
    }
    // A logo in one folder and a banner in another are no classes.
    let smallest_class = if count > FEW_PICTURES { 1 } else { 2 };
    let class_count = class_sizes.values().filter(|&&size| size >= smallest_class).count();
    if is_labelled_one_by_one || class_count > 1 {
        set_statistics_aside(opening, is_beside);
        return true;
    }
    false
}

/// Such as `mean.npy` or `train_std.npy`.
fn is_statistic(plan: &PartPlan) -> bool {
    let words = words(file_name::stem(&plan.name));
    plan.stored_size() <= STATISTIC_BYTES
        && words.iter().any(|word| WORDS_FOR_STATISTICS.contains(&word.as_str()))
}

fn set_statistics_aside(opening: &mut Opening, is_beside: impl Fn(&PartPlan) -> bool) {
    let statistics: Vec<PartPlan> =
        opening.plans.extract_if(.., |plan| is_beside(plan) && is_statistic(plan)).collect();
    for file in statistics.iter().flat_map(PartPlan::files) {
        let why = msg!("Its name says that it holds statistics of the images beside it.");
        opening.set_aside(file, SetAside::Stray(why));
    }
}
