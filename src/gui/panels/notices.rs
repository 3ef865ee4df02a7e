//! What the user should know, above whichever view is in front.

use egui::{Sides, Ui};

use crate::gui::action::{Action, DataAction};
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::palette;
use crate::gui::widgets;

/// More notices than this wait their turn.
const SHOWN_NOTICES: usize = 3;

pub fn ui(ui: &mut Ui, scene: &mut Scene) {
    let session = scene.session;
    if let Some(error) = session.indexing.failure() {
        let text = t!("Indexing stopped early, so samples are missing. {0}", error.message());
        notice(ui, scene, text, [(t!("Open again"), Command::Reopen.into())]);
    }
    for (position, message) in session.notices.iter().enumerate().take(SHOWN_NOTICES) {
        let dismiss = DataAction::DismissNotice(position);
        // An option that a note about the opening names has its control in the reading sheet.
        if !message.options().is_empty() && session.dataset().notes().contains(message) {
            notice(
                ui,
                scene,
                say(message),
                [(t!("Dismiss"), dismiss.into()), (t!("Choose…"), Command::Reading.into())],
            );
        } else {
            notice(ui, scene, say(message), [(t!("Dismiss"), dismiss.into())]);
        }
    }
}

/// `links` stand at its end, last first, each with what it does.
fn notice(ui: &mut Ui, scene: &mut Scene, text: String, links: impl IntoIterator<Item = (String, Action)>) {
    let show_links = |ui: &mut Ui| {
        for (name, action) in links {
            if ui.link(name).clicked() {
                scene.act(action);
            }
        }
    };
    widgets::callout(ui, palette(ui).caution_tint, |ui| {
        Sides::new().shrink_left().wrap().show(ui, |ui| ui.label(text), show_links);
    });
}
