//! The commands that concern only the open dataset. They act on what the view in front has chosen.

use egui::Context;

use super::contents::Workspace;
use crate::dataset::{Filter, Mark, Term};
use crate::gui::action::{DataAction, Pick};
use crate::gui::command::Command;
use crate::gui::view::Handling;
use crate::model::SampleId;

impl Workspace {
    pub fn allows(&self, command: Command) -> bool {
        use Command::{Keep, Reject, Relabel, ShowClass, ShowInFile, Unmark};
        let (dataset, marking) = (self.session.dataset(), &self.session.marking);
        match command {
            Command::Back => self.browse.can_go_back(),
            Command::Forward => self.browse.can_go_forward(),
            Command::Undo => marking.can_undo(),
            Command::Redo => marking.can_redo(),
            Reject | Relabel | Keep | Unmark | ShowInFile | ShowClass => self.current().is_some(),
            Command::SelectAll | Command::SelectNone => {
                !self.session.is_empty() && self.views.front().can_select()
            }
            Command::TakeSuggestion => self.views.front().suggestion().is_some(),
            Command::SavePng => self.current().is_some_and(|id| dataset.entry(id).has_pixels()),
            Command::SaveReview => !dataset.marks().is_empty(),
            Command::LoadReview => marking.is_loaded(),
            Command::Reopen | Command::Close | Command::Reading | Command::PickClassNames => true,
            _ => !self.session.is_empty(),
        }
    }

    /// Lets the view in front give a command a meaning of its own.
    pub fn offer_to_view(&mut self, command: Command, pick: Pick) -> Handling {
        self.views.front_mut().handle(command, pick, &self.browse)
    }

    /// Carries out a command in its usual meaning.
    pub fn run(&mut self, ctx: &Context, command: Command) {
        match command {
            Command::Search => self.filter_box.focus(ctx),
            Command::ClearFilter if self.filter_box.has_text() => self.filter_box.clear_text(),
            Command::ClearFilter => self.browse.set_filter(Filter::default()),
            Command::Back => self.browse.go_back(),
            Command::Forward => self.browse.go_forward(),
            Command::Undo => {
                let changed = self.session.undo();
                self.show_undone(ctx, changed);
            }
            Command::Redo => {
                let changed = self.session.redo();
                self.show_undone(ctx, changed);
            }
            _ => {
                if let Some(action) = self.action_for(command) {
                    self.apply(ctx, action);
                }
            }
        }
    }

    fn action_for(&self, command: Command) -> Option<DataAction> {
        let dataset = self.session.dataset();
        Some(match command {
            Command::ShowInFile | Command::Enlarge => DataAction::reveal_in_file(dataset, self.current()?),
            Command::ShowClass => DataAction::reveal_in_class(dataset, self.current()?),
            Command::PreviousFile => DataAction::SetOrigin(self.neighbouring_part(-1)?),
            Command::NextFile => DataAction::SetOrigin(self.neighbouring_part(1)?),
            Command::Reject => DataAction::Mark(Some(Mark::Reject)),
            Command::Keep => DataAction::Mark(Some(Mark::Keep)),
            Command::Unmark => DataAction::Mark(None),
            Command::TakeSuggestion => {
                DataAction::Mark(Some(Mark::Relabel(self.views.front().suggestion()?)))
            }
            _ => return None,
        })
    }

    fn show_undone(&mut self, ctx: &Context, changed: Option<SampleId>) {
        if let Some(id) = changed
            && let Some(action) = self.views.front_mut().after_undo(id, &self.browse)
        {
            self.apply(ctx, action);
        }
    }

    /// The part that is `step` places after the one in the filter. With none there, the cursor's.
    fn neighbouring_part(&self, step: isize) -> Option<Term> {
        let dataset = self.session.dataset();
        let parts = dataset.parts();
        let mut filtered_paths = self.browse.filter().terms.iter().filter_map(Term::as_part);
        let filtered = filtered_paths.find_map(|path| parts.iter().position(|part| part.path() == path));
        let position = match filtered {
            Some(position) => position.saturating_add_signed(step).min(parts.len() - 1),
            None => self.browse.cursor().map_or(0, |id| dataset.part_id(id).index()),
        };
        Some(Term::part(parts.get(position)?.path()))
    }
}
