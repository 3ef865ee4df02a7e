//! Finds the picture that a row names, by the longest end of its path that only one picture has.
//!
//! `D:\data\words\cat\1.png` finds `set/cat/1.png`, and not `set/dog/1.png`.

use std::ops::Range;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::without_picture_suffix;
use super::table::Table;
use crate::format::images::collection::{Collection, full_path};
use crate::model::{Split, file_name};
use crate::source::Source;

#[derive(Clone, Copy, PartialEq)]
pub enum Match {
    One(usize),
    Several,
    Absent,
}

pub struct Matcher<'a> {
    collection: &'a Collection,
    /// The full path of each picture.
    paths: &'a [String],
    /// Each folder's name, with how far above a picture it lies.
    folders: FxHashSet<(usize, &'a str)>,
    /// Each is made when it is first needed, and serves every list with that scope.
    indexes: FxHashMap<(Scope, Suffix), FxHashMap<&'a str, Match>>,
}

/// The pictures that a name is looked for among.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Scope {
    pictures: Range<usize>,
    /// Keeps only those in a folder of this split.
    split: Option<Split>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Suffix {
    Kept,
    Dropped,
}

/// What a list's own path says about where its pictures are.
struct ListPlace {
    folder: String,
    stem: String,
    /// The split of the folder that it lies in.
    folder_split: Option<Split>,
    /// The pictures that it is nearest to.
    near: Range<usize>,
    /// The list's split, if some of the near pictures lie in a folder of it.
    split: Option<Split>,
}

impl<'a> Matcher<'a> {
    pub fn new(collection: &'a Collection, paths: &'a [String]) -> Self {
        let above = |path: &'a str| path.rsplit('/').enumerate().skip(1);
        let folders = collection.folders.iter().flat_map(|folder| above(&folder.full_path)).collect();
        Self { collection, paths, folders, indexes: FxHashMap::default() }
    }

    /// The picture for each row. It is looked for below the list's folder, and then further up.
    pub fn match_rows(&mut self, list: &Source, table: &Table) -> Vec<Match> {
        let keys: Vec<String> =
            (0..table.rows.len()).map(|row| normalised(table.cell(row, table.key))).collect();
        let folder = full_path(list.folder()) + "/";
        let names = list.names();
        let mut place = ListPlace {
            stem: file_name::stem(&list.name()).to_owned(),
            folder_split: Split::from_names(&names[1..]),
            folder: folder.clone(),
            near: 0..0,
            split: None,
        };
        let mut matches = vec![Match::Absent; keys.len()];
        for (slash, _) in folder.rmatch_indices('/') {
            let near = self.collection.pictures_below(&folder[..=slash]);
            if near.len() == place.near.len() {
                continue;
            }
            let split = Split::from_name(&list.name()).or(place.folder_split);
            let has_split =
                split.is_some() && near.clone().any(|picture| self.folder_split(picture) == split);
            (place.near, place.split) = (near, if has_split { split } else { None });
            matches = keys.iter().map(|key| self.match_key(key, &place)).collect();
            if matches.iter().any(|found| *found != Match::Absent) {
                break;
            }
        }
        self.settle_rivals(&keys, &mut matches);
        matches
    }

    fn match_key(&mut self, key: &str, place: &ListPlace) -> Match {
        let near = Scope { pictures: place.near.clone(), split: None };
        // `train.csv` and `test.csv` may both name a `1.png`.
        if place.split.is_some()
            && let Match::One(picture) = self.find(key, &Scope { split: place.split, ..near.clone() })
        {
            return Match::One(picture);
        }
        match self.find(key, &near) {
            Match::One(picture) => {
                let split = self.folder_split(picture);
                let own_split = place.split.or(place.folder_split);
                let is_of_other_split = split.is_some() && own_split.is_some() && split != own_split;
                if is_of_other_split && self.shared_names(key, picture) == 1 {
                    Match::Absent
                } else {
                    Match::One(picture)
                }
            }
            // The name is meant from the list's folder, or from a folder that is named like the list.
            Match::Several => {
                for path in [format!("{}{key}", place.folder), format!("{}/{key}", place.stem)] {
                    let path = if path.contains("/../") { full_path(Path::new(&path)) } else { path };
                    if let Match::One(picture) = self.find(&path, &near)
                        && self.shared_names(&path, picture)
                            > path.trim_start_matches('/').matches('/').count()
                    {
                        return Match::One(picture);
                    }
                }
                Match::Several
            }
            // Far from the list, the name of the file alone is not enough.
            Match::Absent if key.contains('/') => {
                match self.find(key, &Scope { pictures: 0..self.paths.len(), split: None }) {
                    Match::One(picture) if self.shared_names(key, picture) > 1 => Match::One(picture),
                    _ => Match::Absent,
                }
            }
            Match::Absent => Match::Absent,
        }
    }

    fn find(&mut self, key: &str, scope: &Scope) -> Match {
        let stem = without_picture_suffix(key);
        let mut found = self.look_up(stem, scope, Suffix::Dropped);
        if found == Match::Several && stem != key {
            found = self.look_up(key, scope, Suffix::Kept);
        }
        match found {
            Match::One(picture) if self.names_other_folder(key, picture) => Match::Absent,
            found => found,
        }
    }

    fn look_up(&mut self, key: &str, scope: &Scope, suffix: Suffix) -> Match {
        let which = (scope.clone(), suffix);
        if !self.indexes.contains_key(&which) {
            let index = self.index(scope, suffix);
            self.indexes.insert(which.clone(), index);
        }
        let index = &self.indexes[&which];
        let found = ends(key).map(|end| index.get(end).copied().unwrap_or(Match::Absent));
        found.into_iter().find(|found| *found != Match::Several).unwrap_or(Match::Several)
    }

    /// The ends of the pictures' paths. A longer end is added only while the shorter fits several.
    fn index(&self, scope: &Scope, suffix: Suffix) -> FxHashMap<&'a str, Match> {
        let paths = self.paths;
        let path_of = |picture: usize| match suffix {
            Suffix::Kept => paths[picture].as_str(),
            Suffix::Dropped => without_picture_suffix(&paths[picture]),
        };
        let is_in_scope =
            |&picture: &usize| scope.split.is_none() || self.folder_split(picture) == scope.split;
        let mut unclear: Vec<usize> = scope.pictures.clone().filter(is_in_scope).collect();
        let mut index = FxHashMap::default();
        let mut folders = 0;
        while !unclear.is_empty() {
            let end_of = |picture| ends(path_of(picture)).nth(folders);
            for &picture in &unclear {
                if let Some(end) = end_of(picture) {
                    index
                        .entry(end)
                        .and_modify(|found| *found = Match::Several)
                        .or_insert(Match::One(picture));
                }
            }
            unclear.retain(|&picture| end_of(picture).is_some_and(|end| index[end] == Match::Several));
            folders += 1;
        }
        index
    }

    /// How many names, from the file's upwards, a key shares with the path of the picture that it found.
    fn shared_names(&self, key: &str, picture: usize) -> usize {
        let folders = key.rsplit('/').zip(self.paths[picture].rsplit('/')).skip(1);
        1 + folders.take_while(|(in_key, in_path)| in_key == in_path).count()
    }

    /// A key may start with folders that are not there. But `dog/1.png` is not `cat/1.png` if there is
    /// a folder `dog`, and `test/1.png` is never `train/1.png`.
    fn names_other_folder(&self, key: &str, picture: usize) -> bool {
        let height = self.shared_names(key, picture);
        let Some(in_key) = key.rsplit('/').nth(height).filter(|name| !name.is_empty()) else { return false };
        if self.folders.contains(&(height, in_key)) {
            return true;
        }
        let Some(split) = self.paths[picture].rsplit('/').nth(height).and_then(Split::from_name) else {
            return false;
        };
        Split::from_name(in_key).is_some_and(|other| other != split)
    }

    fn folder_split(&self, picture: usize) -> Option<Split> {
        self.collection.folders[self.collection.pictures[picture].folder].split
    }

    /// Where different keys have found one picture, it belongs to the one that fits it best. If two
    /// fit equally well, it belongs to neither.
    fn settle_rivals(&self, keys: &[String], matches: &mut [Match]) {
        let fit = |key: &str, picture: usize| {
            let has_same_suffix = key.rsplit('/').next() == self.paths[picture].rsplit('/').next();
            (self.shared_names(key, picture), has_same_suffix)
        };
        let mut rows_of: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (row, found) in matches.iter().enumerate() {
            if let Match::One(picture) = *found {
                rows_of.entry(picture).or_default().push(row);
            }
        }
        for (picture, rows) in rows_of.into_iter().filter(|(_, rows)| rows.len() > 1) {
            let best = rows.iter().map(|&row| fit(&keys[row], picture)).max();
            let (winners, losers): (Vec<usize>, Vec<usize>) =
                rows.into_iter().partition(|&row| Some(fit(&keys[row], picture)) == best);
            for row in losers {
                matches[row] = Match::Absent;
            }
            if winners.iter().any(|&row| keys[row] != keys[winners[0]]) {
                for row in winners {
                    matches[row] = Match::Several;
                }
            }
        }
    }
}

/// `.\a\\b.png` as `a/b.png`.
fn normalised(key: &str) -> String {
    let names: Vec<&str> = key.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    names.join("/")
}

/// For `a/b/c`: `c`, `b/c` and `a/b/c`.
fn ends(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[slash + 1..]).chain([path])
}
