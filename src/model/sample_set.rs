//! A set of samples that stays small and quick at millions.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use roaring::RoaringBitmap;

use super::id::{SampleId, SampleRange};

/// A set of ids. It iterates in file order; `&`, `|` and `-` combine two sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SampleSet(RoaringBitmap);

impl SampleSet {
    /// The empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many ids there are.
    pub fn len(&self) -> usize {
        self.0.len() as usize
    }

    /// Whether there is no id.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `id` is in the set.
    pub fn contains(&self, id: SampleId) -> bool {
        self.0.contains(id.get())
    }

    /// Adds `id`.
    pub fn insert(&mut self, id: SampleId) {
        self.0.insert(id.get());
    }

    /// Adds every id of `range`.
    pub fn insert_range(&mut self, range: SampleRange) {
        self.0.insert_range(range.positions());
    }

    /// Takes `id` out.
    pub fn remove(&mut self, id: SampleId) {
        self.0.remove(id.get());
    }

    /// Whether the two sets have no id in common.
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.0.is_disjoint(&other.0)
    }

    /// The lowest id.
    pub fn first(&self) -> Option<SampleId> {
        self.0.min().map(SampleId::new)
    }

    /// The id that has `position` lower ones in the set.
    pub fn nth(&self, position: usize) -> Option<SampleId> {
        self.0.select(position.try_into().ok()?).map(SampleId::new)
    }

    /// How many lower ids the set has, if `id` is in it.
    pub fn position(&self, id: SampleId) -> Option<usize> {
        self.contains(id).then(|| self.0.rank(id.get()) as usize - 1)
    }

    /// How many of the ids lie in `range`.
    pub fn count_in(&self, range: SampleRange) -> usize {
        self.0.range_cardinality(range.positions()) as usize
    }

    /// The ids, lowest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = SampleId> + ExactSizeIterator + Clone + '_ {
        self.0.iter().map(SampleId::new)
    }

    /// The ids that lie in `range`, lowest first.
    pub fn iter_in(&self, range: SampleRange) -> impl Iterator<Item = SampleId> + '_ {
        self.0.range(range.positions()).map(SampleId::new)
    }

    /// The ids as a list, lowest first.
    pub fn to_vec(&self) -> Vec<SampleId> {
        let mut ids = Vec::with_capacity(self.len());
        self.iter().for_each(|id| ids.push(id));
        ids
    }
}

impl From<SampleRange> for SampleSet {
    fn from(range: SampleRange) -> Self {
        let mut set = Self::new();
        set.insert_range(range);
        set
    }
}

impl From<SampleId> for SampleSet {
    fn from(id: SampleId) -> Self {
        Self::from_iter([id])
    }
}

impl FromIterator<SampleId> for SampleSet {
    fn from_iter<Ids: IntoIterator<Item = SampleId>>(ids: Ids) -> Self {
        Self(ids.into_iter().map(SampleId::get).collect())
    }
}

impl Extend<SampleId> for SampleSet {
    fn extend<Ids: IntoIterator<Item = SampleId>>(&mut self, ids: Ids) {
        self.0.extend(ids.into_iter().map(SampleId::get));
    }
}

macro_rules! set_operator {
    ($operator:ident $method:ident, $assigning:ident $assigning_method:ident) => {
        impl $operator for &SampleSet {
            type Output = SampleSet;

            fn $method(self, other: Self) -> SampleSet {
                SampleSet((&self.0).$method(&other.0))
            }
        }

        impl $assigning<&Self> for SampleSet {
            fn $assigning_method(&mut self, other: &Self) {
                self.0.$assigning_method(&other.0);
            }
        }
    };
}
set_operator!(BitAnd bitand, BitAndAssign bitand_assign);
set_operator!(BitOr bitor, BitOrAssign bitor_assign);
set_operator!(Sub sub, SubAssign sub_assign);
