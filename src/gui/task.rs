//! Work that happens off the drawing thread, so that no frame waits for it.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use egui::{Context, Id};

use crate::error::{Error, Result};
use crate::progress::Progress;

/// Most derived values take less than this, and then need not wait for the next frame.
const GRACE: Duration = Duration::from_millis(1);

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

/// One piece of work on its own thread. Dropping it cancels the work.
pub struct Task<T> {
    pub progress: Progress,
    result: mpsc::Receiver<T>,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(ctx: &Context, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let (progress, (sender, result)) = (Progress::default(), mpsc::channel());
        let (ctx, busy, watched) = (ctx.clone(), Busy::of(ctx), progress.clone());
        std::thread::spawn(move || {
            _ = sender.send(work(&watched));
            ctx.request_repaint();
            drop(busy);
        });
        Self { progress, result }
    }

    pub fn poll(&self) -> Option<T> {
        self.result.try_recv().ok()
    }

    pub fn wait(self) -> Option<T> {
        self.result.recv().ok()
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
    Stopped(Error),
}

impl<T: Send + 'static> Job<T> {
    pub fn start(ctx: &Context, work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        Self::Running(Task::spawn(ctx, |progress| {
            crate::platform::work_in_background();
            work(progress)
        }))
    }

    /// Returns whether the job has just ended.
    pub fn poll(&mut self) -> bool {
        let Self::Running(task) = self else { return false };
        task.poll()
            .map(|result| *self = result.map_or_else(Self::Stopped, |done| Self::Done(Arc::new(done))))
            .is_some()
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
pub struct Derived<Key, T> {
    value: Option<(Key, T)>,
    running: Option<(Key, Task<T>)>,
}

impl<Key, T> Default for Derived<Key, T> {
    fn default() -> Self {
        Self { value: None, running: None }
    }
}

impl<Key: PartialEq, T: Send + 'static> Derived<Key, T> {
    /// Starts `work()` if the value is not that of `key`. Returns whether a new value has come.
    pub fn update<Work>(&mut self, ctx: &Context, key: Key, work: impl FnOnce() -> Work) -> bool
    where
        Work: FnOnce() -> T + Send + 'static,
    {
        let mut is_new = self.collect(Duration::ZERO);
        if self.running.is_none() && self.key() != Some(&key) {
            let work = work();
            self.running = Some((key, Task::spawn(ctx, |_| work())));
            is_new |= self.collect(GRACE);
        }
        is_new
    }

    fn collect(&mut self, patience: Duration) -> bool {
        let arrived = self.running.as_ref().and_then(|(_, task)| task.result.recv_timeout(patience).ok());
        arrived.map(|value| self.value = self.running.take().map(|(key, _)| (key, value))).is_some()
    }

    /// The latest value, which may be that of an earlier key.
    pub fn value(&self) -> Option<&T> {
        self.value.as_ref().map(|(_, value)| value)
    }

    pub fn key(&self) -> Option<&Key> {
        self.value.as_ref().map(|(key, _)| key)
    }

    pub fn is_current(&self) -> bool {
        self.value.is_some() && self.running.is_none()
    }
}
