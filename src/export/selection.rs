//! Narrows a scope to the samples that are written, step by step, and counts what each step leaves out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::class_limit::keep_per_class;
use super::holdout::{Copies, hold_out_by_class, hold_out_by_writer};
use super::merged_classes::MergedClasses;
use super::numbering::{Numbering, is_trainable};
use super::options::{HoldoutBy, Options};
use super::reason::Reason;
use super::scope::Scope;
use super::splits::SplitAssignment;
use crate::check::TwinGroups;
use crate::dataset::{Dataset, MarkKind};
use crate::model::{
    Error, Label, Message, OptionName, Result, SampleId, SampleSet, Split, msg, refuse, some_of,
};

/// The samples that are still in an export.
pub struct SampleSelection<'a> {
    dataset: &'a Dataset,
    options: &'a Options,
    /// In file order.
    pub ids: Vec<SampleId>,
    pub numbering: Numbering,
    /// Whether any sample of the scope has a label.
    pub has_labels: bool,
    pub splits: SplitAssignment,
    pub left_out: BTreeMap<Reason, u64>,
    pub notes: Vec<Message>,
}

impl<'a> SampleSelection<'a> {
    /// Starts with the whole scope.
    pub fn new(scope: &'a Scope, options: &'a Options) -> Result<Self> {
        let dataset = &scope.dataset;
        let ids = scope.samples.to_vec();
        let numbering = Numbering::new(dataset, &scope.classes, options.labels.as_deref())?;
        Ok(Self {
            dataset,
            options,
            has_labels: ids.iter().any(|&id| is_trainable(dataset.label(id))),
            ids,
            notes: numbering.note.iter().cloned().collect(),
            numbering,
            splits: SplitAssignment::AsStored,
            left_out: BTreeMap::new(),
        })
    }

    pub fn leave_out_rejected(&mut self) {
        self.leave_out(Reason::Rejected, &self.dataset.marks().of_kind(MarkKind::Rejected));
    }

    /// Leaves out what indexing found doubtful, and those whose pixels are known to be damaged.
    pub fn leave_out_damaged(&mut self, damaged: &BTreeMap<SampleId, Reason>) {
        if !self.options.keep_doubtful {
            self.leave_out(Reason::Doubtful, self.dataset.doubtful());
        }
        let mut by_reason: BTreeMap<Reason, SampleSet> = BTreeMap::new();
        for (&id, &reason) in damaged {
            by_reason.entry(reason).or_default().insert(id);
        }
        for (reason, samples) in by_reason {
            self.leave_out(reason, &samples);
        }
    }

    /// Refuses samples that have no label while their labels may lie in a file that is not used.
    pub fn require_labels_in_use(&self) -> Result<()> {
        if self.options.ignore_unused_labels {
            return Ok(());
        }
        let unused = self.dataset.unused_labels();
        let Some(first) = unused.first() else { return Ok(()) };
        let unlabelled = self.ids.iter().filter(|&&id| *self.dataset.label(id) == Label::Absent).count();
        if unlabelled > 0 {
            refuse!(
                "{0 sample has|samples have} no label, and a likely source of labels is not used. {1} To export without those labels, use {2}.",
                unlabelled,
                first.located(),
                OptionName::IgnoreUnusedLabels
            );
        }
        Ok(())
    }

    pub fn leave_out_invalid_labels(&mut self) {
        let has_labels = self.has_labels;
        self.leave_out_by_label(|label| match label {
            Label::Invalid(_) => true,
            // A negative number means "unknown".
            Label::Number { .. } => has_labels && !label.is_class(),
            _ => false,
        });
    }

    /// Where no sample has a label, all stay: the export then has no labels.
    pub fn leave_out_missing_labels(&mut self) {
        if self.has_labels {
            self.leave_out_by_label(|label| *label == Label::Absent);
        }
    }

    /// Refuses labels that the label map lacks, unless the options say to skip them.
    pub fn leave_out_unlisted(&mut self) -> Result<()> {
        let Some(label_map) = &self.options.labels else { return Ok(()) };
        let is_unlisted = |&id: &SampleId| {
            self.numbering.ids_of_class(self.dataset.class(id)).is_none()
                && is_trainable(self.dataset.label(id))
        };
        let unlisted: SampleSet = self.ids.iter().copied().filter(is_unlisted).collect();
        if !unlisted.is_empty() && !self.options.skip_unlisted {
            return Err(Error::Refused(self.explain_unlisted(label_map, &unlisted)));
        }
        self.leave_out(Reason::Unlisted, &unlisted);
        Ok(())
    }

    fn explain_unlisted(&self, label_map: &Path, unlisted: &SampleSet) -> Message {
        let mut classes: BTreeSet<Label> =
            unlisted.iter().flat_map(|id| self.dataset.label(id).classes()).collect();
        classes.retain(|class| self.numbering.ids_of_label(class).is_none());
        if self.numbering.matches_nothing() && !self.dataset.classes().has_lines() {
            // The file is probably a table, or a list on one line. Skipping would not help.
            let first_line: String = self.numbering.line(0).chars().take(40).collect();
            return msg!(
                "{0} has none of these labels: {1}. It needs one label alone on each line, and its first line is “{2}”.",
                label_map,
                some_of(classes),
                first_line
            );
        }
        msg!(
            "{0} lacks these labels: {1}. Add them, or leave their samples out with {2}.",
            label_map,
            some_of(classes),
            OptionName::SkipUnlisted
        )
    }

    /// Moves a share of the train and unsplit samples to test, or to val where a test split is open.
    pub fn hold_out(&mut self, identical: &TwinGroups) -> Result<()> {
        let (Some(share), Some(by)) = (self.options.holdout, self.options.by) else { return Ok(()) };
        if by == HoldoutBy::Class {
            self.require_one_class_each()?;
        }
        if self.ids.is_empty() {
            return Ok(());
        }
        let mut candidates = self.ids.clone();
        candidates.retain(|&id| matches!(self.split(id), None | Some(Split::Train)));
        if candidates.is_empty() {
            refuse!("A holdout is taken from train or unsplit samples, and there are none.");
        }
        let has_test = self.dataset.parts().iter().any(|part| part.split() == Some(Split::Test));
        let split = if has_test { Split::Val } else { Split::Test };
        let in_target: SampleSet =
            self.ids.iter().copied().filter(|&id| self.split(id) == Some(split)).collect();
        let copies = Copies::new(identical, &candidates.iter().copied().collect(), &in_target);
        let classes = MergedClasses::new(self.dataset, &self.numbering);
        let seed = self.options.seed;
        let holdout = match by {
            HoldoutBy::Writer => {
                hold_out_by_writer(self.dataset, &classes, &candidates, &copies, share, seed)?
            }
            HoldoutBy::Class => hold_out_by_class(&classes, &candidates, &copies, share, seed),
        };
        if holdout.samples.is_empty() && holdout.note.is_some() {
            refuse!(
                "Nothing can be held out without parting exact copies or taking a class out of training."
            );
        }
        if holdout.samples.is_empty() {
            refuse!("The classes are too small to hold out that share of them.");
        }
        self.notes.extend(holdout.note);
        self.leave_out(Reason::OnlyInHoldout, &holdout.only_in_holdout);
        self.leave_out(Reason::Leak, &holdout.leaks);
        if !in_target.is_empty() {
            self.notes.push(msg!("The held-out samples join those that are in val already."));
        }
        self.splits = SplitAssignment::HeldOut { samples: holdout.samples, split };
        Ok(())
    }

    /// The limit applies to each split on its own, so this follows the holdout.
    pub fn limit_per_class(&mut self) -> Result<()> {
        let Some(limit) = self.options.per_class else { return Ok(()) };
        self.require_one_class_each()?;
        let mut by_split: BTreeMap<Option<Split>, Vec<SampleId>> = BTreeMap::new();
        for &id in &self.ids {
            by_split.entry(self.split(id)).or_default().push(id);
        }
        let classes = MergedClasses::new(self.dataset, &self.numbering);
        let mut kept = SampleSet::new();
        for ids in by_split.values() {
            kept |= &keep_per_class(self.dataset, &classes, ids, limit as usize, self.options.seed);
        }
        self.leave_out_where(Reason::OverClassLimit, |id| !kept.contains(id));
        Ok(())
    }

    fn require_one_class_each(&self) -> Result<()> {
        if self.dataset.classes().has_lines() {
            refuse!("A line of text belongs to no one class, so it cannot be limited or held out by class.");
        }
        Ok(())
    }

    fn split(&self, id: SampleId) -> Option<Split> {
        self.splits.split(self.dataset, id)
    }

    fn leave_out(&mut self, reason: Reason, samples: &SampleSet) {
        if !samples.is_empty() {
            self.leave_out_where(reason, |id| samples.contains(id));
        }
    }

    fn leave_out_by_label(&mut self, is_unusable: impl Fn(&Label) -> bool) {
        let dataset = self.dataset;
        if dataset.labels().iter().any(&is_unusable) {
            self.leave_out_where(Reason::Unlabelled, |id| is_unusable(dataset.label(id)));
        }
    }

    fn leave_out_where(&mut self, reason: Reason, is_left_out: impl Fn(SampleId) -> bool) {
        let before = self.ids.len();
        self.ids.retain(|&id| !is_left_out(id));
        let count = (before - self.ids.len()) as u64;
        if count > 0 {
            *self.left_out.entry(reason).or_default() += count;
        }
    }
}
