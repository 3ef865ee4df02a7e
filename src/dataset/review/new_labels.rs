//! The class that a stored new label stands for today.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::file::MarkLine;
use super::identity;
use super::version_1_folders::{folder_label, hashed_text, misread_path};
use crate::dataset::part::Part;
use crate::dataset::snapshot::Dataset;
use crate::model::Label;

/// A folder whose images all have one class.
struct ClassFolder<'a> {
    path: String,
    /// Its class as version 1 read it.
    then: Label,
    today: &'a Label,
}

pub struct NewLabels<'a> {
    dataset: &'a Dataset,
    numbered: FxHashMap<i64, &'a Label>,
    /// By the [text](hashed_text) of the class that they had. Made when it is first needed.
    folders: Option<FxHashMap<String, Vec<ClassFolder<'a>>>>,
}

impl<'a> NewLabels<'a> {
    pub fn new(dataset: &'a Dataset) -> Self {
        let numbered =
            dataset.labels().iter().filter_map(|label| Some((label.as_number()?, label))).collect();
        Self { dataset, numbered, folders: None }
    }

    /// The new label of a line whose samples are in `part`. `None` if it could be one of several classes.
    pub fn meant_by(&mut self, line: &MarkLine, part: &Part) -> Option<Label> {
        let text = line.label.as_deref().unwrap_or_default();
        let written =
            line.number.map_or_else(|| Label::from_text(text), |number| Label::named_number(number, text));
        if line.is_version_1() && identity::is_folder(self.dataset, part) {
            match self.classes_of_folders(&written, part).as_slice() {
                [] => {}
                [only] => return Some((*only).clone()),
                // `7` and `007` were one class, which was shown as 7.
                several => {
                    return several
                        .iter()
                        .find(|label| label.to_string() == text)
                        .map(|&label| label.clone());
                }
            }
        }
        if self.dataset.classes().id(&written).is_some() {
            return Some(written);
        }
        // Beside another set, the 3 of this one is `mnist/3`.
        if let Some(kept_apart) = line.number.and_then(|number| part.class_kept_apart(number)) {
            return Some(kept_apart);
        }
        // The number counts; the class may go by another name today. Classes may also have lost their
        // numbers, or gained them.
        let as_text = Label::from_text(text);
        let number =
            line.number.or_else(|| text.parse().ok().filter(|number: &i64| number.to_string() == text));
        Some(match number.and_then(|number| self.numbered.get(&number)) {
            Some(&label) => label.clone(),
            None if self.numbered.is_empty() && self.dataset.classes().id(&as_text).is_some() => as_text,
            None => written,
        })
    }

    /// Today's classes of the folders that had the class `written`. Of several folders, those count that
    /// had its name as well as its number, and then those nearest to `part`: beside `30/hsf_0`, the class
    /// `hsf_1` means `30/hsf_1`.
    fn classes_of_folders(&mut self, written: &Label, part: &Part) -> Vec<&'a Label> {
        let dataset = self.dataset;
        let folders = self.folders.get_or_insert_with(|| class_folders(dataset));
        let Some(folders) = folders.get(&hashed_text(written)) else { return Vec::new() };
        let path = identity::full_path(part);
        let rank = |folder: &ClassFolder| {
            let shared_parents =
                folder.path.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count();
            // The part itself is no nearer than the folders beside it.
            Reverse((folder.then == *written, shared_parents.min(path.split('/').count() - 1)))
        };
        let best = folders.iter().map(rank).min();
        let mut classes: Vec<_> =
            folders.iter().filter(|folder| Some(rank(folder)) == best).map(|folder| folder.today).collect();
        classes.sort();
        classes.dedup();
        classes
    }
}

fn class_folders(dataset: &Dataset) -> FxHashMap<String, Vec<ClassFolder<'_>>> {
    let mut folders: FxHashMap<String, Vec<ClassFolder>> = FxHashMap::default();
    for part in dataset.parts().iter().filter(|part| identity::is_folder(dataset, part)) {
        let mut labels = identity::samples_of(dataset, part).map(|id| dataset.stored_label(id));
        let Some(today) = labels.next() else { continue };
        if !today.is_class() || labels.any(|label| label != today) {
            continue;
        }
        let path = identity::full_path(part);
        for then in [folder_label(&path), folder_label(&misread_path(&path))] {
            folders.entry(hashed_text(&then)).or_default().push(ClassFolder {
                path: path.clone(),
                then,
                today,
            });
        }
    }
    folders
}
