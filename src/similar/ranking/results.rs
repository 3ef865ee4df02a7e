//! What comparing the samples found, arranged for quick questions.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::labelled::LabelledCodes;
use super::misfit::{LEAST_NEIGHBOURS, Misfits};
use super::parts::Disagreement;
use crate::dataset::Dataset;
use crate::model::{ClassId, Column, ColumnName, ColumnType, FnColumn, Message, SampleId, Value, msg};
use crate::similar::code::squared_distance;
use crate::similar::nearest::nearest;

/// A sample's place in the review queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspect {
    /// The sample.
    pub sample: SampleId,
    /// How much better `suggestion` fits than the sample's own class, as the natural logarithm of a
    /// ratio of squared distances. At zero they fit equally well, and below zero its own class fits
    /// best. It is not a probability.
    pub score: f32,
    /// The other class that fits best, among the labels of [`Ranking::dataset`].
    pub suggestion: ClassId,
}

/// The suspect labels and the look-alikes of a dataset.
pub struct Ranking {
    dataset: Dataset,
    labelled: LabelledCodes,
    /// By row; 0 where it is unknown.
    oddness: Vec<f32>,
    /// The rows of each class's examples, most typical first.
    examples_by_class: Vec<Vec<u32>>,
    /// For each class, how often it is confused with each other one.
    confusions: Vec<FxHashMap<ClassId, u32>>,
    suspects: Vec<Suspect>,
    /// The suspects in file order. Only columns need them, so they are sorted on first use.
    suspects_by_sample: OnceLock<Vec<Suspect>>,
    disagreements: Vec<Disagreement>,
    unjudged: usize,
    too_little: Option<Message>,
}

impl Ranking {
    pub(super) fn new(
        dataset: &Dataset,
        labelled: LabelledCodes,
        examples_by_class: Vec<Vec<u32>>,
        misfits: &[Misfits],
        disagreements: Vec<Disagreement>,
    ) -> Self {
        let mut suspects = worst_first(&labelled, misfits);
        let to_be_scored = labelled.samples.iter().filter(|sample| sample.is_to_be_scored()).count();
        let too_little = why_too_little(&labelled, &examples_by_class, to_be_scored, suspects.len());
        if too_little.is_some() {
            suspects.clear();
        }
        Self {
            // The columns of an earlier ranking would keep all of that one in memory.
            dataset: dataset.without_added_columns(),
            labelled,
            oddness: misfits.iter().map(|misfits| misfits.own.unwrap_or(0.0)).collect(),
            examples_by_class,
            confusions: count_confusions(dataset, &suspects),
            unjudged: to_be_scored - suspects.len(),
            suspects,
            suspects_by_sample: OnceLock::new(),
            disagreements,
            too_little,
        }
    }

    /// The snapshot whose labels were ranked. Every [`ClassId`] here is one of its classes.
    pub fn dataset(&self) -> &Dataset {
        &self.dataset
    }

    /// The columns [`oddness`](ColumnName::ODDNESS), [`score`](ColumnName::SCORE) and
    /// [`suggestion`](ColumnName::SUGGESTION), for [`Dataset::with_columns`].
    pub fn columns(self: &Arc<Self>) -> Vec<Arc<dyn Column>> {
        let column = |name, value_type, value: fn(&Arc<Self>, SampleId) -> Value<'_>| -> Arc<dyn Column> {
            Arc::new(FnColumn::new(name, value_type, self.clone(), value))
        };
        vec![
            column(ColumnName::ODDNESS, ColumnType::Number, |ranking, id| {
                let oddness = ranking.oddness(id);
                if oddness > 0.0 { oddness.into() } else { Value::Missing }
            }),
            column(ColumnName::SCORE, ColumnType::Number, |ranking, id| {
                ranking.suspect(id).map(|suspect| suspect.score).into()
            }),
            column(ColumnName::SUGGESTION, ColumnType::Label, |ranking, id| {
                ranking.suspect(id).map(|suspect| ranking.dataset.label_of_class(suspect.suggestion)).into()
            }),
        ]
    }

    fn suspect(&self, sample: SampleId) -> Option<&Suspect> {
        let suspects = self.suspects_by_sample.get_or_init(|| {
            let mut suspects = self.suspects.clone();
            suspects.sort_unstable_by_key(|suspect| suspect.sample);
            suspects
        });
        let position = suspects.binary_search_by_key(&sample, |suspect| suspect.sample).ok()?;
        Some(&suspects[position])
    }

    /// Every sample with a score, worst first. Only those with a positive one fit another class better.
    pub fn suspects(&self) -> &[Suspect] {
        &self.suspects
    }

    /// Why no label has a score, if none has. Look-alikes work all the same.
    pub fn too_little(&self) -> Option<&Message> {
        self.too_little.as_ref()
    }

    /// How many labelled samples have no score, because their classes have too few others.
    pub fn unjudged(&self) -> usize {
        self.unjudged
    }

    /// The parts whose labels mostly disagree, in order. Their samples are not among the suspects.
    pub fn disagreeing_parts(&self) -> &[Disagreement] {
        &self.disagreements
    }

    /// How unlike the rest of its class a sample is: higher is odder, and 0 means unknown.
    pub fn oddness(&self, sample: SampleId) -> f32 {
        self.labelled.row_of(sample).map_or(0.0, |row| self.oddness[row])
    }

    /// Up to `count` different samples of `class`, most typical first.
    pub fn typical(&self, class: ClassId, count: usize) -> Vec<SampleId> {
        let Some(rows) = self.examples_by_class.get(class.index()) else { return Vec::new() };
        rows.iter().take(count).map(|&row| self.labelled.samples[row as usize].id).collect()
    }

    /// The `count` other samples that are most like `sample`, whatever their labels, nearest first.
    /// It scans the whole dataset, so keep it out of a frame.
    pub fn look_alikes(&self, sample: SampleId, count: usize) -> Vec<SampleId> {
        let Some(own_row) = self.labelled.row_of(sample) else { return Vec::new() };
        let codes = &self.labelled.codes;
        let distances: Vec<f32> = codes.iter().map(|code| squared_distance(&codes[own_row], code)).collect();
        // One more than is asked for, because the sample is nearest to itself.
        let mut rows = nearest(&distances, 0.0, count.min(distances.len()) + 1);
        rows.retain(|&row| row != own_row);
        rows.iter().take(count).map(|&row| self.labelled.samples[row].id).collect()
    }

    /// The classes that `class` is confused with, most often first. Each comes with the number of
    /// samples, in either of the two, that fit the other better.
    pub fn confused_with(&self, class: ClassId) -> Vec<(ClassId, u32)> {
        let Some(counts) = self.confusions.get(class.index()) else { return Vec::new() };
        let mut others: Vec<_> = counts.iter().map(|(&other, &count)| (other, count)).collect();
        others.sort_unstable_by_key(|&(other, count)| (Reverse(count), other));
        others
    }
}

fn worst_first(labelled: &LabelledCodes, misfits: &[Misfits]) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for (sample, misfits) in labelled.samples.iter().zip(misfits) {
        if sample.is_to_be_scored()
            && let (Some(own), Some(other)) = (misfits.own, misfits.best_other)
        {
            let score = (own / other.misfit).ln();
            suspects.push(Suspect { sample: sample.id, score, suggestion: other.class });
        }
    }
    suspects.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.sample.cmp(&b.sample)));
    suspects
}

fn count_confusions(dataset: &Dataset, worst_first: &[Suspect]) -> Vec<FxHashMap<ClassId, u32>> {
    let mut confusions = vec![FxHashMap::default(); dataset.labels().len()];
    for suspect in worst_first.iter().take_while(|suspect| suspect.score > 0.0) {
        let (own, other) = (dataset.class(suspect.sample), suspect.suggestion);
        *confusions[own.index()].entry(other).or_default() += 1;
        *confusions[other.index()].entry(own).or_default() += 1;
    }
    confusions
}

fn why_too_little(
    labelled: &LabelledCodes,
    examples_by_class: &[Vec<u32>],
    to_be_scored: usize,
    scored: usize,
) -> Option<Message> {
    // Where hardly any class is large enough, the few that are owe it to stray labels.
    const LEAST_SHARE_SCORED: f32 = 0.1;
    if labelled.samples.iter().all(|sample| sample.class.is_none()) {
        Some(msg!("No sample is labelled with a single class, so there are no labels to judge."))
    } else if to_be_scored == 0 {
        Some(msg!("No file has labels that fit its images, so there is nothing to judge a label by."))
    } else if examples_by_class.iter().filter(|examples| !examples.is_empty()).count() < 2 {
        Some(msg!("There is only one class, so no other could fit better."))
    } else if (scored as f32) < LEAST_SHARE_SCORED * to_be_scored as f32 {
        Some(msg!(
            "Too few samples to judge: a class needs at least {0} different ones. Open more writers together.",
            LEAST_NEIGHBOURS + 1
        ))
    } else {
        None
    }
}
