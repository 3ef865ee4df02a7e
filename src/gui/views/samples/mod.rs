//! The grid of samples, or one of them large.

mod header;

use egui::{Ui, Vec2, vec2};

use crate::dataset::Mark;
use crate::gui::action::{DataAction, Pick, Setting, ViewId};
use crate::gui::command::{Command, CommandGroup};
use crate::gui::language::t;
use crate::gui::panels::Inspector;
use crate::gui::scene::Scene;
use crate::gui::state::Browse;
use crate::gui::tiles::{self, Caption, Tile, TilePainter};
use crate::gui::view::{Handling, View};
use crate::gui::widgets::grid::Layout;
use crate::gui::widgets::pixel_view::PixelView;
use crate::gui::{names, theme, widgets};
use crate::model::{ColumnName, SampleId, SampleSet};

/// At most this many tiles below the visible ones get their thumbnails ahead of time.
const MOST_PREFETCHED: usize = 300;

/// The row that stays in place while the wheel zooms.
#[derive(Clone, Copy)]
struct ZoomAnchor {
    row: usize,
    centre_below_top: f32,
}

#[derive(Default)]
pub struct SamplesView {
    inspector: Inspector,
    is_enlarged: bool,
    large_view: PixelView,
    zoom_anchor: Option<ZoomAnchor>,
}

impl View for SamplesView {
    fn id(&self) -> ViewId {
        ViewId::SAMPLES
    }

    fn title(&self) -> String {
        t!("Samples")
    }

    fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        header::ui(ui, scene);
        if scene.browse.rows().is_empty() {
            no_match(ui, scene);
        } else if self.is_enlarged {
            self.large_sample(ui, scene);
        } else {
            self.grid(ui, scene);
        }
    }

    fn details(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.inspector.ui(ui, scene, scene.browse.cursor());
    }

    fn follows_filter(&self) -> bool {
        true
    }

    fn can_select(&self) -> bool {
        true
    }

    fn current(&self, browse: &Browse) -> Option<SampleId> {
        browse.cursor()
    }

    fn selection<'a>(&'a self, browse: &'a Browse) -> Option<&'a SampleSet> {
        if self.is_enlarged { None } else { Some(browse.selection()) }
    }

    fn handle(&mut self, command: Command, pick: Pick, browse: &Browse) -> Handling {
        match command {
            Command::Enlarge => {
                self.is_enlarged = !self.is_enlarged;
                Handling::Done
            }
            Command::ClearFilter if self.is_enlarged => {
                self.is_enlarged = false;
                Handling::Done
            }
            Command::SelectAll => Handling::means(DataAction::SelectAllRows),
            Command::SelectNone => Handling::means(DataAction::SelectNoRows),
            _ if command.group() == CommandGroup::Move => {
                match browse.grid.borrow_mut().step(browse.cursor_row(), command, browse.rows().len()) {
                    Some(row) => Handling::means(DataAction::PickRow(row, pick)),
                    None => Handling::Done,
                }
            }
            _ => Handling::Unhandled,
        }
    }

    fn after_mark(&mut self, _mark: Option<&Mark>, browse: &Browse) {
        if let Some(row) = browse.cursor_row() {
            browse.grid.borrow_mut().reveal(row);
        }
    }

    fn after_undo(&mut self, id: SampleId, browse: &Browse) -> Option<DataAction> {
        if browse.selection().contains(id) { None } else { Some(DataAction::GoTo(id)) }
    }
}

impl SamplesView {
    fn large_sample(&mut self, ui: &mut Ui, scene: &Scene) {
        let size = ui.available_size() - vec2(0.0, 30.0);
        self.inspector.picture(ui, &mut self.large_view, size, scene.browse.cursor());
        ui.vertical_centered(|ui| {
            ui.weak(t!("The arrow keys move on, Ctrl and the wheel zoom, and Space goes back to the grid."));
        });
    }

    fn grid(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let (browse, cells) = (scene.browse, tiles::cells(scene.session, scene.settings.tile_size));
        let layout = browse.grid.borrow_mut().show(
            ui,
            &t!("Sample grid"),
            browse.rows().len(),
            cells,
            browse.cursor_row(),
        );
        paint_tiles(ui, scene, &layout);
        if let Some(row) = layout.hovered()
            && let Some(id) = browse.rows().get(row)
        {
            self.take_clicks(ui, scene, &layout, row, id);
            let has_zoomed = self.zoom_by_wheel(ui, scene, &layout, row);
            if !has_zoomed && let Some(trouble) = tiles::trouble(scene, id) {
                layout.response.clone().on_hover_text_at_pointer(trouble);
            }
        } else {
            self.zoom_anchor = None;
        }
        layout.response.context_menu(|ui| widgets::menu_body(ui, |ui| context_menu(ui, scene)));
    }

    fn take_clicks(&mut self, ui: &Ui, scene: &mut Scene, layout: &Layout, row: usize, id: SampleId) {
        let (response, pick) = (&layout.response, Pick::of_click(ui));
        if response.clicked() {
            scene.act(DataAction::PickRow(row, pick));
        }
        if response.secondary_clicked() {
            let is_selected = scene.browse.selection().contains(id);
            scene.act(DataAction::PickRow(row, if is_selected { Pick::MoveOnly } else { Pick::Only }));
        }
        if response.double_clicked() && pick == Pick::Only && scene.browse.cursor_row() == Some(row) {
            self.is_enlarged = true;
        }
    }

    /// Returns whether the tile size has changed.
    fn zoom_by_wheel(&mut self, ui: &Ui, scene: &mut Scene, layout: &Layout, hovered_row: usize) -> bool {
        let has_gesture_ended =
            ui.input(|input| input.pointer.delta() != Vec2::ZERO || !input.modifiers.command);
        if has_gesture_ended {
            self.zoom_anchor = None;
        }
        // At egui's own pace, a few notches would cross the whole range of sizes.
        let zoom = ui.input(|input| input.zoom_delta()).sqrt();
        if zoom == 1.0 {
            return false;
        }
        // The sample that the gesture began on stays, however the columns shift under the pointer.
        let mut grid = scene.browse.grid.borrow_mut();
        let centre_below_top = grid.offset_of(hovered_row).unwrap_or(0.0) + layout.cell.y / 2.0;
        let anchor = *self.zoom_anchor.get_or_insert(ZoomAnchor { row: hovered_row, centre_below_top });
        let size =
            (scene.settings.tile_size * zoom).clamp(*theme::TILE_SIZES.start(), *theme::TILE_SIZES.end());
        grid.place(anchor.row, anchor.centre_below_top - tiles::cells(scene.session, size).size.y / 2.0);
        scene.act(Setting::TileSize(size));
        true
    }
}

fn context_menu(ui: &mut Ui, scene: &mut Scene) {
    use Command::{Copy, Keep, Reject, Relabel, SavePng, ShowClass, ShowInFile, Unmark};
    for command in [Reject, Relabel, Keep, Unmark, ShowInFile, ShowClass, Copy, SavePng] {
        widgets::command_item(ui, command, true, false, scene.actions);
    }
}

fn paint_tiles(ui: &Ui, scene: &mut Scene, layout: &Layout) {
    let (browse, dataset, settings) = (scene.browse, scene.dataset(), scene.settings);
    let is_across_writers = browse.filter().uses(&ColumnName::LABEL) || settings.sort.is_some();
    let caption =
        Caption::of(dataset, if is_across_writers { ColumnName::WRITER } else { ColumnName::RECORD });
    let full_length = match scene.session.census() {
        Some(census) if settings.true_scale => Some(census.long_side() as f32),
        _ => None,
    };
    let mut painter = TilePainter::new(ui, layout.response.rect);
    for ((row, cell), id) in layout.cells().zip(browse.rows().slice(layout.visible.clone())) {
        let is_selected = browse.selection().contains(id);
        let tile = Tile {
            caption: Some(&caption),
            is_selected,
            is_current: browse.cursor() == Some(id),
            full_length,
        };
        tile.paint(ui, scene, &mut painter, id, cell);
        layout.describe(ui, row, is_selected, || names::entry(dataset, id));
    }
    let next_page = layout.visible.end..layout.visible.end + layout.visible.len().min(MOST_PREFETCHED);
    for id in browse.rows().slice(next_page) {
        tiles::prefetch(ui, scene, id, vec2(layout.cell.x, settings.tile_size), full_length);
    }
}

fn no_match(ui: &mut Ui, scene: &mut Scene) {
    if !scene.browse.is_settled() {
        return;
    }
    let explanation = if scene.session.is_indexing() {
        t!("None so far. Indexing is still going on.")
    } else {
        t!("No sample passes every part of the filter.")
    };
    widgets::empty_state(ui, t!("No match"), explanation, |ui| {
        widgets::command_button(ui, Command::ClearFilter, scene.actions);
    });
}
