//! What is drawn over the window, and takes the keys until it is closed.

mod export;
mod form_controls;
mod help;
mod parts;
mod prompt;
mod reading;
mod sheet;

pub use export::ExportDialog;
pub use prompt::{Prompt, PromptAnswer, PromptEvent, Question};
pub use reading::ReadingSheet;
pub use sheet::{Sheet, SheetAnswer};
