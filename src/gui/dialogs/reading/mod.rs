//! The reading sheet: what was found in the files and decided about them, and the controls that change it.

mod account;
mod dialog;
mod example_path;
mod form;
mod passed_over;
mod preview;
mod rows;
mod trial;

pub use dialog::ReadingSheet;
