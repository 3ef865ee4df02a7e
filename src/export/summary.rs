//! `labels.txt` and `export.json`.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde_json::json;

use super::plan::{Plan, Scope};
use super::sink::split_name;
use crate::finding::Finding;

pub const SUMMARY_FILE: &str = "export.json";
/// A repaired copy of a ruined file should not be mostly report.
const LISTED_FINDINGS: usize = 1000;

pub fn write(folder: &Path, scope: &Scope, plan: &Plan, found: &[Finding]) -> io::Result<()> {
    if plan.has_labels {
        fs::write(
            folder.join("labels.txt"),
            plan.numbering.lines.iter().map(|line| format!("{line}\n")).collect::<String>(),
        )?;
    }
    let short = |limit| -> BTreeMap<_, _> {
        let of_split = plan.counts.keys().map(|&split| (split_name(split), plan.short_classes(split, limit)));
        of_split.filter(|(_, classes)| !classes.is_empty()).collect()
    };
    let findings = || plan.dataset.findings().chain(found);
    // Nothing here may depend on the time or the machine: equal exports have equal bytes.
    let summary = json!({
        "glyphscope": env!("CARGO_PKG_VERSION"),
        "sources": plan.dataset.sources().iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
        "filter": scope.chosen_by,
        "options": plan.options,
        "samples": plan.ids.len(),
        "classes": plan.class_count(),
        "splits": plan.split_sizes().map(|(split, size)| (split_name(split), size)).collect::<BTreeMap<_, _>>(),
        "relabelled": plan.ids.iter().filter(|&&id| scope.relabelled.contains(id)).count(),
        "left_out": plan.left_out,
        "missing_classes": short(None),
        "short_classes": plan.options.per_class.map(|limit| short(Some(limit))).unwrap_or_default(),
        "finding_count": findings().count(),
        "findings": findings().take(LISTED_FINDINGS).collect::<Vec<_>>(),
    });
    fs::write(folder.join(SUMMARY_FILE), format!("{summary:#}\n"))
}
