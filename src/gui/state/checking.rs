//! The check of one index. Its pixels are read once, and the report follows the labels.

use std::sync::Arc;

use egui::Context;

use crate::check::{self, PixelFacts, Report};
use crate::dataset::{Dataset, Revision};
use crate::gui::task::{Derived, Job};
use crate::model::{Column, Error};
use crate::system::Progress;

#[derive(PartialEq)]
struct ReportKey {
    labels: Revision,
}

struct FullReport {
    report: Arc<Report>,
    /// It takes a pass over every warning, so the worker makes it.
    column: Arc<dyn Column>,
}

pub struct Checking {
    pixel_facts: Job<PixelFacts>,
    /// Stands in until there is a full report.
    index_report: Arc<Report>,
    full_report: Derived<ReportKey, FullReport>,
}

impl Checking {
    /// A check that has not started.
    pub(super) fn of(dataset: &Dataset) -> Self {
        let index_report = Arc::new(Report::of_index(dataset));
        Self { pixel_facts: Job::Idle, index_report, full_report: Derived::default() }
    }

    /// Starts the check, or the step of it that failed. Does nothing if it is going on or done.
    pub(super) fn start(&mut self, ctx: &Context, dataset: &Dataset) {
        if self.full_report.failure().is_some() {
            self.full_report = Derived::default();
        }
        if matches!(self.pixel_facts, Job::Idle | Job::Stopped(_)) {
            let dataset = dataset.clone();
            self.pixel_facts = Job::start(ctx, move |progress| check::inspect(&dataset, progress));
        }
    }

    /// If a new report has come, returns its `finding` column.
    pub(super) fn poll(&mut self, ctx: &Context, dataset: &Dataset) -> Option<Arc<dyn Column>> {
        self.pixel_facts.poll();
        let facts = self.pixel_facts.done()?;
        let has_come = self.full_report.update(ctx, ReportKey { labels: dataset.revisions().labels }, || {
            let (dataset, facts) = (dataset.without_added_columns(), facts.clone());
            move || {
                let report = Arc::new(Report::new(&dataset, &facts));
                FullReport { column: report.column(), report }
            }
        });
        if has_come { Some(self.full_report.value()?.column.clone()) } else { None }
    }

    /// The latest report, or one with only what indexing found.
    pub fn report(&self) -> &Arc<Report> {
        self.full_report.value().map_or(&self.index_report, |full| &full.report)
    }

    pub fn has_started(&self) -> bool {
        !self.pixel_facts.is_idle()
    }

    /// Whether the report covers the pixels.
    pub fn is_done(&self) -> bool {
        self.full_report.value().is_some()
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.pixel_facts.progress()
    }

    /// Why the check has stopped without a report, if it has.
    pub fn failure(&self) -> Option<&Error> {
        if let Job::Stopped(error) = &self.pixel_facts { Some(error) } else { self.full_report.failure() }
    }
}
