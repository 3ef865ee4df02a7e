//! Work that happens off the drawing thread, so that no frame waits for it.
//!
//! A panic in such work ends it as an [`Error::Panicked`]. A [`Task`] or a [`Job`] gives that to its
//! owner. Work that has nobody waiting for its end reports it through [`take_failures`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use egui::{Context, Id};

use crate::model::{Error, Result};
use crate::system::{Progress, platform};

/// Most derived values take less than this, and then need not wait for the next frame.
const SHORT_WAIT: Duration = Duration::from_millis(1);

/// Held by whatever is at work for a window.
#[derive(Clone, Default)]
pub struct Busy(Arc<()>);

impl Busy {
    pub fn of(ctx: &Context) -> Self {
        ctx.data_mut(|data| data.get_temp_mut_or_default::<Self>(Id::NULL).clone())
    }

    /// Whether anything holds one, besides the context and this call.
    pub fn is_anything(ctx: &Context) -> bool {
        Arc::strong_count(&Self::of(ctx).0) > 2
    }
}

/// The failures that the window has yet to show.
#[derive(Clone, Default)]
struct PendingFailures(Vec<Error>);

/// The panics in derived values and thumbnails since the last call, each different one once.
pub fn take_failures(ctx: &Context) -> Vec<Error> {
    ctx.data_mut(|data| std::mem::take(&mut data.get_temp_mut_or_default::<PendingFailures>(Id::NULL).0))
}

/// Keeps `error` for [`take_failures`].
pub fn report_failure(ctx: &Context, error: Error) {
    ctx.data_mut(|data| {
        let PendingFailures(failures) = data.get_temp_mut_or_default(Id::NULL);
        if !failures.contains(&error) {
            failures.push(error);
        }
    });
}

/// Runs `work`, and turns a panic in it into an error.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
    // Workers share little but snapshots that never change, so a panic leaves nothing half updated.
    catch_unwind(AssertUnwindSafe(work)).map_err(Error::from_panic)
}

/// One piece of work on its own thread. Dropping it cancels the work.
pub struct Task<T> {
    pub progress: Progress,
    result: mpsc::Receiver<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(ctx: &Context, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let task = Self { progress: Progress::default(), result };
        let progress = task.progress.clone();
        let busy = Busy::of(ctx);
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            let result = catch_panic(|| work(&progress));
            // Nobody is listening if the task has been dropped.
            _ = sender.send(result);
            ctx.request_repaint();
            drop(busy);
        });
        task
    }

    /// The result, once. It is an error only if the work panicked.
    pub fn poll(&self) -> Option<Result<T>> {
        self.result.try_recv().ok()
    }

    /// Blocks until the work has ended. Call it only if [`poll`](Self::poll) has given nothing.
    pub fn wait(self) -> Result<T> {
        self.result.recv().unwrap_or(Err(Error::Cancelled))
    }

    fn wait_at_most(&self, time: Duration) -> Option<Result<T>> {
        self.result.recv_timeout(time).ok()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Long work that the user starts, watches and may cancel.
#[derive(Default)]
pub enum Job<T> {
    #[default]
    Idle,
    Running(Task<Result<T>>),
    Done(Arc<T>),
    /// It failed, panicked or was cancelled.
    Stopped(Error),
}

impl<T: Send + 'static> Job<T> {
    pub fn start(ctx: &Context, work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        Self::Running(Task::spawn(ctx, |progress| {
            platform::work_in_background();
            work(progress)
        }))
    }

    /// Returns whether the job has just ended.
    pub fn poll(&mut self) -> bool {
        let Self::Running(task) = self else { return false };
        let Some(result) = task.poll() else { return false };
        *self = match result.flatten() {
            Ok(value) => Self::Done(Arc::new(value)),
            Err(error) => Self::Stopped(error),
        };
        true
    }

    pub fn done(&self) -> Option<&Arc<T>> {
        if let Self::Done(done) = self { Some(done) } else { None }
    }

    pub fn progress(&self) -> Option<&Progress> {
        if let Self::Running(task) = self { Some(&task.progress) } else { None }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self, Self::Idle)
    }
}

/// A value worked out from a key. The old value stays on show until the new one is there, and
/// keys that come and go meanwhile cost nothing.
///
/// If the work panics, that key has no value, and it is not tried again while it stays the key.
pub struct Derived<Key, T> {
    /// The key whose work ended last.
    key: Option<Key>,
    /// What that work gave.
    value: Option<T>,
    /// The panic that it ended in, if it gave no value.
    failure: Option<Error>,
    running: Option<(Key, Task<T>)>,
}

impl<Key, T> Default for Derived<Key, T> {
    fn default() -> Self {
        Self { key: None, value: None, failure: None, running: None }
    }
}

impl<Key: PartialEq, T: Send + 'static> Derived<Key, T> {
    /// Starts the work for `key`, unless that is done or other work is running. `prepare` is called
    /// only then, on this thread, and gives the work to run. Returns whether a new value has come.
    pub fn update<Work>(&mut self, ctx: &Context, key: Key, prepare: impl FnOnce() -> Work) -> bool
    where
        Work: FnOnce() -> T + Send + 'static,
    {
        let mut has_ended = self.collect(ctx, Duration::ZERO);
        if self.running.is_none() && self.key() != Some(&key) {
            let work = prepare();
            self.running = Some((key, Task::spawn(ctx, |_| work())));
            has_ended |= self.collect(ctx, SHORT_WAIT);
        }
        has_ended && self.value.is_some()
    }

    /// Takes in the result of the running work, if it comes within `time`. Returns whether it did.
    fn collect(&mut self, ctx: &Context, time: Duration) -> bool {
        let Some((_, task)) = &self.running else { return false };
        let Some(result) = task.wait_at_most(time) else { return false };
        self.key = self.running.take().map(|(key, _)| key);
        self.failure = result.as_ref().err().cloned();
        match result {
            Ok(value) => self.value = Some(value),
            Err(error) => {
                // The old value must not pass for that of this key.
                self.value = None;
                report_failure(ctx, error);
                ctx.request_repaint();
            }
        }
        true
    }

    /// The latest value, which may be that of an earlier key.
    pub fn value(&self) -> Option<&T> {
        self.value.as_ref()
    }

    /// The latest value, if its key passes `is_wanted`.
    pub fn value_if(&self, is_wanted: impl FnOnce(&Key) -> bool) -> Option<&T> {
        if is_wanted(self.key()?) { self.value() } else { None }
    }

    /// The panic that the latest work ended in, if it did.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// The key that [`value`](Self::value) belongs to.
    pub fn key(&self) -> Option<&Key> {
        self.key.as_ref()
    }

    /// Whether the work for the latest key has ended, with a value or in a panic.
    pub fn is_current(&self) -> bool {
        self.key.is_some() && self.running.is_none()
    }
}

/// Repeats `is_done` until it is true, and fails the test if that takes long.
#[cfg(test)]
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "the work never ended");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[cfg(test)]
mod tests;
