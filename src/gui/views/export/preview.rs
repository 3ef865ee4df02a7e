//! What the dialog's choices would write: counts, size, pixels, and the equal command.

use std::path::Path;

use egui::{Align, Context, Rect, RichText, Sense, TextureHandle, Ui, pos2, vec2};

use super::form::{Form, Which};
use crate::check::Report;
use crate::dataset::{Filter, Marks};
use crate::error::Result;
use crate::export::{self, Options, Plan, Reason, Scope};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::thumbnails::crisp_texture;
use crate::gui::widgets;
use crate::message::Message;

/// Kept free until the first preview comes, so that the buttons do not jump.
pub const USUAL_HEIGHT: f32 = 160.0;
const PICTURES: usize = 8;

pub struct Preview {
    pub scope: Scope,
    pub planned: Result<Planned>,
}

pub struct Planned {
    pub samples: usize,
    pub classes: usize,
    splits: Vec<Message>,
    left_out: Option<Message>,
    notes: Vec<Message>,
    bytes: u64,
    /// Each with its label and id.
    pictures: Vec<(TextureHandle, String)>,
}

impl Preview {
    pub fn work(ctx: &Context, scene: &Scene, form: &Form, filter: Filter) -> impl FnOnce() -> Self + use<> {
        let session = scene.session;
        let (dataset, marks) = if form.applies_review {
            (session.dataset.clone(), session.marks().clone())
        } else {
            (session.stored.clone(), Marks::default())
        };
        let selection = (form.which == Which::Selected).then(|| scene.browse.selection.clone());
        let (ctx, listed, options) = (ctx.clone(), session.lister(), form.options());
        let report = session.report();
        move || {
            let scope = match selection {
                Some(selection) => Scope::new(dataset, selection.iter().collect(), None, &marks),
                None => Scope::new(
                    dataset.clone(),
                    filter.select(&dataset, &listed).into(),
                    Some(&filter),
                    &marks,
                ),
            };
            Self { planned: plan(&ctx, &scope, &options, &report), scope }
        }
    }

    /// `train 716 · test 180 · about 1.9 MB`.
    pub fn totals(&self) -> String {
        let Ok(planned) = &self.planned else { return String::new() };
        planned
            .splits
            .iter()
            .map(say)
            .chain([t!("about {0}", widgets::byte_size(planned.bytes))])
            .collect::<Vec<_>>()
            .join(" · ")
    }

    pub fn ui(&self, ui: &mut Ui, scene: &Scene, form: &Form, out: &Path) {
        if let Ok(planned) = &self.planned {
            widgets::section(ui, t!("As they will be written"));
            pictures(ui, &planned.pictures);
            let left_out = planned.left_out.as_ref().map(|reasons| t!("Left out: {0}", reasons.clone()));
            left_out
                .into_iter()
                .chain(planned.notes.iter().filter(|_| !form.is_repair()).map(say))
                .for_each(|remark| _ = ui.weak(remark));
        }
        let has_review = !self.scope.rejected.is_empty() || !self.scope.relabelled.is_empty();
        let files = [
            ("--class-names", scene.session.request.class_names.as_deref()),
            ("--review", has_review.then(|| scene.session.marking.folder())),
        ];
        let files: Vec<_> = files.into_iter().filter_map(|(flag, path)| Some((flag, path?))).collect();
        let command =
            self.scope.chosen_by.as_ref().map(|filter| {
                export::command_line(&self.scope.dataset, filter, &files, &form.options(), out)
            });
        widgets::callout(ui, palette(ui).canvas, |ui| {
            if has_review && !scene.session.marking.matches_folder() {
                ui.weak(t!("The review files do not hold exactly these marks, so there is no command for this. Save the review as one file to use it with --review."));
                return;
            }
            let Some(command) = command else {
                ui.weak(t!("Flags cannot express a hand-made selection, or a filter on marks or findings, so there is no command for this."));
                return;
            };
            let text = |ui: &mut Ui| {
                ui.add(egui::Label::new(RichText::new(shortened(&command)).monospace()).selectable(true))
            };
            if egui::Sides::new()
                .shrink_left()
                .wrap()
                .show(ui, text, |ui| ui.link(t!("Copy")).accessible_name(t!("Copy the command")).clicked())
                .1
            {
                ui.ctx().copy_text(command.clone());
            }
        });
    }
}

fn plan(ctx: &Context, scope: &Scope, options: &Options, report: &Report) -> Result<Planned> {
    let unfit = report
        .damage()
        .iter()
        .filter_map(|finding| finding.sample.zip(Reason::for_finding(finding, options)));
    let plan = Plan::new(scope, options, &unfit.collect())?;
    // Spread over the export, but near enough to spare unpacking every member of a zip.
    let near = &plan.ids[..plan.ids.len().min(20_000)];
    let shown = near.iter().step_by((near.len() / PICTURES).max(1) | 1).take(PICTURES);
    let images: Vec<_> =
        shown.filter_map(|&id| Some((id, plan.transform(id, plan.dataset.image(id).ok()?)))).collect();
    let caption = |id| match plan.class_id(plan.dataset.class(id)) {
        Some(class) => format!("{class}: {}", plan.dataset.label(id)),
        None => plan.dataset.label(id).to_string(),
    };
    Ok(Planned {
        samples: plan.ids.len(),
        classes: plan.class_count(),
        splits: plan.describe_splits().collect(),
        left_out: plan.describe_left_out(),
        bytes: export::estimated_size(&plan, &images.iter().map(|(_, image)| image).collect::<Vec<_>>()),
        pictures: images.iter().map(|(id, image)| (crisp_texture(ctx, image), caption(*id))).collect(),
        notes: plan.notes.clone(),
    })
}

fn pictures(ui: &mut Ui, pictures: &[(TextureHandle, String)]) {
    let side = (ui.available_width() + theme::GAP) / PICTURES as f32 - theme::GAP;
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), side + 20.0), Sense::hover());
    for (index, (texture, caption)) in pictures.iter().enumerate() {
        let tile =
            Rect::from_min_size(area.min + vec2(index as f32 * (side + theme::GAP), 0.0), vec2(side, side));
        // On the canvas's colour, so that the image's own edges and padding show.
        ui.painter().rect_filled(tile, theme::TILE_RADIUS, palette(ui).canvas);
        let image = Rect::from_center_size(
            tile.center(),
            texture.resolution_vec2() * (side - 8.0) / texture.resolution_vec2().max_elem(),
        );
        ui.painter().image(
            texture.id(),
            image,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            egui::Color32::WHITE,
        );
        let below = Rect::from_min_size(tile.left_bottom(), vec2(side, 20.0));
        widgets::line(
            ui,
            below,
            Align::Center,
            caption.clone(),
            theme::text(theme::TEXT - 1.0),
            palette(ui).text,
        );
    }
}

/// A command that names thousands of classes is copied whole, and shown in part.
fn shortened(command: &str) -> String {
    const SHOWN: usize = 320;
    let start: String = command.chars().take(SHOWN).collect();
    crate::message::printable(&start).into_owned() + if start.len() < command.len() { " …" } else { "" }
}
