use std::process::ExitCode;

use glyphscope::cli;

#[cfg(feature = "gui")]
fn main() -> ExitCode {
    use glyphscope::gui::{self, Launch};

    cli::run(|cli::OpenArgs { paths, demo, reading, rescan }| {
        gui::open_window(Launch { paths, demo, reading, rescan, system_dialogs: true })
    })
}

#[cfg(not(feature = "gui"))]
fn main() -> ExitCode {
    cli::run(cli::no_window)
}
