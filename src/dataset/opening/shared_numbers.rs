//! Settles whether MNIST's 3 and Kannada-MNIST's 3, opened together, are one class.
//!
//! Nothing in the files says so. They are kept apart unless the user joins them, because classes that
//! are wrongly apart show in their names, while classes that are wrongly joined look like sound data.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::numbered_sets::{self, ExportSources, NumberedSet, bare_number};
use crate::dataset::classes::Classes;
use crate::dataset::index::Index;
use crate::dataset::set_key::distinct_names;
use crate::format::NumberedClasses;
use crate::model::{ClassId, Decision, OptionName, Topic, msg, some_of};

pub fn settle(index: &mut Index, exports: &ExportSources) {
    let sets = sharing_a_number(numbered_sets::find(index, exports));
    let Some(&example) = sets.first().and_then(|set| set.numbers.first()) else { return };
    let names = distinct_names(&sets.iter().map(|set| &set.place).collect::<Vec<_>>());
    if index.reading.numbered_classes != Some(NumberedClasses::Joined) {
        for (set, name) in sets.iter().zip(&names) {
            name_after_set(index, set, name);
        }
        rename_classes(index);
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
