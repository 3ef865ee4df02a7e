//! One pass over an export's samples. Workers read, screen, transform and encode them in batches,
//! and the calling thread hands the bytes to the sink's writer in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::contents::ExportContents;
use super::partial_folder::PartialFolder;
use super::reason::Reason;
use super::sink::{SampleEncoder, SampleToEncode};
use crate::check::{DamagedPixels, screen_pixels};
use crate::dataset::ReadBatch;
use crate::model::{Error, Finding, Image, Result, SampleId, msg};
use crate::system::{Progress, ordered};

/// About how many pixels a batch makes, which bounds memory whatever the output size.
const BATCH_PIXELS: usize = 512 << 10;

/// The damage that reading the pixels showed.
#[derive(Default)]
pub struct FoundDamage {
    pub findings: BTreeMap<SampleId, Finding>,
    /// Those of the samples that must not be written.
    pub to_leave_out: BTreeMap<SampleId, Reason>,
}

/// Fills `folder`. Once it meets a sample that must be left out, it stops writing and only looks for
/// more such samples. What is in the folder is then of no use.
pub fn write_samples(
    contents: &ExportContents,
    folder: &PartialFolder,
    progress: &Progress,
) -> Result<FoundDamage> {
    let out = folder.destination();
    let sink = contents.options.to.sink();
    let mut writer = sink.writer(contents, folder.path()).map_err(|error| Error::output(out, error))?;
    let encoder = BatchEncoder {
        contents,
        encode_sample: sink.encoder(contents, folder.path()),
        out,
        is_abandoned: AtomicBool::new(false),
    };
    let batch_size = match contents.options.size {
        Some(size) => BATCH_PIXELS / (size.width * size.height),
        None => usize::MAX,
    };

    let mut damage = FoundDamage::default();
    progress.begin(msg!("Exporting"), contents.ids.len() as u64);
    ordered::map(
        contents.dataset.batches(&contents.ids, batch_size),
        |batch, deliver| deliver(encoder.encode(batch)),
        |batch| {
            let batch = batch?;
            damage.findings.extend(batch.damage.findings);
            damage.to_leave_out.extend(batch.damage.to_leave_out);
            if damage.to_leave_out.is_empty() {
                for (id, range) in batch.samples {
                    writer.write(id, &batch.bytes[range]).map_err(|error| Error::output(out, error))?;
                }
            } else {
                encoder.is_abandoned.store(true, Relaxed);
            }
            progress.advance(batch.samples_read as u64)
        },
    )?;
    if damage.to_leave_out.is_empty() {
        writer.finish().map_err(|error| Error::output(out, error))?;
    }
    Ok(damage)
}

#[derive(Default)]
struct EncodedBatch {
    samples_read: usize,
    bytes: Vec<u8>,
    /// Each sample that was encoded, and where it lies in `bytes`.
    samples: Vec<(SampleId, Range<usize>)>,
    damage: FoundDamage,
}

/// What the workers share.
struct BatchEncoder<'a> {
    contents: &'a ExportContents,
    encode_sample: SampleEncoder<'a>,
    /// The folder that errors name.
    out: &'a Path,
    /// Set once nothing more will be written, which spares the workers the encoding.
    is_abandoned: AtomicBool,
}

impl BatchEncoder<'_> {
    fn encode(&self, batch: ReadBatch) -> Result<EncodedBatch> {
        let mut encoded = EncodedBatch { samples_read: batch.ids.len(), ..EncodedBatch::default() };
        for (id, record) in batch.read()?.iter() {
            let Some(image) = self.usable_image(id, record, &mut encoded.damage) else { continue };
            if self.is_abandoned.load(Relaxed) {
                continue;
            }
            let sample = SampleToEncode { id, image: self.contents.transform(id, image), record };
            let start = encoded.bytes.len();
            (self.encode_sample)(sample, &mut encoded.bytes)
                .map_err(|error| Error::output(self.out, error))?;
            encoded.samples.push((id, start..encoded.bytes.len()));
        }
        Ok(encoded)
    }

    /// A record's pixels, unless they must be left out. Anything wrong with them goes into `damage`.
    fn usable_image(&self, id: SampleId, record: &[u8], damage: &mut FoundDamage) -> Option<Image> {
        let dataset = &self.contents.dataset;
        let DamagedPixels { finding, image } = match screen_pixels(dataset, id, dataset.decode(id, record)) {
            Ok(image) => return Some(image),
            Err(damaged) => damaged,
        };
        let reason = Reason::for_finding(&finding, &self.contents.options);
        damage.findings.insert(id, *finding);
        if let Some(reason) = reason {
            damage.to_leave_out.insert(id, reason);
            return None;
        }
        image
    }
}
