//! The columns that every dataset has, and finding a column by its name.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::marks::MarkKind;
use super::part::Part;
use super::snapshot::Dataset;
use crate::model::{
    Column, ColumnName, ColumnType, Condition, Entry, Finding, FindingKind, FnColumn, Result, SampleId,
    SampleRange, SampleSet, TagColumn, Value, refuse, some_of,
};

/// The tag that doubtful samples have in the `finding` column.
pub const DOUBTFUL_TAG: &str = "doubtful";

/// Makes a column. It runs only when that column is asked for.
type Producer = fn(ColumnName, &Dataset) -> Arc<dyn Column>;

const BUILT_IN: [(ColumnName, Producer); 13] = [
    (ColumnName::PATH, |_, dataset| Arc::new(Paths(dataset.clone()))),
    (ColumnName::RECORD, |name, dataset| {
        integers(name, dataset, |dataset, id| dataset.place(id).record.into())
    }),
    (ColumnName::OFFSET, |name, dataset| {
        integers(name, dataset, |dataset, id| dataset.place(id).offset.map(u64::cast_signed).into())
    }),
    (ColumnName::LABEL, |_, dataset| Arc::new(Labels(dataset.clone()))),
    (ColumnName::WIDTH, |name, dataset| {
        integers(name, dataset, |dataset, id| sample(dataset, id).map(|entry| entry.width).into())
    }),
    (ColumnName::HEIGHT, |name, dataset| {
        integers(name, dataset, |dataset, id| sample(dataset, id).map(|entry| entry.height).into())
    }),
    (ColumnName::AREA, |name, dataset| {
        integers(name, dataset, |dataset, id| {
            let entry = dataset.entry(id);
            (u32::from(entry.width) * u32::from(entry.height)).into()
        })
    }),
    (ColumnName::SIZE, |name, dataset| {
        integers(name, dataset, |dataset, id| {
            let entry = dataset.entry(id);
            if entry.is_sample() { Value::Missing } else { entry.length.into() }
        })
    }),
    (ColumnName::SPLIT, |name, dataset| ByPart::column(name, ColumnType::Text, dataset)),
    (ColumnName::WRITER, |name, dataset| ByPart::column(name, ColumnType::Text, dataset)),
    (ColumnName::DOUBTFUL, |name, dataset| {
        let value: fn(&Dataset, SampleId) -> Value = |dataset, id| dataset.is_doubtful(id).into();
        Arc::new(FnColumn::new(name, ColumnType::Flag, dataset.clone(), value))
    }),
    (ColumnName::MARK, |name, dataset| {
        let tags = MarkKind::ALL.map(|kind| (kind.name(), dataset.marks().of_kind(kind)));
        Arc::new(TagColumn::new(name, tags.into()))
    }),
    (ColumnName::FINDING, |_, dataset| dataset.finding_column(BTreeMap::new(), SampleSet::new())),
];

fn integers(name: ColumnName, dataset: &Dataset, value: fn(&Dataset, SampleId) -> Value) -> Arc<dyn Column> {
    Arc::new(FnColumn::new(name, ColumnType::Integer, dataset.clone(), value))
}

fn sample(dataset: &Dataset, id: SampleId) -> Option<&Entry> {
    Some(dataset.entry(id)).filter(|entry| entry.is_sample())
}

impl Dataset {
    /// The column of this name: one that was added, one that every dataset has, or one that a format
    /// gives. Refuses any other name.
    pub fn column(&self, name: &ColumnName) -> Result<Arc<dyn Column>> {
        if let Some(added) = self.added_columns.iter().find(|column| column.name() == *name) {
            return Ok(added.clone());
        }
        if let Some((name, produce)) = BUILT_IN.into_iter().find(|(built_in, _)| built_in == name) {
            return Ok(produce(name, self));
        }
        if let Some(of_format) = self.parts().iter().find_map(|part| part.column(name)) {
            return Ok(ByPart::column(name.clone(), of_format.value_type, self));
        }
        refuse!("There is no column named {0}. These exist: {1}", name.as_str(), some_of(self.column_names()))
    }

    /// The names that [`column`](Self::column) accepts.
    pub fn column_names(&self) -> BTreeSet<ColumnName> {
        let built_in = BUILT_IN.into_iter().map(|(name, _)| name);
        let of_formats = self.parts().iter().flat_map(|part| &part.columns).map(|column| column.name.clone());
        let added = self.added_columns.iter().map(|column| column.name());
        built_in.chain(of_formats).chain(added).collect()
    }

    /// The columns that came with the data, such as those of a label list. The writer is not among them.
    pub fn loaded_column_names(&self) -> BTreeSet<ColumnName> {
        let names = self.parts().iter().flat_map(|part| &part.columns).map(|column| &column.name);
        names.filter(|name| **name != ColumnName::WRITER).cloned().collect()
    }

    /// Who wrote a sample, where the `writer` column says so.
    pub fn writer(&self, id: SampleId) -> Option<Cow<'_, str>> {
        let value = match self.added_columns.iter().find(|column| column.name() == ColumnName::WRITER) {
            Some(added) => added.value(id),
            None => self.part_of(id).column(&ColumnName::WRITER)?.value(self.entry(id).record),
        };
        match value {
            Value::Missing => None,
            Value::Text(name) => Some(name),
            other => Some(other.to_string().into()),
        }
    }

    /// The `finding` column, from what indexing found and from what a check adds to it.
    pub(crate) fn finding_column(
        &self,
        mut by_kind: BTreeMap<FindingKind, SampleSet>,
        mut doubtful: SampleSet,
    ) -> Arc<dyn Column> {
        for finding in self.findings() {
            by_kind.entry(finding.kind).or_default().insert_range(self.entries_concerned(finding));
        }
        doubtful |= self.doubtful();
        let kinds = by_kind.into_iter().map(|(kind, samples)| (kind.name(), samples));
        Arc::new(TagColumn::new(ColumnName::FINDING, kinds.chain([(DOUBTFUL_TAG, doubtful)]).collect()))
    }

    /// A finding about a whole part stands for all its entries.
    fn entries_concerned(&self, finding: &Finding) -> SampleRange {
        match (finding.sample, finding.part) {
            (Some(id), _) => SampleRange::new(id.get()..id.get() + 1),
            (None, Some(part)) => self.part(part).entries(),
            (None, None) => SampleRange::default(),
        }
    }
}

/// Tests and ranks each distinct label once, and not each sample's.
struct Labels(Dataset);

impl Column for Labels {
    fn name(&self) -> ColumnName {
        ColumnName::LABEL
    }

    fn value_type(&self) -> ColumnType {
        ColumnType::Label
    }

    fn value(&self, id: SampleId) -> Value<'_> {
        self.0.label(id).into()
    }

    fn select(&self, condition: &Condition, among: &SampleSet) -> SampleSet {
        let dataset = &self.0;
        let is_wanted: Vec<bool> =
            dataset.labels().iter().map(|label| condition.passes(&label.into())).collect();
        // The stored classes lie side by side and are quick to scan. New labels are put right after.
        let mut selected = SampleSet::new();
        for (first, entries) in dataset.index.entries.chunks() {
            let wanted = (first..).zip(entries).filter(|(_, entry)| is_wanted[entry.stored_class().index()]);
            selected.extend(wanted.map(|(position, _)| SampleId::from_index(position)));
        }
        for (label, samples) in dataset.marks().new_labels() {
            if condition.passes(&label.into()) {
                selected |= samples;
            } else {
                selected -= samples;
            }
        }
        &selected & among
    }

    fn sort_keys(&self, ids: &[SampleId]) -> Vec<Option<u32>> {
        let values: Vec<Value> = self.0.labels().iter().map(Value::from).collect();
        let mut in_order: Vec<usize> =
            (0..values.len()).filter(|&class| !values[class].is_missing()).collect();
        in_order.sort_by_key(|&class| &values[class]);
        let mut rank_of_class = vec![None; values.len()];
        for (rank, class) in (0..).zip(in_order) {
            rank_of_class[class] = Some(rank);
        }
        ids.iter().map(|&id| rank_of_class[self.0.class(id).index()]).collect()
    }
}

/// The file of each sample. A sample in a folder of images also passes a test that its folder passes.
struct Paths(Dataset);

impl Column for Paths {
    fn name(&self) -> ColumnName {
        ColumnName::PATH
    }

    fn value_type(&self) -> ColumnType {
        ColumnType::Path
    }

    fn value(&self, id: SampleId) -> Value<'_> {
        self.0.path(id).into()
    }

    fn select(&self, condition: &Condition, among: &SampleSet) -> SampleSet {
        select_by_part(self, &self.0, condition, among, |part| {
            let is_one_file = matches!(part.reader().files(), [file] if file.path == part.path());
            let passes = condition.passes(&part.path().into());
            (passes || is_one_file).then_some(passes)
        })
    }
}

/// A column that each part has its own values for. Most parts have one value for all their records.
struct ByPart {
    name: ColumnName,
    value_type: ColumnType,
    dataset: Dataset,
}

impl ByPart {
    fn column(name: ColumnName, value_type: ColumnType, dataset: &Dataset) -> Arc<dyn Column> {
        Arc::new(Self { name, value_type, dataset: dataset.clone() })
    }

    fn shared_value<'a>(&self, part: &'a Part) -> Option<Value<'a>> {
        if self.name == ColumnName::SPLIT {
            return Some(part.split().map(|split| split.name()).into());
        }
        part.shared_value(&self.name)
    }
}

impl Column for ByPart {
    fn name(&self) -> ColumnName {
        self.name.clone()
    }

    fn value_type(&self) -> ColumnType {
        self.value_type
    }

    fn value(&self, id: SampleId) -> Value<'_> {
        let part = self.dataset.part_of(id);
        match part.column(&self.name) {
            Some(column) => column.value(self.dataset.entry(id).record),
            None => self.shared_value(part).into(),
        }
    }

    fn select(&self, condition: &Condition, among: &SampleSet) -> SampleSet {
        select_by_part(self, &self.dataset, condition, among, |part| {
            self.shared_value(part).map(|value| condition.passes(&value))
        })
    }

    fn counts(&self, among: &SampleSet) -> BTreeMap<Value<'_>, usize> {
        let mut counts = BTreeMap::new();
        for part in self.dataset.parts() {
            if let Some(value) = self.shared_value(part) {
                *counts.entry(value).or_default() += among.count_in(part.entries());
                continue;
            }
            for id in among.iter_in(part.entries()) {
                *counts.entry(self.value(id)).or_default() += 1;
            }
        }
        counts.retain(|value, count| *count > 0 && !value.is_missing());
        counts
    }
}

/// Takes or leaves a whole part where `whole_part_passes` can tell, and else tests each sample.
fn select_by_part(
    column: &dyn Column,
    dataset: &Dataset,
    condition: &Condition,
    among: &SampleSet,
    whole_part_passes: impl Fn(&Part) -> Option<bool>,
) -> SampleSet {
    let mut selected = SampleSet::new();
    for part in dataset.parts() {
        match whole_part_passes(part) {
            Some(true) => selected.insert_range(part.entries()),
            Some(false) => {}
            None => selected
                .extend(among.iter_in(part.entries()).filter(|&id| condition.passes(&column.value(id)))),
        }
    }
    &selected & among
}
