//! Decides which label file belongs to which image file, and says so where it cannot.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::names::{Name, Role};
use super::{Array, Arrays, known_sets};
use crate::finding::{Finding, FindingKind};
use crate::format::{ClassNames, Identity, Plan, identify};
use crate::message::{msg, some_of};
use crate::source::{Input, Listing, Source};
use crate::split::Split;

/// How much of two image files must agree for them to be copies. Label files are compared whole.
const COMPARED_PIXELS: usize = 64 << 10;
const COMPARED_LABELS: usize = 4 << 20;

struct File {
    source: Arc<Source>,
    array: Array,
    name: Name,
    role: Role,
    start: Vec<u8>,
    /// Whether the user opened it, and it was not just found beside one that they did.
    opened: bool,
}

impl File {
    fn read(format: &Arrays, source: Arc<Source>, opened: bool) -> Option<Self> {
        let mut input = Input::new(&source);
        let (array, name) = ((format.header)(&mut input)?, Name::parse(&source.name()));
        let role = match array.dimensions.len() {
            1 => Role::Labels,
            2 if name.role == Some(Role::Labels) || name.role.is_none() && array.has_writers() => {
                Role::Labels
            }
            _ => Role::Images,
        };
        let in_npz = source.folder().extension().is_some_and(|suffix| suffix == "npz");
        let is_data = format.is_always_data || name.role.is_some() || in_npz || opened && source.was_named();
        let start =
            input.bytes(0, if role == Role::Labels { COMPARED_LABELS } else { COMPARED_PIXELS }).to_vec();
        is_data.then_some(Self { source, array, name, role, start, opened })
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        self.role == other.role
            && (self.start.starts_with(&other.start) || other.start.starts_with(&self.start))
    }

    /// What keeps two downloads of the same names apart.
    fn spelling(&self) -> (u32, bool) {
        (self.name.copy, self.source.is_packed())
    }
}

/// The folder a file counts as lying in. Kaggle wraps each file in a folder named like it.
fn home(source: &Source) -> &Path {
    let folder = source.folder();
    let (inner, outer) =
        (Name::parse(&source.name()), Name::parse(&folder.file_name().unwrap_or_default().to_string_lossy()));
    let wraps = outer.role.is_some()
        && (&inner.set, inner.split, inner.role) == (&outer.set, outer.split, outer.role);
    folder.parent().filter(|_| wraps).unwrap_or(folder)
}

pub fn arrange(
    format: &'static Arrays,
    opened: &[Arc<Source>],
    listing: &Listing,
    findings: &mut Vec<Finding>,
) -> Vec<Plan> {
    let mut sets: BTreeMap<(PathBuf, Vec<String>), Vec<File>> = BTreeMap::new();
    for file in opened.iter().filter_map(|source| File::read(format, source.clone(), true)) {
        sets.entry((home(&file.source).to_owned(), file.name.set.clone())).or_default().push(file);
    }
    let mut plans = Vec::new();
    for ((home, set), mut files) in sets {
        // Where a whole folder was opened, what lies beside a file is already known.
        if files.iter().any(|file| file.source.was_named() || file.source.folder() != home) {
            files.extend(files_beside(format, &files, listing, findings));
        }
        let files = without_copies(files);
        let pairs = pair(&files, findings);
        let has_namesakes =
            pairs.len() > pairs.iter().map(|(images, _)| images.name.split).collect::<FxHashSet<_>>().len();
        let of_other_set =
            |name: &str| (format.is_named)(&name.to_lowercase()) && Name::parse(name).set != set;
        let shares_home = has_namesakes || !listing.files_in(&home, of_other_set).is_empty();
        for &(images, labels) in pairs
            .iter()
            .filter(|(images, labels)| images.opened || labels.is_some_and(|labels| labels.opened))
        {
            let mut plan = Plan::new(format, images.source.clone());
            plan.label_source = labels.map(|labels| labels.source.clone());
            plan.class_names = known_sets::by_set_name(&set).or_else(|| known_names(labels?, &files));
            (plan.home, plan.set, plan.shares_home) = (home.clone(), set.clone(), shares_home);
            plans.push(plan);
        }
    }
    plans
}

/// The other files of the set that `opened` belong to. A partner that is no data is reported.
fn files_beside(
    format: &Arrays,
    opened: &[File],
    listing: &Listing,
    findings: &mut Vec<Finding>,
) -> Vec<File> {
    let mut files = Vec::new();
    let is_of_set = |name: &str| Name::parse(name).set == opened[0].name.set;
    let folder = home(&opened[0].source);
    for source in listing.files_in(folder, is_of_set).into_iter().filter(|source| home(source) == folder) {
        let is_known = opened.iter().any(|file| file.source.path == source.path)
            || findings.iter().any(|finding| finding.path == source.path);
        let is_partner = (format.is_named)(&source.plain_name())
            && opened.iter().any(|file| file.name.split == Split::from_name(&source.name()));
        match (!is_known).then(|| identify(&source)) {
            Some(Identity::Data(_, unpacked)) => files.extend(File::read(format, unpacked, false)),
            Some(Identity::Foreign(why)) if is_partner => {
                findings.push(Finding::unreadable(&source.path, why))
            }
            _ => {}
        }
    }
    files
}

/// Keeps one of each group of copies: a whole one if there is one, and else the cheapest to read.
fn without_copies(mut files: Vec<File>) -> Vec<File> {
    files.sort_by_cached_key(|file| {
        let is_cut_short = file.source.size_hint().is_some() && !file.array.has_declared_size(&file.source);
        (
            !file.opened,
            is_cut_short,
            std::cmp::Reverse(file.start.len()),
            file.source.is_packed(),
            file.name.copy,
        )
    });
    let mut kept: Vec<File> = Vec::new();
    for file in files {
        if !kept.iter().any(|other| other.name.split == file.name.split && other.is_copy_of(&file)) {
            kept.push(file);
        }
    }
    kept
}

/// Each image file of one set with its labels.
fn pair<'a>(files: &'a [File], findings: &mut Vec<Finding>) -> Vec<(&'a File, Option<&'a File>)> {
    let of = |role, like: &'a File| {
        files.iter().filter(move |file| file.role == role && file.name.split == like.name.split)
    };
    let mut pairs = Vec::new();
    for images in files.iter().filter(|file| file.role == Role::Images) {
        let (rivals, mut labels): (Vec<_>, Vec<_>) =
            (of(Role::Images, images).collect(), of(Role::Labels, images).collect());
        // QMNIST ships its classes twice: alone, and with writers.
        let classes = |file: &File| -> Vec<f64> {
            let values =
                file.array.element.values(file.start.get(file.array.start as usize..).unwrap_or_default());
            values.step_by(file.array.columns().max(1) as usize).take(10_000).collect()
        };
        if let Some(&full) = labels.iter().find(|file| file.array.has_writers()) {
            labels.retain(|file| file.array.has_writers() || classes(file) != classes(full));
        }
        let tests: [fn(&File, &File) -> bool; 4] = [
            |_, _| true,
            |a, b| a.array.count() == b.array.count(),
            |a, b| a.array.count() == b.array.count() && a.name.copy == b.name.copy,
            |a, b| a.array.count() == b.array.count() && a.spelling() == b.spelling(),
        ];
        // Spelling decides only between complete pairs: ` (1)` on one file proves nothing.
        let tests = &tests[..if rivals.len() == labels.len() { 4 } else { 2 }];
        let chosen = tests.iter().find_map(|alike| {
            let only = |files: &[&'a File]| {
                let mut matching = files.iter().copied().filter(|file| alike(images, file));
                matching.next().filter(|_| matching.next().is_none())
            };
            only(&rivals).and(only(&labels))
        });
        if chosen.is_none() && !labels.is_empty() && (images.opened || labels.iter().any(|file| file.opened))
        {
            let candidates = some_of(labels.iter().map(|file| file.source.name()));
            let message = msg!(
                "It is not clear which labels belong to it ({0}), so it has none. Put each set in its own folder.",
                candidates
            );
            findings.push(Finding::new(FindingKind::BadLabel, &images.source.path, message));
        }
        pairs.push((images, chosen));
    }
    for labels in files.iter().filter(|file| file.opened && file.role == Role::Labels) {
        if of(Role::Images, labels).next().is_none() {
            let message = msg!(
                "It holds {0} labels, but no image file of the same name lies beside it.",
                labels.array.count()
            );
            findings.push(Finding::unreadable(&labels.source.path, message));
        }
    }
    pairs
}

/// Names found for one split hold for its whole set, unless the folder mixes sets of one name.
fn known_names(labels: &File, files: &[File]) -> Option<ClassNames> {
    let label_files = || files.iter().filter(|file| file.role == Role::Labels);
    let is_alone =
        |file: &File| label_files().filter(|other| other.name.split == file.name.split).count() == 1;
    let of_other_splits = || {
        label_files()
            .filter(|file| is_alone(file) && is_alone(labels))
            .find_map(|file| known_sets::by_label_file(&file.start))
    };
    known_sets::by_label_file(&labels.start).or_else(of_other_splits)
}
