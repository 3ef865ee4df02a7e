//! Decides everything about an export before a byte is written: which samples, in which split,
//! with which ids, in which order.

use std::collections::BTreeMap;

use super::contents::ExportContents;
use super::options::Options;
use super::random::shuffle;
use super::reason::Reason;
use super::scope::Scope;
use super::selection::SampleSelection;
use super::shortfall::Shortfall;
use super::sink::WriteOrder;
use crate::check::TwinGroups;
use crate::dataset::Dataset;
use crate::model::{Finding, Image, Message, OptionName, Result, SampleId, Split, msg, refuse};

/// What an export writes and what it leaves out. Making one reads no pixels and writes nothing.
pub struct Plan {
    pub(super) contents: ExportContents,
    pub(super) shortfalls: Vec<Shortfall>,
    left_out: BTreeMap<Reason, u64>,
    notes: Vec<Message>,
}

impl Plan {
    /// Plans an export, or refuses one that cannot be done. [`run`](super::run) makes its own plan,
    /// which also leaves out the samples whose pixels turn out to be damaged, and keeps exact copies
    /// on one side of a holdout.
    pub fn new(scope: &Scope, options: &Options) -> Result<Self> {
        Self::leaving_out(scope, options, &BTreeMap::new(), &TwinGroups::default())
    }

    /// As [`new`](Self::new), where a check has already found this damage in the pixels.
    pub fn with_known_damage(scope: &Scope, options: &Options, damage: &[Finding]) -> Result<Self> {
        let mut damaged = BTreeMap::new();
        for finding in damage {
            if let (Some(id), Some(reason)) = (finding.sample, Reason::for_finding(finding, options)) {
                damaged.insert(id, reason);
            }
        }
        Self::leaving_out(scope, options, &damaged, &TwinGroups::default())
    }

    pub(super) fn leaving_out(
        scope: &Scope,
        options: &Options,
        damaged: &BTreeMap<SampleId, Reason>,
        identical: &TwinGroups,
    ) -> Result<Self> {
        options.validate()?;
        if !scope.dataset.is_complete() {
            refuse!("Not all files have been indexed, so an export would lack samples.");
        }
        let selection = select_samples(scope, options, damaged, identical)?;
        let left_out = selection.left_out.clone();
        let mut notes = selection.notes.clone();
        let contents = ExportContents::new(scope, options, selection);
        let shortfalls = Shortfall::of_each_split(&contents);
        notes.extend(shortfalls.iter().flat_map(Shortfall::notes));

        let mut plan = Self { contents, shortfalls, left_out, notes };
        plan.require_samples()?;
        plan.require_byte_values()?;
        options.to.sink().validate(&plan.contents)?;
        plan.put_in_write_order();
        Ok(plan)
    }

    fn require_samples(&self) -> Result<()> {
        if !self.samples().is_empty() {
            return Ok(());
        }
        let Some(reasons) = self.describe_left_out() else { refuse!("There is no image to export.") };
        if self.left_out.contains_key(&Reason::Doubtful) {
            refuse!(
                "No sample is left to export: {0}. {1} writes those that damage may have touched.",
                reasons,
                OptionName::KeepDoubtful
            );
        }
        refuse!("No sample is left to export: {0}.", reasons)
    }

    /// Every format holds bytes, and other values are changed only if the options say so.
    fn require_byte_values(&self) -> Result<()> {
        if self.contents.options.rescale {
            return Ok(());
        }
        for ids in self.dataset().runs_by_part(self.samples()) {
            let part = self.dataset().part_of(ids[0]);
            if part.is_rescaled() {
                refuse!(
                    "{0} holds values that are not bytes, and they would be lost. {1} maps them onto 0-255.",
                    part.path(),
                    OptionName::Rescale
                );
            }
        }
        Ok(())
    }

    fn put_in_write_order(&mut self) {
        let mut ids = std::mem::take(&mut self.contents.ids);
        let contents = &self.contents;
        if contents.options.shuffle {
            shuffle(&mut ids, contents.options.seed);
        }
        // These sorts are stable, so each group stays shuffled.
        match contents.options.to.sink().order() {
            WriteOrder::Any => {}
            WriteOrder::BySplit => ids.sort_by_cached_key(|&id| contents.split(id)),
            WriteOrder::ByPartAndSplit => {
                ids.sort_by_cached_key(|&id| (contents.dataset.part_id(id), contents.split(id)));
            }
        }
        self.contents.ids = ids;
    }

    /// The dataset that the samples are in.
    pub fn dataset(&self) -> &Dataset {
        &self.contents.dataset
    }

    /// The samples that are written, in that order.
    pub fn samples(&self) -> &[SampleId] {
        &self.contents.ids
    }

    /// How many samples are written.
    pub fn sample_count(&self) -> usize {
        self.samples().len()
    }

    /// How many different label ids are written.
    pub fn class_count(&self) -> usize {
        self.contents.label_id_count()
    }

    /// The split that a sample is written to, after any holdout.
    pub fn split(&self, id: SampleId) -> Option<Split> {
        self.contents.split(id)
    }

    /// The number that a sample's class has in the export; `None` for a line of text or no label.
    pub fn label_id(&self, id: SampleId) -> Option<i64> {
        self.contents.label_id(id)
    }

    /// Reads a sample, and gives its pixels as they are written.
    pub fn image(&self, id: SampleId) -> Result<Image> {
        Ok(self.contents.transform(id, self.dataset().image(id)?))
    }

    /// About how many bytes the export takes, judging by some of its [images](Self::image).
    pub fn estimated_size(&self, images: &[&Image]) -> u64 {
        if images.is_empty() {
            return 0;
        }
        let options = &self.contents.options;
        let bytes: usize = images.iter().map(|image| options.to.sink().estimated_bytes(image, options)).sum();
        bytes as u64 * self.sample_count() as u64 / images.len() as u64
    }

    /// How many samples of the scope are left out, for each reason that applies to any.
    pub fn left_out(&self) -> &BTreeMap<Reason, u64> {
        &self.left_out
    }

    /// What the user should know, such as the classes that a split lacks.
    pub fn notes(&self) -> &[Message] {
        &self.notes
    }

    /// Adds a note on the paper behind transparent images. Only reading an image shows that it is one.
    pub(crate) fn note_transparency(&mut self) {
        let dataset = &self.contents.dataset;
        if dataset.parts().iter().all(|part| part.transparency_note().is_none()) {
            return;
        }
        for ids in dataset.runs_by_part(&self.contents.ids) {
            if let Some(note) = dataset.part_of(ids[0]).transparency_note()
                && !self.notes.contains(&note)
            {
                self.notes.push(note);
            }
        }
    }

    /// "train 716", "test 180". Samples with no split are not mentioned.
    pub fn describe_splits(&self) -> impl Iterator<Item = Message> {
        let sizes = self.contents.split_sizes().into_iter();
        sizes.filter_map(|(split, size)| Some(msg!("{0} {1}", split?.name(), size)))
    }

    /// "3 rejected, 1 doubtful", or `None` if nothing is left out.
    pub fn describe_left_out(&self) -> Option<Message> {
        let reasons = self.left_out.iter().map(|(reason, &count)| reason.describe(count));
        reasons.reduce(|list, next| msg!("{0}, {1}", list, next))
    }
}

/// A sample that several steps would leave out is counted by the first.
fn select_samples<'a>(
    scope: &'a Scope,
    options: &'a Options,
    damaged: &BTreeMap<SampleId, Reason>,
    identical: &TwinGroups,
) -> Result<SampleSelection<'a>> {
    let mut selection = SampleSelection::new(scope, options)?;
    selection.leave_out_rejected();
    selection.require_labels_in_use()?;
    selection.leave_out_damaged(damaged);
    selection.leave_out_invalid_labels();
    if !options.to.sink().holds_unlabelled_samples() {
        selection.leave_out_missing_labels();
    }
    selection.leave_out_unlisted()?;
    selection.hold_out(identical)?;
    selection.limit_per_class()?;
    Ok(selection)
}
