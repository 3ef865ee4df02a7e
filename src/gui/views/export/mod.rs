//! The export dialog: the choices, what they will write, and then what was written.

mod form;
mod preview;

use std::path::{Path, PathBuf};

use egui::{ScrollArea, Ui};

use crate::dataset::{Filter, Term};
use crate::error::Error;
use crate::export::{self, Options, Outcome, Target};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::settings::ExportHabits;
use crate::gui::task::{Derived, Job};
use crate::gui::theme::{self, palette};
use crate::gui::widgets;
use crate::gui::workspace::Session;
use crate::platform::typed_path;
use form::{Form, Which};
use preview::Preview;

const SHOWN_FINDINGS: usize = 5;

pub struct ExportDialog {
    form: Form,
    /// The name of the output inside whatever folder is browsed to.
    name: String,
    preview: Derived<(Which, Options, bool, [u64; 3]), Preview>,
    /// Whether the folder as typed can be written to.
    folder_check: Derived<(String, u64), Option<Error>>,
    /// Whether the folder is still the proposed one, which gives way to any that exists.
    proposal: Option<u32>,
    /// How often the user has come back to the window, perhaps from editing a file that we read.
    returns: u64,
    job: Job<Outcome>,
}

impl ExportDialog {
    pub fn new(session: &Session, habits: &ExportHabits) -> Self {
        let source = session.stored.sources().first().and_then(|path| path.file_stem()).unwrap_or_default();
        let options = Options {
            to: habits.to,
            schema: habits.schema,
            size: habits.size,
            fit: habits.fit,
            resample: habits.resample,
            ..Options::default()
        };
        Self::with(Form::new(Which::Filtered, options), format!("{}-export", source.display()), habits)
    }

    /// The sound records of one part, untouched and in their own format.
    pub fn for_repair(session: &Session, part: usize, to: Target, habits: &ExportHabits) -> Self {
        let path = session.stored.parts()[part].path();
        let mut form = Form::new(Which::Part(path.to_owned()), Options { to, ..Options::default() });
        form.applies_review = false;
        Self::with(form, format!("{}-repaired", path.file_stem().unwrap_or_default().display()), habits)
    }

    fn with(form: Form, name: String, habits: &ExportHabits) -> Self {
        let name = crate::file_name::portable(name.trim_start_matches('-'));
        let mut dialog = Self {
            form,
            name,
            preview: Derived::default(),
            folder_check: Derived::default(),
            proposal: None,
            returns: 0,
            job: Job::Idle,
        };
        dialog.set_parent(&habits.parent.as_ref().map_or_else(|| typed_path("~/exports"), PathBuf::from));
        dialog
    }

    pub fn set_parent(&mut self, parent: &Path) {
        (self.form.folder, self.proposal) = (parent.join(&self.name).display().to_string(), Some(1));
    }

    pub fn set_label_map(&mut self, path: &Path) {
        self.form.label_map = path.display().to_string();
    }

    pub fn is_running(&self) -> bool {
        self.job.progress().is_some()
    }

    pub fn cancel(&self) {
        self.job.progress().inspect(|progress| progress.cancel());
    }

    pub fn poll(&mut self, habits: &mut ExportHabits) {
        if self.job.poll() && self.job.done().is_some() {
            let Options { to, schema, size, fit, resample, .. } = self.form.options;
            let parent =
                std::path::absolute(self.out()).ok().and_then(|out| Some(out.parent()?.to_str()?.to_owned()));
            // A repair's format was not the user's choice.
            *habits = if self.form.is_repair() {
                ExportHabits { parent, ..habits.clone() }
            } else {
                ExportHabits { to, schema, size, fit, resample, parent }
            };
        }
    }

    /// Returns whether the dialog stays open.
    pub fn ui(&mut self, ui: &Ui, scene: &mut Scene) -> bool {
        let plan = self.preview.value().and_then(|preview| preview.planned.as_ref().ok());
        let title = match (&self.job, plan) {
            (Job::Done(outcome), _) => t!(
                "Exported {0 sample|samples} in {1 class|classes}",
                outcome.plan.ids.len(),
                outcome.plan.class_count()
            ),
            (_, Some(plan)) if self.form.is_repair() => {
                t!("Save a repaired copy with {0 sample|samples}", plan.samples)
            }
            (_, Some(plan)) => {
                t!("Export {0 sample|samples} in {1 class|classes}", plan.samples, plan.classes)
            }
            _ => t!("Export"),
        };
        let (stays, escaped) =
            widgets::dialog(ui, "export", title, 660.0, |ui| match self.job.done().cloned() {
                Some(outcome) => self.result(ui, &outcome),
                None => self.editor(ui, scene),
            });
        if escaped && self.is_running() {
            self.cancel();
            return true;
        }
        stays && !escaped
    }

    fn out(&self) -> PathBuf {
        typed_path(&self.form.folder)
    }

    fn editor(&mut self, ui: &mut Ui, scene: &mut Scene) -> bool {
        let (folder_before, options) = (self.form.folder.clone(), self.form.options());
        let filter = match &self.form.which {
            Which::Filtered => scene.browse.filter.clone(),
            Which::Part(path) => Filter { terms: vec![Term::Part(path.clone())] },
            Which::Selected | Which::All => Filter::default(),
        };
        self.returns += u64::from(ui.input(|input| input.events.contains(&egui::Event::WindowFocused(true))));
        let revision = [scene.session.revision, scene.session.marking.revision, self.returns];
        let key = (self.form.which.clone(), options.clone(), self.form.applies_review, revision);
        self.preview.update(ui.ctx(), key, || Preview::work(ui.ctx(), scene, &self.form, filter));
        self.check_folder(ui);

        let room = ui.ctx().content_rect().height() - 190.0;
        ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
            ui.add_enabled_ui(!self.is_running(), |ui| self.form.ui(ui, scene));
            match self.preview.value() {
                Some(preview) => preview.ui(ui, scene, &self.form, &self.out()),
                None => ui.add_space(preview::USUAL_HEIGHT),
            }
        });
        self.proposal.take_if(|_| self.form.folder != folder_before);
        let obstacle = self.obstacle(scene);
        let failure = match &self.job {
            Job::Stopped(Error::Failed(why)) => Some(t!("Nothing was written. {0}", why.clone())),
            Job::Stopped(Error::Cancelled) => Some(t!("Cancelled. Nothing was written.")),
            _ => None,
        };
        if let Some(text) = obstacle.clone().or(failure) {
            widgets::callout(ui, palette(ui).caution_tint, |ui| ui.label(text));
        }
        ui.add_space(theme::GAP);
        if let Some(progress) = self.job.progress() {
            ui.horizontal(|ui| widgets::progress(ui, progress));
            return true;
        }
        let is_ready = obstacle.is_none()
            && self.preview.is_current()
            && self.folder_check.is_current()
            && self.form.options() == options;
        let totals = self.preview.value().map(Preview::totals).unwrap_or_default();
        let (_, (starts, cancels)) = widgets::bar(
            ui,
            |ui| ui.weak(totals),
            |ui| {
                (
                    ui.add_enabled(is_ready, widgets::primary(ui, t!("Export")))
                        .on_hover_text("Ctrl+Enter")
                        .clicked(),
                    ui.add(widgets::button(t!("Cancel"))).clicked(),
                )
            },
        );
        let by_key =
            is_ready && ui.input(|input| input.modifiers.command && input.key_pressed(egui::Key::Enter));
        if let Some(preview) = self.preview.value().filter(|_| starts || by_key) {
            let (scope, out) = (preview.scope.clone(), self.out());
            self.job = Job::start(ui.ctx(), move |progress| export::run(&scope, &options, &out, progress));
        }
        !cancels
    }

    fn check_folder(&mut self, ui: &Ui) {
        let out = self.out();
        self.folder_check.update(ui.ctx(), (self.form.folder.clone(), self.returns), || {
            move || export::vet_output(&out).err()
        });
        let is_taken = self.folder_check.is_current() && matches!(self.folder_check.value(), Some(Some(_)));
        if let Some(number) = self.proposal.as_mut().filter(|number| is_taken && **number < 100) {
            *number += 1;
            self.form.folder = typed_path(&self.form.folder)
                .with_file_name(format!("{}-{number}", self.name))
                .display()
                .to_string();
            ui.ctx().request_repaint();
        }
    }

    /// Why Export cannot be pressed.
    fn obstacle(&self, scene: &Scene) -> Option<String> {
        if !scene.session.marking.is_loaded() {
            return Some(t!("Waiting for the index and the review marks."));
        }
        if self.form.folder.trim().is_empty() {
            return Some(t!("Choose a folder to write to."));
        }
        let folder =
            self.folder_check.value().and_then(Option::as_ref).filter(|_| self.folder_check.is_current());
        let refusal = self.preview.value().and_then(|preview| preview.planned.as_ref().err()).or(folder);
        self.form.mistake().or(refusal.map(|error| say(&error.clone().into_message())))
    }

    fn result(&self, ui: &mut Ui, outcome: &Outcome) -> bool {
        let (plan, out) = (&outcome.plan, self.out());
        let splits = plan.describe_splits().map(|split| say(&split)).collect::<Vec<_>>().join(" · ");
        let left_out = plan.describe_left_out().map_or_else(|| t!("nothing"), |reasons| say(&reasons));
        let facts = [(t!("Folder"), t!("{0}", &out)), (t!("Splits"), splits), (t!("Left out"), left_out)];
        widgets::facts(ui, facts.into_iter().filter(|(_, value)| !value.is_empty()));
        plan.notes.iter().filter(|_| !self.form.is_repair()).for_each(|note| _ = ui.weak(say(note)));
        if plan.dataset.finding_count() > 0 {
            ui.weak(t!("What could not be read is not in the export. Health lists it."));
        }
        if !outcome.findings.is_empty() {
            widgets::section(ui, t!("Found while reading the pixels"));
        }
        for finding in outcome.findings.iter().take(SHOWN_FINDINGS) {
            widgets::callout(ui, palette(ui).damage_tint, |ui| ui.label(say(&finding.located())));
        }
        ui.weak(t!("export.json in the folder records the sources, options and counts."));
        let (is_done, opens) = super::dialogs::buttons(ui, t!("Done"), t!("Open the folder"));
        if opens {
            // With no file manager to start, the path above is all there is to offer.
            std::thread::spawn(move || _ = std::path::absolute(out).map(opener::open));
        }
        !is_done
    }
}
