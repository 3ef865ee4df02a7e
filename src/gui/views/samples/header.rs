//! Above the grid: the count, the order, the View menu, the tile size, and remarks on what is shown.

use egui::{Button, Slider, Ui};

use crate::dataset::{Dataset, MarkKind, Part, Term};
use crate::gui::action::{DataAction, Setting};
use crate::gui::command::{Command, CommandGroup};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::settings::sort_choices;
use crate::gui::state::Browse;
use crate::gui::theme::{self, palette};
use crate::gui::{names, widgets};
use crate::model::Message;

/// A narrower header has a shorter slider, and leaves out the whole count.
const ROOMY_WIDTH: f32 = 560.0;
const MOST_NOTES: usize = 2;

pub fn ui(ui: &mut Ui, scene: &mut Scene) {
    let (session, browse) = (scene.session, scene.browse);
    let is_roomy = ui.available_width() > ROOMY_WIDTH;
    widgets::bar(
        ui,
        |ui| {
            ui.label(widgets::strong(count(browse)));
            if is_roomy && !browse.filter().terms.is_empty() {
                ui.weak(t!("of {0}", session.dataset().sample_count()));
            }
        },
        |ui| {
            tile_size_slider(ui, scene, if is_roomy { 96.0 } else { 56.0 });
            ui.add_space(2.0);
            widgets::menu(ui, CommandGroup::View.name(), |ui| view_menu(ui, scene));
            sort_menu(ui, scene);
        },
    );
    if scene.settings.sort_needs_ranking() && !session.ranker.has_started() && !session.is_indexing() {
        scene.act(DataAction::Rank);
    }
    let mut remarks = part_notes(session.dataset());
    for command in [Command::Invert, Command::Transpose] {
        if scene.settings.is_on(command) {
            remarks.push(t!("{0} is on, for viewing only.", command.tooltip(ui.ctx())));
        }
    }
    if !remarks.is_empty() {
        ui.weak(remarks.join(" "));
    }
}

fn count(browse: &Browse) -> String {
    let rows = browse.rows();
    if rows.sample_count == 0 && !rows.is_empty() {
        t!("{0 record|records}, no images", rows.len())
    } else {
        t!("{0 sample|samples}", rows.sample_count)
    }
}

fn tile_size_slider(ui: &mut Ui, scene: &mut Scene, width: f32) {
    let mut size = scene.settings.tile_size;
    let slider =
        Slider::new(&mut size, theme::TILE_SIZES).logarithmic(true).show_value(false).smart_aim(false);
    let styled = ui.scope(|ui| {
        ui.spacing_mut().slider_width = width;
        ui.visuals_mut().widgets.inactive.bg_fill = palette(ui).control_line;
        ui.add(slider)
    });
    let response = styled.inner.accessible_name(t!("Tile size"));
    if response.on_hover_text(t!("Tile size (Ctrl and the wheel, or + and −)")).changed() {
        scene.act(Setting::TileSize(size.round()));
    }
}

fn view_menu(ui: &mut Ui, scene: &mut Scene) {
    for command in CommandGroup::View.commands() {
        widgets::command_item(ui, command, true, scene.settings.is_on(command), scene.actions);
    }
    ui.separator();
    ui.small(t!("Show only"));
    let mut terms = MarkKind::ALL.map(Term::mark).to_vec();
    terms.push(Term::doubtful());
    terms.extend(scene.session.report().kinds().into_iter().map(Term::finding));
    for term in terms {
        let is_on = scene.browse.filter().terms.contains(&term);
        if ui.add(Button::new(names::capitalised(&names::term(&term))).selected(is_on)).clicked() {
            scene.act(if is_on {
                DataAction::RemoveTerms(vec![term])
            } else {
                DataAction::AddTerms(vec![term])
            });
        }
    }
}

fn sort_menu(ui: &mut Ui, scene: &mut Scene) {
    let mut sort = scene.settings.sort.clone();
    let choices = sort_choices().map(|choice| (choice.sort, choice.title));
    if widgets::prefixed_dropdown(ui, &t!("Sort: "), &mut sort, &choices) {
        scene.act(Setting::Sort(sort));
    }
}

/// What was assumed or changed in order to show the files, each said once.
fn part_notes(dataset: &Dataset) -> Vec<String> {
    let mut parts_by_note: Vec<(&Message, Vec<&Part>)> = Vec::new();
    for part in dataset.parts() {
        for note in part.notes() {
            if let Some((_, parts)) = parts_by_note.iter_mut().find(|(known, _)| *known == note) {
                parts.push(part);
            } else if parts_by_note.len() < MOST_NOTES {
                parts_by_note.push((note, vec![part]));
            }
        }
    }
    let mut sentences = Vec::new();
    for (note, parts) in parts_by_note {
        sentences.push(match parts.len() {
            count if count == dataset.parts().len() => say(note),
            1 => t!("{0}: {1}", parts[0].name(), note.clone()),
            count => t!("{0 file|files}: {1}", count, note.clone()),
        });
    }
    sentences
}
