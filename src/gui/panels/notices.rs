//! What the user should know, above whichever view is in front.

use egui::{Sides, Ui};

use crate::gui::action::DataAction;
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
        if notice(ui, text, t!("Open again")) {
            scene.act(Command::Reopen);
        }
    }
    for (position, message) in session.notices.iter().enumerate().take(SHOWN_NOTICES) {
        if notice(ui, say(message), t!("Dismiss")) {
            scene.act(DataAction::DismissNotice(position));
        }
    }
}

/// Returns whether its link was clicked.
fn notice(ui: &mut Ui, text: String, link: String) -> bool {
    widgets::callout(ui, palette(ui).caution_tint, |ui| {
        let (_, link) = Sides::new().shrink_left().wrap().show(ui, |ui| ui.label(text), |ui| ui.link(link));
        link.clicked()
    })
}
