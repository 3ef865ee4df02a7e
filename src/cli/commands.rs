//! What each subcommand does.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::args::{ExportArgs, FilterArgs, OpenArgs};
use super::filter_flags::filter_for;
use super::rows::{RecordValues, RowStyle, RowWriter};
use super::terminal::{say, with_bar};
use super::text;
use crate::check::{self, Report};
use crate::dataset::{Dataset, Marks, OpenOptions, Review};
use crate::format::Details;
use crate::model::{ColumnName, EntryKind, Error, Finding, OptionName, Result, msg, refuse, some_of};
use crate::system::Progress;
use crate::{demo, export, similar};

/// How many findings go to stderr; `check` lists them all.
const SHOWN_FINDINGS: usize = 20;

/// Why a command did not finish.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Job(#[from] Error),
    #[error(transparent)]
    Stdout(#[from] io::Error),
}

pub struct Commands<W> {
    pub out: W,
    /// It decides between the exit statuses 0 and 1.
    pub has_reported_damage: bool,
    progress: Progress,
}

impl<W: Write> Commands<W> {
    pub fn new(out: W) -> Self {
        Self { out, has_reported_damage: false, progress: Progress::default() }
    }

    pub fn info(&mut self, open: &OpenArgs, json: bool) -> Result<(), Failure> {
        let dataset = self.index(open)?;
        self.report_errors(dataset.findings());
        if json {
            Report::of_index(&dataset).write_json(&mut self.out)?;
        } else if dataset.has_records() {
            text::write_overview(&mut self.out, &dataset)?;
        }
        Ok(require_records(&dataset)?)
    }

    pub fn check(&mut self, open: OpenArgs, json: bool) -> Result<(), Failure> {
        // A disk can rot without touching a file's time stamps.
        let dataset = self.index(&OpenArgs { rescan: true, ..open })?;
        let report = with_bar(&self.progress, || check::run(&dataset, &self.progress))?;
        if dataset.has_records() && !json {
            self.has_reported_damage = report.errors().next().is_some();
            text::write_findings(&mut self.out, &report)?;
        } else {
            self.report_errors(report.errors());
        }
        if json {
            report.write_json(&mut self.out)?;
        }
        Ok(require_records(&dataset)?)
    }

    pub fn list(&mut self, open: &OpenArgs, flags: &FilterArgs, json: bool) -> Result<(), Failure> {
        let dataset = self.open(open)?;
        let mut ids = filter_for(&dataset, flags)?.entries(&dataset)?.to_vec();
        ids.retain(|&id| dataset.kind(id) != EntryKind::Damage);
        let rows = RowWriter::new(&dataset, &[], RowStyle::from_json_flag(json))?;
        let describe = |id, details: &Details, text: &mut Vec<u8>| {
            let values = RecordValues::new(details, dataset.kind(id));
            rows.write(text, id, &values).expect("writing to memory cannot fail");
        };
        dataset.describe_in_order(&ids, describe, |text| Ok(self.out.write_all(text)?))
    }

    pub fn suspects(&mut self, open: &OpenArgs, top: usize, json: bool) -> Result<(), Failure> {
        let dataset = self.open(open)?;
        let ranking = Arc::new(with_bar(&self.progress, || similar::rank(&dataset, &self.progress))?);
        for disagreement in ranking.disagreeing_parts() {
            say(
                "warning",
                &msg!("{0}: {1}", dataset.part(disagreement.part).path(), disagreement.message.clone()),
            );
        }
        if let Some(why) = ranking.too_little() {
            say("note", why);
        } else if ranking.unjudged() > 0 {
            say("note", &msg!("{0} in classes that are too small are not ranked.", ranking.unjudged()));
        }
        let ranked = dataset.with_columns(ranking.columns());
        let columns = [ColumnName::SCORE, ColumnName::SUGGESTION];
        let rows = RowWriter::new(&ranked, &columns, RowStyle::from_json_flag(json))?;
        for suspect in ranking.suspects().iter().take(top) {
            rows.write(&mut self.out, suspect.sample, &RecordValues::default())?;
        }
        Ok(())
    }

    pub fn export(&mut self, args: &ExportArgs) -> Result<(), Failure> {
        // Both are checked again later; this spares the wait for indexing.
        args.options.validate()?;
        export::check_output_folder(&args.out)?;
        let mut dataset = self.open(&args.open)?;
        if let Some(path) = &args.review {
            dataset = dataset.with_marks(self.load_marks(&dataset, path, args)?);
        }
        let scope = export::Scope::filtered(&dataset, &filter_for(&dataset, &args.filter)?)?;
        self.progress.cancel_on_interrupt();
        let outcome =
            with_bar(&self.progress, || export::run(&scope, &args.options, &args.out, &self.progress))?;
        self.report_errors(outcome.findings.iter());
        for note in outcome.plan.notes() {
            say("note", note);
        }
        Ok(text::write_export_summary(&mut self.out, &outcome.plan, &args.out)?)
    }

    fn load_marks(&self, dataset: &Dataset, path: &Path, args: &ExportArgs) -> Result<Marks> {
        let review = with_bar(&self.progress, || Review::load(dataset, path, &self.progress))?;
        for message in review.gaps().chain(&review.notices) {
            say("warning", message);
        }
        if review.gaps().next().is_some() && !args.skip_lost_marks {
            refuse!(
                "Not all marks were applied, so the export could hold rejected samples or old labels. Put the files right, or export without those marks with {0}.",
                OptionName::SkipLostMarks
            );
        }
        if review.marks.is_empty() {
            say("warning", &msg!("{0} has no marks for this data.", path));
        }
        Ok(review.marks)
    }

    fn index(&self, open: &OpenArgs) -> Result<Dataset> {
        let options =
            OpenOptions { rescan: open.rescan, reading: open.reading.clone(), ..OpenOptions::default() };
        let paths = if open.demo { vec![demo::prepare(&options.cache)?] } else { open.paths.clone() };
        if paths.is_empty() {
            refuse!("Give a file, folder, zip or URL, or --demo.");
        }
        let dataset = with_bar(&self.progress, || Dataset::open(&paths, &options, &self.progress))?;
        for note in dataset.notes() {
            say("note", note);
        }
        Ok(dataset)
    }

    /// Indexes, reports damage, and fails if nothing is readable.
    fn open(&mut self, open: &OpenArgs) -> Result<Dataset> {
        let dataset = self.index(open)?;
        self.report_errors(dataset.findings());
        require_records(&dataset)?;
        Ok(dataset)
    }

    fn report_errors<'a>(&mut self, mut errors: impl Iterator<Item = &'a Finding>) {
        for finding in errors.by_ref().take(SHOWN_FINDINGS) {
            say(finding.kind.name(), &finding.located());
            self.has_reported_damage = true;
        }
        let more = errors.count();
        if more > 0 {
            say("note", &msg!("There are {0} more errors. `glyphscope check` lists them all.", more));
        }
    }
}

fn require_records(dataset: &Dataset) -> Result<()> {
    if !dataset.has_records() {
        refuse!(
            "No record could be read from {0}.",
            some_of(dataset.sources().iter().map(|path| path.display()))
        );
    }
    Ok(())
}
