//! Holds out a share of each class.

use std::collections::BTreeMap;

use super::copies::Copies;
use super::outcome::Holdout;
use crate::export::merged_classes::MergedClasses;
use crate::export::random::{RandomChoice, RandomOrder};
use crate::model::{ClassId, SampleId, SampleSet, msg};

/// The same share of every class, to within one sample or one group of copies, and never all of one.
///
/// A sample moves together with its copies, whatever their labels. The first round takes only what
/// fits the quota of each class. Where that leaves too few, as with a quota of 1 in a class of pairs,
/// a second round lets some classes go over.
pub fn hold_out_by_class(
    classes: &MergedClasses,
    ids: &[SampleId],
    copies: &Copies,
    share: f64,
    seed: u64,
) -> Holdout {
    let order = RandomOrder::new(RandomChoice::Holdout, seed);
    let mut groups: Vec<_> = classes.group(ids).into_iter().collect();
    // Big-endian, so that class 5 does not get the key of sample 5.
    groups.sort_by_key(|(class, _)| order.key(&class.get().to_be_bytes()));
    for (_, ids) in &mut groups {
        ids.sort_by_cached_key(|&id| order.sample_key(id));
    }

    let mut division = ClassDivision::new(classes, &groups, share);
    division.hold_out(&joining_their_copies(&groups, copies).to_vec());
    division.lower_quotas_by_excess(&groups);
    for round in [Round::WithinQuotas, Round::OverQuotas] {
        // A group of copies is tried once in a round, however many members it has.
        let mut tried = SampleSet::new();
        for (class, ids) in &groups {
            for id in ids {
                if !division.tallies[class].is_short() {
                    break;
                }
                let group = copies.group_of(id);
                if !tried.contains(group[0]) && division.may_take(group, round) {
                    division.hold_out(group);
                }
                tried.insert(group[0]);
            }
        }
    }

    let mut note = None;
    if division.held_count != division.wanted {
        note = Some(msg!(
            "The holdout has {0 sample|samples} and not {1}, because exact copies stay together.",
            division.held_count,
            division.wanted
        ));
    }
    let parted = copies.in_target.iter().filter(|&(&first, _)| !division.held_out.contains(first));
    let leaks = parted.flat_map(|(_, there)| there).copied().collect();
    Holdout { samples: division.held_out, leaks, note, ..Holdout::default() }
}

/// The samples that go to the holdout because a copy lies there already. Where that is all of a class,
/// one group stays in training, and its copies on the other side must be left out.
fn joining_their_copies(groups: &[(ClassId, Vec<SampleId>)], copies: &Copies) -> SampleSet {
    let mut staying = SampleSet::new();
    for (_, ids) in groups {
        if ids.iter().all(|&id| copies.bound_for_holdout.contains(id) && !staying.contains(id)) {
            staying.extend(copies.group_of(&ids[0]).iter().copied());
        }
    }
    &copies.bound_for_holdout - &staying
}

#[derive(Clone, Copy)]
enum Round {
    WithinQuotas,
    OverQuotas,
}

/// The counts of one class.
struct Tally {
    size: usize,
    quota: usize,
    held_out: usize,
}

impl Tally {
    fn is_short(&self) -> bool {
        self.held_out < self.quota
    }
}

/// The two sides of a holdout by class, while samples move from training to the holdout.
struct ClassDivision<'a> {
    classes: &'a MergedClasses<'a>,
    tallies: BTreeMap<ClassId, Tally>,
    wanted: usize,
    held_out: SampleSet,
    held_count: usize,
}

impl<'a> ClassDivision<'a> {
    /// Gives each class its quota.
    ///
    /// Rounding each class alone would hold out nothing of many small ones. So the classes go in a random
    /// order, and what one falls short by carries over. With a share of 0.2 and classes of two samples:
    ///
    /// | Class | Its share | With the carry | Quota | Carry |
    /// |-------|-----------|----------------|-------|-------|
    /// | 1st   | 0.4       | 0.4            | 0     | 0.4   |
    /// | 2nd   | 0.4       | 0.8            | 1     | -0.2  |
    /// | 3rd   | 0.4       | 0.2            | 0     | 0.2   |
    /// | 4th   | 0.4       | 0.6            | 1     | -0.4  |
    fn new(classes: &'a MergedClasses<'a>, groups: &[(ClassId, Vec<SampleId>)], share: f64) -> Self {
        let mut tallies = BTreeMap::new();
        let mut carry = 0.0;
        for (class, ids) in groups {
            let exact = ids.len() as f64 * share;
            let is_whole = exact.fract() <= 1e-9;
            let mut quota = exact as usize;
            if !is_whole && carry + exact.fract() >= 0.5 {
                quota += 1;
            }
            quota = quota.min(ids.len() - 1);
            // A class of one can give nothing. The cap keeps such classes from running up a debt.
            carry = f64::min(carry + exact - quota as f64, 0.5);
            tallies.insert(*class, Tally { size: ids.len(), quota, held_out: 0 });
        }
        let wanted = tallies.values().map(|tally| tally.quota).sum();
        Self { classes, tallies, wanted, held_out: SampleSet::new(), held_count: 0 }
    }

    /// Where some classes are over their quotas already, the others take turns to give one less.
    fn lower_quotas_by_excess(&mut self, groups: &[(ClassId, Vec<SampleId>)]) {
        let mut excess: usize =
            self.tallies.values().map(|tally| tally.held_out.saturating_sub(tally.quota)).sum();
        let mut short_classes: Vec<ClassId> = groups.iter().map(|(class, _)| *class).collect();
        while excess > 0 && !short_classes.is_empty() {
            short_classes.retain(|class| self.tallies[class].is_short());
            for &class in short_classes.iter().take(excess) {
                self.tally(class).quota -= 1;
                excess -= 1;
            }
        }
    }

    fn may_take(&self, group: &[SampleId], round: Round) -> bool {
        if self.held_out.contains(group[0]) {
            return false;
        }
        let by_class = self.classes.group(group);
        let mut counts = by_class.iter().map(|(class, ids)| (&self.tallies[class], ids.len()));
        match round {
            Round::WithinQuotas => counts.all(|(tally, count)| tally.held_out + count <= tally.quota),
            Round::OverQuotas => {
                let distance = |count: usize| count.abs_diff(self.wanted);
                let comes_nearer = distance(self.held_count + group.len()) < distance(self.held_count);
                let is_first = self.held_count == 0;
                (comes_nearer || is_first) && counts.all(|(tally, count)| tally.held_out + count < tally.size)
            }
        }
    }

    fn hold_out(&mut self, ids: &[SampleId]) {
        for &id in ids {
            self.held_out.insert(id);
            self.tally(self.classes.class(id)).held_out += 1;
        }
        self.held_count += ids.len();
    }

    fn tally(&mut self, class: ClassId) -> &mut Tally {
        self.tallies.get_mut(&class).expect("every candidate's class has a tally")
    }
}
