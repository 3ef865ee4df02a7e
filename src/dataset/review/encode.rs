//! Turns a change into lines that will find its samples again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{MarkLine, MarkWord};
use super::identity::{self, PATH_NAMES};
use super::lookup::{Lookup, Search};
use super::other_folders::OtherFolders;
use crate::dataset::marks::{Change, Mark};
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::{Label, PartId, Result, SampleId};
use crate::system::Progress;

const RECORDS_PER_LINE: usize = 1024;

/// Hands `write` each line as soon as it is made, because a large change takes long to read.
pub fn encode(
    dataset: &Dataset,
    lookup: &mut Lookup,
    change: &Change,
    time: u64,
    mut write: impl FnMut(&MarkLine) -> Result<()>,
) -> Result<()> {
    let (mark, label) = match &change.mark {
        Some(Mark::Keep) => (MarkWord::Keep, None),
        Some(Mark::Reject) => (MarkWord::Reject, None),
        Some(Mark::Relabel(label)) => (MarkWord::Relabel, Some(label)),
        None => (MarkWord::Clear, None),
    };
    let ids = change.samples.to_vec();
    let lookalikes = parts_like_those_of(dataset, lookup, &ids)?;
    let other_folders = OtherFolders::search(dataset, lookup, &ids)?;
    for ids in dataset.runs_by_part(&ids) {
        let part = identity::main_part(dataset, dataset.part_of(ids[0]));
        let path = identity::full_path(part);
        let others = lookalikes.get(&dataset.part_id(ids[0])).into_iter().flatten();
        let distinct_names = others
            .map(|&other| identity::shared_names(&path, &identity::full_path(dataset.part(other))) + 1)
            .max();
        let heading = MarkLine {
            time,
            mark,
            label: label.map(Label::to_string),
            number: label.and_then(Label::as_number),
            file: identity::last_names(&path, distinct_names.unwrap_or(0).max(PATH_NAMES)).to_owned(),
            file_id: identity::file_id(part)?.to_owned(),
            path_id: Some(identity::path_id(part)),
            distinct_names,
            ..MarkLine::default()
        };
        for mut line in lines_for(dataset, lookup, part, ids, &heading)? {
            line.copies_elsewhere = other_folders.copies_for(dataset, part, &line);
            write(&line)?;
        }
    }
    Ok(())
}

/// The lines for some samples of one part.
fn lines_for(
    dataset: &Dataset,
    lookup: &mut Lookup,
    part: &Part,
    ids: &[SampleId],
    heading: &MarkLine,
) -> Result<Vec<MarkLine>> {
    let progress = Progress::default();
    lookup.read(dataset, ids.to_vec(), &progress)?;
    let lengths = ids.iter().map(|&id| dataset.entry(id).length).collect();
    let groups = lookup.with_lengths(dataset, part, lengths, Search::Quick, &progress)?;
    let is_folder = identity::is_folder(dataset, part);

    let mut lines = Vec::new();
    // A folder has one line, or each would repeat the names of the copies.
    for ids in ids.chunks(if is_folder { ids.len() } else { RECORDS_PER_LINE }) {
        let mut line = MarkLine { copies_unknown: is_folder && groups.is_none(), ..heading.clone() };
        for &id in ids {
            let (entry, hash) = (dataset.entry(id), lookup.pixel_hash(id).expect("it has been read"));
            line.lengths.push(entry.length);
            line.pixels.push(hash);
            let copies = groups.as_ref().map(|groups| &groups[&(entry.length, hash)]);
            if !is_folder {
                line.records.push(entry.record);
                if copies.is_none_or(|copies| copies.len() > 1) {
                    line.pinned.push(entry.record);
                }
                continue;
            }
            line.names.push(identity::name(dataset, id));
            if let Some(copies) = copies
                && copies.len() > 1
            {
                let names = || copies.iter().map(|&copy| identity::name(dataset, copy)).collect();
                line.copies.entry(hash).or_insert_with(names);
            }
        }
        lines.push(line);
    }
    Ok(lines)
}

/// For the part of each of `ids`, the other open parts that its marks could be mistaken to be for:
/// those that start with the same bytes, and folders with a copy of a marked image under the same name.
fn parts_like_those_of(
    dataset: &Dataset,
    lookup: &mut Lookup,
    ids: &[SampleId],
) -> Result<FxHashMap<PartId, FxHashSet<PartId>>> {
    let mut by_file_id: FxHashMap<&str, Vec<PartId>> = FxHashMap::default();
    for (position, part) in dataset.parts().iter().enumerate() {
        // A file that has gone blocks only its own marks.
        if let Ok(file_id) = identity::file_id(part) {
            by_file_id.entry(file_id).or_default().push(PartId::from_index(position));
        }
    }
    let mut lookalikes: FxHashMap<PartId, FxHashSet<PartId>> = FxHashMap::default();
    let mut pictures = Vec::new();
    for ids in dataset.runs_by_part(ids) {
        let part = dataset.part_of(ids[0]);
        let same_start = by_file_id.get(identity::file_id(part)?).into_iter().flatten();
        lookalikes.entry(dataset.part_id(ids[0])).or_default().extend(same_start);
        if identity::is_folder(dataset, part) {
            pictures.extend(ids);
        }
    }
    for namesakes in copies_of_one_name(dataset, lookup, &pictures)? {
        for &id in &namesakes {
            if let Some(parts) = lookalikes.get_mut(&dataset.part_id(id)) {
                parts.extend(namesakes.iter().map(|&other| dataset.part_id(other)));
            }
        }
    }
    for (&part, others) in &mut lookalikes {
        others.retain(|&other| dataset.part(other).path() != dataset.part(part).path());
    }
    Ok(lookalikes)
}

/// Groups each of `pictures` with the images of other folders that have its name and its content.
fn copies_of_one_name(
    dataset: &Dataset,
    lookup: &mut Lookup,
    pictures: &[SampleId],
) -> Result<Vec<Vec<SampleId>>> {
    let key = |id| (dataset.entry(id).length, identity::name(dataset, id));
    let wanted = pictures.iter().map(|&id| key(id)).collect();
    let groups = lookup.with_lengths_and_names(dataset, &wanted, &Progress::default())?;
    Ok(groups.into_values().filter(|group| group.len() > 1).collect())
}
