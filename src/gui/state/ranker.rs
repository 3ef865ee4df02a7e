//! The ranking of one index. Its samples are described once, and ranked whenever the user asks.
//!
//! A new label never starts a ranking, because the review queue must not move under the user's hands.

use std::sync::Arc;

use egui::Context;

use crate::dataset::Dataset;
use crate::gui::task::Job;
use crate::model::Error;
use crate::similar::{self, Descriptions, Ranking};
use crate::system::Progress;

/// A ranking holds its own copy of the descriptions. For more samples than this, a second copy would
/// take over 80 MB, so ranking again reads the pixels again.
const MOST_KEPT_DESCRIPTIONS: usize = 500_000;

#[derive(Default)]
pub struct Ranker {
    /// `None` for a set whose descriptions are too large to keep.
    descriptions: Job<Option<Descriptions>>,
    /// Idle while a ranking that was asked for waits for the descriptions.
    ranking: Job<Ranking>,
    /// Stays in use while another is made.
    latest: Option<Arc<Ranking>>,
}

impl Ranker {
    /// Asks for a ranking, unless one is being made.
    pub(super) fn start(&mut self, ctx: &Context, dataset: &Dataset) {
        if self.is_working() {
            return;
        }
        self.ranking = Job::Idle;
        if self.descriptions.done().is_none() {
            let dataset = dataset.clone();
            self.descriptions = Job::start(ctx, move |progress| {
                if dataset.sample_count() > MOST_KEPT_DESCRIPTIONS {
                    return Ok(None);
                }
                similar::describe(&dataset, progress).map(Some)
            });
        }
    }

    /// Returns whether the work has just ended, with a ranking or a [failure](Self::failure).
    pub(super) fn poll(&mut self, ctx: &Context, dataset: &Dataset) -> bool {
        let was_working = self.is_working();
        self.descriptions.poll();
        if self.ranking.is_idle()
            && let Some(descriptions) = self.descriptions.done().cloned()
        {
            // A ranking keeps its dataset, whose added columns would keep the ranking before it.
            let dataset = dataset.without_added_columns();
            self.ranking = Job::start(ctx, move |progress| match &*descriptions {
                Some(descriptions) => similar::rank_described(&dataset, descriptions, progress),
                None => similar::rank(&dataset, progress),
            });
        }
        if self.ranking.poll()
            && let Some(ranking) = self.ranking.done()
        {
            self.latest = Some(ranking.clone());
        }
        was_working && !self.is_working()
    }

    /// Its class ids are those of its own [dataset](Ranking::dataset).
    pub fn latest(&self) -> Option<&Arc<Ranking>> {
        self.latest.as_ref()
    }

    pub fn has_started(&self) -> bool {
        !self.descriptions.is_idle()
    }

    pub fn is_working(&self) -> bool {
        match self.descriptions {
            Job::Idle | Job::Stopped(_) => false,
            Job::Running(_) => true,
            Job::Done(_) => matches!(self.ranking, Job::Idle | Job::Running(_)),
        }
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.descriptions.progress().or(self.ranking.progress())
    }

    /// Why the last attempt gave no ranking, if that is so.
    pub fn failure(&self) -> Option<&Error> {
        match (&self.descriptions, &self.ranking) {
            (Job::Stopped(error), _) | (_, Job::Stopped(error)) => Some(error),
            _ => None,
        }
    }
}
