//! A plainly named partial folder that becomes the output only when it is whole.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::summary::SUMMARY_FILE;
use crate::error::{Error, Result, refuse};
use crate::save::PARTIAL_MARK;

/// Deletes itself unless it is committed.
pub struct Stage {
    folder: TempDir,
    out: PathBuf,
    /// An empty folder that exists may be a mount point or someone's working folder, so it is
    /// filled from within and not replaced.
    is_inside: bool,
}

/// Whether `out` exists. Refuses anything but an empty folder.
pub fn vet_output(out: &Path) -> Result<bool> {
    match fs::read_dir(out).map(|mut entries| entries.next()) {
        Ok(None) => Ok(true),
        Ok(Some(entry)) => {
            let name = entry.map(|entry| PathBuf::from(entry.file_name())).unwrap_or_default();
            refuse!("{0} is not empty: it holds {1}. Choose a new or empty folder.", out, &name)
        }
        Err(_) if out.symlink_metadata().is_ok() && !out.is_dir() => {
            refuse!("{0} exists and is not a folder. Choose a new or empty folder.", out)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound && out.file_name().is_some() => Ok(false),
        Err(error) => Err(Error::at(out, error)),
    }
}

impl Stage {
    pub fn new(out: &Path) -> Result<Self> {
        // Nothing can be renamed to `new/.`.
        let out = &out.components().collect::<PathBuf>();
        let is_inside = vet_output(out)?;
        let parent =
            if is_inside { out.to_owned() } else { Path::new(".").join(out.parent().unwrap_or(out)) };
        let name =
            crate::file_name::portable(&out.file_name().unwrap_or("export".as_ref()).to_string_lossy());
        let folder = fs::create_dir_all(&parent)
            .and_then(|()| TempDir::with_prefix_in(format!("{name}{PARTIAL_MARK}"), &parent));
        Ok(Self { folder: folder.map_err(|error| Error::at(out, error))?, out: out.to_owned(), is_inside })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn commit(self) -> Result<()> {
        // Something may have been put there while the export ran.
        let others = fs::read_dir(&self.out).map_or(0, Iterator::count).saturating_sub(self.is_inside.into());
        if others > 0 || !self.is_inside && self.out.is_file() {
            refuse!("Something else has written to {0} meanwhile. Choose another folder.", &self.out);
        }
        let moved = if self.is_inside { self.move_up() } else { fs::rename(self.path(), &self.out) };
        moved.map_err(|error| Error::at(&self.out, error))
    }

    /// The summary goes last, as the sign that everything is there.
    fn move_up(&self) -> io::Result<()> {
        let mut names: Vec<_> =
            fs::read_dir(self.path())?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?;
        names.sort_by_key(|name| name == SUMMARY_FILE);
        names.iter().try_for_each(|name| fs::rename(self.path().join(name), self.out.join(name)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_appears_in_the_folder_meanwhile_is_kept() {
        for existed in [false, true] {
            let parent = tempfile::tempdir().unwrap();
            let out = if existed { parent.path().to_owned() } else { parent.path().join("out") };
            let stage = Stage::new(&out).unwrap();
            fs::write(stage.path().join("labels.txt"), "ours").unwrap();
            fs::create_dir_all(&out).unwrap();
            fs::write(out.join("labels.txt"), "theirs").unwrap();

            assert!(stage.commit().is_err());
            assert_eq!(fs::read_to_string(out.join("labels.txt")).unwrap(), "theirs");
            assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);
        }
    }
}
