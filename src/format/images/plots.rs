//! Leaves out the pictures about a dataset that lie outside its tree of class folders.
//!
//! | Folders with pictures | Left out |
//! |---|---|
//! | `data/cat`, `data/dog`, `plots` | `plots` |
//! | `train/cat`, `test/cat`, `docs/img` | `docs/img` |
//! | `photos`, `plots`, `screenshots` | none, because these are the classes |

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::collection::{Collection, Folder};
use crate::model::{Split, file_name, words};

const FOLDERS_FOR_PLOTS: &[&str] = &[
    "assets",
    "charts",
    "doc",
    "docs",
    "figs",
    "figures",
    "graphs",
    "logs",
    "output",
    "outputs",
    "plot",
    "plots",
    "previews",
    "results",
    "runs",
    "screenshots",
];
/// These hold the samples themselves as often as they hold pictures about them.
const FOLDERS_FOR_ANY_PICTURES: [&str; 4] = ["examples", "images", "img", "samples"];
const WORDS_FOR_PLOTS: [&str; 8] =
    ["acc", "accuracy", "confusion", "curve", "logo", "loss", "plot", "screenshot"];

/// Whether a folder of this name may hold pictures about a dataset, and is hardly one of its classes.
pub fn is_folder_for_illustrations(name: &str) -> bool {
    is_folder_for_plots(name) || FOLDERS_FOR_ANY_PICTURES.contains(&name.to_lowercase().as_str())
}

fn is_folder_for_plots(name: &str) -> bool {
    FOLDERS_FOR_PLOTS.contains(&name.to_lowercase().as_str())
}

/// The pictures that are left out are reported like any others that no part uses.
pub fn leave_out(collection: Collection) -> Collection {
    let mut has_tree = FxHashMap::default();
    let mut files = Vec::new();
    for folder in &collection.folders {
        let is_outside = place_of_plots(folder, &collection).is_some_and(|place| {
            *has_tree
                .entry((folder.set, place))
                .or_insert_with(|| has_classes_apart(place, folder.set, &collection))
        });
        if !is_outside {
            files.extend(
                collection.pictures[folder.pictures.clone()].iter().map(|picture| picture.file.clone()),
            );
        }
    }
    if files.len() == collection.pictures.len() { collection } else { Collection::new(&files) }
}

/// The names down to the folder that holds `plots`, or that holds only pictures such as `loss.png`.
fn place_of_plots<'a>(folder: &'a Folder, collection: &Collection) -> Option<&'a [String]> {
    if let Some(depth) = (1..folder.names.len()).find(|&depth| is_folder_for_plots(&folder.names[depth])) {
        return Some(&folder.names[..depth]);
    }
    let are_plots = collection.pictures[folder.pictures.clone()].iter().all(|picture| {
        words(file_name::stem(&picture.file.name()))
            .iter()
            .any(|word| WORDS_FOR_PLOTS.contains(&word.as_str()))
    });
    (are_plots && !folder.names.is_empty()).then_some(&folder.names[..])
}

/// Whether the class folders below `place` all lie inside one folder, or inside splits.
fn has_classes_apart(place: &[String], set: usize, collection: &Collection) -> bool {
    let folders = collection.sets[set].iter().map(|&folder| &collection.folders[folder]);
    let below = folders.filter_map(|folder| folder.names.strip_prefix(place));
    let others: Vec<&[String]> =
        below.filter(|names| names.first().is_some_and(|top| !is_folder_for_plots(top))).collect();
    let tops: BTreeSet<&String> = others.iter().map(|names| &names[0]).collect();
    others.iter().filter(|names| names.len() > 1).count() > 1
        && (tops.len() == 1 || tops.iter().all(|top| Split::from_name(top).is_some()))
}
