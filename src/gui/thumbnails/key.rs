//! What tells one thumbnail from another.

use crate::dataset::Revision;
use crate::gui::settings::Look;
use crate::model::{ClassId, SampleId};

/// Thumbnails are made at these sizes. No step is so large that drawing a little smaller aliases.
pub const SIDES: [u16; 15] = [16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048];

/// What a thumbnail shows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Sample(SampleId),
    /// The mean image of a class.
    Mean(ClassId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ThumbnailKey {
    pub subject: Subject,
    pub look: Look,
    /// The most pixels along the longer side; one of [`SIDES`].
    pub side: u16,
    /// For a mean, the labels that it is wanted for. A sample looks the same under any.
    pub labels: Option<Revision>,
}

/// The least of [`SIDES`] that is enough for `pixels`, or else the largest.
pub fn side_for(pixels: f32) -> u16 {
    SIDES.into_iter().find(|&side| f32::from(side) >= pixels).unwrap_or(SIDES[SIDES.len() - 1])
}
