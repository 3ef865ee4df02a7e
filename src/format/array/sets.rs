//! Opens each image array with its labels, and says why any other array is not used.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{ArrayFile, is_npz};
use super::header::Contents;
use super::names::{ArrayName, Role};
use super::pair::{Labels, Pair};
use super::pairing::{self, Match};
use super::reader::ArrayReader;
use super::syntax::ArrayFormat;
use super::{chosen, gather, guesses, known_sets, text_labels};
use crate::format::opener::{Opening, SetAside};
use crate::format::plain_value::PlainValue;
use crate::format::plan::{ClassNames, NamesFolder, PartPlan};
use crate::model::{Finding, FindingKind, OptionName, Split, Topic, msg, some_of};
use crate::source::Source;

pub fn open(format: &ArrayFormat, sources: &[Arc<Source>], opening: &mut Opening) {
    let sets = gather::sets(format, sources, opening);
    let given = opening.options.shape;
    let mut pairs = Vec::new();
    // The label files that a finding names already.
    let mut disputed = Vec::new();
    for files in &sets {
        pairs.extend(pair_by_names(files, &mut disputed, opening));
    }
    if !format.is_always_data {
        let spare = spare_labels(&sets, &pairs, &disputed);
        guesses::pair_by_count(&mut pairs, &spare, given);
    }
    chosen::apply_label_column(&mut pairs, &sets, opening);
    chosen::apply_label_file(format, &mut pairs, &sets, opening);
    if !format.is_always_data {
        guesses::keep_samples(&mut pairs, opening);
        guesses::label_by_names(&mut pairs, given);
    }

    opening.has_followed_label_choice |= !pairs.is_empty();

    let mut names_by_folder: FxHashMap<&Path, (&ArrayFile, ClassNames)> = FxHashMap::default();
    for spare in spare_labels(&sets, &pairs, &disputed) {
        let has_labelled_images =
            pairs.iter().any(|pair| pair.has_labels() && pair.images.folder == spare.folder);
        if has_labelled_images && let Some(names) = class_names_in(spare, opening) {
            names_by_folder.insert(&spare.folder, (spare, names));
            opening.set_aside(&spare.source, SetAside::Stray(msg!("It gives the names of the classes.")));
        } else {
            opening.set_aside(&spare.source, why_unused(spare, &pairs, opening));
        }
    }
    let mut sets_by_folder = FxHashMap::default();
    for pair in &pairs {
        let folder = &pair.images.folder;
        let is_shared = pair.labels.file().is_some()
            && shares_folder(
                pair,
                sets_by_folder.entry(folder).or_insert_with(|| sets_in(format, folder, opening)),
            );
        let mut plan = plan(format, pair, is_shared, opening);
        if let Some((file, names)) = names_by_folder.get(pair.images.folder.as_path()) {
            plan.class_names = Some(names.clone());
            plan.decide(Topic::ClassNames, msg!("{0}", &file.file_name));
        }
        opening.plans.push(plan);
    }
}

/// The texts of an array such as `class_names` or `target_names`, if none is there twice.
fn class_names_in(file: &ArrayFile, opening: &Opening) -> Option<ClassNames> {
    let is_named_so = match file.name.set.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["classes"] | ["class", "names"] | ["classnames"] => true,
        ["names"] => file.name.role == Some(Role::Labels),
        _ => false,
    };
    if !is_named_so {
        return None;
    }
    if file.header.contents == Contents::Numbers {
        // scikit-learn names its digits 0 to 9.
        let numbers = file.first_classes();
        let counts_up = numbers.iter().zip(0..).all(|(&number, position)| number == f64::from(position));
        return counts_up.then(|| numbers.iter().map(f64::to_string).collect());
    }
    let values = text_labels::read(&file.header, file.first_stored(), opening.options.encoding).ok()?;
    let names: ClassNames = values.iter().map(PlainValue::text).collect();
    let distinct: FxHashSet<&String> = names.iter().collect();
    if distinct.len() as u64 == file.header.record_count() { Some(names) } else { None }
}

fn pair_by_names<'a>(
    files: &'a [ArrayFile],
    disputed: &mut Vec<&'a Path>,
    opening: &mut Opening,
) -> Vec<Pair<'a>> {
    let mut pairs = Vec::new();
    for images in files.iter().filter(|file| file.role == Role::Images) {
        let labels = match pairing::labels_for(images, files) {
            Match::Labels(labels) => Some(labels),
            Match::NoLabels => None,
            Match::Unclear(candidates) => {
                let is_opened = images.is_opened() || candidates.iter().any(|file| file.is_opened());
                if is_opened && opening.options.label_file.is_none() {
                    opening.findings.push(unclear_labels(images, &candidates));
                }
                disputed.extend(candidates.iter().map(|file| file.source.path.as_path()));
                None
            }
        };
        // Opening either file of a pair opens both, but not the other splits beside them.
        if images.is_opened() || labels.is_some_and(ArrayFile::is_opened) {
            let labels = labels.map_or(Labels::None, |labels| Labels::from_array(labels, images));
            pairs.push(Pair { images, set: files, labels, note: None });
        }
    }
    pairs
}

/// The opened label arrays that no images have.
fn spare_labels<'a>(sets: &'a [Vec<ArrayFile>], pairs: &[Pair], disputed: &[&Path]) -> Vec<&'a ArrayFile> {
    let used = pairs.iter().filter_map(|pair| pair.labels.file()).map(|file| file.path.as_path());
    let taken: FxHashSet<&Path> = used.chain(disputed.iter().copied()).collect();
    let labels = sets.iter().flatten().filter(|file| file.role == Role::Labels && file.is_opened());
    labels.filter(|file| !taken.contains(file.source.path.as_path())).collect()
}

fn why_unused(labels: &ArrayFile, pairs: &[Pair], opening: &Opening) -> SetAside {
    let count = labels.header.record_count();
    let beside: Vec<&Pair> = pairs.iter().filter(|pair| pair.images.folder == labels.folder).collect();
    let has_chosen = opening.options.label_file.is_some() || opening.options.label_column.is_some();
    let is_named_so = labels.is_always_data || labels.name.role.is_some() || labels.was_named();
    let of_same_count = || beside.iter().filter(|pair| pair.images.can_count(&labels.header));
    let is_second_choice = of_same_count().any(|pair| pair.images.name.split == labels.name.split)
        && of_same_count().all(|pair| pair.has_labels());
    if has_chosen && !pairs.is_empty() || is_second_choice && !labels.is_always_data {
        SetAside::Stray(msg!("The images have other labels. Choose these with {0}.", OptionName::LabelFile))
    } else if !labels.is_always_data && beside.iter().any(|pair| !pair.has_labels()) {
        SetAside::UnusedLabels(msg!(
            "It may hold {0} labels, but it is not clear for which images. Choose it with {1}.",
            count,
            OptionName::LabelFile
        ))
    } else if is_named_so {
        SetAside::UnusedLabels(msg!(
            "It holds {0} labels, but no image file of the same name lies beside it.",
            count
        ))
    } else {
        SetAside::Stray(msg!(
            "It is an array that is not named like images or labels. Open it alone to see it."
        ))
    }
}

fn plan(format: &ArrayFormat, pair: &Pair, is_shared: bool, opening: &Opening) -> PartPlan {
    let images = pair.images;
    let mut plan = PartPlan::new(format.name, ArrayReader::new(pair, opening.options));
    plan.label_file = pair.labels.file().cloned();
    plan.split = images.name.split.or(plan.split);
    // The words of `arr_0` and `cat` name no set.
    let mut set = images.name.set.clone();
    if set.first().is_some_and(|word| word == "arr") || matches!(pair.labels, Labels::Class(_)) {
        set.clear();
    }
    plan.names_folder = Some(NamesFolder { path: images.folder.clone(), set, is_shared });

    match &pair.labels {
        Labels::None => {}
        Labels::Array(file, _) | Labels::Listed(file, _) => {
            let is_anonymous = is_npz(file.folder()) && file.folder() != images.source.folder();
            let path = if is_anonymous { file.folder() } else { &file.path };
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            plan.decide(Topic::Labels, msg!("{0}", &*name));
        }
        Labels::Class(class) => {
            plan.decide(Topic::Labels, msg!("the name of the file or its folder"));
            if class.to_string() == "train" {
                plan.split = Split::from_names(&images.source.names()[1..]);
            }
        }
    }
    if plan.split.is_some() {
        plan.decide(Topic::Split, msg!("the name of the file or its folder"));
    }
    plan.class_names = known_sets::by_set_name(&images.name.set).or_else(|| known_names(pair));
    if plan.class_names.is_some() {
        plan.decide(Topic::ClassNames, msg!("the built-in list for this set"));
    }
    plan
}

fn unclear_labels(images: &ArrayFile, candidates: &[&ArrayFile]) -> Finding {
    let message = msg!(
        "It is not clear which labels belong to it ({0}), so it has none. Put each set in its own folder.",
        some_of(candidates.iter().map(|file| file.source.name()))
    );
    Finding::new(FindingKind::BadLabel, &images.source.path, message)
}

/// The words of each set that has files in `folder`, opened or not.
fn sets_in(format: &ArrayFormat, folder: &Path, opening: &Opening) -> FxHashSet<Vec<String>> {
    let files = opening.listing.files_in(folder, |name| (format.is_named)(&name.to_lowercase()));
    files.iter().map(|file| ArrayName::parse(&file.name()).set).collect()
}

/// Whether another set lies in the same folder, under other names or under the very same.
fn shares_folder(pair: &Pair, sets_in_folder: &FxHashSet<Vec<String>>) -> bool {
    let has_two_of_one_split =
        pair.set.iter().any(|file| pairing::of_same_split(pair.set, Role::Images, file).len() > 1);
    has_two_of_one_split || sets_in_folder.iter().any(|set| *set != pair.images.name.set)
}

/// Names found for one split hold for its whole set, unless the folder mixes sets of one name.
fn known_names(pair: &Pair) -> Option<ClassNames> {
    let (files, label_file) = (pair.set, pair.labels.file()?);
    let labels = files.iter().find(|file| file.source.path == label_file.path)?;
    if let Some(names) = known_sets::by_label_file(&labels.first_bytes) {
        return Some(names);
    }
    let is_alone = |file: &ArrayFile| pairing::of_same_split(files, Role::Labels, file).len() == 1;
    if !is_alone(labels) {
        return None;
    }
    let mut others = files.iter().filter(|file| file.role == Role::Labels && is_alone(file));
    others.find_map(|file| known_sets::by_label_file(&file.first_bytes))
}
