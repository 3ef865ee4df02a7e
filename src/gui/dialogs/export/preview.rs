//! What the dialog's choices would write: counts, size, pixels, and the equal command.

use egui::{Context, Label, RichText, Sides, TextureHandle, Ui};

use super::form::{ExportForm, SampleChoice};
use crate::check::Report;
use crate::dataset::{Dataset, Filter, Marks, Term};
use crate::export::{self, Options, Plan, Scope};
use crate::gui::language::{say, t};
use crate::gui::state::Session;
use crate::gui::theme::palette;
use crate::gui::thumbnails::crisp_texture;
use crate::gui::widgets;
use crate::model::{ColumnName, Error, Image, Message, Result, SampleId, SampleSet, printable};

const PICTURES: usize = 8;
/// The pictures come from this many first samples, to spare unpacking every member of a zip.
const PICTURE_RANGE: usize = 20_000;
/// A command that names thousands of classes is copied whole, and shown in part.
const SHOWN_CHARACTERS: usize = 320;

/// Everything in the form that decides what is written.
#[derive(Clone, PartialEq)]
pub struct ExportRequest {
    filter: Filter,
    /// Takes the place of the filter.
    picked: Option<SampleSet>,
    applies_review: bool,
    pub options: Options,
}

impl ExportRequest {
    pub fn of(form: &ExportForm, window_filter: &Filter) -> Self {
        let (filter, picked) = match &form.samples {
            SampleChoice::Filtered => (window_filter.clone(), None),
            SampleChoice::Selected => (Filter::default(), Some(form.selection.clone())),
            SampleChoice::All => (Filter::default(), None),
            SampleChoice::Part(path) => (Filter::new([Term::part(path)]), None),
        };
        Self { filter, picked, applies_review: form.applies_review, options: form.options() }
    }

    fn scope(&self, dataset: &Dataset) -> Result<Scope> {
        let mut dataset = dataset.clone();
        if !self.applies_review {
            // A filter on marks still chooses the samples, so their column stays.
            let mark_column = dataset.column(&ColumnName::MARK)?;
            dataset = dataset.with_marks(Marks::default()).with_columns([mark_column]);
        }
        match &self.picked {
            Some(samples) => Ok(Scope::picked(&dataset, samples.clone())),
            None => Scope::filtered(&dataset, &self.filter),
        }
    }
}

pub struct Preview {
    pub scope: Result<Scope>,
    pub summary: Result<PlanSummary>,
}

/// What the dialog shows of a plan. The plan itself lists every sample, and is not kept.
pub struct PlanSummary {
    pub sample_count: usize,
    pub class_count: usize,
    /// A holdout keeps exact copies together, and only the export itself reads every sample to find them.
    pub is_estimate: bool,
    splits: Vec<Message>,
    left_out: Option<Message>,
    notes: Vec<Message>,
    bytes: u64,
    /// Each with its caption.
    pictures: Vec<(TextureHandle, String)>,
}

impl Preview {
    /// Reads a few samples, so keep it out of a frame.
    pub fn new(ctx: &Context, request: &ExportRequest, dataset: &Dataset, report: &Report) -> Self {
        let scope = request.scope(dataset);
        let plan = match &scope {
            Ok(scope) => Plan::with_known_damage(scope, &request.options, report.damage()),
            Err(error) => Err(error.clone()),
        };
        Self { scope, summary: plan.map(|plan| PlanSummary::of(ctx, plan, &request.options)) }
    }

    /// Why the export cannot be made, if it cannot.
    pub fn refusal(&self) -> Option<&Error> {
        self.summary.as_ref().err()
    }

    /// `train 716 · test 180 · about 1.9 MB`.
    pub fn totals(&self) -> String {
        let Ok(summary) = &self.summary else { return String::new() };
        let mut totals: Vec<String> = summary.splits.iter().map(say).collect();
        if summary.is_estimate {
            totals = vec![t!("Estimate: {0}", totals.join(" · "))];
        }
        totals.push(t!("about {0}", widgets::byte_size(summary.bytes)));
        totals.join(" · ")
    }

    pub fn ui(&self, ui: &mut Ui, session: &Session, form: &ExportForm) {
        if let Ok(summary) = &self.summary {
            widgets::section(ui, t!("As they will be written"));
            widgets::picture_row(ui, &summary.pictures, PICTURES, f32::INFINITY);
            if summary.is_estimate {
                ui.weak(t!(
                    "The counts are estimates. The export looks for exact copies, and keeps them on one side."
                ));
            }
            if let Some(reasons) = &summary.left_out {
                ui.weak(t!("Left out: {0}", reasons.clone()));
            }
            if !form.is_repair() {
                for note in &summary.notes {
                    ui.weak(say(note));
                }
            }
        }
        if let Ok(scope) = &self.scope {
            widgets::callout(ui, palette(ui).canvas, |ui| match equal_command(scope, session, form) {
                Ok(command) => copyable_command(ui, command),
                Err(why_none) => {
                    ui.weak(why_none);
                }
            });
        }
    }
}

impl PlanSummary {
    fn of(ctx: &Context, mut plan: Plan, options: &Options) -> Self {
        let candidates = &plan.samples()[..plan.sample_count().min(PICTURE_RANGE)];
        // An odd step does not land on the same class again and again where classes take turns.
        let step = (candidates.len() / PICTURES) | 1;
        let mut images = Vec::new();
        let mut pictures = Vec::new();
        for &id in candidates.iter().step_by(step).take(PICTURES) {
            if let Ok(image) = plan.image(id) {
                pictures.push((crisp_texture(ctx, &image), caption(&plan, id)));
                images.push(image);
            }
        }
        plan.note_transparency();
        Self {
            is_estimate: options.holdout.is_some(),
            sample_count: plan.sample_count(),
            class_count: plan.class_count(),
            splits: plan.describe_splits().collect(),
            left_out: plan.describe_left_out(),
            notes: plan.notes().to_vec(),
            bytes: plan.estimated_size(&images.iter().collect::<Vec<&Image>>()),
            pictures,
        }
    }
}

/// `17: 安`.
fn caption(plan: &Plan, id: SampleId) -> String {
    let label = plan.dataset().label(id);
    match plan.label_id(id) {
        Some(label_id) => format!("{label_id}: {label}"),
        None => label.to_string(),
    }
}

/// The command that writes the same files, or why there is none.
fn equal_command(scope: &Scope, session: &Session, form: &ExportForm) -> Result<String, String> {
    if scope.has_review() && !session.marking.matches_folder() {
        return Err(t!(
            "The review files do not hold exactly these marks, so there is no command for this. Save the review as one file to use it with --review."
        ));
    }
    let Some(filter) = scope.filter_arguments() else {
        return Err(t!(
            "Flags cannot express a hand-made selection, or a filter on marks or findings, so there is no command for this."
        ));
    };
    let (mut flags, mut files) = (filter.to_vec(), Vec::new());
    if scope.has_review() {
        if form.skips_lost_marks {
            flags.push("--skip-lost-marks".to_owned());
        }
        files.push(("--review", session.marking.folder()));
    }
    Ok(export::command_line(scope.dataset(), &flags, &files, &form.options(), &form.folder.path()))
}

fn copyable_command(ui: &mut Ui, command: String) {
    let start: String = command.chars().take(SHOWN_CHARACTERS).collect();
    let ellipsis = if start.len() < command.len() { " …" } else { "" };
    let text = RichText::new(format!("{}{ellipsis}", printable(&start))).monospace();
    let (_, link) = Sides::new().shrink_left().wrap().show(
        ui,
        |ui| ui.add(Label::new(text).selectable(true)),
        |ui| ui.link(t!("Copy")).accessible_name(t!("Copy the command")),
    );
    if link.clicked() {
        ui.ctx().copy_text(command);
    }
}
