//! The queue of samples that another class fits better, worst first. It ranks; the user decides.

use egui::{Sense, Ui, Vec2, vec2};

use super::samples;
use crate::dataset::Term;
use crate::gui::action::Work;
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::task::Job;
use crate::gui::theme::{self, palette};
use crate::gui::widgets;
use crate::gui::widgets::grid::Grid;
use crate::gui::widgets::tiles::{self, Caption, Tile, Tiles};
use crate::gui::workspace::Session;
use crate::sample::{ClassId, SampleId};
use crate::similar::{Ranking, Suspect};

const SHOWN_DISAGREEMENTS: usize = 3;

#[derive(Default)]
pub struct ReviewQueue {
    row: usize,
    /// Whether the queue has moved past what was decided on an earlier day.
    has_resumed: bool,
    grid: Grid,
}

fn suspects(session: &Session) -> &[Suspect] {
    session.ranking.done().map_or(&[], |ranking| ranking.suspects())
}

/// A link that starts the ranking, for a view that can show more once there is one.
pub fn offer_ranking(ui: &mut Ui, scene: &mut Scene, text: String) {
    if scene.session.ranking.progress().is_some() {
        ui.weak(t!("Comparing every sample…"));
    } else if ui
        .add_enabled(!scene.session.is_indexing(), egui::Link::new(text))
        .on_hover_text(t!("Reads every sample once"))
        .clicked()
    {
        scene.act(Work::Rank);
    }
}

impl ReviewQueue {
    pub fn current(&self, session: &Session) -> Option<Suspect> {
        suspects(session).get(self.row).copied()
    }

    pub fn step(&mut self, command: Command, session: &Session) {
        self.row = self.grid.step(Some(self.row), command, suspects(session).len()).unwrap_or(0);
    }

    pub fn go_to(&mut self, id: SampleId, session: &Session) {
        self.row = suspects(session).iter().position(|suspect| suspect.sample == id).unwrap_or(self.row);
        self.grid.reveal(self.row);
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let session = scene.session;
        let ranking = match &session.ranking {
            Job::Done(ranking) => ranking,
            Job::Stopped(error) => {
                let why = say(&error.clone().into_message());
                return widgets::empty_state(ui, t!("Nothing is ranked"), why, |ui| {
                    offer_ranking(ui, scene, t!("Start again"))
                });
            }
            job => {
                if job.is_idle() && !session.is_indexing() {
                    scene.act(Work::Rank);
                }
                let explanation = t!(
                    "Each sample is compared with its own class and with the others. You can go on browsing meanwhile."
                );
                return widgets::empty_state(ui, t!("Looking for suspect labels"), explanation, |_| {});
            }
        };
        if session.marking.is_loaded() && !std::mem::replace(&mut self.has_resumed, true) {
            self.row = ranking
                .suspects()
                .iter()
                .position(|suspect| session.marks().get(suspect.sample).is_none())
                .unwrap_or(0);
            self.grid.place(self.row, 0.0);
        }
        disagreements(ui, scene, ranking);
        let Some(current) = self.current(session) else {
            return widgets::empty_state(
                ui,
                t!("Too little to judge"),
                ranking.too_little().map(say).unwrap_or_default(),
                |_| {},
            );
        };
        let better = ranking.suspects().partition_point(|suspect| suspect.score > 0.0);
        ui.horizontal_wrapped(|ui| {
            ui.set_min_height(theme::CONTROL_HEIGHT);
            ui.label(widgets::strong(t!("{0 sample fits|samples fit} another class better", better)));
            ui.weak(t!("This is a ranking, not a verdict."));
            if ranking.unjudged() > 0 {
                ui.weak(t!("{0} in classes that are too small are not ranked.", ranking.unjudged()));
            }
        });
        widgets::callout(ui, palette(ui).chrome, |ui| self.comparison(ui, scene, ranking, current));
        widgets::section(ui, t!("The queue, worst first"));
        self.queue(ui, scene, ranking.suspects());
    }

    fn comparison(&self, ui: &mut Ui, scene: &mut Scene, ranking: &Ranking, suspect: Suspect) {
        let stored = &scene.session.stored;
        let side = (ui.available_width() / 9.0).clamp(52.0, 84.0).floor();
        ui.add_space(3.0);
        ui.horizontal_top(|ui| {
            let (rect, _) = ui.allocate_exact_size(
                Vec2::splat(2.0 * (side + 20.0) + theme::GAP)
                    .min(vec2(ui.available_width() * 0.3, f32::INFINITY)),
                Sense::hover(),
            );
            Tiles::new(ui, rect).sample(
                ui,
                scene,
                suspect.sample,
                rect,
                Tile { caption: Caption::None, ..Tile::default() },
            );
            ui.add_space(theme::GAP);
            ui.vertical(|ui| {
                class_row(ui, scene, ranking, t!("Labelled as"), stored.class(suspect.sample), side);
                class_row(ui, scene, ranking, t!("Most like, among the others"), suspect.suggestion, side);
            });
        });
        ui.horizontal_wrapped(|ui| {
            let suggestion = t!("Relabel as {0}", stored.labels()[suspect.suggestion as usize].to_string());
            for (command, name) in [
                (Command::Keep, Command::Keep.name()),
                (Command::Reject, Command::Reject.name()),
                (Command::TakeSuggestion, suggestion),
            ] {
                let key = command.keys(ui.ctx()).into_iter().next().unwrap_or_default();
                if ui
                    .add(widgets::button(&name).shortcut_text(key))
                    .accessible_name(t!("{0}, and go on", name))
                    .clicked()
                {
                    scene.act(command);
                }
            }
            let place = ui.weak(t!("No. {0}, score {1}", self.row + 1, format!("{:+.2}", suspect.score)));
            place.on_hover_text(t!(
                "Above 0, the other class fits better than the sample's own. It is not a probability."
            ));
        });
        ui.add_space(3.0);
    }

    fn queue(&mut self, ui: &mut Ui, scene: &mut Scene, suspects: &[Suspect]) {
        let layout = self.grid.show(
            ui,
            &t!("Suspects"),
            suspects.len(),
            samples::cells(scene, scene.settings.tile_size.max(56.0)),
            Some(self.row),
        );
        let mut tiles = Tiles::new(ui, layout.response.rect);
        for (row, cell) in layout.cells() {
            let (Suspect { sample, suggestion, .. }, is_current) = (suspects[row], row == self.row);
            let caption = Caption::With(format!("{}?", scene.dataset().labels()[suggestion as usize]));
            tiles.sample(
                ui,
                scene,
                sample,
                cell,
                Tile { caption, selected: is_current, is_cursor: is_current, full_length: None },
            );
            layout.describe(ui, row, is_current, || tiles::describe(scene.dataset(), sample));
        }
        self.row = layout.clicked().unwrap_or(self.row);
    }
}

/// A class's print beside typical samples, so that one need not read the script to judge.
fn class_row(ui: &mut Ui, scene: &mut Scene, ranking: &Ranking, title: String, class: ClassId, side: f32) {
    let label = &scene.session.stored.labels()[class as usize];
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.label(widgets::small_heading(ui, title));
    ui.horizontal_top(|ui| {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
        ui.painter().add(tiles::printed(
            ui,
            label,
            rect,
            if side > 64.0 { theme::PANEL_GLYPH } else { 38.0 },
            palette(ui).text,
        ));
        response.on_hover_text(label.to_string());
        let columns = ((ui.available_width() + theme::GAP) / (side + theme::GAP)).clamp(1.0, 8.0) as usize;
        ui.allocate_ui(vec2(columns as f32 * (side + theme::GAP) - theme::GAP, side), |ui| {
            if let Some(id) =
                widgets::strip::show(ui, scene, &ranking.typical(class, columns), columns, &Caption::None)
            {
                scene.act(Work::reveal_in_class(scene.dataset(), id));
            }
        });
    });
}

fn disagreements(ui: &mut Ui, scene: &mut Scene, ranking: &Ranking) {
    let parts = ranking.disagreeing_parts();
    for disagreement in parts.iter().take(SHOWN_DISAGREEMENTS) {
        let path = scene.dataset().parts()[disagreement.part].path();
        widgets::callout(ui, palette(ui).caution_tint, |ui| {
            ui.label(t!("{0}: {1}", super::names::file(path), disagreement.message.clone()));
            if ui.link(t!("Show the file")).clicked() {
                scene.act(Work::SetFilter(vec![Term::Part(path.to_owned())]));
            }
        });
    }
    if parts.len() > SHOWN_DISAGREEMENTS {
        let names =
            parts[SHOWN_DISAGREEMENTS..].iter().map(|other| scene.dataset().parts()[other.part].name());
        ui.weak(t!("These files disagree too: {0}", crate::message::some_of(names)));
    }
}
