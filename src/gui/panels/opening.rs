//! The window before the first sample, and when there turns out to be none.

use egui::{Label, Layout, Ui, vec2};

use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::widgets;
use crate::model::{Error, Finding};

const SHOWN_CAUSES: usize = 4;

pub fn ui(ui: &mut Ui, scene: &mut Scene) {
    let (indexing, dataset) = (&scene.session.indexing, scene.dataset());
    if let Some(progress) = indexing.progress() {
        let explanation = t!("Samples appear as soon as they are found.");
        widgets::empty_state(ui, t!("Opening"), explanation, |ui| widgets::progress(ui, progress));
        return;
    }
    let (title, causes) = match indexing.failure() {
        Some(Error::Cancelled) => (t!("Cancelled"), Vec::new()),
        Some(error) => (t!("This cannot be opened"), vec![error.message()]),
        None => {
            let causes = dataset.findings().take(SHOWN_CAUSES).map(Finding::located).collect();
            (t!("Nothing here can be read"), causes)
        }
    };
    let explanation = match dataset.finding_count() {
        0 if causes.is_empty() => t!("No record was found."),
        count if count > SHOWN_CAUSES => t!("These are the first of {0} problems.", count),
        _ => String::new(),
    };
    widgets::empty_state(ui, title, explanation, |ui| {
        for cause in &causes {
            widgets::callout(ui, palette(ui).damage_tint, |ui| {
                ui.with_layout(Layout::default(), |ui| ui.add(Label::new(say(cause)).selectable(true)))
            });
        }
        ui.add_space(theme::GAP);
        ui.allocate_ui(vec2(ui.available_width(), theme::CONTROL_HEIGHT), |ui| ways_out(ui, scene));
    });
}

fn ways_out(ui: &mut Ui, scene: &mut Scene) {
    if widgets::wide_button(ui, Command::Reading.name()).clicked() {
        scene.act(Command::Reading);
    }
    ui.columns_const(|columns: &mut [Ui; 3]| {
        for (ui, command) in columns.iter_mut().zip([Command::OpenTyped, Command::Reopen, Command::Close]) {
            if widgets::wide_button(ui, command.name()).clicked() {
                scene.act(command);
            }
        }
    });
}
