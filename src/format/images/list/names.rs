//! A quick test of whether some text names a picture. It finds the lists, and their column of names.

use rustc_hash::FxHashSet;

use crate::format::encoded;
use crate::format::images::collection::Collection;

pub struct PictureNames<'a> {
    stems: FxHashSet<&'a str>,
    folders: FxHashSet<&'a str>,
}

impl<'a> PictureNames<'a> {
    /// `paths` are the full paths of the pictures.
    pub fn new(paths: &'a [String], collection: &'a Collection) -> Self {
        Self {
            stems: paths.iter().map(|path| without_picture_suffix(last_name(path))).collect(),
            folders: collection.folders.iter().flat_map(|folder| folder.full_path.split('/')).collect(),
        }
    }

    /// Whether a picture of this name is there, in any folder and with any suffix.
    pub fn knows(&self, cell: &str) -> bool {
        let cell = bare(cell);
        // `7 train/a.png` is two cells, and `my scans/a.png` is one.
        if let Some((first, _)) = cell.split_once(['/', '\\'])
            && first.contains([' ', ',', ';', '|'])
            && !self.folders.contains(first)
        {
            return false;
        }
        self.stems.contains(without_picture_suffix(last_name(cell)))
    }

    /// Whether it names a picture, which may be absent.
    pub fn is_picture(&self, cell: &str) -> bool {
        has_picture_suffix(cell) || self.knows(cell)
    }
}

/// A cell without the spaces and quotes around it.
pub fn bare(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

fn last_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

pub fn has_picture_suffix(cell: &str) -> bool {
    without_picture_suffix(bare(cell)) != bare(cell)
}

/// `a.1.PNG` as `a.1`. Any other suffix is part of the name.
pub fn without_picture_suffix(path: &str) -> &str {
    match path.rfind('.') {
        Some(dot) if path.len() - dot <= 5 && encoded::is_named(&path[dot..].to_ascii_lowercase()) => {
            &path[..dot]
        }
        _ => path,
    }
}
