//! Messages and the progress bar, both on stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::{Message, OptionName, Wording};
use crate::system::Progress;

/// English, with options named as flags.
const WORDING: Wording = Wording { option: flag, ..Wording::LIBRARY };

/// `--keep-doubtful`, or `--by writer`.
fn flag(option: OptionName) -> String {
    let (field, value) = option.field_and_value();
    let flag = format!("--{}", field.replace('_', "-"));
    match value {
        Some(value) => format!("{flag} {value}"),
        None => flag,
    }
}

/// A message as the command line words it.
pub fn worded(message: &Message) -> String {
    message.render(WORDING)
}

/// Unlike `eprintln!`, this does not panic when stderr is closed.
pub fn say(kind: &str, message: &Message) {
    _ = writeln!(io::stderr(), "{kind}: {}", worded(message));
}

/// Shows a bar while `job` runs, if stderr is a terminal and the job is not over at once.
pub fn with_bar<T>(progress: &Progress, job: impl FnOnce() -> T) -> T {
    const STEPS: f32 = 1000.0;
    if !io::stderr().is_terminal() {
        return job();
    }
    // Nothing is ever sent. The bar ends when the sender is dropped, even by a panic.
    let (sender, job_ended) = mpsc::channel::<()>();
    std::thread::scope(|threads| {
        threads.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4}")
                .expect("the template is valid");
            let bar = ProgressBar::new(STEPS as u64).with_style(style);
            while job_ended.recv_timeout(Duration::from_millis(150)) == Err(RecvTimeoutError::Timeout) {
                bar.set_message(progress.stage().map(|stage| stage.to_string()).unwrap_or_default());
                bar.set_position((progress.fraction() * STEPS) as u64);
            }
            bar.finish_and_clear();
        });
        let _dropped_after_the_job = sender;
        job()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_named_as_flags() {
        assert_eq!(
            [OptionName::KeepDoubtful, OptionName::ByWriter].map(flag),
            ["--keep-doubtful", "--by writer"]
        );
    }
}
