//! Scans parts in parallel and joins their records in file order, whatever the threads' timing.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::discover::discover;
use super::saved_index::SavedIndexes;
use super::{Dataset, Part};
use crate::error::{Result, refuse};
use crate::finding::Finding;
use crate::format::{Batch, Plan};
use crate::label::Label;
use crate::limits;
use crate::message::msg;
use crate::ordered;
use crate::progress::Progress;
use crate::sample::Content;

/// How to open a dataset.
#[derive(Clone, Debug)]
pub struct OpenOptions {
    /// The folder for saved indexes, downloads and scratch space.
    pub cache: PathBuf,
    /// Scan every file, and neither use nor write saved indexes.
    pub rescan: bool,
    /// A file of class names to use instead of any found beside the data.
    pub class_names: Option<PathBuf>,
}

const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(120);

impl Dataset {
    /// Indexes files, folders, zips and URLs. Files that cannot be read become findings.
    pub fn open(paths: &[PathBuf], options: &OpenOptions, progress: &Progress) -> Result<Self> {
        Self::open_watched(paths, options, progress, |_| {})
    }

    /// As [`open`](Self::open), showing `watch` the dataset as it grows.
    pub(crate) fn open_watched(
        paths: &[PathBuf],
        options: &OpenOptions,
        progress: &Progress,
        mut watch: impl FnMut(&Self),
    ) -> Result<Self> {
        let found = discover(paths, options, progress)?;
        let mut dataset = Self { sources: found.sources, notes: found.notes, ..Self::default() };
        dataset.findings.extend(found.findings);
        let plans: Vec<_> = found.plans.into_iter().map(Arc::new).collect();
        progress.begin(msg!("Indexing"), plans.iter().map(|plan| plan.source.stored_size()).sum());

        let saved = SavedIndexes::new(options);
        let scan = |plan, deliver: &mut dyn FnMut(_)| {
            // A scan fails only when it is cancelled, which `progress` tells the other side too.
            _ = saved.scan(Arc::as_ref(plan), progress, &mut |batch| deliver((plan, batch)));
        };
        let mut shown_at: Option<Instant> = None;
        let joined =
            ordered::map(plans.iter().take_while(|_| !progress.is_cancelled()), scan, |(plan, batch)| {
                progress.advance(0)?;
                if dataset.parts.last().is_none_or(|part| !Arc::ptr_eq(&part.plan, plan)) {
                    dataset.begin_part(plan);
                }
                dataset.append(batch).inspect_err(|_| progress.cancel())?;
                if shown_at.is_none_or(|time| time.elapsed() > SNAPSHOT_INTERVAL) {
                    watch(&dataset);
                    shown_at = Some(Instant::now());
                }
                Ok(())
            });
        saved.prune();
        joined.and(progress.advance(0)).inspect_err(|_| watch(&dataset))?;
        dataset.complete = true;
        Ok(dataset)
    }

    fn begin_part(&mut self, plan: &Arc<Plan>) {
        let (entries, findings) = (self.len()..self.len(), self.findings.len()..self.findings.len());
        self.parts.push(Part {
            plan: plan.clone(),
            about: Arc::default(),
            entries,
            samples: 0,
            others: 0,
            findings,
            paper: Arc::default(),
            file_id: Arc::default(),
        });
    }

    fn append(&mut self, batch: Batch) -> Result<()> {
        if self.entries.len() + batch.records.len() > limits::RECORDS || self.labels().len() > limits::CLASSES
        {
            refuse!(
                "These files hold more than {0} records or {1} different labels. Open fewer at once.",
                limits::RECORDS,
                limits::CLASSES
            );
        }
        let index = self.parts.len() - 1;
        let part = &mut self.parts[index];
        let (labels, names) = (&mut self.labels, part.plan.class_names.as_deref().unwrap_or_default());
        self.entries.extend(batch.records.into_iter().map(|(mut entry, mut label)| {
            if let Some((number, name)) =
                label.as_number().and_then(|number| Some((number, names.get(usize::try_from(number).ok()?)?)))
            {
                label = Label::named_number(number, name);
            }
            entry.set_class(labels.id(&label).unwrap_or_else(|| Arc::make_mut(labels).add(&label)));
            part.samples += u32::from(entry.is_sample());
            part.others += u32::from(entry.content == Content::Other);
            entry
        }));
        let first = part.entries.start;
        let placed = |finding: Finding| Finding {
            part: Some(index),
            sample: finding.sample.map(|entry| first + entry),
            ..finding
        };
        self.finding_kinds.extend(batch.findings.iter().map(|finding| finding.kind));
        self.findings.extend(batch.findings.into_iter().map(placed));
        for id in batch.doubtful.into_iter().flatten().map(|entry| first + entry) {
            if self.entries.get(id as usize).is_sample() {
                self.doubtful.insert(id);
            }
        }
        (part.entries.end, part.findings.end) = (self.entries.len() as u32, self.findings.len());
        part.about = Arc::new(batch.about);
        Ok(())
    }
}
