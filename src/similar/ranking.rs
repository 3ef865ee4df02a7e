//! What comparing the samples found, arranged for quick questions.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::code::squared_distance;
use super::judge::{LEAST_WITNESSES, Verdict};
use super::nearest::nearest;
use super::{Disagreement, Row};
use crate::message::{Message, msg};
use crate::sample::{ClassId, SampleId};

/// A sample's place in the review queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspect {
    /// The sample.
    pub sample: SampleId,
    /// How much better `suggestion` fits than the sample's own class, as the natural logarithm of a
    /// ratio of squared distances. At zero they fit equally well, and below zero its own class fits
    /// best. It is not a probability.
    pub score: f32,
    /// The other class that fits best.
    pub suggestion: ClassId,
}

/// The suspect labels and the look-alikes of a dataset.
pub struct Ranking {
    /// In order of sample.
    rows: Vec<Row>,
    /// By row.
    oddness: Vec<f32>,
    /// By class: places in `rows`, most typical first.
    examples: Vec<Vec<u32>>,
    /// By class.
    confusions: Vec<FxHashMap<ClassId, u32>>,
    suspects: Vec<Suspect>,
    disagreements: Vec<Disagreement>,
    unjudged: usize,
    too_little: Option<Message>,
}

impl Ranking {
    pub(super) fn new(
        rows: Vec<Row>,
        examples: Vec<Vec<u32>>,
        verdicts: &[Verdict],
        disagreements: Vec<Disagreement>,
    ) -> Self {
        let suspect = |(row, verdict): (&Row, &Verdict)| {
            let (own, (rival, suggestion)) = (verdict.own?, verdict.rival?);
            row.trusted.then(|| Suspect { sample: row.sample, score: (own / rival).ln(), suggestion })
        };
        let mut suspects: Vec<Suspect> = rows.iter().zip(verdicts).filter_map(suspect).collect();
        suspects.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.sample.cmp(&b.sample)));

        let too_little = why_too_little(&rows, &examples, suspects.len());
        if too_little.is_some() {
            suspects.clear();
        }
        let mut ranking = Self {
            oddness: verdicts.iter().map(|verdict| verdict.own.unwrap_or(0.0)).collect(),
            confusions: Vec::new(),
            unjudged: rows.iter().filter(|row| row.awaits_verdict()).count() - suspects.len(),
            rows,
            examples,
            suspects,
            disagreements,
            too_little,
        };
        ranking.confusions = ranking.count_confusions();
        ranking
    }

    fn count_confusions(&self) -> Vec<FxHashMap<ClassId, u32>> {
        let mut confusions = vec![FxHashMap::default(); self.examples.len()];
        for suspect in self.suspects.iter().take_while(|suspect| suspect.score > 0.0) {
            let Some(own) = self.place(suspect.sample).and_then(|place| self.rows[place].class) else {
                continue;
            };
            for (class, other) in [(own, suspect.suggestion), (suspect.suggestion, own)] {
                *confusions[class as usize].entry(other).or_default() += 1;
            }
        }
        confusions
    }

    fn place(&self, sample: SampleId) -> Option<usize> {
        self.rows.binary_search_by_key(&sample, |row| row.sample).ok()
    }

    /// Every judged sample, worst first. Only those with a positive score fit another class better.
    pub fn suspects(&self) -> &[Suspect] {
        &self.suspects
    }

    /// Why no label was judged, if none was. Look-alikes work all the same.
    pub fn too_little(&self) -> Option<&Message> {
        self.too_little.as_ref()
    }

    /// How many labelled samples are not ranked, because their classes have too few others.
    pub fn unjudged(&self) -> usize {
        self.unjudged
    }

    /// The parts whose labels mostly disagree, in order. Their samples are not among the suspects.
    pub fn disagreeing_parts(&self) -> &[Disagreement] {
        &self.disagreements
    }

    /// How unlike the rest of its class a sample is: higher is odder, and 0 means unknown.
    pub fn oddness(&self, sample: SampleId) -> f32 {
        self.place(sample).map_or(0.0, |place| self.oddness[place])
    }

    /// Up to `count` different samples of `class`, most typical first.
    pub fn typical(&self, class: ClassId, count: usize) -> Vec<SampleId> {
        let places = self.examples.get(class as usize).into_iter().flatten();
        places.take(count).map(|&place| self.rows[place as usize].sample).collect()
    }

    /// The `count` other samples that are most like `sample`, whatever their labels, nearest first.
    /// It scans the whole dataset, so keep it out of a frame.
    pub fn look_alikes(&self, sample: SampleId, count: usize) -> Vec<SampleId> {
        let Some(place) = self.place(sample) else { return Vec::new() };
        let code = &self.rows[place].code;
        let distances: Vec<f32> = self.rows.iter().map(|row| squared_distance(code, &row.code)).collect();
        let found = nearest(&distances, 0.0, count.min(distances.len()) + 1);
        found
            .into_iter()
            .filter(|&other| other != place)
            .take(count)
            .map(|other| self.rows[other].sample)
            .collect()
    }

    /// The classes that `class` is confused with, most often first. Each comes with the number of
    /// samples, in either of the two, that fit the other better.
    pub fn confused_with(&self, class: ClassId) -> Vec<(ClassId, u32)> {
        let counts = self.confusions.get(class as usize).into_iter().flatten();
        let mut others: Vec<_> = counts.map(|(&other, &count)| (other, count)).collect();
        others.sort_unstable_by_key(|&(other, count)| (Reverse(count), other));
        others
    }
}

fn why_too_little(rows: &[Row], examples: &[Vec<u32>], judged: usize) -> Option<Message> {
    // Where hardly any class is large enough, the few that are owe it to stray labels.
    const LEAST_SHARE_JUDGED: f32 = 0.1;
    let trusted = rows.iter().filter(|row| row.awaits_verdict()).count();
    if rows.iter().all(|row| row.class.is_none()) {
        Some(msg!("No sample is labelled with a single class, so there are no labels to judge."))
    } else if trusted == 0 {
        Some(msg!("No file has labels that fit its images, so there is nothing to judge a label by."))
    } else if examples.iter().filter(|examples| !examples.is_empty()).count() < 2 {
        Some(msg!("There is only one class, so no other could fit better."))
    } else if (judged as f32) < LEAST_SHARE_JUDGED * trusted as f32 {
        Some(msg!(
            "Too few samples to judge: a class needs at least {0} different ones. Open more writers together.",
            LEAST_WITNESSES + 1
        ))
    } else {
        None
    }
}
