//! The labels of a review, laid over those of the index. The index itself never changes.

use std::sync::Arc;

use super::classes::Classes;
use super::marks::Marks;
use crate::model::{ClassId, SampleId};

/// Samples are grouped into pages of this many, and only a page with a new label takes memory.
const PAGE: usize = 1024;

/// A class for each sample of a page, or [`UNCHANGED`].
type Page = Box<[ClassId; PAGE]>;

const UNCHANGED: ClassId = ClassId::new(u32::MAX);

#[derive(Default)]
pub struct Overlay {
    /// The stored labels under their own ids, and then those that only the review has.
    pub classes: Arc<Classes>,
    pages: Vec<Option<Page>>,
}

impl Overlay {
    pub fn new(stored: &Arc<Classes>, marks: &Marks) -> Self {
        let mut overlay = Self { classes: stored.clone(), pages: Vec::new() };
        for (label, samples) in marks.new_labels() {
            let class = Classes::find_or_add(&mut overlay.classes, label);
            for id in samples.iter() {
                overlay.set(id, class);
            }
        }
        overlay
    }

    /// The class that the review gives a sample, if it gives one.
    #[inline]
    pub fn class(&self, id: SampleId) -> Option<ClassId> {
        let page = self.pages.get(id.index() / PAGE)?.as_ref()?;
        let class = page[id.index() % PAGE];
        (class != UNCHANGED).then_some(class)
    }

    fn set(&mut self, id: SampleId, class: ClassId) {
        let number = id.index() / PAGE;
        if self.pages.len() <= number {
            self.pages.resize(number + 1, None);
        }
        let page = self.pages[number].get_or_insert_with(|| Box::new([UNCHANGED; PAGE]));
        page[id.index() % PAGE] = class;
    }
}
