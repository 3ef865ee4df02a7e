//! What a folder of pictures stands for: a class, a split, or neither.
//!
//! | Folders with pictures | Splits | Classes |
//! |---|---|---|
//! | `train/cat`, `train/dog`, `extra/cat` | train | `cat`, `dog` |
//! | `train`, `test` | train, test | |
//! | `train`, `truck`, as in CIFAR-100 | | `train`, `truck` |
//! | `all/Greek/01`, `all/Latin/01` | | `Greek/01`, `Latin/01` |
//! | `cat/train`, `dog/train` | train | `cat`, `dog` |
//! | `book/lines` | | |

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::collection::{Collection, Folder, Origin};
use crate::model::{Split, words};

/// Among this many other folders, `bullet_train` and `test_tube` are classes.
const MANY_NEIGHBOURS: usize = 5;
/// Names that say nothing about a class, as in `n01443537/images`.
const NAMES_FOR_PICTURES: [&str; 4] = ["images", "image", "imgs", "img"];

/// Finds the split, the class and the top of every folder.
pub fn interpret(collection: &mut Collection) {
    for set in &collection.sets {
        let paths: Vec<Vec<String>> =
            set.iter().map(|&folder| without_wrapping_zips(&collection.folders[folder].names)).collect();
        for (&folder, meaning) in set.iter().zip(meanings(&paths)) {
            let folder = &mut collection.folders[folder];
            folder.split = meaning.split;
            folder.class = meaning.class.into_iter().map(String::from).collect();
            set_top(folder);
        }
    }
}

/// Gives the pictures of a folder its class, unless they have a label.
pub fn apply_class(collection: &mut Collection, folder: usize) {
    let folder = &collection.folders[folder];
    if folder.class.is_empty() {
        return;
    }
    let class = folder.class.join("/");
    for picture in &mut collection.pictures[folder.pictures.clone()] {
        picture.label.get_or_insert_with(|| (class.clone(), Origin::Folder));
    }
}

pub fn set_top(folder: &mut Folder) {
    let above_class = folder.path.ancestors().nth(folder.class.len()).unwrap_or(&folder.path);
    let is_split =
        above_class.file_name().is_some_and(|name| Split::from_name(&name.to_string_lossy()).is_some());
    folder.top = match above_class.parent() {
        Some(above_split) if is_split => above_split.to_owned(),
        _ => above_class.to_owned(),
    };
}

/// `cat.zip/cat` is the folder `cat`, as it would be if the zip were unpacked.
fn without_wrapping_zips(names: &[String]) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for (depth, name) in names.iter().enumerate() {
        // The first name is that of the path that was given, which all folders must share.
        if depth > 1 {
            kept.pop_if(|above| above.strip_suffix(".zip") == Some(name));
        }
        kept.push(name.clone());
    }
    kept
}

#[derive(Default)]
struct Meaning<'a> {
    split: Option<Split>,
    /// Whether the path leads through a split, or through a folder like one, such as `extra`.
    is_in_division: bool,
    /// The names above the class, apart from those of splits.
    above: Vec<&'a str>,
    /// Those of them that stand beside a split, such as `extra`.
    divisions: Vec<&'a str>,
    class: Vec<&'a str>,
}

fn meanings(paths: &[Vec<String>]) -> Vec<Meaning<'_>> {
    let roles = roles(paths);
    let mut meanings = Vec::new();
    for path in paths {
        let mut meaning = Meaning::default();
        for (depth, name) in path.iter().enumerate() {
            let role = roles[&path[..=depth]];
            if let Role::Split(split) = role {
                meaning.split = Some(split);
            } else {
                meaning.class.push(name);
            }
            if role == Role::BesideSplit {
                meaning.divisions.push(name);
            }
            if role != Role::Plain {
                meaning.is_in_division = true;
                meaning.above.append(&mut meaning.class);
            }
        }
        meanings.push(meaning);
    }
    let (inside, outside) = meanings.iter_mut().partition(|meaning| meaning.is_in_division);
    keep_what_tells_apart(inside);
    keep_what_tells_apart(outside);

    if would_merge_folders(&meanings) || would_merge_sets(&meanings) {
        let has_classes = meanings.iter().any(|meaning| !meaning.class.is_empty());
        for meaning in meanings.iter_mut().filter(|meaning| !has_classes || !meaning.class.is_empty()) {
            meaning.class.splice(..0, meaning.above.drain(..));
        }
        keep_what_tells_apart(meanings.iter_mut().collect());
    }
    meanings
}

/// Takes the names that all classes start with out of them. That leaves nothing of a lone class.
fn keep_what_tells_apart(mut meanings: Vec<&mut Meaning>) {
    meanings.retain(|meaning| !meaning.class.is_empty());
    let Some(first) = meanings.first().map(|meaning| meaning.class.clone()) else { return };
    let is_shared = |depth: &usize| meanings.iter().all(|other| other.class.get(*depth) == first.get(*depth));
    let shared = (0..first.len()).take_while(is_shared).count();
    for meaning in &mut meanings {
        meaning.above.extend(meaning.class.drain(..shared));
    }
    // A preview that lies above the only folder does not make that folder a class.
    let count = meanings.len();
    meanings.retain(|meaning| !meaning.class.is_empty());
    if meanings.len() < count {
        return keep_what_tells_apart(meanings);
    }
    for name in NAMES_FOR_PICTURES {
        if meanings.iter().all(|meaning| meaning.class.last() == Some(&name)) {
            for meaning in &mut meanings {
                meaning.class.pop();
            }
        }
    }
}

/// Whether two folders of one split, such as `a/train/7` and `b/train/7`, would be one class.
fn would_merge_folders(meanings: &[Meaning]) -> bool {
    let has_classes = meanings.iter().any(|meaning| !meaning.class.is_empty());
    let mut above_of_class = FxHashMap::default();
    for meaning in meanings {
        let counts = if has_classes { !meaning.class.is_empty() } else { meaning.split.is_some() };
        let earlier = above_of_class.insert((meaning.split, &meaning.class), &meaning.above);
        if counts && earlier.is_some_and(|earlier| *earlier != meaning.above) {
            return true;
        }
    }
    false
}

/// Whether folders of different splits, such as `mnist/train/7` and `kannada/test/7`, would be one class
/// although more than their splits tells them apart.
fn would_merge_sets(meanings: &[Meaning]) -> bool {
    let mut above_of_class = FxHashMap::default();
    for meaning in meanings.iter().filter(|meaning| !meaning.class.is_empty()) {
        let mut above = meaning.above.clone();
        above.retain(|name| !meaning.divisions.contains(name) && !NAMES_FOR_PICTURES.contains(name));
        if *above_of_class.entry(&meaning.class).or_insert_with(|| above.clone()) != above {
            return true;
        }
    }
    false
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Split(Split),
    /// A share of the set with no known name, such as `extra` beside `train`.
    BesideSplit,
    Plain,
}

/// The role of every folder on the way to the pictures, by its path.
fn roles(paths: &[Vec<String>]) -> FxHashMap<&[String], Role> {
    // For each folder, the folders in it, and whether each of those has folders of its own.
    let mut children: FxHashMap<&[String], BTreeMap<&[String], bool>> = FxHashMap::default();
    for path in paths {
        for depth in 0..path.len() {
            let has_folders = children.entry(&path[..depth]).or_default().entry(&path[..=depth]).or_default();
            *has_folders |= depth + 1 < path.len();
        }
    }
    let mut roles = FxHashMap::default();
    for neighbours in children.values() {
        let folders: Vec<(&str, bool)> = neighbours
            .iter()
            .map(|(path, &has_folders)| (path[path.len() - 1].as_str(), has_folders))
            .collect();
        roles.extend(neighbours.keys().copied().zip(roles_of_neighbours(&folders)));
    }
    roles
}

/// `folders` has the name of each, and whether it has folders of its own.
fn roles_of_neighbours(folders: &[(&str, bool)]) -> Vec<Role> {
    let announced: Vec<Option<Split>> = folders.iter().map(|(name, _)| Split::from_name(name)).collect();
    let others = announced.iter().filter(|split| split.is_none()).count();
    let has_several_splits = announced.iter().flatten().collect::<BTreeSet<_>>().len() > 1;

    let mut roles = vec![Role::Plain; folders.len()];
    let mut splits_have_folders = false;
    for (position, &(name, has_folders)) in folders.iter().enumerate() {
        let Some(split) = announced[position] else { continue };
        let is_split = if has_folders {
            others < MANY_NEIGHBOURS || words(name).len() == 1
        } else {
            others == 0 || has_several_splits && others < MANY_NEIGHBOURS
        };
        if is_split {
            roles[position] = Role::Split(split);
            splits_have_folders |= has_folders;
        }
    }
    if others < MANY_NEIGHBOURS && roles.iter().any(|role| *role != Role::Plain) {
        for (role, &(_, has_folders)) in roles.iter_mut().zip(folders) {
            // `0` and `1` beside `test/0` and `test/1` stay classes.
            if *role == Role::Plain && (has_folders || others == 1 || !splits_have_folders) {
                *role = Role::BesideSplit;
            }
        }
    }
    roles
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each folder's meaning is written as `split:class`.
    #[track_caller]
    fn check(folders: &str, expected: &str) {
        let names = |path: &str| format!("set/{path}").split_terminator('/').map(String::from).collect();
        let paths: Vec<Vec<String>> = folders.split(' ').map(names).collect();
        let spell = |meaning: &Meaning| {
            format!("{}:{}", meaning.split.map_or("", Split::name), meaning.class.join("/"))
        };
        assert_eq!(meanings(&paths).iter().map(spell).collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn the_class_is_what_tells_folders_apart() {
        check("all/Greek/01 all/Latin/01", ":Greek/01 :Latin/01");
        check("book/lines", ":");
        check(" images", ": :");
        check(" data/a data/b", ": :a :b");
        check("data data/images", ": :");
        check("a a/b c", ":a :a/b :c");
        check("train/images test/images", "train: test:");
        check("train/a/images train/b/images val/images", "train:a train:b val:");
        check("train/A/1 train/B/1 test/A/1", "train:A/1 train:B/1 test:A/1");
        check("a/train/7 a/train/8 b/train/7", "train:a/7 train:a/8 train:b/7");
        check("cat/train cat/test dog/train", "train:cat test:cat train:dog");
    }

    #[test]
    fn neighbours_tell_a_split_from_a_class() {
        check("train truck", ":train :truck");
        check("train test plots", "train: test: :");
        check("train/a train/b extra/a", "train:a train:b :a");
        check("train/a train/b test", "train:a train:b test:");
        check("0 1 test/0 test/1", ":0 :1 test:0 test:1");
        check("train/30/hsf_0 train/30/train_30", "train:hsf_0 train:train_30");
        check("train_1/a train_1/b train_2/a", "train:a train:b train:a");
        check("a b c d e bullet_train test_tube", ":a :b :c :d :e :bullet_train :test_tube");
    }
}
