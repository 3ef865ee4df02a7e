//! What the window needs to know of a view.

use egui::Ui;

use super::action::{Action, DataAction, Pick, ViewId};
use super::command::Command;
use super::scene::Scene;
use super::state::{Browse, Session};
use crate::dataset::{Mark, Term};
use crate::model::{Label, SampleId, SampleSet};

/// One way of looking at the open dataset. Its tab, shortcut and menu entry come from its line in the
/// list of views. Only the first four methods are needed.
pub trait View {
    fn id(&self) -> ViewId;

    fn title(&self) -> String;

    /// Draws the middle of the window.
    fn ui(&mut self, ui: &mut Ui, scene: &mut Scene);

    /// Draws the panel on the right.
    fn details(&mut self, ui: &mut Ui, scene: &mut Scene);

    /// Whether it has anything to say about this dataset. If not, it has no tab.
    fn applies(&self, _session: &Session) -> bool {
        true
    }

    /// A count of errors for its tab.
    fn badge(&self, _session: &Session) -> usize {
        0
    }

    /// Whether it shows what the filter keeps. If not, adding to the filter brings the samples forward.
    fn follows_filter(&self) -> bool {
        false
    }

    /// The sample that commands act on while it is in front.
    fn current(&self, _browse: &Browse) -> Option<SampleId> {
        None
    }

    /// What is selected, if it shows a selection. Marks go on all of it, if it holds the current sample.
    fn selection<'a>(&'a self, _browse: &'a Browse) -> Option<&'a SampleSet> {
        None
    }

    /// Whether Select all and Select none mean something in it.
    fn can_select(&self) -> bool {
        false
    }

    /// Whether Keep confirms a new label here. If not, Keep takes the place of any mark.
    fn keeps_new_labels(&self) -> bool {
        false
    }

    /// The label that it proposes for the current sample.
    fn suggestion(&self) -> Option<Label> {
        None
    }

    /// Is offered every command while it is in front. `pick` says how a movement selects.
    fn handle(&mut self, _command: Command, _pick: Pick, _browse: &Browse) -> Handling {
        Handling::Unhandled
    }

    /// Its current sample or selection has been given `mark`.
    fn after_mark(&mut self, _mark: Option<&Mark>, _browse: &Browse) {}

    /// Undo or Redo has changed a sample's mark, and the user should see which.
    fn after_undo(&mut self, _id: SampleId, _browse: &Browse) -> Option<DataAction> {
        None
    }

    /// Terms have been added to the filter. Every view is told, in front or not.
    fn after_terms_added(&mut self, _terms: &[Term]) {}
}

/// What a view made of a command.
pub enum Handling {
    /// The command has its usual meaning.
    Unhandled,
    Done,
    /// In this view, the command means this action.
    Means(Action),
}

impl Handling {
    pub fn means(action: impl Into<Action>) -> Self {
        Self::Means(action.into())
    }
}
