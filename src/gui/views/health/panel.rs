//! One finding in full, with the bytes where it lies.

use std::path::PathBuf;

use egui::{Label, Ui};

use crate::dataset::Term;
use crate::export::Target;
use crate::gui::action::{Action, DataAction};
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::task::Derived;
use crate::gui::widgets::{self, hex};
use crate::gui::{names, theme};
use crate::model::{Finding, PartId, Result};

const HEX_ROWS: usize = 10;
/// How many of them come before the row where the finding starts.
const HEX_ROWS_BEFORE: u64 = 2;
const HEX_ROW_HEIGHT: f32 = 13.0;

#[derive(PartialEq)]
struct BytesKey {
    path: PathBuf,
    start: u64,
}

#[derive(Default)]
pub struct FindingPanel {
    bytes: Derived<BytesKey, Result<Vec<u8>>>,
}

impl FindingPanel {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, finding: &Finding) {
        ui.label(widgets::strong(names::capitalised(&names::finding(finding.kind))));
        ui.add(Label::new(say(&finding.message)).selectable(true));
        ui.add_space(2.0);
        widgets::facts(ui, facts(finding));
        let Some(part) = finding.part else { return };
        if finding.kind.is_error()
            && let Some(offset) = finding.offset
        {
            self.bytes(ui, scene, finding, part, offset);
        }
        ui.add_space(theme::GAP);
        buttons(ui, scene, finding, part);
    }

    fn bytes(&mut self, ui: &mut Ui, scene: &Scene, finding: &Finding, part: PartId, offset: u64) {
        let start = (offset / hex::ROW as u64).saturating_sub(HEX_ROWS_BEFORE) * hex::ROW as u64;
        self.bytes.update(ui.ctx(), BytesKey { path: finding.path.clone(), start }, || {
            let (dataset, path) = (scene.dataset().clone(), finding.path.clone());
            move || dataset.bytes_at(dataset.part(part), &path, start, HEX_ROWS * hex::ROW)
        });
        widgets::section(ui, t!("Bytes"));
        let bytes = if self.bytes.is_current() { self.bytes.value() } else { None };
        match bytes {
            Some(Ok(bytes)) => hex::show(ui, bytes, start, &(offset..offset.saturating_add(finding.length))),
            Some(Err(error)) => {
                ui.weak(say(&error.message()));
            }
            None => ui.add_space(HEX_ROWS as f32 * HEX_ROW_HEIGHT),
        }
    }
}

fn facts(finding: &Finding) -> Vec<(String, String)> {
    let mut facts = vec![(t!("File"), t!("{0}", &finding.path))];
    if let Some(record) = finding.record {
        facts.push((t!("Record"), t!("{0}", record)));
    }
    if let Some(offset) = finding.offset {
        facts.push((t!("From byte"), t!("{0}", offset)));
    }
    if finding.length > 0 {
        facts.push((t!("Length"), t!("{0}", finding.length)));
    }
    facts
}

fn buttons(ui: &mut Ui, scene: &mut Scene, finding: &Finding, part: PartId) {
    let dataset = scene.dataset();
    if widgets::wide_button(ui, t!("Show all of this kind in the grid")).clicked() {
        scene.act(DataAction::SetFilter(vec![Term::finding(finding.kind)]));
    }
    if finding.kind.is_error()
        && let Some(target) = Target::for_copy_of(dataset.part(part))
        && widgets::wide_button(ui, t!("Save a repaired copy…")).clicked()
    {
        scene.act(Action::Repair(part, target));
    }
    if finding.sample.is_some_and(|id| dataset.entry(id).is_sample()) {
        ui.horizontal_wrapped(|ui| {
            for command in [Command::Reject, Command::Relabel, Command::Keep] {
                widgets::command_button(ui, command, scene.actions);
            }
        });
    }
}
