//! Writes single files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::model::{Error, Result, refuse};

/// Part of the name of whatever is unfinished, and so is no data.
pub const PARTIAL_MARK: &str = ".partial-";

/// Writes a file that does not exist yet, so that no source or review can be lost to a wrong name.
pub fn new_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        refuse!("{0} exists already, and Glyphscope overwrites nothing. Choose another name.", path);
    }
    let partial = write_partial(path, write).map_err(|error| Error::output(path, error))?;
    partial.persist_noclobber(path).map_err(|failure| Error::output(path, failure.error))?;
    Ok(())
}

/// Writes one of Glyphscope's own files, in place of any earlier one.
pub fn replace_own_file(path: &Path, mut content: impl Read) -> Result<()> {
    let partial = write_partial(path, |out| io::copy(&mut content, out).map(drop))
        .map_err(|error| Error::output(path, error))?;
    partial.persist(path).map_err(|failure| Error::output(path, failure.error))?;
    Ok(())
}

/// Writes a temporary file in the folder of `path`, from where a rename can put it in place.
fn write_partial(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    fs::create_dir_all(&folder)?;
    // Made like any other file, not with the private permissions of a temporary one.
    let create = |path: &Path| File::create_new(path);
    let mut file = BufWriter::new(tempfile::Builder::new().prefix(PARTIAL_MARK).make_in(folder, create)?);
    write(&mut file)?;
    file.into_inner().map_err(io::IntoInnerError::into_error)
}
