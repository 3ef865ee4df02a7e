//! What a finished export wrote.

use std::path::PathBuf;

use egui::Ui;

use super::form::ExportForm;
use crate::export::Outcome;
use crate::gui::language::{say, t};
use crate::gui::theme::palette;
use crate::gui::widgets;

const SHOWN_FINDINGS: usize = 5;

pub fn ui(ui: &mut Ui, outcome: &Outcome, form: &ExportForm) {
    let plan = &outcome.plan;
    let mut facts = vec![(t!("Folder"), t!("{0}", &form.folder.path()))];
    let splits: Vec<String> = plan.describe_splits().map(|split| say(&split)).collect();
    if !splits.is_empty() {
        facts.push((t!("Splits"), splits.join(" · ")));
    }
    let left_out = plan.describe_left_out().map_or_else(|| t!("nothing"), |reasons| say(&reasons));
    facts.push((t!("Left out"), left_out));
    widgets::facts(ui, facts);
    if !form.is_repair() {
        for note in plan.notes() {
            ui.weak(say(note));
        }
    }
    if plan.dataset().finding_count() > 0 {
        ui.weak(t!("What could not be read is not in the export. Health lists it."));
    }
    if !outcome.findings.is_empty() {
        widgets::section(ui, t!("Found while reading the pixels"));
    }
    for finding in outcome.findings.iter().take(SHOWN_FINDINGS) {
        widgets::callout(ui, palette(ui).damage_tint, |ui| ui.label(say(&finding.located())));
    }
    ui.weak(t!("export.json in the folder records the sources, options and counts."));
}

pub fn open_in_file_manager(folder: PathBuf) {
    std::thread::spawn(move || {
        if let Ok(folder) = std::path::absolute(folder) {
            // With no file manager to start, the path in the dialog is all there is to offer.
            _ = open::that(folder);
        }
    });
}
