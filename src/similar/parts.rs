//! Finds whole files whose labels are wrong, before those labels can shape anything else.

use rayon::prelude::*;

use super::agreement::{Agreement, LEAST_LABELS, Labelled};
use super::means::Means;
use super::{Row, examples};
use crate::dataset::Dataset;
use crate::error::Result;
use crate::message::{Message, msg};
use crate::progress::Progress;

/// Below this skill, labels say nothing about the images.
const NO_SKILL: f32 = 0.06;
/// From this skill up, labels clearly describe the images.
const CLEAR_SKILL: f32 = 0.3;

/// A part whose labels mostly disagree with its images.
#[derive(Clone, Debug, PartialEq)]
pub struct Disagreement {
    /// The part's position in the dataset.
    pub part: usize,
    /// The share of its labels that disagree, from 0 to 1, estimated from up to a thousand.
    pub share: f32,
    /// What seems to have happened.
    pub message: Message,
}

/// Finds the parts that disagree, and marks their rows as not trusted.
pub fn distrust_disagreeing(
    rows: &mut [Row],
    dataset: &Dataset,
    progress: &Progress,
) -> Result<Vec<Disagreement>> {
    let classes = dataset.labels().len();
    let part_of = |row: &Row| dataset.part_index(row.sample);
    let mut parts: Vec<Trial> = rows
        .chunk_by_mut(|a, b| part_of(a) == part_of(b))
        .filter(|rows| examples(rows).next().is_some())
        .map(|rows| Trial { rows, inner: None, outer: None, failed: None })
        .collect();
    let means = |parts: &[Trial]| Means::of(parts.iter().flat_map(|part| examples(part.rows)), classes);
    let is_testable = |part: &&mut Trial| part.rows.len() >= LEAST_LABELS;
    progress.begin(msg!("Comparing files"), 2 * parts.len() as u64);

    // Of two files that contradict each other, the one that also contradicts itself is at fault.
    parts.par_iter_mut().filter(is_testable).try_for_each(|part| {
        part.inner = Agreement::among(&part.labelled(0), classes);
        progress.advance(1)
    })?;
    let best = parts.iter().filter_map(|part| part.inner).map(|inner| inner.skill).fold(0.0, f32::max);
    parts.par_iter_mut().for_each(|part| {
        let Some(inner) = part.inner else { return };
        // Labels that often come in one order keep some skill when they are shifted.
        let among = |samples: &[Labelled]| Agreement::among(samples, classes);
        let is_shifted = || inner.share < 0.5 && part.better_shift(inner, among).is_some();
        if inner.skill < NO_SKILL.max(best / 4.0) || is_shifted() {
            part.distrust(inner);
        }
    });

    let all = means(&parts);
    parts.par_iter_mut().filter(is_testable).try_for_each(|part| {
        part.outer = Agreement::with_others(&part.labelled(0), &all.without(part.rows));
        progress.advance(1)
    })?;
    distrust_outliers(parts.iter_mut().filter(|part| part.failed.is_none()).collect());

    let sound = means(&parts);
    let report = |part: &Trial| {
        let failed = part.failed?;
        let message = part.diagnose(failed, &sound, classes);
        Some(Disagreement { part: part_of(&part.rows[0]), share: 1.0 - failed.share, message })
    };
    Ok(parts.par_iter().filter_map(report).collect())
}

/// Distrusts the parts that do less than half as well against the others as is usual here.
fn distrust_outliers(mut parts: Vec<&mut Trial>) {
    let mut skills: Vec<f32> =
        parts.iter().filter_map(|part| part.at_best()).map(|best| best.skill).collect();
    skills.sort_by(f32::total_cmp);
    let Some(&usual) = skills.get(skills.len() / 2).filter(|&&usual| usual >= CLEAR_SKILL) else { return };

    // A part that outweighs the rest is not outvoted by them, as long as it agrees with itself.
    let total: usize = parts.iter().map(|part| part.rows.len()).sum();
    let majority = parts.iter().position(|part| 2 * part.rows.len() >= total);
    for (place, part) in parts.iter_mut().enumerate() {
        let agreement = if majority == Some(place) { part.at_best() } else { part.outer };
        if let Some(failed) = agreement.filter(|agreement| agreement.skill < usual / 2.0) {
            part.distrust(failed);
        }
    }
}

/// One part, and the evidence on it so far.
struct Trial<'a> {
    rows: &'a mut [Row],
    /// How well its labels agree with each other.
    inner: Option<Agreement>,
    /// How well they agree with those of the other parts.
    outer: Option<Agreement>,
    /// Whichever of the two was too low.
    failed: Option<Agreement>,
}

impl Trial<'_> {
    /// Each image with the class of the sample `shift` places after it.
    fn labelled(&self, shift: isize) -> Vec<Labelled<'_>> {
        let class = |place: usize| self.rows.get(place.checked_add_signed(shift)?)?.class;
        self.rows.iter().enumerate().filter_map(|(place, row)| Some((class(place)?, &row.code))).collect()
    }

    fn at_best(&self) -> Option<Agreement> {
        if self.inner > self.outer { self.inner } else { self.outer }
    }

    fn distrust(&mut self, failed: Agreement) {
        self.failed = Some(failed);
        self.rows.iter_mut().for_each(|row| row.trusted = false);
    }

    /// The shift of its labels, if any, under which they `agree` clearly better than they do `now`.
    fn better_shift(
        &self,
        now: Agreement,
        agree: impl Fn(&[Labelled]) -> Option<Agreement>,
    ) -> Option<isize> {
        let try_shift = |shift| Some((agree(&self.labelled(shift))?.skill, shift));
        let shifts = [-3, 3, -2, 2, -1, 1].into_iter().filter_map(try_shift);
        let (skill, shift) = shifts.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (skill >= CLEAR_SKILL.max(now.skill + 0.1)).then_some(shift)
    }

    fn diagnose(&self, failed: Agreement, sound: &Means, classes: usize) -> Message {
        let agree = |samples: &[Labelled]| {
            Agreement::with_others(samples, sound).or_else(|| Agreement::among(samples, classes))
        };
        match self.better_shift(failed, agree) {
            Some(1) => msg!("The labels look shifted by one record: each image fits the next label."),
            Some(-1) => msg!("The labels look shifted by one record: each image fits the previous label."),
            Some(shift) => msg!("The labels look shifted by {0} records.", shift.unsigned_abs()),
            None if self.inner.is_some_and(|inner| inner.skill >= failed.skill + CLEAR_SKILL) => {
                msg!("The labels agree with each other, but stand for other shapes than in the other files.")
            }
            None => msg!("Most labels do not fit their images. They may belong to another file."),
        }
    }
}
