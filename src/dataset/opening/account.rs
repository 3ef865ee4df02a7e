//! The one place that accounts for each listed file.
//!
//! Listing and identifying drop nothing, and formats only say which files they use. Here every other
//! file gets a [`Fate`] and is passed over with a reason, so none can vanish.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fate::{self, Fate, FileUses};
use super::grouping::{Group, group};
use super::inventory::{FoundFile, Inventory};
use super::name_hints::NameHints;
use crate::dataset::passed_over::PassedOver;
use crate::format::export_layout::SUMMARY_FILE;
use crate::format::{self, SetAside};
use crate::model::{Finding, FindingKind, Message, msg};

/// How many files are explained when a path holds no data at all.
const EXPLAINED_STRAYS: usize = 10;
/// More pictures than this beside other data are no plots.
const MOST_PLOTS: usize = 20;

/// What the user is told about the files.
#[derive(Default)]
pub struct Account {
    pub passed_over: Vec<PassedOver>,
    pub findings: Vec<Finding>,
    /// Those of `findings` that are about a likely source of labels.
    pub unused_labels: Vec<Finding>,
    /// Findings that count only if the scan shows that some part has no labels.
    pub possible_labels: Vec<Finding>,
    pub notes: Vec<Message>,
}

/// The files that are not used, by their fate and reason, in the order in which each was first met.
#[derive(Default)]
struct Leftovers<'a> {
    kinds: Vec<(Fate, Message, Vec<&'a Path>)>,
    positions: FxHashMap<(Fate, String), usize>,
}

impl<'a> Leftovers<'a> {
    fn add(&mut self, path: &'a Path, (fate, why): (Fate, Message)) {
        let position = *self.positions.entry((fate, why.to_string())).or_insert(self.kinds.len());
        if position == self.kinds.len() {
            self.kinds.push((fate, why, Vec::new()));
        }
        self.kinds[position].2.push(path);
    }

    fn count(&self, wanted: Fate) -> usize {
        self.kinds.iter().filter(|(fate, ..)| *fate == wanted).map(|(.., files)| files.len()).sum()
    }
}

impl Account {
    pub fn settle(&mut self, inventories: &[Inventory], uses: &FileUses) {
        let mut settled = FxHashSet::default();
        for inventory in inventories {
            let earlier_findings = self.findings.len();
            let leftovers = self.sort_files(inventory, uses);
            settled.extend(leftovers.kinds.iter().flat_map(|(.., files)| files).copied());
            self.report(&leftovers, &inventory.root);
            if self.findings.len() == earlier_findings && leftovers.count(Fate::Copy) == 0 {
                self.explain_if_empty(inventory, uses);
            }
        }
        // A format may also have looked at files that were not listed, such as a pair's other half.
        let mut neighbours = Leftovers::default();
        for (path, why) in uses.set_aside {
            if matches!(why, SetAside::Unusable(_) | SetAside::UnusedLabels(_) | SetAside::UnusedSamples(_))
                && !uses.is_used(path)
                && settled.insert(path)
                && let Some(fate) = uses.given_by_format(path)
            {
                neighbours.add(path, fate);
            }
        }
        self.report(&neighbours, Path::new(""));
    }

    fn sort_files<'a>(&mut self, inventory: &'a Inventory, uses: &FileUses) -> Leftovers<'a> {
        let exports = export_folders(inventory);
        let mut leftovers = Leftovers::default();
        for file in &inventory.files {
            match file {
                FoundFile::Zip(damage) => self.findings.extend(damage.iter().cloned()),
                FoundFile::Data(_, file) | FoundFile::Foreign(file, _) if uses.is_used(&file.path) => {}
                FoundFile::Data(format, file) => {
                    let fate = uses.given_by_format(&file.path).unwrap_or_else(|| fate::of_data(*format));
                    leftovers.add(&file.path, fate);
                }
                FoundFile::Foreign(file, foreign) => {
                    let fate = uses.given_by_format(&file.path);
                    leftovers.add(
                        &file.path,
                        fate.unwrap_or_else(|| fate::of_foreign(file, foreign, uses, &exports)),
                    );
                }
                FoundFile::Skipped(path, skip) => {
                    leftovers.add(path, fate::of_skipped(path, skip, &inventory.root, uses))
                }
            }
        }
        leftovers
    }

    fn report(&mut self, leftovers: &Leftovers, root: &Path) {
        let pictures = leftovers.count(Fate::Picture);
        if (1..=MOST_PLOTS).contains(&pictures) {
            self.notes.push(msg!(
                "{0}: {1} image files beside the data were passed over. Open their own folder to see them.",
                root,
                pictures
            ));
        }
        for (fate, why, files) in &leftovers.kinds {
            if *fate == Fate::Lost {
                files.iter().for_each(|file| self.report_lost(file, why));
            }
            for group in group(files) {
                let count = group.files.len();
                self.passed_over.push(PassedOver { path: group.path.to_owned(), reason: why.clone(), count });
                match fate {
                    Fate::Picture if pictures > MOST_PLOTS => self.findings.push(unused(&group, why)),
                    Fate::UnusedSamples => self.findings.push(unused(&group, why)),
                    Fate::UnusedLabels => {
                        self.findings.push(unused(&group, why));
                        self.unused_labels.push(unused(&group, why));
                    }
                    Fate::PossibleLabels => self.possible_labels.push(unused(&group, why)),
                    Fate::Copy | Fate::Clutter | Fate::Stray | Fate::Picture | Fate::Lost => {}
                }
            }
        }
    }

    fn report_lost(&mut self, path: &Path, why: &Message) {
        let (finding, name) = (Finding::unreadable(path, why.clone()), NameHints::of(path));
        let is_picture = format::is_named_like_picture(&name.plain);
        if name.suggests_labels() && !is_picture || format::is_named_like_list(&name.plain) {
            self.unused_labels.push(finding.clone());
        }
        self.findings.push(finding);
    }

    /// Strays are explained only if there is nothing else to say about the path.
    fn explain_if_empty(&mut self, inventory: &Inventory, uses: &FileUses) {
        let mut strays = Vec::new();
        for file in &inventory.files {
            match file {
                FoundFile::Data(..) => return,
                FoundFile::Foreign(file, _) if uses.is_used(&file.path) => return,
                FoundFile::Foreign(file, foreign) if strays.len() < EXPLAINED_STRAYS => {
                    strays.push(Finding::unreadable(&file.path, foreign.why.clone()));
                }
                _ => {}
            }
        }
        self.findings
            .push(Finding::unreadable(&inventory.root, msg!("It holds no data that Glyphscope reads.")));
        self.findings.extend(strays);
    }
}

/// The folders that hold one of our own exports.
fn export_folders(inventory: &Inventory) -> FxHashSet<&Path> {
    let mut folders = FxHashSet::default();
    for file in &inventory.files {
        if let FoundFile::Foreign(file, _) = file
            && file.path.ends_with(SUMMARY_FILE)
        {
            folders.insert(file.folder());
        }
    }
    folders
}

fn unused(group: &Group, why: &Message) -> Finding {
    let message = match group.files[..] {
        [first, _, ..] => msg!(
            "{0} files in it are not used. The first is {1}: {2}",
            group.files.len(),
            first.strip_prefix(group.path).unwrap_or(first),
            why.clone()
        ),
        _ => why.clone(),
    };
    Finding::new(FindingKind::Unused, group.path, message)
}
