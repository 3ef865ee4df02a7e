//! Formats that keep all images in one array and their labels in another: IDX and NumPy.

mod file;
mod header;
mod image_shape;
mod known_sets;
mod labels;
mod names;
mod pairing;
mod reader;
mod sets;
mod shift;
mod syntax;

use std::sync::Arc;

pub use header::ArrayHeader;
pub use names::{ArrayName, Role};
pub use syntax::ArrayFormat;

use super::opener::{Format, Opening};
use crate::source::{Input, Source};

impl Format for ArrayFormat {
    fn name(&self) -> &'static str {
        self.name
    }

    fn is_named(&self, name: &str) -> bool {
        (self.is_named)(name)
    }

    fn recognise(&self, input: &mut Input) -> bool {
        (self.read_header)(input).is_some()
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        sets::open(self, files, opening);
    }
}
