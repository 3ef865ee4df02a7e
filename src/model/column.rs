//! Facts about samples, as named and typed columns.
//!
//! Filters, sorting, captions and the rows of `list` work on any [`Column`], so a new fact needs only
//! something that produces it. A column works out a value when it is asked for one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::id::SampleId;
use super::sample_set::SampleSet;
use super::value::Value;

/// The name of a column. The constants name those that Glyphscope makes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ColumnName(Cow<'static, str>);

impl ColumnName {
    /// The file that holds the sample.
    pub const PATH: Self = Self::fixed("path");
    /// The record's number in that file, from 0.
    pub const RECORD: Self = Self::fixed("record");
    /// Where the record starts, in the file's unpacked bytes.
    pub const OFFSET: Self = Self::fixed("offset");
    /// The label, with a review's new label in place of the stored one.
    pub const LABEL: Self = Self::fixed("label");
    /// In pixels.
    pub const WIDTH: Self = Self::fixed("width");
    /// In pixels.
    pub const HEIGHT: Self = Self::fixed("height");
    /// The width times the height.
    pub const AREA: Self = Self::fixed("area");
    /// The number of bytes, for a record that is no sample. `list` prints it under this name.
    pub const SIZE: Self = Self::fixed("size");
    /// `train`, `val` or `test`.
    pub const SPLIT: Self = Self::fixed("split");
    /// Who wrote the sample.
    pub const WRITER: Self = Self::fixed("writer");
    /// Whether indexing found that damage may have touched the sample.
    pub const DOUBTFUL: Self = Self::fixed("doubtful");
    /// `kept`, `rejected` or `relabelled`.
    pub const MARK: Self = Self::fixed("mark");
    /// The kinds of finding about the sample, and `doubtful`.
    pub const FINDING: Self = Self::fixed("finding");
    /// How unlike the rest of its class the sample is. A ranking adds it.
    pub const ODDNESS: Self = Self::fixed("oddness");
    /// How much better another class fits the sample. A ranking adds it.
    pub const SCORE: Self = Self::fixed("score");
    /// The other class that fits best. A ranking adds it.
    pub const SUGGESTION: Self = Self::fixed("suggestion");

    /// A name that is known when the program is written.
    pub const fn fixed(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// Whether Glyphscope makes a column of this name, so that one from a file must take another.
    pub(crate) fn is_reserved(&self) -> bool {
        let of_records = [Self::PATH, Self::RECORD, Self::OFFSET, Self::SIZE, Self::DOUBTFUL, Self::FINDING];
        let of_samples = [Self::LABEL, Self::WIDTH, Self::HEIGHT, Self::AREA, Self::SPLIT, Self::WRITER];
        let added = [Self::MARK, Self::ODDNESS, Self::SCORE, Self::SUGGESTION];
        let in_reports = ["key", "preview", "prediction", "confidence", "correct", "x", "y"];
        of_records.iter().chain(&of_samples).chain(&added).any(|name| name == self)
            || in_reports.contains(&self.as_str())
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for ColumnName {
    fn from(name: &str) -> Self {
        Self(name.to_owned().into())
    }
}

impl fmt::Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Which kind of [`Value`] a column holds, where it holds one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ColumnType {
    /// [`Value::Flag`].
    Flag,
    /// [`Value::Integer`].
    Integer,
    /// [`Value::Number`].
    Number,
    /// [`Value::Text`].
    Text,
    /// [`Value::Path`].
    Path,
    /// [`Value::Label`].
    Label,
}

/// One fact about every sample of a dataset.
///
/// Only the first three methods are needed. A column that knows how its values are stored can
/// answer the others faster than by looking at each sample.
pub trait Column: Send + Sync {
    /// The name that filters and reports use.
    fn name(&self) -> ColumnName;

    /// The type of its values.
    fn value_type(&self) -> ColumnType;

    /// The value for one sample.
    fn value(&self, id: SampleId) -> Value<'_>;

    /// Those of `among` whose values meet `condition`.
    fn select(&self, condition: &Condition, among: &SampleSet) -> SampleSet {
        among.iter().filter(|&id| condition.passes(&self.value(id))).collect()
    }

    /// How many of `among` have each value. Missing values are not counted.
    fn counts(&self, among: &SampleSet) -> BTreeMap<Value<'_>, usize> {
        let mut counts = BTreeMap::new();
        for id in among.iter() {
            *counts.entry(self.value(id)).or_default() += 1;
        }
        counts.remove(&Value::Missing);
        counts
    }

    /// For each of `ids`, a number that sorts as its value does, or `None` where it has no value.
    fn sort_keys(&self, ids: &[SampleId]) -> Vec<Option<u32>> {
        match self.value_type() {
            ColumnType::Number => ids.iter().map(|&id| float_key(&self.value(id))).collect(),
            ColumnType::Integer => small_integer_keys(self, ids).unwrap_or_else(|| ranks(self, ids)),
            _ => ranks(self, ids),
        }
    }
}

/// A float's bits sort as the float does, once negative ones are flipped and positive ones raised.
fn float_key(value: &Value) -> Option<u32> {
    const SIGN: u32 = 1 << 31;
    let bits = (value.as_f64()? as f32).to_bits();
    Some(if bits & SIGN == 0 { bits | SIGN } else { !bits })
}

/// The values themselves, if each of them fits in a key.
fn small_integer_keys(column: &(impl Column + ?Sized), ids: &[SampleId]) -> Option<Vec<Option<u32>>> {
    let mut keys = Vec::with_capacity(ids.len());
    for &id in ids {
        keys.push(match column.value(id) {
            Value::Integer(number) => Some(number.try_into().ok()?),
            _ => None,
        });
    }
    Some(keys)
}

/// Each value's position among the distinct values.
fn ranks(column: &(impl Column + ?Sized), ids: &[SampleId]) -> Vec<Option<u32>> {
    let distinct: Vec<Value> = column.counts(&ids.iter().copied().collect()).into_keys().collect();
    let rank = |id| distinct.binary_search(&column.value(id)).ok().map(|rank| rank as u32);
    ids.iter().map(|&id| rank(id)).collect()
}

/// A column that is a function of some data which it owns.
///
/// ```
/// use glyphscope::{Column, ColumnName, ColumnType, FnColumn, SampleId, Value};
///
/// let losses = vec![0.25f32, 3.5];
/// let column = FnColumn::new(ColumnName::fixed("loss"), ColumnType::Number, losses, |losses, id| {
///     losses.get(id.index()).copied().into()
/// });
/// assert_eq!(column.value(SampleId::new(1)), Value::Number(3.5));
/// ```
pub struct FnColumn<Data> {
    name: ColumnName,
    value_type: ColumnType,
    data: Data,
    value: fn(&Data, SampleId) -> Value<'_>,
}

impl<Data> FnColumn<Data> {
    /// A column whose value for a sample is `value(&data, id)`.
    pub fn new(
        name: ColumnName,
        value_type: ColumnType,
        data: Data,
        value: fn(&Data, SampleId) -> Value<'_>,
    ) -> Self {
        Self { name, value_type, data, value }
    }
}

impl<Data: Send + Sync> Column for FnColumn<Data> {
    fn name(&self) -> ColumnName {
        self.name.clone()
    }

    fn value_type(&self) -> ColumnType {
        self.value_type
    }

    fn value(&self, id: SampleId) -> Value<'_> {
        (self.value)(&self.data, id)
    }
}

/// A column of a few words, kept as the set of samples for each. A sample may have several: it
/// passes a filter for any of them, and its value is the first.
pub struct TagColumn {
    name: ColumnName,
    tags: Vec<(&'static str, SampleSet)>,
}

impl TagColumn {
    pub fn new(name: ColumnName, tags: Vec<(&'static str, SampleSet)>) -> Self {
        Self { name, tags }
    }
}

impl Column for TagColumn {
    fn name(&self) -> ColumnName {
        self.name.clone()
    }

    fn value_type(&self) -> ColumnType {
        ColumnType::Text
    }

    fn value(&self, id: SampleId) -> Value<'_> {
        self.tags.iter().find(|(_, samples)| samples.contains(id)).map(|(tag, _)| *tag).into()
    }

    fn select(&self, condition: &Condition, among: &SampleSet) -> SampleSet {
        let mut selected = SampleSet::new();
        let mut untagged = among.clone();
        for (tag, samples) in &self.tags {
            if condition.passes(&Value::from(*tag)) {
                selected |= &(samples & among);
            }
            untagged -= samples;
        }
        if condition.passes(&Value::Missing) {
            selected |= &untagged;
        }
        selected
    }
}

/// The values that one part of a dataset has for a column, as its format gives them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartColumn {
    pub name: ColumnName,
    pub value_type: ColumnType,
    /// Each distinct value once.
    values: Arc<[Value<'static>]>,
    /// For each record, a position in `values`. `None` where all records share the only value.
    codes: Option<Arc<[u32]>>,
}

impl PartColumn {
    /// One value for every record.
    pub fn shared(name: ColumnName, value_type: ColumnType, value: Value<'static>) -> Self {
        Self { name, value_type, values: [value].into(), codes: None }
    }

    /// A value for each record, in order.
    pub fn per_record(
        name: ColumnName,
        value_type: ColumnType,
        values: impl IntoIterator<Item = Value<'static>>,
    ) -> Self {
        let mut code_of = BTreeMap::new();
        let mut distinct = Vec::new();
        let mut codes = Vec::new();
        for value in values {
            codes.push(*code_of.entry(value).or_insert_with_key(|value| {
                distinct.push(value.clone());
                distinct.len() as u32 - 1
            }));
        }
        Self { name, value_type, values: distinct.into(), codes: Some(codes.into()) }
    }

    /// The value, if it is [shared](Self::shared) by every record.
    pub fn shared_value(&self) -> Option<Value<'_>> {
        self.codes.is_none().then(|| self.values[0].borrowed())
    }

    pub fn value(&self, record: u32) -> Value<'_> {
        let Some(codes) = &self.codes else { return self.values[0].borrowed() };
        codes.get(record as usize).map_or(Value::Missing, |&code| self.values[code as usize].borrowed())
    }
}
