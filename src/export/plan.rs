//! Decides everything about an export before a byte is written: which samples, in which split,
//! with which ids, in which order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use roaring::RoaringBitmap;

use super::command_line::filter_arguments;
use super::numbering::Numbering;
use super::options::{HoldoutBy, Options, Target};
use super::reason::Reason;
use super::sink;
use super::subset::Chooser;
use crate::dataset::{Dataset, Filter, MarkKind, Marks};
use crate::error::{Result, refuse};
use crate::label::Label;
use crate::message::{Message, msg, some_of};
use crate::sample::{ClassId, SampleId};
use crate::split::Split;

/// The samples that an export starts from.
#[derive(Clone)]
pub struct Scope {
    /// With any new labels from a review in place.
    pub dataset: Arc<Dataset>,
    /// In file order.
    pub ids: Arc<[SampleId]>,
    /// The classes that the filter names; none means all.
    pub classes: Vec<Label>,
    pub rejected: RoaringBitmap,
    pub relabelled: RoaringBitmap,
    /// The flags that choose these samples, if any can.
    pub chosen_by: Option<Vec<String>>,
}

impl Scope {
    /// Splits that are exported one at a time must agree, so a class counts even if it is not
    /// among these samples. A few samples picked by hand are no such split.
    fn expected_ids(&self, numbering: &Numbering, options: &Options) -> BTreeSet<i64> {
        if self.chosen_by.is_none() || self.dataset.classes().has_lines() {
            return BTreeSet::new();
        }
        let classes = if self.classes.is_empty() { self.dataset.labels() } else { &self.classes };
        let mut ids: BTreeSet<_> =
            classes.iter().filter_map(|class| numbering.ids(class)).flatten().collect();
        if self.classes.is_empty() && options.labels.is_some() {
            ids.extend(numbering.listed_ids());
        }
        ids
    }

    /// `filter` is the one that gave `ids`; `None` if they were picked by hand.
    pub fn new(dataset: Arc<Dataset>, ids: Arc<[SampleId]>, filter: Option<&Filter>, marks: &Marks) -> Self {
        Self {
            ids,
            classes: filter.into_iter().flat_map(Filter::classes).cloned().collect(),
            rejected: marks.of_kind(MarkKind::Rejected),
            relabelled: marks.of_kind(MarkKind::Relabelled),
            chosen_by: filter.and_then(|filter| filter_arguments(&dataset, filter)),
            dataset,
        }
    }
}

pub struct Plan {
    pub dataset: Arc<Dataset>,
    pub options: Options,
    /// In the order they are written.
    pub ids: Vec<SampleId>,
    pub numbering: Numbering,
    /// Whether any sample has a label. If none has, no labels are written.
    pub has_labels: bool,
    /// How many samples of each class each split gets.
    pub counts: BTreeMap<Option<Split>, BTreeMap<ClassId, u32>>,
    /// The class ids that a loader expects in every split, whether or not they have samples.
    pub expected_ids: BTreeSet<i64>,
    pub left_out: BTreeMap<Reason, u64>,
    pub notes: Vec<Message>,
    label_ids: Vec<Option<Vec<i64>>>,
    holdout: Option<(RoaringBitmap, Split)>,
}

impl Plan {
    /// `unfit` holds the samples whose pixels have turned out to be damaged.
    pub fn new(scope: &Scope, options: &Options, unfit: &BTreeMap<SampleId, Reason>) -> Result<Self> {
        options.validate()?;
        let dataset = &scope.dataset;
        if !dataset.is_complete() {
            refuse!("Not all files have been indexed, so an export would lack samples.");
        }
        let mut notes = Vec::new();
        let numbering = Numbering::new(dataset, &scope.classes, options.labels.as_deref(), &mut notes)?;
        let is_labelled = |label: &Label| label.is_class() || matches!(label, Label::Line(_));
        let ids: Vec<_> = scope.ids.iter().copied().filter(|&id| dataset.entry(id).is_sample()).collect();
        let has_labels = ids.iter().any(|&id| is_labelled(dataset.label(id)));
        let mut plan = Self {
            has_labels,
            label_ids: dataset
                .labels()
                .iter()
                .map(|label| numbering.ids(label).filter(|_| is_labelled(label)))
                .collect(),
            expected_ids: if has_labels { scope.expected_ids(&numbering, options) } else { BTreeSet::new() },
            dataset: dataset.clone(),
            options: options.clone(),
            ids,
            numbering,
            counts: BTreeMap::new(),
            left_out: BTreeMap::new(),
            notes,
            holdout: None,
        };
        plan.leave_out(Reason::Rejected, |id| scope.rejected.contains(id));
        plan.leave_out(Reason::Doubtful, |id| !options.keep_doubtful && dataset.is_doubtful(id));
        for reason in [Reason::Doubtful, Reason::Unreadable].into_iter().filter(|_| !unfit.is_empty()) {
            plan.leave_out(reason, |id| unfit.get(&id) == Some(&reason));
        }
        plan.leave_out(Reason::Unlabelled, |id| match dataset.label(id) {
            Label::Absent if options.to == Target::Gnt => false,
            Label::Invalid(_) => true,
            label => has_labels && !is_labelled(label),
        });
        plan.leave_out_unlisted(is_labelled)?;
        plan.choose()?;
        plan.count();
        sink::vet(&plan)?;
        plan.order();
        Ok(plan)
    }

    pub fn split(&self, id: SampleId) -> Option<Split> {
        match (&self.holdout, self.dataset.part(id).split()) {
            (Some((held, split)), _) if held.contains(id) => Some(*split),
            (Some(_), None) => Some(Split::Train),
            (_, split) => split,
        }
    }

    /// One id for a class, one for each character of a line, or none.
    pub fn label_ids(&self, class: ClassId) -> &[i64] {
        self.label_ids[class as usize].as_deref().unwrap_or_default()
    }

    /// The id of a class; `None` for a line of text or no label.
    pub fn class_id(&self, class: ClassId) -> Option<i64> {
        self.label_ids(class).first().copied().filter(|_| self.dataset.labels()[class as usize].is_class())
    }

    fn leave_out(&mut self, reason: Reason, test: impl Fn(SampleId) -> bool) {
        let before = self.ids.len();
        self.ids.retain(|&id| !test(id));
        if self.ids.len() < before {
            *self.left_out.entry(reason).or_default() += (before - self.ids.len()) as u64;
        }
    }

    fn leave_out_unlisted(&mut self, is_labelled: fn(&Label) -> bool) -> Result<()> {
        let Some(map) = self.options.labels.clone() else { return Ok(()) };
        let dataset = self.dataset.clone();
        let is_unlisted = |&id: &SampleId| {
            self.label_ids[dataset.class(id) as usize].is_none() && is_labelled(dataset.label(id))
        };
        let unlisted: RoaringBitmap = self.ids.iter().copied().filter(is_unlisted).collect();
        if !unlisted.is_empty() && !self.options.skip_unlisted {
            let classes = unlisted
                .iter()
                .flat_map(|id| dataset.label(id).members())
                .filter(|class| self.numbering.ids(class).is_none());
            let classes = some_of(classes.collect::<BTreeSet<_>>());
            if self.label_ids.iter().all(Option::is_none) && !dataset.classes().has_lines() {
                // A table, or a list on one line, matches nothing. Skipping would not help.
                refuse!(
                    "{0} has none of these labels: {1}. It needs one label alone on each line, and its first line is “{2}”.",
                    &map,
                    classes,
                    self.numbering.lines[0].chars().take(40).collect::<String>()
                );
            }
            refuse!(
                "{0} lacks these labels: {1}. Add them, or leave their samples out with --skip-unlisted.",
                &map,
                classes
            );
        }
        self.leave_out(Reason::Unlisted, |id| unlisted.contains(id));
        Ok(())
    }

    /// Applies the holdout and the limit per class.
    fn choose(&mut self) -> Result<()> {
        let (dataset, options) = (self.dataset.clone(), self.options.clone());
        let chooser = Chooser::new(&dataset, &self.label_ids, options.seed);
        if dataset.classes().has_lines()
            && (options.per_class.is_some() || options.by == Some(HoldoutBy::Class))
        {
            refuse!("A line of text belongs to no one class, so it cannot be limited or held out by class.");
        }
        if let Some((share, by)) = options.holdout.zip(options.by).filter(|_| !self.ids.is_empty()) {
            let pool: Vec<_> = self
                .ids
                .iter()
                .copied()
                .filter(|&id| matches!(self.split(id), None | Some(Split::Train)))
                .collect();
            if pool.is_empty() {
                refuse!("A holdout is taken from train or unsplit samples, and there are none.");
            }
            let holdout = match by {
                HoldoutBy::Writer => chooser.hold_out_by_writer(&pool, share)?,
                HoldoutBy::Class => chooser.hold_out_by_class(&pool, share),
            };
            if holdout.held.is_empty() {
                refuse!("The classes are too small to hold out that share of them.");
            }
            self.notes.extend(holdout.shortfall);
            self.leave_out(Reason::OnlyInHoldout, |id| holdout.orphans.contains(id));
            let has_test = dataset.parts().iter().any(|part| part.split() == Some(Split::Test));
            if has_test && self.ids.iter().any(|&id| self.split(id) == Some(Split::Val)) {
                self.notes.push(msg!("The held-out samples join those that are in val already."));
            }
            self.holdout = Some((holdout.held, if has_test { Split::Val } else { Split::Test }));
        }
        if let Some(limit) = options.per_class {
            let of_split =
                |split| self.ids.iter().copied().filter(|&id| self.split(id) == split).collect::<Vec<_>>();
            let splits = [None, Some(Split::Train), Some(Split::Val), Some(Split::Test)];
            let kept = splits.into_iter().fold(RoaringBitmap::new(), |kept, split| {
                kept | chooser.limit(of_split(split), limit as usize)
            });
            self.leave_out(Reason::OverClassLimit, |id| !kept.contains(id));
        }
        Ok(())
    }

    fn order(&mut self) {
        let mut ids = std::mem::take(&mut self.ids);
        if self.options.shuffle {
            Chooser::new(&self.dataset, &self.label_ids, self.options.seed).shuffle(&mut ids);
        }
        // These formats write one file at a time.
        match self.options.to {
            Target::Npz | Target::Idx => ids.sort_by_cached_key(|&id| self.split(id)),
            Target::Gnt => ids.sort_by_cached_key(|&id| (self.dataset.part_index(id) as u32, self.split(id))),
            Target::Png | Target::Tfrecord => {}
        }
        self.ids = ids;
    }
}
