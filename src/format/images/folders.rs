//! What a folder of images stands for: a class, a split, or neither.
//!
//! | Folders with images | `train` is |
//! |---|---|
//! | `set/train/cat`, `set/train/dog` | a split, with the classes `cat` and `dog` |
//! | `set/train`, `set/test` | a split, with no classes |
//! | `set/train`, `set/truck` | a class, as in CIFAR-100 |

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::format::export_layout::parse_class_folder;
use crate::model::{Label, Split};

/// What is known about all the folders of images together.
pub struct FolderTree {
    /// The folders that have a folder of images in them which is not named after a split.
    with_classes: FxHashSet<PathBuf>,
}

pub struct FolderMeaning {
    pub class: Option<Label>,
    pub split: Option<Split>,
    /// The top of the set: the folder above any class and split.
    pub top: PathBuf,
}

impl FolderTree {
    pub fn new<'a>(folders: impl Iterator<Item = &'a Path>) -> Self {
        let classes = folders.filter(|folder| !is_named_after_split(folder));
        Self { with_classes: classes.filter_map(Path::parent).map(Path::to_owned).collect() }
    }

    /// `names` are the folder's own and those above it, up to the path that the user gave.
    pub fn meaning_of(&self, folder: &Path, names: &[String], is_export: impl Fn() -> bool) -> FolderMeaning {
        let parent = folder.parent().unwrap_or(folder);
        let has_exported_name = names.first().is_some_and(|name| {
            matches!(parse_class_folder(name), Some(Label::Number { name: Some(_), .. }))
        });
        // The folder that the user gave is no class, and nor is the top of an export of text lines.
        let is_below_given_path = names.len() > 1;
        let is_class =
            has_exported_name || is_below_given_path && self.with_classes.contains(parent) && !is_export();

        let (class, above_class, names_above_class) =
            if is_class { (Some(class_of(&names[0])), parent, &names[1..]) } else { (None, folder, names) };
        let top = match above_class.parent() {
            Some(above_split) if is_named_after_split(above_class) => above_split,
            _ => above_class,
        };
        FolderMeaning { class, split: Split::from_names(names_above_class), top: top.to_owned() }
    }
}

fn is_named_after_split(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| Split::from_name(&name.to_string_lossy()).is_some())
}

/// The class that a folder's name gives, whether it is one of ours or anyone's.
fn class_of(name: &str) -> Label {
    if let Some(exported) = parse_class_folder(name) {
        return exported;
    }
    match name.parse() {
        Ok(number) if name.bytes().all(|byte| byte.is_ascii_digit()) => Label::number(number),
        _ => Label::from_text(name),
    }
}
