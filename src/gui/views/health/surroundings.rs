//! Under the list: the samples around a finding, or two equal samples side by side.

use egui::{Align, Label, Layout, Ui, vec2};

use crate::dataset::Part;
use crate::gui::action::DataAction;
use crate::gui::language::t;
use crate::gui::scene::Scene;
use crate::gui::tiles::{self, Caption, Tile, TilePainter};
use crate::gui::widgets::grid::Grid;
use crate::gui::{names, theme, widgets};
use crate::model::{ColumnName, Finding, SampleId};

#[derive(Default)]
pub struct Surroundings {
    grid: Grid,
    /// The entry that the grid was last centred on.
    centred_on: Option<SampleId>,
}

impl Surroundings {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, finding: &Finding) {
        if let (Some(sample), Some(twin)) = (finding.sample, finding.twin) {
            side_by_side(ui, scene, [twin, sample]);
        } else if let Some(part) = finding.part {
            self.neighbours(ui, scene, scene.dataset().part(part), finding);
        }
    }

    fn neighbours(&mut self, ui: &mut Ui, scene: &mut Scene, part: &Part, finding: &Finding) {
        let name = names::file(part.path());
        let title = if finding.kind.is_error() {
            t!("Around the damage in {0}", name)
        } else {
            t!("Around it in {0}", name)
        };
        widgets::section(ui, title);

        let first = part.entries().start;
        let centre = finding.sample.unwrap_or(first);
        let centre_row = centre.index() - first.index();
        let cells = tiles::cells(scene.session, scene.settings.tile_size);
        let layout =
            self.grid.show(ui, &t!("Neighbouring samples"), part.entries().len(), cells, Some(centre_row));
        if self.centred_on != Some(centre) {
            self.centred_on = Some(centre);
            self.grid.centre(centre_row);
            ui.ctx().request_discard("to centre the finding");
        }

        let id_in = |row: usize| SampleId::from_index(first.index() + row);
        let caption = Caption::of(scene.dataset(), ColumnName::RECORD);
        let mut painter = TilePainter::new(ui, layout.response.rect);
        for (row, cell) in layout.cells() {
            let id = id_in(row);
            let is_current = finding.sample == Some(id);
            let tile =
                Tile { caption: Some(&caption), is_selected: is_current, is_current, full_length: None };
            tile.paint(ui, scene, &mut painter, id, cell);
            layout.describe(ui, row, is_current, || names::entry(scene.dataset(), id));
        }
        if let Some(row) = layout.clicked() {
            scene.act(DataAction::reveal_in_file(scene.dataset(), id_in(row)));
        }
    }
}

fn side_by_side(ui: &mut Ui, scene: &mut Scene, ids: [SampleId; 2]) {
    widgets::section(ui, t!("Side by side"));
    let dataset = scene.dataset();
    let side = (ui.available_height() - 90.0).min(ui.available_width() / 2.0 - theme::GAP).clamp(60.0, 260.0);
    ui.horizontal_top(|ui| {
        for id in ids {
            ui.allocate_ui_with_layout(
                vec2(side, ui.available_height()),
                Layout::top_down(Align::Center),
                |ui| {
                    if tiles::strip(ui, scene, &[id], 1, Some(ColumnName::RECORD)).is_some() {
                        scene.act(DataAction::reveal_in_file(dataset, id));
                    }
                    ui.add(Label::new(names::file(dataset.path(id))).truncate());
                    ui.weak(dataset.split(id).map(names::split).unwrap_or_default());
                },
            );
        }
    });
}
