//! What listing a folder or a zip gives. Every name that was met is in the list, usable or not.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::named::Source;
use crate::model::Message;
use crate::system::save::PARTIAL_MARK;

pub enum Listed {
    File(Arc<Source>),
    Skipped(PathBuf, Skip),
}

impl Listed {
    pub fn path(&self) -> &Path {
        match self {
            Self::File(file) => &file.path,
            Self::Skipped(path, _) => path,
        }
    }
}

/// Why a name gives no bytes to look at.
#[derive(Clone, Debug, PartialEq)]
pub enum Skip {
    /// It is hidden, or an unfinished export. A folder of this kind is not looked into.
    Clutter,
    /// It was listed already under this name.
    Repeat,
    /// It is a link to a folder above it.
    Loop,
    /// It is no ordinary file, such as a pipe or a broken link.
    NotAFile(Message),
    /// It is one piece of a zip that was split into several files.
    SplitZip(Message),
    /// It cannot be read, so nobody can tell what it holds.
    Unreadable(Message),
}

/// Names that systems and tools leave beside data.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX" || name.contains(PARTIAL_MARK)
}

/// `train2` before `train10`.
pub fn natural_order(a: &Path, b: &Path) -> Ordering {
    natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
}
