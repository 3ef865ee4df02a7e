//! The described samples, each with its class and its part in the ranking.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::dataset::Dataset;
use crate::model::{ClassId, SampleId, SampleRange};
use crate::similar::code::Code;
use crate::similar::describing::Descriptions;

/// An image and the class that it is said to show.
pub type ClassAndCode<'a> = (ClassId, &'a Code);

/// A table with a row for each readable sample, in file order. The codes are a list of their own, so
/// that they can be taken over from the descriptions without a copy.
pub struct LabelledCodes {
    pub samples: Vec<LabelledSample>,
    pub codes: Vec<Code>,
    /// Every class id is below this.
    pub class_count: usize,
}

pub struct LabelledSample {
    pub id: SampleId,
    /// `None` where the label names no class.
    pub class: Option<ClassId>,
    usage: Usage,
}

/// What the ranking does with a sample's label, if it has one.
#[derive(Clone, Copy, PartialEq)]
enum Usage {
    /// It is scored, and the sample shows what its class looks like.
    Example,
    /// It is only scored, because an earlier example has the same class and code.
    Repeat,
    /// Nothing, because the labels of the sample's whole part are in doubt.
    Distrusted,
}

impl LabelledSample {
    /// Whether it has a label that should get a score.
    pub fn is_to_be_scored(&self) -> bool {
        self.class.is_some() && self.usage != Usage::Distrusted
    }

    /// The class that it may stand as an example of.
    pub fn example_of(&self) -> Option<ClassId> {
        if self.usage == Usage::Example { self.class } else { None }
    }
}

impl LabelledCodes {
    pub fn new(dataset: &Dataset, descriptions: Descriptions) -> Self {
        let with_label = |&id: &SampleId| {
            let class = dataset.label(id).is_class().then(|| dataset.class(id));
            LabelledSample { id, class, usage: Usage::Example }
        };
        let samples = descriptions.samples().iter().map(with_label).collect();
        Self { samples, codes: descriptions.into_codes(), class_count: dataset.labels().len() }
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    pub fn row_of(&self, id: SampleId) -> Option<usize> {
        self.samples.binary_search_by_key(&id, |sample| sample.id).ok()
    }

    pub fn rows_of(&self, ids: SampleRange) -> Range<usize> {
        let first_row_from = |id| self.samples.partition_point(|sample| sample.id < id);
        first_row_from(ids.start)..first_row_from(ids.end)
    }

    /// The samples that may stand for their classes.
    pub fn examples(&self) -> impl Iterator<Item = ClassAndCode<'_>> {
        self.samples.iter().zip(&self.codes).filter_map(|(sample, code)| Some((sample.example_of()?, code)))
    }

    /// Keeps the labels of these samples out of the ranking.
    pub fn distrust(&mut self, ids: SampleRange) {
        for row in self.rows_of(ids) {
            self.samples[row].usage = Usage::Distrusted;
        }
    }

    /// Lets each image count once, or enough copies of a wrong label would bend its class towards them.
    pub fn mark_repeats(&mut self) {
        let mut seen = FxHashSet::with_capacity_and_hasher(self.len(), FxBuildHasher);
        for (sample, code) in self.samples.iter_mut().zip(&self.codes) {
            let Some(class) = sample.example_of() else { continue };
            let is_first = seen.insert((class, code));
            if !is_first {
                sample.usage = Usage::Repeat;
            }
        }
    }
}
