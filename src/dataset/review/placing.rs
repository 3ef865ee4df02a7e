//! Finds the sample of every mark that is for the open data.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::claim::{Claim, Whereabouts};
use super::file::MarkLine;
use super::follow::follow;
use super::lookup::{Lookup, Search};
use super::open_parts::{OpenParts, is_in_other_split};
use super::other_folders::follow_out_of;
use super::version_1::Version1Finder;
use crate::dataset::snapshot::Dataset;
use crate::model::{Error, Message, PartId, Result, SampleId, msg};
use crate::system::Progress;

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub claim: Claim<'a>,
    pub sample: SampleId,
}

/// A mark whose file is open, and whose sample was not found.
pub struct Unplaced<'a> {
    pub claim: Claim<'a>,
    pub part: PartId,
    /// Whether its image was deleted.
    pub is_gone: bool,
}

#[derive(Default)]
pub struct Placing<'a> {
    /// The latest claim on each sample.
    pub placed: Vec<Placed<'a>>,
    pub unplaced: Vec<Unplaced<'a>>,
    pub problems: Vec<Message>,
}

/// `lines` come oldest first.
pub fn place_all<'a>(lines: &'a [MarkLine], dataset: &Dataset, progress: &Progress) -> Result<Placing<'a>> {
    let (old, new): (Vec<_>, Vec<_>) =
        claims_by_file(lines).partition(|claims| claims[0].line.is_version_1());
    let total: usize = old.iter().chain(&new).map(Vec::len).sum();
    progress.begin(msg!("Loading review marks"), total as u64);
    let mut placer = Placer {
        dataset,
        progress,
        open_parts: OpenParts::new(dataset),
        lookup: Lookup::default(),
        version_1: Version1Finder::default(),
        placing: Placing::default(),
        strays: Vec::new(),
        homeless: Vec::new(),
        replaced: Vec::new(),
    };
    placer.place_files(old, FxHashSet::default())?;
    // A version-2 line may take away a version-1 mark, and knows its sample by another hash.
    let mut marked_hashes = FxHashSet::default();
    if new.iter().flatten().any(|claim| claim.is_clear()) {
        let ids: Vec<_> = placer.placing.placed.iter().map(|placed| placed.sample).collect();
        placer.lookup.read(dataset, ids.clone(), progress)?;
        marked_hashes.extend(ids.into_iter().filter_map(|id| placer.lookup.pixel_hash(id)));
    }
    placer.place_files(new, marked_hashes)?;
    placer.place_strays()?;
    placer.place_homeless()?;
    Ok(placer.finish())
}

/// For each file that the lines name, the latest claim on each of its samples, in the order of the records.
fn claims_by_file(lines: &[MarkLine]) -> impl Iterator<Item = Vec<Claim<'_>>> {
    let mut by_file: BTreeMap<_, Vec<Claim>> = BTreeMap::new();
    for (order, line) in (0..).zip(lines) {
        let kind = (line.is_version_1(), line.names.is_empty());
        let claims =
            by_file.entry((&line.file, &line.file_id, &line.path_id, line.distinct_names, kind)).or_default();
        claims.extend((0..line.count() as u32).map(|position| Claim { line, order, position }));
    }
    by_file.into_values().map(|mut claims| {
        claims
            .sort_unstable_by_key(|claim| (claim.record(), claim.name(), claim.hash(), Reverse(claim.order)));
        claims.dedup_by_key(|claim| (claim.record(), claim.name(), claim.hash()));
        claims
    })
}

struct Placer<'a, 'd> {
    dataset: &'d Dataset,
    progress: &'d Progress,
    open_parts: OpenParts<'d>,
    lookup: Lookup,
    version_1: Version1Finder,
    placing: Placing<'a>,
    /// Images that have left their folder, with that folder.
    strays: Vec<(Claim<'a>, PartId)>,
    /// Images whose folder is not open.
    homeless: Vec<Claim<'a>>,
    /// Claims on images whose names other images have now.
    replaced: Vec<Placed<'a>>,
}

impl<'a> Placer<'a, '_> {
    fn place_files(&mut self, files: Vec<Vec<Claim<'a>>>, mut marked_hashes: FxHashSet<u64>) -> Result<()> {
        marked_hashes
            .extend(files.iter().flatten().filter(|claim| !claim.is_clear()).map(|claim| claim.hash()));
        for mut claims in files {
            // A mark that was taken away needs no reading, unless another line may mark the same sample.
            claims.retain(|claim| marked_hashes.contains(&claim.hash()));
            if claims.is_empty() {
                continue;
            }
            match self.place_file(&claims) {
                Ok(()) => self.progress.stop_if_cancelled()?,
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => self
                    .placing
                    .problems
                    .push(msg!("Marks could not be matched to a file. {0}", error.message())),
            }
        }
        Ok(())
    }

    /// The first candidate in which the marks find their samples gets them.
    fn place_file(&mut self, claims: &[Claim<'a>]) -> Result<()> {
        let mut changed_throughout = None;
        for candidate in self.open_parts.candidates(claims[0].line) {
            let part = self.dataset.part(candidate.part);
            let whereabouts = if claims[0].line.is_version_1() {
                self.version_1.find(self.dataset, part, claims, self.progress)?
            } else {
                follow(self.dataset, &mut self.lookup, part, claims, self.progress)?
            };
            let found = whereabouts.iter().filter(|whereabouts| whereabouts.is_found()).count();
            let own_part = candidate.is_same_file(found, claims.len()).then_some(candidate.part);
            if candidate.takes_marks(found, claims.len()) {
                self.settle(claims, whereabouts, own_part);
                return Ok(());
            }
            if own_part.is_some() {
                changed_throughout.get_or_insert((whereabouts, own_part));
            }
        }
        let (whereabouts, own_part) =
            changed_throughout.unwrap_or_else(|| (vec![Whereabouts::Gone; claims.len()], None));
        self.settle(claims, whereabouts, own_part);
        Ok(())
    }

    /// Without `own_part` the claims' file is not open, and nothing is said about those that are left over.
    fn settle(&mut self, claims: &[Claim<'a>], whereabouts: Vec<Whereabouts>, own_part: Option<PartId>) {
        for (&claim, whereabouts) in claims.iter().zip(whereabouts) {
            match (whereabouts, own_part) {
                (Whereabouts::Found(sample), _) => self.placing.placed.push(Placed { claim, sample }),
                (Whereabouts::Gone, Some(part)) if claim.name().is_some() => self.strays.push((claim, part)),
                (Whereabouts::Gone, None) if claim.name().is_some() => self.homeless.push(claim),
                (Whereabouts::Replaced(sample), Some(_)) => self.replaced.push(Placed { claim, sample }),
                (_, Some(part)) => self.placing.unplaced.push(Unplaced { claim, part, is_gone: false }),
                (_, None) => {}
            }
        }
    }

    /// An image is called deleted only once all other folders have been searched for its content.
    fn place_strays(&mut self) -> Result<()> {
        let lengths = self.strays.iter().map(|(claim, _)| claim.content().0).collect();
        let groups =
            self.lookup.with_lengths_anywhere(self.dataset, &lengths, Search::Whole, self.progress)?;
        let groups = groups.unwrap_or_default();
        for &(claim, part) in &self.strays {
            let same_content = groups.get(&claim.content()).map_or(&[][..], Vec::as_slice);
            match follow_out_of(self.dataset, self.dataset.part(part), claim, same_content) {
                Whereabouts::Found(sample) => self.placing.placed.push(Placed { claim, sample }),
                other => {
                    self.placing.unplaced.push(Unplaced { claim, part, is_gone: other == Whereabouts::Gone })
                }
            }
        }
        Ok(())
    }

    /// Most of these marks are for other data, so an image must have both their name and their content.
    fn place_homeless(&mut self) -> Result<()> {
        // Where a copy was known when the mark was made, what is found may be that copy.
        self.homeless.retain(|claim| claim.line.distinct_names.is_none());
        let name = |claim: Claim| claim.name().unwrap_or_default().to_owned();
        let wanted = self.homeless.iter().map(|&claim| (claim.content().0, name(claim))).collect();
        let groups = self.lookup.with_lengths_and_names(self.dataset, &wanted, self.progress)?;
        for &claim in &self.homeless {
            if let Some(&[sample]) = groups.get(&(claim.content(), name(claim))).map(Vec::as_slice)
                && !is_in_other_split(claim.line, self.dataset.part_of(sample))
            {
                self.placing.placed.push(Placed { claim, sample });
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Placing<'a> {
        let Placing { placed, unplaced, problems } = &mut self.placing;
        placed.sort_unstable_by_key(|placed| (placed.sample, Reverse(placed.claim.order)));
        placed.dedup_by_key(|placed| placed.sample);
        for Placed { claim, sample } in self.replaced {
            let on_new_image = placed.binary_search_by_key(&sample, |placed| placed.sample);
            let is_marked_again =
                on_new_image.is_ok_and(|position| placed[position].claim.order > claim.order);
            if !is_marked_again {
                unplaced.push(Unplaced { claim, part: self.dataset.part_id(sample), is_gone: false });
            }
        }
        unplaced.retain(|unplaced| !unplaced.claim.is_clear());
        problems.append(&mut self.open_parts.problems);
        self.placing
    }
}
