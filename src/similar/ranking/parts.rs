//! Finds whole files whose labels are wrong, before those labels can shape anything else.

use rayon::prelude::*;

use super::agreement::{Agreement, LEAST_LABELS};
use super::labelled::{ClassAndCode, LabelledCodes, LabelledSample};
use super::means::ClassMeans;
use crate::dataset::Dataset;
use crate::model::{Message, PartId, Result, msg};
use crate::similar::code::Code;
use crate::system::Progress;

/// Below this skill, labels say nothing about the images.
const NO_SKILL: f32 = 0.06;
/// From this skill up, labels clearly describe the images.
const CLEAR_SKILL: f32 = 0.3;
/// The shifts that are tried. Of two that do equally well, the later and so the smaller wins.
const SHIFTS: [isize; 6] = [-3, 3, -2, 2, -1, 1];

/// A part whose labels mostly disagree with its images.
#[derive(Clone, Debug, PartialEq)]
pub struct Disagreement {
    /// The part.
    pub part: PartId,
    /// The share of its labels that disagree, from 0 to 1, estimated from up to a thousand.
    pub share: f32,
    /// What seems to have happened.
    pub message: Message,
}

/// The parts that disagree with themselves or with the others, in file order.
pub fn find_disagreeing(
    labelled: &LabelledCodes,
    dataset: &Dataset,
    progress: &Progress,
) -> Result<Vec<Disagreement>> {
    let class_count = labelled.class_count;
    let mut parts = parts_with_labels(labelled, dataset);
    progress.begin(msg!("Comparing files"), 2 * parts.len() as u64);
    // Of two files that contradict each other, the one that also contradicts itself is at fault.
    test_against_themselves(&mut parts, class_count, progress)?;
    test_against_each_other(&mut parts, class_count, progress)?;

    let sound_means = means_of_sound(&parts, class_count);
    Ok(parts.par_iter().filter_map(|part| part.disagreement(&sound_means, class_count)).collect())
}

fn parts_with_labels<'a>(labelled: &'a LabelledCodes, dataset: &Dataset) -> Vec<TestedPart<'a>> {
    let mut parts = Vec::new();
    for (position, part) in dataset.parts().iter().enumerate() {
        let rows = labelled.rows_of(part.entries());
        let (samples, codes) = (&labelled.samples[rows.clone()], &labelled.codes[rows]);
        if samples.iter().any(|sample| sample.class.is_some()) {
            let id = PartId::from_index(position);
            parts.push(TestedPart {
                id,
                samples,
                codes,
                with_itself: None,
                with_others: None,
                failure: None,
            });
        }
    }
    parts
}

/// The class means over the parts that have not failed a test.
fn means_of_sound(parts: &[TestedPart], class_count: usize) -> ClassMeans {
    let sound = parts.iter().filter(|part| part.failure.is_none());
    ClassMeans::of(sound.flat_map(|part| part.shifted(0)), class_count)
}

/// Fails the parts that have hardly any skill, far less than the best part, or shifted labels.
fn test_against_themselves(parts: &mut [TestedPart], class_count: usize, progress: &Progress) -> Result<()> {
    let among = |samples: &[ClassAndCode]| Agreement::among(samples, class_count);
    parts.par_iter_mut().try_for_each(|part| {
        if part.is_large_enough() {
            part.with_itself = among(&part.shifted(0).collect::<Vec<_>>());
        }
        progress.advance(1)
    })?;
    let skills = parts.iter().filter_map(|part| part.with_itself).map(|agreement| agreement.skill);
    let least_skill = NO_SKILL.max(skills.fold(0.0, f32::max) / 4.0);
    parts.par_iter_mut().for_each(|part| {
        let Some(agreement) = part.with_itself else { return };
        // Labels that often come in one order keep some skill when they are shifted.
        let is_shifted = || agreement.share < 0.5 && part.better_shift(agreement, among).is_some();
        if agreement.skill < least_skill || is_shifted() {
            part.failure = Some(agreement);
        }
    });
    Ok(())
}

/// Fails the parts that do less than half as well against the others as is usual in this dataset.
fn test_against_each_other(parts: &mut [TestedPart], class_count: usize, progress: &Progress) -> Result<()> {
    let means = means_of_sound(parts, class_count);
    parts.par_iter_mut().try_for_each(|part| {
        if part.failure.is_none() && part.is_large_enough() {
            let samples: Vec<ClassAndCode> = part.shifted(0).collect();
            part.with_others = Agreement::with_others(&samples, &means.without(&samples));
        }
        progress.advance(1)
    })?;

    let mut sound: Vec<&mut TestedPart> = parts.iter_mut().filter(|part| part.failure.is_none()).collect();
    let mut skills: Vec<f32> = sound.iter().filter_map(|part| Some(part.best_agreement()?.skill)).collect();
    skills.sort_by(f32::total_cmp);
    let Some(&usual_skill) = skills.get(skills.len() / 2) else { return Ok(()) };
    if usual_skill < CLEAR_SKILL {
        return Ok(());
    }
    // A part that is larger than all the rest passes as long as it agrees with itself.
    let total: usize = sound.iter().map(|part| part.samples.len()).sum();
    let majority = sound.iter().find(|part| 2 * part.samples.len() >= total).map(|part| part.id);
    for part in &mut sound {
        let agreement = if majority == Some(part.id) { part.best_agreement() } else { part.with_others };
        if agreement.is_some_and(|agreement| agreement.skill < usual_skill / 2.0) {
            part.failure = agreement;
        }
    }
    Ok(())
}

/// One part, and the results of its tests so far.
struct TestedPart<'a> {
    id: PartId,
    samples: &'a [LabelledSample],
    codes: &'a [Code],
    /// How well its labels agree with each other.
    with_itself: Option<Agreement>,
    /// How well they agree with those of the other parts.
    with_others: Option<Agreement>,
    /// Whichever of the two was too low.
    failure: Option<Agreement>,
}

impl<'a> TestedPart<'a> {
    fn is_large_enough(&self) -> bool {
        self.samples.len() >= LEAST_LABELS
    }

    /// Each image with the class of the sample `shift` records after it.
    fn shifted(&self, shift: isize) -> impl Iterator<Item = ClassAndCode<'a>> + use<'a> {
        let samples = self.samples;
        self.codes.iter().enumerate().filter_map(move |(position, code)| {
            let source = samples.get(position.checked_add_signed(shift)?)?;
            Some((source.class?, code))
        })
    }

    fn best_agreement(&self) -> Option<Agreement> {
        if self.with_itself > self.with_others { self.with_itself } else { self.with_others }
    }

    /// The shift of its labels, if any, under which `test` gives clearly more than it does `unshifted`.
    fn better_shift(
        &self,
        unshifted: Agreement,
        test: impl Fn(&[ClassAndCode]) -> Option<Agreement>,
    ) -> Option<isize> {
        let mut best_shift = None;
        let mut skill_to_reach = CLEAR_SKILL.max(unshifted.skill + 0.1);
        for shift in SHIFTS {
            if let Some(agreement) = test(&self.shifted(shift).collect::<Vec<_>>())
                && agreement.skill >= skill_to_reach
            {
                best_shift = Some(shift);
                skill_to_reach = agreement.skill;
            }
        }
        best_shift
    }

    /// What seems to be wrong with the part, if it failed a test.
    fn disagreement(&self, sound_means: &ClassMeans, class_count: usize) -> Option<Disagreement> {
        let failure = self.failure?;
        let test = |samples: &[ClassAndCode]| {
            Agreement::with_others(samples, sound_means).or_else(|| Agreement::among(samples, class_count))
        };
        let agrees_with_itself = self.with_itself.is_some_and(|own| own.skill >= failure.skill + CLEAR_SKILL);
        let message = match self.better_shift(failure, test) {
            Some(1) => msg!("The labels look shifted by one record: each image fits the next label."),
            Some(-1) => msg!("The labels look shifted by one record: each image fits the previous label."),
            Some(shift) => msg!("The labels look shifted by {0} records.", shift.unsigned_abs()),
            None if agrees_with_itself => {
                msg!("The labels agree with each other, but stand for other shapes than in the other files.")
            }
            None => msg!("Most labels do not fit their images. They may belong to another file."),
        };
        Some(Disagreement { part: self.id, share: 1.0 - failure.share, message })
    }
}
