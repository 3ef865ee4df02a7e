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

/// The set that a file of this name is for; `None` if it is no class-name file.
fn set_of(name: &str) -> Option<Vec<String>> {
    let (stem, suffix) = name.rsplit_once('.')?;
    let suffix = &*suffix.to_lowercase();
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
                .and_then(|file| file.map(|file| read_beside(&file, listing)).transpose());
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
    let set_named_by = |file: &Arc<Source>| set_of(&file.name()).unwrap_or_default();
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

/// An export's own `labels.txt` has a label on every line, even one that reads like a heading.
fn read_beside(source: &Arc<Source>, listing: &Listing) -> Result<ClassNames> {
    if source.name() == "labels.txt"
        && !listing.files_in(source.folder(), |name| name == "export.json").is_empty()
    {
        return Ok(label_list::parse(source, &label_list::read_text(source)?.0, |_| true)?.into());
    }
    read(source)
}

/// Reads one name a line, or a table whose rows pair a class number with a name or code point.
pub fn read(source: &Arc<Source>) -> Result<ClassNames> {
    let (text, _) = label_list::read_text(source)?;
    let rows: Vec<&str> = label_list::rows(&text).collect();
    let separators = [b'\t', b',', b';', b':', b'=', b'|', b' '];
    let is_spreadsheet = source.plain_name().ends_with("sv")
        && !rows.is_empty()
        && rows.iter().all(|row| row.contains([',', ';', '\t']));
    let names = match separators.into_iter().find_map(|separator| table(&rows, separator)) {
        Some(pairs) => pairs.and_then(by_number),
        None if is_spreadsheet => Err(msg!("Each row must hold a class number and a name, or only a name.")),
        None => return Ok(label_list::parse(source, &text, |_| false)?.into()),
    };
    names.map_err(|why| Error::at(&source.path, why))
}

/// A class number and its name.
type Pair = (usize, String);

/// The pairs below any headings, if `separator` makes most rows pairs.
fn table(rows: &[&str], separator: u8) -> Option<std::result::Result<Vec<Pair>, Message>> {
    let rows = rows.iter().map(|row| (row, cells(row, separator))).filter(|(_, cells)| !cells.is_empty());
    let rows: Vec<_> = rows.map(|(row, cells)| (*row, pair(&cells, separator))).collect();
    let pairs = rows.iter().filter(|(_, pair)| pair.is_some()).count();
    let body = rows.iter().skip_while(|(_, pair)| pair.is_none());
    let body = body.map(|(row, pair)| {
        pair.clone().ok_or_else(|| msg!("The row “{0}” lacks a class number or a name.", *row))
    });
    (pairs * 2 > rows.len()).then(|| body.collect())
}

fn cells(row: &str, separator: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .trim(csv::Trim::All)
        .buffer_capacity(row.len() + 1)
        .from_reader(row.as_bytes());
    let record = reader.records().next().and_then(|record| record.ok()).unwrap_or_default();
    record.iter().filter(|cell| !cell.is_empty()).map(String::from).collect()
}

/// The first whole number is the class. A code point names it, or else the first other text.
fn pair(cells: &[String], separator: u8) -> Option<Pair> {
    let whole = |cell: &str| cell.trim_end_matches(".0").parse::<usize>().ok();
    let (column, number) =
        cells.iter().enumerate().find_map(|(column, cell)| Some((column, whole(cell)?)))?;
    let others = [&cells[..column], &cells[column + 1..]].concat();
    let text = others.iter().find(|cell| whole(cell).is_none());
    // EMNIST gives decimal code points, and for its letters the capital first.
    let decimal_code = whole(others.first()?).filter(|&code| code > 32 && text.is_none());
    let name = match (others.iter().find_map(|cell| parse_code_point(cell)), decimal_code, separator) {
        (Some(character), ..) => character.to_string(),
        (_, Some(code), b' ' | b'\t') => char::from_u32(code.try_into().ok()?)?.to_string(),
        // `Type 2` is a name, not a pair.
        (.., b' ') => Some(others.join(" ")).filter(|_| column == 0)?,
        _ => text.unwrap_or(&others[0]).clone(),
    };
    Some((number, name))
}

fn by_number(pairs: Vec<Pair>) -> std::result::Result<ClassNames, Message> {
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
