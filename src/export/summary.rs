//! `labels.txt` and `export.json`, which lie beside the data in every format.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde_json::json;

use super::plan::Plan;
use super::scope::Scope;
use super::splits::split_name;
use crate::dataset::MarkKind;
use crate::format::ReadingOptions;
use crate::format::export_layout::{LABELS_FILE, SUMMARY_FILE};
use crate::model::Finding;

/// A repaired copy of a ruined file should not be mostly report.
const LISTED_FINDINGS: usize = 1000;

/// `pixel_findings` are those that the export added to the dataset's own.
pub fn write_summary(
    folder: &Path,
    scope: &Scope,
    plan: &Plan,
    pixel_findings: &[Finding],
) -> io::Result<()> {
    if plan.contents.has_labels {
        let text: String = plan.contents.numbering.lines.iter().map(|line| format!("{line}\n")).collect();
        fs::write(folder.join(LABELS_FILE), text)?;
    }
    fs::write(folder.join(SUMMARY_FILE), format!("{:#}\n", summary(scope, plan, pixel_findings)))
}

/// Nothing in it may depend on the time or the machine: equal exports have equal bytes.
fn summary(scope: &Scope, plan: &Plan, pixel_findings: &[Finding]) -> serde_json::Value {
    let dataset = plan.dataset();
    let sources: Vec<_> = dataset.sources().iter().map(|path| path.to_string_lossy()).collect();
    let splits: BTreeMap<&str, usize> =
        plan.contents.split_sizes().into_iter().map(|(split, size)| (split_name(split), size)).collect();
    let relabelled = dataset.marks().of_kind(MarkKind::Relabelled);
    let findings: Vec<&Finding> = dataset.findings().chain(pixel_findings).take(LISTED_FINDINGS).collect();

    let mut missing_classes = BTreeMap::new();
    let mut short_classes = BTreeMap::new();
    for shortfall in &plan.shortfalls {
        if !shortfall.missing.is_empty() {
            missing_classes.insert(shortfall.split_name, &shortfall.missing);
        }
        if !shortfall.below_limit.is_empty() {
            short_classes.insert(shortfall.split_name, &shortfall.below_limit);
        }
    }
    let mut summary = json!({
        "glyphscope": env!("CARGO_PKG_VERSION"),
        "sources": sources,
        "filter": scope.filter_arguments(),
        "options": plan.contents.options,
        "samples": plan.sample_count(),
        "classes": plan.class_count(),
        "splits": splits,
        "relabelled": plan.samples().iter().filter(|&&id| relabelled.contains(id)).count(),
        "left_out": plan.left_out(),
        "missing_classes": missing_classes,
        "short_classes": short_classes,
        "finding_count": dataset.finding_count() + pixel_findings.len(),
        "findings": findings,
    });
    if *dataset.reading_options() != ReadingOptions::default() {
        summary["reading"] = json!(dataset.reading_options());
    }
    summary
}
