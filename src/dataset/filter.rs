//! Which samples are wanted, and in what order.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use rayon::prelude::*;
use roaring::RoaringBitmap;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Dataset, MarkKind, Part};
use crate::error::Result;
use crate::finding::FindingKind;
use crate::label::Label;
use crate::message::msg;
use crate::sample::SampleId;
use crate::split::Split;

/// One condition. Terms of one kind widen a filter; terms of different kinds narrow it.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Class(Label),
    Split(Split),
    /// One part, by its path.
    Part(PathBuf),
    /// Files by name, or by path where the pattern has a `/`.
    Files(GlobPattern),
    Writer(String),
    Finding(FindingKind),
    Doubtful,
    Mark(MarkKind),
}

#[derive(Clone, Debug)]
pub struct GlobPattern(GlobMatcher);

impl PartialEq for GlobPattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.glob() == other.0.glob()
    }
}

impl GlobPattern {
    pub fn text(&self) -> &str {
        self.0.glob().glob()
    }

    fn matches(&self, path: &Path) -> bool {
        match self.text().contains('/') {
            true => {
                path.ancestors().any(|above| path.strip_prefix(above).is_ok_and(|tail| self.0.is_match(tail)))
                    || self.0.is_match(Path::new(".").join(path))
            }
            false => path.file_name().is_some_and(|name| self.0.is_match(name)),
        }
    }
}

impl Term {
    pub fn files(pattern: &str) -> Result<Self> {
        let glob = GlobBuilder::new(pattern).backslash_escape(false).build();
        let glob = glob.map_err(|error| msg!("The file pattern is not valid: {0}", error.to_string()))?;
        Ok(Self::Files(GlobPattern(glob.compile_matcher())))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    pub terms: Vec<Term>,
}

/// The terms of one kind. With none, everything passes.
macro_rules! terms {
    ($filter:expr, $pattern:pat => $value:expr) => {
        $filter.terms.iter().filter_map(|term| match term {
            $pattern => Some($value),
            _ => None,
        })
    };
}

fn passes(tests: impl Iterator<Item = bool>) -> bool {
    let mut tests = tests.peekable();
    tests.peek().is_none() || tests.any(|passed| passed)
}

impl Filter {
    pub fn classes(&self) -> impl Iterator<Item = &Label> {
        terms!(self, Term::Class(label) => label)
    }

    pub fn without_classes(&self) -> Self {
        Self { terms: self.terms.iter().filter(|term| !matches!(term, Term::Class(_))).cloned().collect() }
    }

    /// The entries that pass, in file order. `listed` gives the samples that a finding or mark
    /// term stands for, which the dataset alone does not know.
    pub fn select(&self, dataset: &Dataset, listed: &dyn Fn(&Term) -> RoaringBitmap) -> Vec<SampleId> {
        let wanted: FxHashSet<&Label> = self.classes().collect();
        let keeps_class = |label: &Label| {
            wanted.is_empty()
                || wanted.contains(label)
                || label.members().any(|member| wanted.contains(&member))
        };
        let class_mask: Vec<bool> = dataset.labels().iter().map(keeps_class).collect();
        let union = |is_of_kind: fn(&Term) -> bool| {
            self.terms.iter().filter(|term| is_of_kind(term)).map(listed).reduce(|a, b| a | b)
        };
        let lists = [
            union(|term| matches!(term, Term::Finding(_) | Term::Doubtful)),
            union(|term| matches!(term, Term::Mark(_))),
        ];
        let within = lists.into_iter().flatten().reduce(|a, b| a & b);

        let mut ids = Vec::new();
        for part in dataset
            .parts()
            .iter()
            .filter(|part| passes(terms!(self, Term::Split(split) => part.split() == Some(*split))))
        {
            let (whole_file, whole_writer) =
                (self.keeps_file(part, part.path()), self.keeps_writer(part.plan.writer.as_deref()));
            if !whole_file && !part.plan.source.is_joined() || !whole_writer && part.about.writers.is_none() {
                continue;
            }
            let start = ids.len();
            if wanted.is_empty() {
                ids.extend(part.entries.clone());
            } else {
                for (first, entries) in
                    dataset.entries.slices(part.entries.start as usize..part.entries.end as usize)
                {
                    ids.extend(
                        (first as u32..)
                            .zip(entries)
                            .filter(|(_, entry)| class_mask[entry.class() as usize])
                            .map(|(id, _)| id),
                    );
                }
            }
            if within.is_some() || !whole_file || !whole_writer {
                let fails = |id: &mut SampleId| {
                    within.as_ref().is_some_and(|within| !within.contains(*id))
                        || !whole_file && !self.keeps_file(part, dataset.place(*id).path)
                        || !whole_writer && !self.keeps_writer(dataset.writer(*id).as_deref())
                };
                ids.extract_if(start.., fails).for_each(drop);
            }
        }
        ids
    }

    fn keeps_file(&self, part: &Part, path: &Path) -> bool {
        let by_path = terms!(self, Term::Part(wanted) => wanted == part.path());
        passes(by_path.chain(terms!(self, Term::Files(pattern) => pattern.matches(path))))
    }

    fn keeps_writer(&self, writer: Option<&str>) -> bool {
        passes(
            terms!(self, Term::Writer(wanted) => writer.is_some_and(|writer| wanted.eq_ignore_ascii_case(writer))),
        )
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    #[default]
    File,
    Class,
    Size,
    Oddness,
}

impl Sort {
    /// Orders `ids`; ties stay in file order.
    pub fn apply(self, dataset: &Dataset, ids: &mut [SampleId], oddness: impl Fn(SampleId) -> f32 + Sync) {
        match self {
            Self::File => {}
            Self::Class => {
                let mut classes: Vec<usize> = (0..dataset.labels().len()).collect();
                classes.sort_by_key(|&class| &dataset.labels()[class]);
                let mut ranks = vec![0; classes.len()];
                (0..).zip(classes).for_each(|(rank, class)| ranks[class] = rank);
                sort_by_number(ids, |id| ranks[dataset.class(id) as usize]);
            }
            Self::Size => sort_by_number(ids, |id| {
                u32::from(dataset.entry(id).width) * u32::from(dataset.entry(id).height)
            }),
            Self::Oddness => sort_by_number(ids, |id| {
                // The bits of a float, turned so that the highest value sorts first.
                let bits = oddness(id).to_bits();
                if bits >> 31 == 0 { bits ^ (u32::MAX >> 1) } else { bits }
            }),
        }
    }
}

/// Looks each key up once, which spares millions of cache misses.
fn sort_by_number(ids: &mut [SampleId], key: impl Fn(SampleId) -> u32 + Sync) {
    let mut keyed: Vec<u64> = ids.iter().map(|&id| u64::from(key(id)) << 32 | u64::from(id)).collect();
    keyed.par_sort_unstable();
    ids.iter_mut().zip(keyed).for_each(|(id, keyed)| *id = keyed as u32);
}
