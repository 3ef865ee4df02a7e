//! What an export holds: which samples, in which split, with which ids. It is all that a sink sees.

use std::collections::{BTreeMap, BTreeSet};

use super::numbering::Numbering;
use super::options::Options;
use super::scope::Scope;
use super::selection::SampleSelection;
use super::splits::SplitAssignment;
use crate::dataset::Dataset;
use crate::model::{ClassId, Label, SampleId, Split};

/// How many samples each class has, for the classes that have any.
type SamplesPerClass = BTreeMap<ClassId, u32>;

pub struct ExportContents {
    pub dataset: Dataset,
    pub options: Options,
    /// In file order at first, and in the order they are written once the plan is made.
    pub ids: Vec<SampleId>,
    pub numbering: Numbering,
    /// Whether any sample has a label. If none has, no labels are written.
    pub has_labels: bool,
    /// For each split that gets samples.
    pub counts: BTreeMap<Option<Split>, SamplesPerClass>,
    /// The label ids that a loader expects in every split, whether or not they have samples there.
    pub expected_ids: BTreeSet<i64>,
    splits: SplitAssignment,
}

impl ExportContents {
    pub fn new(scope: &Scope, options: &Options, selection: SampleSelection) -> Self {
        let mut contents = Self {
            dataset: scope.dataset.clone(),
            options: options.clone(),
            ids: selection.ids,
            numbering: selection.numbering,
            has_labels: selection.has_labels,
            counts: BTreeMap::new(),
            expected_ids: BTreeSet::new(),
            splits: selection.splits,
        };
        contents.counts = contents.count_samples();
        contents.expected_ids = contents.find_expected_ids(scope);
        contents
    }

    fn count_samples(&self) -> BTreeMap<Option<Split>, SamplesPerClass> {
        // With millions of samples, counting in a list is much faster than in a map.
        let mut lists: BTreeMap<Option<Split>, Vec<u32>> = BTreeMap::new();
        for &id in &self.ids {
            let list = lists.entry(self.split(id)).or_insert_with(|| vec![0; self.dataset.labels().len()]);
            list[self.dataset.class(id).index()] += 1;
        }
        let mut counts = BTreeMap::new();
        for (split, list) in lists {
            let per_class = (0..).map(ClassId::new).zip(list);
            counts.insert(split, per_class.filter(|&(_, count)| count > 0).collect());
        }
        counts
    }

    /// Splits that are exported one at a time must agree, so a class counts even if it is not
    /// among these samples. A few samples picked by hand are no such split.
    fn find_expected_ids(&self, scope: &Scope) -> BTreeSet<i64> {
        let mut ids: BTreeSet<i64> =
            self.classes().into_iter().filter_map(|class| self.id_of_class(class)).collect();
        let is_picked_by_hand = scope.filter_arguments().is_none();
        if is_picked_by_hand || !self.has_labels || self.dataset.classes().has_lines() {
            return ids;
        }
        let keeps_every_class = scope.classes.is_empty();
        let labels = if keeps_every_class { self.dataset.labels() } else { &scope.classes };
        for label in labels {
            ids.extend(self.numbering.ids_of_label(label).unwrap_or_default());
        }
        if keeps_every_class && self.options.labels.is_some() {
            ids.extend(self.numbering.listed_ids());
        }
        ids
    }

    /// The split that a sample is written to.
    pub fn split(&self, id: SampleId) -> Option<Split> {
        self.splits.split(&self.dataset, id)
    }

    /// How many samples each split gets.
    pub fn split_sizes(&self) -> BTreeMap<Option<Split>, usize> {
        let total = |per_class: &SamplesPerClass| per_class.values().map(|&count| count as usize).sum();
        self.counts.iter().map(|(&split, per_class)| (split, total(per_class))).collect()
    }

    /// A sample's label ids: one for a class, one for each character of a line, or none.
    pub fn label_ids(&self, id: SampleId) -> &[i64] {
        self.numbering.ids_of_class(self.dataset.class(id)).unwrap_or_default()
    }

    /// The label id of a sample's class; `None` for a line of text or no label.
    pub fn label_id(&self, id: SampleId) -> Option<i64> {
        self.id_of_class(self.dataset.class(id))
    }

    /// The label id of a class; `None` for a line of text or no label.
    pub fn id_of_class(&self, class: ClassId) -> Option<i64> {
        if !self.dataset.label_of_class(class).is_class() {
            return None;
        }
        self.numbering.ids_of_class(class)?.first().copied()
    }

    /// The distinct labels that are written.
    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.classes().into_iter().map(|class| self.dataset.label_of_class(class))
    }

    /// How many different label ids are written.
    pub fn label_id_count(&self) -> usize {
        let mut ids: BTreeSet<i64> = BTreeSet::new();
        for class in self.classes() {
            ids.extend(self.numbering.ids_of_class(class).unwrap_or_default());
        }
        ids.len()
    }

    fn classes(&self) -> BTreeSet<ClassId> {
        self.counts.values().flat_map(|per_class| per_class.keys().copied()).collect()
    }
}
