//! Seeded choices among samples. Each is a sort by hash, so it is the same on every machine.

use std::collections::BTreeMap;

use rayon::prelude::*;
use roaring::RoaringBitmap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::dataset::Dataset;
use crate::error::{Result, refuse};
use crate::message::{Message, msg};
use crate::sample::{ClassId, SampleId};

/// Keeps the choices independent of each other: the held-out samples are not the first shuffled.
#[derive(Clone, Copy)]
enum Purpose {
    Shuffle,
    Holdout,
    Limit,
}

pub struct Chooser<'a> {
    dataset: &'a Dataset,
    /// For each label, the first one that is written with the same id: 7 and “7” are one class.
    merged: Vec<ClassId>,
    seed: u64,
}

pub struct Holdout {
    pub held: RoaringBitmap,
    /// Samples of held-out writers whose class no other writer has.
    pub orphans: RoaringBitmap,
    /// Says so if less is held out than was asked for.
    pub shortfall: Option<Message>,
}

impl<'a> Chooser<'a> {
    /// `label_ids` holds the export's ids for each of the dataset's labels.
    pub fn new(dataset: &'a Dataset, label_ids: &[Option<Vec<i64>>], seed: u64) -> Self {
        let mut first = BTreeMap::new();
        let merged = (0..).zip(label_ids).map(|(class, ids)| *first.entry(ids).or_insert(class)).collect();
        Self { dataset, merged, seed }
    }

    fn class(&self, id: SampleId) -> ClassId {
        self.merged[self.dataset.class(id) as usize]
    }

    fn luck(&self, purpose: Purpose, of: impl AsRef<[u8]>) -> u64 {
        xxh3_64_with_seed(of.as_ref(), xxh3_64_with_seed(&[purpose as u8], self.seed))
    }

    pub fn shuffle(&self, ids: &mut [SampleId]) {
        ids.par_sort_by_cached_key(|id| self.luck(Purpose::Shuffle, id.to_le_bytes()));
    }

    fn by_class(&self, ids: impl IntoIterator<Item = SampleId>) -> BTreeMap<ClassId, Vec<SampleId>> {
        let mut classes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        ids.into_iter().for_each(|id| classes.entry(self.class(id)).or_default().push(id));
        classes
    }

    /// At most `limit` of each class: one from each writer before a second from any.
    pub fn limit(&self, ids: impl IntoIterator<Item = SampleId>, limit: usize) -> RoaringBitmap {
        let choose = |(class, ids): (ClassId, Vec<SampleId>)| {
            let writer = |id| {
                let name =
                    self.dataset.writer(id).unwrap_or_else(|| self.dataset.part_index(id).to_string().into());
                self.luck(Purpose::Limit, [name.as_bytes(), &class.to_le_bytes()].concat())
            };
            let mut keyed: Vec<_> = ids
                .into_iter()
                .map(|id| (writer(id), self.luck(Purpose::Limit, id.to_le_bytes()), id))
                .collect();
            keyed.sort_unstable();
            let by_writer = keyed.chunk_by(|a, b| a.0 == b.0);
            let mut turns: Vec<_> = by_writer
                .flat_map(|own| own.iter().enumerate().map(|(turn, &(writer, _, id))| (turn, writer, id)))
                .collect();
            turns.sort_unstable();
            turns.into_iter().take(limit).map(|(.., id)| id)
        };
        let mut kept: Vec<_> = self.by_class(ids).into_par_iter().flat_map_iter(choose).collect();
        kept.par_sort_unstable();
        kept.into_iter().collect()
    }

    /// The same share of every class, to within one sample, and never all of one.
    pub fn hold_out_by_class(&self, ids: &[SampleId], share: f64) -> Holdout {
        let mut classes: Vec<_> = self.by_class(ids.iter().copied()).into_iter().collect();
        classes.sort_by_key(|(class, _)| self.luck(Purpose::Holdout, class.to_be_bytes()));
        let (mut held, mut owed) = (Vec::<SampleId>::new(), 0.0f64);
        for (_, mut ids) in classes {
            let exact = ids.len() as f64 * share;
            // What rounding down leaves carries over, or classes of two would all give none.
            let rounds_up = exact.fract() > 1e-9 && owed + exact.fract() >= 0.5;
            let count = (exact as usize + usize::from(rounds_up)).min(ids.len() - 1);
            owed = (owed + exact - count as f64).min(0.5);
            ids.sort_by_cached_key(|id| self.luck(Purpose::Holdout, id.to_le_bytes()));
            held.extend(&ids[..count]);
        }
        held.sort_unstable();
        Holdout { held: held.into_iter().collect(), orphans: RoaringBitmap::new(), shortfall: None }
    }

    /// Whole writers, chosen so that every class stays in the training set.
    pub fn hold_out_by_writer(&self, ids: &[SampleId], share: f64) -> Result<Holdout> {
        let mut writers: BTreeMap<_, Vec<SampleId>> = BTreeMap::new();
        for &id in ids {
            let Some(writer) = self.dataset.writer(id) else {
                refuse!(
                    "The writers of {0} are unknown, so none can be held out. Use --by class.",
                    self.dataset.part(id).path()
                );
            };
            writers.entry(writer).or_default().push(id);
        }
        let mut writers: Vec<_> = writers
            .into_iter()
            .map(|(name, ids)| (self.luck(Purpose::Holdout, name.as_bytes()), ids))
            .collect();
        writers.sort_unstable();
        let wanted =
            ((writers.len() as f64 * share).round() as usize).max(1).min(writers.len().saturating_sub(1));

        let class = |id: SampleId| self.class(id) as usize;
        let mut in_train = vec![0u32; self.dataset.labels().len()];
        ids.iter().for_each(|&id| in_train[class(id)] += 1);
        let is_orphan = |in_train: &[u32], id| in_train[class(id)] == 0 && self.dataset.label(id).is_class();
        let (mut held, mut held_writers) = (RoaringBitmap::new(), 0);
        // A writer with classes of their own is taken only if no other will do, and only if
        // leaving those classes out costs less than half of their samples.
        for tolerated in [0.0, 0.5] {
            for (_, own) in &writers {
                if held_writers == wanted || held.contains(own[0]) {
                    continue;
                }
                own.iter().for_each(|&id| in_train[class(id)] -= 1);
                if own.iter().filter(|&&id| is_orphan(&in_train, id)).count() as f64
                    <= tolerated * own.len() as f64
                {
                    held.extend(own);
                    held_writers += 1;
                } else {
                    own.iter().for_each(|&id| in_train[class(id)] += 1);
                }
            }
            if held_writers * 2 > wanted {
                break;
            }
        }
        if held.is_empty() {
            refuse!(
                "No writer can be held out without taking their classes out of training. Use --by class."
            );
        }
        let shortfall = (held_writers < wanted).then(|| {
            msg!(
                "Only {0} of {1} writers are held out, because more would take classes out of training.",
                held_writers,
                writers.len()
            )
        });
        Ok(Holdout { orphans: held.iter().filter(|&id| is_orphan(&in_train, id)).collect(), held, shortfall })
    }
}
