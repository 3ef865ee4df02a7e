//! Chooses the samples that are held out of training. Exact copies never end up on both sides.

mod by_class;
mod by_writer;
mod copies;
mod outcome;

pub use by_class::hold_out_by_class;
pub use by_writer::hold_out_by_writer;
pub use copies::{Copies, find_copies};
