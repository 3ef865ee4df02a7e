//! Every finding: damage on a bar for its file, and the samples around or behind it.

mod panel;
mod row;
mod summary;
mod surroundings;

use egui::{Color32, Sense, Ui, UiBuilder, vec2};

use crate::dataset::Revision;
use crate::gui::action::{Action, DataAction, Pick, ViewId};
use crate::gui::command::{Command, CommandGroup};
use crate::gui::language::{say, t};
use crate::gui::path_purpose::PathPurpose;
use crate::gui::scene::Scene;
use crate::gui::state::{Browse, Session};
use crate::gui::task::Derived;
use crate::gui::theme::{self, Palette, palette};
use crate::gui::view::{Handling, View};
use crate::gui::widgets::grid::{Cells, Grid};
use crate::gui::{names, widgets};
use crate::model::{Finding, FindingKind, SampleId};
use panel::FindingPanel;
use summary::HealthSummary;
use surroundings::Surroundings;

const ROW_HEIGHT: f32 = 32.0;
const ROW_GAP: f32 = 4.0;

/// A new report comes with a new `finding` column.
#[derive(PartialEq)]
struct SummaryKey {
    columns: Revision,
}

#[derive(Default)]
pub struct HealthView {
    summary: Derived<SummaryKey, HealthSummary>,
    /// The one kind that is listed, or all.
    kind: Option<FindingKind>,
    row: usize,
    /// The warning that was in `row` until a new label settled it. While this is set, no row is
    /// current, so that the next key does not mark the sample that has moved up.
    settled: Option<Finding>,
    list: Grid,
    surroundings: Surroundings,
    panel: FindingPanel,
}

impl View for HealthView {
    fn id(&self) -> ViewId {
        ViewId::HEALTH
    }

    fn title(&self) -> String {
        t!("Health")
    }

    fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let session = scene.session;
        if !session.checking.has_started() && !session.is_indexing() {
            scene.act(DataAction::Check);
        }
        self.update_summary(ui, session);
        self.header(ui, scene);
        if self.count() == 0 {
            nothing_found(ui, session);
            return;
        }
        let whole_list = self.count() as f32 * (ROW_HEIGHT + ROW_GAP) + ROW_GAP;
        let height = whole_list.min(ui.available_height() * 0.4);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| self.list(ui, session));
        if let Some(finding) = self.current_finding() {
            self.surroundings.ui(ui, scene, &finding);
        }
    }

    fn details(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if let Some(finding) = self.current_finding() {
            self.panel.ui(ui, scene, &finding);
        } else if self.settled.is_some() {
            ui.weak(t!("The new label has taken this finding off the list."));
        }
    }

    fn badge(&self, session: &Session) -> usize {
        session.dataset().finding_count() + session.report().damage().len()
    }

    fn current(&self, _browse: &Browse) -> Option<SampleId> {
        self.current_finding()?.sample
    }

    fn handle(&mut self, command: Command, _pick: Pick, _browse: &Browse) -> Handling {
        if command.group() != CommandGroup::Move {
            return Handling::Unhandled;
        }
        let count = self.count();
        // After a settled finding, the next one is in this row already.
        let is_there = self.settled.is_some() && matches!(command, Command::Down | Command::Right);
        let row =
            if is_there { self.row } else { self.list.step(Some(self.row), command, count).unwrap_or(0) };
        self.move_to(row);
        Handling::Done
    }
}

impl HealthView {
    /// How many findings are listed.
    fn count(&self) -> usize {
        self.summary.value().map_or(0, |summary| summary.count(self.kind))
    }

    fn finding(&self, row: usize) -> Option<Finding> {
        self.summary.value()?.finding(self.kind, row)
    }

    fn current_finding(&self) -> Option<Finding> {
        if self.settled.is_some() { None } else { self.finding(self.row) }
    }

    fn move_to(&mut self, row: usize) {
        self.row = row;
        self.settled = None;
    }

    fn update_summary(&mut self, ui: &Ui, session: &Session) {
        let before = self.settled.clone().or_else(|| self.finding(self.row));
        let key = SummaryKey { columns: session.dataset().revisions().columns };
        let has_come = self.summary.update(ui.ctx(), key, || {
            let report = session.report().clone();
            move || HealthSummary::of(report)
        });
        if !has_come {
            return;
        }
        // A new label may have settled the last finding of the list, or of its kind.
        if self.count() == 0 {
            self.kind = None;
        }
        self.row = self.row.min(self.count().saturating_sub(1));
        if let Some(finding) = before {
            self.find_again(finding);
        }
        // The details were drawn before this.
        ui.ctx().request_repaint();
    }

    /// A new label moves warnings about in the list. Errors come first, and keep their rows.
    fn find_again(&mut self, finding: Finding) {
        let (Some(summary), Some(sample)) = (self.summary.value(), finding.sample) else { return };
        if finding.kind.is_error() {
            return;
        }
        match summary.row_of_warning(self.kind, sample, finding.kind) {
            Some(row) => {
                self.move_to(row);
                self.list.reveal(row);
            }
            None => self.settled = Some(finding),
        }
    }

    fn header(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let Some(summary) = self.summary.value() else { return };
        verdict(ui, scene, summary);
        if let Some(error) = scene.session.checking.failure() {
            widgets::callout(ui, palette(ui).caution_tint, |ui| {
                ui.label(t!("The pixels have not all been checked. {0}", error.message()));
                if ui.link(t!("Check again")).clicked() {
                    scene.act(DataAction::Check);
                }
            });
        }
        if summary.positions_by_kind.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            for (&kind, positions) in &summary.positions_by_kind {
                let is_listed = self.kind == Some(kind);
                let text = t!("{0} {1}", positions.len(), names::finding(kind));
                let chip =
                    widgets::chip(ui, text, chip_colours(palette(ui), kind, is_listed), Sense::click());
                if chip.on_hover_text(t!("List only these, or all again")).clicked() {
                    self.kind = if is_listed { None } else { Some(kind) };
                    self.row = 0;
                    self.settled = None;
                    self.list.place(0, 0.0);
                }
            }
        });
    }

    fn list(&mut self, ui: &mut Ui, session: &Session) {
        let (count, cells) =
            (self.count(), Cells { size: vec2(ui.available_width(), ROW_HEIGHT), gap: ROW_GAP });
        let layout = self.list.show(ui, &t!("Findings"), count, cells, Some(self.row));
        let mut clipped = ui.new_child(UiBuilder::new().max_rect(layout.response.rect));
        clipped.shrink_clip_rect(layout.response.rect);
        for (row, rect) in layout.cells() {
            let Some(finding) = self.finding(row) else { continue };
            let is_current = row == self.row && self.settled.is_none();
            let fill = if is_current { palette(ui).accent_tint } else { palette(ui).card };
            clipped.painter().rect_filled(rect, theme::RADIUS, fill);
            row::paint(&clipped, session, &finding, rect.shrink2(vec2(10.0, 0.0)));
            let name = || format!("{}: {}", names::file(&finding.path), say(&finding.message));
            layout.describe(ui, row, is_current, name);
        }
        if let Some(row) = layout.clicked() {
            self.move_to(row);
        }
    }
}

fn verdict(ui: &mut Ui, scene: &mut Scene, summary: &HealthSummary) {
    let is_checked = scene.session.is_checked();
    let verdict = if is_checked {
        t!("{0} of {1 file is|files are} sound", summary.sound_file_count, summary.file_count)
    } else {
        t!("{0} of {1 file is|files are} sound so far", summary.sound_file_count, summary.file_count)
    };
    let (_, save) = widgets::bar(
        ui,
        |ui| ui.label(widgets::strong(verdict)),
        |ui| ui.add_enabled(is_checked, widgets::button(t!("Save report…"))),
    );
    if save.clicked() {
        scene.act(Action::AskForPath(PathPurpose::SaveReport));
    }
}

/// The text's colour, and the fill.
fn chip_colours(palette: &Palette, kind: FindingKind, is_listed: bool) -> [Color32; 2] {
    match (kind.is_error(), is_listed) {
        (true, true) => [palette.on_accent, palette.damage],
        (true, false) => [palette.damage, palette.damage_tint],
        (false, true) => [palette.on_accent, palette.accent],
        (false, false) => [palette.accent_text, palette.accent_tint],
    }
}

fn nothing_found(ui: &mut Ui, session: &Session) {
    if session.is_checked() {
        let explanation =
            t!("Every record and pixel was read: no damage, blanks, duplicates, leaks or odd sizes.");
        widgets::empty_state(ui, t!("Nothing is wrong"), explanation, |_| {});
    } else {
        let explanation = t!("Blanks, duplicates and zeroed blocks show once every pixel has been read.");
        widgets::empty_state(ui, t!("No damage so far"), explanation, |_| {});
    }
}
