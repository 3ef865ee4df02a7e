//! Review marks, in memory and on disk. `docs/review.md` describes the file.
//!
//! Each window appends to a file of its own and reads everyone's. So no window can erase another's
//! marks, and no file is ever rewritten.

mod journal;
mod line;
mod load;
mod marks;

pub use journal::Journal;
pub use load::Review;
pub use marks::{Change, Mark, MarkKind, Marks};
