//! The window before the first sample, and when there turns out to be none.

use egui::{Layout, Ui, vec2};

use crate::error::Error;
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::widgets;

const SHOWN_CAUSES: usize = 4;

pub fn ui(ui: &mut Ui, scene: &mut Scene) {
    let session = scene.session;
    if let Some(progress) = session.indexing.progress() {
        return widgets::empty_state(
            ui,
            t!("Opening"),
            t!("Samples appear as soon as they are found."),
            |ui| widgets::progress(ui, progress),
        );
    }
    let (title, causes): (_, Vec<_>) = match session.interruption() {
        Some(Error::Cancelled) => (t!("Cancelled"), Vec::new()),
        Some(Error::Failed(why)) => (t!("This cannot be opened"), vec![say(why)]),
        None => (
            t!("Nothing here can be read"),
            session.stored.findings().take(SHOWN_CAUSES).map(|finding| say(&finding.located())).collect(),
        ),
    };
    let explanation = match session.stored.finding_count() {
        0 if causes.is_empty() => t!("No record was found."),
        count if count > SHOWN_CAUSES => t!("These are the first of {0} problems.", count),
        _ => String::new(),
    };
    widgets::empty_state(ui, title, explanation, |ui| {
        for cause in causes {
            widgets::callout(ui, palette(ui).damage_tint, |ui| {
                ui.with_layout(Layout::default(), |ui| ui.add(egui::Label::new(cause).selectable(true)))
            });
        }
        ui.add_space(theme::GAP);
        ui.allocate_ui(vec2(ui.available_width(), theme::CONTROL_HEIGHT), |ui| {
            ui.columns_const(|columns: &mut [Ui; 3]| {
                for (ui, command) in
                    columns.iter_mut().zip([Command::OpenTyped, Command::Reopen, Command::Close])
                {
                    if widgets::wide_button(ui, command.name()).clicked() {
                        scene.act(command);
                    }
                }
            });
        });
    });
}
