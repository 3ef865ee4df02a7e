//! Tells whether something that was worked out from a dataset still holds.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Stands for one state of one aspect of a dataset. Each change takes a number that has never been
/// used, so undoing a change does not bring the old one back. The default is the empty dataset's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revision(u64);

impl Revision {
    pub(super) fn new() -> Self {
        static LATEST: AtomicU64 = AtomicU64::new(0);
        Self(LATEST.fetch_add(1, Relaxed) + 1)
    }
}

/// Keep the revisions that a result depends on beside it, and work it out again when they differ.
/// Compare each field only with the same field. A change of the index changes all four, and a relabel
/// changes both `labels` and `marks`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Revisions {
    /// Which records there are, and so their pixels and stored labels.
    pub index: Revision,
    /// The labels, with those of a review in place.
    pub labels: Revision,
    /// The marks of every kind.
    pub marks: Revision,
    /// The columns that were added with [`Dataset::with_columns`](crate::Dataset::with_columns).
    pub columns: Revision,
}

impl Revisions {
    pub(super) fn of_new_index() -> Self {
        let revision = Revision::new();
        Self { index: revision, labels: revision, marks: revision, columns: revision }
    }
}
