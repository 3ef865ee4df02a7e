//! The mean code of each class.

use rayon::prelude::*;

use super::code::{Code, DIMENSIONS, rounded, squared_distance};
use super::{Row, examples};
use crate::sample::ClassId;

/// Kept as exact sums, so that samples can be taken out again.
#[derive(Clone)]
pub struct Means {
    counts: Vec<u32>,
    sums: Vec<[i64; DIMENSIONS]>,
}

impl Means {
    pub fn of<'a>(members: impl Iterator<Item = (ClassId, &'a Code)>, classes: usize) -> Self {
        let mut means = Self { counts: vec![0; classes], sums: vec![[0; DIMENSIONS]; classes] };
        members.for_each(|(class, code)| means.add(class, code, 1));
        means
    }

    /// The means as they would be without the examples among `rows`.
    pub fn without(&self, rows: &[Row]) -> Self {
        let mut rest = self.clone();
        examples(rows).for_each(|(class, code)| rest.add(class, code, -1));
        rest
    }

    fn add(&mut self, class: ClassId, code: &Code, times: i16) {
        let class = class as usize;
        self.counts[class] = self.counts[class].wrapping_add_signed(times.into());
        for (sum, &value) in self.sums[class].iter_mut().zip(code) {
            *sum += i64::from(times * i16::from(value));
        }
    }

    pub fn count(&self, class: ClassId) -> u32 {
        self.counts[class as usize]
    }

    /// The classes that have at least `least` members.
    pub fn classes_with(&self, least: u32) -> Vec<ClassId> {
        (0..self.counts.len() as ClassId).filter(|&class| self.count(class) >= least).collect()
    }

    /// The mean of every class, by class.
    pub fn codes(&self) -> Vec<Code> {
        let mean = |(sums, &count): (&[i64; DIMENSIONS], &u32)| {
            rounded(&sums.map(|sum| sum as f32 / count.max(1) as f32))
        };
        self.sums.iter().zip(&self.counts).map(mean).collect()
    }

    /// For each class, its examples as places in `rows`, nearest to the mean first.
    pub fn typical_first(&self, rows: &[Row]) -> Vec<Vec<u32>> {
        let mut members: Vec<Vec<u32>> =
            self.counts.iter().map(|&count| Vec::with_capacity(count as usize)).collect();
        for (place, row) in rows.iter().enumerate() {
            if let Some(class) = row.example_of() {
                members[class as usize].push(place as u32);
            }
        }
        members.par_iter_mut().zip(self.codes()).for_each(|(members, mean)| {
            members.sort_by_cached_key(|&place| squared_distance(&rows[place as usize].code, &mean) as u32);
        });
        members
    }
}
