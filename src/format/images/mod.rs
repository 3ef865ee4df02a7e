//! Image files in a folder per class, with or without splits above them. Each folder is one part.

mod folders;
mod reader;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::encoded;
use super::export_layout::MANIFEST;
use super::opener::{Format, Opening};
use super::plan::{NamesFolder, PartPlan};
use crate::source::{Input, Listing, Source};
use folders::FolderTree;
use reader::{ImageLabels, ImageReader};

pub struct Images;

impl Format for Images {
    fn name(&self) -> &'static str {
        "images"
    }

    fn is_named(&self, name: &str) -> bool {
        encoded::is_named(name)
    }

    fn recognise(&self, input: &mut Input) -> bool {
        encoded::has_signature(input.bytes(0, 32))
    }

    fn open(&self, files: &[Arc<Source>], opening: &mut Opening) {
        let mut by_folder: BTreeMap<&Path, Vec<Arc<Source>>> = BTreeMap::new();
        for file in files {
            by_folder.entry(file.folder()).or_default().push(file.clone());
        }
        let tree = FolderTree::new(by_folder.keys().copied());
        for files in by_folder.into_values() {
            opening.plans.push(self.open_folder(files, &tree, opening.listing));
        }
    }
}

impl Images {
    fn open_folder(&self, files: Vec<Arc<Source>>, tree: &FolderTree, listing: &Listing) -> PartPlan {
        let manifest_in = |folder: &Path| listing.files_in(folder, |name| name == MANIFEST).pop();
        let path = files[0].folder().to_owned();
        // The file's own name says nothing about the folder.
        let names = files[0].names().split_off(1);
        let name = match path.file_name() {
            Some(name) => name.to_string_lossy().into_owned(),
            None => names.first().cloned().unwrap_or_else(|| files[0].name()),
        };
        let meaning = tree.meaning_of(&path, &names, || manifest_in(&path).is_some());
        let manifest = if meaning.class.is_none() { manifest_in(&meaning.top) } else { None };
        let labels = match (meaning.class, &manifest) {
            (Some(class), _) => ImageLabels::Class(class),
            (None, Some(manifest)) => ImageLabels::Transcripts(manifest.clone()),
            (None, None) => ImageLabels::None,
        };
        PartPlan {
            path,
            name,
            label_file: manifest,
            split: meaning.split,
            names_folder: Some(NamesFolder::new(meaning.top)),
            ..PartPlan::new(self.name(), ImageReader { files, labels })
        }
    }
}
