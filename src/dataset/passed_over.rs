//! Files that were listed and are not in use.

use std::path::PathBuf;

use crate::model::Message;

/// A file that gives neither samples nor labels, or several in one folder for the same reason.
#[derive(Clone, Debug, PartialEq)]
pub struct PassedOver {
    /// The file, or the folder if there are several.
    pub path: PathBuf,
    /// Why it is not used.
    pub reason: Message,
    /// How many files this stands for.
    pub count: usize,
}
