//! Applies actions and commands to the open dataset.

use egui::Context;
use roaring::RoaringBitmap;

use super::Workspace;
use crate::dataset::{Change, Filter, Mark, Term};
use crate::gui::action::{Pick, Tab, Work};
use crate::gui::command::{Command, Group};
use crate::sample::SampleId;

impl Workspace {
    pub fn apply(&mut self, ctx: &Context, work: Work) {
        let terms = self.browse.filter.terms.clone();
        let except = |is_replaced: &dyn Fn(&Term) -> bool| {
            terms.iter().filter(|term| !is_replaced(term)).cloned().collect::<Vec<_>>()
        };
        match work {
            Work::Show(tab) => self.tab = tab,
            Work::AddTerms(added) => {
                self.views.charset.follow(&added);
                let known: rustc_hash::FxHashSet<_> = self.browse.filter.classes().collect();
                let is_new = |term: &Term| {
                    if let Term::Class(label) = term { !known.contains(label) } else { !terms.contains(term) }
                };
                self.set_terms([terms.clone(), added.into_iter().filter(is_new).collect()].concat());
                self.tab = if self.tab == Tab::Charset { Tab::Charset } else { Tab::Samples };
            }
            Work::RemoveTerms(removed) => self.set_terms(except(&|term| removed.contains(term))),
            Work::SetClasses(classes) => {
                // A run of clicks in the charset is one step back.
                let remember = self.browse.filter.classes().next().is_none();
                let terms = [
                    except(&|term| matches!(term, Term::Class(_))),
                    classes.into_iter().map(Term::Class).collect(),
                ]
                .concat();
                self.browse.set_filter(Filter { terms }, remember, &self.views.samples.grid);
            }
            Work::SetPlaces(places) => {
                self.set_terms([except(&is_place), places].concat());
                self.tab = if self.tab == Tab::Charset { Tab::Charset } else { Tab::Samples };
            }
            Work::SetFilter(terms) => {
                self.set_terms(terms);
                self.tab = Tab::Samples;
            }
            Work::PickRow(row, pick) => self.browse.pick(row, pick),
            Work::Reveal(id, terms) => {
                self.browse.reveal(id, Filter { terms }, &self.views.samples.grid);
                self.tab = Tab::Samples;
            }
            Work::Mark(mark) => self.mark(mark),
            Work::Check => self.session.start_check(ctx),
            Work::Rank => self.session.start_ranking(ctx),
            Work::Dismiss(index) => _ = self.session.notices.drain(index..=index),
        }
    }

    /// Carries out a command that concerns only the open dataset.
    pub fn run(&mut self, ctx: &Context, command: Command, shift: bool) {
        let (current, dataset) = (self.current(), self.session.dataset.clone());
        let grid = &mut self.views.samples.grid;
        let work = match command {
            Command::ShowSamples => Work::Show(Tab::Samples),
            Command::ShowCharset => Work::Show(Tab::Charset),
            Command::ShowHealth => Work::Show(Tab::Health),
            Command::ShowReview => Work::Show(Tab::Review),
            Command::Search => return self.views.search.focus(ctx),
            Command::ClearFilter if self.tab == Tab::Samples && self.views.samples.enlarged => {
                return self.views.samples.enlarged = false;
            }
            Command::ClearFilter if self.views.search.discard_text() => return,
            Command::ClearFilter => return self.set_terms(Vec::new()),
            Command::Back | Command::Forward => return self.browse.travel(command == Command::Back, grid),
            Command::ShowInFile if let Some(id) = current => Work::reveal_in_file(&dataset, id),
            Command::ShowClass if let Some(id) = current => Work::reveal_in_class(&dataset, id),
            Command::PreviousFile | Command::NextFile => {
                Work::SetPlaces(self.neighbouring_part(command == Command::NextFile).into_iter().collect())
            }
            Command::Enlarge if self.tab == Tab::Samples => return self.views.samples.enlarged ^= true,
            Command::Enlarge if self.tab == Tab::Charset => Work::Show(Tab::Samples),
            Command::Enlarge => return self.run(ctx, Command::ShowInFile, false),
            Command::SelectAll if self.tab == Tab::Charset => {
                Work::SetClasses(self.views.charset.all_shown())
            }
            Command::SelectNone if self.tab == Tab::Charset => Work::SetClasses(Vec::new()),
            Command::SelectAll => return self.browse.select_all(),
            Command::SelectNone => return self.browse.selection.clear(),
            Command::Reject => Work::Mark(Some(Mark::Reject)),
            Command::Keep => Work::Mark(Some(Mark::Keep)),
            Command::Unmark => Work::Mark(None),
            Command::TakeSuggestion
                if self.tab == Tab::Review
                    && let Some(suspect) = self.views.review.current(&self.session) =>
            {
                Work::Mark(Some(Mark::Relabel(dataset.labels()[suspect.suggestion as usize].clone())))
            }
            Command::Undo | Command::Redo => return self.undo(command == Command::Undo),
            _ if command.group() == Group::Move => {
                return self.step(ctx, command, if shift { Pick::Range } else { Pick::Only });
            }
            _ => return,
        };
        self.apply(ctx, work);
    }

    pub fn allows(&self, command: Command) -> bool {
        match command {
            Command::Back | Command::Forward => self.browse.can_travel(command == Command::Back),
            Command::Undo | Command::Redo => self.session.marking.can_travel(command == Command::Undo),
            Command::Reject | Command::Relabel | Command::Keep | Command::Unmark => self.current().is_some(),
            Command::TakeSuggestion => self.tab == Tab::Review && self.current().is_some(),
            Command::ShowInFile | Command::ShowClass => self.current().is_some(),
            Command::SavePng => self.current().is_some_and(|id| self.session.dataset.entry(id).has_pixels()),
            Command::SaveReview => !self.session.marks().is_empty(),
            Command::LoadReview => self.session.marking.is_loaded(),
            Command::Reopen | Command::Close | Command::PickClassNames => true,
            _ => self.session.dataset.len() > 0,
        }
    }

    /// The sample that the view is about.
    pub fn current(&self) -> Option<SampleId> {
        match self.tab {
            Tab::Samples => self.browse.cursor,
            Tab::Charset => None,
            Tab::Health => self.views.health.current(&self.session).and_then(|finding| finding.sample),
            Tab::Review => self.views.review.current(&self.session).map(|suspect| suspect.sample),
        }
    }

    /// What a mark would be put on: the current entry, with the selection if that holds it and is in view.
    pub fn targets(&self) -> RoaringBitmap {
        match self.tab {
            Tab::Samples
                if !self.views.samples.enlarged
                    && self.browse.cursor.is_some_and(|id| self.browse.selection.contains(id)) =>
            {
                self.browse.selection.clone()
            }
            _ => self.current().into_iter().collect(),
        }
    }

    /// Goes to a record of the current sample's file. Returns how many it has if there is no such.
    pub fn go_to_record(&mut self, ctx: &Context, record: u32) -> Result<(), u32> {
        let dataset = self.session.dataset.clone();
        let part = dataset.part(self.current().or(self.browse.cursor).unwrap_or(0));
        let id = dataset.find_record(part, record).ok_or(part.samples + part.others)?;
        self.tab = Tab::Samples;
        if !self.browse.go_to(id, &mut self.views.samples.grid) {
            self.apply(ctx, Work::reveal_in_file(&dataset, id));
        }
        Ok(())
    }

    /// Makes changes as one step that can be undone.
    pub fn change_marks(&mut self, changes: Vec<Change>) {
        self.session.marking.change(changes);
        self.refresh_labels();
    }

    fn mark(&mut self, mark: Option<Mark>) {
        let dataset = &self.session.stored;
        let mut samples = self.targets();
        if dataset.sample_count() < dataset.len() as usize {
            samples = samples.iter().filter(|&id| dataset.entry(id).is_sample()).collect();
        }
        if mark.is_none() {
            samples &= self.session.marks().marked();
        }
        if samples.is_empty() {
            return;
        }
        if let Some(row) = self.browse.cursor_row.filter(|_| self.tab == Tab::Samples) {
            self.views.samples.grid.reveal(row);
        }
        let moves_on = self.tab == Tab::Review && mark.is_some();
        self.change_marks(vec![Change { samples, mark }]);
        if moves_on {
            self.views.review.step(Command::Right, &self.session);
        }
    }

    /// Also shows the sample that was changed.
    fn undo(&mut self, back: bool) {
        let touched = self.session.marking.travel(back);
        self.refresh_labels();
        match (touched, self.tab) {
            (Some(id), Tab::Review) => self.views.review.go_to(id, &self.session),
            (Some(id), Tab::Samples) if !self.browse.selection.contains(id) => {
                _ = self.browse.go_to(id, &mut self.views.samples.grid)
            }
            _ => {}
        }
    }

    fn refresh_labels(&mut self) {
        if std::mem::take(&mut self.session.marking.labels_changed) {
            self.session.apply_new_labels();
            self.thumbnails.forget_means();
        }
    }

    fn step(&mut self, ctx: &Context, command: Command, pick: Pick) {
        match self.tab {
            Tab::Samples => {
                let row =
                    self.views.samples.grid.step(self.browse.cursor_row, command, self.browse.rows().len());
                row.inspect(|&row| self.browse.pick(row, pick));
            }
            Tab::Charset => {
                let classes = self.views.charset.step(command, pick, &self.browse.filter);
                classes.into_iter().for_each(|classes| self.apply(ctx, Work::SetClasses(classes)));
            }
            Tab::Health => self.views.health.step(command),
            Tab::Review => self.views.review.step(command, &self.session),
        }
    }

    fn set_terms(&mut self, terms: Vec<Term>) {
        self.browse.set_filter(Filter { terms }, true, &self.views.samples.grid);
    }

    /// The part after or before the one in the filter; with none there, the current sample's.
    fn neighbouring_part(&self, next: bool) -> Option<Term> {
        let parts = self.session.dataset.parts();
        let chosen = self.browse.filter.terms.iter().find_map(|term| match term {
            Term::Part(path) => parts.iter().position(|part| part.path() == path),
            _ => None,
        });
        let index = match chosen {
            Some(index) if next => (index + 1).min(parts.len() - 1),
            Some(index) => index.saturating_sub(1),
            None => self.browse.cursor.map_or(0, |id| self.session.dataset.part_index(id)),
        };
        Some(Term::Part(parts.get(index)?.path().to_owned()))
    }
}

fn is_place(term: &Term) -> bool {
    matches!(term, Term::Split(_) | Term::Part(_) | Term::Files(_) | Term::Writer(_))
}
