//! Every finding about a dataset, in one list.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use roaring::RoaringBitmap;

use super::pixel_facts::PixelFacts;
use super::sizes;
use super::warning::{Cause, Warning};
use crate::dataset::Dataset;
use crate::model::{Column, Finding, FindingKind, PartId, SampleId, SampleSet};

/// Every finding about one snapshot of a dataset.
///
/// The list has the errors that indexing found, then those that the pixels showed, both in file order,
/// and last the warnings, by kind and then in file order.
pub struct Report {
    dataset: Dataset,
    damage: Arc<[Finding]>,
    warnings: Vec<Warning>,
    kinds: BTreeSet<FindingKind>,
}

impl Report {
    /// Adds to `facts` what depends on the dataset's current labels: which identical samples are
    /// duplicates, conflicts or leaks, and which sizes are odd. It reads no file.
    ///
    /// # Panics
    ///
    /// If `facts` do not [hold for](PixelFacts::holds_for) `dataset`.
    pub fn new(dataset: &Dataset, facts: &PixelFacts) -> Self {
        assert!(facts.holds_for(dataset), "the facts are about another dataset");
        let (mut warnings, odd_sizes) =
            rayon::join(|| facts.twins.warnings(dataset), || sizes::warnings(dataset));
        warnings.extend(odd_sizes);
        warnings.extend(facts.blanks.iter().map(|sample| Warning { sample, cause: Cause::Blank }));
        warnings.sort_unstable_by_key(Warning::sort_key);

        let mut kinds = dataset.finding_kinds().clone();
        kinds.extend(facts.damage.iter().map(|finding| finding.kind));
        kinds.extend(warnings.iter().map(Warning::kind));
        Self { dataset: dataset.clone(), damage: facts.damage.clone(), warnings, kinds }
    }

    /// Only what indexing found. It takes no time.
    pub fn of_index(dataset: &Dataset) -> Self {
        let kinds = dataset.finding_kinds().clone();
        Self { dataset: dataset.clone(), damage: Arc::default(), warnings: Vec::new(), kinds }
    }

    /// The snapshot that it is about.
    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// How many findings there are.
    pub fn len(&self) -> usize {
        self.error_count() + self.warnings.len()
    }

    /// Whether nothing was found.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn error_count(&self) -> usize {
        self.dataset.finding_count() + self.damage.len()
    }

    /// The finding at a position in the list, which must be less than [`len`](Self::len).
    pub fn finding(&self, position: usize) -> Finding {
        let (first_damage, first_warning) = (self.dataset.finding_count(), self.error_count());
        if position < first_damage {
            self.dataset.finding(position).clone()
        } else if position < first_warning {
            self.damage[position - first_damage].clone()
        } else {
            self.warnings[position - first_warning].to_finding(&self.dataset)
        }
    }

    /// Every finding, in the order of the list.
    pub fn findings(&self) -> impl Iterator<Item = Finding> + '_ {
        (0..self.len()).map(|position| self.finding(position))
    }

    /// The findings that are damage, and not only warnings.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.dataset.findings().chain(self.damage())
    }

    /// The errors that only the pixels showed, in file order. Each is about one sample.
    pub fn damage(&self) -> &[Finding] {
        &self.damage
    }

    /// The errors in one part.
    pub fn errors_in(&self, part: PartId) -> impl Iterator<Item = &Finding> {
        let start = self.damage.partition_point(|finding| finding.part < Some(part));
        let end = self.damage.partition_point(|finding| finding.part <= Some(part));
        self.dataset.findings_in(part).chain(&self.damage[start..end])
    }

    /// The findings about one sample or stretch of damage.
    pub fn about_sample(&self, id: SampleId) -> Vec<Finding> {
        let errors = self.errors_in(self.dataset.part_id(id));
        let mut findings: Vec<Finding> = errors.filter(|error| error.sample == Some(id)).cloned().collect();
        let warnings = self.kinds.iter().filter_map(|&kind| self.position_of_warning(kind, id));
        findings.extend(warnings.map(|position| self.finding(position)));
        findings
    }

    /// Where in the list a sample's warning of one kind is, if it has one.
    pub(crate) fn position_of_warning(&self, kind: FindingKind, id: SampleId) -> Option<usize> {
        let among_warnings = self.warnings.binary_search_by_key(&(kind, id), Warning::sort_key).ok()?;
        Some(self.error_count() + among_warnings)
    }

    /// The kinds of finding that the dataset's parts have. A file that did not open at all is no part.
    pub fn kinds(&self) -> BTreeSet<FindingKind> {
        self.kinds.clone()
    }

    /// For each kind, the positions of its findings in the list.
    pub fn by_kind(&self) -> BTreeMap<FindingKind, RoaringBitmap> {
        let kinds = self.errors().map(|error| error.kind).chain(self.warnings.iter().map(Warning::kind));
        let mut positions: BTreeMap<FindingKind, RoaringBitmap> = BTreeMap::new();
        for (position, kind) in (0..).zip(kinds) {
            positions.entry(kind).or_default().insert(position);
        }
        positions
    }

    /// The [`finding`](crate::ColumnName::FINDING) column, for [`Dataset::with_columns`]. Both of two
    /// identical samples have the finding, and a sample with damaged pixels counts as doubtful.
    pub fn column(&self) -> Arc<dyn Column> {
        let mut samples_by_kind: BTreeMap<FindingKind, SampleSet> = BTreeMap::new();
        let mut doubtful = SampleSet::new();
        for finding in self.damage() {
            samples_by_kind.entry(finding.kind).or_default().extend(finding.sample);
            doubtful.extend(finding.sample);
        }
        for warning in &self.warnings {
            let samples = samples_by_kind.entry(warning.kind()).or_default();
            samples.insert(warning.sample);
            samples.extend(warning.twin());
        }
        self.dataset.finding_column(samples_by_kind, doubtful)
    }
}
