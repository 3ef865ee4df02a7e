//! What becomes of one listed file.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::name_hints::NameHints;
use crate::format::export_layout::{LABELS_FILE, MANIFEST, SUMMARY_FILE};
use crate::format::{self, Foreign, Holds, PartPlan, ReadingOptions, SetAside};
use crate::model::{Message, Split, msg};
use crate::source::{Skip, Source};

/// A file of no known kind seems to hold samples if it is this large.
const LARGE_FILE_BYTES: u64 = 1 << 20;

/// What a file that is not used means to the user.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fate {
    /// Its content is used from another file, or under another name.
    Copy,
    /// Hidden files and the like, which nobody would miss.
    Clutter,
    /// Nothing suggests that it holds samples or labels.
    Stray,
    /// A picture away from any that are samples. A few are plots, and many are an `unused` finding.
    Picture,
    /// It may hold labels. That is an `unused` finding if some part has none.
    PossibleLabels,
    /// An `unused` finding.
    UnusedSamples,
    /// An `unused` finding, which stops an export of unlabelled samples.
    UnusedLabels,
    /// It should have been data, and is damaged or a failed download. That is an `unreadable` finding.
    Lost,
}

/// What the formats and the search for class names made of the files.
pub struct FileUses<'a> {
    /// The files that give samples, labels or class names.
    used: FxHashSet<&'a Path>,
    pub set_aside: &'a [(PathBuf, SetAside)],
    why_set_aside: FxHashMap<&'a Path, &'a SetAside>,
    /// The folders whose pictures are samples.
    picture_folders: FxHashSet<&'a Path>,
    /// The folders that hold those.
    above_pictures: FxHashSet<&'a Path>,
    has_parts: bool,
    /// Whether the user has said where the labels are.
    are_labels_chosen: bool,
    /// The class-name file that the user gave, perhaps by another path than the one that is listed.
    chosen_names: Option<PathBuf>,
}

impl<'a> FileUses<'a> {
    pub fn new(
        plans: &'a [PartPlan],
        name_files: &'a [PathBuf],
        set_aside: &'a [(PathBuf, SetAside)],
        options: &ReadingOptions,
    ) -> Self {
        let of_parts = plans.iter().flat_map(PartPlan::files).map(|file| file.path.as_path());
        let first_files = plans.iter().filter_map(|plan| plan.files().next());
        let pictures = first_files.filter(|file| format::is_named_like_picture(&file.plain_name()));
        let picture_folders: FxHashSet<&Path> = pictures.map(|file| file.folder()).collect();
        Self {
            used: of_parts.chain(name_files.iter().map(PathBuf::as_path)).collect(),
            set_aside,
            why_set_aside: set_aside.iter().map(|(path, why)| (path.as_path(), why)).collect(),
            above_pictures: picture_folders.iter().filter_map(|folder| folder.parent()).collect(),
            picture_folders,
            has_parts: !plans.is_empty(),
            are_labels_chosen: options.label_file.is_some() || options.label_pattern.is_some(),
            chosen_names: options.class_names.as_ref().and_then(|path| path.canonicalize().ok()),
        }
    }

    pub fn is_used(&self, path: &Path) -> bool {
        let is_chosen = |chosen: &PathBuf| {
            chosen.file_name() == path.file_name() && path.canonicalize().is_ok_and(|real| real == *chosen)
        };
        self.used.contains(path) || self.chosen_names.as_ref().is_some_and(is_chosen)
    }

    /// Whether a folder holds pictures that are samples, or stands where a class or a split of them would.
    fn is_place_for_samples(&self, folder: &Path) -> bool {
        let name_of = |folder: &Path| folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_beside_classes = folder.parent().is_some_and(|above| self.above_pictures.contains(above));
        let is_in_split = folder.ancestors().take(2).any(|it| Split::from_name(&name_of(it)).is_some());
        self.picture_folders.contains(folder)
            || (is_beside_classes || is_in_split && !self.picture_folders.is_empty())
                && !format::is_folder_for_illustrations(&name_of(folder))
    }

    /// The fate of a file that a format has left out, and the reason.
    pub fn given_by_format(&self, path: &Path) -> Option<(Fate, Message)> {
        Some(match self.why_set_aside.get(path)? {
            SetAside::CopyOf(original) => (Fate::Copy, msg!("It is a copy of {0}.", original)),
            SetAside::Stray(why) => (Fate::Stray, why.clone()),
            SetAside::Unusable(why) => (Fate::Lost, why.clone()),
            SetAside::UnusedSamples(why) => (Fate::UnusedSamples, why.clone()),
            SetAside::UnusedLabels(why) => (Fate::UnusedLabels, why.clone()),
        })
    }
}

/// For a file of a format that is read, which that format did not mention.
pub fn of_data(format: &dyn format::Format) -> (Fate, Message) {
    if format.is_one_picture() {
        (Fate::Picture, msg!("It is a picture beside other data. Open its own folder to see it."))
    } else {
        (Fate::Stray, msg!("No file of images takes its labels from it."))
    }
}

/// `exports` are the folders that hold a summary of one of our own exports.
pub fn of_foreign(
    file: &Source,
    foreign: &Foreign,
    uses: &FileUses,
    exports: &FxHashSet<&Path>,
) -> (Fate, Message) {
    let name = NameHints::of(&file.path);
    let is_expected = file.was_named() || format::is_named_like_any_data(&name.plain);
    let describes_export = exports.contains(file.folder())
        && [LABELS_FILE, MANIFEST, SUMMARY_FILE].contains(&name.plain.as_str());
    if !file.was_named()
        && (describes_export || name.is_paperwork())
        && !is_data_whatever_its_name(foreign, &name)
    {
        return (Fate::Stray, msg!("It describes the data or the work on it."));
    }
    if !file.was_named() && is_model_or_media(foreign, &name, uses) {
        return (Fate::Stray, msg!("It is named like a trained model, a program or a media file."));
    }
    let fate = match foreign.holds {
        Holds::Unreadable => Fate::Lost,
        Holds::FailedDownload | Holds::NoData | Holds::Unknown if is_expected => Fate::Lost,
        Holds::FailedDownload if is_missed_list(file, &name) => Fate::Lost,
        Holds::Unknown
            if name.has_split() || name.suggests_labels() || file.stored_size() >= LARGE_FILE_BYTES =>
        {
            let why = msg!(
                "It is in no format that Glyphscope reads. If it holds data, save that as NumPy arrays or as images."
            );
            return (unused(&name), why);
        }
        Holds::NoData if name.suggests_labels() && !name.plain.contains('.') => Fate::PossibleLabels,
        Holds::FailedDownload | Holds::NoData | Holds::Unknown => {
            // One reason for all, so that they share a row.
            return (Fate::Stray, msg!("Nothing suggests that it holds samples or labels."));
        }
        Holds::Samples => unused(&name),
        Holds::Picture if file.was_named() || uses.is_place_for_samples(file.folder()) => Fate::UnusedSamples,
        Holds::Picture => Fate::Picture,
        Holds::Arrays | Holds::Annotations | Holds::List if file.was_named() => Fate::UnusedLabels,
        Holds::Arrays if name.suggests_class_names() => Fate::PossibleLabels,
        Holds::Arrays => Fate::UnusedLabels,
        Holds::Annotations if !uses.picture_folders.is_empty() && !uses.are_labels_chosen => {
            Fate::UnusedLabels
        }
        Holds::Annotations | Holds::List => Fate::PossibleLabels,
    };
    (fate, foreign.why.clone())
}

/// A name never hides what should be data: `model_answers.tar` is an archive like any other.
fn is_model_or_media(foreign: &Foreign, name: &NameHints, uses: &FileUses) -> bool {
    let is_data = match foreign.holds {
        Holds::Samples | Holds::Unreadable | Holds::Picture | Holds::Annotations => true,
        Holds::List => !name.plain.ends_with(".json"),
        _ => format::is_named_like_any_data(&name.plain) && !name.may_be_model(),
    };
    !is_data && (name.is_model_or_media() || uses.has_parts && name.is_probable_model())
}

/// An empty `val.txt` is often meant. An empty `gt.txt` or `train.csv` is not, and nor is a web page.
fn is_missed_list(file: &Source, name: &NameHints) -> bool {
    let is_empty = file.stored_size() <= 2;
    let promises_rows = name.suggests_labels() || name.has_split() && name.plain.ends_with(".csv");
    format::is_named_like_list(&name.plain) && (!is_empty || promises_rows)
}

/// `notes.tar` is an archive, and `review.gnt` should be a GNT file. `lock.mdb` holds nothing.
fn is_data_whatever_its_name(foreign: &Foreign, name: &NameHints) -> bool {
    matches!(foreign.holds, Holds::Samples | Holds::Arrays)
        || format::is_named_like_any_data(&name.plain) && name.plain != "lock.mdb"
}

fn unused(name: &NameHints) -> Fate {
    if name.suggests_labels() { Fate::UnusedLabels } else { Fate::UnusedSamples }
}

/// `root` is the path that the user gave.
pub fn of_skipped(path: &Path, skip: &Skip, root: &Path, uses: &FileUses) -> (Fate, Message) {
    match skip {
        Skip::Clutter => (Fate::Clutter, msg!("It is hidden, or an unfinished export.")),
        Skip::Loop => (Fate::Clutter, msg!("It is a link to a folder above it.")),
        Skip::Repeat => (Fate::Copy, msg!("It is open already.")),
        Skip::NotAFile(why) => {
            let name = NameHints::of(path);
            // A broken link without a suffix may have led to a folder.
            let may_be_folder = !name.plain.contains('.') && !name.is_paperwork();
            let is_expected = path == root
                || may_be_folder
                    && (Split::from_name(&name.plain).is_some() || uses.is_place_for_samples(path))
                || format::is_named_like_any_data(&name.plain)
                || format::is_named_like_picture(&name.plain)
                || name.suggests_labels();
            (if is_expected { Fate::Lost } else { Fate::Stray }, why.clone())
        }
        Skip::SplitZip(why) => (Fate::UnusedSamples, why.clone()),
        Skip::Unreadable(why) => (Fate::Lost, why.clone()),
    }
}
