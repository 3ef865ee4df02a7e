//! Every class with its count, and what is missing from a given set of characters.

pub mod class_panel;
mod overview;
mod table;

use egui::{Context, Rect, Shape, Ui, vec2};
use rustc_hash::FxHashSet;

use crate::dataset::{Census, Filter, Term};
use crate::gui::action::{Pick, Tab, Work};
use crate::gui::command::Command;
use crate::gui::language::t;
use crate::gui::scene::Scene;
use crate::gui::task::Derived;
use crate::gui::theme::{self, palette};
use crate::gui::thumbnails::Subject;
use crate::gui::widgets;
use crate::gui::widgets::grid::{Cells, Grid};
use crate::gui::widgets::tiles::{self, Tiles};
use crate::label::Label;
use crate::message::grouped;
use class_panel::ClassPanel;
use overview::Overview;
use table::{Against, Cell, Order, Query, Table};

/// A class is rare below this share of the usual count.
const RARE: f32 = 0.8;

#[derive(Clone, Copy, Default, PartialEq)]
enum Face {
    #[default]
    Printed,
    Sample,
    Mean,
}

#[derive(Default)]
pub struct Charset {
    query: Query,
    face: Face,
    table: Derived<([u64; 3], Filter, Query), Table>,
    grid: Grid,
    /// The class that the panel shows; with none, it shows the overview.
    cursor: Option<Label>,
    range_start: Option<Label>,
    panel: ClassPanel,
    overview: Overview,
}

impl Charset {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let scope = scene.browse.filter.without_classes();
        let session = scene.session;
        let revisions = [session.revision, session.marking.revision, session.check.done().is_some().into()];
        self.table.update(ui.ctx(), (revisions, scope.clone(), self.query.clone()), || {
            let (dataset, listed, query) =
                (scene.dataset().clone(), scene.session.lister(), self.query.clone());
            move || Table::new(Census::of(&dataset, scope.select(&dataset, &listed)), &query)
        });
        self.header(ui, scene);
        let Some(table) = self.table.value() else { return };
        if table.cells.is_empty() {
            let (title, explanation) = match table.coverage {
                None => (t!("No classes"), t!("These samples have no labels.")),
                Some([0, ..]) => (
                    t!("No text yet"),
                    t!("Paste any text above to see which of its characters have samples."),
                ),
                Some(_) => (t!("Nothing is missing"), t!("Every one of these characters has samples.")),
            };
            return widgets::empty_state(ui, title, explanation, |_| {});
        }
        let size = vec2(if table.has_words { 96.0 } else { 50.0 }, 56.0)
            + vec2(1.0, 2.0) * if self.face == Face::Printed { 0.0 } else { 16.0 };
        let cursor = self.index_of(self.cursor.as_ref());
        let layout = self.grid.show(ui, &t!("Classes"), table.cells.len(), Cells { size, gap: 5.0 }, cursor);
        let chosen: FxHashSet<_> = scene.browse.filter.classes().collect();
        let mut tiles = Tiles::new(ui, layout.response.rect);
        for (index, rect) in layout.cells() {
            let cell = &table.cells[index];
            self.paint(ui, scene, &mut tiles, cell, rect, table.usual_count);
            tiles.ring(rect, chosen.contains(&cell.label), cursor == Some(index));
            layout.describe(ui, index, chosen.contains(&cell.label), || {
                t!("{0}, {1 sample|samples}", cell.label.to_string(), cell.count)
            });
        }
        if let Some(index) = layout.clicked() {
            let pick = Pick::from_keys(ui);
            if layout.response.double_clicked() && pick == Pick::Only && cursor == Some(index) {
                scene.act(Work::Show(Tab::Samples));
            }
            let classes = self.pick(index, pick, &scene.browse.filter);
            scene.act(Work::SetClasses(classes));
        }
    }

    pub fn details(&mut self, ui: &mut Ui, scene: &mut Scene) {
        // Clearing the filter clears the choice, which brings the overview back.
        self.cursor.take_if(|_| scene.browse.filter.classes().next().is_none());
        match (&self.cursor, self.table.value()) {
            (Some(label), _) => self.panel.ui(ui, scene, label),
            (None, Some(table)) => self.overview.ui(ui, scene, &table.census),
            (None, None) => {}
        }
    }

    /// The classes that a movement key leaves chosen.
    pub fn step(&mut self, command: Command, pick: Pick, filter: &Filter) -> Option<Vec<Label>> {
        let index = self.grid.step(self.index_of(self.cursor.as_ref()), command, self.cells().len())?;
        Some(self.pick(index, pick, filter))
    }

    /// Moves to the first class among terms that were just typed.
    pub fn follow(&mut self, terms: &[Term]) {
        if let Some(Term::Class(label)) = terms.first() {
            self.cursor = Some(label.clone());
            self.index_of(Some(label)).inspect(|&index| self.grid.centre(index));
        }
    }

    pub fn all_shown(&self) -> Vec<Label> {
        self.cells().iter().map(|cell| cell.label.clone()).collect()
    }

    /// Copies the chosen classes, or else all that are shown, and says how many.
    pub fn copy(&self, ctx: &Context, filter: &Filter) -> String {
        let labels = Some(filter.classes().cloned().collect::<Vec<_>>())
            .filter(|chosen| !chosen.is_empty())
            .unwrap_or_else(|| self.all_shown());
        let characters: Option<String> = labels.iter().map(Label::as_character).collect();
        ctx.copy_text(
            characters.unwrap_or_else(|| labels.iter().map(Label::to_string).collect::<Vec<_>>().join("\n")),
        );
        t!("Copied {0 class|classes}", labels.len())
    }

    fn cells(&self) -> &[Cell] {
        self.table.value().map_or(&[], |table| &table.cells)
    }

    fn index_of(&self, label: Option<&Label>) -> Option<usize> {
        label.and_then(|label| self.cells().iter().position(|cell| cell.label == *label))
    }

    fn pick(&mut self, index: usize, pick: Pick, filter: &Filter) -> Vec<Label> {
        let label = self.cells()[index].label.clone();
        self.cursor = Some(label.clone());
        if let Some(start) = self.index_of(self.range_start.as_ref()).filter(|_| pick == Pick::Range) {
            return self.cells()[start.min(index)..=start.max(index)]
                .iter()
                .map(|cell| cell.label.clone())
                .collect();
        }
        self.range_start = Some(label.clone());
        let (same, others): (Vec<_>, Vec<_>) =
            filter.classes().filter(|_| pick == Pick::Toggle).cloned().partition(|other| *other == label);
        others.into_iter().chain(same.is_empty().then_some(label)).collect()
    }

    fn header(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let (query, table) = (&mut self.query, self.table.value());
        ui.horizontal_wrapped(|ui| {
            ui.set_min_height(theme::CONTROL_HEIGHT);
            let against = [
                (Against::Nothing, t!("All classes")),
                (Against::Level1, t!("GB2312 level 1")),
                (Against::Level2, t!("GB2312 level 2")),
                (Against::Text, t!("Pasted text")),
            ];
            widgets::dropdown(ui, "", &mut query.against, &against);
            widgets::dropdown(
                ui,
                &t!("Sort: "),
                &mut query.order,
                &[(Order::Code, t!("code")), (Order::Pinyin, t!("pinyin")), (Order::Count, t!("count"))],
            );
            widgets::dropdown(
                ui,
                "",
                &mut self.face,
                &[
                    (Face::Printed, t!("Printed")),
                    (Face::Sample, t!("A sample")),
                    (Face::Mean, t!("Mean image")),
                ],
            );
            if ui
                .add(widgets::button(t!("Copy the list")))
                .on_hover_text(t!("The chosen classes, or else all that are shown"))
                .clicked()
            {
                scene.act(Command::Copy);
            }
        });
        if query.against == Against::Text {
            widgets::text_box(
                ui,
                &mut query.text,
                &t!("Text to cover"),
                &t!("Paste or type any text"),
                f32::INFINITY,
            );
        }
        let Some(table) = table else { return };
        ui.horizontal_wrapped(|ui| match table.coverage {
            Some([wanted, missing, others]) => {
                ui.label(widgets::strong(t!("{0} of {1}", wanted - missing, wanted)));
                ui.weak(t!("{0} missing · {1 other|others}", missing, others));
                ui.checkbox(&mut query.only_missing, t!("Only the missing"));
            }
            None => {
                ui.label(widgets::strong(t!("{0 class|classes}", table.cells.len())));
                ui.weak(t!("A click filters, and a double click shows the samples. Rare ones are tinted."));
            }
        });
    }

    fn paint(
        &self,
        ui: &Ui,
        scene: &mut Scene,
        tiles: &mut Tiles,
        cell: &Cell,
        rect: Rect,
        usual_count: u32,
    ) {
        let colours = palette(ui);
        let (face, foot) = rect.split_top_bottom_at_y(rect.bottom() - 19.0);
        let is_rare = (cell.count as f32) < RARE * usual_count as f32 && cell.count + 1 < usual_count;
        let class = scene.dataset().classes().id(&cell.label).filter(|_| !scene.session.is_indexing());
        let subject = match (self.face, cell.example) {
            (Face::Sample, Some(id)) => Some(Subject::Sample(id)),
            (Face::Mean, Some(_)) => class.map(Subject::Mean),
            _ => None,
        };
        if cell.count == 0 {
            let outline =
                [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
            tiles.add(Shape::Vec(Shape::dashed_line(&outline, (1.0, colours.control_line), 3.0, 3.0)));
        } else {
            tiles.card(rect, if is_rare { colours.caution_tint } else { colours.card });
        }
        let mut count = grouped(cell.count.into());
        if let Some(subject) = subject {
            let state =
                scene.thumbnails.get(subject, scene.settings.look, face.height() * ui.pixels_per_point());
            tiles.picture(ui, state, face, None, false);
            count = format!("{} {count}", cell.label);
        } else {
            let colour = if cell.count == 0 { colours.weak.gamma_multiply(0.7) } else { colours.text };
            tiles.add(tiles::printed(
                ui,
                &cell.label,
                face.translate(vec2(0.0, 3.0)).shrink2(vec2(3.0, 0.0)),
                theme::CELL_GLYPH,
                colour,
            ));
        }
        if let Some(text) = scene.captions.get(ui, &count, theme::SMALL_TEXT, foot.width() - 4.0) {
            tiles.write(scene.captions, text, foot.center(), colours.weak);
        }
    }
}
