//! The check of one index. Its pixels are read once, and the report follows the labels.

use std::sync::Arc;

use egui::Context;

use crate::check::{self, PixelFacts, Report};
use crate::dataset::{Dataset, Revision};
use crate::gui::task::{Derived, Job};
use crate::model::Error;
use crate::system::Progress;

#[derive(PartialEq)]
struct ReportKey {
    labels: Revision,
}

pub struct Checking {
    pixel_facts: Job<PixelFacts>,
    /// Stands in until there is a full report.
    index_report: Arc<Report>,
    full_report: Derived<ReportKey, Arc<Report>>,
}

impl Checking {
    /// A check that has not started.
    pub(super) fn of(dataset: &Dataset) -> Self {
        let index_report = Arc::new(Report::of_index(dataset));
        Self { pixel_facts: Job::Idle, index_report, full_report: Derived::default() }
    }

    /// Starts to read the pixels, unless that is going on or done.
    pub(super) fn start(&mut self, ctx: &Context, dataset: &Dataset) {
        if matches!(self.pixel_facts, Job::Idle | Job::Stopped(_)) {
            let dataset = dataset.clone();
            self.pixel_facts = Job::start(ctx, move |progress| check::inspect(&dataset, progress));
        }
    }

    /// Returns whether a new report has come.
    pub(super) fn poll(&mut self, ctx: &Context, dataset: &Dataset) -> bool {
        self.pixel_facts.poll();
        let Some(facts) = self.pixel_facts.done() else { return false };
        self.full_report.update(ctx, ReportKey { labels: dataset.revisions().labels }, || {
            let (dataset, facts) = (dataset.without_added_columns(), facts.clone());
            move || Arc::new(Report::new(&dataset, &facts))
        })
    }

    /// The latest report, or one with only what indexing found.
    pub fn report(&self) -> &Arc<Report> {
        self.full_report.value().unwrap_or(&self.index_report)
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

    /// Why not all the pixels were read, if that is so.
    pub fn failure(&self) -> Option<&Error> {
        if let Job::Stopped(error) = &self.pixel_facts { Some(error) } else { None }
    }
}
