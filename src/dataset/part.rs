//! One file of a dataset, or one IDX pair, or one folder of images.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::format::{About, Plan};
use crate::image::Colour;
use crate::sample::SampleId;
use crate::split::Split;

#[derive(Clone)]
pub struct Part {
    pub plan: Arc<Plan>,
    pub about: Arc<About>,
    pub entries: Range<SampleId>,
    pub samples: u32,
    /// Sound records that are no samples.
    pub others: u32,
    /// Its findings, as positions among the dataset's.
    pub findings: Range<usize>,
    pub(super) paper: Arc<OnceLock<Colour>>,
    pub(super) file_id: Arc<OnceLock<String>>,
}

impl Part {
    pub fn path(&self) -> &Path {
        &self.plan.source.path
    }

    pub fn name(&self) -> String {
        self.plan.source.name()
    }

    pub fn split(&self) -> Option<Split> {
        self.plan.split
    }
}
