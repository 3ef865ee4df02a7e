//! One pass over the pixels that feeds every check.

mod sizes;
mod twins;
mod zeroed;

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;
use roaring::RoaringBitmap;

use crate::dataset::Dataset;
use crate::error::Result;
use crate::finding::{Finding, FindingKind};
use crate::image::Image;
use crate::message::{Message, msg};
use crate::progress::Progress;
use crate::sample::SampleId;
use twins::Digest;

/// A finding in 12 bytes, so that a million cost little. [`Report::finding`] spells it out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Flag {
    kind: FindingKind,
    sample: SampleId,
    /// The twin, or the usual size of the class.
    other: u32,
}

/// What reading every pixel adds to what indexing found.
#[derive(Default)]
pub struct Report {
    /// In file order.
    damage: Vec<Finding>,
    /// By kind, then in file order.
    flags: Vec<Flag>,
    kinds: BTreeSet<FindingKind>,
}

pub struct Unfit {
    pub finding: Box<Finding>,
    /// The pixels, if there are any to doubt.
    pub image: Option<Image>,
}

/// The pixels of a sample, or the finding that makes them unfit to use.
pub fn vet(
    dataset: &Dataset,
    id: SampleId,
    image: std::result::Result<Image, Message>,
) -> std::result::Result<Image, Unfit> {
    let image = image.map_err(|why| Unfit {
        finding: Box::new(about(dataset, id, FindingKind::Unreadable, why)),
        image: None,
    })?;
    match zeroed::find(dataset, id, &image) {
        Some(finding) => Err(Unfit { finding: Box::new(finding), image: Some(image) }),
        None => Ok(image),
    }
}

fn about(dataset: &Dataset, id: SampleId, kind: FindingKind, message: Message) -> Finding {
    let place = dataset.place(id);
    let finding = Finding::new(kind, place.path, message).at(
        place.record,
        place.offset,
        dataset.entry(id).length.into(),
    );
    Finding { part: Some(dataset.part_index(id)), sample: Some(id), ..finding }
}

pub fn run(dataset: &Dataset, progress: &Progress) -> Result<Report> {
    let ids: Vec<_> = dataset.samples().collect();
    let mut digests = vec![Digest::NONE; ids.len()];
    let (damage, blanks) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
    progress.begin(msg!("Checking pixels"), ids.len() as u64);
    dataset.read_each(&ids, &mut digests, progress, |id, image, digest| match vet(dataset, id, image) {
        Ok(image) if image.is_blank() => {
            blanks.lock().push(Flag { kind: FindingKind::Blank, sample: id, other: 0 })
        }
        Ok(image) => *digest = Digest::of(id, &image),
        Err(unfit) => damage.lock().push(*unfit.finding),
    })?;
    let (mut damage, mut flags) = (damage.into_inner(), blanks.into_inner());
    let (twins, sizes) = rayon::join(|| twins::find(dataset, digests), || sizes::find(dataset, &ids));
    flags.extend(twins.into_iter().chain(sizes));
    flags.sort_unstable();
    damage.sort_by_key(|finding| finding.sample);
    let kinds = damage.iter().map(|finding| finding.kind).chain(flags.iter().map(|flag| flag.kind)).collect();
    Ok(Report { damage, flags, kinds })
}

impl Report {
    /// How many findings there are, with those from indexing.
    pub fn len(&self, dataset: &Dataset) -> usize {
        dataset.finding_count() + self.damage.len() + self.flags.len()
    }

    /// Errors come first.
    pub fn finding(&self, dataset: &Dataset, index: usize) -> Finding {
        let Some(index) = index.checked_sub(dataset.finding_count()) else {
            return dataset.finding(index).clone();
        };
        let Some(index) = index.checked_sub(self.damage.len()) else { return self.damage[index].clone() };
        let Flag { kind, sample, other } = self.flags[index];
        let twin = || {
            let place = dataset.place(other);
            msg!("record {0} of {1}", place.record, place.path)
        };
        let label = |id| dataset.label(id).to_string();
        let entry = dataset.entry(sample);
        let message = match kind {
            FindingKind::Blank => msg!("The image is blank."),
            FindingKind::Duplicate => msg!("It has the same pixels as {0}.", twin()),
            FindingKind::Conflict => msg!(
                "It is labelled {0}, but the same pixels are labelled {1} in {2}.",
                label(sample),
                label(other),
                twin()
            ),
            FindingKind::Leak => msg!("The same pixels are in another split, as {0}.", twin()),
            _ => msg!(
                "It is {0} × {1}, where about {2} × {3} is usual.",
                entry.width,
                entry.height,
                other >> 16,
                other & 0xFFFF
            ),
        };
        let has_twin = matches!(kind, FindingKind::Duplicate | FindingKind::Conflict | FindingKind::Leak);
        Finding { twin: has_twin.then_some(other), ..about(dataset, sample, kind, message) }
    }

    pub fn findings<'a>(&'a self, dataset: &'a Dataset) -> impl Iterator<Item = Finding> + 'a {
        (0..self.len(dataset)).map(|index| self.finding(dataset, index))
    }

    /// The errors that only the pixels showed, in file order.
    pub fn damage(&self) -> &[Finding] {
        &self.damage
    }

    pub fn errors<'a>(&'a self, dataset: &'a Dataset) -> impl Iterator<Item = &'a Finding> {
        dataset.findings().chain(&self.damage)
    }

    /// The kinds of finding that some sample or damage tile has.
    pub fn kinds(&self, dataset: &Dataset) -> BTreeSet<FindingKind> {
        &self.kinds | dataset.finding_kinds()
    }

    /// The errors in one part.
    pub fn errors_in<'a>(&'a self, dataset: &'a Dataset, part: usize) -> impl Iterator<Item = &'a Finding> {
        let [start, end] =
            [part, part + 1].map(|part| self.damage.partition_point(|finding| finding.part < Some(part)));
        dataset.parts()[part]
            .findings
            .clone()
            .map(|index| dataset.finding(index))
            .chain(&self.damage[start..end])
    }

    /// The findings about one sample or damage tile.
    pub fn about_sample(&self, dataset: &Dataset, id: SampleId) -> Vec<Finding> {
        let errors = self
            .errors_in(dataset, dataset.part_index(id))
            .filter(|finding| finding.sample == Some(id))
            .cloned();
        let warnings = [
            FindingKind::Blank,
            FindingKind::Duplicate,
            FindingKind::Conflict,
            FindingKind::Leak,
            FindingKind::OddSize,
        ];
        let flags = warnings.into_iter().filter_map(|kind| {
            self.flags.binary_search_by_key(&(kind, id), |flag| (flag.kind, flag.sample)).ok()
        });
        errors
            .chain(
                flags.map(|index| self.finding(dataset, dataset.finding_count() + self.damage.len() + index)),
            )
            .collect()
    }

    /// The positions of the findings of each kind.
    pub fn by_kind(&self, dataset: &Dataset) -> BTreeMap<FindingKind, RoaringBitmap> {
        let kinds =
            self.errors(dataset).map(|finding| finding.kind).chain(self.flags.iter().map(|flag| flag.kind));
        let mut positions: BTreeMap<_, RoaringBitmap> = BTreeMap::new();
        kinds.zip(0..).for_each(|(kind, position)| _ = positions.entry(kind).or_default().insert(position));
        positions
    }

    /// The samples and damage tiles that findings of one kind are about, twins included.
    pub fn samples_with(&self, dataset: &Dataset, kind: FindingKind) -> RoaringBitmap {
        let errors = self.errors(dataset).filter(|finding| finding.kind == kind);
        let mut samples = RoaringBitmap::new();
        for finding in errors {
            // A finding about a whole part stands for all its samples.
            let whole_part = || finding.part.map(|part| dataset.parts()[part].entries.clone());
            samples.insert_range(finding.sample.map(|id| id..id + 1).or_else(whole_part).unwrap_or_default());
        }
        let has_twin = !matches!(kind, FindingKind::Blank | FindingKind::OddSize);
        for flag in self.flags.iter().filter(|flag| flag.kind == kind) {
            samples.extend([flag.sample].into_iter().chain(has_twin.then_some(flag.other)));
        }
        samples
    }
}
