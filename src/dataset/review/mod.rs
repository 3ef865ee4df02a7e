//! Review marks on disk. `docs/review.md` describes the file.
//!
//! Each window appends to a file of its own and reads everyone's. So no window can erase another's
//! marks, and no file is ever rewritten.

mod file;
mod identity;
mod journal;
mod load;

pub use journal::Journal;
pub use load::Review;
