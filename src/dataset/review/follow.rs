//! Finds the samples of version-2 marks within one part. Only a sample that has left its place is
//! searched for, and only among those of its length.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Claim, Whereabouts};
use super::identity;
use super::lookup::{Lookup, Search};
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Result, SampleId, file_name};
use crate::system::Progress;

/// The whereabouts of each claim's sample.
pub fn follow(
    dataset: &Dataset,
    lookup: &mut Lookup,
    part: &Part,
    claims: &[Claim],
    progress: &Progress,
) -> Result<Vec<Whereabouts>> {
    let mut in_place = Vec::new();
    for claim in claims {
        in_place.push(match claim.name() {
            Some(name) => lookup.names(dataset, part).get(name).copied(),
            None => claim.sample_at_record(dataset, part),
        });
    }
    lookup.read(dataset, in_place.iter().flatten().copied().collect(), progress)?;
    let mut found = Vec::new();
    let mut moved = Vec::new();
    for (position, (claim, id)) in claims.iter().zip(in_place).enumerate() {
        match id {
            Some(id) if lookup.pixel_hash(id) == Some(claim.hash()) => found.push(Whereabouts::Found(id)),
            _ => {
                found.push(Whereabouts::Unknown);
                moved.push(position);
            }
        }
    }
    if moved.is_empty() {
        return Ok(found);
    }

    let lengths = moved.iter().map(|&position| claims[position].content().0).collect();
    let groups = lookup.with_lengths(dataset, part, lengths, Search::Whole, progress)?.unwrap_or_default();
    let mut renamings = FxHashMap::default();
    let mut stems = None;
    for position in moved {
        let claim = claims[position];
        let same_content = groups.get(&claim.content()).map_or(&[][..], Vec::as_slice);
        let Some(name) = claim.name() else {
            found[position] = moved_record(claim, same_content);
            continue;
        };
        found[position] = match (claim.line.copies.get(&claim.hash()), same_content) {
            (Some(old_names), _) => {
                let renaming = || renamed_copies(dataset, old_names, same_content);
                let renaming = renamings.entry((claim.order, claim.content())).or_insert_with(renaming);
                renaming.get(name).copied().unwrap_or(Whereabouts::Unknown)
            }
            (None, []) => Whereabouts::Gone,
            (None, &[only]) if !claim.line.copies_unknown => Whereabouts::Found(only),
            (None, _) => Whereabouts::Unknown,
        };
        if found[position] == Whereabouts::Gone {
            // An image that was edited, or saved in another format, is not gone.
            let stems = stems.get_or_insert_with(|| by_stem(lookup.names(dataset, part)));
            if let Some(&id) = stems.get(file_name::without_suffix(name)) {
                found[position] = Whereabouts::Replaced(id);
            }
        }
    }
    Ok(found)
}

/// A record that had a copy stays where it was. If one of the two were cut out of the file, nothing
/// would tell which.
fn moved_record(claim: Claim, same_content: &[SampleId]) -> Whereabouts {
    let is_pinned = claim.record().is_some_and(|record| claim.line.pinned.binary_search(&record).is_ok());
    match same_content {
        &[only] if !is_pinned => Whereabouts::Found(only),
        _ => Whereabouts::Unknown,
    }
}

/// What has become of those exact copies in a folder whose names are no longer among them.
///
/// | Then | Today | So |
/// |---|---|---|
/// | a, b | a | b was deleted, and its mark must not pass to a |
/// | a, b | a, c | b is c |
/// | a, b | 1a, 1b | both were renamed, in order |
/// | a, b | c | it is unknown which of them c is |
fn renamed_copies<'a>(
    dataset: &Dataset,
    old_names: &'a [String],
    today: &[SampleId],
) -> FxHashMap<&'a str, Whereabouts> {
    let names_today: Vec<String> = today.iter().map(|&id| identity::name(dataset, id)).collect();
    let (then, now): (FxHashSet<_>, FxHashSet<_>) =
        (old_names.iter().collect(), names_today.iter().collect());
    let missing: Vec<&str> =
        old_names.iter().filter(|name| !now.contains(name)).map(String::as_str).collect();
    let new: Vec<SampleId> =
        today.iter().zip(&names_today).filter(|(_, name)| !then.contains(name)).map(|(&id, _)| id).collect();
    if new.len() == missing.len() {
        return missing.into_iter().zip(new.into_iter().map(Whereabouts::Found)).collect();
    }
    let whereabouts = if new.is_empty() { Whereabouts::Gone } else { Whereabouts::Unknown };
    missing.into_iter().map(|name| (name, whereabouts)).collect()
}

fn by_stem(by_name: &FxHashMap<String, SampleId>) -> FxHashMap<String, SampleId> {
    by_name.iter().map(|(name, &id)| (file_name::without_suffix(name).to_owned(), id)).collect()
}
