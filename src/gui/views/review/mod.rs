//! The queue of samples that another class fits better, worst first. It ranks; the user decides.

mod comparison;

use std::sync::Arc;

use egui::Ui;

use crate::dataset::{Mark, Term};
use crate::gui::action::{DataAction, Pick, ViewId};
use crate::gui::command::{Command, CommandGroup};
use crate::gui::language::{say, t};
use crate::gui::panels::{Inspector, ranking_link};
use crate::gui::scene::Scene;
use crate::gui::state::{Browse, Session};
use crate::gui::theme::{self, palette};
use crate::gui::tiles::{self, Caption, Tile, TilePainter};
use crate::gui::view::{Handling, View};
use crate::gui::widgets::grid::Grid;
use crate::gui::{names, widgets};
use crate::model::{ColumnName, Label, SampleId, some_of};
use crate::similar::{Ranking, Suspect};

const SHOWN_DISAGREEMENTS: usize = 3;
const SMALLEST_TILE: f32 = 56.0;

#[derive(Default)]
pub struct ReviewView {
    /// The one on screen. Keys act on it, even if a newer one has just come.
    ranking: Option<Arc<Ranking>>,
    row: usize,
    grid: Grid,
    inspector: Inspector,
}

impl View for ReviewView {
    fn id(&self) -> ViewId {
        ViewId("review")
    }

    fn title(&self) -> String {
        t!("Review")
    }

    fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.take_in_new_ranking(ui, scene.session);
        let Some(ranking) = self.ranking.clone() else {
            not_ranked(ui, scene);
            return;
        };
        disagreements(ui, scene, &ranking);
        let Some(suspect) = self.suspect() else {
            let why = ranking.too_little().map(say).unwrap_or_default();
            widgets::empty_state(ui, t!("Too little to judge"), why, |ui| {
                offer_to_rank_again(ui, scene, &ranking)
            });
            return;
        };
        ui.horizontal_wrapped(|ui| header(ui, scene, &ranking));
        widgets::callout(ui, palette(ui).chrome, |ui| comparison::ui(ui, scene, &ranking, suspect, self.row));
        widgets::section(ui, t!("The queue, worst first"));
        self.queue(ui, scene, ranking.suspects());
    }

    fn details(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let current = self.current(scene.browse);
        self.inspector.ui(ui, scene, current);
    }

    fn current(&self, _browse: &Browse) -> Option<SampleId> {
        Some(self.suspect()?.sample)
    }

    /// The comparison shows the sample under its new label, so that is what Keep agrees with.
    fn keeps_new_labels(&self) -> bool {
        true
    }

    fn suggestion(&self) -> Option<Label> {
        Some(self.ranking.as_ref()?.dataset().label_of_class(self.suspect()?.suggestion).clone())
    }

    fn handle(&mut self, command: Command, _pick: Pick, _browse: &Browse) -> Handling {
        if command.group() != CommandGroup::Move {
            return Handling::Unhandled;
        }
        self.step(command);
        Handling::Done
    }

    fn after_mark(&mut self, mark: Option<&Mark>, _browse: &Browse) {
        if mark.is_some() {
            self.step(Command::Right);
        }
    }

    fn after_undo(&mut self, id: SampleId, _browse: &Browse) -> Option<DataAction> {
        if let Some(row) = self.suspects().iter().position(|suspect| suspect.sample == id) {
            self.row = row;
        }
        self.grid.reveal(self.row);
        None
    }
}

impl ReviewView {
    fn suspects(&self) -> &[Suspect] {
        self.ranking.as_ref().map_or(&[], |ranking| ranking.suspects())
    }

    fn suspect(&self) -> Option<Suspect> {
        self.suspects().get(self.row).copied()
    }

    fn step(&mut self, command: Command) {
        let count = self.suspects().len();
        self.row = self.grid.step(Some(self.row), command, count).unwrap_or(0);
    }

    /// The current sample stays current if the new queue has it. If not, the queue starts at the
    /// first sample that has not been decided, today or on an earlier day.
    fn take_in_new_ranking(&mut self, ui: &Ui, session: &Session) {
        let Some(latest) = session.ranker.latest() else { return };
        if self.ranking.as_ref().is_some_and(|shown| Arc::ptr_eq(shown, latest)) {
            return;
        }
        let marks = session.dataset().marks();
        let current = self.suspect().map(|suspect| suspect.sample);
        let samples = || latest.suspects().iter().map(|suspect| suspect.sample);
        let same_sample = samples().position(|id| Some(id) == current);
        self.row = same_sample.or_else(|| samples().position(|id| marks.get(id).is_none())).unwrap_or(0);
        self.grid.place(self.row, 0.0);
        self.ranking = Some(latest.clone());
        // The details were drawn before this.
        ui.ctx().request_repaint();
    }

    fn queue(&mut self, ui: &mut Ui, scene: &mut Scene, suspects: &[Suspect]) {
        let cells = tiles::cells(scene.session, scene.settings.tile_size.max(SMALLEST_TILE));
        let layout = self.grid.show(ui, &t!("Suspects"), suspects.len(), cells, Some(self.row));
        let caption = Caption::of(scene.dataset(), ColumnName::SUGGESTION);
        let mut painter = TilePainter::new(ui, layout.response.rect);
        for (row, cell) in layout.cells() {
            let (id, is_current) = (suspects[row].sample, row == self.row);
            let tile =
                Tile { caption: Some(&caption), is_selected: is_current, is_current, full_length: None };
            tile.paint(ui, scene, &mut painter, id, cell);
            layout.describe(ui, row, is_current, || names::entry(scene.dataset(), id));
        }
        if let Some(row) = layout.clicked() {
            self.row = row;
        }
    }
}

/// Starts the ranking, or says why it has stopped.
fn not_ranked(ui: &mut Ui, scene: &mut Scene) {
    let session = scene.session;
    if let Some(error) = session.ranker.failure() {
        widgets::empty_state(ui, t!("Nothing is ranked"), say(&error.message()), |ui| {
            ranking_link(ui, scene, t!("Start again"));
        });
        return;
    }
    if !session.ranker.has_started() && !session.is_indexing() {
        scene.act(DataAction::Rank);
    }
    let explanation = t!(
        "Each sample is compared with its own class and with the others. You can go on browsing meanwhile."
    );
    widgets::empty_state(ui, t!("Looking for suspect labels"), explanation, |_| {});
}

fn header(ui: &mut Ui, scene: &mut Scene, ranking: &Ranking) {
    ui.set_min_height(theme::CONTROL_HEIGHT);
    let better_elsewhere = ranking.suspects().partition_point(|suspect| suspect.score > 0.0);
    ui.label(widgets::strong(t!("{0 sample fits|samples fit} another class better", better_elsewhere)));
    ui.weak(t!("This is a ranking, not a verdict."));
    if ranking.unjudged() > 0 {
        ui.weak(t!("{0} in classes that are too small are not ranked.", ranking.unjudged()));
    }
    offer_to_rank_again(ui, scene, ranking);
}

/// Shows only when labels have changed since the ranking.
fn offer_to_rank_again(ui: &mut Ui, scene: &mut Scene, ranking: &Ranking) {
    if ranking.dataset().revisions().labels == scene.dataset().revisions().labels {
        return;
    }
    let link = ui.add_enabled(!scene.session.ranker.is_working(), egui::Link::new(t!("Rank again")));
    if link.on_hover_text(t!("Labels have changed since this ranking")).clicked() {
        scene.act(DataAction::Rank);
    }
}

fn disagreements(ui: &mut Ui, scene: &mut Scene, ranking: &Ranking) {
    let (dataset, parts) = (ranking.dataset(), ranking.disagreeing_parts());
    let (shown, rest) = parts.split_at(parts.len().min(SHOWN_DISAGREEMENTS));
    for disagreement in shown {
        let path = dataset.part(disagreement.part).path();
        widgets::callout(ui, palette(ui).caution_tint, |ui| {
            ui.label(t!("{0}: {1}", names::file(path), disagreement.message.clone()));
            if ui.link(t!("Show the file")).clicked() {
                scene.act(DataAction::SetFilter(vec![Term::part(path)]));
            }
        });
    }
    if !rest.is_empty() {
        let names = rest.iter().map(|disagreement| dataset.part(disagreement.part).name());
        ui.weak(t!("These files disagree too: {0}", some_of(names)));
    }
}
