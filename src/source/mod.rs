//! Paths, folders, zips, compressed streams and URLs become named bytes.
//! Nothing here knows what a sample is.

mod codec;
mod disk;
mod download;
mod fault;
mod input;
mod listed;
mod listing;
mod named;
mod packed;
mod runs;
mod scratch;
mod storage;
mod text_encoding;
mod unpack;
pub mod zip;

pub use codec::Codec;
pub use download::{Download, Fetched, as_url};
pub use fault::Fault;
pub use input::Input;
pub use listed::{Listed, Skip, natural_order};
pub use listing::Listing;
pub use named::Source;
pub use text_encoding::{TextEncoding, decode_text};
