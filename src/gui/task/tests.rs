//! Tasks, jobs and derived values, on real threads.

use super::*;

fn panicked() -> Error {
    Error::Panicked("on purpose".into())
}

fn panics() -> u32 {
    panic!("on purpose")
}

fn wait_until_idle(ctx: &Context) {
    wait_until(|| !Busy::is_anything(ctx));
}

fn ended(ctx: &Context, work: fn(&Progress) -> Result<u32>) -> Job<u32> {
    let mut job = Job::start(ctx, work);
    wait_until(|| job.poll());
    job
}

#[test]
fn a_task_is_busy_until_it_gives_its_result_once() {
    let ctx = Context::default();
    let (sender, receiver) = mpsc::channel();
    let task = Task::spawn(&ctx, move |_| receiver.recv().unwrap());
    assert!(Busy::is_anything(&ctx));
    assert_eq!(task.poll(), None);
    sender.send(7).unwrap();
    wait_until_idle(&ctx);
    assert_eq!([task.poll(), task.poll()], [Some(Ok(7)), None]);
    assert_eq!(Task::spawn(&ctx, |_| 8).wait(), Ok(8));
}

#[test]
fn dropping_a_task_cancels_its_work() {
    let ctx = Context::default();
    let task = Task::spawn(&ctx, |progress| wait_until(|| progress.is_cancelled()));
    let progress = task.progress.clone();
    assert!(!progress.is_cancelled());
    drop(task);
    assert!(progress.is_cancelled());
    wait_until_idle(&ctx);
}

#[test]
fn a_task_that_panics_ends_as_an_error() {
    let ctx = Context::default();
    assert_eq!(Task::spawn(&ctx, |_| panics()).wait(), Err(panicked()));
    let task = Task::spawn(&ctx, |_| rayon::join(|| 0, panics));
    wait_until_idle(&ctx);
    assert_eq!(task.poll(), Some(Err(panicked())));
    assert_eq!(take_failures(&ctx), []);
}

#[test]
fn a_job_ends_as_done_or_stopped() {
    let ctx = Context::default();
    let mut done = ended(&ctx, |_| Ok(7));
    assert_eq!(done.done(), Some(&Arc::new(7)));
    assert!(done.progress().is_none() && !done.poll());
    assert!(matches!(ended(&ctx, |_| Ok(panics())), Job::Stopped(error) if error == panicked()));
    wait_until_idle(&ctx);
}

#[test]
fn a_job_can_be_cancelled_through_its_progress() {
    let mut job = Job::start(&Context::default(), |progress| {
        wait_until(|| progress.is_cancelled());
        progress.stop_if_cancelled()
    });
    assert!(!job.poll() && !job.is_idle());
    job.progress().unwrap().cancel();
    wait_until(|| job.poll());
    assert!(matches!(job, Job::Stopped(Error::Cancelled)));
}

/// Asks for ten times `key` until it is there, and notes each key whose work is started.
fn settle(derived: &mut Derived<u32, u32>, ctx: &Context, key: u32, started: &mut Vec<u32>) {
    wait_until(|| {
        derived.update(ctx, key, || {
            started.push(key);
            move || if key == 0 { panics() } else { 10 * key }
        });
        derived.is_current()
    });
}

#[test]
fn a_derived_value_stays_until_the_next_and_skips_keys_that_came_and_went() {
    let ctx = Context::default();
    let (mut derived, mut started) = (Derived::default(), Vec::new());
    settle(&mut derived, &ctx, 1, &mut started);
    settle(&mut derived, &ctx, 1, &mut started);

    let (sender, receiver) = mpsc::channel();
    assert!(!derived.update(&ctx, 2, || move || receiver.recv().unwrap()));
    assert!(!derived.update(&ctx, 3, || {
        started.push(3);
        || 30
    }));
    assert_eq!((derived.key(), derived.value(), derived.is_current()), (Some(&1), Some(&10), false));

    sender.send(20).unwrap();
    settle(&mut derived, &ctx, 4, &mut started);
    assert_eq!((derived.key(), derived.value()), (Some(&4), Some(&40)));
    assert_eq!(started, [1, 4]);
}

#[test]
fn a_key_that_panics_is_settled_reported_and_not_retried() {
    let ctx = Context::default();
    let (mut derived, mut started) = (Derived::default(), Vec::new());
    for key in [1, 0, 0] {
        settle(&mut derived, &ctx, key, &mut started);
    }
    assert_eq!((derived.key(), derived.value()), (Some(&0), None));
    assert_eq!([take_failures(&ctx), take_failures(&ctx)], [vec![panicked()], vec![]]);
    wait_until_idle(&ctx);

    settle(&mut derived, &ctx, 2, &mut started);
    assert_eq!(derived.value(), Some(&20));
    assert_eq!(started, [1, 0, 2]);
}
