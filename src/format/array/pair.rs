//! An image array, and what has been found out about its labels.

use std::sync::Arc;

use super::arrangement::{arrange, has_image_shape};
use super::file::ArrayFile;
use super::header::ArrayHeader;
use crate::format::given_shape::GivenShape;
use crate::model::{Label, Message};
use crate::source::Source;

pub struct Pair<'a> {
    pub images: &'a ArrayFile,
    /// The files of its set, itself among them.
    pub set: &'a [ArrayFile],
    pub labels: Labels,
    /// How the labels were guessed, if they were.
    pub note: Option<Message>,
}

#[derive(Clone)]
pub enum Labels {
    None,
    /// The header's first dimension counts the labels.
    Array(Arc<Source>, ArrayHeader),
    /// The rows of a text file.
    Listed(Arc<Source>, Arc<[Label]>),
    /// Every image has this one.
    Class(Label),
}

impl Labels {
    /// The array `labels`, turned if it has a column for each image, as in 1 × 100 or 10 × 100.
    pub fn from_array(labels: &ArrayFile, images: &ArrayFile) -> Self {
        let turned = labels.header.with_records_last();
        let is_turned = !images.can_count(&labels.header) && images.can_count(&turned);
        Self::Array(labels.source.clone(), if is_turned { turned } else { labels.header.clone() })
    }

    pub fn file(&self) -> Option<&Arc<Source>> {
        match self {
            Self::Array(file, _) | Self::Listed(file, _) => Some(file),
            Self::None | Self::Class(_) => None,
        }
    }

    pub fn count(&self) -> Option<u64> {
        match self {
            Self::Array(_, header) => Some(header.record_count()),
            Self::Listed(_, labels) => Some(labels.len() as u64),
            Self::None | Self::Class(_) => None,
        }
    }
}

impl Pair<'_> {
    pub fn has_labels(&self) -> bool {
        !matches!(self.labels, Labels::None)
    }

    /// The header of the images, with the first dimension counting them.
    pub fn arranged(&self, given: Option<GivenShape>) -> ArrayHeader {
        if self.images.is_always_data {
            return self.images.header.clone();
        }
        arrange(&self.images.header, self.labels.count(), given)
    }

    /// Whether its shape suits images.
    pub fn has_image_shape(&self, given: Option<GivenShape>) -> bool {
        let header = self.arranged(given);
        has_image_shape(&header)
            || given.is_some_and(|given| given.shape.values() as u64 == header.values_per_record())
    }
}
