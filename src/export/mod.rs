//! One runner owns selection, transform, numbering, splits and atomic output; a sink only encodes.

mod command_line;
mod numbering;
mod options;
mod pixels;
mod plan;
mod reason;
mod sink;
mod stage;
mod subset;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod write;

use std::collections::BTreeMap;
use std::path::Path;

pub use command_line::command_line;
pub use options::{DEFAULT_SHARD_MEGABYTES, Fit, HoldoutBy, Options, Schema, Size, Target};
pub use plan::{Plan, Scope};
pub use reason::Reason;
pub use sink::estimated_size;
pub use stage::vet_output;

use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::progress::Progress;
use stage::Stage;

pub struct Outcome {
    pub plan: Plan,
    /// Damage that only reading the pixels showed.
    pub findings: Vec<Finding>,
}

/// Writes the export to `out`, whole or not at all.
pub fn run(scope: &Scope, options: &Options, out: &Path, progress: &Progress) -> Result<Outcome> {
    let (mut unfit, mut findings) = (BTreeMap::new(), BTreeMap::new());
    // Damage in the pixels changes counts that headers already hold, so it means starting again.
    loop {
        let plan = Plan::new(scope, options, &unfit)?;
        let stage = Stage::new(out)?;
        let known = unfit.len();
        write::fill(&plan, stage.path(), out, progress, |id, reason, finding| {
            unfit.extend(reason.map(|reason| (id, reason)));
            findings.insert(id, finding);
        })?;
        if unfit.len() == known {
            let findings: Vec<_> = findings.into_values().collect();
            summary::write(stage.path(), scope, &plan, &findings)
                .map_err(|error| write::cannot_write(out, error))?;
            for part in plan.dataset.parts() {
                let mut files = [&part.plan.source].into_iter().chain(&part.plan.label_source);
                files.try_for_each(|file| {
                    file.verify().map_err(|fault| Error::at(&file.path, fault.message()))
                })?;
            }
            progress.advance(0)?;
            stage.commit()?;
            return Ok(Outcome { plan, findings });
        }
    }
}
