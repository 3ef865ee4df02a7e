//! The files under the paths that the user gave, and the files beside those.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use super::disk::{DiskFile, OpenFiles};
use super::listed::{Listed, Skip, is_clutter, natural_order};
use super::named::{Root, Source};
use super::scratch::Scratch;
use super::text_encoding::TextEncoding;
use crate::model::{Error, Result, limits, msg};
use crate::system::Progress;

/// Lists the files of one dataset, each name once. A link is a name of its own, so a file that is
/// linked into `train` and `test` is in both.
pub struct Listing {
    /// The encoding of text files and of unflagged zip names, if the user has named one.
    pub encoding: Option<TextEncoding>,
    scratch: Arc<Scratch>,
    open_files: Arc<OpenFiles>,
    /// The [full name](full_name) of each file that has been listed.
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
        let mut visits: FxHashMap<PathBuf, usize> = FxHashMap::default();
        let root_name = full_name(path);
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
            let is_folder = entry.file_type().is_dir() || entry.depth() == 0 && path.is_dir();
            if entry.depth() > 0 && is_clutter(&entry.file_name().to_string_lossy()) {
                if is_folder {
                    entries.skip_current_dir();
                }
                listed.push(Listed::Skipped(entry.into_path(), Skip::Clutter));
                continue;
            }
            if !is_folder {
                let name = root_name.join(entry.path().strip_prefix(path).unwrap_or(entry.path()));
                listed.push(self.list_file(entry, name, &root));
                continue;
            }
            real_folders.truncate(entry.depth());
            let real_path = match real_folders.last() {
                Some(folder) if !entry.path_is_symlink() => folder.join(entry.file_name()),
                _ => without_links(entry.path()),
            };
            let visits = visits.entry(real_path.clone()).or_default();
            *visits += 1;
            let skip = if real_folders.iter().any(|above| above.starts_with(&real_path)) {
                Skip::Loop
            } else if *visits > limits::PATHS_TO_FOLDER {
                Skip::Unreadable(msg!(
                    "Links lead to this folder by more than {0} paths, so it is not read again.",
                    limits::PATHS_TO_FOLDER
                ))
            } else {
                real_folders.push(real_path);
                continue;
            };
            entries.skip_current_dir();
            listed.push(Listed::Skipped(entry.into_path(), skip));
        }
        Ok(listed)
    }

    fn list_file(&mut self, entry: DirEntry, full_name: PathBuf, root: &Arc<Root>) -> Listed {
        let skip = match fs::metadata(entry.path()) {
            Err(cause) => why_unreachable(entry.path(), &cause),
            Ok(metadata) if !metadata.is_file() => {
                Skip::NotAFile(msg!("It is a pipe or a device. Save the data to a file first."))
            }
            Ok(metadata) => {
                if self.seen.insert(full_name) {
                    return Listed::File(self.disk_source(entry.path(), &metadata, root));
                }
                Skip::Repeat
            }
        };
        Listed::Skipped(entry.into_path(), skip)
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

/// One spelling for each name: `set`, `./set/` and `../here/set` are the same. Links stay as they are.
fn full_name(path: &Path) -> PathBuf {
    let mut name = PathBuf::new();
    let mut is_behind_link = false;
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        name.push(component);
        is_behind_link = component != Component::ParentDir && (is_behind_link || name.is_symlink());
        if !is_behind_link && name.has_root() {
            name = without_links(&name);
        }
    }
    name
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
