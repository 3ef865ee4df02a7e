//! What each subcommand does.

use std::io::Write;
use std::sync::Arc;

use roaring::RoaringBitmap;

use super::terminal::{say, with_bar};
use super::text::{self, Row};
use super::{Failure, args};
use crate::check::{self, Report};
use crate::dataset::{Dataset, Filter, Marks, OpenOptions, Review, Term};
use crate::error::{Error, Result, refuse};
use crate::finding::Finding;
use crate::message::{msg, some_of};
use crate::platform::Folders;
use crate::progress::Progress;
use crate::sample::{Content, SampleId};
use crate::{demo, export, report, similar};

/// How many findings go to stderr; `check` lists them all.
const SHOWN_FINDINGS: usize = 20;

type Done = std::result::Result<(), Failure>;

pub struct Run<W> {
    pub out: W,
    pub found_damage: bool,
    progress: Progress,
}

impl<W: Write> Run<W> {
    pub fn new(out: W) -> Self {
        Self { out, found_damage: false, progress: Progress::default() }
    }

    pub fn info(&mut self, input: &args::Input, json: bool) -> Done {
        let dataset = self.index(input)?;
        self.tell(dataset.findings());
        if json {
            report::write_json(&mut self.out, &dataset, &Report::default())?;
        } else if dataset.has_records() {
            text::write_overview(&mut self.out, &dataset)?;
        }
        Ok(require_records(&dataset)?)
    }

    pub fn check(&mut self, input: args::Input, json: bool) -> Done {
        // A disk can rot without touching a file's time stamps.
        let dataset = self.index(&args::Input { rescan: true, ..input })?;
        let report = with_bar(&self.progress, || check::run(&dataset, &self.progress))?;
        self.found_damage = report.errors(&dataset).next().is_some();
        if json || !dataset.has_records() {
            self.tell(report.errors(&dataset));
        }
        if json {
            report::write_json(&mut self.out, &dataset, &report)?;
        } else if dataset.has_records() {
            text::write_findings(&mut self.out, &dataset, &report)?;
        }
        Ok(require_records(&dataset)?)
    }

    pub fn list(&mut self, input: &args::Input, filter: &args::Filter, json: bool) -> Done {
        let dataset = self.open(input)?;
        let (_, mut ids) = select(&dataset, filter)?;
        ids.retain(|&id| dataset.entry(id).content != Content::Damage);
        let needs_bytes =
            |&id: &SampleId| dataset.part(id).plan.format.has_keys() || !dataset.entry(id).is_sample();
        for alike in ids.chunk_by(|a, b| needs_bytes(a) == needs_bytes(b)) {
            if !needs_bytes(&alike[0]) {
                alike.iter().try_for_each(|&id| Row::new(&dataset, id).write(&mut self.out, json))?;
                continue;
            }
            for batch in dataset.batches(alike, usize::MAX) {
                for (id, record) in batch.read()?.iter() {
                    Row::new(&dataset, id)
                        .with_details(dataset.details(id, record))
                        .write(&mut self.out, json)?;
                }
            }
        }
        Ok(())
    }

    pub fn suspects(&mut self, input: &args::Input, top: usize, json: bool) -> Done {
        let dataset = self.open(input)?;
        let ranking = with_bar(&self.progress, || similar::rank(&dataset, &self.progress))?;
        for disagreement in ranking.disagreeing_parts() {
            say(
                "warning",
                msg!("{0}: {1}", dataset.parts()[disagreement.part].path(), disagreement.message.clone()),
            );
        }
        match (ranking.too_little(), ranking.unjudged()) {
            (Some(why), _) => say("note", why),
            (None, 0) => {}
            (None, count) => say("note", msg!("{0} in classes that are too small are not ranked.", count)),
        }
        for suspect in ranking.suspects().iter().take(top) {
            let suggestion = dataset.labels()[suspect.suggestion as usize].to_string();
            Row::new(&dataset, suspect.sample)
                .with_suspicion(suspect.score, suggestion)
                .write(&mut self.out, json)?;
        }
        Ok(())
    }

    pub fn export(&mut self, export: &args::Export) -> Done {
        // Both are checked again later; this spares the wait for indexing.
        export.options.validate()?;
        export::vet_output(&export.out)?;
        let stored = self.open(&export.input)?;
        let marks =
            export.review.as_ref().map(|path| self.review(&stored, path)).transpose()?.unwrap_or_default();
        let dataset = Arc::new(marks.relabel(&stored));
        drop(stored);
        let (filter, ids) = select(&dataset, &export.filter)?;
        let scope = export::Scope::new(dataset, ids.into(), Some(&filter), &marks);
        self.progress.cancel_on_interrupt();
        let outcome =
            with_bar(&self.progress, || export::run(&scope, &export.options, &export.out, &self.progress))?;
        self.tell(outcome.findings.iter());
        outcome.plan.notes.iter().for_each(|note| say("note", note));
        Ok(text::write_outcome(&mut self.out, &outcome.plan, &export.out)?)
    }

    fn review(&self, dataset: &Dataset, path: &std::path::Path) -> Result<Marks> {
        let review = with_bar(&self.progress, || Review::load(dataset, path, &self.progress))?;
        if let Some(problem) = review.problems.into_iter().next() {
            return Err(problem.into());
        }
        review.notices.iter().for_each(|notice| say("warning", notice));
        if review.marks.is_empty() {
            say("warning", msg!("{0} has no marks for this data.", path));
        }
        Ok(review.marks)
    }

    fn index(&self, input: &args::Input) -> Result<Dataset> {
        let options = OpenOptions {
            cache: Folders::of_user().cache,
            rescan: input.rescan,
            class_names: input.class_names.clone(),
        };
        let paths = if input.demo { vec![demo::prepare(&options.cache)?] } else { input.paths.clone() };
        if paths.is_empty() {
            refuse!("Give a file, folder, zip or URL, or --demo.");
        }
        let dataset = with_bar(&self.progress, || Dataset::open(&paths, &options, &self.progress))?;
        dataset.notes().iter().for_each(|note| say("note", note));
        Ok(dataset)
    }

    /// Indexes, reports damage, and fails if nothing is readable.
    fn open(&mut self, input: &args::Input) -> Result<Dataset> {
        let dataset = self.index(input)?;
        self.tell(dataset.findings());
        require_records(&dataset).map(|()| dataset)
    }

    fn tell<'a>(&mut self, mut errors: impl Iterator<Item = &'a Finding>) {
        for finding in errors.by_ref().take(SHOWN_FINDINGS) {
            say(finding.kind.name(), finding);
            self.found_damage = true;
        }
        if let more @ 1.. = errors.count() {
            say("note", msg!("There are {0} more errors. `glyphscope check` lists them all.", more));
        }
    }
}

fn require_records(dataset: &Dataset) -> Result<()> {
    match dataset.has_records() {
        true => Ok(()),
        false => refuse!(
            "No record could be read from {0}.",
            some_of(dataset.sources().iter().map(|path| path.display()))
        ),
    }
}

/// Turns the flags into a filter and applies it. Whatever matches nothing is named.
fn select(dataset: &Dataset, flags: &args::Filter) -> Result<(Filter, Vec<SampleId>)> {
    let select = |terms: Vec<Term>| Filter { terms }.select(dataset, &|_| RoaringBitmap::new());
    let (mut terms, mut unmatched) = (Vec::new(), Vec::new());
    for named in flags.class.iter().map(|text| dataset.classes().named(text)) {
        terms.extend(named.classes.into_iter().map(Term::Class));
        unmatched.extend(named.unmatched);
    }
    let has_class = !terms.is_empty() || flags.class.is_empty();
    let splits = flags
        .split
        .iter()
        .map(|&split| Ok::<_, Error>((Term::Split(split), format!("--split {}", split.name()))));
    let files = flags.file.iter().map(|pattern| Ok((Term::files(pattern)?, format!("--file {pattern}"))));
    let writers =
        flags.writer.iter().map(|writer| Ok((Term::Writer(writer.clone()), format!("--writer {writer}"))));
    for flag in splits.chain(files).chain(writers) {
        let (term, spelled) = flag?;
        unmatched.extend(select(vec![term.clone()]).is_empty().then_some(spelled));
        terms.push(term);
    }
    let ids = if has_class { select(terms.clone()) } else { Vec::new() };
    let unmatched = (!unmatched.is_empty()).then(|| msg!("No sample matches {0}.", unmatched.join(", ")));
    if ids.is_empty() {
        return Err(unmatched.unwrap_or(msg!("No sample passes all the filters together.")).into());
    }
    unmatched.inspect(|message| say("warning", message));
    Ok((Filter { terms }, ids))
}
