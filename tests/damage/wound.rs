//! One thing that disks, networks and people do to a file.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};

use crate::fixtures::{noise, spliced};

/// Every wound replaces a range of bytes.
#[derive(Clone, Debug)]
pub struct Wound {
    pub range: Range<usize>,
    pub with: Vec<u8>,
}

impl Wound {
    /// Cuts, flips, zeros, insertions and deletions. Half of them fall near one of `landmarks`.
    pub fn any(file: &[u8], landmarks: Vec<usize>) -> impl Strategy<Value = Self> {
        let size = file.len();
        let near = (prop::sample::select(landmarks), 0..32usize)
            .prop_map(move |(landmark, step)| (landmark + step).saturating_sub(8).min(size - 1));
        let place = prop_oneof![0..size, near];
        let length = prop_oneof![1..12usize, 1..600usize];
        (0..5, place, length).prop_map(move |(kind, at, length)| {
            let end = (at + length).min(size);
            let (range, with) = match kind {
                0 => (at..size, vec![]),
                1 => (at..at + 1, vec![file[at] ^ 1 << (length % 8)]),
                2 => (at..end, vec![0; end - at]),
                3 => (at..at, noise(at, length)),
                _ => (at..end, vec![]),
            };
            Self { range, with }
        })
    }

    pub fn apply(&self, file: &[u8]) -> Vec<u8> {
        spliced(file, self.range.clone(), &self.with)
    }

    pub fn touches(&self, record: &Range<usize>) -> bool {
        self.range.start < record.end && record.start < self.range.end
    }

    pub fn shifts(&self) -> bool {
        self.range.len() != self.with.len()
    }
}

/// Tests a property on the same cases each time. `PROPTEST_CASES` asks for more of them.
pub fn holds<S: Strategy>(subject: &str, cases: S, property: impl Fn(S::Value) -> TestCaseResult) {
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    if let Err(failure) = TestRunner::new(config).run(&cases, property) {
        panic!("{subject}: {failure:?}");
    }
}
