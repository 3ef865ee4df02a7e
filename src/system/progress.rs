//! How far a job has come, and whether it should stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::platform;
use crate::model::{Error, Message, Result};

/// Shared between a job and whoever watches it. Clones refer to the same job.
#[derive(Clone, Default)]
pub struct Progress(Arc<State>);

#[derive(Default)]
struct State {
    stage: Mutex<Option<Message>>,
    done: AtomicU64,
    total: AtomicU64,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// Starts a stage of `total` steps; 0 means that the total is unknown.
    pub(crate) fn begin(&self, stage: Message, total: u64) {
        *self.0.stage.lock() = Some(stage);
        self.0.done.store(0, Relaxed);
        self.0.total.store(total, Relaxed);
    }

    /// Counts `steps` as done, and fails once the job has been cancelled.
    pub(crate) fn advance(&self, steps: u64) -> Result<()> {
        self.0.done.fetch_add(steps, Relaxed);
        self.stop_if_cancelled()
    }

    pub(crate) fn stop_if_cancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// What the job is doing now.
    pub fn stage(&self) -> Option<Message> {
        self.0.stage.lock().clone()
    }

    /// The finished share of the stage, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        match self.0.total.load(Relaxed) {
            0 => 0.0,
            total => (self.0.done.load(Relaxed) as f32 / total as f32).min(1.0),
        }
    }

    /// Asks the job to stop soon.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Lets Ctrl-C, a plain `kill` and a closed terminal cancel the job, so that it can clear up after itself.
    pub(crate) fn cancel_on_interrupt(&self) {
        for signal in platform::stop_signals() {
            // Without the handler the signal ends the process, as any other does.
            _ = signal_hook::flag::register(signal, self.0.cancelled.clone());
        }
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }
}
