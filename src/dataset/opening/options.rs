//! The choices that opening takes.

use std::path::PathBuf;

use crate::system::Folders;

/// How to open a dataset.
#[derive(Clone, Debug)]
pub struct OpenOptions {
    /// The folder for saved indexes, downloads and scratch space. By default it is the user's.
    pub cache: PathBuf,
    /// Scan every file, and neither use nor write saved indexes.
    pub rescan: bool,
    /// A file of class names to use instead of any found beside the data.
    pub class_names: Option<PathBuf>,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self { cache: Folders::of_user().cache, rescan: false, class_names: None }
    }
}
