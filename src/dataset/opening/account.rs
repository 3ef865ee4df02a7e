//! The one place that decides what becomes of each listed file.
//!
//! Listing and identifying drop nothing, and formats only say which files they use. Here every file
//! gets a [`Fate`]. One that nothing claimed is passed over with a reason, so none can vanish.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::inventory::{FoundFile, Inventory};
use crate::dataset::passed_over::PassedOver;
use crate::format::{self, PartPlan, SetAside};
use crate::model::{Finding, Message, file_name, msg};
use crate::source::Skip;

/// How many files are explained when a path holds no data at all.
const EXPLAINED_STRAYS: usize = 10;

/// What the user is told about the files.
#[derive(Default)]
pub struct Account {
    pub passed_over: Vec<PassedOver>,
    pub findings: Vec<Finding>,
    pub notes: Vec<Message>,
}

/// What the formats and the search for class names made of the files.
pub struct FileUses<'a> {
    /// The files that give samples, labels or class names.
    used: FxHashSet<&'a Path>,
    set_aside: &'a [(PathBuf, SetAside)],
    why_set_aside: FxHashMap<&'a Path, &'a SetAside>,
}

impl<'a> FileUses<'a> {
    pub fn new(
        plans: &'a [PartPlan],
        name_files: &'a [PathBuf],
        set_aside: &'a [(PathBuf, SetAside)],
    ) -> Self {
        let of_parts = plans.iter().flat_map(PartPlan::files).map(|file| file.path.as_path());
        Self {
            used: of_parts.chain(name_files.iter().map(PathBuf::as_path)).collect(),
            set_aside,
            why_set_aside: set_aside.iter().map(|(path, why)| (path.as_path(), why)).collect(),
        }
    }
}

enum Fate {
    /// It gives samples, labels or class names.
    Used,
    /// Its content is used from another file, or under another name.
    Copy(Message),
    /// Hidden files and the like, which nobody would miss.
    Clutter(Message),
    /// A picture beside files of many samples.
    Picture(Message),
    /// Nothing suggests that it holds samples or labels.
    Stray(Message),
    /// The user would expect it to be used. That is an error finding.
    Lost(Message),
}

impl Account {
    pub fn settle(&mut self, inventories: &[Inventory], uses: FileUses) {
        for inventory in inventories {
            self.settle_inventory(inventory, &uses);
        }
        // A format may also have looked at files that were not listed, such as a pair's other half.
        let mut reported: FxHashSet<PathBuf> =
            self.findings.iter().map(|finding| finding.path.clone()).collect();
        for (path, why) in uses.set_aside {
            if let SetAside::Unusable(why) = why
                && reported.insert(path.clone())
            {
                self.pass_over(path, why);
                self.findings.push(Finding::unreadable(path, why.clone()));
            }
        }
    }

    fn settle_inventory(&mut self, inventory: &Inventory, uses: &FileUses) {
        let earlier_findings = self.findings.len();
        let mut strays = Vec::new();
        let mut pictures = 0usize;
        let mut has_data = false;
        for file in &inventory.files {
            let (path, fate) = match file {
                FoundFile::Zip(damage) => {
                    self.findings.extend(damage.iter().cloned());
                    continue;
                }
                FoundFile::Data(format, source) => (&source.path, fate_of_data(&source.path, *format, uses)),
                FoundFile::Foreign(source, _) if uses.used.contains(source.path.as_path()) => continue,
                FoundFile::Foreign(source, why) => {
                    (&source.path, fate_of_foreign(&source.path, why, inventory))
                }
                FoundFile::Skipped(path, skip) => (path, fate_of_skipped(path, skip, inventory)),
            };
            has_data |= matches!(file, FoundFile::Data(..)) || matches!(fate, Fate::Copy(_));
            match &fate {
                Fate::Used => continue,
                Fate::Copy(_) | Fate::Clutter(_) => {}
                Fate::Picture(_) => pictures += 1,
                Fate::Stray(why) => strays.push((path, why.clone())),
                Fate::Lost(why) => self.findings.push(Finding::unreadable(path, why.clone())),
            }
            let (Fate::Copy(why)
            | Fate::Clutter(why)
            | Fate::Picture(why)
            | Fate::Stray(why)
            | Fate::Lost(why)) = &fate
            else {
                continue;
            };
            self.pass_over(path, why);
        }

        if pictures > 0 {
            self.notes.push(msg!(
                "{0}: {1} image files beside the data were passed over. Open their own folder to see them.",
                &inventory.root,
                pictures
            ));
        }
        // Strays are explained only if there is nothing else to say about the path.
        if !has_data && self.findings.len() == earlier_findings {
            self.findings
                .push(Finding::unreadable(&inventory.root, msg!("It holds no data that Glyphscope reads.")));
            let explained = strays.into_iter().take(EXPLAINED_STRAYS);
            self.findings.extend(explained.map(|(path, why)| Finding::unreadable(path, why)));
        }
    }

    /// Neighbours that are passed over for one reason share a row, which names their folder.
    fn pass_over(&mut self, path: &Path, reason: &Message) {
        if let Some(last) = self.passed_over.last_mut()
            && last.reason == *reason
            && let Some(folder) = path.parent()
            && (if last.count == 1 { last.path.parent() } else { Some(last.path.as_path()) }) == Some(folder)
        {
            *last = PassedOver { path: folder.to_owned(), reason: reason.clone(), count: last.count + 1 };
            return;
        }
        self.passed_over.push(PassedOver { path: path.to_owned(), reason: reason.clone(), count: 1 });
    }
}

fn fate_of_data(path: &Path, format: &dyn format::Format, uses: &FileUses) -> Fate {
    if uses.used.contains(path) {
        return Fate::Used;
    }
    match uses.why_set_aside.get(path) {
        Some(SetAside::CopyOf(original)) => Fate::Copy(msg!("It is a copy of {0}.", original)),
        Some(SetAside::Stray(why)) => Fate::Stray(why.clone()),
        Some(SetAside::Unusable(why) | SetAside::UnusedSamples(why) | SetAside::UnusedLabels(why)) => {
            Fate::Lost(why.clone())
        }
        None if format::is_picture_format(format) => {
            Fate::Picture(msg!("It is a picture beside other data."))
        }
        None => Fate::Stray(msg!("No file of images takes its labels from it.")),
    }
}

fn fate_of_foreign(path: &Path, why: &Message, inventory: &Inventory) -> Fate {
    if path == inventory.root || format::is_named_like_data(&plain_name(path)) {
        Fate::Lost(why.clone())
    } else {
        Fate::Stray(why.clone())
    }
}

fn fate_of_skipped(path: &Path, skip: &Skip, inventory: &Inventory) -> Fate {
    match skip {
        Skip::Clutter => Fate::Clutter(msg!("It is hidden, or an unfinished export.")),
        Skip::Loop => Fate::Clutter(msg!("It is a link to a folder above it.")),
        Skip::Repeat => Fate::Copy(msg!("It is open already.")),
        Skip::NotAFile(why) if format::is_named_like_picture(&plain_name(path)) => Fate::Lost(why.clone()),
        Skip::NotAFile(why) => fate_of_foreign(path, why, inventory),
        Skip::Unreadable(why) => Fate::Lost(why.clone()),
    }
}

fn plain_name(path: &Path) -> String {
    file_name::without_compression(&path.file_name().unwrap_or_default().to_string_lossy()).to_lowercase()
}
