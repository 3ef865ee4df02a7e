//! Reads pixels: one sample at a time for browsing, or in batches for a pass over many.

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::part::Part;
use super::snapshot::Dataset;
use super::transparency::{flatten, is_transparent};
use crate::format::{Decoded, RecordBytes, RecordStream};
use crate::model::{Entry, Error, Image, Message, PartId, Result, SampleId, msg};
use crate::system::Progress;

/// Small enough to stay in the processor's cache between reading and using.
const BATCH_BYTES: u64 = 384 << 10;
const BATCH_SAMPLES: usize = 256;

/// Why a sample's pixels could not be had.
#[derive(Clone, Debug)]
pub enum ReadError {
    /// The file as a whole cannot be read any more.
    File(Error),
    /// This record is damaged.
    Record(Message),
}

impl ReadError {
    pub fn message(&self) -> Message {
        match self {
            Self::File(error) => error.message(),
            Self::Record(message) => message.clone(),
        }
    }
}

/// The stored bytes of some samples.
pub struct Records<'a> {
    dataset: &'a Dataset,
    ids: &'a [SampleId],
    bytes: RecordBytes,
}

impl Records<'_> {
    pub fn iter(&self) -> impl Iterator<Item = (SampleId, &[u8])> {
        self.ids.iter().copied().zip(self.bytes.iter())
    }

    pub fn images(&self) -> impl Iterator<Item = (SampleId, Decoded)> {
        self.iter().map(|(id, record)| (id, self.dataset.decode(id, record)))
    }
}

/// Some samples to be read together, by any thread.
pub struct ReadBatch<'a> {
    dataset: &'a Dataset,
    pub ids: &'a [SampleId],
    /// A stream cannot wait for a thread, so its records were read when the batch was made.
    streamed: Option<Result<RecordBytes>>,
}

impl<'a> ReadBatch<'a> {
    pub fn read(self) -> Result<Records<'a>> {
        let bytes = match self.streamed {
            Some(bytes) => bytes?,
            None => self.dataset.read_records(self.ids)?,
        };
        Ok(Records { dataset: self.dataset, ids: self.ids, bytes })
    }
}

/// Cuts a list of samples into batches.
struct Batches<'a> {
    dataset: &'a Dataset,
    rest: &'a [SampleId],
    most_samples: usize,
    /// Whether the samples mostly run forward through their files, so that streaming pays.
    is_in_order: bool,
    /// The part that the last batch came from, and its stream if it has one.
    current: Option<(PartId, Option<Box<dyn RecordStream + 'a>>)>,
}

impl Batches<'_> {
    /// How many of the next samples make a batch. Samples that are in order never span two parts.
    fn next_length(&self, part: &Part) -> usize {
        let mut bytes = 0;
        for (length, &id) in self.rest.iter().enumerate() {
            let is_full = length == self.most_samples || bytes >= BATCH_BYTES;
            if is_full || self.is_in_order && !part.entries().contains(id) {
                return length;
            }
            bytes += u64::from(self.dataset.entry(id).length);
        }
        self.rest.len()
    }
}

impl<'a> Iterator for Batches<'a> {
    type Item = ReadBatch<'a>;

    fn next(&mut self) -> Option<ReadBatch<'a>> {
        let dataset = self.dataset;
        let part_id = dataset.part_id(*self.rest.first()?);
        let part = dataset.part(part_id);
        let ids = self.rest.split_off(..self.next_length(part))?;
        if self.is_in_order && self.current.as_ref().is_none_or(|(current, _)| *current != part_id) {
            self.current = Some((part_id, part.reader().stream()));
        }
        let mut streamed = None;
        if let Some((_, Some(stream))) = &mut self.current {
            let mut bytes = RecordBytes::default();
            streamed = Some(stream.read(&dataset.entries_of(ids), &mut bytes).map(|()| bytes));
        }
        Some(ReadBatch { dataset, ids, streamed })
    }
}

impl Dataset {
    /// One sample's pixels, laid on paper if they are transparent. For many,
    /// [`for_each_image`](Self::for_each_image) is much faster.
    pub fn image(&self, id: SampleId) -> Result<Image> {
        self.read_image(id).map_err(|error| match error {
            ReadError::File(error) => error,
            ReadError::Record(cause) => Error::input(self.path(id), cause),
        })
    }

    /// Calls `visit` on every core, in no fixed order, with each sample among `ids` and its pixels.
    /// A damaged record comes as an error of its own; a file that cannot be read any more ends the pass.
    pub fn for_each_image(
        &self,
        ids: impl IntoIterator<Item = SampleId>,
        progress: &Progress,
        visit: impl Fn(SampleId, Result<Image>) + Sync,
    ) -> Result<()> {
        let mut ids: Vec<SampleId> = ids.into_iter().filter(|&id| self.entry(id).is_sample()).collect();
        ids.sort_unstable();
        progress.begin(msg!("Reading images"), ids.len() as u64);
        self.read_each(&ids, &mut vec![(); ids.len()], progress, |id, image, ()| {
            visit(id, image.map_err(|cause| Error::input(self.path(id), cause)));
        })
    }

    pub(crate) fn read_image(&self, id: SampleId) -> Result<Image, ReadError> {
        if !self.entry(id).has_pixels() {
            return Err(ReadError::Record(msg!("The record holds no image.")));
        }
        let record = self.record(id).map_err(ReadError::File)?;
        self.decode(id, &record).map_err(ReadError::Record)
    }

    /// One record as it is stored.
    pub(crate) fn record(&self, id: SampleId) -> Result<Vec<u8>> {
        Ok(self.read_records(&[id])?.into_bytes())
    }

    /// A record's pixels as everyone sees them: opaque.
    pub(crate) fn decode(&self, id: SampleId, record: &[u8]) -> Decoded {
        let mut image = self.decode_unflattened(id, record)?;
        if is_transparent(&image) {
            flatten(&mut image);
            self.part_of(id).has_transparency.store(true, Relaxed);
        }
        Ok(image)
    }

    pub(super) fn decode_unflattened(&self, id: SampleId, record: &[u8]) -> Decoded {
        let part = self.part_of(id);
        part.reader().decode(record, self.entry(id), &part.info.layout)
    }

    /// Cuts `ids` into batches of at most `most_samples`, in order. Where they run forward through a
    /// compressed part, it is streamed, which spares unpacking it to scratch space.
    pub(crate) fn batches<'a>(
        &'a self,
        ids: &'a [SampleId],
        most_samples: usize,
    ) -> impl Iterator<Item = ReadBatch<'a>> + Send {
        // Writing split by split steps back a few times; a shuffle does so all the time.
        let steps_back = ids.array_windows().filter(|[earlier, later]| earlier > later).count();
        Batches {
            dataset: self,
            rest: ids,
            most_samples: most_samples.clamp(1, BATCH_SAMPLES),
            is_in_order: steps_back <= self.parts().len().min(ids.len() / 16) + 2,
            current: None,
        }
    }

    /// Calls `visit` on every core with each of the ascending `ids`, its pixels, and the slot that has
    /// the same position as the id.
    pub(crate) fn read_each<Slot: Send>(
        &self,
        ids: &[SampleId],
        slots: &mut [Slot],
        progress: &Progress,
        visit: impl Fn(SampleId, Decoded, &mut Slot) + Sync,
    ) -> Result<()> {
        self.read_each_record(ids, slots, progress, |id, record, slot| {
            visit(id, self.decode(id, record), slot)
        })
    }

    /// As [`read_each`](Self::read_each), with the stored bytes in place of the pixels.
    pub(super) fn read_each_record<Slot: Send>(
        &self,
        ids: &[SampleId],
        mut slots: &mut [Slot],
        progress: &Progress,
        visit: impl Fn(SampleId, &[u8], &mut Slot) + Sync,
    ) -> Result<()> {
        // Parts go in parallel, so that several streams unpack at once. So do the batches of one
        // part, for a dataset that is a single large file.
        let mut by_part = Vec::new();
        for ids in self.runs_by_part(ids) {
            by_part.push((ids, split_off(&mut slots, ids.len())));
        }
        by_part.into_par_iter().with_max_len(1).try_for_each(|(ids, mut slots)| {
            let batches = self
                .batches(ids, BATCH_SAMPLES)
                .map(move |batch| (split_off(&mut slots, batch.ids.len()), batch));
            batches.par_bridge().try_for_each(|(slots, batch)| {
                for ((id, record), slot) in batch.read()?.iter().zip(slots.iter_mut()) {
                    visit(id, record, slot);
                }
                progress.advance(slots.len() as u64)
            })
        })
    }

    /// Cuts `ids` wherever the next one lies in another part.
    pub(crate) fn runs_by_part<'a>(
        &'a self,
        mut ids: &'a [SampleId],
    ) -> impl Iterator<Item = &'a [SampleId]> {
        std::iter::from_fn(move || {
            let entries = self.part_of(*ids.first()?).entries();
            let length = ids.iter().take_while(|&&id| entries.contains(id)).count();
            ids.split_off(..length)
        })
    }

    fn read_records(&self, ids: &[SampleId]) -> Result<RecordBytes> {
        let mut bytes =
            RecordBytes::with_capacity(ids.iter().map(|&id| self.entry(id).length as usize).sum());
        for run in self.runs_by_part(ids) {
            self.part_of(run[0]).reader().read(&self.entries_of(run), &mut bytes)?;
        }
        Ok(bytes)
    }

    fn entries_of(&self, ids: &[SampleId]) -> Vec<Entry> {
        ids.iter().map(|&id| *self.entry(id)).collect()
    }

    /// A sample's image with its rows and columns as they are stored. EMNIST's are turned on reading.
    pub(crate) fn as_stored<'a>(&self, id: SampleId, image: &'a Image) -> Cow<'a, Image> {
        if self.part_of(id).info.layout.transposed {
            Cow::Owned(image.transposed())
        } else {
            Cow::Borrowed(image)
        }
    }

    /// Where a sample's pixels start in its file, if they lie there as plain bytes that no checksum
    /// guards. Only there can damage on the disk show up as wrong pixels.
    pub(crate) fn unguarded_pixel_offset(&self, id: SampleId) -> Option<u64> {
        let (part, entry) = (self.part_of(id), self.entry(id));
        if !part.info.layout.element.is_byte() || part.reader().has_checksums() {
            return None;
        }
        // A record that is smaller than its image holds it compressed, or as pen strokes.
        let header_length = u64::from(entry.length).checked_sub(entry.shape().values() as u64)?;
        Some(entry.byte_range()?.start + header_length)
    }

    /// Up to `length` bytes of the file at `path`, which is one of the part's files or its label file.
    pub(crate) fn bytes_at(&self, part: &Part, path: &Path, offset: u64, length: usize) -> Result<Vec<u8>> {
        let Some(file) = part.plan.files().find(|file| file.path == path) else {
            return Err(Error::input(path, msg!("It is not a file.")));
        };
        let mut bytes = vec![0; length];
        let filled = file.read_at(offset, &mut bytes).map_err(|fault| Error::input(path, fault.message()))?;
        bytes.truncate(filled);
        Ok(bytes)
    }
}

/// Takes the first `count` of `slots` out of it.
fn split_off<'a, Slot>(slots: &mut &'a mut [Slot], count: usize) -> &'a mut [Slot] {
    slots.split_off_mut(..count).expect("there is a slot for each id")
}
