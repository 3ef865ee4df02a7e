//! A sink for each output format.
//!
//! To add a format, implement `Sink` in a new file, add a variant to `Target`, and add a line to `SINKS`.

mod arrays;
mod files;
mod gnt;
mod idx;
mod interface;
mod list;
mod npz;
mod png;
mod requirements;
mod tfrecord;

pub use interface::{FormatOption, FormatOptions, SampleEncoder, SampleToEncode, WriteOrder};
pub use list::SINKS;
