//! Messages and the progress bar, both on stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;

/// Unlike `eprintln!`, this does not panic when stderr is closed.
pub fn say(kind: &str, message: impl Display) {
    _ = writeln!(io::stderr(), "{kind}: {message}");
}

/// Shows a bar while `job` runs, if stderr is a terminal and the job is not over at once.
pub fn with_bar<T>(progress: &Progress, job: impl FnOnce() -> T) -> T {
    const STEPS: f32 = 1000.0;
    if !io::stderr().is_terminal() {
        return job();
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|threads| {
        threads.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4}")
                .expect("the template is valid");
            let bar = ProgressBar::new(STEPS as u64).with_style(style);
            while finished.recv_timeout(Duration::from_millis(150)) == Err(RecvTimeoutError::Timeout) {
                bar.set_message(progress.stage().map(|stage| stage.to_string()).unwrap_or_default());
                bar.set_position((progress.fraction() * STEPS) as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        job()
    })
}
