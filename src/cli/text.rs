//! Results as lines for people, and the rows of `list` and `suspects` as JSON too.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use crate::check::Report;
use crate::dataset::{Census, Dataset};
use crate::export::Plan;
use crate::format::Details;
use crate::message::{grouped, msg, printable};
use crate::sample::SampleId;

/// How many files and classes the overview names; `--json` has them all.
const SHOWN: usize = 24;

#[derive(Serialize)]
pub struct Row<'a> {
    path: Cow<'a, str>,
    record: u32,
    offset: u64,
    label: Option<String>,
    width: Option<u16>,
    height: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    doubtful: bool,
    /// In bytes, for a record that is no sample.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<String>,
}

impl<'a> Row<'a> {
    pub fn new(dataset: &'a Dataset, id: SampleId) -> Self {
        let (entry, place) = (dataset.entry(id), dataset.place(id));
        Self {
            path: place.path.to_string_lossy(),
            record: place.record,
            offset: place.offset,
            label: dataset.label(id).text(),
            width: entry.is_sample().then_some(entry.width),
            height: entry.is_sample().then_some(entry.height),
            key: None,
            doubtful: dataset.is_doubtful(id),
            size: (!entry.is_sample()).then_some(entry.length),
            preview: None,
            score: None,
            suggestion: None,
        }
    }

    pub fn with_details(self, details: Details) -> Self {
        let field =
            |(name, value): (String, String)| if name == "value" { value } else { format!("{name}={value}") };
        let preview = self.size.map(|_| details.fields.into_iter().map(field).collect::<Vec<_>>().join("; "));
        Self { key: details.key, preview, ..self }
    }

    pub fn with_suspicion(self, score: f32, suggestion: String) -> Self {
        Self { score: Some(score), suggestion: Some(suggestion), ..self }
    }

    /// As JSON, or as fields parted by tabs.
    pub fn write(&self, out: &mut impl Write, json: bool) -> io::Result<()> {
        if json {
            serde_json::to_writer(&mut *out, self)?;
            return writeln!(out);
        }
        write!(
            out,
            "{}\t{}\t{}\t{}\t",
            printable(&self.path),
            self.record,
            self.offset,
            self.label.as_deref().unwrap_or("-")
        )?;
        match (self.width.zip(self.height), self.size) {
            (Some((width, height)), _) => write!(out, "{width}x{height}")?,
            (None, size) => write!(out, "{} bytes", size.unwrap_or(0))?,
        }
        let suspicion = self
            .score
            .zip(self.suggestion.as_ref())
            .map(|(score, suggestion)| format!("{score:.2}, more like {suggestion}"));
        for extra in [
            self.key.as_deref(),
            self.doubtful.then_some("doubtful"),
            self.preview.as_deref(),
            suspicion.as_deref(),
        ]
        .into_iter()
        .flatten()
        {
            write!(out, "\t{}", printable(extra))?;
        }
        writeln!(out)
    }
}

pub fn write_overview(out: &mut impl Write, dataset: &Dataset) -> io::Result<()> {
    let (census, parts) = (Census::of(dataset, 0..dataset.len()), dataset.parts());
    let totals = msg!(
        "{0 sample|samples} in {1 class|classes}, from {2 file|files}",
        census.samples,
        census.classes.len(),
        parts.len()
    );
    writeln!(out, "{totals}")?;
    let others: usize = parts.iter().map(|part| part.others as usize).sum();
    let (doubtful, errors) = (dataset.doubtful().len() as usize, dataset.finding_count());
    let remarks = [
        (others, msg!("{0 record that is no image|records that are no images}", others)),
        (doubtful, msg!("{0 doubtful sample|doubtful samples}", doubtful)),
        (errors, msg!("{0 error|errors}", errors)),
    ];
    remarks.iter().filter(|(count, _)| *count > 0).try_for_each(|(_, remark)| writeln!(out, "{remark}"))?;
    writeln!(out, "\nFiles")?;
    for part in parts.iter().take(SHOWN) {
        let (samples, split) = (grouped(part.samples.into()), part.split().map_or("", |split| split.name()));
        writeln!(
            out,
            "{samples:>11}  {:8} {split:5}  {}",
            part.plan.format.name(),
            printable(&part.path().to_string_lossy())
        )?;
        part.about.notes.iter().try_for_each(|note| writeln!(out, "{:13}{note}", ""))?;
    }
    write_rest(out, parts.len())?;
    if !census.classes.is_empty() {
        writeln!(out, "\nClasses")?;
    }
    for class in census.classes.iter().take(SHOWN) {
        writeln!(out, "{:>11}  {}", grouped(class.count.into()), class.label)?;
    }
    write_rest(out, census.classes.len())
}

fn write_rest(out: &mut impl Write, total: usize) -> io::Result<()> {
    match total.saturating_sub(SHOWN) {
        0 => Ok(()),
        more => writeln!(out, "{:13}and {} more; --json lists them all", "", grouped(more as u64)),
    }
}

pub fn write_findings(out: &mut impl Write, dataset: &Dataset, report: &Report) -> io::Result<()> {
    for finding in report.findings(dataset) {
        let record = finding.record.map(|record| format!(" (record {record})")).unwrap_or_default();
        writeln!(out, "{} {}: {finding}{record}", finding.kind.severity(), finding.kind.name())?;
    }
    let kinds: Vec<_> = report
        .by_kind(dataset)
        .iter()
        .map(|(kind, found)| format!("{} {}", grouped(found.len()), kind.name()))
        .collect();
    let verdict = if kinds.is_empty() { "nothing found".to_owned() } else { kinds.join(", ") };
    writeln!(out, "Checked {}: {verdict}", msg!("{0 sample|samples}", dataset.sample_count()))
}

pub fn write_outcome(out: &mut impl Write, plan: &Plan, folder: &Path) -> io::Result<()> {
    let (samples, classes) =
        (msg!("{0 sample|samples}", plan.ids.len()), msg!("{0 class|classes}", plan.class_count()));
    let splits: Vec<_> = plan.describe_splits().map(|split| split.to_string()).collect();
    let splits = if splits.is_empty() { String::new() } else { format!(" ({})", splits.join(", ")) };
    writeln!(out, "Wrote {samples} in {classes} to {}{splits}", printable(&folder.to_string_lossy()))?;
    plan.describe_left_out()
        .into_iter()
        .try_for_each(|reasons| writeln!(out, "{}", msg!("Left out: {0}", reasons)))
}
