//! The open dataset, and the jobs that find out more about it.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;

use super::checking::Checking;
use super::indexing::{Indexing, OpenRequest};
use super::marking::Marking;
use super::ranker::Ranker;
use crate::check::Report;
use crate::dataset::{Census, Change, Dataset, Revision};
use crate::gui::language::t;
use crate::gui::names;
use crate::gui::task::Derived;
use crate::model::{ColumnName, Error, Message, SampleId, msg};
use crate::system::{Folders, Progress};

/// Something that has come from the background, and may change what a filter or an order gives.
pub enum Arrival {
    SavedMarks,
    Column(ColumnName),
}

#[derive(PartialEq)]
struct CensusKey {
    labels: Revision,
}

pub struct Session {
    pub request: OpenRequest,
    /// The latest snapshot, with the marks over it and the columns of the check and the ranking.
    dataset: Dataset,
    pub indexing: Indexing,
    pub marking: Marking,
    pub checking: Checking,
    pub ranker: Ranker,
    /// Shown above the view until they are dismissed.
    pub notices: Vec<Message>,
    census: Derived<CensusKey, Census>,
}

impl Drop for Session {
    fn drop(&mut self) {
        self.marking.finish(&self.dataset);
    }
}

impl Session {
    pub fn open(ctx: &Context, request: OpenRequest, folders: &Folders) -> Self {
        let indexing = Indexing::start(ctx, request.clone(), &folders.cache);
        Self::new(ctx, request, indexing, folders.data.join("reviews"))
    }

    pub(super) fn new(ctx: &Context, request: OpenRequest, indexing: Indexing, reviews: PathBuf) -> Self {
        let dataset = Dataset::default();
        Self {
            request,
            indexing,
            marking: Marking::new(ctx, reviews),
            checking: Checking::of(&dataset),
            ranker: Ranker::default(),
            notices: Vec::new(),
            census: Derived::default(),
            dataset,
        }
    }

    /// Takes in whatever has finished.
    pub fn poll(&mut self, ctx: &Context) -> Vec<Arrival> {
        let mut arrivals = Vec::new();
        self.poll_indexing();
        self.poll_marking(&mut arrivals);
        // Both go by the labels, and the saved marks may hold new ones.
        if self.marking.is_loaded() {
            self.poll_checking(ctx, &mut arrivals);
            self.poll_ranker(ctx, &mut arrivals);
        }
        self.census.update(ctx, CensusKey { labels: self.dataset.revisions().labels }, || {
            let dataset = self.dataset.clone();
            move || Census::of(&dataset, dataset.entries().iter()).with_writers(&dataset)
        });
        arrivals
    }

    fn poll_indexing(&mut self) {
        let has_ended = self.indexing.poll();
        if let Some(snapshot) = self.indexing.take_snapshot() {
            self.dataset = snapshot.with_marks(self.dataset.marks().clone());
            // What has been read of the pixels holds for one revision of the index.
            self.checking = Checking::of(&self.dataset);
            self.ranker = Ranker::default();
        }
        if has_ended {
            self.notices.extend(self.dataset.notes().iter().cloned());
            self.marking.start_loading(&self.dataset);
        }
    }

    fn poll_marking(&mut self, arrivals: &mut Vec<Arrival>) {
        if let Some(error) = self.marking.poll_saving(&self.dataset) {
            self.notify(msg!("Marks could not be saved. {0}", error.message()));
        }
        if let Some(notices) = self.marking.poll_loading(&mut self.dataset) {
            self.notices.extend(notices);
            if !self.dataset.marks().is_empty() {
                arrivals.push(Arrival::SavedMarks);
            }
        }
    }

    fn poll_checking(&mut self, ctx: &Context, arrivals: &mut Vec<Arrival>) {
        let had_report = self.checking.is_done();
        if let Some(findings) = self.checking.poll(ctx, &self.dataset) {
            self.dataset = self.dataset.with_columns([findings]);
            // A later report comes of marking, which must not take samples out of view.
            if !had_report {
                arrivals.push(Arrival::Column(ColumnName::FINDING));
            }
        }
    }

    fn poll_ranker(&mut self, ctx: &Context, arrivals: &mut Vec<Arrival>) {
        if !self.ranker.poll(ctx, &self.dataset) {
            return;
        }
        match (self.ranker.failure(), self.ranker.latest()) {
            (None, Some(ranking)) => {
                let columns = ranking.columns();
                arrivals.extend(columns.iter().map(|column| Arrival::Column(column.name())));
                self.dataset = self.dataset.with_columns(columns);
            }
            (None | Some(Error::Cancelled), _) => {}
            // Any view may have asked for the ranking, so the failure is shown above them all.
            (Some(error), _) => self.notify(error.message()),
        }
    }

    /// Adds a notice, unless the same one is there.
    pub fn notify(&mut self, notice: Message) {
        if !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    /// Makes changes as one step that can be undone.
    pub fn change_marks(&mut self, changes: Vec<Change>) {
        self.marking.change(&mut self.dataset, changes);
    }

    /// Returns a sample whose mark has changed.
    pub fn undo(&mut self) -> Option<SampleId> {
        self.marking.undo(&mut self.dataset)
    }

    /// Returns a sample whose mark has changed.
    pub fn redo(&mut self) -> Option<SampleId> {
        self.marking.redo(&mut self.dataset)
    }

    pub fn start_check(&mut self, ctx: &Context) {
        if !self.is_indexing() {
            self.checking.start(ctx, &self.dataset);
        }
    }

    pub fn start_ranking(&mut self, ctx: &Context) {
        if !self.is_indexing() {
            self.ranker.start(ctx, &self.dataset);
        }
    }

    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// The check's report, or one with only what indexing found.
    pub fn report(&self) -> &Arc<Report> {
        self.checking.report()
    }

    /// The counts of all samples. They are made in the background, so at first there are none.
    pub fn census(&self) -> Option<&Census> {
        self.census.value()
    }

    /// The revision of the labels that the [census](Self::census) counted.
    pub fn census_revision(&self) -> Option<Revision> {
        self.census.key().map(|key| key.labels)
    }

    /// Whether there is no entry to show, so far or at all.
    pub fn is_empty(&self) -> bool {
        self.dataset.entries().is_empty()
    }

    pub fn has_lines(&self) -> bool {
        self.dataset.classes().has_lines()
    }

    pub fn is_indexing(&self) -> bool {
        self.indexing.progress().is_some()
    }

    /// Whether every pixel of every file has been checked.
    pub fn is_checked(&self) -> bool {
        self.checking.is_done() && self.dataset.is_complete()
    }

    /// Whether indexing or the check has found that damage may have touched a sample.
    pub fn is_doubtful(&self, id: SampleId) -> bool {
        let damage = self.report().damage();
        self.dataset.is_doubtful(id)
            || damage.binary_search_by_key(&Some(id), |finding| finding.sample).is_ok()
    }

    /// The progress of the first job that is running.
    pub fn progress(&self) -> Option<&Progress> {
        let jobs = [
            self.indexing.progress(),
            self.marking.loading_progress(),
            self.checking.progress(),
            self.ranker.progress(),
        ];
        jobs.into_iter().flatten().next()
    }

    pub fn title(&self) -> String {
        if self.request.is_demo() {
            return t!("Synthetic demo");
        }
        match self.dataset.sources().first() {
            Some(first) => names::files(first, self.request.paths.len()),
            None => t!("Opening"),
        }
    }
}
