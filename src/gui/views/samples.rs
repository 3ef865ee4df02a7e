//! The grid of samples, or one of them large.

use egui::{Slider, Ui, vec2};

use super::inspector::Inspector;
use super::names;
use crate::dataset::{MarkKind, Part, Sort, Term};
use crate::gui::action::{Pick, Setting, Work};
use crate::gui::command::{Command, Group};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme;
use crate::gui::thumbnails::Subject;
use crate::gui::widgets;
use crate::gui::widgets::grid::{Cells, Grid, Layout};
use crate::gui::widgets::pixel_view::PixelView;
use crate::gui::widgets::tiles::{self, Caption, Tile, Tiles};
use crate::message::Message;

#[derive(Default)]
pub struct Samples {
    pub grid: Grid,
    pub enlarged: bool,
    large_view: PixelView,
    /// The row under the pointer while the wheel zooms, and its distance from the top.
    zoom_anchor: Option<(usize, f32)>,
}

/// The cells for a tile size: squares, or for lines of text, strips wide enough to read.
pub fn cells(scene: &Scene, tile_size: f32) -> Cells {
    const LINE_WIDTHS: f32 = 11.0;
    let width = if scene.session.has_lines() { tile_size * LINE_WIDTHS } else { tile_size };
    Cells {
        size: vec2(width, tile_size + tiles::caption_height(tile_size)),
        gap: (tile_size / 12.0).clamp(2.0, theme::GAP).round(),
    }
}

impl Samples {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, inspector: &Inspector) {
        header(ui, scene);
        let rows = scene.browse.rows();
        if rows.len() == 0 {
            return no_match(ui, scene);
        }
        if self.enlarged {
            let size = ui.available_size() - vec2(0.0, 30.0);
            inspector.picture(ui, &mut self.large_view, size, scene.browse.cursor);
            ui.vertical_centered(|ui| {
                ui.weak(t!(
                    "The arrow keys move on, Ctrl and the wheel zoom, and Space goes back to the grid."
                ))
            });
            return;
        }
        let layout = self.grid.show(
            ui,
            &t!("Sample grid"),
            rows.len(),
            cells(scene, scene.settings.tile_size),
            scene.browse.cursor_row,
        );
        paint(ui, scene, &layout);
        self.interact(ui, scene, &layout);
    }

    fn interact(&mut self, ui: &Ui, scene: &mut Scene, layout: &Layout) {
        let Some((row, id)) = layout.hovered().and_then(|row| Some((row, scene.browse.rows().get(row)?)))
        else {
            self.zoom_anchor = None;
            return context_menu(scene, layout);
        };
        if layout.response.clicked() {
            scene.act(Work::PickRow(row, Pick::from_keys(ui)));
        }
        if layout.response.secondary_clicked() {
            let is_selected = scene.browse.selection.contains(id);
            scene.act(Work::PickRow(row, if is_selected { Pick::Point } else { Pick::Only }));
        }
        self.enlarged = layout.response.double_clicked()
            && scene.browse.cursor_row == Some(row)
            && Pick::from_keys(ui) == Pick::Only;
        context_menu(scene, layout);
        // At egui's own pace, a few notches would cross the whole range of sizes.
        let (zoom, is_moving) = ui.input(|input| {
            (input.zoom_delta().sqrt(), input.pointer.delta() != egui::Vec2::ZERO || !input.modifiers.command)
        });
        self.zoom_anchor.take_if(|_| is_moving);
        if zoom != 1.0 {
            // The sample that the gesture began on stays, however the columns shift under the pointer.
            let (row, offset) = *self
                .zoom_anchor
                .get_or_insert((row, self.grid.offset_of(row).unwrap_or(0.0) + layout.cell.y / 2.0));
            let size =
                (scene.settings.tile_size * zoom).clamp(*theme::TILE_SIZES.start(), *theme::TILE_SIZES.end());
            self.grid.place(row, offset - cells(scene, size).size.y / 2.0);
            scene.act(Setting::TileSize(size));
        } else if let Some(trouble) = tiles::trouble(scene, id) {
            layout.response.clone().on_hover_text_at_pointer(trouble);
        }
    }
}

fn context_menu(scene: &mut Scene, layout: &Layout) {
    use Command::{Copy, Keep, Reject, Relabel, SavePng, ShowClass, ShowInFile, Unmark};
    layout.response.context_menu(|ui| {
        widgets::menu_body(ui, |ui| {
            for command in [Reject, Relabel, Keep, Unmark, ShowInFile, ShowClass, Copy, SavePng] {
                widgets::command_item(ui, command, true, false, scene.actions);
            }
        });
    });
}

fn paint(ui: &Ui, scene: &mut Scene, layout: &Layout) {
    let (browse, dataset) = (scene.browse, scene.dataset());
    let is_across_writers = browse.filter.classes().next().is_some() || scene.settings.sort != Sort::File;
    let caption = if is_across_writers { Caption::Writer } else { Caption::Record };
    let full_length =
        scene.session.census().filter(|_| scene.settings.true_scale).map(|census| census.long_side() as f32);
    let mut tiles = Tiles::new(ui, layout.response.rect);
    for ((row, cell), id) in layout.cells().zip(browse.rows().slice(layout.visible.clone())) {
        let selected = browse.selection.contains(id);
        tiles.sample(
            ui,
            scene,
            id,
            cell,
            Tile { caption: caption.clone(), selected, is_cursor: browse.cursor == Some(id), full_length },
        );
        layout.describe(ui, row, selected, || tiles::describe(dataset, id));
    }
    let next_rows =
        browse.rows().slice(layout.visible.end..layout.visible.end + layout.visible.len().min(300));
    for id in next_rows.into_iter().filter(|&id| dataset.entry(id).has_pixels()) {
        let (_, pixels) =
            Tiles::drawn_length(ui, scene, id, vec2(layout.cell.x, scene.settings.tile_size), full_length);
        scene.thumbnails.prefetch(Subject::Sample(id), scene.settings.look, pixels);
    }
}

fn header(ui: &mut Ui, scene: &mut Scene) {
    let (dataset, rows) = (scene.dataset(), scene.browse.rows());
    let is_roomy = ui.available_width() > 560.0;
    let counts = |ui: &mut Ui| {
        let only_others = rows.samples == 0 && rows.len() > 0;
        ui.label(widgets::strong(if only_others {
            t!("{0 record|records}, no images", rows.len())
        } else {
            t!("{0 sample|samples}", rows.samples)
        }));
        if !scene.browse.filter.terms.is_empty() && is_roomy {
            ui.weak(t!("of {0}", dataset.sample_count()));
        }
    };
    let (session, settings, filter, actions) =
        (scene.session, scene.settings, &scene.browse.filter, &mut *scene.actions);
    widgets::bar(ui, counts, |ui| {
        let mut size = settings.tile_size;
        ui.spacing_mut().slider_width = if is_roomy { 96.0 } else { 56.0 };
        let rail = theme::palette(ui).control_line;
        let slider =
            Slider::new(&mut size, theme::TILE_SIZES).logarithmic(true).show_value(false).smart_aim(false);
        let slider = ui.scope(|ui| {
            ui.visuals_mut().widgets.inactive.bg_fill = rail;
            ui.add(slider)
        });
        if slider
            .inner
            .accessible_name(t!("Tile size"))
            .on_hover_text(t!("Tile size (Ctrl and the wheel, or + and −)"))
            .changed()
        {
            actions.push(Setting::TileSize(size.round()).into());
        }
        ui.add_space(2.0);
        widgets::menu(ui, Group::View.name(), |ui| {
            Group::View.commands().for_each(|command| {
                widgets::command_item(ui, command, true, settings.is_on(command), actions)
            });
            ui.separator();
            ui.small(t!("Show only"));
            let marks = [MarkKind::Rejected, MarkKind::Relabelled, MarkKind::Kept].map(Term::Mark);
            let findings = session.report().kinds(&session.stored).into_iter().map(Term::Finding);
            for term in marks.into_iter().chain([Term::Doubtful]).chain(findings) {
                let is_on = filter.terms.contains(&term);
                if ui.add(egui::Button::new(names::titled(&names::term(&term))).selected(is_on)).clicked() {
                    actions.push(
                        if is_on { Work::RemoveTerms(vec![term]) } else { Work::AddTerms(vec![term]) }.into(),
                    );
                }
            }
        });
        let mut sort = settings.sort;
        let orders = [
            (Sort::File, t!("file order")),
            (Sort::Class, t!("character")),
            (Sort::Size, t!("size")),
            (Sort::Oddness, t!("oddness")),
        ];
        if widgets::dropdown(ui, &t!("Sort: "), &mut sort, &orders) {
            actions.push(Setting::Sort(sort).into());
        }
    });
    if settings.sort == Sort::Oddness && session.ranking.is_idle() && !session.is_indexing() {
        scene.act(Work::Rank);
    }
    let looks = [Command::Invert, Command::Transpose].into_iter().filter(|&command| settings.is_on(command));
    let looks = looks.map(|command| t!("{0} is on, for viewing only.", command.tooltip(ui.ctx())));
    let remarks: Vec<_> = part_notes(scene).into_iter().chain(looks).collect();
    if !remarks.is_empty() {
        ui.weak(remarks.join(" "));
    }
}

/// What was assumed or changed in order to show the files, each said once.
fn part_notes(scene: &Scene) -> Vec<String> {
    const MOST: usize = 2;
    let parts = scene.dataset().parts();
    let mut notes: Vec<(&Message, Vec<&Part>)> = Vec::new();
    for (part, note) in parts.iter().flat_map(|part| part.about.notes.iter().map(move |note| (part, note))) {
        match notes.iter().position(|(known, _)| *known == note) {
            Some(index) => notes[index].1.push(part),
            None => notes.extend((notes.len() < MOST).then(|| (note, vec![part]))),
        }
    }
    let spelled = |(note, of): (&Message, Vec<&Part>)| match of.len() {
        count if count == parts.len() => say(note),
        1 => t!("{0}: {1}", of[0].name(), note.clone()),
        count => t!("{0 file|files}: {1}", count, note.clone()),
    };
    notes.into_iter().map(spelled).collect()
}

fn no_match(ui: &mut Ui, scene: &mut Scene) {
    if scene.browse.is_settled() {
        let explanation = if scene.session.is_indexing() {
            t!("None so far. Indexing is still going on.")
        } else {
            t!("No sample passes every part of the filter.")
        };
        widgets::empty_state(ui, t!("No match"), explanation, |ui| {
            widgets::command_button(ui, Command::ClearFilter, scene.actions)
        });
    }
}
