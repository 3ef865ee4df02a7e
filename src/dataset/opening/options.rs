//! The choices that opening takes.

use std::path::PathBuf;

use crate::format::ReadingOptions;
use crate::system::Folders;

/// How to open a dataset.
#[derive(Clone, Debug)]
pub struct OpenOptions {
    /// The folder for saved indexes, downloads and scratch space. By default it is the user's.
    pub cache: PathBuf,
    /// Scan every file, and neither use nor write saved indexes.
    pub rescan: bool,
    /// Choices that override what would be guessed.
    pub reading: ReadingOptions,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self { cache: Folders::of_user().cache, rescan: false, reading: ReadingOptions::default() }
    }
}
