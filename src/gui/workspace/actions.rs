//! Applies actions to the open dataset.

use egui::Context;
use rustc_hash::FxHashSet;

use super::contents::Workspace;
use crate::dataset::{Change, Filter, Mark, MarkKind, Term};
use crate::gui::action::{DataAction, ViewId};
use crate::gui::language::t;
use crate::model::{ColumnName, Label, SampleSet};

impl Workspace {
    pub fn apply(&mut self, ctx: &Context, action: DataAction) {
        match action {
            DataAction::Show(view) => self.show(view),
            DataAction::AddTerms(terms) => self.add_terms(terms),
            DataAction::RemoveTerms(terms) => {
                let mut filter = self.browse.filter().clone();
                filter.terms.retain(|term| !terms.contains(term));
                self.browse.set_filter(filter);
            }
            DataAction::SetClasses(classes) => self.set_classes(classes),
            DataAction::SetOrigin(term) => self.set_origin(term),
            DataAction::SetFilter(terms) => {
                self.browse.set_filter(Filter::new(terms));
                self.show(ViewId::SAMPLES);
            }
            DataAction::PickRow(row, pick) => self.browse.pick(row, pick),
            DataAction::SelectAllRows => self.browse.select_all(),
            DataAction::SelectNoRows => self.browse.select_none(),
            DataAction::GoTo(id) => {
                self.browse.go_to(id);
            }
            DataAction::Reveal(id, terms) => {
                self.browse.reveal(id, Filter::new(terms));
                self.show(ViewId::SAMPLES);
            }
            DataAction::Mark(mark) => self.mark(self.samples_to_mark(), mark),
            DataAction::ForgetUnmatchedMarks => self.session.marking.forget_unmatched(),
            DataAction::Check => self.session.start_check(ctx),
            DataAction::Rank => self.session.start_ranking(ctx),
            DataAction::DismissNotice(position) => {
                self.session.notices.remove(position);
            }
        }
    }

    /// Goes to a record of the current sample's file, or says why that cannot be done.
    pub fn go_to_record(&mut self, ctx: &Context, record: u32) -> Result<(), String> {
        let dataset = self.session.dataset().clone();
        let part = dataset.part_of(self.current().or(self.browse.cursor()).unwrap_or_default());
        let Some(id) = dataset.find_record(part, record) else {
            let count = part.sample_count() + part.other_record_count();
            return Err(t!("This file has {0 record|records}, counted from 0.", count));
        };
        self.show(ViewId::SAMPLES);
        if !self.browse.go_to(id) {
            self.apply(ctx, DataAction::reveal_in_file(&dataset, id));
        }
        Ok(())
    }

    fn show(&mut self, view: ViewId) {
        if !self.session.is_empty() {
            self.views.show(view, &self.session);
        }
    }

    /// Makes sure that the user sees what a change of the filter has done.
    fn show_filtered(&mut self) {
        if !self.views.front().follows_filter() {
            self.show(ViewId::SAMPLES);
        }
    }

    fn add_terms(&mut self, terms: Vec<Term>) {
        for view in self.views.iter_mut() {
            view.after_terms_added(&terms);
        }
        let old = self.browse.filter();
        // A set, because pasted text may add thousands of classes to thousands.
        let old_classes: FxHashSet<&Label> = old.classes().collect();
        let is_new = |term: &Term| match term.as_class() {
            Some(label) => !old_classes.contains(label),
            None => !old.terms.contains(term),
        };
        let mut filter = old.clone();
        filter.terms.extend(terms.into_iter().filter(is_new));
        self.browse.set_filter(filter);
        self.show_filtered();
    }

    fn set_classes(&mut self, classes: Vec<Label>) {
        let mut filter = self.browse.filter().without(&ColumnName::LABEL);
        filter.terms.extend(classes.into_iter().map(Term::class));
        // A run of clicks in the charset is one step back.
        if self.browse.filter().uses(&ColumnName::LABEL) {
            self.browse.amend_filter(filter);
        } else {
            self.browse.set_filter(filter);
        }
    }

    fn set_origin(&mut self, origin: Term) {
        let origin_columns = [ColumnName::PATH, ColumnName::WRITER, ColumnName::SPLIT];
        let mut filter = self.browse.filter().clone();
        filter.terms.retain(|term| !origin_columns.contains(&term.column));
        filter.terms.push(origin);
        self.browse.set_filter(filter);
        self.show_filtered();
    }

    /// Gives `samples` a mark as one step that can be undone. `None` takes their marks away.
    pub fn mark(&mut self, samples: SampleSet, mark: Option<Mark>) {
        let holds_current = self.current().is_some_and(|id| samples.contains(id));
        let mut changes = self.changes_for(samples, mark.as_ref());
        changes.retain(|change| !change.samples.is_empty());
        if !changes.is_empty() {
            self.session.change_marks(changes);
        }
        if holds_current {
            self.views.front_mut().after_mark(mark.as_ref(), &self.browse);
        }
    }

    fn changes_for(&self, mut samples: SampleSet, mark: Option<&Mark>) -> Vec<Change> {
        let dataset = self.session.dataset();
        let mut changes = Vec::new();
        match mark {
            None => samples &= dataset.marks().marked(),
            Some(Mark::Keep) if self.views.front().keeps_new_labels() => {
                samples -= &dataset.marks().of_kind(MarkKind::Relabelled);
            }
            // To give a sample the label that it is stored with is to say that it is right.
            Some(Mark::Relabel(label)) => {
                let unchanged = samples.iter().filter(|&id| dataset.stored_label(id) == label).collect();
                samples -= &unchanged;
                changes.push(Change { samples: unchanged, mark: Some(Mark::Keep) });
            }
            Some(Mark::Keep | Mark::Reject) => {}
        }
        changes.extend(dataset.fitted_to_samples(Change { samples, mark: mark.cloned() }));
        changes
    }
}
