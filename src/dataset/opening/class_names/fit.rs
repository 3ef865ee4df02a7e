//! Says where a class-name file does not fit the labels that the scan has found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::dataset::index::Index;
use crate::format::{ClassNames, NamesFile};
use crate::model::{Label, Message, msg};

/// At most one for each file, which is compared with all the parts that it names.
pub fn notes(index: &Index) -> Vec<Message> {
    let labels = index.classes.as_slice();
    let mut uses: BTreeMap<&Path, (&NamesFile, &ClassNames, Vec<bool>)> = BTreeMap::new();
    for part in &index.parts {
        let (Some(file), Some(names)) = (&part.plan.names_file, &part.plan.class_names) else { continue };
        let (.., is_present) =
            uses.entry(&file.path).or_insert_with(|| (file, names, vec![false; labels.len()]));
        for id in part.entries.iter() {
            is_present[index.entries.get(id.index()).stored_class().index()] = true;
        }
    }
    let mut notes = Vec::new();
    for (file, names, is_present) in uses.into_values() {
        let present = labels.iter().zip(is_present).filter(|(_, is_present)| *is_present);
        let classes = present.flat_map(|(label, _)| label.classes()).filter(Label::is_class).collect();
        notes.extend(misfit(file, names, &classes));
    }
    notes
}

fn misfit(file: &NamesFile, names: &[String], classes: &BTreeSet<Label>) -> Option<Message> {
    let file_name = file.path.file_name()?.to_string_lossy().into_owned();
    let numbers: BTreeSet<usize> =
        classes.iter().filter_map(|class| class.as_number()?.try_into().ok()).collect();
    let texts: BTreeSet<String> =
        classes.iter().filter(|class| class.as_number().is_none()).map(Label::to_string).collect();
    let names_any = numbers.iter().any(|&number| names.get(number).is_some_and(|name| !name.is_empty()))
        || names.iter().any(|name| texts.contains(name));
    if !names_any && !classes.is_empty() {
        return Some(msg!("{0} names none of the classes that are present.", file_name));
    }
    let (lowest, highest) = (*numbers.first()?, *numbers.last()?);
    let (first, last) = (names.iter().position(|name| !name.is_empty())?, names.len() - 1);
    if lowest < first || highest > last {
        return Some(msg!(
            "{0} names the classes {1} to {2}, but the labels run from {3} to {4}. If they count from different starts, every name is wrong. Then number the names as the labels count.",
            file_name,
            first,
            last,
            lowest,
            highest
        ));
    }
    (file.is_plain_list && highest < last).then(|| {
        msg!(
            "{0} has {1} names, but the highest label is {2}. If “{3}” is a title and not class 0, every name is wrong. Then delete it.",
            file_name, names.len(), highest, &names[0]
        )
    })
}
