//! Runs an export from its plan to the finished folder.

use std::collections::BTreeMap;
use std::path::Path;

use super::holdout::find_copies;
use super::options::Options;
use super::partial_folder::{PartialFolder, check_output_folder};
use super::plan::Plan;
use super::scope::Scope;
use super::summary::write_summary;
use super::write::write_samples;
use crate::check::TwinGroups;
use crate::model::{Error, Finding, Result};
use crate::system::Progress;

/// What a finished export wrote and found.
pub struct Outcome {
    /// What was written, and what was left out.
    pub plan: Plan,
    /// Damage that only reading the pixels showed, in file order.
    pub findings: Vec<Finding>,
}

/// Writes an export to `out`, which is a new or empty folder. It is written whole or not at all.
pub fn run(scope: &Scope, options: &Options, out: &Path, progress: &Progress) -> Result<Outcome> {
    let mut identical = TwinGroups::default();
    if options.holdout.is_some() {
        // What will be refused is refused before the pass over the pixels.
        Plan::new(scope, options)?;
        check_output_folder(out)?;
        identical = find_copies(&scope.dataset, &scope.samples, progress)?;
    }
    let mut damaged = BTreeMap::new();
    let mut findings = BTreeMap::new();
    loop {
        let mut plan = Plan::leaving_out(scope, options, &damaged, &identical)?;
        let folder = PartialFolder::new(out)?;
        let found = write_samples(&plan.contents, &folder, progress)?;
        findings.extend(found.findings);
        if found.to_leave_out.is_empty() {
            plan.note_transparency();
            let outcome = Outcome { plan, findings: findings.into_values().collect() };
            finish(folder, scope, &outcome, progress)?;
            return Ok(outcome);
        }
        // Leaving samples out changes counts that headers already hold, so the export starts again.
        damaged.extend(found.to_leave_out);
    }
}

fn finish(folder: PartialFolder, scope: &Scope, outcome: &Outcome, progress: &Progress) -> Result<()> {
    write_summary(folder.path(), scope, &outcome.plan, &outcome.findings)
        .map_err(|error| Error::output(folder.destination(), error))?;
    for part in scope.dataset.parts() {
        part.verify_unchanged()?;
    }
    progress.stop_if_cancelled()?;
    folder.commit()
}
