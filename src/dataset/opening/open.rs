//! Scans parts in parallel and joins their records in file order, whatever the threads' timing.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::class_names;
use super::discover::discover;
use super::options::OpenOptions;
use super::saved_index::SavedIndexes;
use super::{overrides, shared_numbers};
use crate::dataset::index::Index;
use crate::dataset::snapshot::Dataset;
use crate::format::{PartPlan, ScanBatch};
use crate::model::{Result, msg};
use crate::system::{Progress, ordered};

const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(120);

impl Dataset {
    /// Indexes files, folders, zips and URLs. A file that cannot be read becomes a
    /// [finding](Self::findings), not an error, so the dataset may [have no records](Self::has_records).
    pub fn open(paths: &[PathBuf], options: &OpenOptions, progress: &Progress) -> Result<Self> {
        Self::open_watched(paths, options, progress, |_| {})
    }

    /// As [`open`](Self::open), and gives `watch` the dataset a few times a second as it grows. If
    /// indexing stops early, `watch` gets all that was found until then.
    pub fn open_watched(
        paths: &[PathBuf],
        options: &OpenOptions,
        progress: &Progress,
        mut watch: impl FnMut(Self),
    ) -> Result<Self> {
        let found = discover(paths, options, progress)?;
        let mut index = Index {
            sources: found.sources,
            reading: options.reading.clone(),
            notes: found.account.notes,
            passed_over: found.account.passed_over.into(),
            unused_labels: found.account.unused_labels.into(),
            ..Index::default()
        };
        index.findings.extend(found.account.findings);
        let plans: Vec<_> = found.plans.into_iter().map(Arc::new).collect();

        let mut watched_at: Option<Instant> = None;
        let outcome = scan_in_order(&plans, options, progress, |plan, mut batch| {
            overrides::apply_to_batch(&mut batch, &options.reading);
            index.append(plan, batch)?;
            if watched_at.is_none_or(|time| time.elapsed() > SNAPSHOT_INTERVAL) {
                watch(Self::new(index.clone()));
                watched_at = Some(Instant::now());
            }
            Ok(())
        });
        if let Err(error) = outcome {
            watch(Self::new(index));
            return Err(error);
        }
        index.report_if_labels_lack(found.account.possible_labels);
        index.notes.extend(class_names::fit::notes(&index));
        shared_numbers::settle(&mut index, &found.export_sources);
        overrides::note_if_idle(&mut index);
        index.is_complete = true;
        Ok(Self::new(index))
    }
}

/// Scans on every core, and gives `consume` the batches of one part after another.
fn scan_in_order<'a>(
    plans: &'a [Arc<PartPlan>],
    options: &OpenOptions,
    progress: &Progress,
    mut consume: impl FnMut(&Arc<PartPlan>, ScanBatch) -> Result<()>,
) -> Result<()> {
    progress
        .begin(msg!("Indexing"), plans.iter().map(|plan| plan.stored_size()).fold(0, u64::saturating_add));
    let saved_indexes = SavedIndexes::new(options);
    let scan = |plan: &'a Arc<PartPlan>, deliver: &mut dyn FnMut(_)| {
        // A scan fails only when it is cancelled, which `progress` tells the consumer too.
        _ = saved_indexes.load_or_scan(plan, progress, &mut |batch| deliver((plan, batch)));
    };
    let outcome =
        ordered::map(plans.iter().take_while(|_| !progress.is_cancelled()), scan, |(plan, batch)| {
            progress.stop_if_cancelled()?;
            let consumed = consume(plan, batch);
            if consumed.is_err() {
                // Or the scans that are under way would run to their ends first.
                progress.cancel();
            }
            consumed
        });
    saved_indexes.prune();
    outcome?;
    progress.stop_if_cancelled()
}
