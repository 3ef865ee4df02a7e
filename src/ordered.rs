//! Works on every core, and still hands the results over in order and in bounded memory.

use std::sync::mpsc;

use parking_lot::Mutex;

use crate::error::Result;

/// Runs `work` on each job, which may deliver any number of results as it goes. `consume` gets them
/// on this thread, job after job.
pub fn map<Job, Done: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    work: impl Fn(Job, &mut dyn FnMut(Done)) + Sync,
    consume: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let workers = rayon::current_num_threads();
    // A worker books its results' place in the queue as it takes the job.
    let (book, places) = mpsc::sync_channel((2 * workers + 4).min(24));
    let desk = Mutex::new((jobs, Some(book)));
    let take = || {
        let (jobs, book) = &mut *desk.lock();
        let (deliver, place) = mpsc::channel();
        let job = book.as_ref().and_then(|book| jobs.next().filter(|_| book.send(place).is_ok()));
        if job.is_none() {
            *book = None;
        }
        Some((job?, deliver))
    };
    std::thread::scope(|threads| {
        for _ in 0..workers {
            threads.spawn(|| {
                std::iter::from_fn(take)
                    .for_each(|(job, deliver)| work(job, &mut |done| _ = deliver.send(done)))
            });
        }
        // If a worker panics its place stays empty, and the scope passes the panic on.
        places.into_iter().flatten().try_for_each(consume)
    })
}
