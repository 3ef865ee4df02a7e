//! Every class with its count, and what is missing from a given set of characters.

mod cell;
mod class_panel;
mod header;
mod overview;
mod table;

use egui::Ui;
use rustc_hash::FxHashSet;

use crate::dataset::{Census, Filter, Revisions, Term};
use crate::gui::action::{Action, DataAction, Pick, ViewId};
use crate::gui::command::{Command, CommandGroup};
use crate::gui::language::t;
use crate::gui::scene::Scene;
use crate::gui::state::Browse;
use crate::gui::task::Derived;
use crate::gui::tiles::TilePainter;
use crate::gui::view::{Handling, View};
use crate::gui::widgets::{self, grid::Grid};
use crate::model::{ColumnName, Label, msg};
use cell::CellStyle;
use class_panel::ClassPanel;
use overview::Overview;
use table::{ClassCell, ClassQuery, ClassTable, Coverage};

#[derive(PartialEq)]
struct TableKey {
    /// All of them, because the filter may test any column.
    revisions: Revisions,
    filter: Filter,
    query: ClassQuery,
}

#[derive(Default)]
pub struct CharsetView {
    query: ClassQuery,
    style: CellStyle,
    table: Derived<TableKey, ClassTable>,
    grid: Grid,
    /// The class that the panel shows; with none, it shows the overview.
    current_class: Option<Label>,
    range_start: Option<Label>,
    panel: ClassPanel,
    overview: Overview,
}

impl View for CharsetView {
    fn id(&self) -> ViewId {
        ViewId("charset")
    }

    fn title(&self) -> String {
        t!("Charset")
    }

    fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.update_table(ui, scene);
        header::controls(ui, scene, &mut self.query, &mut self.style);
        let Some(table) = self.table.value() else { return };
        header::counts_and_missing_box(ui, table, &mut self.query);
        if table.cells.is_empty() {
            nothing_listed(ui, table);
        } else {
            self.grid(ui, scene);
        }
    }

    fn details(&mut self, ui: &mut Ui, scene: &mut Scene) {
        // Clearing the filter clears the choice, which brings the overview back.
        if !scene.browse.filter().uses(&ColumnName::LABEL) {
            self.current_class = None;
        }
        if let Some(label) = &self.current_class {
            self.panel.ui(ui, scene, label);
        } else if let Some(table) = self.table.value() {
            self.overview.ui(ui, scene, &table.census);
        }
    }

    fn follows_filter(&self) -> bool {
        true
    }

    fn can_select(&self) -> bool {
        true
    }

    fn handle(&mut self, command: Command, pick: Pick, browse: &Browse) -> Handling {
        match command {
            Command::Enlarge => Handling::means(DataAction::Show(ViewId::SAMPLES)),
            Command::SelectAll => Handling::means(DataAction::SetClasses(labels_of(self.cells()))),
            Command::SelectNone => Handling::means(DataAction::SetClasses(Vec::new())),
            Command::Copy => Handling::Means(self.copy(browse.filter())),
            _ if command.group() == CommandGroup::Move => {
                let (from, count) = (self.position_of(self.current_class.as_ref()), self.cells().len());
                match self.grid.step(from, command, count) {
                    Some(position) => Handling::means(self.pick(position, pick, browse.filter())),
                    None => Handling::Done,
                }
            }
            _ => Handling::Unhandled,
        }
    }

    /// Moves to a class that was just typed.
    fn after_terms_added(&mut self, terms: &[Term]) {
        let Some(label) = terms.first().and_then(Term::as_class) else { return };
        self.current_class = Some(label.clone());
        if let Some(position) = self.position_of(Some(label)) {
            self.grid.centre(position);
        }
    }
}

impl CharsetView {
    fn cells(&self) -> &[ClassCell] {
        self.table.value().map_or(&[], |table| &table.cells)
    }

    fn position_of(&self, label: Option<&Label>) -> Option<usize> {
        let label = label?;
        self.cells().iter().position(|cell| cell.label == *label)
    }

    fn update_table(&mut self, ui: &Ui, scene: &Scene) {
        // The classes in the filter are the ones that are chosen here, so they hide no others.
        let filter = scene.browse.filter().without(&ColumnName::LABEL);
        let key = TableKey {
            revisions: scene.dataset().revisions(),
            filter: filter.clone(),
            query: self.query.clone(),
        };
        self.table.update(ui.ctx(), key, || {
            let (dataset, query) = (scene.dataset().clone(), self.query.clone());
            move || {
                let samples = filter.samples(&dataset).unwrap_or_default();
                ClassTable::new(Census::of(&dataset, samples.iter()), &query)
            }
        });
    }

    fn grid(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let current = self.position_of(self.current_class.as_ref());
        let Some(table) = self.table.value() else { return };
        let layout = self.grid.show(ui, &t!("Classes"), table.cells.len(), self.style.cells(table), current);
        let chosen: FxHashSet<&Label> = scene.browse.filter().classes().collect();
        let mut painter = TilePainter::new(ui, layout.response.rect);
        for (position, rect) in layout.cells() {
            let cell = &table.cells[position];
            let is_chosen = chosen.contains(&cell.label);
            self.style.paint(ui, scene, &mut painter, table, cell, rect);
            painter.highlight(rect, is_chosen, current == Some(position));
            let name = || t!("{0}, {1 sample|samples}", cell.label.to_string(), cell.count);
            layout.describe(ui, position, is_chosen, name);
        }
        if let Some(position) = layout.clicked() {
            let pick = Pick::of_click(ui);
            if layout.response.double_clicked() && pick == Pick::Only && current == Some(position) {
                scene.act(DataAction::Show(ViewId::SAMPLES));
            }
            scene.act(self.pick(position, pick, scene.browse.filter()));
        }
    }

    /// Moves to a cell, and returns what that does to the filter.
    fn pick(&mut self, position: usize, pick: Pick, filter: &Filter) -> DataAction {
        let label = self.cells()[position].label.clone();
        self.current_class = Some(label.clone());
        if pick == Pick::Range
            && let Some(start) = self.position_of(self.range_start.as_ref())
        {
            return DataAction::SetClasses(labels_of(
                &self.cells()[start.min(position)..=start.max(position)],
            ));
        }
        self.range_start = Some(label.clone());
        let mut classes = if pick == Pick::Toggle { filter.classes().cloned().collect() } else { Vec::new() };
        if classes.contains(&label) {
            classes.retain(|other| *other != label);
        } else {
            classes.push(label);
        }
        DataAction::SetClasses(classes)
    }

    /// Copies the chosen classes, or else all that are shown: characters in a row, names one to a line.
    fn copy(&self, filter: &Filter) -> Action {
        let mut labels: Vec<Label> = filter.classes().cloned().collect();
        if labels.is_empty() {
            labels = labels_of(self.cells());
        }
        let are_characters = labels.iter().all(|label| label.as_character().is_some());
        let texts: Vec<String> = labels.iter().map(Label::to_string).collect();
        Action::CopyText {
            text: texts.join(if are_characters { "" } else { "\n" }),
            confirmation: msg!("Copied {0 class|classes}", labels.len()),
        }
    }
}

fn labels_of(cells: &[ClassCell]) -> Vec<Label> {
    cells.iter().map(|cell| cell.label.clone()).collect()
}

fn nothing_listed(ui: &mut Ui, table: &ClassTable) {
    let (title, explanation) = match table.coverage {
        None => (t!("No classes"), t!("These samples have no labels.")),
        Some(Coverage { wanted: 0, .. }) => {
            (t!("No text yet"), t!("Paste any text above to see which of its characters have samples."))
        }
        Some(_) => (t!("Nothing is missing"), t!("Every one of these characters has samples.")),
    };
    widgets::empty_state(ui, title, explanation, |_| {});
}
