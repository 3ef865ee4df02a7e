//! Asking for a path, and the short jobs that read or write a file there.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::Context;
use rfd::{AsyncFileDialog, FileHandle};

use super::action::Errand;
use super::language::t;
use super::task::Task;
use super::workspace::Session;
use crate::dataset::{Dataset, Review};
use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::sample::SampleId;
use crate::{report, save};

/// With no portal, the dialog "is cancelled" at once, faster than anyone could do it.
const FASTEST_CANCEL: Duration = Duration::from_millis(400);

pub enum Outcome {
    Chosen(Errand, Vec<PathBuf>),
    /// There is no system dialog to ask with.
    MustType(Errand),
    NeedsPath(Errand),
    Loaded(Arc<Dataset>, Review),
    Done(Message),
    Failed(Message),
    Cancelled,
}

impl Errand {
    pub fn title(&self) -> String {
        match self {
            Self::OpenFiles => t!("Open a file, folder, zip or URL"),
            Self::OpenFolder => t!("Open a folder"),
            Self::ClassNames => t!("Choose a class-name file"),
            Self::LoadReview => t!("Load a review"),
            Self::SaveReview => t!("Save the review"),
            Self::SaveReport => t!("Save the report"),
            Self::SaveImage(..) => t!("Save the image"),
            Self::ExportFolder => t!("Choose where to export"),
            Self::LabelMap => t!("Choose a label map"),
        }
    }

    /// The name to propose, for an errand that saves.
    pub fn file_name(&self) -> Option<&str> {
        match self {
            Self::SaveReview => Some("review.jsonl"),
            Self::SaveReport => Some("report.json"),
            Self::SaveImage(_, name) => Some(name),
            _ => None,
        }
    }
}

pub struct Errands {
    system_dialogs: bool,
    running: Vec<Task<Outcome>>,
}

impl Errands {
    pub fn new(system_dialogs: bool) -> Self {
        Self { system_dialogs, running: Vec::new() }
    }

    pub fn poll(&mut self) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        self.running.retain(|task| task.poll().map(|outcome| outcomes.push(outcome)).is_none());
        outcomes
    }

    pub fn ask(&mut self, ctx: &Context, errand: Errand) {
        if !self.system_dialogs {
            return self.spawn(ctx, || Ok(Outcome::MustType(errand)));
        }
        let dialog = AsyncFileDialog::new().set_title(errand.title());
        // macOS wants the dialog made on this thread; only the waiting happens on another.
        match (&errand, errand.file_name()) {
            (Errand::OpenFiles, _) => self.wait_for(ctx, errand, dialog.pick_files()),
            (Errand::OpenFolder | Errand::ExportFolder, _) => {
                self.wait_for(ctx, errand, just(dialog.pick_folder()))
            }
            (_, Some(name)) => {
                self.wait_for(ctx, errand.clone(), just(dialog.set_file_name(name).save_file()))
            }
            (_, None) => self.wait_for(ctx, errand, just(dialog.pick_file())),
        }
    }

    /// Does an errand that reads or writes the file at `path`.
    pub fn carry_out(&mut self, ctx: &Context, errand: Errand, path: PathBuf, session: &Session) {
        let (dataset, marks, report) = (session.stored.clone(), session.marks().clone(), session.report());
        self.spawn(ctx, move || {
            match errand {
                Errand::LoadReview => {
                    return Review::load(&dataset, &path, &Default::default())
                        .map(|review| Outcome::Loaded(dataset, review));
                }
                Errand::SaveReview => Review::save(&dataset, &marks, &path)?,
                Errand::SaveReport => {
                    save::new_file_with(&path, |out| report::write_json(out, &dataset, &report))?
                }
                Errand::SaveImage(image, _) => {
                    save::new_file_with(&path, |out| out.write_all(&image.to_png()?))?
                }
                _ => return Ok(Outcome::Cancelled),
            }
            Ok(Outcome::Done(msg!("Saved {0}", &path)))
        });
    }

    /// Reads a sample as it is stored, to copy it or else to save it.
    pub fn take_image(&mut self, ctx: &Context, dataset: &Arc<Dataset>, id: SampleId, copy: bool) {
        let (dataset, window) = (dataset.clone(), ctx.clone());
        self.spawn(ctx, move || {
            let (image, place) = (dataset.image(id)?, dataset.place(id));
            if copy {
                window.copy_image(super::thumbnails::colour_image(&image));
                return Ok(Outcome::Done(msg!("Copied the image")));
            }
            let name =
                format!("{}_{:05}.png", place.path.file_stem().unwrap_or_default().display(), place.record);
            Ok(Outcome::NeedsPath(Errand::SaveImage(Arc::new(image), crate::file_name::portable(&name))))
        });
    }

    fn wait_for(
        &mut self,
        ctx: &Context,
        errand: Errand,
        dialog: impl Future<Output = Option<Vec<FileHandle>>> + Send + 'static,
    ) {
        self.spawn(ctx, || {
            let opened = Instant::now();
            Ok(match pollster::block_on(dialog).filter(|files| !files.is_empty()) {
                Some(files) => Outcome::Chosen(errand, files.into_iter().map(PathBuf::from).collect()),
                None if opened.elapsed() < FASTEST_CANCEL => Outcome::MustType(errand),
                None => Outcome::Cancelled,
            })
        });
    }

    fn spawn(&mut self, ctx: &Context, work: impl FnOnce() -> Result<Outcome> + Send + 'static) {
        self.running.push(Task::spawn(ctx, |_| {
            work().unwrap_or_else(|error: Error| Outcome::Failed(error.into_message()))
        }));
    }
}

async fn just(one: impl Future<Output = Option<FileHandle>>) -> Option<Vec<FileHandle>> {
    Some(vec![one.await?])
}
