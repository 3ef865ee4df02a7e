//! Image files, with their labels in a list, in text files, in their paths or in their folders' names.
//!
//! [`collection`] holds the pictures while [`sources`] asks each source of labels in turn. Then
//! [`parts`] makes a part of each folder.

mod beside_data;
mod collection;
mod folders;
mod labels;
mod list;
mod offers;
mod own_export;
mod parts;
mod pattern;
mod plots;
mod reader;
mod sources;
mod text_files;

use std::sync::Arc;

use super::encoded;
use super::opener::{Format, Opening};
use crate::source::{Input, Source};
pub use offers::pattern_for_piece;
pub use plots::is_folder_for_illustrations;

pub struct Images;

impl Format for Images {
    fn name(&self) -> &'static str {
        parts::FORMAT_NAME
    }

    fn is_named(&self, name: &str) -> bool {
        encoded::is_named(name)
    }

    fn is_one_picture(&self) -> bool {
        true
    }

    fn recognise(&self, input: &mut Input) -> bool {
        encoded::has_signature(input.bytes(0, 32))
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        if let Err(refusal) = sources::open(files, opening) {
            opening.refusal = Some(refusal);
        }
    }
}
