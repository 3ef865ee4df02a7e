//! What views and panels ask for. They change nothing but their own state; one place applies each action.

use std::path::PathBuf;

use egui::Modifiers;

use super::command::Command;
use super::language::Language;
use super::path_purpose::PathPurpose;
use super::settings::Appearance;
use crate::dataset::{Dataset, Mark, Sort, Term};
use crate::export::Target;
use crate::format::ReadingOptions;
use crate::model::{Label, Message, PartId, SampleId};

/// Names a view. Only those that other parts of the window link to need a constant here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewId(pub &'static str);

impl ViewId {
    pub const SAMPLES: Self = Self("samples");
    pub const HEALTH: Self = Self("health");
}

/// How a click or a key changes a selection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    /// Selects this alone.
    Only,
    /// Adds this to the selection, or takes it out.
    Toggle,
    /// Selects everything from the last plain pick to this.
    Range,
    /// Moves there, and leaves the selection as it is.
    MoveOnly,
}

impl Pick {
    /// What a click means with the keys that are held down.
    pub fn of_click(ui: &egui::Ui) -> Self {
        match ui.input(|input| input.modifiers) {
            Modifiers { shift: true, .. } => Self::Range,
            Modifiers { command: true, .. } => Self::Toggle,
            _ => Self::Only,
        }
    }
}

pub enum Action {
    Command(Command),
    Open(Vec<PathBuf>),
    /// Reads the open data with these options, today and when it is opened again.
    ReadWith(ReadingOptions),
    AskForPath(PathPurpose),
    /// Copies `text`, and shows `confirmation` in the status bar.
    CopyText {
        text: String,
        confirmation: Message,
    },
    /// Opens the export dialog for one part, in the format that it came in.
    Repair(PartId, Target),
    Set(Setting),
    Data(DataAction),
}

pub enum Setting {
    TileSize(f32),
    /// `None` is file order.
    Sort(Option<Sort>),
    Appearance(Appearance),
    Language(Language),
}

/// Actions on the open dataset.
pub enum DataAction {
    Show(ViewId),
    AddTerms(Vec<Term>),
    RemoveTerms(Vec<Term>),
    /// Makes these the only classes in the filter.
    SetClasses(Vec<Label>),
    /// Makes this the only file, writer or split in the filter.
    SetOrigin(Term),
    /// Replaces the filter, and shows its samples.
    SetFilter(Vec<Term>),
    PickRow(usize, Pick),
    SelectAllRows,
    SelectNoRows,
    /// Moves to a sample, if the filter shows it.
    GoTo(SampleId),
    /// Shows a sample among those that the terms keep.
    Reveal(SampleId, Vec<Term>),
    /// Marks what the view in front has chosen. `None` takes its marks away.
    Mark(Option<Mark>),
    /// Takes away the saved marks that have found no sample.
    ForgetUnmatchedMarks,
    Check,
    Rank,
    DismissNotice(usize),
}

impl DataAction {
    /// Shows an entry among its neighbours.
    pub fn reveal_in_file(dataset: &Dataset, id: SampleId) -> Self {
        Self::Reveal(id, vec![Term::part(dataset.part_of(id).path())])
    }

    /// Shows a sample among those of its class; a line of text, among those with its first character.
    pub fn reveal_in_class(dataset: &Dataset, id: SampleId) -> Self {
        Self::Reveal(id, dataset.label(id).classes().take(1).map(Term::class).collect())
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<DataAction> for Action {
    fn from(action: DataAction) -> Self {
        Self::Data(action)
    }
}

impl From<Setting> for Action {
    fn from(setting: Setting) -> Self {
        Self::Set(setting)
    }
}
