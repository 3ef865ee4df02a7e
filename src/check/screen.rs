//! Decides whether one sample's pixels are fit to use. Checks and exports share this rule.

use super::locate::finding_about;
use super::zeroed;
use crate::dataset::Dataset;
use crate::model::{Finding, FindingKind, Image, Message, SampleId};

/// Pixels that cannot be trusted.
#[derive(Debug)]
pub struct DamagedPixels {
    /// What is wrong with them. It is boxed to keep the usual, sound result small.
    pub finding: Box<Finding>,
    /// The pixels, unless they could not be decoded at all.
    pub image: Option<Image>,
}

/// Passes a sample's pixels on if they are sound. `decoded` holds them, or why there are none.
pub fn screen_pixels(
    dataset: &Dataset,
    id: SampleId,
    decoded: Result<Image, Message>,
) -> Result<Image, DamagedPixels> {
    let image = match decoded {
        Ok(image) => image,
        Err(cause) => {
            let finding = finding_about(dataset, id, FindingKind::Unreadable, cause);
            return Err(DamagedPixels { finding: Box::new(finding), image: None });
        }
    };
    match zeroed::find(dataset, id, &image) {
        Some(finding) => Err(DamagedPixels { finding: Box::new(finding), image: Some(image) }),
        None => Ok(image),
    }
}
