//! Writes samples in a format to train on.
//!
//! A [`Scope`] says which samples to start from, and [`Options`] what to make of them. From the two,
//! a [`Plan`] decides everything before a byte is written. [`run`] then reads the pixels and hands
//! them to the sink of the chosen [`Target`]. Only that sink knows the format.
//!
//! ```
//! use glyphscope::export::{self, Options, Scope, Target};
//! use glyphscope::{Dataset, Filter, Label, OpenOptions, Progress, Term, demo};
//!
//! let folder = tempfile::tempdir()?;
//! let progress = Progress::default();
//! let opening = OpenOptions { cache: folder.path().into(), ..OpenOptions::default() };
//! let dataset = Dataset::open(&[demo::prepare(folder.path())?], &opening, &progress)?;
//!
//! let scope = Scope::filtered(&dataset, &Filter::new([Term::class(Label::Character('安'))]))?;
//! let options = Options { to: Target::Npz, size: Some("32".parse()?), ..Options::default() };
//! let outcome = export::run(&scope, &options, &folder.path().join("out"), &progress)?;
//! assert_eq!(outcome.plan.class_count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arguments;
mod class_limit;
mod command_line;
mod contents;
mod filter_arguments;
mod holdout;
mod merged_classes;
mod numbering;
mod options;
mod partial_folder;
mod pixels;
mod plan;
mod random;
mod reason;
mod runner;
mod scope;
mod selection;
mod shortfall;
mod sink;
mod size;
mod splits;
mod summary;
#[cfg(test)]
mod tests;
mod validation;
mod write;

pub use command_line::command_line;
pub use options::{DEFAULT_SHARD_MEGABYTES, Fit, HoldoutBy, Options, Schema, Target};
pub use partial_folder::check_output_folder;
pub use plan::Plan;
pub use reason::Reason;
pub use runner::{Outcome, run};
pub use scope::Scope;
pub use size::Size;
