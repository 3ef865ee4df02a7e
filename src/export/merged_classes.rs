//! The classes as an export has them. The number 7 and the character “7” are two labels of a
//! dataset, but they get one id, so a holdout or a limit must treat them as one class.

use std::collections::BTreeMap;

use super::numbering::Numbering;
use crate::dataset::Dataset;
use crate::model::{ClassId, SampleId};

pub struct MergedClasses<'a> {
    dataset: &'a Dataset,
    /// For each of the dataset's labels, the first one that is written with the same ids.
    first_alike: Vec<ClassId>,
}

impl<'a> MergedClasses<'a> {
    pub fn new(dataset: &'a Dataset, numbering: &Numbering) -> Self {
        let mut first_with_ids = BTreeMap::new();
        let mut first_alike = Vec::new();
        for class in (0..dataset.labels().len()).map(ClassId::from_index) {
            let first = first_with_ids.entry(numbering.ids_of_class(class)).or_insert(class);
            first_alike.push(*first);
        }
        Self { dataset, first_alike }
    }

    pub fn class(&self, id: SampleId) -> ClassId {
        self.first_alike[self.dataset.class(id).index()]
    }

    /// The samples of each class, in the order they were given.
    pub fn group(&self, ids: &[SampleId]) -> BTreeMap<ClassId, Vec<SampleId>> {
        let mut groups: BTreeMap<ClassId, Vec<SampleId>> = BTreeMap::new();
        for &id in ids {
            groups.entry(self.class(id)).or_default().push(id);
        }
        groups
    }
}
