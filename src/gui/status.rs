//! How far the window has come, for tests and benchmarks.

use std::io::Write;

/// What the latest frame showed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Status {
    /// Every file has been scanned.
    pub indexed: bool,
    /// The grid's rows are those of the filter.
    pub filtered: bool,
    /// Some tile has its thumbnail.
    pub thumbnails: bool,
    /// Every visible tile has its thumbnail.
    pub filled: bool,
}

impl Status {
    /// With `GLYPHSCOPE_TRACE` set, names on stderr what has been reached since `before`.
    pub(super) fn trace(self, before: Self) {
        if self == before || std::env::var_os("GLYPHSCOPE_TRACE").is_none() {
            return;
        }
        if self.indexed && !before.indexed {
            _ = writeln!(std::io::stderr(), "trace: indexed");
        }
        if self.thumbnails && !before.thumbnails {
            _ = writeln!(std::io::stderr(), "trace: thumbnails");
        }
    }
}
