//! Asking for a path, and the short jobs that read or write a file there.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;
use rfd::{AsyncFileDialog, FileHandle};

use super::path_purpose::PathPurpose;
use super::task::Task;
use super::thumbnails::colour_image;
use crate::check::Report;
use crate::dataset::{Dataset, Review, Revision};
use crate::model::{Image, Message, Result, SampleId, file_name, msg};
use crate::system::{Progress, save};

/// With no portal, the dialog "is cancelled" at once, faster than anyone could do it.
const FASTEST_CANCEL: Duration = Duration::from_millis(400);

/// How one of the tasks ended.
pub enum FileEvent {
    PathsChosen(PathPurpose, Vec<PathBuf>),
    DialogCancelled,
    /// There is no system dialog to ask with.
    PathMustBeTyped(PathPurpose),
    PathNeeded(PathPurpose),
    /// The marks hold only for the index that they were matched to.
    ReviewLoaded {
        review: Review,
        index: Revision,
    },
    /// With what the status bar is to say, such as "Copied the image".
    Done(Message),
}

pub struct FileTasks {
    ctx: Context,
    uses_system_dialogs: bool,
    running: Vec<Task<Result<FileEvent>>>,
}

impl FileTasks {
    pub fn new(ctx: &Context, uses_system_dialogs: bool) -> Self {
        Self { ctx: ctx.clone(), uses_system_dialogs, running: Vec::new() }
    }

    /// The results of the tasks that have ended.
    pub fn poll(&mut self) -> Vec<Result<FileEvent>> {
        let mut results = Vec::new();
        for task in std::mem::take(&mut self.running) {
            match task.poll() {
                Some(result) => results.push(result.flatten()),
                None => self.running.push(task),
            }
        }
        results
    }

    pub fn ask_for_path(&mut self, purpose: PathPurpose) {
        if !self.uses_system_dialogs {
            self.spawn(|| Ok(FileEvent::PathMustBeTyped(purpose)));
            return;
        }
        // macOS wants the dialog made on this thread; only the waiting happens on another.
        let dialog = AsyncFileDialog::new().set_title(purpose.title());
        if let Some(name) = purpose.proposed_file_name() {
            let dialog = dialog.set_file_name(name);
            self.wait_for(purpose, as_list(dialog.save_file()));
            return;
        }
        match purpose {
            PathPurpose::OpenFiles => self.wait_for(purpose, dialog.pick_files()),
            PathPurpose::OpenFolder | PathPurpose::ExportFolder => {
                self.wait_for(purpose, as_list(dialog.pick_folder()));
            }
            _ => self.wait_for(purpose, as_list(dialog.pick_file())),
        }
    }

    pub fn load_review(&mut self, dataset: Dataset, path: PathBuf) {
        self.spawn(move || {
            let review = Review::load(&dataset, &path, &Progress::default())?;
            Ok(FileEvent::ReviewLoaded { review, index: dataset.revisions().index })
        });
    }

    pub fn save_review(&mut self, dataset: Dataset, path: PathBuf) {
        self.save(path, move |path| Review::save(&dataset, path));
    }

    pub fn save_report(&mut self, report: Arc<Report>, path: PathBuf) {
        self.save(path, move |path| save::new_file(path, |out| report.write_json(out)));
    }

    pub fn save_image(&mut self, image: Arc<Image>, path: PathBuf) {
        self.save(path, move |path| save::new_file(path, |out| out.write_all(&image.to_png()?)));
    }

    /// Puts a sample on the clipboard, as it is stored.
    pub fn copy_sample(&mut self, dataset: Dataset, id: SampleId) {
        let ctx = self.ctx.clone();
        self.spawn(move || {
            ctx.copy_image(colour_image(&dataset.image(id)?));
            Ok(FileEvent::Done(msg!("Copied the image")))
        });
    }

    /// Reads a sample, and then has the user asked where to save it.
    pub fn save_sample(&mut self, dataset: Dataset, id: SampleId) {
        self.spawn(move || {
            let image = Arc::new(dataset.image(id)?);
            let place = dataset.place(id);
            let stem = place.path.file_stem().unwrap_or_default().display();
            let file_name = file_name::portable(&format!("{stem}_{:05}.png", place.record));
            Ok(FileEvent::PathNeeded(PathPurpose::SaveImage { image, file_name }))
        });
    }

    fn save(&mut self, path: PathBuf, write: impl FnOnce(&Path) -> Result<()> + Send + 'static) {
        self.spawn(move || {
            write(&path)?;
            Ok(FileEvent::Done(msg!("Saved {0}", &path)))
        });
    }

    fn wait_for(
        &mut self,
        purpose: PathPurpose,
        dialog: impl Future<Output = Option<Vec<FileHandle>>> + Send + 'static,
    ) {
        self.spawn(|| {
            let opened = Instant::now();
            let files = pollster::block_on(dialog).unwrap_or_default();
            if !files.is_empty() {
                Ok(FileEvent::PathsChosen(purpose, files.into_iter().map(PathBuf::from).collect()))
            } else if opened.elapsed() < FASTEST_CANCEL {
                Ok(FileEvent::PathMustBeTyped(purpose))
            } else {
                Ok(FileEvent::DialogCancelled)
            }
        });
    }

    fn spawn(&mut self, work: impl FnOnce() -> Result<FileEvent> + Send + 'static) {
        self.running.push(Task::spawn(&self.ctx, |_| work()));
    }
}

async fn as_list(dialog: impl Future<Output = Option<FileHandle>>) -> Option<Vec<FileHandle>> {
    Some(vec![dialog.await?])
}
