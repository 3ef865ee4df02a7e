//! One sample in full: its pixels, its class, where it lies, and what is like it.

use egui::{CollapsingHeader, RichText, Ui, Vec2, vec2};

use super::class_summary;
use super::loaded_entry::{FullPicture, LoadedEntry};
use super::ranking_link::ranking_link;
use crate::dataset::{Dataset, Mark, Revision, Revisions};
use crate::format::Details;
use crate::gui::action::{DataAction, ViewId};
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::settings::Look;
use crate::gui::task::Derived;
use crate::gui::theme::{self, palette};
use crate::gui::widgets::pixel_view::{PixelView, ShownImage};
use crate::gui::widgets::{self, hex};
use crate::gui::{names, tiles};
use crate::model::{ColumnName, EntryKind, Finding, Label, SampleId};

const LOOK_ALIKES: usize = 8;
const MOST_FIELDS: usize = 100;

/// It has no revision, because a record stays as it is while the index grows.
#[derive(PartialEq)]
struct EntryKey {
    id: SampleId,
    look: Look,
}

/// A new report comes with new columns.
#[derive(Clone, Copy, PartialEq)]
struct FindingsKey {
    id: SampleId,
    columns: Revision,
}

#[derive(PartialEq)]
struct LookAlikesKey {
    id: SampleId,
    /// Those of the dataset that was ranked, which tell one ranking from another.
    ranked: Revisions,
}

#[derive(Default)]
pub struct Inspector {
    loaded: Derived<EntryKey, LoadedEntry>,
    findings: Derived<FindingsKey, Vec<Finding>>,
    look_alikes: Derived<LookAlikesKey, Vec<SampleId>>,
    pixel_view: PixelView,
}

impl Inspector {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, id: Option<SampleId>) {
        let Some(id) = id else {
            ui.weak(t!("Choose a sample to see it here."));
            return;
        };
        let dataset = scene.dataset();
        let entry = dataset.entry(id);
        self.load(ui, scene, id);
        if entry.has_pixels() {
            let aspect = if scene.session.has_lines() { 0.35 } else { 0.88 };
            let size = vec2(1.0, aspect) * ui.available_width();
            picture(ui, loaded_for(&self.loaded, id), &mut self.pixel_view, size);
        }
        if let Some(failure) = loaded_for(&self.loaded, id).and_then(|loaded| loaded.failure.as_ref()) {
            widgets::callout(ui, palette(ui).damage_tint, |ui| ui.label(say(failure)));
        }
        self.warnings(ui, scene, id);
        label(ui, scene, id);
        ui.add_space(2.0);
        let mut facts = index_facts(dataset, id);
        if let Some(loaded) = loaded_for(&self.loaded, id) {
            facts.extend(record_facts(&loaded.details));
        }
        widgets::facts(ui, facts);
        let part = dataset.part_of(id);
        for note in part.notes().iter().chain(&part.transparency_note()) {
            ui.small(say(note));
        }
        ui.add_space(2.0);
        ui.horizontal_wrapped(|ui| buttons(ui, scene, id));
        if entry.is_sample() {
            self.look_alikes(ui, scene, id);
        }
        ui.add_space(theme::GAP);
        self.bytes(ui, dataset, id);
    }

    /// The sample that the inspector has loaded, in another view of another size.
    pub fn picture(&self, ui: &mut Ui, view: &mut PixelView, size: Vec2, id: Option<SampleId>) {
        picture(ui, id.and_then(|id| loaded_for(&self.loaded, id)), view, size);
    }

    fn load(&mut self, ui: &Ui, scene: &Scene, id: SampleId) {
        let look = scene.settings.look;
        let has_come = self.loaded.update(ui.ctx(), EntryKey { id, look }, || {
            let (ctx, dataset) = (ui.ctx().clone(), scene.dataset().clone());
            move || LoadedEntry::load(&ctx, &dataset, id, look)
        });
        if has_come {
            self.pixel_view = PixelView::default();
        }
    }

    /// What is known to be wrong with this entry.
    fn warnings(&mut self, ui: &mut Ui, scene: &mut Scene, id: SampleId) {
        let key = FindingsKey { id, columns: scene.dataset().revisions().columns };
        self.findings.update(ui.ctx(), key, || {
            let report = scene.session.report().clone();
            move || report.about_sample(id)
        });
        // Those of the previous sample stay until the new ones have come.
        let findings = self.findings.value().into_iter().flatten();
        for finding in findings.filter(|finding| finding.sample == Some(id)) {
            let tint =
                if finding.kind.is_error() { palette(ui).damage_tint } else { palette(ui).caution_tint };
            widgets::callout(ui, tint, |ui| {
                ui.label(widgets::strong(names::capitalised(&names::finding(finding.kind))));
                ui.label(say(&finding.message));
            });
        }
        if scene.session.is_doubtful(id) {
            widgets::callout(ui, palette(ui).caution_tint, |ui| {
                ui.label(names::why_doubtful());
                if ui.link(t!("See the damage")).clicked() {
                    scene.act(DataAction::Show(ViewId::HEALTH));
                }
            });
        }
    }

    fn look_alikes(&mut self, ui: &mut Ui, scene: &mut Scene, id: SampleId) {
        widgets::section(ui, t!("Most alike"));
        let Some(ranking) = scene.session.ranker.latest() else {
            ranking_link(ui, scene, t!("Find look-alikes"));
            return;
        };
        self.look_alikes.update(
            ui.ctx(),
            LookAlikesKey { id, ranked: ranking.dataset().revisions() },
            || {
                let ranking = ranking.clone();
                move || ranking.look_alikes(id, LOOK_ALIKES)
            },
        );
        let others = self.look_alikes.value_if(|key| key.id == id).map_or(&[][..], Vec::as_slice);
        if let Some(other) = tiles::strip(ui, scene, others, 4, Some(ColumnName::WRITER)) {
            scene.act(DataAction::reveal_in_class(scene.dataset(), other));
        }
    }

    fn bytes(&self, ui: &mut Ui, dataset: &Dataset, id: SampleId) {
        let entry = dataset.entry(id);
        let header = CollapsingHeader::new(widgets::small_heading(ui, t!("Bytes")))
            .id_salt(("bytes", entry.is_sample()))
            .default_open(!entry.is_sample());
        header.show_unindented(ui, |ui| {
            if let Some(loaded) = loaded_for(&self.loaded, id) {
                let in_red = if entry.is_damage() { 0..u64::MAX } else { 0..0 };
                hex::show(ui, &loaded.first_bytes, dataset.place(id).offset.unwrap_or(0), &in_red);
            }
        });
    }
}

/// Never the previous sample, which stays loaded for a moment: a key would mark this one.
fn loaded_for(loaded: &Derived<EntryKey, LoadedEntry>, id: SampleId) -> Option<&LoadedEntry> {
    loaded.value_if(|key| key.id == id)
}

fn picture(ui: &mut Ui, loaded: Option<&LoadedEntry>, view: &mut PixelView, size: Vec2) {
    if let Some(LoadedEntry { picture: Some(picture), details, .. }) = loaded {
        let FullPicture { image, texture, look, paper } = picture;
        view.ui(
            ui,
            size,
            &ShownImage { image, texture, look: *look, paper: *paper, strokes: &details.strokes },
        );
    } else {
        let (_, rect) = ui.allocate_space(size);
        ui.painter().rect_filled(rect, theme::RADIUS, palette(ui).card);
    }
}

fn label(ui: &mut Ui, scene: &mut Scene, id: SampleId) {
    let dataset = scene.dataset();
    match dataset.label(id) {
        Label::Line(text) => {
            ui.add(egui::Label::new(RichText::new(&**text).size(theme::CAPTION_GLYPH)).selectable(true));
        }
        Label::Absent if dataset.entry(id).is_sample() => {
            ui.weak(t!("No label"));
        }
        Label::Absent => {}
        class => class_summary::ui(ui, scene, class),
    }
}

fn index_facts(dataset: &Dataset, id: SampleId) -> Vec<(String, String)> {
    let (entry, place) = (dataset.entry(id), dataset.place(id));
    let mut facts = vec![(t!("File"), names::file(place.path))];
    // A file of one writer has the name in its own.
    if dataset.part_of(id).varies_in(&ColumnName::WRITER)
        && let Some(writer) = dataset.writer(id).as_deref()
    {
        facts.push((t!("Writer"), writer.to_owned()));
    }
    facts.push((t!("Record"), t!("{0} at byte {1}", place.record, place.offset.unwrap_or(0))));
    let size = match entry.kind {
        EntryKind::Grey => t!("{0} × {1}, grey", entry.width, entry.height),
        EntryKind::Rgb => t!("{0} × {1}, RGB", entry.width, entry.height),
        EntryKind::Rgba => t!("{0} × {1}, RGBA", entry.width, entry.height),
        EntryKind::Other | EntryKind::Damage => t!("{0 byte|bytes}", entry.length),
    };
    facts.push((t!("Size"), size));
    match dataset.marks().get(id) {
        Some(Mark::Relabel(label)) => {
            let change =
                t!("relabelled from {0} to {1}", dataset.stored_label(id).to_string(), label.to_string());
            facts.push((t!("Mark"), change));
        }
        Some(mark) => facts.push((t!("Mark"), names::mark(mark.kind()))),
        None => {}
    }
    facts
}

fn record_facts(details: &Details) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    if let Some(key) = &details.key {
        facts.push((t!("Key"), t!("{0}", key)));
    }
    if !details.strokes.is_empty() {
        facts.push((t!("Strokes"), details.strokes.len().to_string()));
    }
    for (name, value) in details.fields.iter().take(MOST_FIELDS) {
        facts.push((t!("{0}", name), t!("{0}", value)));
    }
    facts
}

fn buttons(ui: &mut Ui, scene: &mut Scene, id: SampleId) {
    let dataset = scene.dataset();
    ui.spacing_mut().button_padding.x = 5.0;
    if dataset.entry(id).is_sample() {
        for command in [Command::Reject, Command::Relabel, Command::Keep] {
            widgets::command_button(ui, command, scene.actions);
        }
        if dataset.marks().get(id).is_some() {
            widgets::command_button(ui, Command::Unmark, scene.actions);
        }
        ui.end_row();
    }
    widgets::command_button(ui, Command::ShowInFile, scene.actions);
    if dataset.entry(id).has_pixels() {
        let copy = ui.add(widgets::button(t!("Copy image")));
        if copy.on_hover_text(Command::Copy.tooltip(ui.ctx())).clicked() {
            scene.act(Command::Copy);
        }
        widgets::command_button(ui, Command::SavePng, scene.actions);
    }
}
