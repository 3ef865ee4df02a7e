//! Times every job through the command line and the window. `docs/performance.md` has the results.

mod command_line;
mod inputs;
mod window;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Parser;
use tempfile::TempDir;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times every job through the command line and the window.
#[derive(Parser)]
struct Arguments {
    /// Datasets to time, each on its own; with none, GNT, zip, IDX, binfile and TFRecord are generated
    paths: Vec<PathBuf>,
    /// How many writers to generate
    #[arg(long, default_value_t = 30)]
    writers: u64,
    /// Run only the jobs whose names contain one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// A baseline to time beside the jobs, run as `COMMAND count|check|tfrecord|png IN [OUT]`
    #[arg(long, value_name = "COMMAND")]
    peer: Option<String>,
    /// Runs of each command; the fastest counts
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// Also time with the page cache dropped (Linux, as root)
    #[arg(long)]
    cold: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

struct Bench {
    arguments: Arguments,
    scratch: TempDir,
}

impl Bench {
    fn wants(&self, job: &str) -> bool {
        self.arguments.only.is_empty() || self.arguments.only.iter().any(|word| job.contains(word))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn glyphscope(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glyphscope"));
        command.env("GLYPHSCOPE_HOME", self.path("home"));
        command
    }

    fn run(&self, input: &Path) -> Result {
        let options =
            glyphscope::OpenOptions { cache: self.path("home/cache"), rescan: false, ..Default::default() };
        let dataset =
            glyphscope::Dataset::open(&[input.to_owned()], &options, &glyphscope::Progress::default())?;
        let samples = dataset.sample_count();
        let label =
            dataset.samples().nth(samples / 3).map(|id| dataset.label(id).to_string()).ok_or("no samples")?;
        drop(dataset);
        println!("\n{}: {samples} samples", input.display());
        command_line::run(self, input, samples)?;
        window::launch(self, input)?;
        window::frames(self, input, &label)
    }
}

fn main() -> Result {
    let bench = Bench { arguments: Arguments::parse(), scratch: TempDir::new()? };
    let paths = match bench.arguments.paths.as_slice() {
        [] => inputs::generate(&bench)?,
        given => given.to_vec(),
    };
    paths.iter().try_for_each(|path| bench.run(path))
}

fn report(job: &str, result: impl std::fmt::Display) {
    println!("  {job:34}{result}");
}
