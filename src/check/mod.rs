//! Finds damage, blank images, copies and absurd sizes.
//!
//! The work comes in two steps. [`inspect`] reads every pixel once, and what it learns holds for as
//! long as the index does. [`Report::new`] then takes the labels into account, and is quick enough to
//! repeat whenever they change. [`run`] does both.

mod json;
mod locate;
mod pixel_facts;
mod report;
mod screen;
mod sizes;
#[cfg(test)]
mod tests;
mod twins;
mod warning;
mod zeroed;

pub use pixel_facts::{PixelFacts, inspect};
pub use report::Report;
pub use screen::{DamagedPixels, screen_pixels};
pub(crate) use twins::{TwinGroups, identical_among};

use crate::dataset::Dataset;
use crate::model::Result;
use crate::system::Progress;

/// Reads every pixel, and reports all that is wrong with `dataset` under its current labels.
pub fn run(dataset: &Dataset, progress: &Progress) -> Result<Report> {
    let facts = inspect(dataset, progress)?;
    Ok(Report::new(dataset, &facts))
}
