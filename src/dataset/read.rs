//! Reads pixels: one sample at a time for browsing, or in batches for a pass over many.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Dataset, Part};
use crate::error::{Error, Result};
use crate::format::Details;
use crate::image::{Colour, Image, WHITE};
use crate::message::{Message, msg};
use crate::progress::Progress;
use crate::sample::SampleId;
use crate::source::{Fault, Input};

/// Small enough to stay in the processor's cache between reading and using.
const BATCH_BYTES: u64 = 384 << 10;
const BATCH_SAMPLES: usize = 256;
/// How many of a part's first samples decide the colour of its paper.
const PAPER_VOTERS: usize = 24;

/// Why a sample's pixels could not be had.
#[derive(Clone, Debug)]
pub enum ReadError {
    /// The file as a whole cannot be read any more.
    Source(Error),
    /// This record is damaged.
    Record(Message),
}

impl ReadError {
    pub fn into_message(self) -> Message {
        match self {
            Self::Source(error) => error.into_message(),
            Self::Record(message) => message,
        }
    }
}

/// The stored bytes of some samples.
pub struct Records<'a> {
    dataset: &'a Dataset,
    ids: &'a [SampleId],
    bytes: Vec<u8>,
    ranges: Vec<Range<usize>>,
}

impl Records<'_> {
    pub fn iter(&self) -> impl Iterator<Item = (SampleId, &[u8])> {
        self.ids.iter().zip(&self.ranges).map(|(id, range)| (*id, &self.bytes[range.clone()]))
    }

    pub fn images(&self) -> impl Iterator<Item = (SampleId, std::result::Result<Image, Message>)> {
        self.iter().map(|(id, record)| (id, self.dataset.decode(id, record)))
    }
}

/// Some samples to be read together. Those from a stream had to be read when their turn came;
/// the rest wait for [`read`](Self::read), which any thread may call.
pub struct Batch<'a> {
    dataset: &'a Dataset,
    pub ids: &'a [SampleId],
    streamed: Option<Result<Records<'a>>>,
}

impl<'a> Batch<'a> {
    pub fn read(self) -> Result<Records<'a>> {
        self.streamed.unwrap_or_else(|| self.dataset.read_records(self.ids, None))
    }
}

impl Dataset {
    /// One sample's pixels.
    pub fn image(&self, id: SampleId) -> Result<Image> {
        self.read_image(id).map_err(|error| match error {
            ReadError::Source(error) => error,
            ReadError::Record(why) => Error::at(self.place(id).path, why),
        })
    }

    pub(crate) fn read_image(&self, id: SampleId) -> std::result::Result<Image, ReadError> {
        self.decode(id, &self.record(id).map_err(ReadError::Source)?).map_err(ReadError::Record)
    }

    pub(crate) fn record(&self, id: SampleId) -> Result<Vec<u8>> {
        Ok(self.read_records(&[id], None)?.bytes)
    }

    pub(crate) fn decode(&self, id: SampleId, record: &[u8]) -> std::result::Result<Image, Message> {
        let part = self.part(id);
        part.plan.format.decode(record, self.entry(id), &part.about.layout)
    }

    pub(crate) fn details(&self, id: SampleId, record: &[u8]) -> Details {
        self.part(id).plan.format.details(record)
    }

    /// Cuts `ids` into batches, in order. Where they run forward through a compressed part,
    /// it is streamed, which spares unpacking it to scratch space.
    pub(crate) fn batches<'a>(
        &'a self,
        ids: &'a [SampleId],
        most: usize,
    ) -> impl Iterator<Item = Batch<'a>> + Send {
        // Writing split by split steps back a few times; a shuffle does so all the time.
        let in_order =
            ids.array_windows().filter(|[a, b]| a > b).count() <= self.parts.len().min(ids.len() / 16) + 2;
        let mut rest = ids;
        let mut stream: Option<(usize, Option<Input>)> = None;
        std::iter::from_fn(move || {
            let index = self.part_index(*rest.first()?);
            let part = &self.parts[index];
            let mut bytes = 0;
            let fits = |&&id: &&SampleId| {
                let has_room = bytes < BATCH_BYTES;
                bytes += u64::from(self.entry(id).length);
                has_room && (!in_order || part.entries.contains(&id))
            };
            let ids =
                rest.split_off(..rest.iter().take(most.clamp(1, BATCH_SAMPLES)).take_while(fits).count())?;
            if in_order && stream.as_ref().is_none_or(|(streamed, _)| *streamed != index) {
                stream =
                    Some((index, part.plan.source.is_best_streamed().then(|| Input::new(&part.plan.source))));
            }
            let streamed = stream
                .as_mut()
                .and_then(|(_, input)| input.as_mut())
                .map(|input| self.read_records(ids, Some(input)));
            Some(Batch { dataset: self, ids, streamed })
        })
    }

    /// Calls `visit` on every core with each of the ascending `ids`, its pixels and its own slot.
    pub(crate) fn read_each<T: Send>(
        &self,
        ids: &[SampleId],
        mut slots: &mut [T],
        progress: &Progress,
        visit: impl Fn(SampleId, std::result::Result<Image, Message>, &mut T) + Sync,
    ) -> Result<()> {
        let mut rest = ids;
        let by_part = std::iter::from_fn(|| {
            let end = self.part(*rest.first()?).entries.end;
            let count = rest.partition_point(|&id| id < end);
            Some((rest.split_off(..count)?, slots.split_off_mut(..count)?))
        });
        by_part.collect::<Vec<_>>().into_par_iter().with_max_len(1).try_for_each(|(ids, mut slots)| {
            let work = self
                .batches(ids, BATCH_SAMPLES)
                .filter_map(move |batch| Some((slots.split_off_mut(..batch.ids.len())?, batch)));
            work.par_bridge().try_for_each(|(slots, batch)| {
                batch
                    .read()?
                    .images()
                    .zip(slots.iter_mut())
                    .for_each(|((id, image), slot)| visit(id, image, slot));
                progress.advance(slots.len() as u64)
            })
        })
    }

    fn read_records<'a>(
        &'a self,
        ids: &'a [SampleId],
        mut stream: Option<&mut Input>,
    ) -> Result<Records<'a>> {
        let mut bytes = Vec::with_capacity(ids.iter().map(|&id| self.entry(id).length as usize).sum());
        let mut ranges = Vec::with_capacity(ids.len());
        let adjoin = |&a: &SampleId, &b: &SampleId| {
            let part = self.part(a);
            self.entry(a).end() == self.entry(b).offset
                && part.entries.contains(&b)
                && !part.plan.source.is_joined()
        };
        for run in ids.chunk_by(adjoin) {
            let (source, offset) = (&self.part(run[0]).plan.source, self.entry(run[0]).offset);
            let start = bytes.len();
            let mut end = start;
            for &id in run {
                ranges.push(end..end + self.entry(id).length as usize);
                end += self.entry(id).length as usize;
            }
            let filled = match &mut stream {
                Some(input) => {
                    input.release(offset);
                    bytes.extend_from_slice(input.bytes(offset, end - start));
                    source.verify().map(|()| bytes.len() - start)
                }
                None => {
                    bytes.resize(end, 0);
                    source.read_at(offset, &mut bytes[start..])
                }
            };
            let whole =
                filled.and_then(|filled| if filled == end - start { Ok(()) } else { Err(Fault::Changed) });
            whole.map_err(|fault| Error::at(self.place(run[0]).path, fault.message()))?;
        }
        Ok(Records { dataset: self, ids, bytes, ranges })
    }

    /// The colour of the paper in a sample's part. One sample cannot tell: the edge of a tightly
    /// cropped 一 is mostly ink.
    pub(crate) fn paper(&self, id: SampleId) -> Colour {
        let part = self.part(id);
        *part.paper.get_or_init(|| self.commonest_border(part))
    }

    fn commonest_border(&self, part: &Part) -> Colour {
        let voters: Vec<_> =
            part.entries.clone().filter(|&id| self.entry(id).has_pixels()).take(PAPER_VOTERS).collect();
        let mut votes: FxHashMap<Colour, usize> = FxHashMap::default();
        let mut images = 0;
        for records in self.batches(&voters, PAPER_VOTERS).filter_map(|batch| batch.read().ok()) {
            for image in
                records.images().filter_map(|(_, image)| image.ok()).filter(|image| !image.is_blank())
            {
                image.border().for_each(|colour| *votes.entry(colour).or_default() += 1);
                images += 1;
            }
        }
        let total: usize = votes.values().sum();
        let (colour, count) =
            votes.into_iter().max_by_key(|&(colour, count)| (count, colour)).unwrap_or((WHITE, 0));
        // CASIA's paper is white, unless the file is plainly an inverted copy.
        let is_inverted = colour[0] == 0 && count * 3 > total * 2 && images >= 3;
        if part.plan.format.is_casia() && !is_inverted { WHITE } else { colour }
    }

    /// Up to `length` bytes of a part's file, or of its label file if `path` names that.
    pub(crate) fn bytes_at(
        &self,
        part: &Part,
        path: &std::path::Path,
        offset: u64,
        length: usize,
    ) -> Result<Vec<u8>> {
        let mut files = part
            .plan
            .source
            .joined_files()
            .map(|(file, ..)| file)
            .chain([&part.plan.source])
            .chain(&part.plan.label_source);
        let source = files
            .find(|source| source.path == path)
            .ok_or_else(|| Error::at(path, msg!("It is not a file.")))?;
        let mut bytes = vec![0; length];
        let filled = source.read_at(offset, &mut bytes).map_err(|fault| Error::at(path, fault.message()))?;
        bytes.truncate(filled);
        Ok(bytes)
    }
}
