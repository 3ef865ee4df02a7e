//! The results of `info`, `check` and `export`, as lines for people.

use std::io::{self, Write};
use std::path::Path;

use super::terminal::worded;
use crate::check::Report;
use crate::dataset::{Census, Dataset, Part};
use crate::export::Plan;
use crate::model::{grouped, msg, printable};

/// How many files and classes the overview names; `--json` has them all.
const SHOWN: usize = 24;
/// How many sets it describes, and how many files that were passed over.
const SHOWN_BRIEFLY: usize = 8;

pub fn write_overview(out: &mut impl Write, dataset: &Dataset) -> io::Result<()> {
    let census = Census::of(dataset, dataset.entries().iter());
    write_totals(out, dataset, &census)?;

    writeln!(out, "\nFiles")?;
    for part in dataset.parts().iter().take(SHOWN) {
        let samples = grouped(part.sample_count() as u64);
        let split = part.split().map_or("", |split| split.name());
        let path = part.path().to_string_lossy();
        writeln!(out, "{samples:>11}  {:8} {split:5}  {}", part.format(), printable(&path))?;
        for note in part.notes() {
            writeln!(out, "{:13}{}", "", worded(note))?;
        }
    }
    write_how_many_more(out, dataset.parts().len(), SHOWN)?;

    write_reading(out, dataset)?;
    write_passed_over(out, dataset)?;

    if !census.classes.is_empty() {
        writeln!(out, "\nClasses")?;
    }
    for class in census.classes.iter().take(SHOWN) {
        writeln!(out, "{:>11}  {}", grouped(class.count.into()), class.label)?;
    }
    write_how_many_more(out, census.classes.len(), SHOWN)
}

fn write_totals(out: &mut impl Write, dataset: &Dataset, census: &Census) -> io::Result<()> {
    let (samples, classes, files) = (census.samples, census.classes.len(), dataset.parts().len());
    writeln!(
        out,
        "{}",
        msg!("{0 sample|samples} in {1 class|classes}, from {2 file|files}", samples, classes, files)
    )?;
    let others: usize = dataset.parts().iter().map(Part::other_record_count).sum();
    if others > 0 {
        writeln!(out, "{}", msg!("{0 record that is no image|records that are no images}", others))?;
    }
    if !dataset.doubtful().is_empty() {
        writeln!(out, "{}", msg!("{0 doubtful sample|doubtful samples}", dataset.doubtful().len()))?;
    }
    if dataset.finding_count() > 0 {
        writeln!(out, "{}", msg!("{0 error|errors}", dataset.finding_count()))?;
    }
    Ok(())
}

/// For each set, where its labels and the like came from.
fn write_reading(out: &mut impl Write, dataset: &Dataset) -> io::Result<()> {
    let sets = dataset.sets();
    for set in sets.iter().take(SHOWN_BRIEFLY) {
        writeln!(out, "\nSet {}: {}", printable(&set.name), set.size())?;
        for (topic, origin) in &set.origins {
            writeln!(out, "{:>11}  from {}", topic.name().to_string(), worded(origin))?;
        }
    }
    if sets.len() > SHOWN_BRIEFLY {
        writeln!(out, "\n{}", msg!("and {0 more set|more sets}", sets.len() - SHOWN_BRIEFLY))?;
    }
    Ok(())
}

fn write_passed_over(out: &mut impl Write, dataset: &Dataset) -> io::Result<()> {
    if !dataset.passed_over().is_empty() {
        writeln!(out, "\nPassed over")?;
    }
    for file in dataset.passed_over().iter().take(SHOWN_BRIEFLY) {
        let path = file.path.to_string_lossy();
        writeln!(out, "{:>11}  {}: {}", grouped(file.count as u64), printable(&path), worded(&file.reason))?;
    }
    write_how_many_more(out, dataset.passed_over().len(), SHOWN_BRIEFLY)
}

fn write_how_many_more(out: &mut impl Write, total: usize, shown: usize) -> io::Result<()> {
    if total > shown {
        writeln!(out, "{:13}and {} more; --json lists them all", "", grouped((total - shown) as u64))?;
    }
    Ok(())
}

pub fn write_findings(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for finding in report.findings() {
        write!(out, "{} {}: {}", finding.kind.severity(), finding.kind.name(), worded(&finding.located()))?;
        match finding.record {
            Some(record) => writeln!(out, " (record {record})")?,
            None => writeln!(out)?,
        }
    }
    let counts: Vec<_> = report
        .by_kind()
        .iter()
        .map(|(kind, found)| format!("{} {}", grouped(found.len()), kind.name()))
        .collect();
    let summary = if counts.is_empty() { "nothing found".to_owned() } else { counts.join(", ") };
    writeln!(out, "Checked {}: {summary}", msg!("{0 sample|samples}", report.dataset().sample_count()))
}

pub fn write_export_summary(out: &mut impl Write, plan: &Plan, folder: &Path) -> io::Result<()> {
    let samples = msg!("{0 sample|samples}", plan.sample_count());
    let classes = msg!("{0 class|classes}", plan.class_count());
    write!(out, "Wrote {samples} in {classes} to {}", printable(&folder.to_string_lossy()))?;
    let splits: Vec<_> = plan.describe_splits().map(|split| split.to_string()).collect();
    if !splits.is_empty() {
        write!(out, " ({})", splits.join(", "))?;
    }
    writeln!(out)?;
    if let Some(reasons) = plan.describe_left_out() {
        writeln!(out, "{}", msg!("Left out: {0}", reasons))?;
    }
    Ok(())
}
