//! Opens handwriting datasets in place: CASIA-HWDB, MNIST-style IDX, SINGA binfile and more.
//!
//! Open a [`Dataset`], choose samples with a [`Filter`], and read each one's image, label, path,
//! split and writer. [`check`] finds damage and copies, [`similar`] ranks suspect labels, and
//! [`export`] writes a subset to train on. The command line and the window do it in the same way.
//!
//! ```
//! use glyphscope::{Dataset, Filter, Label, OpenOptions, Progress, Split, Term, demo};
//!
//! let cache = tempfile::tempdir()?;
//! let paths = [demo::prepare(cache.path())?];
//! let options = OpenOptions { cache: cache.path().into(), ..OpenOptions::default() };
//! let dataset = Dataset::open(&paths, &options, &Progress::default())?;
//!
//! let filter = Filter::new([Term::class(Label::Character('安')), Term::split(Split::Test)]);
//! let first = filter.samples(&dataset)?.first().unwrap();
//! assert_eq!(dataset.label(first).to_string(), "安");
//! assert_eq!(dataset.writer(first).as_deref(), Some("synthetic-31"));
//! assert_eq!(dataset.image(first)?.channels, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The window is the default feature `gui`. Without it, the crate needs no graphics libraries.
//! `docs/architecture.md` explains how the modules fit together.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Some of the crate's own helpers serve only the window.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

pub mod check;
pub mod cli;
mod dataset;
pub mod demo;
pub mod export;
mod format;
#[cfg(feature = "gui")]
pub mod gui;
mod model;
pub mod similar;
mod source;
mod system;

pub use dataset::{
    Census, Change, ClassCount, Dataset, Direction, Filter, Mark, MarkKind, Marks, NamedClasses, OpenOptions,
    Part, PartSet, PassedOver, Review, Revision, Revisions, Sort, Term,
};
pub use format::{
    Details, GivenShape, LabelChoices, LabelKind, NumberedClasses, Orientation, Place, ReadingOptions,
    pattern_for_piece,
};
pub use model::{
    ClassId, Column, ColumnName, ColumnType, Condition, Decision, EntryKind, Error, Finding, FindingKind,
    FnColumn, GlobPattern, Image, Label, Message, OptionName, PartId, Resample, Result, SampleId,
    SampleRange, SampleSet, Split, Test, Topic, Value, Wording,
};
pub use source::TextEncoding;
pub use system::{Folders, Progress};
