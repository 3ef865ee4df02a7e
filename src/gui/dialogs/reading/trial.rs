//! Opens the files again in the background, to show what other options would give.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;

use super::account::ReadingAccount;
use crate::format::ReadingOptions;
use crate::gui::state::OpenRequest;
use crate::gui::task::{Busy, Job};
use crate::model::Error;
use crate::system::Progress;

/// The options must rest this long, so that typing does not open the files at every key.
const PAUSE: Duration = Duration::from_millis(250);

pub struct Trial {
    /// What is open, with the options that are being tried.
    request: OpenRequest,
    cache: PathBuf,
    /// Set while the options rest.
    waiting: Option<(Instant, Busy)>,
    job: Job<ReadingAccount>,
    /// The last account that came. It stays on show while another is made, or has failed.
    latest: Option<Arc<ReadingAccount>>,
}

impl Trial {
    pub fn new(request: OpenRequest, cache: PathBuf) -> Self {
        let request = OpenRequest { rescan: false, ..request };
        Self { request, cache, waiting: None, job: Job::Idle, latest: None }
    }

    /// Tries `options` in place of any earlier ones, whose work is cancelled.
    pub fn follow(&mut self, ctx: &Context, options: &ReadingOptions) {
        if *options != self.request.reading {
            self.request.reading = options.clone();
            self.job = Job::Idle;
            self.waiting = Some((Instant::now(), Busy::of(ctx)));
        }
        match &self.waiting {
            Some((since, _)) if since.elapsed() < PAUSE => ctx.request_repaint_after(PAUSE),
            Some(_) => self.start(ctx),
            None => {}
        }
        self.job.poll();
        if let Some(account) = self.job.done() {
            self.latest = Some(account.clone());
        }
    }

    /// Ends the trial, because the options are again those that the open data has.
    pub fn stop(&mut self, options_in_use: &ReadingOptions) {
        self.request.reading = options_in_use.clone();
        (self.waiting, self.job, self.latest) = (None, Job::Idle, None);
    }

    fn start(&mut self, ctx: &Context) {
        let (request, cache) = (self.request.clone(), self.cache.clone());
        self.job = Job::start(ctx, move |progress| {
            Ok(ReadingAccount::of(request.open(&cache, progress, |_| {})?))
        });
        self.waiting = None;
    }

    pub fn latest(&self) -> Option<&Arc<ReadingAccount>> {
        self.latest.as_ref()
    }

    /// Whether the options that are being tried have given any sample.
    pub fn has_succeeded(&self) -> bool {
        self.job.done().is_some_and(|account| account.dataset.has_records())
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.job.progress()
    }

    pub fn failure(&self) -> Option<&Error> {
        if let Job::Stopped(error) = &self.job { Some(error) } else { None }
    }
}
