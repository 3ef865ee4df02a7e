//! The pictures that are being opened, and what has been found out about each so far.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::format::options::LabelKind;
use crate::model::{ColumnName, Split};
use crate::source::Source;

pub struct Collection {
    /// Folder by folder.
    pub pictures: Vec<Picture>,
    /// In the order of their [full paths](Folder::full_path), so those below any folder lie together.
    pub folders: Vec<Folder>,
    /// The folders of each set. A set is a path that the user gave, or several that belong together.
    pub sets: Vec<Vec<usize>>,
}

pub struct Picture {
    pub file: Arc<Source>,
    /// Its position among the folders.
    pub folder: usize,
    /// The text of its label. An empty one keeps later sources from giving another.
    pub label: Option<(String, Origin)>,
    /// A split that counts before its folder's.
    pub split: Option<(Split, Origin)>,
    /// Whether a list puts it in a share that is no split, such as `holdout`. It then has no split.
    pub has_unknown_split: bool,
    /// Its values in other columns, such as the writer.
    pub cells: Vec<(ColumnName, String)>,
}

/// A folder that has pictures directly in it.
#[derive(Default)]
pub struct Folder {
    pub path: PathBuf,
    /// See [`full_path`]. It ends in `/`.
    pub full_path: String,
    /// The path that the user gave.
    pub root: PathBuf,
    /// The names from the root's down to its own. There are none if the user gave single pictures.
    pub names: Vec<String>,
    pub pictures: Range<usize>,
    pub set: usize,
    pub split: Option<Split>,
    /// The names that make up its class, if it stands for one.
    pub class: Vec<String>,
    /// The top of the set: the folder above any class and split.
    pub top: PathBuf,
    /// Whether it lies in one of Glyphscope's own exports.
    pub is_exported: bool,
    /// The manifest that its transcripts come from, in an export of text lines.
    pub manifest: Option<Arc<Source>>,
    /// The lists that name any of its pictures.
    pub lists: Vec<Arc<Source>>,
    pub writer_origin: Option<Origin>,
}

/// Where something that is said about a picture comes from.
#[derive(Clone)]
pub enum Origin {
    Pattern,
    List(Arc<ListColumn>),
    TextFile(Arc<Source>),
    Folder,
    /// A class folder of one of Glyphscope's own exports.
    ExportedFolder,
    /// The manifest of an export of text lines.
    Manifest,
    /// Lists that disagree, or that the user must say more about.
    Undecided,
}

pub struct ListColumn {
    pub file: Arc<Source>,
    /// `None` where the list's own name gives the value.
    pub name: Option<String>,
    /// What the column's name says that its labels are.
    pub kind: Option<LabelKind>,
}

impl Collection {
    pub fn new(files: &[Arc<Source>]) -> Self {
        let mut by_folder: FxHashMap<&Path, Vec<&Arc<Source>>> = FxHashMap::default();
        for file in files {
            by_folder.entry(file.folder()).or_default().push(file);
        }
        let mut groups: Vec<_> =
            by_folder.into_iter().map(|(path, files)| (full_path(path) + "/", path, files)).collect();
        groups.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));

        let mut pictures = Vec::with_capacity(files.len());
        let mut folders = Vec::new();
        for (full_path, path, files) in groups {
            let mut names = files[0].names().split_off(1);
            names.reverse();
            let root = path.ancestors().nth(names.len().saturating_sub(1)).unwrap_or(path).to_owned();
            let start = pictures.len();
            for file in files {
                let (file, folder) = (file.clone(), folders.len());
                pictures.push(Picture {
                    file,
                    folder,
                    label: None,
                    split: None,
                    has_unknown_split: false,
                    cells: Vec::new(),
                });
            }
            let (path, pictures) = (path.to_owned(), start..pictures.len());
            folders.push(Folder { path, full_path, root, names, pictures, ..Folder::default() });
        }
        let sets = group_into_sets(&mut folders);
        Self { pictures, folders, sets }
    }

    /// The positions of a set's pictures.
    pub fn pictures_of(&self, set: usize) -> impl Iterator<Item = usize> + '_ {
        self.sets[set].iter().flat_map(|&folder| self.folders[folder].pictures.clone())
    }

    /// The positions of the pictures in a folder and below it. `full_path` ends in `/`.
    pub fn pictures_below(&self, full_path: &str) -> Range<usize> {
        let first = self.folders.partition_point(|folder| folder.full_path.as_str() < full_path);
        let count = self.folders[first..].partition_point(|folder| folder.full_path.starts_with(full_path));
        match &self.folders[first..first + count] {
            [] => 0..0,
            below => below[0].pictures.start..below[count - 1].pictures.end,
        }
    }

    /// A picture's path as a pattern sees it: below the path that the user gave, written with `/`.
    pub fn path_for_pattern(&self, picture: usize) -> String {
        let picture = &self.pictures[picture];
        let mut path = String::new();
        for name in self.folders[picture.folder].names.iter().skip(1) {
            path += name;
            path += "/";
        }
        path + &picture.file.name()
    }

    pub fn split_of(&self, picture: usize) -> Option<Split> {
        let picture = &self.pictures[picture];
        if picture.has_unknown_split {
            return None;
        }
        picture.split.as_ref().map(|(split, _)| *split).or(self.folders[picture.folder].split)
    }
}

impl Picture {
    pub fn has_label(&self) -> bool {
        self.label.as_ref().is_some_and(|(text, _)| !text.is_empty())
    }

    pub fn cell(&self, column: &ColumnName) -> Option<&str> {
        self.cells.iter().find(|(name, _)| name == column).map(|(_, text)| text.as_str())
    }

    /// Sets its value in a column, unless an earlier source has.
    pub fn add_cell(&mut self, column: &ColumnName, text: &str) {
        if !text.trim().is_empty() && self.cell(column).is_none() {
            self.cells.push((column.clone(), text.to_owned()));
        }
    }
}

/// Each path that the user gave is a set. But neighbours that are each one split, or each one plain
/// folder, are one set together: `data/train data/test`, or `data/cat data/dog`.
fn group_into_sets(folders: &mut [Folder]) -> Vec<Vec<usize>> {
    let mut by_root: BTreeMap<PathBuf, Vec<usize>> = BTreeMap::new();
    for (position, folder) in folders.iter().enumerate() {
        by_root.entry(folder.root.clone()).or_default().push(position);
    }
    let mut sets: BTreeMap<(&Path, &str), Vec<usize>> = BTreeMap::new();
    for (root, members) in &by_root {
        let names = &folders[members[0]].names;
        let is_split = names.first().is_some_and(|name| Split::from_name(name).is_some());
        let is_plain_folder = members.len() == 1 && names.len() == 1;
        let key = match root.parent() {
            Some(parent) if is_split || is_plain_folder => (parent, "the neighbours in it"),
            _ => (root.as_path(), "itself"),
        };
        sets.entry(key).or_default().extend(members);
    }
    for (set, members) in sets.values().enumerate() {
        for &member in members {
            folders[member].set = set;
        }
    }
    sets.into_values().collect()
}

/// An absolute path written with `/`, without `.` and `..`. Links are not followed.
pub fn full_path(path: &Path) -> String {
    let absolute = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    let mut text = String::new();
    for component in absolute.components() {
        match component {
            Component::ParentDir => text.truncate(text.rfind('/').unwrap_or(0)),
            Component::CurDir | Component::RootDir => {}
            name => {
                text += "/";
                text += &name.as_os_str().to_string_lossy();
            }
        }
    }
    text
}
