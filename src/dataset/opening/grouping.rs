//! Keeps a list of files short, however many there are.

use std::collections::BTreeMap;
use std::path::Path;

/// Up to this many files in a folder are named one by one, and so are this many folders.
const NAMED: usize = 10;

/// One file, or several and the folder that holds them all.
pub struct Group<'a> {
    pub path: &'a Path,
    pub files: Vec<&'a Path>,
}

/// Groups files of one kind. Three files stay three groups, a thousand in one folder become one, and
/// so do a thousand that each lie in a folder of their own.
pub fn group<'a>(files: &[&'a Path]) -> Vec<Group<'a>> {
    let mut by_folder: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for file in files {
        by_folder.entry(file.parent().unwrap_or(file)).or_default().push(file);
    }
    if by_folder.len() > NAMED {
        let holds_all = |folder: &&Path| by_folder.keys().all(|other| other.starts_with(folder));
        let path = files[0].ancestors().find(holds_all).unwrap_or(Path::new(""));
        return vec![Group { path, files: files.to_vec() }];
    }
    let mut groups = Vec::new();
    for (folder, files) in by_folder {
        if files.len() > NAMED {
            groups.push(Group { path: folder, files });
        } else {
            groups.extend(files.into_iter().map(|file| Group { path: file, files: vec![file] }));
        }
    }
    groups
}
