//! Writes single files whole or not at all.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{Error, Result, refuse};

/// Part of the name of whatever is unfinished, and so is no data.
pub const PARTIAL_MARK: &str = ".partial-";

/// Writes a file that does not exist yet, so that no source or review can be lost to a wrong name.
pub fn new_file(path: &Path, bytes: &[u8]) -> Result<()> {
    new_file_with(path, |out| out.write_all(bytes))
}

pub fn new_file_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        refuse!("{0} exists already, and Glyphscope overwrites nothing. Choose another name.", path);
    }
    let saved = staged(path, write).and_then(|file| Ok(file.persist_noclobber(path)?));
    saved.map(drop).map_err(|error| Error::at(path, error))
}

/// Replaces one of Glyphscope's own files.
pub fn own_file(path: &Path, mut content: impl io::Read) -> Result<()> {
    let saved =
        staged(path, |out| io::copy(&mut content, out).map(drop)).and_then(|file| Ok(file.persist(path)?));
    saved.map(drop).map_err(|error| Error::at(path, error))
}

fn staged(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<tempfile::NamedTempFile> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    std::fs::create_dir_all(&folder)?;
    // Made like any other file, not with the private permissions of a temporary one.
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file = BufWriter::new(tempfile::Builder::new().prefix(PARTIAL_MARK).make_in(folder, create)?);
    write(&mut file)?;
    file.into_inner().map_err(io::IntoInnerError::into_error)
}
