//! An export is built in a plainly named partial folder, which becomes the output only when it is whole.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use crate::format::export_layout::SUMMARY_FILE;
use crate::model::{Error, Result, file_name, refuse};
use crate::system::save::PARTIAL_MARK;

/// Refuses an output folder that is neither new nor empty. [`run`](super::run) checks this too; calling
/// it first spares the wait for indexing.
pub fn check_output_folder(out: &Path) -> Result<()> {
    placement_for(out)?;
    Ok(())
}

/// Where the partial folder lies.
#[derive(Clone, Copy, PartialEq)]
enum PartialPlacement {
    /// Beside an output folder that does not exist yet. It is renamed.
    Beside,
    /// Inside an empty one. That may be a mount point or someone's working folder, so it is filled
    /// from within and not replaced.
    Inside,
}

fn placement_for(out: &Path) -> Result<PartialPlacement> {
    match fs::read_dir(out) {
        Ok(mut entries) => {
            let Some(entry) = entries.next() else { return Ok(PartialPlacement::Inside) };
            let name = entry.map(|entry| PathBuf::from(entry.file_name())).unwrap_or_default();
            refuse!("{0} is not empty: it holds {1}. Choose a new or empty folder.", out, &name)
        }
        Err(_) if out.symlink_metadata().is_ok() && !out.is_dir() => {
            refuse!("{0} exists and is not a folder. Choose a new or empty folder.", out)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound && out.file_name().is_some() => {
            Ok(PartialPlacement::Beside)
        }
        Err(error) => Err(Error::output(out, error)),
    }
}

/// Deletes itself unless it is committed.
pub struct PartialFolder {
    folder: TempDir,
    /// Declared after `folder`, so that it is dropped after it.
    _parents: CreatedParents,
    destination: PathBuf,
    placement: PartialPlacement,
}

impl PartialFolder {
    pub fn new(out: &Path) -> Result<Self> {
        // This makes `new` of `new/.`, to which nothing can be renamed.
        let destination: PathBuf = out.components().collect();
        let placement = placement_for(&destination)?;
        let parents = CreatedParents::missing_above(&destination);
        let folder =
            create_folder(&destination, placement).map_err(|error| Error::output(&destination, error))?;
        Ok(Self { folder, _parents: parents, destination, placement })
    }

    /// Where to write.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The output folder, which is the one that the user knows.
    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Moves what was written to the output folder.
    pub fn commit(self) -> Result<()> {
        if self.is_destination_taken() {
            refuse!("Something else has written to {0} meanwhile. Choose another folder.", &self.destination);
        }
        let moved = match self.placement {
            PartialPlacement::Beside => fs::rename(self.path(), &self.destination),
            PartialPlacement::Inside => self.move_contents_up(),
        };
        moved.map_err(|error| Error::output(&self.destination, error))
    }

    fn is_destination_taken(&self) -> bool {
        let entries = fs::read_dir(&self.destination).map_or(0, Iterator::count);
        match self.placement {
            PartialPlacement::Beside => entries > 0 || self.destination.is_file(),
            // One entry is the partial folder itself.
            PartialPlacement::Inside => entries > 1,
        }
    }

    /// The summary goes last, as the sign that everything is there.
    fn move_contents_up(&self) -> io::Result<()> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.path())? {
            names.push(entry?.file_name());
        }
        names.sort_by_key(|name| name == SUMMARY_FILE);
        for (position, name) in names.iter().enumerate() {
            if let Err(error) = fs::rename(self.path().join(name), self.destination.join(name)) {
                for moved in &names[..position] {
                    _ = fs::rename(self.destination.join(moved), self.path().join(moved));
                }
                return Err(error);
            }
        }
        Ok(())
    }
}

/// The folders that are made to hold an output folder, deepest first. Those that are still empty in
/// the end are removed.
struct CreatedParents(Vec<PathBuf>);

impl CreatedParents {
    fn missing_above(destination: &Path) -> Self {
        let mut missing = Vec::new();
        // `new/../old` cannot be found while `new` is missing, although `old` is there.
        let mut resolved = PathBuf::new();
        for name in destination.parent().unwrap_or(destination).components() {
            if name == Component::ParentDir && missing.contains(&resolved) {
                resolved.pop();
                continue;
            }
            resolved.push(name);
            if resolved.symlink_metadata().is_err() {
                missing.insert(0, resolved.clone());
            }
        }
        Self(missing)
    }
}

impl Drop for CreatedParents {
    fn drop(&mut self) {
        for folder in &self.0 {
            // This fails for a folder that holds anything, such as the finished export.
            _ = fs::remove_dir(folder);
        }
    }
}

/// Creates a folder such as `out.partial-Xb3kQz`.
fn create_folder(destination: &Path, placement: PartialPlacement) -> io::Result<TempDir> {
    let parent = match placement {
        // The parent of a bare name is the empty path, so it is joined to the working folder.
        PartialPlacement::Beside => Path::new(".").join(destination.parent().unwrap_or(destination)),
        PartialPlacement::Inside => destination.to_owned(),
    };
    fs::create_dir_all(&parent)?;
    let name = destination.file_name().unwrap_or("export".as_ref()).to_string_lossy();
    TempDir::with_prefix_in(file_name::portable(&name) + PARTIAL_MARK, &parent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_appears_in_the_folder_meanwhile_is_kept() {
        for existed in [false, true] {
            let parent = tempfile::tempdir().unwrap();
            let out = if existed { parent.path().to_owned() } else { parent.path().join("out") };
            let partial = PartialFolder::new(&out).unwrap();
            fs::write(partial.path().join("labels.txt"), "ours").unwrap();
            fs::create_dir_all(&out).unwrap();
            fs::write(out.join("labels.txt"), "theirs").unwrap();

            assert!(partial.commit().is_err());
            assert_eq!(fs::read_to_string(out.join("labels.txt")).unwrap(), "theirs");
            assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 1);
        }
    }
}
