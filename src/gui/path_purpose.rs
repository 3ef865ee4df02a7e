//! What the user is asked to choose a path for.

use std::sync::Arc;

use super::language::t;
use crate::model::Image;

#[derive(Clone)]
pub enum PathPurpose {
    OpenFiles,
    OpenFolder,
    ClassNames,
    LabelList,
    LoadReview,
    SaveReview,
    SaveReport,
    SaveImage { image: Arc<Image>, file_name: String },
    ExportFolder,
    LabelMap,
}

impl PathPurpose {
    /// The title of the dialog that asks.
    pub fn title(&self) -> String {
        match self {
            Self::OpenFiles => t!("Open a file, folder, zip or URL"),
            Self::OpenFolder => t!("Open a folder"),
            Self::ClassNames => t!("Choose a class-name file"),
            Self::LabelList => t!("Choose a label list"),
            Self::LoadReview => t!("Load a review"),
            Self::SaveReview => t!("Save the review"),
            Self::SaveReport => t!("Save the report"),
            Self::SaveImage { .. } => t!("Save the image"),
            Self::ExportFolder => t!("Choose where to export"),
            Self::LabelMap => t!("Choose a label map"),
        }
    }

    /// The name to propose, if a file is to be saved.
    pub fn proposed_file_name(&self) -> Option<&str> {
        match self {
            Self::SaveReview => Some("review.jsonl"),
            Self::SaveReport => Some("report.json"),
            Self::SaveImage { file_name, .. } => Some(file_name),
            _ => None,
        }
    }
}
