//! Formats that keep all images in one array and their labels in another: IDX and NumPy.

mod arrangement;
mod chosen;
mod class_files;
mod file;
mod gather;
mod guesses;
mod header;
mod image_shape;
mod interleaved;
mod known_sets;
mod labels;
mod names;
mod pair;
mod pairing;
mod reader;
mod sets;
mod shift;
mod syntax;
mod text_labels;
mod version_1;
mod zero_tail;

use std::sync::Arc;

pub use header::{ArrayHeader, Contents};
pub use known_sets::by_set_name as names_of_known_set;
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

    fn partner_names(&self, name: &str) -> Vec<String> {
        (self.partner_names)(name)
    }

    fn recognise(&self, input: &mut Input) -> bool {
        (self.read_header)(input).is_some()
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        sets::open(self, files, opening);
    }
}
