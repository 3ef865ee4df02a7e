//! Image files in a folder per class, with or without splits above them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Span;
use super::scan::Found;
use super::{Decoded, Format, Layout, Plan, Scan, encoded, foreign};
use crate::error::Result;
use crate::finding::Finding;
use crate::label::{Label, parse_code_point};
use crate::limits;
use crate::sample::Entry;
use crate::source::{Input, Listing, Source};
use crate::split::Split;

pub struct Images;

pub const MANIFEST: &str = "manifest.jsonl";

/// The folder for a class in a PNG export, such as `0042_U554A`. `digits` keeps them in order.
pub fn class_folder(id: u32, digits: usize, label: &str) -> String {
    let name = match crate::label::only_character(label) {
        Some(character) if label != id.to_string() => format!("U{:04X}", u32::from(character)),
        _ => crate::file_name::ascii_slug(label),
    };
    format!("{id:0digits$}_{name}")
}

/// The class that a folder's name gives, whether it is one of ours or anyone's.
fn folder_label(name: &str) -> Label {
    let number =
        |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?;
    if let Some((id, slug)) = name.split_once('_').filter(|(id, _)| id.len() >= 4)
        && let Some(id) = number(id)
    {
        let character = slug
            .strip_prefix('U')
            .filter(|hex| hex.len() >= 4)
            .and_then(|hex| parse_code_point(&format!("U+{hex}")));
        return Label::named_number(id, &character.map_or(slug.to_owned(), String::from));
    }
    number(name).map_or_else(|| Label::from_text(name), Label::number)
}

/// The transcripts of an export of text lines, by file name.
fn transcripts(manifest: &Arc<Source>) -> FxHashMap<PathBuf, String> {
    #[derive(serde::Deserialize)]
    struct Line {
        file: String,
        label: String,
    }
    let text = manifest.read_whole(limits::LABEL_FILE_BYTES as usize).unwrap_or_default();
    let lines =
        text.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Line>(line).ok());
    lines.map(|line| (manifest.folder().join(line.file), line.label)).collect()
}

fn read(file: &Arc<Source>, length: u64) -> std::result::Result<encoded::Header, Found> {
    let mut input = Input::new(file);
    if length > limits::RECORD_BYTES {
        return Err(Found::unreadable(crate::source::Fault::TooLarge(limits::RECORD_BYTES).message()));
    }
    let header = encoded::header(input.bytes(0, encoded::HEADER_BYTES))
        .or_else(|_| encoded::header(input.bytes(0, length as usize)));
    let header = header.map_err(|why| foreign::explain(input.bytes(0, foreign::HEAD)).unwrap_or(why));
    // Asking for more than there is reads a zip member up to its checksum.
    input.reaches(length + 1);
    input.finish().map_err(|fault| Found::Broken(fault.kind(), fault.message()))?;
    header.map_err(Found::unreadable)
}

impl Format for Images {
    fn name(&self) -> &'static str {
        "images"
    }

    fn is_named(&self, name: &str) -> bool {
        [".png", ".jpg", ".jpeg", ".bmp"].iter().any(|suffix| name.ends_with(suffix))
    }

    fn recognise(&self, input: &mut Input) -> bool {
        encoded::has_signature(input.bytes(0, 16))
    }

    fn arrange(
        &'static self,
        files: &[Arc<Source>],
        listing: &Listing,
        _findings: &mut Vec<Finding>,
    ) -> Option<Vec<Plan>> {
        let mut folders: BTreeMap<&Path, Vec<Arc<Source>>> = BTreeMap::new();
        for file in files {
            folders.entry(file.folder()).or_default().push(file.clone());
        }
        // `train` is a class where it stands beside `truck`, and a split where it stands beside `test`.
        let names_split = |folder: &Path| {
            folder.file_name().is_some_and(|name| Split::from_name(&name.to_string_lossy()).is_some())
        };
        let with_classes: FxHashSet<_> = folders
            .keys()
            .filter(|folder| !names_split(folder))
            .filter_map(|folder| folder.parent())
            .collect();
        let plan = |(folder, files): (&Path, Vec<Arc<Source>>)| {
            let names = files[0].names().split_off(1);
            let is_ours = names
                .first()
                .is_some_and(|name| matches!(folder_label(name), Label::Number { name: Some(_), .. }));
            let is_export = || !listing.files_in(folder, |name| name == MANIFEST).is_empty();
            let is_class = is_ours
                || names.len() > 1
                    && folder.parent().is_some_and(|parent| with_classes.contains(parent))
                    && !is_export();
            let mut plan = Plan::new(self, Source::joined(files));
            plan.split = Split::from_names(&names[usize::from(is_class)..]);
            let above_class = folder.parent().filter(|_| is_class).unwrap_or(folder);
            plan.home =
                above_class.parent().filter(|_| names_split(above_class)).unwrap_or(above_class).to_owned();
            if is_class {
                plan.label = folder_label(&names[0]);
            } else {
                plan.label_source = listing.files_in(&plan.home, |name| name == MANIFEST).pop();
            }
            plan
        };
        Some(folders.into_iter().map(plan).collect())
    }

    fn scan(&self, _input: &mut Input, plan: &Plan, scan: &mut Scan) -> Result<()> {
        let transcripts = plan.label_source.as_ref().map(transcripts).unwrap_or_default();
        for (file, offset, length) in plan.source.joined_files() {
            let found = read(file, length).map(|header| {
                if header.deep {
                    scan.scale(Some(Span::SIXTEEN_BITS));
                }
                Found::Image(
                    header.shape,
                    transcripts.get(&file.path).map_or(plan.label.clone(), |text| Label::line(text)),
                )
            });
            scan.record(offset, length, found.unwrap_or_else(|broken| broken));
            scan.checkpoint(offset + length)?;
        }
        Ok(())
    }

    fn decode(&self, record: &[u8], _entry: &Entry, _layout: &Layout) -> Decoded {
        encoded::decode(record)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn class_folders_are_portable_and_read_back() {
        for (id, label, folder) in [
            (42, "啊", "0042_U554A"),
            (3, "/", "0003_U002F"),
            (7, "7", "0007_7"),
            (5, "Sandal", "0005_Sandal"),
        ] {
            assert_eq!(class_folder(id, 4, label), folder);
            assert_eq!(folder_label(folder), Label::named_number(id.into(), label));
        }
    }
}
