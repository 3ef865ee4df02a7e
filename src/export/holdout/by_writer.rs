//! Holds out whole writers.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::copies::Copies;
use super::outcome::Holdout;
use crate::dataset::Dataset;
use crate::export::merged_classes::MergedClasses;
use crate::export::random::{RandomChoice, RandomOrder};
use crate::model::{OptionName, Result, SampleId, SampleSet, msg, refuse};

/// Whole writers, chosen so that every class that is written has samples in training.
///
/// Writers are tried in a random order. The first round passes over any who has the last training
/// samples of a class. If it finds no more than half of the writers that are wanted, a second round
/// also takes those for whom such samples are at most half of their own. Those samples are left out.
///
/// Say that one of three writers is wanted, and that they are tried in the order A, B, C:
///
/// | A        | B        | C        | Outcome                                                  |
/// |----------|----------|----------|----------------------------------------------------------|
/// | 安 完 宿 | 安 完    | 安 完    | Only A has 宿, so B is held out.                         |
/// | 安 完 宿 | 安 完 守 | 安 完 宝 | The second round holds out A, and A's 宿 is left out.    |
/// | 宿       | 守       | 宝       | Nobody can be held out, and the export is refused.       |
///
/// Writers who share a copy move together. If that gives no more than half of the writers that are
/// wanted, they move alone, and the shared samples are written on one side only.
pub fn hold_out_by_writer(
    dataset: &Dataset,
    classes: &MergedClasses,
    ids: &[SampleId],
    copies: &Copies,
    share: f64,
    seed: u64,
) -> Result<Holdout> {
    let writers = writers_in_random_order(dataset, ids, seed)?;
    // At least one, and never all.
    let wanted =
        ((writers.len() as f64 * share).round() as usize).max(1).min(writers.len().saturating_sub(1));

    let divide = |mut teams: Vec<Team>| {
        // Those go first who have a copy in the split that they would join. The sort is stable.
        teams.sort_by_cached_key(|team| !team.samples().any(|id| copies.bound_for_holdout.contains(id)));
        let mut division = WriterDivision::new(dataset, classes, ids);
        division.hold_out_up_to(wanted, &teams, 0.0);
        if division.held_out_writers * 2 <= wanted {
            division.hold_out_up_to(wanted, &teams, 0.5);
        }
        division
    };
    let mut division = divide(teams_that_share_copies(dataset, &writers, copies));
    let has_copies = copies.groups().next().is_some();
    if has_copies && division.held_out_writers * 2 <= wanted {
        division = divide(writers.iter().map(|samples| Team(vec![samples])).collect());
    }
    let leaks = division.leave_out_leaks(copies);
    if (&division.held_out - &leaks).is_empty() && !leaks.is_empty() {
        refuse!("No writer can be held out, because the others have exact copies of all their samples.");
    }
    if division.held_out.is_empty() {
        refuse!(
            "No writer can be held out without taking their classes out of training. Use {0}.",
            OptionName::ByClass
        );
    }
    let mut note = None;
    if division.held_out_writers < wanted && has_copies {
        note = Some(msg!(
            "Only {0} of {1} writers are held out, because more would part exact copies or take classes out of training.",
            division.held_out_writers,
            writers.len()
        ));
    } else if division.held_out_writers < wanted {
        note = Some(msg!(
            "Only {0} of {1} writers are held out, because more would take classes out of training.",
            division.held_out_writers,
            writers.len()
        ));
    }
    let only_in_holdout =
        division.held_out.iter().filter(|&id| division.training_lacks_class_of(id)).collect();
    Ok(Holdout { samples: division.held_out, only_in_holdout, leaks, note })
}

/// The samples of each writer.
fn writers_in_random_order(dataset: &Dataset, ids: &[SampleId], seed: u64) -> Result<Vec<Vec<SampleId>>> {
    let mut by_name: BTreeMap<_, Vec<SampleId>> = BTreeMap::new();
    for &id in ids {
        let Some(name) = dataset.writer(id) else {
            refuse!(
                "The writers of {0} are unknown, so none can be held out. Use {1}.",
                dataset.part_of(id).path(),
                OptionName::ByClass
            );
        };
        by_name.entry(name).or_default().push(id);
    }
    let order = RandomOrder::new(RandomChoice::Holdout, seed);
    let mut writers: Vec<_> = by_name.into_iter().collect();
    writers.sort_by_key(|(name, _)| order.key(name.as_bytes()));
    Ok(writers.into_iter().map(|(_, samples)| samples).collect())
}

/// The samples of each of some writers who move together.
struct Team<'a>(Vec<&'a [SampleId]>);

impl Team<'_> {
    fn samples(&self) -> impl Iterator<Item = SampleId> {
        self.0.iter().flat_map(|samples| samples.iter().copied())
    }
}

/// If A shares a copy with B, and B another with C, all three are one team. It stands where the first
/// of them does.
fn teams_that_share_copies<'a>(
    dataset: &Dataset,
    writers: &'a [Vec<SampleId>],
    copies: &Copies,
) -> Vec<Team<'a>> {
    let positions: FxHashMap<_, usize> =
        writers.iter().map(|samples| dataset.writer(samples[0])).zip(0..).collect();
    // Each writer points to an earlier one of the team, and the first one to itself.
    let mut earlier: Vec<usize> = (0..writers.len()).collect();
    for group in copies.groups() {
        for pair in group.array_windows() {
            let [a, b] = pair.map(|id| first_of_team(&mut earlier, positions[&dataset.writer(id)]));
            earlier[a.max(b)] = a.min(b);
        }
    }
    let mut teams: BTreeMap<usize, Vec<&[SampleId]>> = BTreeMap::new();
    for (position, samples) in writers.iter().enumerate() {
        teams.entry(first_of_team(&mut earlier, position)).or_default().push(samples);
    }
    teams.into_values().map(Team).collect()
}

fn first_of_team(earlier: &mut [usize], mut writer: usize) -> usize {
    while earlier[writer] != writer {
        // Skipping a step keeps the chains short.
        earlier[writer] = earlier[earlier[writer]];
        writer = earlier[writer];
    }
    writer
}

/// The two sides of a holdout by writer, while writers move from training to the holdout.
struct WriterDivision<'a> {
    dataset: &'a Dataset,
    classes: &'a MergedClasses<'a>,
    /// How many samples of each class are in training.
    training_counts: Vec<u32>,
    held_out: SampleSet,
    held_out_writers: usize,
}

impl<'a> WriterDivision<'a> {
    /// Starts with all of `ids` in training.
    fn new(dataset: &'a Dataset, classes: &'a MergedClasses<'a>, ids: &[SampleId]) -> Self {
        let training_counts = vec![0; dataset.labels().len()];
        let mut division =
            Self { dataset, classes, training_counts, held_out: SampleSet::new(), held_out_writers: 0 };
        division.add_to_training(ids);
        division
    }

    /// One round. It takes a team only if at most `tolerated_loss` of their samples must be left out.
    fn hold_out_up_to(&mut self, wanted: usize, teams: &[Team], tolerated_loss: f64) {
        for team in teams {
            if self.held_out_writers + team.0.len() > wanted || self.held_out.contains(team.0[0][0]) {
                continue;
            }
            let samples: Vec<_> = team.samples().collect();
            self.remove_from_training(&samples);
            let lost = samples.iter().filter(|&&id| self.training_lacks_class_of(id)).count();
            if lost as f64 <= tolerated_loss * samples.len() as f64 {
                self.held_out.extend(samples);
                self.held_out_writers += team.0.len();
            } else {
                self.add_to_training(&samples);
            }
        }
    }

    /// The samples that still have a copy on the other side. Training keeps its own, unless the copy
    /// was in the other split from the start.
    fn leave_out_leaks(&mut self, copies: &Copies) -> SampleSet {
        let mut leaks = &copies.bound_for_holdout - &self.held_out;
        self.remove_from_training(&leaks.to_vec());
        for group in copies.groups() {
            if group.iter().any(|&id| !self.held_out.contains(id) && !leaks.contains(id)) {
                leaks.extend(group.iter().copied().filter(|&id| self.held_out.contains(id)));
            }
        }
        leaks
    }

    fn add_to_training(&mut self, ids: &[SampleId]) {
        for &id in ids {
            self.training_counts[self.classes.class(id).index()] += 1;
        }
    }

    fn remove_from_training(&mut self, ids: &[SampleId]) {
        for &id in ids {
            self.training_counts[self.classes.class(id).index()] -= 1;
        }
    }

    /// A line of text is no class, so training need not have the same line.
    fn training_lacks_class_of(&self, id: SampleId) -> bool {
        self.training_counts[self.classes.class(id).index()] == 0 && self.dataset.label(id).is_class()
    }
}
