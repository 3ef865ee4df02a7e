//! Review marks on disk. `docs/review.md` describes the file.
//!
//! Each window appends to a file of its own and reads everyone's. So no window can erase another's
//! marks, and no file is ever rewritten.

mod claim;
mod encode;
mod file;
mod follow;
mod identity;
mod journal;
mod load;
mod lookup;
mod new_labels;
mod open_parts;
mod other_folders;
mod placing;
mod version_1;
mod version_1_folders;

pub use journal::Journal;
pub use load::Review;
