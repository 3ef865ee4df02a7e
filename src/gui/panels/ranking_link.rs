//! A link that starts the ranking, for a view that can show more once there is one.

use egui::{Link, Ui};

use crate::gui::action::DataAction;
use crate::gui::language::t;
use crate::gui::scene::Scene;

pub fn ranking_link(ui: &mut Ui, scene: &mut Scene, text: String) {
    if scene.session.ranker.is_working() {
        ui.weak(t!("Comparing every sample…"));
        return;
    }
    let link = ui.add_enabled(!scene.session.is_indexing(), Link::new(text));
    if link.on_hover_text(t!("Reads every sample once")).clicked() {
        scene.act(DataAction::Rank);
    }
}
