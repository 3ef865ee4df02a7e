//! Which samples are wanted.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::path::Path;

use super::columns::DOUBTFUL_TAG;
use super::marks::MarkKind;
use super::snapshot::Dataset;
use crate::model::{
    ColumnName, Condition, FindingKind, GlobPattern, Label, Result, SampleId, SampleSet, Split, Test, Value,
};

/// One test on one column.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// The column whose values are tested.
    pub column: ColumnName,
    /// What is asked of them.
    pub test: Test,
}

impl Term {
    /// Keeps the samples that have this value.
    pub fn is(column: ColumnName, value: impl Into<Value<'static>>) -> Self {
        Self { column, test: Test::Is(value.into()) }
    }

    /// Keeps the samples whose number lies in `range`, such as `100.0..`.
    pub fn within(column: ColumnName, range: impl RangeBounds<f64>) -> Self {
        Self { column, test: Test::Within(range.start_bound().cloned(), range.end_bound().cloned()) }
    }

    /// Keeps a class, and the lines of text that hold its character.
    pub fn class(label: Label) -> Self {
        Self::is(ColumnName::LABEL, label)
    }

    /// Keeps a split.
    pub fn split(split: Split) -> Self {
        Self::is(ColumnName::SPLIT, split.name())
    }

    /// Keeps the part that has this path.
    pub fn part(path: &Path) -> Self {
        Self::is(ColumnName::PATH, path.to_owned())
    }

    /// Keeps files by name, or by the end of their path if the pattern has a `/`.
    pub fn files(pattern: &str) -> Result<Self> {
        Ok(Self { column: ColumnName::PATH, test: Test::Matches(GlobPattern::new(pattern)?) })
    }

    /// Keeps a writer, whatever the case of the name's letters.
    pub fn writer(name: &str) -> Self {
        Self { column: ColumnName::WRITER, test: Test::IsInAnyCase(name.to_owned()) }
    }

    /// Keeps what one kind of finding is about.
    pub fn finding(kind: FindingKind) -> Self {
        Self::is(ColumnName::FINDING, kind.name())
    }

    /// Keeps the samples that damage may have touched.
    pub fn doubtful() -> Self {
        Self::is(ColumnName::FINDING, DOUBTFUL_TAG)
    }

    /// Keeps the samples that have one kind of mark.
    pub fn mark(kind: MarkKind) -> Self {
        Self::is(ColumnName::MARK, kind.name())
    }

    /// The value that it asks for, if it asks `column` for exactly one.
    pub fn value_for(&self, column: &ColumnName) -> Option<&Value<'static>> {
        match &self.test {
            Test::Is(value) if self.column == *column => Some(value),
            _ => None,
        }
    }

    /// The label, for a term that [keeps a class](Self::class).
    pub fn as_class(&self) -> Option<&Label> {
        self.value_for(&ColumnName::LABEL)?.as_label()
    }

    /// The path, for a term that [keeps a part](Self::part).
    pub fn as_part(&self) -> Option<&Path> {
        self.value_for(&ColumnName::PATH)?.as_path()
    }
}

/// Terms on one column widen the choice, as in "安 or 完". Terms on different columns narrow it, and
/// so does each [`Term::within`]. With no term, everything passes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// In the order the user gave them, which does not change the result.
    pub terms: Vec<Term>,
}

impl Filter {
    /// A filter of these terms.
    pub fn new(terms: impl IntoIterator<Item = Term>) -> Self {
        Self { terms: terms.into_iter().collect() }
    }

    /// The classes that its terms name.
    pub fn classes(&self) -> impl Iterator<Item = &Label> {
        self.terms.iter().filter_map(Term::as_class)
    }

    /// Whether any term tests this column.
    pub fn uses(&self, column: &ColumnName) -> bool {
        self.terms.iter().any(|term| term.column == *column)
    }

    /// The same filter without the terms on one column.
    pub fn without(&self, column: &ColumnName) -> Self {
        Self::new(self.terms.iter().filter(|term| term.column != *column).cloned())
    }

    /// The images that pass. Refuses a term on a column that the dataset lacks.
    pub fn samples(&self, dataset: &Dataset) -> Result<SampleSet> {
        Ok(dataset.samples_among(&self.entries(dataset)?))
    }

    /// As [`samples`](Self::samples), with the other records and the damage that pass too.
    pub fn entries(&self, dataset: &Dataset) -> Result<SampleSet> {
        let mut conditions: BTreeMap<&ColumnName, Condition> = BTreeMap::new();
        for term in &self.terms {
            conditions.entry(&term.column).or_default().add(&term.test);
        }
        let mut entries = SampleSet::from(dataset.entries());
        for (name, condition) in conditions {
            entries = dataset.column(name)?.select(&condition, &entries);
        }
        Ok(entries)
    }
}

impl Dataset {
    /// The samples of one class, or the lines that hold it, in file order.
    pub fn samples_of(&self, class: &Label) -> Vec<SampleId> {
        let filter = Filter::new([Term::class(class.clone())]);
        filter.samples(self).expect("every dataset has a label column").to_vec()
    }
}
