//! Arguments, text and JSON. No logic that the window needs too lives here.

mod args;
mod commands;
mod terminal;
mod text;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::error::{Error, refuse};
pub use args::Input;
use args::{Arguments, Command};

/// Why a command did not finish.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Job(#[from] Error),
    #[error("The output cannot be written: {0}")]
    Output(#[from] io::Error),
}

/// Runs the command line. With no subcommand, that is left to `open_window`.
pub fn run(open_window: impl FnOnce(Input) -> crate::Result<()>) -> ExitCode {
    let Arguments { command, input } = Arguments::parse();
    let mut run = commands::Run::new(BufWriter::with_capacity(64 << 10, io::stdout().lock()));
    let done = match command {
        None => vet_paths(&input).and_then(|()| open_window(input)).map_err(Failure::from),
        Some(Command::Info { input, json }) => run.info(&input, json),
        Some(Command::Check { input, json }) => run.check(input, json),
        Some(Command::List { input, filter, json }) => run.list(&input, &filter, json),
        Some(Command::Suspects { input, top, json }) => run.suspects(&input, top, json),
        Some(Command::Export(export)) => run.export(&export),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "glyphscope", &mut script);
            run.out.write_all(&script).map_err(Failure::from)
        }
    };
    let flushed = run.out.flush().map_err(Failure::from);
    match done.and(flushed) {
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(failure) => {
            terminal::say("error", failure);
            return ExitCode::from(2);
        }
        Ok(()) => {}
    }
    ExitCode::from(u8::from(run.found_damage))
}

/// A bare word that names no file is a mistyped command, and must not open a window.
fn vet_paths(input: &Input) -> crate::Result<()> {
    let is_word = |path: &&PathBuf| path.to_str().is_some_and(|text| text.chars().all(char::is_alphabetic));
    if let Some(word) = input.paths.first().filter(is_word).filter(|path| !path.exists()) {
        let commands = Arguments::command()
            .get_subcommands()
            .map(|command| command.get_name().to_owned())
            .collect::<Vec<_>>();
        refuse!("{0} is neither a file nor a command. The commands are {1}.", word, commands.join(", "));
    }
    Ok(())
}
