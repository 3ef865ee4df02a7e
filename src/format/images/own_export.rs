//! Reads back Glyphscope's own PNG exports. Only there does `0042_U554A` mean class 42, named 啊.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::collection::{Collection, Folder, Origin};
use super::folders::set_top;
use crate::format::export_layout::{MANIFEST, SUMMARY_FILE, parse_class_folder};
use crate::format::opener::{Opening, SetAside};
use crate::model::{Finding, Label, Split, limits, msg};
use crate::source::{Input, Listing, Source};

/// Marks the folders that lie in an export, and gives their pictures the labels that they have there.
/// A label that the user's options have given stays.
pub fn apply(collection: &mut Collection, opening: &mut Opening) {
    let mut exports: FxHashMap<PathBuf, Option<Export>> = FxHashMap::default();
    for position in 0..collection.folders.len() {
        // An export has at most a split and a class above a picture.
        let mut above = collection.folders[position].path.clone();
        for depth in 0..=2 {
            let found = exports.entry(above.clone()).or_insert_with(|| Export::at(&above, opening.listing));
            if let Some(export) = found {
                apply_export(export, depth, collection, position, opening);
                break;
            }
            above = folder_above(&above);
        }
    }
    for export in exports.into_values().flatten() {
        let Some(manifest) = export.manifest else { continue };
        if export.transcripts.is_none() {
            opening.set_aside(&manifest, SetAside::Stray(msg!("The labels are taken from another source.")));
        }
        // It is no list for other pictures.
        opening.other_files.retain(|file| file.path != manifest.path);
    }
    for set in 0..collection.sets.len() {
        if is_bare_export(collection, set) {
            for position in collection.sets[set].clone() {
                label_by_folder(collection, position);
            }
        }
    }
}

struct Export {
    top: PathBuf,
    manifest: Option<Arc<Source>>,
    /// By the `file` of the manifest. They are read when a folder that is no class needs them.
    transcripts: Option<FxHashMap<String, String>>,
}

impl Export {
    fn at(folder: &Path, listing: &Listing) -> Option<Self> {
        let mut files = listing.files_in(folder, |name| name == MANIFEST || name == SUMMARY_FILE);
        files.retain(|file| file.folder() == folder);
        if !files.iter().any(is_ours) {
            return None;
        }
        let manifest = files.into_iter().find(|file| file.name() == MANIFEST);
        Some(Self { top: folder.to_owned(), manifest, transcripts: None })
    }
}

/// Other programs write files of these names too.
fn is_ours(file: &Arc<Source>) -> bool {
    if file.name() == SUMMARY_FILE {
        let bytes = file.read_whole(limits::TEXT_FILE_BYTES).unwrap_or_default();
        return String::from_utf8_lossy(&bytes).contains("\"glyphscope\":");
    }
    let start = String::from_utf8_lossy(Input::new(file).bytes(0, 4096)).into_owned();
    start.starts_with("{\"file\":") && start.contains(",\"id\":") && start.contains(",\"record\":")
}

/// Also for a folder that was given as `.`.
fn folder_above(folder: &Path) -> PathBuf {
    match (folder.file_name(), folder.parent()) {
        (Some(_), Some(parent)) => parent.to_owned(),
        _ => folder.join(".."),
    }
}

/// The folder at `position` lies `depth` folders below the top of `export`.
fn apply_export(
    export: &mut Export,
    depth: usize,
    collection: &mut Collection,
    position: usize,
    opening: &mut Opening,
) {
    let folder = &mut collection.folders[position];
    let name = own_name(folder).to_owned();
    let is_class = depth > 0 && parse_class_folder(&name).is_some();
    let is_split = depth == 1 && Split::from_name(&name).is_some();
    // Any other folder was put there by the user.
    if !is_class && !is_split && depth > 0 {
        return;
    }
    if is_class {
        label_by_folder(collection, position);
        return collection.folders[position].top.clone_from(&export.top);
    }
    folder.top.clone_from(&export.top);
    let Some(manifest) = &export.manifest else { return };
    folder.is_exported = true;
    folder.class.clear();
    let transcripts = export.transcripts.get_or_insert_with(|| read_transcripts(manifest, opening));
    if !transcripts.is_empty() {
        folder.manifest = Some(manifest.clone());
    }
    let prefix = if is_split { name + "/" } else { String::new() };
    for picture in &mut collection.pictures[folder.pictures.clone()] {
        if let Some(transcript) = transcripts.get(&format!("{prefix}{}", picture.file.name())) {
            picture.label.get_or_insert_with(|| (transcript.clone(), Origin::Manifest));
        }
    }
}

fn own_name(folder: &Folder) -> &str {
    folder.full_path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

fn label_by_folder(collection: &mut Collection, position: usize) {
    let folder = &mut collection.folders[position];
    folder.is_exported = true;
    folder.class = vec![own_name(folder).to_owned()];
    // `0004_test` is a class, and no split.
    folder.split = folder.names.iter().rev().skip(1).find_map(|name| Split::from_name(name));
    set_top(folder);
    for picture in &mut collection.pictures[folder.pictures.clone()] {
        picture.label.get_or_insert_with(|| (folder.class[0].clone(), Origin::ExportedFolder));
    }
}

/// Whether a set is an export that was copied without its summary and its manifest. Every folder and
/// every picture must be named as an export names them, and one name must be beyond chance:
/// `0000_cat`, `0007_7` or `0042_U554A`.
fn is_bare_export(collection: &Collection, set: usize) -> bool {
    let mut is_beyond_chance = false;
    for &position in &collection.sets[set] {
        let folder = &collection.folders[position];
        let Some(Label::Number { number, name }) = parse_class_folder(own_name(folder)) else { return false };
        let is_code_point = name.as_ref().is_some_and(|name| !own_name(folder).ends_with(&**name));
        is_beyond_chance |= number == 0 || name.is_none() || is_code_point;
    }
    is_beyond_chance
        && collection.pictures_of(set).all(|picture| has_exported_name(&collection.pictures[picture].file))
}

/// Such as `1001-f_00042.png`.
fn has_exported_name(file: &Source) -> bool {
    let name = file.name();
    let Some((_, record)) = name.strip_suffix(".png").and_then(|stem| stem.rsplit_once('_')) else {
        return false;
    };
    record.len() >= 5 && record.bytes().all(|byte| byte.is_ascii_digit())
}

/// Every transcript that can be read. What cannot be is reported.
fn read_transcripts(manifest: &Arc<Source>, opening: &mut Opening) -> FxHashMap<String, String> {
    #[derive(Deserialize)]
    struct ManifestLine {
        file: String,
        label: Option<String>,
    }
    let mut transcripts = FxHashMap::default();
    let bytes = match manifest.read_whole(limits::LABEL_FILE_BYTES as usize) {
        Ok(bytes) => bytes,
        Err(fault) => {
            opening.set_aside(manifest, SetAside::UnusedLabels(fault.message()));
            return transcripts;
        }
    };
    let mut bad_lines: Vec<usize> = Vec::new();
    for (number, line) in (1..).zip(bytes.split(|&byte| byte == b'\n')) {
        match serde_json::from_slice(line) {
            Ok(ManifestLine { file, label }) => _ = transcripts.insert(file, label.unwrap_or_default()),
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(_) => bad_lines.push(number),
        }
    }
    if let Some(&first) = bad_lines.first() {
        let why = msg!("{0 line|lines} of it cannot be read. The first is line {1}.", bad_lines.len(), first);
        if transcripts.is_empty() {
            opening.set_aside(manifest, SetAside::UnusedLabels(why));
        } else {
            opening.findings.push(Finding::unreadable(&manifest.path, why));
        }
    } else if transcripts.is_empty() {
        opening.set_aside(manifest, SetAside::UnusedLabels(msg!("It names no images.")));
    }
    transcripts
}
