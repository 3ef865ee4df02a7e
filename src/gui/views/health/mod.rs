//! Every finding: damage on a bar for its file, and the samples around or behind it.

mod panel;
mod row;

use std::collections::BTreeMap;

use egui::{Align, Sense, Ui, UiBuilder, vec2};
use roaring::RoaringBitmap;

use super::{names, samples};
use crate::check::Report;
use crate::dataset::Dataset;
use crate::finding::{Finding, FindingKind};
use crate::gui::action::{Action, Errand, Work};
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::task::{Derived, Job};
use crate::gui::theme::{self, palette};
use crate::gui::widgets;
use crate::gui::widgets::grid::{Cells, Grid};
use crate::gui::widgets::tiles::{self, Caption, Tile, Tiles};
use crate::gui::workspace::Session;
use crate::sample::SampleId;
use panel::FindingPanel;

const ROW: f32 = 32.0;

#[derive(Default)]
struct Summary {
    by_kind: BTreeMap<FindingKind, RoaringBitmap>,
    all: RoaringBitmap,
    files: usize,
    damaged_files: usize,
}

impl Summary {
    fn of(dataset: &Dataset, report: &Report) -> Self {
        let by_kind = report.by_kind(dataset);
        let unopened: rustc_hash::FxHashSet<_> = dataset
            .findings()
            .filter(|finding| finding.part.is_none())
            .map(|finding| &finding.path)
            .collect();
        let is_damaged = |index: &usize| {
            report.errors_in(dataset, *index).next().is_some()
                || unopened.contains(&dataset.parts()[*index].plan.source.path)
        };
        let not_parts = unopened.len()
            - dataset
                .parts()
                .iter()
                .filter(|part| unopened.contains(&part.plan.source.path))
                .count()
                .min(unopened.len());
        Self {
            all: by_kind.values().fold(RoaringBitmap::new(), |all, positions| all | positions),
            by_kind,
            files: dataset.parts().len() + not_parts,
            damaged_files: (0..dataset.parts().len()).filter(is_damaged).count() + not_parts,
        }
    }
}

#[derive(Default)]
pub struct Health {
    summary: Derived<(u64, bool), Summary>,
    /// The one kind that is listed, or all.
    kind: Option<FindingKind>,
    row: usize,
    list: Grid,
    neighbours: Grid,
    /// The entry that `neighbours` was last centred on.
    centred_on: Option<SampleId>,
    panel: FindingPanel,
}

impl Health {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let session = scene.session;
        if session.check.is_idle() && !session.is_indexing() {
            scene.act(Work::Check);
        }
        self.summary.update(ui.ctx(), (session.stored.len().into(), session.check.done().is_some()), || {
            let (dataset, report) = (session.stored.clone(), session.report());
            move || Summary::of(&dataset, &report)
        });
        self.header(ui, scene);
        let count = self.listed().map_or(0, |listed| listed.len() as usize);
        if count == 0 {
            let (title, explanation) = match session.is_checked() {
                true => (
                    t!("Nothing is wrong"),
                    t!("Every record and pixel was read: no damage, blanks, duplicates, leaks or odd sizes."),
                ),
                false => (
                    t!("No damage so far"),
                    t!("Blanks, duplicates and zeroed blocks show once every pixel has been read."),
                ),
            };
            return widgets::empty_state(ui, title, explanation, |_| {});
        }
        let height = (count as f32 * (ROW + 4.0) + 4.0).min(ui.available_height() * 0.4);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| self.list(ui, scene, count));
        match self.current(session) {
            Some(Finding { sample: Some(sample), twin: Some(twin), .. }) => twins(ui, scene, [twin, sample]),
            Some(finding @ Finding { part: Some(part), .. }) => self.neighbours(ui, scene, part, &finding),
            _ => {}
        }
    }

    pub fn details(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if let Some(finding) = self.current(scene.session) {
            self.panel.ui(ui, scene, &finding);
        }
    }

    pub fn current(&self, session: &Session) -> Option<Finding> {
        self.finding(session, self.row)
    }

    pub fn step(&mut self, command: Command) {
        let count = self.listed().map_or(0, |listed| listed.len() as usize);
        self.row = self.list.step(Some(self.row), command, count).unwrap_or(0);
    }

    fn listed(&self) -> Option<&RoaringBitmap> {
        self.summary
            .value()
            .and_then(|summary| self.kind.map_or(Some(&summary.all), |kind| summary.by_kind.get(&kind)))
    }

    fn finding(&self, session: &Session, row: usize) -> Option<Finding> {
        Some(session.report().finding(&session.stored, self.listed()?.select(row as u32)? as usize))
    }

    fn header(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let Some(summary) = self.summary.value() else { return };
        let verdict = match (scene.session.is_checked(), summary.files - summary.damaged_files) {
            (true, sound) => t!("{0} of {1 file is|files are} sound", sound, summary.files),
            (false, sound) => t!("{0} of {1 file is|files are} sound so far", sound, summary.files),
        };
        let (_, saves) = widgets::bar(
            ui,
            |ui| ui.label(widgets::strong(verdict)),
            |ui| ui.add_enabled(scene.session.is_checked(), widgets::button(t!("Save report…"))).clicked(),
        );
        if saves {
            scene.act(Action::Ask(Errand::SaveReport));
        }
        if let Job::Stopped(error) = &scene.session.check {
            widgets::callout(ui, palette(ui).caution_tint, |ui| {
                ui.label(t!("The pixels have not all been checked. {0}", error.clone().into_message()));
                if ui.link(t!("Check again")).clicked() {
                    scene.act(Work::Check);
                }
            });
        }
        if summary.by_kind.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            let colours = palette(ui);
            for (&kind, found) in &summary.by_kind {
                let colours = match (kind.is_error(), self.kind == Some(kind)) {
                    (true, true) => [colours.on_accent, colours.damage],
                    (true, false) => [colours.damage, colours.damage_tint],
                    (false, true) => [colours.on_accent, colours.accent],
                    (false, false) => [colours.accent_text, colours.accent_tint],
                };
                let chip = widgets::chip(
                    ui,
                    t!("{0} {1}", found.len(), names::finding(kind)),
                    colours,
                    Sense::click(),
                );
                if chip.on_hover_text(t!("List only these, or all again")).clicked() {
                    (self.kind, self.row) = (Some(kind).filter(|_| self.kind != Some(kind)), 0);
                    self.list.place(0, 0.0);
                }
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, scene: &mut Scene, count: usize) {
        let layout = self.list.show(
            ui,
            &t!("Findings"),
            count,
            Cells { size: vec2(ui.available_width(), ROW), gap: 4.0 },
            Some(self.row),
        );
        let mut clipped = ui.new_child(UiBuilder::new().max_rect(layout.response.rect));
        clipped.shrink_clip_rect(layout.response.rect);
        for (row, rect) in layout.cells() {
            let Some(finding) = self.finding(scene.session, row) else { continue };
            clipped.painter().rect_filled(
                rect,
                theme::RADIUS,
                if row == self.row { palette(ui).accent_tint } else { palette(ui).card },
            );
            row::paint(&clipped, scene.session, &finding, rect.shrink2(vec2(10.0, 0.0)));
            layout.describe(ui, row, row == self.row, || {
                format!("{}: {}", names::file(&finding.path), say(&finding.message))
            });
        }
        self.row = layout.clicked().unwrap_or(self.row);
    }

    fn neighbours(&mut self, ui: &mut Ui, scene: &mut Scene, part: usize, finding: &Finding) {
        let part = &scene.dataset().parts()[part];
        let name = names::file(part.path());
        widgets::section(
            ui,
            if finding.kind.is_error() {
                t!("Around the damage in {0}", name)
            } else {
                t!("Around it in {0}", name)
            },
        );
        let (first, centre) = (part.entries.start, finding.sample.unwrap_or(part.entries.start));
        let cells = samples::cells(scene, scene.settings.tile_size);
        let layout = self.neighbours.show(
            ui,
            &t!("Neighbouring samples"),
            part.entries.len(),
            cells,
            Some((centre - first) as usize),
        );
        if self.centred_on.replace(centre) != Some(centre) {
            self.neighbours.centre((centre - first) as usize);
            ui.ctx().request_discard("to centre the finding");
        }
        let mut tiles = Tiles::new(ui, layout.response.rect);
        for (index, cell) in layout.cells() {
            let id = first + index as u32;
            let is_it = finding.sample == Some(id);
            tiles.sample(ui, scene, id, cell, Tile { selected: is_it, is_cursor: is_it, ..Tile::default() });
            layout.describe(ui, index, is_it, || tiles::describe(scene.dataset(), id));
        }
        if let Some(index) = layout.clicked() {
            scene.act(Work::reveal_in_file(scene.dataset(), first + index as u32));
        }
    }
}

fn twins(ui: &mut Ui, scene: &mut Scene, ids: [SampleId; 2]) {
    widgets::section(ui, t!("Side by side"));
    let side = (ui.available_height() - 90.0).min(ui.available_width() / 2.0 - theme::GAP).clamp(60.0, 260.0);
    ui.horizontal_top(|ui| {
        for id in ids {
            ui.allocate_ui_with_layout(
                vec2(side, ui.available_height()),
                egui::Layout::top_down(Align::Center),
                |ui| {
                    let (dataset, place) = (scene.dataset(), scene.dataset().place(id));
                    if widgets::strip::show(ui, scene, &[id], 1, &Caption::Record).is_some() {
                        scene.act(Work::reveal_in_file(dataset, id));
                    }
                    ui.add(egui::Label::new(names::file(place.path)).truncate());
                    ui.weak(dataset.part(id).split().map(names::split).unwrap_or_default());
                },
            );
        }
    });
}
