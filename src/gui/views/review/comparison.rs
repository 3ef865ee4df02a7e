//! A suspect beside typical samples of its own class and of the one that fits better.

use egui::{Sense, Ui, Vec2, vec2};

use crate::gui::action::DataAction;
use crate::gui::command::Command;
use crate::gui::language::t;
use crate::gui::scene::Scene;
use crate::gui::theme::{self, GAP, palette};
use crate::gui::tiles::{self, Tile, TilePainter};
use crate::gui::widgets;
use crate::model::ClassId;
use crate::similar::{Ranking, Suspect};

const MOST_TYPICAL: f32 = 8.0;
const HEADING_HEIGHT: f32 = 20.0;

/// `row` is the suspect's place in the queue.
pub fn ui(ui: &mut Ui, scene: &mut Scene, ranking: &Ranking, suspect: Suspect, row: usize) {
    let side = (ui.available_width() / 9.0).clamp(52.0, 84.0).floor();
    // The sample may have been relabelled since the ranking, even into a class that the ranking lacks.
    let class_now = ranking.dataset().classes().id(scene.dataset().label(suspect.sample));
    let own_class = class_now.unwrap_or(ranking.dataset().class(suspect.sample));
    ui.add_space(3.0);
    ui.horizontal_top(|ui| {
        let height_of_both_rows = 2.0 * (side + HEADING_HEIGHT) + GAP;
        let size = vec2(height_of_both_rows.min(ui.available_width() * 0.3), height_of_both_rows);
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        Tile::default().paint(ui, scene, &mut TilePainter::new(ui, rect), suspect.sample, rect);
        ui.add_space(GAP);
        ui.vertical(|ui| {
            class_row(ui, scene, ranking, t!("Labelled as"), own_class, side);
            class_row(ui, scene, ranking, t!("Most like, among the others"), suspect.suggestion, side);
        });
    });
    ui.horizontal_wrapped(|ui| {
        let suggestion = ranking.dataset().label_of_class(suspect.suggestion);
        decision_button(ui, scene, Command::Keep, Command::Keep.name());
        decision_button(ui, scene, Command::Reject, Command::Reject.name());
        decision_button(ui, scene, Command::TakeSuggestion, t!("Relabel as {0}", suggestion.to_string()));
        ui.weak(t!("No. {0}, score {1}", row + 1, format!("{:+.2}", suspect.score))).on_hover_text(t!(
            "Above 0, the other class fits better than the sample's own. It is not a probability."
        ));
    });
    ui.add_space(3.0);
}

fn decision_button(ui: &mut Ui, scene: &mut Scene, command: Command, name: String) {
    let key = command.first_key(ui.ctx()).unwrap_or_default();
    let button = ui.add(widgets::button(&name).shortcut_text(key));
    if button.accessible_name(t!("{0}, and go on", name)).clicked() {
        scene.act(command);
    }
}

/// A class's print beside typical samples, so that one need not read the script to judge.
fn class_row(ui: &mut Ui, scene: &mut Scene, ranking: &Ranking, title: String, class: ClassId, side: f32) {
    let label = ranking.dataset().label_of_class(class);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.label(widgets::small_heading(ui, title));
    ui.horizontal_top(|ui| {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
        let glyph_size = if side > 64.0 { theme::PANEL_GLYPH } else { 38.0 };
        ui.painter().add(tiles::printed(ui, label, rect, glyph_size, palette(ui).text));
        response.on_hover_text(label.to_string());
        let count = ((ui.available_width() + GAP) / (side + GAP)).clamp(1.0, MOST_TYPICAL) as usize;
        ui.allocate_ui(vec2(count as f32 * (side + GAP) - GAP, side), |ui| {
            if let Some(id) = tiles::strip(ui, scene, &ranking.typical(class, count), count, None) {
                scene.act(DataAction::reveal_in_class(scene.dataset(), id));
            }
        });
    });
}
