//! Opens handwriting datasets in place: CASIA-HWDB, MNIST-style IDX, SINGA binfile and more.
//!
//! ```
//! use glyphscope::{Dataset, OpenOptions, Progress, demo};
//!
//! let cache = tempfile::tempdir()?;
//! let paths = [demo::prepare(cache.path())?];
//! let options = OpenOptions { cache: cache.path().into(), rescan: false, class_names: None };
//! let dataset = Dataset::open(&paths, &options, &Progress::default())?;
//!
//! let first = dataset.samples().next().unwrap();
//! assert_eq!(dataset.label(first).to_string(), "安");
//! assert_eq!(dataset.image(first)?.channels, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `docs/architecture.md` explains how the modules fit together.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod check;
pub mod cli;
mod dataset;
pub mod demo;
mod error;
mod export;
mod file_name;
mod finding;
mod format;
mod gbk;
pub mod gui;
mod image;
mod label;
mod limits;
mod message;
mod ordered;
mod pen;
mod platform;
mod progress;
mod report;
mod sample;
mod save;
pub mod similar;
mod source;
mod split;

pub use dataset::{Dataset, OpenOptions};
pub use error::{Error, Result};
pub use finding::{Finding, FindingKind};
pub use image::Image;
pub use label::Label;
pub use message::Message;
pub use platform::Folders;
pub use progress::Progress;
pub use sample::{ClassId, SampleId};
pub use split::Split;
