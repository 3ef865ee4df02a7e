//! One runner owns selection, transform, numbering, splits and atomic output; a sink only encodes.

mod command_line;
mod numbering;
mod options;
mod ordered;
mod plan;
mod sink;
mod stage;
mod subset;
mod summary;

use std::collections::BTreeMap;
use std::path::Path;

pub use command_line::{command_line, filter_arguments};
pub use options::{DEFAULT_SHARD_MEGABYTES, Fit, HoldoutBy, Options, Schema, Size, Target};
pub use plan::{Plan, Reason, Scope};
pub use sink::{estimated_size, split_name};
pub use stage::vet_output;

use crate::check::{self, Unfit};
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::message::{Message, msg};
use crate::progress::Progress;
use crate::sample::SampleId;
use sink::Sample;
use stage::Stage;

/// About how many pixels a batch makes, which bounds memory whatever the output size.
const BATCH_PIXELS: usize = 512 << 10;

pub struct Outcome {
    pub plan: Plan,
    /// Damage that only reading the pixels showed.
    pub findings: Vec<Finding>,
}

impl Plan {
    /// `train 716`, `test 180`.
    pub fn describe_splits(&self) -> impl Iterator<Item = Message> + '_ {
        self.split_sizes().filter_map(|(split, size)| Some(msg!("{0} {1}", split?.name(), size)))
    }

    pub fn describe_left_out(&self) -> Option<Message> {
        let reasons = self.left_out.iter().map(|(reason, count)| reason.describe(*count));
        reasons.reduce(|list, next| msg!("{0}, {1}", list, next))
    }
}

/// Writes the export to `out`, whole or not at all.
pub fn run(scope: &Scope, options: &Options, out: &Path, progress: &Progress) -> Result<Outcome> {
    let (mut unfit, mut findings) = (BTreeMap::new(), BTreeMap::new());
    // Damage in the pixels changes counts that headers already hold, so it means starting again.
    loop {
        let plan = Plan::new(scope, options, &unfit)?;
        let stage = Stage::new(out)?;
        let known = unfit.len();
        write(&plan, stage.path(), out, progress, |id, reason, finding| {
            unfit.extend(reason.map(|reason| (id, reason)));
            findings.insert(id, finding);
        })?;
        if unfit.len() == known {
            let findings: Vec<_> = findings.into_values().collect();
            summary::write(stage.path(), scope, &plan, &findings)
                .map_err(|error| cannot_write(out, error))?;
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

fn cannot_write(out: &Path, error: std::io::Error) -> Error {
    msg!("{0} cannot be written: {1}", out, error).into()
}

/// One batch, encoded.
#[derive(Default)]
struct Encoded {
    bytes: Vec<u8>,
    /// Each sample, and where its bytes end.
    ends: Vec<(SampleId, usize)>,
    /// Samples with a finding, and why they must be left out, if they must.
    flawed: Vec<(SampleId, Option<Reason>, Finding)>,
}

/// Fills `folder`. After the first sample that must be left out, it only looks for more.
fn write(
    plan: &Plan,
    folder: &Path,
    out: &Path,
    progress: &Progress,
    mut flawed: impl FnMut(SampleId, Option<Reason>, Finding),
) -> Result<()> {
    let failed = |error| cannot_write(out, error);
    let (encoder, mut writer) = sink::open(plan, folder).map_err(failed)?;
    let is_spoilt = std::sync::atomic::AtomicBool::new(false);
    let spoilt = || is_spoilt.load(std::sync::atomic::Ordering::Relaxed);
    let encode = |batch: crate::dataset::Batch| -> Result<Encoded> {
        let mut encoded = Encoded::default();
        for (id, record) in batch.read()?.iter() {
            let image = match check::vet(&plan.dataset, id, plan.dataset.decode(id, record)) {
                Ok(image) => Some(image),
                Err(Unfit { finding, image }) => {
                    let reason = if image.is_some() { Reason::Doubtful } else { Reason::Unreadable };
                    let image = image.filter(|_| plan.options.keep_doubtful);
                    encoded.flawed.push((id, image.is_none().then_some(reason), *finding));
                    image
                }
            };
            if let Some(image) = image.filter(|_| !spoilt()) {
                encoder(Sample { id, image: plan.transform(id, image), record }, &mut encoded.bytes)
                    .map_err(failed)?;
                encoded.ends.push((id, encoded.bytes.len()));
            }
        }
        Ok(encoded)
    };
    progress.begin(msg!("Exporting"), plan.ids.len() as u64);
    let batch_size = plan.options.size.map_or(usize::MAX, |size| BATCH_PIXELS / (size.width * size.height));
    ordered::map(
        plan.dataset.batches(&plan.ids, batch_size),
        |batch| (batch.ids.len(), encode(batch)),
        |(count, encoded)| {
            let encoded = encoded?;
            for (id, reason, finding) in encoded.flawed {
                is_spoilt.fetch_or(reason.is_some(), std::sync::atomic::Ordering::Relaxed);
                flawed(id, reason, finding);
            }
            let mut start = 0;
            for (id, end) in encoded.ends.into_iter().filter(|_| !spoilt()) {
                writer.write(id, &encoded.bytes[std::mem::replace(&mut start, end)..end]).map_err(failed)?;
            }
            progress.advance(count as u64)
        },
    )?;
    if spoilt() { Ok(()) } else { writer.finish().map_err(failed) }
}
