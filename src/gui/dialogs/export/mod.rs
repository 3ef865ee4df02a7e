//! The export dialog: the choices, what they will write, and then what was written.

mod dialog;
mod folder;
mod form;
mod lost_marks;
mod preview;
mod result;

pub use dialog::ExportDialog;
