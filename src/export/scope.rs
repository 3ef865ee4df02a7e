//! The samples that an export starts from.

use super::filter_arguments::filter_arguments;
use crate::dataset::{Dataset, Filter, MarkKind};
use crate::model::{Label, Result, SampleSet};

/// The samples that an export starts from. Rejections and new labels come from the dataset's
/// [marks](Dataset::marks).
#[derive(Clone)]
pub struct Scope {
    pub(super) dataset: Dataset,
    pub(super) samples: SampleSet,
    /// The classes that the filter names; none means all.
    pub(super) classes: Vec<Label>,
    filter_arguments: Option<Vec<String>>,
}

impl Scope {
    /// The samples that pass a filter. Refuses a term on a column that the dataset lacks.
    pub fn filtered(dataset: &Dataset, filter: &Filter) -> Result<Self> {
        Ok(Self {
            dataset: dataset.clone(),
            samples: filter.samples(dataset)?,
            classes: filter.classes().cloned().collect(),
            filter_arguments: filter_arguments(dataset, filter),
        })
    }

    /// Samples that were picked by hand. Entries that are no images are passed over.
    pub fn picked(dataset: &Dataset, samples: SampleSet) -> Self {
        let samples = dataset.samples_among(&samples);
        Self { dataset: dataset.clone(), samples, classes: Vec::new(), filter_arguments: None }
    }

    /// The dataset that the samples are in.
    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// The flags that choose these samples. `None` if they were picked by hand, or if the filter has
    /// a term that no flag expresses.
    pub fn filter_arguments(&self) -> Option<&[String]> {
        self.filter_arguments.as_deref()
    }

    /// Whether the dataset has marks that an export heeds: rejections or new labels.
    pub fn has_review(&self) -> bool {
        let marks = self.dataset.marks();
        marks.count(MarkKind::Rejected) + marks.count(MarkKind::Relabelled) > 0
    }
}
