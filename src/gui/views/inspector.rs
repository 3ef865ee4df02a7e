//! One sample in full: its pixels, its class, where it lies, and what is like it.

use std::sync::Arc;

use egui::{Color32, TextureHandle, Ui, Vec2, vec2};

use super::charset::class_panel;
use super::names;
use crate::dataset::{Dataset, Mark};
use crate::finding::Finding;
use crate::format::Details;
use crate::gui::action::{Tab, Work};
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::settings::Look;
use crate::gui::task::Derived;
use crate::gui::theme::{self, palette};
use crate::gui::widgets::pixel_view::{PixelView, Subject};
use crate::gui::widgets::tiles::Caption;
use crate::gui::widgets::{self, hex};
use crate::image::Image;
use crate::label::Label;
use crate::message::Message;
use crate::sample::{Content, SampleId};

const SHOWN_BYTES: usize = 16 * hex::ROW;
const LOOK_ALIKES: usize = 8;

struct Loaded {
    picture: Option<(Image, TextureHandle)>,
    paper: Option<Color32>,
    details: Details,
    bytes: Vec<u8>,
    failure: Option<Message>,
}

#[derive(Default)]
pub struct Inspector {
    loaded: Derived<(SampleId, Look), Loaded>,
    look_alikes: Derived<SampleId, Vec<SampleId>>,
    /// By sample, the size of the index, and whether the pixels have been checked.
    findings: Derived<(SampleId, u32, bool), Vec<Finding>>,
    view: PixelView,
}

fn load(ctx: &egui::Context, dataset: &Dataset, id: SampleId, look: Look) -> Loaded {
    let entry = dataset.entry(id);
    let record = match entry.content {
        Content::Damage => {
            let place = dataset.place(id);
            dataset.bytes_at(
                dataset.part(id),
                place.path,
                place.offset,
                SHOWN_BYTES.min(entry.length as usize),
            )
        }
        _ => dataset.record(id),
    };
    let mut loaded =
        Loaded { picture: None, paper: None, details: Details::default(), bytes: Vec::new(), failure: None };
    let Ok(record) = record.map_err(|error| loaded.failure = Some(error.into_message())) else {
        return loaded;
    };
    loaded.bytes = record[..record.len().min(SHOWN_BYTES)].to_vec();
    if entry.content != Content::Damage {
        loaded.details = dataset.details(id, &record);
    }
    match entry.has_pixels().then(|| dataset.decode(id, &record)) {
        Some(Ok(image)) => {
            loaded.paper = look.paper(dataset, id, &image);
            let texture = crate::gui::thumbnails::crisp_texture(ctx, &look.apply(image.clone()));
            loaded.picture = Some((image, texture));
        }
        Some(Err(why)) => loaded.failure = Some(why),
        None => {}
    }
    loaded
}

impl Inspector {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, id: Option<SampleId>) {
        let Some(id) = id else {
            ui.weak(t!("Choose a sample to see it here."));
            return;
        };
        let (dataset, look, ctx) = (scene.dataset(), scene.settings.look, ui.ctx().clone());
        let work = || {
            let dataset = dataset.clone();
            move || load(&ctx, &dataset, id, look)
        };
        if self.loaded.update(ui.ctx(), (id, look), work) {
            self.view = PixelView::default();
        }
        let entry = dataset.entry(id);
        if entry.has_pixels() {
            let size = vec2(
                ui.available_width(),
                ui.available_width() * if scene.session.has_lines() { 0.35 } else { 0.88 },
            );
            draw(ui, &self.loaded, Some(id), &mut self.view, size);
        }
        if let Some(why) = self.loaded.value().and_then(|loaded| loaded.failure.as_ref()) {
            widgets::callout(ui, palette(ui).damage_tint, |ui| ui.label(say(why)));
        }
        self.warnings(ui, scene, id);
        match dataset.label(id) {
            Label::Line(text) => {
                _ = ui.add(
                    egui::Label::new(egui::RichText::new(&**text).size(theme::CAPTION_GLYPH))
                        .selectable(true),
                )
            }
            Label::Absent if entry.is_sample() => _ = ui.weak(t!("No label")),
            Label::Absent => {}
            label => class_panel::summary(ui, scene, label),
        }
        ui.add_space(2.0);
        widgets::facts(ui, self.facts(scene, id));
        dataset.part(id).about.notes.iter().for_each(|note| _ = ui.small(say(note)));
        ui.add_space(2.0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            let marks =
                [Command::Reject, Command::Relabel, Command::Keep].into_iter().filter(|_| entry.is_sample());
            let unmark = scene.session.marks().get(id).map(|_| Command::Unmark);
            marks.chain(unmark).for_each(|command| widgets::command_button(ui, command, scene.actions));
            if entry.is_sample() {
                ui.end_row();
            }
            widgets::command_button(ui, Command::ShowInFile, scene.actions);
            if entry.has_pixels() {
                if ui
                    .add(widgets::button(t!("Copy image")))
                    .on_hover_text(Command::Copy.tooltip(ui.ctx()))
                    .clicked()
                {
                    scene.act(Command::Copy);
                }
                widgets::command_button(ui, Command::SavePng, scene.actions);
            }
        });
        if entry.is_sample() {
            self.look_alikes(ui, scene, id);
        }
        ui.add_space(theme::GAP);
        let bytes = egui::CollapsingHeader::new(widgets::small_heading(ui, t!("Bytes")));
        bytes.id_salt(("bytes", entry.is_sample())).default_open(!entry.is_sample()).show_unindented(
            ui,
            |ui| {
                let damaged = if entry.content == Content::Damage { 0..u64::MAX } else { 0..0 };
                self.current(id)
                    .inspect(|loaded| hex::show(ui, &loaded.bytes, dataset.place(id).offset, &damaged));
            },
        );
    }

    /// The current sample in another view of another size.
    pub fn picture(&self, ui: &mut Ui, view: &mut PixelView, size: Vec2, id: Option<SampleId>) {
        draw(ui, &self.loaded, id, view, size);
    }

    /// What is known to be wrong with this entry.
    fn warnings(&mut self, ui: &mut Ui, scene: &mut Scene, id: SampleId) {
        let session = scene.session;
        self.findings.update(ui.ctx(), (id, session.stored.len(), session.check.done().is_some()), || {
            let (dataset, report) = (session.stored.clone(), session.report());
            move || report.about_sample(&dataset, id)
        });
        for finding in
            self.findings.value().into_iter().flatten().filter(|finding| finding.sample == Some(id))
        {
            widgets::callout(
                ui,
                if finding.kind.is_error() { palette(ui).damage_tint } else { palette(ui).caution_tint },
                |ui| {
                    ui.label(widgets::strong(names::titled(&names::finding(finding.kind))));
                    ui.label(say(&finding.message));
                },
            );
        }
        if scene.session.is_doubtful(id) {
            widgets::callout(ui, palette(ui).caution_tint, |ui| {
                ui.label(t!("Doubtful: damage may have touched it, so exports leave it out."));
                if ui.link(t!("See the damage")).clicked() {
                    scene.act(Work::Show(Tab::Health));
                }
            });
        }
    }

    fn current(&self, id: SampleId) -> Option<&Loaded> {
        self.loaded.value().filter(|_| self.loaded.key().is_some_and(|(loaded, _)| *loaded == id))
    }

    fn facts(&self, scene: &Scene, id: SampleId) -> Vec<(String, String)> {
        let dataset = scene.dataset();
        let (entry, place) = (dataset.entry(id), dataset.place(id));
        let mut facts = vec![(t!("File"), names::file(place.path))];
        facts.extend(
            dataset
                .part(id)
                .about
                .writers
                .as_ref()
                .and(dataset.writer(id))
                .map(|writer| (t!("Writer"), writer.into_owned())),
        );
        facts.push((t!("Record"), t!("{0} at byte {1}", place.record, place.offset)));
        let size = match entry.content {
            Content::Grey => t!("{0} × {1}, grey", entry.width, entry.height),
            Content::Rgb => t!("{0} × {1}, RGB", entry.width, entry.height),
            Content::Rgba => t!("{0} × {1}, RGBA", entry.width, entry.height),
            Content::Other | Content::Damage => t!("{0 byte|bytes}", entry.length),
        };
        facts.push((t!("Size"), size));
        facts.extend(scene.session.marks().get(id).map(|mark| match mark {
            Mark::Relabel(label) => (
                t!("Mark"),
                t!(
                    "relabelled from {0} to {1}",
                    scene.session.stored.label(id).to_string(),
                    label.to_string()
                ),
            ),
            mark => (t!("Mark"), names::mark(mark.kind())),
        }));
        if let Some(Details { key, fields, strokes }) = self.current(id).map(|loaded| &loaded.details) {
            facts.extend(key.as_ref().map(|key| (t!("Key"), t!("{0}", key))));
            facts.extend((!strokes.is_empty()).then(|| (t!("Strokes"), strokes.len().to_string())));
            facts.extend(fields.iter().take(100).map(|(name, value)| (t!("{0}", name), t!("{0}", value))));
        }
        facts
    }

    fn look_alikes(&mut self, ui: &mut Ui, scene: &mut Scene, id: SampleId) {
        widgets::section(ui, t!("Most alike"));
        let Some(ranking) = scene.session.ranking.done() else {
            return super::review::offer_ranking(ui, scene, t!("Find look-alikes"));
        };
        self.look_alikes.update(ui.ctx(), id, || {
            let ranking = Arc::clone(ranking);
            move || ranking.look_alikes(id, LOOK_ALIKES)
        });
        if let Some(other) = widgets::strip::show(
            ui,
            scene,
            self.look_alikes.value().filter(|_| self.look_alikes.is_current()).map_or(&[], Vec::as_slice),
            4,
            &Caption::Writer,
        ) {
            scene.act(Work::reveal_in_class(scene.dataset(), other));
        }
    }
}

fn draw(
    ui: &mut Ui,
    loaded: &Derived<(SampleId, Look), Loaded>,
    id: Option<SampleId>,
    view: &mut PixelView,
    size: Vec2,
) {
    // Never the previous sample: a key would mark this one.
    match loaded.key().filter(|(loaded, _)| Some(*loaded) == id).zip(loaded.value()) {
        Some((&(_, look), Loaded { picture: Some((image, texture)), paper, details, .. })) => {
            view.ui(ui, size, &Subject { image, texture, look, paper: *paper, strokes: &details.strokes });
        }
        _ => {
            let (_, rect) = ui.allocate_space(size);
            ui.painter().rect_filled(rect, theme::RADIUS, palette(ui).card);
        }
    }
}
