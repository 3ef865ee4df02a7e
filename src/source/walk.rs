//! The files under the paths that the user gave, and the files beside those.

use std::cmp::Ordering;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

use super::disk::{DiskFile, Handles};
use super::scratch::Scratch;
use super::{Origin, Source};
use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::progress::Progress;
use crate::save::PARTIAL_MARK;

/// One path that the user gave.
pub struct Root {
    pub path: PathBuf,
    /// Its last name, also where it was given as `.`.
    pub name: String,
    pub scratch: Arc<Scratch>,
}

/// A path that leads to no readable file.
pub struct Unlisted {
    pub path: PathBuf,
    pub why: Message,
    /// Whether it matters whatever its name is: the user gave it, or it may hide other files.
    pub matters: bool,
}

#[derive(Default)]
pub struct Listed {
    pub files: Vec<Arc<Source>>,
    pub unlisted: Vec<Unlisted>,
    /// Whether some files were left out because an earlier path had listed them.
    pub repeats: bool,
}

/// Lists files, each once.
pub struct Listing {
    scratch: Arc<Scratch>,
    handles: Arc<Handles>,
    seen: FxHashSet<PathBuf>,
    /// The names in each folder that has been looked into.
    folders: Mutex<FxHashMap<PathBuf, Arc<[OsString]>>>,
    zip_folders: Mutex<FxHashMap<PathBuf, Vec<Arc<Source>>>>,
}

impl Listing {
    pub fn new(scratch_folder: &Path) -> Self {
        Self {
            scratch: Arc::new(Scratch::new(scratch_folder.to_owned())),
            handles: Arc::default(),
            seen: FxHashSet::default(),
            folders: Mutex::default(),
            zip_folders: Mutex::default(),
        }
    }

    /// The files at or under `path`, in natural order, less those already listed.
    pub fn walk(&mut self, path: &Path, progress: &Progress) -> Result<Listed> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = path.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy().into_owned();
        let root = Arc::new(Root { path: path.to_owned(), name, scratch: self.scratch.clone() });
        let walk = WalkDir::new(path)
            .follow_links(true)
            .sort_by(|a, b| natural_order(a.file_name().as_ref(), b.file_name().as_ref()));
        let mut listed = Listed::default();
        // Each open folder's path without links, so that no file is listed under two names.
        let mut real_folders: Vec<PathBuf> = Vec::new();
        for entry in walk
            .into_iter()
            .filter_entry(|entry| entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy()))
        {
            progress.advance(0)?;
            let found = match entry {
                Ok(entry) => match fs::metadata(entry.path()) {
                    Ok(metadata) => Ok((entry, metadata)),
                    Err(cause) => Err(Some(explain(path, entry.path(), &cause))),
                },
                // With no cause, it is a link back into the walk, which hides nothing.
                Err(error) => {
                    Err(error.io_error().map(|cause| explain(path, error.path().unwrap_or(path), cause)))
                }
            };
            let Ok((entry, metadata)) = found.map_err(|unlisted| listed.unlisted.extend(unlisted)) else {
                continue;
            };
            real_folders.truncate(entry.depth());
            let real = match real_folders.last() {
                Some(folder) if !entry.path_is_symlink() => folder.join(entry.file_name()),
                _ => entry.path().canonicalize().unwrap_or_else(|_| entry.path().to_owned()),
            };
            if metadata.is_dir() {
                real_folders.push(real);
            } else if !metadata.is_file() {
                let why = msg!("It is a pipe or a device. Save the data to a file first.");
                listed.unlisted.push(Unlisted {
                    path: entry.path().to_owned(),
                    why,
                    matters: entry.depth() == 0,
                });
            } else if self.seen.insert(real) {
                listed.files.push(self.disk_source(entry.path(), &metadata, &root));
            } else {
                listed.repeats = true;
            }
        }
        Ok(listed)
    }

    /// One file, outside any walk.
    pub fn single(&self, path: &Path) -> Result<Arc<Source>> {
        let root =
            Arc::new(Root { path: path.to_owned(), name: String::new(), scratch: self.scratch.clone() });
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => Ok(self.disk_source(path, &metadata, &root)),
            Ok(_) => Err(Error::at(path, msg!("It is not a file."))),
            Err(error) => Err(Error::at(path, error)),
        }
    }

    /// Makes a zip's members known to [`files_in`](Self::files_in).
    pub fn add_members(&self, members: &[Arc<Source>]) {
        let mut folders = self.zip_folders.lock();
        for member in members {
            folders.entry(member.folder().to_owned()).or_default().push(member.clone());
        }
    }

    /// The files in a folder, on disk or in a zip, whose names are `wanted`.
    pub fn files_in(&self, folder: &Path, wanted: impl Fn(&str) -> bool) -> Vec<Arc<Source>> {
        let wanted = |name: &str| !is_clutter(name) && wanted(name);
        if let Some(members) = self.zip_folders.lock().get(folder) {
            return members.iter().filter(|member| wanted(&member.name())).cloned().collect();
        }
        let names = self.folders.lock().entry(folder.to_owned()).or_insert_with(|| names_in(folder)).clone();
        let is_wanted = |name: &&OsString| wanted(&name.to_string_lossy());
        // Kaggle wraps each file in a folder that is named like it.
        let unwrapped = |path: PathBuf| match path.is_dir() {
            true => names_in(&path).iter().filter(is_wanted).map(|name| path.join(name)).collect(),
            false => vec![path],
        };
        let paths = names.iter().filter(is_wanted).flat_map(|name| unwrapped(folder.join(name)));
        paths.filter_map(|path| self.single(&path).ok()).collect()
    }

    fn disk_source(&self, path: &Path, metadata: &Metadata, root: &Arc<Root>) -> Arc<Source> {
        Source::new(path.to_owned(), root, Origin::Disk(DiskFile::new(path, metadata, &self.handles)))
    }
}

fn names_in(folder: &Path) -> Arc<[OsString]> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    names.sort();
    names.into()
}

fn explain(root: &Path, path: &Path, cause: &std::io::Error) -> Unlisted {
    let (why, matters) = match fs::read_link(path) {
        Ok(target) if target.to_string_lossy().contains("annex/objects") => {
            (msg!("It is a git-annex link, not the data. Run `git annex get` on it."), false)
        }
        Ok(target) => (msg!("It is a link to {0}, which cannot be opened.", &target), false),
        Err(_) if cause.kind() == std::io::ErrorKind::NotFound => {
            (msg!("There is no such file or folder."), true)
        }
        Err(_) => (msg!("{0}", cause.to_string()), true),
    };
    Unlisted { matters: matters || path == root, path: path.to_owned(), why }
}

/// Names that systems and tools leave beside data.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX" || name.contains(PARTIAL_MARK)
}

/// `train2` before `train10`.
pub fn natural_order(a: &Path, b: &Path) -> Ordering {
    natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
}
