//! The mean code of each class.

use rayon::prelude::*;

use super::labelled::{ClassAndCode, LabelledCodes};
use crate::model::ClassId;
use crate::similar::code::{Code, DIMENSIONS, rounded, squared_distance};

/// Kept as exact sums, so that samples can be taken out again.
#[derive(Clone)]
pub struct ClassMeans {
    counts: Vec<u32>,
    sums: Vec<[i64; DIMENSIONS]>,
}

impl ClassMeans {
    pub fn of<'a>(members: impl Iterator<Item = ClassAndCode<'a>>, class_count: usize) -> Self {
        let mut means = Self { counts: vec![0; class_count], sums: vec![[0; DIMENSIONS]; class_count] };
        for (class, code) in members {
            means.counts[class.index()] += 1;
            for (sum, &value) in means.sums[class.index()].iter_mut().zip(code) {
                *sum += i64::from(value);
            }
        }
        means
    }

    /// The means as they would be without some of their members.
    pub fn without(&self, members: &[ClassAndCode]) -> Self {
        let mut rest = self.clone();
        for &(class, code) in members {
            rest.counts[class.index()] -= 1;
            for (sum, &value) in rest.sums[class.index()].iter_mut().zip(code) {
                *sum -= i64::from(value);
            }
        }
        rest
    }

    pub fn count(&self, class: ClassId) -> u32 {
        self.counts[class.index()]
    }

    /// The classes that have at least `least` members.
    pub fn classes_with(&self, least: u32) -> Vec<ClassId> {
        (0..self.counts.len()).map(ClassId::from_index).filter(|&class| self.count(class) >= least).collect()
    }

    /// The mean of every class, by class.
    pub fn codes(&self) -> Vec<Code> {
        let mut codes = Vec::with_capacity(self.sums.len());
        for (sums, &count) in self.sums.iter().zip(&self.counts) {
            codes.push(rounded(&sums.map(|sum| sum as f32 / count.max(1) as f32)));
        }
        codes
    }

    /// For each class, the rows of its examples, nearest to the mean first.
    pub fn typical_first(&self, labelled: &LabelledCodes) -> Vec<Vec<u32>> {
        let mut rows_by_class: Vec<Vec<u32>> =
            self.counts.iter().map(|&count| Vec::with_capacity(count as usize)).collect();
        for (row, sample) in (0..).zip(&labelled.samples) {
            if let Some(class) = sample.example_of() {
                rows_by_class[class.index()].push(row);
            }
        }
        rows_by_class.par_iter_mut().zip(self.codes()).for_each(|(rows, mean)| {
            rows.sort_by_cached_key(|&row| squared_distance(&labelled.codes[row as usize], &mean) as u32);
        });
        rows_by_class
    }
}
