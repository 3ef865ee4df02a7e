//! Settles whether MNIST's 3 and Kannada-MNIST's 3, opened together, are one class.
//!
//! Nothing in the files says so. They are kept apart unless the user joins them, because classes that
//! are wrongly apart show in their names, while classes that are wrongly joined look like sound data.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::numbered_sets::{self, ExportSources, Halves, NumberedSet, bare_number};
use crate::dataset::classes::Classes;
use crate::dataset::index::Index;
use crate::dataset::set_key::distinct_names;
use crate::format::NumberedClasses;
use crate::model::{ClassId, Decision, OptionName, Topic, msg, some_of};

pub fn settle(index: &mut Index, exports: &ExportSources) {
    let sets = sharing_a_number(numbered_sets::find(index, exports, Halves::Joined));
    let Some(&example) = sets.first().and_then(|set| set.numbers.first()) else {
        return settle_halves(index, exports);
    };
    let names = names_of(&sets);
    if index.reading.numbered_classes != Some(NumberedClasses::Joined) {
        keep_apart(index, &sets);
    }
    if index.reading.numbered_classes.is_none() {
        index.notes.push(msg!(
            "These sets use the same class numbers: {0}. Their classes are kept apart, under names such as {1}. If a number means the same in each, join them with {2}.",
            some_of(&names),
            format!("{}/{example}", names[0]),
            OptionName::NumberedClasses
        ));
    }
    index.sets_sharing_numbers = names;
}

/// Folders that each hold other splits are more likely one set, so they stay joined unless the user says no.
fn settle_halves(index: &mut Index, exports: &ExportSources) {
    let halves = sharing_a_number(numbered_sets::find(index, exports, Halves::Apart));
    if halves.is_empty() {
        return;
    }
    match index.reading.numbered_classes {
        Some(NumberedClasses::Apart) => keep_apart(index, &halves),
        Some(NumberedClasses::Joined) => {}
        None => index.notes.push(msg!(
            "These are taken for splits of one set, so a class number means the same in each: {0}. If it does not, keep them apart with {1}.",
            some_of(names_of(&halves)),
            OptionName::NumberedClasses
        )),
    }
}

fn names_of(sets: &[NumberedSet]) -> Vec<String> {
    distinct_names(&sets.iter().map(|set| &set.place).collect::<Vec<_>>())
}

fn keep_apart(index: &mut Index, sets: &[NumberedSet]) {
    for (set, name) in sets.iter().zip(names_of(sets)) {
        name_after_set(index, set, &name);
    }
    rename_classes(index);
}

fn sharing_a_number(mut sets: Vec<NumberedSet>) -> Vec<NumberedSet> {
    let mut sets_with: BTreeMap<i64, usize> = BTreeMap::new();
    for &number in sets.iter().flat_map(|set| &set.numbers) {
        *sets_with.entry(number).or_default() += 1;
    }
    sets.retain(|set| set.numbers.iter().any(|number| sets_with[number] > 1));
    sets
}

fn name_after_set(index: &mut Index, set: &NumberedSet, name: &str) {
    for &position in &set.parts {
        let part = &mut index.parts[position];
        part.class_prefix = Some(name.into());
        let origin = msg!("the name of the set, which keeps its classes apart");
        Arc::make_mut(&mut part.info).decisions.push(Decision { topic: Topic::ClassNames, origin });
    }
}

/// Makes the table of classes afresh, so that it keeps no number that has lost all its samples.
fn rename_classes(index: &mut Index) {
    let old_classes = std::mem::take(&mut index.classes);
    let old_entries = std::mem::take(&mut index.entries);
    for part in &index.parts {
        let mut new_ids: BTreeMap<ClassId, ClassId> = BTreeMap::new();
        let mut entries = Vec::with_capacity(part.entries.len());
        for id in part.entries.iter() {
            let mut entry = *old_entries.get(id.index());
            let label = &old_classes.as_slice()[entry.stored_class().index()];
            let new_id = new_ids.entry(entry.stored_class()).or_insert_with(|| {
                let renamed = bare_number(label).and_then(|number| part.class_kept_apart(number));
                Classes::find_or_add(&mut index.classes, renamed.as_ref().unwrap_or(label))
            });
            entry.set_stored_class(*new_id);
            entries.push(entry);
        }
        index.entries.extend(entries);
    }
}
