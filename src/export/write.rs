//! One pass over a plan's samples: read, vet, transform, encode, and hand to the sink in order.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::sink::{self, Sample};
use super::{Plan, Reason};
use crate::check::{self, Unfit};
use crate::dataset::Batch;
use crate::error::{Error, Result};
use crate::finding::Finding;
use crate::message::msg;
use crate::ordered;
use crate::progress::Progress;
use crate::sample::SampleId;

/// About how many pixels a batch makes, which bounds memory whatever the output size.
const BATCH_PIXELS: usize = 512 << 10;

pub fn cannot_write(out: &Path, error: io::Error) -> Error {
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
pub fn fill(
    plan: &Plan,
    folder: &Path,
    out: &Path,
    progress: &Progress,
    mut flawed: impl FnMut(SampleId, Option<Reason>, Finding),
) -> Result<()> {
    let failed = |error| cannot_write(out, error);
    let (encoder, mut writer) = sink::open(plan, folder).map_err(failed)?;
    let is_spoilt = AtomicBool::new(false);
    let spoilt = || is_spoilt.load(Relaxed);
    let encode = |batch: Batch| -> Result<Encoded> {
        let mut encoded = Encoded::default();
        for (id, record) in batch.read()?.iter() {
            let image = match check::vet(&plan.dataset, id, plan.dataset.decode(id, record)) {
                Ok(image) => Some(image),
                Err(Unfit { finding, image }) => {
                    let reason = Reason::for_finding(&finding, &plan.options);
                    encoded.flawed.push((id, reason, *finding));
                    image.filter(|_| reason.is_none())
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
        |batch, deliver| deliver((batch.ids.len(), encode(batch))),
        |(count, encoded)| {
            let encoded = encoded?;
            for (id, reason, finding) in encoded.flawed {
                is_spoilt.fetch_or(reason.is_some(), Relaxed);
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
