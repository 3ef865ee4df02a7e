//! A part that has been opened and not yet scanned.

use std::path::PathBuf;
use std::sync::Arc;

use super::label_choices::LabelChoices;
use super::reader::Reader;
use super::scan::{Scan, ScanBatch};
use crate::model::{Decision, Message, PartColumn, Result, Split, Topic, msg};
use crate::source::Source;
use crate::system::Progress;

/// Class names, indexed by class number. An empty name is none.
pub type ClassNames = Arc<[String]>;

/// What names and headers tell about a part, and the reader for its records.
pub struct PartPlan {
    /// The format's name in reports.
    pub format: &'static str,
    pub reader: Box<dyn Reader>,
    /// The file, or the folder of images.
    pub path: PathBuf,
    /// The last name of `path`, also where that was given as `.`.
    pub name: String,
    /// A second file that holds the labels.
    pub label_file: Option<Arc<Source>>,
    /// Any more files that give labels or columns, such as a text file for each image.
    pub side_files: Vec<Arc<Source>>,
    /// Where else its labels could come from.
    pub label_choices: Option<Arc<LabelChoices>>,
    pub split: Option<Split>,
    /// Facts about its samples, such as the writer. The scan may add more.
    pub columns: Vec<PartColumn>,
    /// Where to look for a class-name file; `None` for a format whose classes need no names.
    pub names_folder: Option<NamesFolder>,
    pub class_names: Option<ClassNames>,
    /// Where its class names come from, if that is a class-name file.
    pub names_file: Option<NamesFile>,
    /// Where its labels and the like come from. The scan may add more.
    pub decisions: Vec<Decision>,
    /// Whether the format promises dark ink on white paper.
    pub has_white_paper: bool,
}

pub struct NamesFile {
    pub path: PathBuf,
    /// Whether its names have no numbers, so that a title would shift them all.
    pub is_plain_list: bool,
}

/// The folder where a part's class-name file would lie, and what tells whose it is.
#[derive(Clone)]
pub struct NamesFolder {
    pub path: PathBuf,
    /// The words that tell the part's set from others in that folder, such as `emnist` and `letters`.
    pub set: Vec<String>,
    /// Whether files of another set lie in that folder too, opened or not.
    pub is_shared: bool,
}

impl NamesFolder {
    pub fn new(path: PathBuf) -> Self {
        Self { path, set: Vec::new(), is_shared: false }
    }
}

impl PartPlan {
    /// A part that is named after the reader's first file.
    pub fn new(format: &'static str, reader: impl Reader + 'static) -> Self {
        let file = reader.files()[0].clone();
        let names = file.names();
        let name_with_split = names.iter().find(|name| Split::from_name(name).is_some());
        let split_decision = name_with_split
            .map(|name| Decision { topic: Topic::Split, origin: msg!("the name “{0}”", name) });
        Self {
            format,
            reader: Box::new(reader),
            path: file.path.clone(),
            name: file.name(),
            label_file: None,
            side_files: Vec::new(),
            label_choices: None,
            split: Split::from_names(&names),
            columns: Vec::new(),
            names_folder: Some(NamesFolder::new(file.folder().to_owned())),
            class_names: None,
            names_file: None,
            decisions: split_decision.into_iter().collect(),
            has_white_paper: false,
        }
    }

    /// Says where one thing about the part comes from, in place of anything said before.
    pub fn decide(&mut self, topic: Topic, origin: Message) {
        self.decisions.push(Decision { topic, origin });
    }

    /// The files that hold its records, and then those that hold its labels.
    pub fn files(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.reader.files().iter().chain(&self.label_file).chain(&self.side_files)
    }

    /// How many bytes its records take where they are stored. A scan reports its progress in these.
    pub fn stored_size(&self) -> u64 {
        self.reader.files().iter().map(|file| file.stored_size()).fold(0, u64::saturating_add)
    }

    /// Delivers every record and all damage, in one batch or more. Fails only when it is cancelled.
    pub fn scan(&self, progress: &Progress, deliver: &mut dyn FnMut(ScanBatch)) -> Result<()> {
        let mut scan = Scan::new(&self.path, progress, deliver);
        let outcome = self.reader.scan(&mut scan);
        scan.finish(outcome, self.stored_size())
    }
}
