//! Checks a dataset, rejects its repeats and its most suspect labels, and exports the rest.
//!
//! `cargo run --release --example clean_export -- cleaned Gnt1.1Test.zip`

use std::error::Error;
use std::path::PathBuf;

use glyphscope::export::{self, Options, Scope, Target};
use glyphscope::{Dataset, Filter, FindingKind, Mark, Marks, OpenOptions, Progress, check, similar};

/// Above this score, another class fits a sample clearly better than its own.
const SUSPECT_SCORE: f32 = 0.3;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let out = arguments.next().ok_or("give a new folder, and then the files to open")?;
    let paths: Vec<PathBuf> = arguments.collect();
    let progress = Progress::default();
    let dataset = Dataset::open(&paths, &OpenOptions::default(), &progress)?;

    let report = check::run(&dataset, &progress)?;
    let duplicates = report.findings().filter(|finding| finding.kind == FindingKind::Duplicate);
    let repeats = duplicates.filter_map(|finding| finding.sample);

    let ranking = similar::rank(&dataset, &progress)?;
    let worst = ranking.suspects().iter().take_while(|suspect| suspect.score > SUSPECT_SCORE);
    let suspects = worst.map(|suspect| suspect.sample);

    let marks: Marks = repeats.chain(suspects).map(|id| (id, Mark::Reject)).collect();
    let scope = Scope::filtered(&dataset.with_marks(marks), &Filter::default())?;
    let options = Options { to: Target::Npz, size: Some("64".parse()?), ..Options::default() };
    let outcome = export::run(&scope, &options, &out, &progress)?;
    println!(
        "Wrote {} of {} samples to {}",
        outcome.plan.sample_count(),
        dataset.sample_count(),
        out.display()
    );
    Ok(())
}
