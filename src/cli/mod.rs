//! Arguments, text and JSON. No logic that the window needs too lives here.

mod args;
mod commands;
mod filter_flags;
mod rows;
mod terminal;
mod text;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

pub use args::OpenArgs;

use crate::model::{Result, msg, refuse};
use args::{Arguments, CliCommand};
use commands::{Commands, Failure};

/// Runs the command line. With no subcommand, that is left to `open_window`.
pub fn run(open_window: impl FnOnce(OpenArgs) -> Result<()>) -> ExitCode {
    let arguments = Arguments::parse();
    let mut commands = Commands::new(BufWriter::with_capacity(64 << 10, io::stdout().lock()));
    let outcome = match arguments.command {
        Some(command) => run_command(command, &mut commands),
        None => refuse_mistyped_command(&arguments.open)
            .and_then(|()| open_window(arguments.open))
            .map_err(Failure::Job),
    };
    let flushed = commands.out.flush().map_err(Failure::Stdout);
    let message = match outcome.and(flushed) {
        Err(Failure::Job(error)) => error.message(),
        Err(Failure::Stdout(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
            msg!("The output cannot be written: {0}", error)
        }
        // A closed pipe is a normal end, as in `glyphscope list | head`.
        Ok(()) | Err(Failure::Stdout(_)) => return ExitCode::from(u8::from(commands.has_reported_damage)),
    };
    terminal::say("error", &message);
    ExitCode::from(2)
}

/// What to give [`run`] in a program that has no window.
pub fn no_window(_: OpenArgs) -> Result<()> {
    refuse!("This Glyphscope was built without its window. `glyphscope --help` lists the commands.")
}

fn run_command(command: CliCommand, commands: &mut Commands<impl Write>) -> Result<(), Failure> {
    match command {
        CliCommand::Info { open, json } => commands.info(&open, json),
        CliCommand::Check { open, json } => commands.check(open, json),
        CliCommand::List { open, filter, json } => commands.list(&open, &filter, json),
        CliCommand::Suspects { open, top, json } => commands.suspects(&open, top, json),
        CliCommand::Export(export) => commands.export(&export),
        CliCommand::Completions { shell } => {
            // Through a buffer, because the generator panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "glyphscope", &mut script);
            Ok(commands.out.write_all(&script)?)
        }
    }
}

/// A bare word that names no file is a mistyped command, and must not open a window.
fn refuse_mistyped_command(open: &OpenArgs) -> Result<()> {
    let Some(first) = open.paths.first() else { return Ok(()) };
    let is_word = first.to_str().is_some_and(|text| text.chars().all(char::is_alphabetic));
    if is_word && !first.exists() {
        let program = Arguments::command();
        let commands: Vec<_> = program.get_subcommands().map(|command| command.get_name()).collect();
        refuse!("{0} is neither a file nor a command. The commands are {1}.", first, commands.join(", "));
    }
    Ok(())
}
