//! What views ask for. They change nothing themselves; one place applies each action.

use std::path::PathBuf;
use std::sync::Arc;

use super::command::Command;
use super::language::Language;
use super::settings::Appearance;
use crate::dataset::{Dataset, Mark, Sort, Term};
use crate::export::Target;
use crate::image::Image;
use crate::label::Label;
use crate::sample::SampleId;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Samples,
    Charset,
    Health,
    Review,
}

/// How a click or a key changes a selection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    Only,
    Toggle,
    Range,
    /// Moves there, and leaves the selection as it is.
    Point,
}

impl Pick {
    pub fn from_keys(ui: &egui::Ui) -> Self {
        match ui.input(|input| input.modifiers) {
            modifiers if modifiers.shift => Self::Range,
            modifiers if modifiers.command => Self::Toggle,
            _ => Self::Only,
        }
    }
}

/// What a path is wanted for.
#[derive(Clone)]
pub enum Errand {
    OpenFiles,
    OpenFolder,
    ClassNames,
    LoadReview,
    SaveReview,
    SaveReport,
    /// With the name to propose.
    SaveImage(Arc<Image>, String),
    ExportFolder,
    LabelMap,
}

pub enum Action {
    Command(Command),
    Open(Vec<PathBuf>),
    Ask(Errand),
    Answer(Errand, Vec<PathBuf>),
    Set(Setting),
    /// Opens the export dialog for one part, in the format that it came in.
    Repair(usize, Target),
    Work(Work),
}

pub enum Setting {
    TileSize(f32),
    Sort(Sort),
    Appearance(Appearance),
    Language(Language),
}

/// Actions on the open dataset.
pub enum Work {
    Show(Tab),
    AddTerms(Vec<Term>),
    RemoveTerms(Vec<Term>),
    /// Makes these the only classes in the filter.
    SetClasses(Vec<Label>),
    /// Makes these the only files, writers and splits in the filter.
    SetPlaces(Vec<Term>),
    SetFilter(Vec<Term>),
    /// A row of the grid.
    PickRow(usize, Pick),
    /// Shows a sample among those that the terms keep.
    Reveal(SampleId, Vec<Term>),
    Mark(Option<Mark>),
    Check,
    Rank,
    Dismiss(usize),
}

impl Work {
    /// Shows an entry among its neighbours.
    pub fn reveal_in_file(dataset: &Dataset, id: SampleId) -> Self {
        Self::Reveal(id, vec![Term::Part(dataset.part(id).path().to_owned())])
    }

    /// Shows a sample among those of its class; a line of text, among those with its first character.
    pub fn reveal_in_class(dataset: &Dataset, id: SampleId) -> Self {
        Self::Reveal(id, dataset.label(id).members().take(1).map(Term::Class).collect())
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<Work> for Action {
    fn from(work: Work) -> Self {
        Self::Work(work)
    }
}

impl From<Setting> for Action {
    fn from(setting: Setting) -> Self {
        Self::Set(setting)
    }
}
