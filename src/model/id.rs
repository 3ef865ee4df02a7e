//! Positions in a dataset. Each kind has its own type, so that one cannot stand in for another.

use std::ops::Range;

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            /// The id at a position, counted from 0.
            pub const fn new(position: u32) -> Self {
                Self(position)
            }

            /// The id at a position in a slice.
            pub const fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            /// The position.
            pub const fn get(self) -> u32 {
                self.0
            }

            /// The position, for indexing a slice.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id_type! {
    /// A record's position in its [`Dataset`](crate::Dataset). Ids follow file order.
    SampleId
}

id_type! {
    /// A label's position in [`Dataset::labels`](crate::Dataset::labels).
    ClassId
}

id_type! {
    /// A part's position in [`Dataset::parts`](crate::Dataset::parts).
    PartId
}

/// Consecutive ids, from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SampleRange {
    /// The first id.
    pub start: SampleId,
    /// The id after the last.
    pub end: SampleId,
}

impl SampleRange {
    pub(crate) fn new(positions: Range<u32>) -> Self {
        Self { start: SampleId(positions.start), end: SampleId(positions.end) }
    }

    pub(crate) fn positions(self) -> Range<u32> {
        self.start.0..self.end.0
    }

    /// How many ids there are.
    pub fn len(self) -> usize {
        self.positions().len()
    }

    /// Whether there is no id.
    pub fn is_empty(self) -> bool {
        self.positions().is_empty()
    }

    /// Whether `id` is one of them.
    pub fn contains(self, id: SampleId) -> bool {
        self.positions().contains(&id.0)
    }

    /// The ids in order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = SampleId> + ExactSizeIterator + Clone {
        self.positions().map(SampleId)
    }
}
