//! Works on every core, and still hands the results over in order and in bounded memory.
//!
//! Each job has a result slot, which is a channel of its own. A worker takes the next job and
//! reserves its slot in one step, so the slots line up in the order of the jobs. The calling thread
//! empties one slot after another. If job 2 ends before job 1, its results wait in its slot.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};

use parking_lot::Mutex;

/// Runs `work` on each job. It may deliver any number of results as it goes, and `consume` gets them
/// on this thread, job after job. Once `consume` fails, no further job starts.
///
/// A panic in `work` or in `jobs` goes on in the calling thread, once the other workers have ended.
pub fn map<Job, Output: Send, E>(
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job, &mut dyn FnMut(Output)) + Sync,
    mut consume: impl FnMut(Output) -> Result<(), E>,
) -> Result<(), E> {
    let workers = rayon::current_num_threads();
    // Reserving waits while this many slots are unread, which bounds the results in memory.
    let (reservations, result_slots) = mpsc::sync_channel((2 * workers + 4).min(24));
    // Only the workers own the queue. When the last one ends, in whatever way, the line of slots ends.
    let queue = Arc::new(Mutex::new(Queue { jobs: jobs.fuse(), reservations }));
    let work = &work;
    std::thread::scope(|threads| {
        let mut handles = Vec::new();
        for queue in std::iter::repeat_n(queue, workers) {
            handles.push(threads.spawn(move || {
                loop {
                    let Some((job, slot)) = queue.lock().take_job() else { break };
                    // Sending fails only when `consume` has failed, and then no result is wanted.
                    work(job, &mut |output| _ = slot.send(output));
                }
            }));
        }
        let consumed = result_slots.into_iter().flatten().try_for_each(&mut consume);
        for handle in handles {
            if let Err(panic) = handle.join() {
                std::panic::resume_unwind(panic);
            }
        }
        consumed
    })
}

struct Queue<Jobs, Output> {
    jobs: Jobs,
    reservations: SyncSender<Receiver<Output>>,
}

impl<Jobs: Iterator, Output> Queue<Jobs, Output> {
    /// The next job and the slot for its results. `None` when the jobs or the consumer have ended.
    fn take_job(&mut self) -> Option<(Jobs::Item, Sender<Output>)> {
        let job = self.jobs.next()?;
        Some((job, self.reserve_slot()?))
    }

    fn reserve_slot(&self) -> Option<Sender<Output>> {
        let (slot, results) = mpsc::channel();
        self.reservations.send(results).ok()?;
        Some(slot)
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::time::Duration;

    use super::*;
    use crate::model::Error;

    fn on_four_threads<T: Send>(test: impl FnOnce() -> T + Send) -> T {
        rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(test)
    }

    #[test]
    fn results_come_in_the_order_of_the_jobs_however_long_each_takes() {
        let mut results = Vec::new();
        let work = |job: u64, deliver: &mut dyn FnMut((u64, u64))| {
            std::thread::sleep(Duration::from_micros(job * 7 % 5 * 300));
            (0..job % 3).for_each(|piece| deliver((job, piece)));
        };
        let collect = |result| {
            results.push(result);
            Ok::<(), Error>(())
        };
        on_four_threads(|| map(0..60, work, collect)).unwrap();
        let expected: Vec<_> = (0..60).flat_map(|job| (0..job % 3).map(move |piece| (job, piece))).collect();
        assert_eq!(results, expected);
    }

    #[test]
    fn workers_stay_close_to_a_slow_consumer_and_stop_when_it_fails() {
        let started = AtomicUsize::new(0);
        let work = |job: usize, deliver: &mut dyn FnMut(usize)| {
            started.fetch_add(1, Relaxed);
            deliver(job);
        };
        let consume = |job| {
            std::thread::sleep(Duration::from_millis(1));
            if job < 20 { Ok(()) } else { Err(Error::Cancelled) }
        };
        assert_eq!(on_four_threads(|| map(0.., work, consume)), Err(Error::Cancelled));
        // The 21 that were consumed, and at most the 12 slots that four workers may reserve.
        assert!((21..=33).contains(&started.into_inner()));
    }

    #[test]
    fn a_panic_reaches_the_caller_even_if_every_worker_has_one() {
        let work = |job: usize, _: &mut dyn FnMut(())| assert!(job < 2, "job failed");
        let outcome = on_four_threads(|| {
            catch_unwind(AssertUnwindSafe(|| map(0..100, work, |()| Ok::<(), Error>(()))))
        });
        assert_eq!(Error::from_panic(outcome.unwrap_err()), Error::Panicked("job failed".into()));
    }
}
