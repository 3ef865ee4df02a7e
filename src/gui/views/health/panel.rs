//! One finding in full, with the bytes where it lies.

use std::path::PathBuf;

use egui::Ui;

use crate::dataset::Term;
use crate::error::Result;
use crate::export::Target;
use crate::finding::Finding;
use crate::gui::action::{Action, Work};
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::task::Derived;
use crate::gui::theme;
use crate::gui::views::names;
use crate::gui::widgets::{self, hex};

const ROWS_BEFORE: u64 = 2;
const ROWS: usize = 10;

#[derive(Default)]
pub struct FindingPanel {
    bytes: Derived<(PathBuf, u64), Result<Vec<u8>>>,
}

impl FindingPanel {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, finding: &Finding) {
        ui.label(widgets::strong(names::titled(&names::finding(finding.kind))));
        ui.add(egui::Label::new(say(&finding.message)).selectable(true));
        ui.add_space(2.0);
        let facts = [
            (t!("File"), Some(t!("{0}", &finding.path))),
            (t!("Record"), finding.record.map(|record| t!("{0}", record))),
            (t!("From byte"), finding.offset.map(|offset| t!("{0}", offset))),
            (t!("Length"), (finding.length > 0).then(|| t!("{0}", finding.length))),
        ];
        widgets::facts(ui, facts.into_iter().filter_map(|(name, value)| Some((name, value?))));
        let Some(index) = finding.part else { return };
        if let Some(offset) = finding.offset.filter(|_| finding.kind.is_error()) {
            self.bytes(ui, scene, finding, index, offset);
        }
        ui.add_space(theme::GAP);
        if widgets::wide_button(ui, t!("Show all of this kind in the grid")).clicked() {
            scene.act(Work::SetFilter(vec![Term::Finding(finding.kind)]));
        }
        if let Some(target) =
            Target::for_copy_of(&scene.dataset().parts()[index]).filter(|_| finding.kind.is_error())
            && widgets::wide_button(ui, t!("Save a repaired copy…")).clicked()
        {
            scene.act(Action::Repair(index, target));
        }
        if finding.sample.is_some_and(|id| scene.dataset().entry(id).is_sample()) {
            ui.horizontal_wrapped(|ui| {
                [Command::Reject, Command::Relabel, Command::Keep]
                    .map(|command| widgets::command_button(ui, command, scene.actions))
            });
        }
    }

    fn bytes(&mut self, ui: &mut Ui, scene: &Scene, finding: &Finding, part: usize, offset: u64) {
        let start = (offset / hex::ROW as u64).saturating_sub(ROWS_BEFORE) * hex::ROW as u64;
        self.bytes.update(ui.ctx(), (finding.path.clone(), start), || {
            let (dataset, path) = (scene.dataset().clone(), finding.path.clone());
            move || dataset.bytes_at(&dataset.parts()[part], &path, start, ROWS * hex::ROW)
        });
        widgets::section(ui, t!("Bytes"));
        match self.bytes.value().filter(|_| self.bytes.is_current()) {
            Some(Ok(bytes)) => hex::show(ui, bytes, start, &(offset..offset.saturating_add(finding.length))),
            Some(Err(error)) => _ = ui.weak(say(&error.clone().into_message())),
            None => ui.add_space(ROWS as f32 * 13.0),
        }
    }
}
