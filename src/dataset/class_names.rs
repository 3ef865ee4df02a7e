//! Names for numbered classes, from a file beside the data or one that the user picks.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::label_list;
use crate::error::{Error, Result};
use crate::format::{ClassNames, Plan};
use crate::label::parse_code_point;
use crate::limits;
use crate::message::{Message, msg, some_of};
use crate::source::{Listing, Source};
use crate::split::words;

/// The words that make a file a class-name file. Any others in its name say which set it is for.
const KINDS: [&str; 11] = [
    "labels",
    "label",
    "classes",
    "class",
    "names",
    "classnames",
    "classmap",
    "labelmap",
    "map",
    "mapping",
    "meta",
];

/// The set that a file of this lower-case name is for; `None` if it is no class-name file.
fn set_of(name: &str) -> Option<Vec<String>> {
    let (stem, suffix) = name.rsplit_once('.')?;
    let (kinds, mut set): (Vec<_>, Vec<_>) = words(&crate::format::without_copy_mark(stem).0)
        .into_iter()
        .partition(|word| KINDS.contains(&word.as_str()));
    set.retain(|word| word != "batches");
    // `train_labels.txt` holds a label for each sample.
    let is_per_split = set.iter().any(|word| crate::Split::from_word(word).is_some());
    (!is_per_split && (suffix == "names" || !kinds.is_empty() && ["txt", "csv", "tsv"].contains(&suffix)))
        .then_some(set)
}

/// Gives each plan the names in the file that lies beside it.
pub fn attach(plans: &mut [Plan], listing: &Listing, notes: &mut Vec<Message>) {
    let mut sets_in: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for plan in plans.iter().filter(|plan| !plan.format.is_casia()) {
        sets_in.entry(plan.home.clone()).or_default().insert(plan.set.clone());
    }
    let mut found = FxHashMap::default();
    for plan in plans.iter_mut().filter(|plan| !plan.format.is_casia()) {
        let names = found.entry((plan.home.clone(), plan.set.clone())).or_insert_with(|| {
            let is_only_set = sets_in[&plan.home].len() == 1 && !plan.shares_home;
            let names = choose(&plan.home, &plan.set, is_only_set, listing)
                .and_then(|file| file.as_ref().map(read).transpose());
            names.unwrap_or_else(|error| {
                notes.push(msg!("Class names were not applied. {0}", error.into_message()));
                None
            })
        });
        plan.class_names = names.clone().or(plan.class_names.take());
    }
}

fn choose(home: &Path, set: &[String], is_only_set: bool, listing: &Listing) -> Result<Option<Arc<Source>>> {
    let candidates = |folder| listing.files_in(folder, |name| set_of(name).is_some());
    let mut files = candidates(home);
    if files.is_empty() && home.extension().is_some_and(|suffix| suffix == "npz") {
        files = candidates(home.parent().unwrap_or(home));
    }
    let set_named_by = |file: &Arc<Source>| set_of(&file.name().to_lowercase()).unwrap_or_default();
    let (named_for_it, others): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| !set.is_empty() && set_named_by(file) == set);
    let fits = |file: &Arc<Source>| {
        let other = set_named_by(file);
        // KMNIST's map lies beside files with MNIST's names; EMNIST's are each for one set alone.
        other.iter().all(|word| set.contains(word))
            || set.is_empty() && !other.iter().any(|word| word == "emnist")
    };
    let is_specific = !named_for_it.is_empty();
    let mut files = if is_specific { named_for_it } else { others.into_iter().filter(fits).collect() };
    if files.len() > 1 || !files.is_empty() && !is_specific && !is_only_set {
        let names = some_of(files.iter().map(|file| file.name()));
        return Err(Error::at(
            home,
            msg!("It is not clear which set these are for: {0}. Pick a class-name file yourself.", names),
        ));
    }
    Ok(files.pop())
}

/// Reads one name a line, or a table whose rows pair a class number with a name or code point.
pub fn read(source: &Arc<Source>) -> Result<ClassNames> {
    let text = label_list::read_text(source)?;
    let rows: Vec<&str> = label_list::rows(&text).collect();
    match [b'\t', b',', b';', b':', b'=', b'|', b' ']
        .into_iter()
        .find_map(|separator| table(&rows, separator))
    {
        Some(pairs) => by_number(pairs).map_err(|why| Error::at(&source.path, why)),
        None if rows.len() > 1
            && rows.iter().all(|row| row.contains([',', ';', '\t']))
            && source.plain_name().ends_with("sv") =>
        {
            Err(Error::at(
                &source.path,
                msg!("Each row must start with a class number, or hold only a name."),
            ))
        }
        None => Ok(label_list::parse(source, &text, |_| false)?.into()),
    }
}

/// The number and name in each row, if `separator` makes the rows a table of those.
fn table(rows: &[&str], separator: u8) -> Option<Vec<(usize, String)>> {
    const HEADING_ROWS: usize = 3;
    let cells = |row: &&str| -> Vec<String> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .trim(csv::Trim::All)
            .buffer_capacity(row.len() + 1)
            .from_reader(row.as_bytes());
        let record = reader.records().next().and_then(|record| record.ok()).unwrap_or_default();
        record.iter().filter(|cell| !cell.is_empty()).map(String::from).collect()
    };
    let pair = |row: &&str| {
        let cells = cells(row);
        let codes: Option<Vec<u32>> = cells.iter().map(|cell| cell.parse().ok()).collect();
        let (number, name) = match (cells.as_slice(), codes.as_deref()) {
            // EMNIST gives decimal code points, and for its letters the capital first.
            (_, Some(&[number, code] | &[number, code, _])) if code > 32 => {
                (number as usize, char::from_u32(code)?.to_string())
            }
            ([number, words @ ..], _)
                if separator == b' ' && !words.is_empty() && !words[0].starts_with("U+") =>
            {
                (number.parse().ok()?, words.join(" "))
            }
            ([number, code, ..], _) if parse_code_point(code).is_some() => {
                (number.parse().ok()?, parse_code_point(code)?.to_string())
            }
            ([name, number], None) if number.parse::<usize>().is_ok() => (number.parse().ok()?, name.clone()),
            ([number, name, ..], _) => (number.parse().ok()?, name.clone()),
            _ => return None,
        };
        Some((number, name))
    };
    let first = rows.iter().take(HEADING_ROWS + 1).position(|row| pair(row).is_some())?;
    rows[first..].iter().map(pair).collect::<Option<Vec<_>>>().filter(|pairs| pairs.len() > first)
}

fn by_number(pairs: Vec<(usize, String)>) -> std::result::Result<ClassNames, Message> {
    let highest = pairs.iter().map(|(number, _)| *number).max().unwrap_or(0);
    if highest >= limits::CLASSES {
        return Err(msg!("The class number {0} is past the limit of {1}.", highest, limits::CLASSES));
    }
    let mut names = vec![String::new(); highest + 1];
    for (number, name) in pairs {
        if !std::mem::replace(&mut names[number], name).is_empty() {
            return Err(msg!("It names class {0} twice.", number));
        }
    }
    Ok(names.into())
}
