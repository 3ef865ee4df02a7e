//! The files under the paths that the user gave, and the files beside those.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use super::disk::{DiskFile, OpenFiles};
use super::listed::{Listed, Skip, is_clutter, natural_order};
use super::named::{Root, Source};
use super::scratch::Scratch;
use super::text_encoding::TextEncoding;
use crate::model::{Error, Result, msg};
use crate::system::Progress;

/// Lists the files of one dataset, each once.
pub struct Listing {
    /// The encoding of text files and of unflagged zip names, if the user has named one.
    pub encoding: Option<TextEncoding>,
    scratch: Arc<Scratch>,
    open_files: Arc<OpenFiles>,
    /// The path without links of each file that has been listed.
    seen: FxHashSet<PathBuf>,
    /// The names in each folder on disk that [`files_in`](Self::files_in) has looked into.
    disk_folders: Mutex<FxHashMap<PathBuf, Arc<[OsString]>>>,
    zip_folders: FxHashMap<PathBuf, Vec<Arc<Source>>>,
}

impl Listing {
    pub fn new(scratch_folder: &Path, encoding: Option<TextEncoding>) -> Self {
        Self {
            encoding,
            scratch: Arc::new(Scratch::new(scratch_folder.to_owned())),
            open_files: Arc::default(),
            seen: FxHashSet::default(),
            disk_folders: Mutex::default(),
            zip_folders: FxHashMap::default(),
        }
    }

    /// Everything at or under `path`, in natural order. Links are followed.
    pub fn walk(&mut self, path: &Path, progress: &Progress) -> Result<Vec<Listed>> {
        let real_path = without_links(path);
        let name = path.file_name().or(real_path.file_name()).unwrap_or_default();
        let root = self.root(path, name.to_string_lossy().into_owned());
        let mut entries = WalkDir::new(path)
            .follow_links(true)
            .sort_by(|a, b| natural_order(a.file_name().as_ref(), b.file_name().as_ref()))
            .into_iter();
        let mut listed = Vec::new();
        // The folders above the current entry, without links. Resolving each file's path is slow.
        let mut real_folders: Vec<PathBuf> = Vec::new();
        while let Some(entry) = entries.next() {
            progress.stop_if_cancelled()?;
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(path);
                    let skip = error.io_error().map_or(Skip::Loop, |cause| why_unreachable(path, cause));
                    listed.push(Listed::Skipped(path.to_owned(), skip));
                    continue;
                }
            };
            let is_folder = entry.file_type().is_dir();
            if entry.depth() > 0 && is_clutter(&entry.file_name().to_string_lossy()) {
                if is_folder {
                    entries.skip_current_dir();
                }
                listed.push(Listed::Skipped(entry.into_path(), Skip::Clutter));
                continue;
            }
            real_folders.truncate(entry.depth());
            let real_path = match real_folders.last() {
                Some(folder) if !entry.path_is_symlink() => folder.join(entry.file_name()),
                _ => without_links(entry.path()),
            };
            if is_folder {
                real_folders.push(real_path);
            } else {
                listed.extend(self.list_file(entry, real_path, &root));
            }
        }
        Ok(listed)
    }

    /// `None` for a link to a folder that the user gave, which the walk goes on into.
    fn list_file(&mut self, entry: DirEntry, real_path: PathBuf, root: &Arc<Root>) -> Option<Listed> {
        let skip = match fs::metadata(entry.path()) {
            Err(cause) => why_unreachable(entry.path(), &cause),
            Ok(metadata) if metadata.is_dir() => return None,
            Ok(metadata) if !metadata.is_file() => {
                Skip::NotAFile(msg!("It is a pipe or a device. Save the data to a file first."))
            }
            Ok(metadata) => {
                if self.seen.insert(real_path) {
                    return Some(Listed::File(self.disk_source(entry.path(), &metadata, root)));
                }
                Skip::Repeat
            }
        };
        Some(Listed::Skipped(entry.into_path(), skip))
    }

    /// One file, outside any walk.
    pub fn single(&self, path: &Path) -> Result<Arc<Source>> {
        let metadata = fs::metadata(path).map_err(|error| Error::input(path, error))?;
        if !metadata.is_file() {
            return Err(Error::input(path, msg!("It is not a file.")));
        }
        Ok(self.disk_source(path, &metadata, &self.root(path, String::new())))
    }

    /// Makes a zip's members known to [`files_in`](Self::files_in).
    pub fn add_members(&mut self, members: &[Listed]) {
        for member in members {
            if let Listed::File(member) = member {
                self.zip_folders.entry(member.folder().to_owned()).or_default().push(member.clone());
            }
        }
    }

    /// The files in a folder, on disk or in a zip, whose names are wanted.
    pub fn files_in(&self, folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<Arc<Source>> {
        let is_wanted = |name: &str| !is_clutter(name) && is_wanted(name);
        if let Some(members) = self.zip_folders.get(folder) {
            return members.iter().filter(|member| is_wanted(&member.name())).cloned().collect();
        }
        let wanted_paths = |folder: &Path| -> Vec<PathBuf> {
            let names = self.names_in(folder);
            names
                .iter()
                .filter(|name| is_wanted(&name.to_string_lossy()))
                .map(|name| folder.join(name))
                .collect()
        };
        let mut paths = Vec::new();
        for path in wanted_paths(folder) {
            // Kaggle wraps each file in a folder that is named like it.
            if path.is_dir() {
                paths.extend(wanted_paths(&path));
            } else {
                paths.push(path);
            }
        }
        paths.iter().filter_map(|path| self.single(path).ok()).collect()
    }

    fn names_in(&self, folder: &Path) -> Arc<[OsString]> {
        let read_names = || {
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
            let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
            names.sort();
            names.into()
        };
        self.disk_folders.lock().entry(folder.to_owned()).or_insert_with(read_names).clone()
    }

    fn root(&self, path: &Path, name: String) -> Arc<Root> {
        Arc::new(Root { path: path.to_owned(), name, scratch: self.scratch.clone() })
    }

    fn disk_source(&self, path: &Path, metadata: &Metadata, root: &Arc<Root>) -> Arc<Source> {
        Source::new(path.to_owned(), root, DiskFile::new(path, metadata, &self.open_files))
    }
}

fn without_links(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn why_unreachable(path: &Path, cause: &io::Error) -> Skip {
    match fs::read_link(path) {
        Ok(target) if target.to_string_lossy().contains("annex/objects") => {
            Skip::NotAFile(msg!("It is a git-annex link, not the data. Run `git annex get` on it."))
        }
        Ok(target) => Skip::NotAFile(msg!("It is a link to {0}, which cannot be opened.", &target)),
        Err(_) if cause.kind() == io::ErrorKind::NotFound => {
            Skip::Unreadable(msg!("There is no such file or folder."))
        }
        Err(_) => Skip::Unreadable(msg!("{0}", cause.to_string())),
    }
}
