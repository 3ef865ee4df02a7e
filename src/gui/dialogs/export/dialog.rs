//! The course of an export: choosing, running, and the result.

use std::path::{Path, PathBuf};

use egui::{Event, Key, Ui};

use super::folder::OutputFolder;
use super::form::{ExportForm, SampleChoice};
use super::preview::{ExportRequest, Preview};
use super::{lost_marks, result};
use crate::dataset::{Dataset, Part, Revisions};
use crate::export::{self, Options, Outcome, Target};
use crate::gui::dialogs::parts::{DialogButton, buttons, scrolling_body};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::settings::LastExport;
use crate::gui::task::{Derived, Job};
use crate::gui::theme::{self, palette};
use crate::gui::widgets;
use crate::model::{Error, SampleSet};
use crate::system::platform::typed_path;

/// Kept free until the first preview comes, so that the buttons do not jump.
const PREVIEW_HEIGHT: f32 = 160.0;

#[derive(PartialEq)]
struct PreviewKey {
    request: ExportRequest,
    revisions: Revisions,
    focus_count: u64,
}

pub struct ExportDialog {
    form: ExportForm,
    preview: Derived<PreviewKey, Preview>,
    /// How often the user has come back to the window, perhaps from editing the label map or the folder.
    focus_count: u64,
    job: Job<Outcome>,
    is_closed: bool,
}

impl ExportDialog {
    pub fn new(dataset: &Dataset, last: &LastExport) -> Self {
        let LastExport { to, schema, size, fit, resample, .. } = *last;
        let options = Options { to, schema, size, fit, resample, ..Options::default() };
        let source = dataset.sources().first().and_then(|path| path.file_stem()).unwrap_or_default();
        let folder = proposed_folder(last, &format!("{}-export", source.display()));
        Self::with_form(ExportForm::new(SampleChoice::Filtered, options, folder))
    }

    /// The sound records of one part, untouched and in their own format.
    pub fn for_repair(part: &Part, to: Target, last: &LastExport) -> Self {
        let source = part.path().file_stem().unwrap_or_default();
        let folder = proposed_folder(last, &format!("{}-repaired", source.display()));
        let samples = SampleChoice::Part(part.path().to_owned());
        let mut form = ExportForm::new(samples, Options { to, ..Options::default() }, folder);
        form.applies_review = false;
        Self::with_form(form)
    }

    fn with_form(form: ExportForm) -> Self {
        Self { form, preview: Derived::default(), focus_count: 0, job: Job::Idle, is_closed: false }
    }

    pub fn set_parent(&mut self, parent: &Path) {
        self.form.folder.set_parent(parent);
    }

    pub fn set_label_map(&mut self, path: &Path) {
        self.form.label_map = path.display().to_string();
    }

    pub fn set_selection(&mut self, selection: &SampleSet) {
        self.form.selection.clone_from(selection);
    }

    pub fn is_running(&self) -> bool {
        self.job.progress().is_some()
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn cancel(&self) {
        if let Some(progress) = self.job.progress() {
            progress.cancel();
        }
    }

    /// When the export has just succeeded, notes its choices in `last`.
    pub fn poll(&mut self, last: &mut LastExport) {
        let has_ended = self.job.poll();
        if !has_ended || self.job.done().is_none() {
            return;
        }
        let parent = self.form.folder.absolute_parent();
        if self.form.is_repair() {
            // A repair's format was not the user's choice.
            last.parent = parent;
        } else {
            let Options { to, schema, size, fit, resample, .. } = self.form.controls;
            *last = LastExport { to, schema, size, fit, resample, parent };
        }
    }

    pub fn ui(&mut self, ui: &Ui, scene: &mut Scene) {
        let ((), is_escaped) =
            widgets::dialog(ui, "export", self.title(), 660.0, |ui| match self.job.done().cloned() {
                Some(outcome) => self.result_page(ui, &outcome),
                None => self.form_page(ui, scene),
            });
        if is_escaped && self.is_running() {
            self.cancel();
        } else if is_escaped {
            self.is_closed = true;
        }
    }

    fn title(&self) -> String {
        if let Some(outcome) = self.job.done() {
            let plan = &outcome.plan;
            return t!(
                "Exported {0 sample|samples} in {1 class|classes}",
                plan.sample_count(),
                plan.class_count()
            );
        }
        let Some(Preview { summary: Ok(summary), .. }) = self.preview.value() else { return t!("Export") };
        if self.form.is_repair() {
            t!("Save a repaired copy with {0 sample|samples}", summary.sample_count)
        } else if summary.is_estimate {
            t!("Export about {0 sample|samples}", summary.sample_count)
        } else {
            t!("Export {0 sample|samples} in {1 class|classes}", summary.sample_count, summary.class_count)
        }
    }

    fn result_page(&mut self, ui: &mut Ui, outcome: &Outcome) {
        result::ui(ui, outcome, &self.form);
        match buttons(ui, t!("Done"), Some(t!("Open the folder"))) {
            Some(DialogButton::Primary) => self.is_closed = true,
            Some(DialogButton::Secondary) => result::open_in_file_manager(self.form.folder.path()),
            None => {}
        }
    }

    fn form_page(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if ui.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.focus_count += 1;
        }
        self.form.folder.check(ui.ctx(), self.focus_count);
        scrolling_body(ui, |ui| {
            ui.add_enabled_ui(!self.is_running(), |ui| self.form.ui(ui, scene));
            self.update_preview(ui, scene);
            match self.preview.value() {
                Some(preview) => preview.ui(ui, scene.session, &self.form),
                None => ui.add_space(PREVIEW_HEIGHT),
            }
        });
        let obstacle = self.obstacle(scene);
        ui.add_enabled_ui(!self.is_running(), |ui| lost_marks::ui(ui, &mut self.form, scene));
        let is_stopped = obstacle.is_some() || lost_marks::stops_export(&self.form, scene);
        let is_ready = !is_stopped && self.preview.is_current() && self.form.folder.is_checked();
        if let Some(text) = obstacle.or_else(|| self.failure()) {
            widgets::callout(ui, palette(ui).caution_tint, |ui| ui.label(text));
        }
        ui.add_space(theme::GAP);
        if let Some(progress) = self.job.progress() {
            ui.horizontal(|ui| widgets::progress(ui, progress));
        } else {
            self.totals_and_buttons(ui, is_ready);
        }
    }

    fn update_preview(&mut self, ui: &Ui, scene: &Scene) {
        let request = ExportRequest::of(&self.form, scene.browse.filter());
        let revisions = scene.dataset().revisions();
        let key = PreviewKey { request: request.clone(), revisions, focus_count: self.focus_count };
        self.preview.update(ui.ctx(), key, || {
            let (ctx, dataset, report) =
                (ui.ctx().clone(), scene.dataset().clone(), scene.session.report().clone());
            move || Preview::new(&ctx, &request, &dataset, &report)
        });
    }

    fn totals_and_buttons(&mut self, ui: &mut Ui, is_ready: bool) {
        let totals = self.preview.value().map(Preview::totals).unwrap_or_default();
        let (_, (export, cancel)) = widgets::bar(
            ui,
            |ui| ui.weak(totals),
            |ui| {
                let export = ui.add_enabled(is_ready, widgets::primary(ui, t!("Export")));
                (export.on_hover_text("Ctrl+Enter"), ui.add(widgets::button(t!("Cancel"))))
            },
        );
        let is_key_pressed = ui.input(|input| input.modifiers.command && input.key_pressed(Key::Enter));
        if is_ready && (export.clicked() || is_key_pressed) {
            self.start(ui);
        }
        if cancel.clicked() {
            self.is_closed = true;
        }
    }

    /// Writes the samples and options of the preview.
    fn start(&mut self, ui: &Ui) {
        let (Some(key), Some(Preview { scope: Ok(scope), .. })) = (self.preview.key(), self.preview.value())
        else {
            return;
        };
        let (scope, options, out) = (scope.clone(), key.request.options.clone(), self.form.folder.path());
        self.job = Job::start(ui.ctx(), move |progress| export::run(&scope, &options, &out, progress));
    }

    /// Why Export cannot be pressed.
    fn obstacle(&self, scene: &Scene) -> Option<String> {
        if !scene.session.marking.is_loaded() {
            return Some(t!("Waiting for the index and the review marks."));
        }
        if let Some(mistake) = self.form.mistake() {
            return Some(mistake);
        }
        let refusal = self.preview.value().and_then(Preview::refusal).or(self.preview.failure());
        let refusal = refusal.or(self.form.folder.refusal())?;
        Some(say(&refusal.message()))
    }

    /// Why the last attempt wrote nothing.
    fn failure(&self) -> Option<String> {
        match &self.job {
            Job::Stopped(Error::Cancelled) => Some(t!("Cancelled. Nothing was written.")),
            Job::Stopped(error) => Some(t!("Nothing was written. {0}", error.message())),
            _ => None,
        }
    }
}

fn proposed_folder(last: &LastExport, name: &str) -> OutputFolder {
    let parent = last.parent.as_ref().map_or_else(|| typed_path("~/exports"), PathBuf::from);
    OutputFolder::new(&parent, name)
}
