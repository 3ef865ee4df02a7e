//! Finds the files that are lists of pictures, and reads them.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::matching::{Match, Matcher};
use super::names::{PictureNames, has_picture_suffix};
use super::table::{Table, is_heading_for_pictures};
use super::{delimited, json};
use crate::format::export_layout::SUMMARY_FILE;
use crate::format::images::collection::{Collection, full_path};
use crate::format::opener::{Opening, SetAside};
use crate::format::text::is_text;
use crate::model::{Error, Message, OptionName, Result, file_name, limits, msg, words};
use crate::source::{Input, Source, decode_text};

const SUFFIXES: [&str; 9] = [".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".lst", ".list", ".tab"];
/// Files with these words in their names may name pictures, but what they say of them is no label.
const WORDS_FOR_OTHER_FILES: [&str; 8] =
    ["readme", "license", "submission", "submit", "prediction", "predictions", "preds", "log"];
/// How the names of checksum files start.
const CHECKSUM_NAMES: [&str; 5] = ["md5", "sha1", "sha256", "sha512", "checksum"];

pub struct List {
    pub file: Arc<Source>,
    pub table: Table,
    /// One for each row.
    pub matches: Vec<Match>,
    /// Whether the user has named this file.
    pub is_chosen: bool,
    /// Why its text cannot be trusted. It was read only to see which pictures it is about.
    pub fault: Option<Message>,
}

impl List {
    /// Each row that has found its picture, and that picture.
    pub fn found(&self) -> impl Iterator<Item = (usize, usize)> {
        self.matches.iter().enumerate().filter_map(|(row, found)| match found {
            Match::One(picture) => Some((row, *picture)),
            _ => None,
        })
    }

    /// The name in each row that has had this result.
    pub fn names_with(&self, result: Match) -> Vec<&str> {
        let rows = (0..self.matches.len()).filter(|&row| self.matches[row] == result);
        rows.map(|row| self.table.cell(row, self.table.key)).collect()
    }
}

/// Every list among the files that no format has used, apart from those that are `taken`. The one that
/// the user has chosen comes first; it fails if that one is no list of these pictures.
pub fn find(collection: &Collection, taken: &FxHashSet<&Path>, opening: &mut Opening) -> Result<Vec<List>> {
    let chosen = chosen_file(opening)?;
    let mut files: Vec<Arc<Source>> = chosen.iter().cloned().collect();
    let mut other_files = Vec::new();
    for file in opening.other_files.iter().filter(|file| !taken.contains(file.path.as_path())) {
        if chosen.as_ref().is_some_and(|chosen| chosen.path == file.path) || !may_be_list(file) {
            continue;
        }
        if is_named_like_other_file(file) { other_files.push(file.clone()) } else { files.push(file.clone()) }
    }
    for file in other_files {
        opening.set_aside(&file, SetAside::Stray(msg!("Its name says that it holds no labels.")));
    }
    if files.is_empty() {
        return Ok(Vec::new());
    }

    let full_path_of = |picture: usize| {
        let picture = &collection.pictures[picture];
        format!("{}{}", collection.folders[picture.folder].full_path, picture.file.name())
    };
    let paths: Vec<String> = (0..collection.pictures.len()).map(full_path_of).collect();
    let names = PictureNames::new(&paths, collection);
    let mut matcher = Matcher::new(collection, &paths);
    let mut lists = Vec::new();
    for (position, file) in files.into_iter().enumerate() {
        let is_chosen = position == 0 && chosen.is_some();
        let (table, fault) = read_table(&file, &names, opening);
        let matches = table.as_ref().map(|table| matcher.match_rows(&file, table)).unwrap_or_default();
        let list = List { file, table: table.unwrap_or_default(), matches, is_chosen, fault };
        if is_chosen {
            require_pictures(&list, collection)?;
        }
        if !is_chosen && list.table.holds_only_checksums() {
            opening.set_aside(&list.file, SetAside::Stray(msg!("It describes the data or the work on it.")));
        } else if is_chosen || is_about_pictures(&list, collection) {
            lists.push(list);
        }
    }
    Ok(lists)
}

/// `None` also where another format has taken its labels from the file.
fn chosen_file(opening: &Opening) -> Result<Option<Arc<Source>>> {
    let Some(path) = &opening.options.label_file else { return Ok(None) };
    // A member of a zip is no file on disk.
    let wanted = full_path(path);
    let is_wanted =
        |file: &&Arc<Source>| file.path.file_name() == path.file_name() && full_path(&file.path) == wanted;
    if opening.plans.iter().filter_map(|plan| plan.label_file.as_ref()).any(|file| is_wanted(&file)) {
        return Ok(None);
    }
    match opening.other_files.iter().find(is_wanted) {
        Some(listed) => Ok(Some(listed.clone())),
        None => opening.listing.single(path).map(Some),
    }
}

fn may_be_list(file: &Arc<Source>) -> bool {
    let name = file.name().to_lowercase();
    if SUFFIXES.iter().any(|suffix| name.ends_with(suffix)) {
        return name != SUMMARY_FILE;
    }
    (file.was_named() || !name.contains('.')) && is_text(Input::new(file).bytes(0, 1024))
}

fn is_named_like_other_file(file: &Source) -> bool {
    let words = words(file_name::stem(&file.name()));
    let is_for_checksums = CHECKSUM_NAMES.iter().any(|start| file.plain_name().starts_with(start));
    !file.was_named()
        && (is_for_checksums || words.iter().any(|word| WORDS_FOR_OTHER_FILES.contains(&word.as_str())))
}

/// The table in a file, if it names pictures, and why its text cannot be trusted, if it cannot.
fn read_table(
    file: &Arc<Source>,
    names: &PictureNames,
    opening: &Opening,
) -> (Option<Table>, Option<Message>) {
    const START_BYTES: usize = 1 << 20;
    let decoded = match file.read_whole(limits::LABEL_FILE_BYTES as usize) {
        Ok(bytes) => decode_text(&bytes, opening.listing.encoding).map_err(|why| (bytes, why)),
        Err(fault) => Err((Input::new(file).bytes(0, START_BYTES).to_vec(), fault.message())),
    };
    let (text, fault) = match decoded {
        Ok(text) => (text, None),
        Err((bytes, why)) => (String::from_utf8_lossy(&bytes).replace('\0', ""), Some(why)),
    };
    let name = file.plain_name();
    if name.ends_with("json") || name.ends_with(".jsonl") || text.trim_start().starts_with("{\"") {
        return match json::read(&text, names) {
            Some(table) => (Some(table), fault),
            None => (None, fault.or_else(|| json::fault(&text))),
        };
    }
    let wants_columns = opening.options.label_column.as_ref().is_some_and(|name| name != "2");
    let table = if text.trim_start().starts_with(['{', '[']) { json::read(&text, names) } else { None };
    (table.or_else(|| delimited::read(&text, names, wants_columns)), fault)
}

fn require_pictures(list: &List, collection: &Collection) -> Result<()> {
    let why = if let Some(fault) = &list.fault {
        fault.clone()
    } else if list.found().next().is_some() {
        return Ok(());
    } else if let Some(name) = list.names_with(Match::Several).first() {
        msg!("Its names, such as {0}, each fit several images. Open only the folder that it is for.", *name)
    } else {
        msg!(
            "It was given with {0}, but names none of the images. One of them is {1}",
            OptionName::LabelFile,
            collection.path_for_pattern(0)
        )
    };
    Err(Error::input(&list.file.path, why))
}

/// Whether a file is a list of pictures, and does not name some by chance. The lines `0 cat` and
/// `1 dog` name classes, even where there are pictures called `0.png` and `1.png`.
fn is_about_pictures(list: &List, collection: &Collection) -> bool {
    let table = &list.table;
    let rows = table.rows.len();
    if table.values(table.key).filter(|name| has_picture_suffix(name)).count() * 2 > rows {
        return true;
    }
    let pictures: FxHashSet<usize> = list.found().map(|(_, picture)| picture).collect();
    let folders: FxHashSet<usize> =
        pictures.iter().map(|&picture| collection.pictures[picture].folder).collect();
    let folders = || folders.iter().map(|&folder| &collection.folders[folder]);
    let covers_folders = pictures.len() * 2 > folders().map(|folder| folder.pictures.len()).sum();
    if !table.values(table.key).all(|name| name.parse::<u64>().is_ok()) {
        // One name may fit by chance, as the heading in `epoch,loss` fits `loss.png`.
        return covers_folders && pictures.len() > 1
            || (pictures.len() + list.names_with(Match::Several).len()) * 2 > rows;
    }
    let is_in_class_folders = folders().any(|folder| !folder.class.is_empty());
    let is_named_for_classes = words(&list.file.name()).iter().any(|word| {
        matches!(
            word.as_str(),
            "class" | "classes" | "classmap" | "names" | "map" | "mapping" | "dict" | "charset"
        )
    });
    // Some column of any table of numbers has a 1 and a 2 in it.
    let is_laid_out_as_list = if table.has_header {
        is_heading_for_pictures(&table.columns[table.key])
    } else {
        let has_own_numbers = table.values(table.key).collect::<FxHashSet<_>>().len() == rows;
        table.key == 0 && table.columns.len() <= 3 && has_own_numbers && !is_in_class_folders
    };
    covers_folders && is_laid_out_as_list && !is_named_for_classes
}
