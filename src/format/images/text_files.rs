//! A text file beside each picture: `a.gt.txt`, `a.txt` or `a.cls` for `a.png`.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::collection::{Collection, Origin};
use crate::format::opener::{Opening, SetAside};
use crate::model::{file_name, limits, msg};
use crate::source::Source;

/// Where a picture has several, the first counts.
const SUFFIXES: [&str; 3] = [".gt.txt", ".txt", ".cls"];

/// A picture's position, and its text files with the one that counts first.
pub type TextFiles = Vec<(usize, Vec<Arc<Source>>)>;

pub fn find(collection: &Collection, opening: &Opening) -> TextFiles {
    let mut by_folder: FxHashMap<&Path, Vec<Arc<Source>>> = FxHashMap::default();
    for file in &opening.other_files {
        by_folder.entry(file.folder()).or_default().push(file.clone());
    }
    let mut found = Vec::new();
    for folder in &collection.folders {
        let mut files = by_folder.remove(folder.path.as_path()).unwrap_or_default();
        if folder.names.is_empty() {
            // The user gave single pictures, so the rest of their folder has not been listed.
            files = opening.listing.files_in(&folder.path, |name| parse_name(name).is_some());
        }
        let mut by_stem: FxHashMap<String, Vec<(usize, Arc<Source>)>> = FxHashMap::default();
        for file in files {
            if let Some((stem, rank)) = parse_name(&file.name()) {
                by_stem.entry(stem.to_owned()).or_default().push((rank, file));
            }
        }
        if by_stem.is_empty() {
            continue;
        }
        let mut in_folder = Vec::new();
        for picture in folder.pictures.clone() {
            // OCRopus keeps `a.gt.txt` beside `a.bin.png` and `a.nrm.png`.
            let name = collection.pictures[picture].file.name();
            let stem = file_name::without_suffix(&name);
            let stems = [&name, stem, file_name::without_suffix(stem)];
            if let Some(mut files) = stems.iter().find_map(|stem| by_stem.get(*stem)).cloned() {
                files.sort_by_key(|(rank, _)| *rank);
                in_folder.push((picture, files.into_iter().map(|(_, file)| file).collect::<Vec<_>>()));
            }
        }
        // One `notes.txt` beside `notes.png` among many pictures is chance.
        if in_folder.len() * 2 < folder.pictures.len() && (in_folder.len() == 1 || !folder.class.is_empty()) {
            in_folder.retain(|(_, files)| files[0].plain_name().ends_with(SUFFIXES[0]));
        }
        found.append(&mut in_folder);
    }
    found
}

/// The stem of a text file's name, and the position of its suffix in [`SUFFIXES`].
fn parse_name(name: &str) -> Option<(&str, usize)> {
    SUFFIXES.iter().enumerate().find_map(|(rank, suffix)| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some((stem, rank))
    })
}

/// Gives each picture the text in its file, where `is_wanted` says so.
pub fn apply(found: TextFiles, is_wanted: &[bool], collection: &mut Collection, opening: &mut Opening) {
    let encoding = opening.listing.encoding;
    let read = |(picture, files): &(usize, Vec<Arc<Source>>)| {
        let is_wanted = is_wanted[collection.pictures[*picture].folder];
        is_wanted.then(|| files[0].read_text(encoding, limits::TEXT_FILE_BYTES))
    };
    let texts: Vec<_> = found.par_iter().map(read).collect();
    for ((picture, files), text) in found.into_iter().zip(texts) {
        let picture = &mut collection.pictures[picture];
        let mut spare_files = &files[1..];
        match text {
            None => spare_files = &files,
            Some(Ok(text)) if holds_boxes(&text) => {
                let why =
                    msg!("It holds the places of objects in an image, and no label for the whole image.");
                opening.set_aside(&files[0], SetAside::Stray(why));
            }
            Some(Ok(text)) => {
                let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
                picture.label = Some((lines.join(" "), Origin::TextFile(files[0].clone())));
            }
            Some(Err(error)) => {
                opening.set_aside(&files[0], SetAside::UnusedLabels(error.cause()));
                picture.label = Some((String::new(), Origin::Undecided));
            }
        }
        for file in spare_files {
            opening.set_aside(file, SetAside::Stray(msg!("The labels are taken from another source.")));
        }
    }
}

/// As YOLO writes them, `0 0.5 0.5 0.2 0.1`, or as ICDAR does, `38,43,920,43,920,215,38,215,Tiredness`.
fn holds_boxes(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    let fields = line.split([' ', ',']).filter(|field| !field.is_empty());
    let numbers: Vec<&str> = fields.take_while(|field| field.parse::<f32>().is_ok()).collect();
    let has_fractions = numbers.iter().filter(|number| number.contains('.')).count() >= 4;
    has_fractions || numbers.len() >= 8 && line.contains(',')
}
