//! A report's findings by kind, and how many files they touch.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use roaring::RoaringBitmap;
use rustc_hash::FxHashSet;

use crate::check::Report;
use crate::model::{Finding, FindingKind, PartId, SampleId};

pub struct HealthSummary {
    /// The report that the positions count in.
    report: Arc<Report>,
    pub positions_by_kind: BTreeMap<FindingKind, RoaringBitmap>,
    pub file_count: usize,
    pub sound_file_count: usize,
}

impl HealthSummary {
    pub fn of(report: Arc<Report>) -> Self {
        let dataset = report.dataset();
        // A file with a finding of no part did not open, or opened only in part.
        let partless = dataset.findings().filter(|finding| finding.part.is_none());
        let faulty_paths: FxHashSet<&Path> = partless.map(|finding| finding.path.as_path()).collect();
        let mut unopened_paths = faulty_paths.clone();
        let mut sound_file_count = 0;
        for (position, part) in dataset.parts().iter().enumerate() {
            unopened_paths.remove(part.path());
            let has_errors = report.errors_in(PartId::from_index(position)).next().is_some();
            if !has_errors && !faulty_paths.contains(part.path()) {
                sound_file_count += 1;
            }
        }
        let file_count = dataset.parts().len() + unopened_paths.len();
        Self { positions_by_kind: report.by_kind(), file_count, sound_file_count, report }
    }

    /// How many findings there are of one kind, or of all.
    pub fn count(&self, kind: Option<FindingKind>) -> usize {
        match kind {
            Some(kind) => self.positions_by_kind.get(&kind).map_or(0, |positions| positions.len() as usize),
            None => self.report.len(),
        }
    }

    /// The finding in `row` of the list of one kind, or of all.
    pub fn finding(&self, kind: Option<FindingKind>, row: usize) -> Option<Finding> {
        let position = match kind {
            Some(kind) => self.positions_by_kind.get(&kind)?.select(row as u32)? as usize,
            None => row,
        };
        (position < self.report.len()).then(|| self.report.finding(position))
    }

    /// The row of a warning about `sample` in the list of one kind, or of all. Where the sample has
    /// several, it is the one of the `preferred` kind.
    pub fn row_of_warning(
        &self,
        listed: Option<FindingKind>,
        sample: SampleId,
        preferred: FindingKind,
    ) -> Option<usize> {
        let position_of = |kind| self.report.position_of_warning(kind, sample);
        let Some(kind) = listed else {
            return position_of(preferred)
                .or_else(|| self.positions_by_kind.keys().copied().find_map(position_of));
        };
        let position = position_of(kind)? as u32;
        Some(self.positions_by_kind.get(&kind)?.rank(position) as usize - 1)
    }
}
