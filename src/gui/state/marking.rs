//! Review marks in the window: undo, redo, and saving each as it is made.
//! The marks themselves lie over the dataset, which these methods replace with a newly marked one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Context;
use parking_lot::Mutex;

use crate::dataset::{Change, Dataset, Journal, Review};
use crate::gui::task::{Job, Task};
use crate::model::{Error, Message, Result, SampleId, msg};
use crate::system::Progress;

/// What one Undo or Redo applies.
type UndoStep = Vec<Change>;

struct Saving {
    /// If the task panics, none of these counts as saved.
    changes: Vec<Change>,
    task: Task<Option<SaveFailure>>,
}

struct SaveFailure {
    unsaved: Vec<Change>,
    cause: Error,
}

pub struct Marking {
    ctx: Context,
    folder: PathBuf,
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
    loading: Job<Review>,
    /// The changes made before the saved marks have come, to be laid over them. `None` afterwards.
    made_before_loading: Option<Vec<Change>>,
    /// Why the marks may be fewer than the user has made, besides `unmatched`.
    gaps: Vec<Message>,
    /// What the loading said about marks that found no sample, until they are forgotten.
    unmatched: Option<Message>,
    forgetting: Job<()>,
    journal: Arc<Mutex<Journal>>,
    queue: Vec<Change>,
    saving: Option<Saving>,
    /// Tried again with the next mark.
    failed: Vec<Change>,
}

impl Marking {
    pub(super) fn new(ctx: &Context, folder: PathBuf) -> Self {
        Self {
            ctx: ctx.clone(),
            journal: Arc::new(Mutex::new(Journal::new(folder.clone()))),
            folder,
            undo: Vec::new(),
            redo: Vec::new(),
            loading: Job::Idle,
            made_before_loading: Some(Vec::new()),
            gaps: Vec::new(),
            unmatched: None,
            forgetting: Job::Idle,
            queue: Vec::new(),
            saving: None,
            failed: Vec::new(),
        }
    }

    /// Where the marks are kept.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn start_loading(&mut self, dataset: &Dataset) {
        let (dataset, folder) = (dataset.clone(), self.folder.clone());
        self.start_loading_with(move |progress| {
            if folder.is_dir() { Review::load(&dataset, &folder, progress) } else { Ok(Review::default()) }
        });
    }

    pub(super) fn start_loading_with(
        &mut self,
        load: impl FnOnce(&Progress) -> Result<Review> + Send + 'static,
    ) {
        let journal = self.journal.clone();
        self.loading = Job::start(&self.ctx, move |progress| {
            let review = load(progress)?;
            journal.lock().follow(&review);
            Ok(review)
        });
    }

    /// Once the saved marks have come, lays them over `dataset` and returns what to tell the user.
    pub(super) fn poll_loading(&mut self, dataset: &mut Dataset) -> Option<Vec<Message>> {
        if !self.loading.poll() {
            return None;
        }
        let made_meanwhile = self.made_before_loading.take().unwrap_or_default();
        if let Job::Stopped(error) = &self.loading {
            let failure = match error {
                Error::Cancelled => {
                    msg!("Saved marks could not be loaded, because their loading was cancelled.")
                }
                _ => msg!("Saved marks could not be loaded. {0}", error.message()),
            };
            self.gaps.push(failure.clone());
            return Some(vec![failure]);
        }
        let review = self.loading.done()?;
        if *dataset.marks() != review.marks {
            // These steps knew nothing of the saved marks, and undoing them would clear those.
            self.undo.clear();
        }
        let mut marks = review.marks.clone();
        for change in &made_meanwhile {
            marks.apply(change);
        }
        *dataset = dataset.with_marks(marks);

        self.gaps.extend(review.problems.iter().cloned());
        let mut notices = review.problems.clone();
        // In a part that was only half indexed, every later mark looks stale.
        if dataset.is_complete() {
            self.unmatched.clone_from(&review.unmatched);
            notices.extend(review.unmatched.iter().chain(&review.notices).cloned());
        }
        Some(notices)
    }

    /// Why an export may hold samples that the user has rejected or relabelled.
    pub fn gaps(&self) -> impl Iterator<Item = &Message> {
        self.gaps.iter().chain(&self.unmatched)
    }

    /// For a review file that the user has loaded, and that did not apply whole.
    pub fn add_gaps(&mut self, gaps: impl Iterator<Item = Message>) {
        self.gaps.extend(gaps);
    }

    /// Whether the loading was cancelled or has failed as a whole.
    pub fn has_stopped_loading(&self) -> bool {
        matches!(self.loading, Job::Stopped(_))
    }

    pub fn has_unmatched(&self) -> bool {
        self.unmatched.is_some()
    }

    pub fn forget_unmatched(&mut self) {
        let Some(review) = self.loading.done().cloned() else { return };
        let journal = self.journal.clone();
        self.forgetting = Job::start(&self.ctx, move |_| journal.lock().forget_unmatched(&review));
    }

    /// Saves what is queued. Returns why a save has just failed, if one has.
    pub(super) fn poll_saving(&mut self, dataset: &Dataset) -> Option<Error> {
        let mut failure = None;
        if self.forgetting.poll() {
            match &self.forgetting {
                Job::Stopped(error) => failure = Some(error.clone()),
                _ => self.unmatched = None,
            }
        }
        if let Some(result) = self.saving.as_ref().and_then(|saving| saving.task.poll())
            && let Some(saving) = self.saving.take()
        {
            failure = self.end_saving(saving.changes, result).or(failure);
        }
        if self.saving.is_none() && !self.queue.is_empty() {
            self.start_saving(dataset);
        }
        failure
    }

    /// Returns when everything that can be saved is on disk.
    pub(super) fn finish(&mut self, dataset: &Dataset) {
        self.wait_for_saving();
        if self.has_failed() || !self.queue.is_empty() {
            self.start_saving(dataset);
            self.wait_for_saving();
        }
    }

    /// Makes changes as one step that can be undone.
    pub(super) fn change(&mut self, dataset: &mut Dataset, changes: Vec<Change>) {
        let reverse = self.apply(dataset, changes);
        self.undo.push(reverse);
        self.redo.clear();
    }

    /// Returns a sample that the step touched.
    pub(super) fn undo(&mut self, dataset: &mut Dataset) -> Option<SampleId> {
        let step = self.undo.pop()?;
        let touched = first_sample(&step);
        let reverse = self.apply(dataset, step);
        self.redo.push(reverse);
        touched
    }

    /// Returns a sample that the step touched.
    pub(super) fn redo(&mut self, dataset: &mut Dataset) -> Option<SampleId> {
        let step = self.redo.pop()?;
        let touched = first_sample(&step);
        let reverse = self.apply(dataset, step);
        self.undo.push(reverse);
        touched
    }

    pub fn can_undo(&self) -> bool {
        self.is_loaded() && !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        self.is_loaded() && !self.redo.is_empty()
    }

    /// Whether loading the saved marks has ended, well or badly.
    pub fn is_loaded(&self) -> bool {
        self.made_before_loading.is_none()
    }

    pub fn loading_progress(&self) -> Option<&Progress> {
        self.loading.progress()
    }

    /// Whether reading the folder would give these very marks.
    pub fn matches_folder(&self) -> bool {
        !self.has_failed() && self.loading.done().is_some_and(|review| review.problems.is_empty())
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some() || !self.queue.is_empty() || self.forgetting.progress().is_some()
    }

    /// Whether some marks could not be saved.
    pub fn has_failed(&self) -> bool {
        !self.failed.is_empty()
    }

    /// Returns the step that undoes `changes`.
    fn apply(&mut self, dataset: &mut Dataset, changes: Vec<Change>) -> UndoStep {
        let mut marks = dataset.marks().clone();
        let mut reverses = Vec::new();
        for change in &changes {
            reverses.push(marks.apply(change));
        }
        *dataset = dataset.with_marks(marks);
        if let Some(made_before_loading) = &mut self.made_before_loading {
            made_before_loading.extend(changes.iter().cloned());
        }
        self.queue.extend(changes);
        reverses.into_iter().rev().flatten().collect()
    }

    fn start_saving(&mut self, dataset: &Dataset) {
        let mut changes = std::mem::take(&mut self.failed);
        changes.append(&mut self.queue);
        let (journal, dataset, to_save) = (self.journal.clone(), dataset.clone(), changes.clone());
        let task = Task::spawn(&self.ctx, move |_| save(&mut journal.lock(), &dataset, to_save));
        self.saving = Some(Saving { changes, task });
    }

    fn wait_for_saving(&mut self) {
        if let Some(Saving { changes, task }) = self.saving.take() {
            self.end_saving(changes, task.wait());
        }
    }

    /// Keeps what was not saved for another try, and returns why it was not.
    fn end_saving(&mut self, changes: Vec<Change>, result: Result<Option<SaveFailure>>) -> Option<Error> {
        let failure = match result {
            Ok(failure) => failure?,
            Err(panic) => SaveFailure { unsaved: changes, cause: panic },
        };
        self.failed.extend(failure.unsaved);
        Some(failure.cause)
    }
}

fn first_sample(changes: &[Change]) -> Option<SampleId> {
    changes.iter().find_map(|change| change.samples.first())
}

/// One change at a time, so that a file that has gone blocks only its own marks.
fn save(journal: &mut Journal, dataset: &Dataset, changes: Vec<Change>) -> Option<SaveFailure> {
    let mut unsaved: Vec<Change> = Vec::new();
    let mut last_error = None;
    for change in changes {
        // A retry must not undo what was decided after it.
        for earlier in &mut unsaved {
            earlier.samples -= &change.samples;
        }
        if let Err(error) = journal.append(dataset, &change) {
            unsaved.push(change);
            last_error = Some(error);
        }
    }
    unsaved.retain(|change| !change.samples.is_empty());
    last_error.map(|cause| SaveFailure { unsaved, cause })
}
