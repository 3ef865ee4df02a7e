//! Review marks in the window: undo, redo, and saving each as it is made.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use parking_lot::Mutex;

use crate::dataset::{Change, Dataset, Journal, Mark, Marks, Review};
use crate::error::Error;
use crate::gui::task::{Job, Task};
use crate::message::{Message, msg};
use crate::progress::Progress;

/// The changes that could not be saved, and why.
type Unsaved = (Vec<Change>, Option<Error>);

pub struct Marking {
    pub marks: Marks,
    /// Changes whenever the marks do.
    pub revision: u64,
    /// Set when a new label has been given or taken back.
    pub labels_changed: bool,
    folder: PathBuf,
    undo: Vec<Vec<Change>>,
    redo: Vec<Vec<Change>>,
    loading: Job<Review>,
    /// Made before the saved marks had come, and so to be laid over them.
    early: Option<Vec<Change>>,
    journal: Arc<Mutex<Journal>>,
    queue: Vec<Change>,
    saving: Option<Task<Unsaved>>,
    /// Tried again with the next mark.
    failed: Vec<Change>,
}

impl Marking {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            marks: Marks::default(),
            revision: 0,
            labels_changed: false,
            journal: Arc::new(Mutex::new(Journal::new(folder.clone()))),
            folder,
            undo: Vec::new(),
            redo: Vec::new(),
            loading: Job::Idle,
            early: Some(Vec::new()),
            queue: Vec::new(),
            saving: None,
            failed: Vec::new(),
        }
    }

    /// Where the marks are kept.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn load(&mut self, ctx: &Context, stored: &Arc<Dataset>) {
        let (dataset, folder, journal) = (stored.clone(), self.folder.clone(), self.journal.clone());
        self.loading = Job::start(ctx, move |progress| match folder.is_dir() {
            true => Review::load(&dataset, &folder, progress).inspect(|review| journal.lock().follow(review)),
            false => Ok(Review::default()),
        });
    }

    /// Returns whether the saved marks have just come.
    pub fn poll(&mut self, ctx: &Context, stored: &Arc<Dataset>, notices: &mut Vec<Message>) -> bool {
        if let Some((failed, error)) = self.saving.as_ref().and_then(Task::poll) {
            self.saving = None;
            self.failed.extend(failed);
            notices.extend(
                error
                    .map(|error| msg!("Marks could not be saved. {0}", error.into_message()))
                    .filter(|notice| !notices.contains(notice)),
            );
        }
        if self.saving.is_none() && !self.queue.is_empty() {
            let (journal, dataset, changes) = (self.journal.clone(), stored.clone(), self.take_unsaved());
            self.saving = Some(Task::spawn(ctx, move |_| save(&mut journal.lock(), &dataset, changes)));
        }
        if !self.loading.poll() {
            return false;
        }
        let early = self.early.take().unwrap_or_default();
        match &self.loading {
            Job::Done(review) => {
                // In a part that was only half indexed, every later mark looks stale.
                notices.extend(
                    review
                        .problems
                        .iter()
                        .chain(review.notices.iter().filter(|_| stored.is_complete()))
                        .cloned(),
                );
                if self.marks != review.marks {
                    // These steps knew nothing of the saved marks, and undoing them would clear those.
                    self.undo.clear();
                }
                (self.marks, self.revision) = (review.marks.clone(), self.revision + 1);
                early.iter().for_each(|change| _ = self.marks.apply(change));
            }
            Job::Stopped(error) => {
                notices.push(msg!("Saved marks could not be loaded. {0}", error.clone().into_message()))
            }
            Job::Idle | Job::Running(_) => {}
        }
        true
    }

    pub fn change(&mut self, changes: Vec<Change>) {
        let undo = self.apply(changes);
        self.undo.push(undo);
        self.redo.clear();
    }

    /// Undoes or redoes one step, and returns a sample that it touched.
    pub fn travel(&mut self, back: bool) -> Option<u32> {
        let changes = if back { &mut self.undo } else { &mut self.redo }.pop()?;
        let touched = changes.iter().find_map(|change| change.samples.min());
        let reverse = self.apply(changes);
        if back { &mut self.redo } else { &mut self.undo }.push(reverse);
        touched
    }

    pub fn can_travel(&self, back: bool) -> bool {
        self.is_loaded() && !if back { &self.undo } else { &self.redo }.is_empty()
    }

    pub fn is_loaded(&self) -> bool {
        self.early.is_none()
    }

    pub fn loading(&self) -> Option<&Progress> {
        self.loading.progress()
    }

    /// Whether reading the folder would give these very marks, with no complaint.
    pub fn matches_folder(&self) -> bool {
        !self.has_failed() && self.loading.done().is_some_and(|review| review.problems.is_empty())
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some() || !self.queue.is_empty()
    }

    pub fn has_failed(&self) -> bool {
        !self.failed.is_empty()
    }

    /// Waits until everything is on disk.
    pub fn finish(&mut self, stored: &Dataset) {
        self.failed.extend(self.saving.take().and_then(Task::wait).unwrap_or_default().0);
        let changes = self.take_unsaved();
        save(&mut self.journal.lock(), stored, changes);
    }

    fn take_unsaved(&mut self) -> Vec<Change> {
        self.failed.drain(..).chain(self.queue.drain(..)).collect()
    }

    /// Returns the changes that undo these, in the order to apply them.
    fn apply(&mut self, changes: Vec<Change>) -> Vec<Change> {
        let undo: Vec<_> = changes.iter().map(|change| self.marks.apply(change)).collect();
        self.early.iter_mut().for_each(|early| early.extend(changes.iter().cloned()));
        self.labels_changed |= changes
            .iter()
            .chain(undo.iter().flatten())
            .any(|change| matches!(change.mark, Some(Mark::Relabel(_))));
        self.revision += 1;
        self.queue.extend(changes);
        undo.into_iter().rev().flatten().collect()
    }
}

/// One change at a time, so that a file that has gone blocks only its own marks.
fn save(journal: &mut Journal, dataset: &Dataset, changes: Vec<Change>) -> Unsaved {
    let (mut failed, mut why): Unsaved = Default::default();
    for change in changes {
        // A retry must not undo what was decided after it.
        failed.iter_mut().for_each(|earlier| earlier.samples -= &change.samples);
        if let Err(error) = journal.append(dataset, &change) {
            failed.push(change);
            why = Some(error);
        }
    }
    failed.retain(|change| !change.samples.is_empty());
    (failed, why)
}
