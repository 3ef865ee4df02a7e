//! What several formats require of the samples. Each sink picks those that apply to it.

use crate::export::contents::ExportContents;
use crate::model::{Label, OptionName, Result, refuse};

pub fn require_no_transcripts(contents: &ExportContents) -> Result<()> {
    if contents.labels().any(|label| matches!(label, Label::Line(_))) {
        refuse!(
            "This format holds one class for each image, and no transcript. Use {0} or {1}.",
            OptionName::ToTfrecord,
            OptionName::ToPng
        );
    }
    Ok(())
}

/// Every image must have the size and the channels of the first.
pub fn require_one_shape(contents: &ExportContents) -> Result<()> {
    let first_size = contents.image_size(contents.ids[0]);
    let first_channels = contents.channels(contents.ids[0]);
    for &id in &contents.ids {
        let size = contents.image_size(id);
        if size != first_size {
            refuse!(
                "This format needs one size, but there are images of {0} × {1} and of {2} × {3}. Give {4}, such as {4} 64.",
                first_size.width,
                first_size.height,
                size.width,
                size.height,
                OptionName::Size
            );
        }
        if contents.channels(id) != first_channels {
            refuse!(
                "This format needs the same channels in every image. {0} gives them one.",
                OptionName::Grey
            );
        }
    }
    Ok(())
}
