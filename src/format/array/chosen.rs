//! Gives image arrays the labels that the user has chosen.

use std::path::Path;
use std::sync::Arc;

use super::file::{ArrayFile, Origin};
use super::gather::members_of;
use super::names::{ArrayName, Role};
use super::pair::{Labels, Pair};
use super::syntax::ArrayFormat;
use crate::format::label_rows::LabelRows;
use crate::format::opener::{Identity, Opening};
use crate::model::{Error, Finding, FindingKind, Message, OptionName, Result, file_name, msg};
use crate::source::Source;

/// A label file goes to the only image array, or else to those with as many images as it has labels.
pub fn apply_label_file(
    format: &ArrayFormat,
    pairs: &mut [Pair],
    sets: &[Vec<ArrayFile>],
    opening: &mut Opening,
) {
    let Some(path) = opening.options.label_file.as_deref() else { return };
    if pairs.is_empty() {
        return;
    }
    if let Err(error) = give_labels(format, path, pairs, sets, opening) {
        let why = match error {
            Error::Input { cause, .. } => cause,
            other => other.message(),
        };
        opening.findings.push(Finding::new(FindingKind::BadLabel, path, why));
        // Other labels in their place would not be what was asked for.
        for pair in pairs {
            (pair.labels, pair.note) = (Labels::None, None);
        }
    }
}

enum LabelFile {
    Array(Box<ArrayFile>),
    /// With a note about their order, if it needs one.
    Text(Labels, Option<Message>),
}

fn give_labels(
    format: &ArrayFormat,
    path: &Path,
    pairs: &mut [Pair],
    sets: &[Vec<ArrayFile>],
    opening: &Opening,
) -> Result<()> {
    let file = read(format, path, sets, opening)?;
    let given = opening.options.shape;
    let candidates: Vec<&mut Pair> =
        pairs.iter_mut().filter(|pair| pair.images.name.role.is_some() || pair.images.is_opened()).collect();
    let is_only = candidates.len() == 1;
    let mut matching = Vec::new();
    for pair in candidates {
        let (labels, note) = match &file {
            LabelFile::Array(array) => (Labels::from_array(array, pair.images), None),
            LabelFile::Text(labels, note) => (labels.clone(), note.clone()),
        };
        let trial = Pair { labels, note, ..*pair };
        if is_only || trial.labels.count() == Some(trial.arranged(given).record_count()) {
            matching.push((pair, trial));
        }
    }
    if matching.len() > 1 {
        let split = ArrayName::parse(&path.file_name().unwrap_or_default().to_string_lossy()).split;
        matching.retain(|(pair, _)| pair.images.name.split == split);
    }
    let Ok([(pair, trial)]) = <[_; 1]>::try_from(matching) else {
        let why = msg!("It is not clear which images its labels are for. Open their file alone.");
        return Err(Error::input(path, why));
    };
    *pair = trial;
    Ok(())
}

fn read(format: &ArrayFormat, path: &Path, sets: &[Vec<ArrayFile>], opening: &Opening) -> Result<LabelFile> {
    // A member of an opened archive is no file on disk.
    let sources = match sets.iter().flatten().find(|file| file.source.path == path) {
        Some(listed) => vec![listed.source.clone()],
        None => {
            let file = opening.listing.single(path)?;
            match (opening.identify)(&file) {
                Identity::Data(_, unpacked) => vec![unpacked],
                Identity::Zip(npz) => members_of(&npz),
                Identity::Foreign(_) => return read_text(file, opening),
            }
        }
    };
    let mut arrays = Vec::new();
    for source in &sources {
        arrays.extend(ArrayFile::read(format, source, Origin::Neighbour, false));
    }
    if arrays.len() > 1 {
        arrays.retain(|array| array.role == Role::Labels);
    }
    match <[_; 1]>::try_from(arrays) {
        Ok([array]) if array.why_unreadable().is_none() => Ok(LabelFile::Array(Box::new(array))),
        _ => Err(Error::input(path, msg!("It is not a list of one label for each image."))),
    }
}

fn read_text(file: Arc<Source>, opening: &Opening) -> Result<LabelFile> {
    let rows = LabelRows::read(&file, opening.options)?;
    let by_id = rows.in_order_of_ids();
    let note = (by_id.is_none() && !rows.ids.is_empty()).then(|| {
        msg!(
            "The ids in {0} do not count its rows from 0 or 1, so the rows are taken in their order.",
            file.name()
        )
    });
    Ok(LabelFile::Text(Labels::Listed(file, by_id.unwrap_or(rows.labels).into()), note))
}

/// In an archive, a column is an array: `coarse` chooses `coarse.npy` or `coarse_train.npy`.
pub fn apply_label_column(pairs: &mut [Pair], sets: &[Vec<ArrayFile>], opening: &mut Opening) {
    let (Some(column), None) = (&opening.options.label_column, &opening.options.label_file) else { return };
    let column = column.to_lowercase();
    for pair in pairs.iter_mut().filter(|pair| pair.has_labels() || pair.images.is_opened()) {
        let images = pair.images;
        let is_chosen = |file: &&ArrayFile| {
            let is_named = file_name::stem(&file.file_name).to_lowercase() == column
                || file.name.set.join("_") == column;
            is_named && (&file.folder, file.name.split) == (&images.folder, images.name.split)
        };
        if let Some(labels) = sets.iter().flatten().find(is_chosen) {
            (pair.labels, pair.note) = (Labels::from_array(labels, images), None);
        } else {
            pair.note =
                Some(msg!("No array beside it has the name that {0} gives.", OptionName::LabelColumn));
        }
    }
}
