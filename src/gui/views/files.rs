//! The files by split, with their counts. A click narrows the view to one.

use std::collections::BTreeSet;

use egui::{Align, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use super::names;
use crate::dataset::{Dataset, Term};
use crate::gui::action::{Pick, Tab, Work};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::{self, ROW_HEIGHT, palette};
use crate::gui::widgets;
use crate::message::grouped;
use crate::split::Split;

const SPLITS: [Option<Split>; 4] = [Some(Split::Train), Some(Split::Val), Some(Split::Test), None];
/// Health lists them all.
const MOST_UNOPENED: usize = 100;
const INDENT: f32 = 16.0;

#[derive(Clone, Copy)]
enum Row {
    Split(Option<Split>),
    Part(usize),
    /// A file that did not open, by its finding.
    Unopened(usize),
}

#[derive(Default)]
pub struct Files {
    /// The splits that the user has folded or unfolded.
    toggled: BTreeSet<Option<Split>>,
    /// The file that the list last scrolled to.
    followed: Option<std::path::PathBuf>,
}

impl Files {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        ui.label(widgets::small_heading(ui, t!("Files")));
        let (dataset, rows) = (scene.dataset(), self.rows(scene.dataset()));
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = ScrollArea::vertical().auto_shrink(false);
        // Stepping through the files by key keeps the chosen one in sight.
        let chosen = scene
            .browse
            .filter
            .terms
            .iter()
            .find_map(|term| if let Term::Part(path) = term { Some(path.clone()) } else { None });
        if chosen != self.followed && !ui.ui_contains_pointer() {
            let position = rows.iter().position(|row| matches!(row, Row::Part(index) if Some(dataset.parts()[*index].path()) == chosen.as_deref()));
            if let Some(position) = position {
                list = list.vertical_scroll_offset(
                    (position as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0),
                );
            }
        }
        self.followed = chosen;
        list.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                match *row {
                    Row::Unopened(finding) => unopened_row(ui, scene, finding),
                    Row::Split(split) => self.split_row(ui, scene, split),
                    Row::Part(index) => part_row(ui, scene, index, matches!(rows[0], Row::Split(_))),
                }
            }
        });
    }

    fn rows(&self, dataset: &Dataset) -> Vec<Row> {
        let has_splits = dataset.parts().iter().any(|part| part.split().is_some());
        // In the order of the grid.
        let mut splits = SPLITS;
        splits.sort_by_key(|&split| dataset.parts().iter().position(|part| part.split() == split));
        let mut rows = Vec::new();
        for split in splits {
            let mut parts = (0..dataset.parts().len())
                .filter(|&index| dataset.parts()[index].split() == split)
                .peekable();
            rows.extend((has_splits && parts.peek().is_some()).then_some(Row::Split(split)));
            rows.extend(parts.take_while(|_| !self.toggled.contains(&split)).map(Row::Part));
        }
        let unopened =
            dataset.findings().take_while(|finding| finding.part.is_none()).take(MOST_UNOPENED).count();
        rows.extend((0..unopened).map(Row::Unopened));
        rows
    }

    fn split_row(&mut self, ui: &mut Ui, scene: &mut Scene, split: Option<Split>) {
        let count: u64 = scene
            .dataset()
            .parts()
            .iter()
            .filter(|part| part.split() == split)
            .map(|part| u64::from(part.samples))
            .sum();
        let name = split.map_or_else(|| t!("no split"), names::split);
        let (rect, response) = row(ui, scene, split.map(Term::Split), &name, Some(count));
        widgets::line(
            ui,
            rect.with_min_x(rect.left() + INDENT),
            Align::Min,
            names::titled(&name),
            theme::strong(theme::TEXT),
            palette(ui).text,
        );
        let is_folded = self.toggled.contains(&split);
        let arrow =
            ui.interact(rect.with_max_x(rect.left() + INDENT), response.id.with("fold"), Sense::click());
        arrow.widget_info(|| {
            WidgetInfo::selected(Role::DisclosureTriangle, true, !is_folded, t!("Fold or unfold {0}", &name))
        });
        widgets::line(
            ui,
            arrow.rect,
            Align::Min,
            if is_folded { "▸" } else { "▾" }.into(),
            theme::text(theme::TEXT),
            palette(ui).text,
        );
        if (arrow.clicked() || response.clicked() && split.is_none()) && !self.toggled.remove(&split) {
            self.toggled.insert(split);
        }
    }
}

fn part_row(ui: &mut Ui, scene: &mut Scene, index: usize, is_indented: bool) {
    let part = &scene.dataset().parts()[index];
    let name = names::file(part.path());
    let (rect, response) = row(
        ui,
        scene,
        Some(Term::Part(part.path().to_owned())),
        &name,
        Some(part.samples.max(part.others).into()),
    );
    let errors = scene.session.report().errors_in(scene.dataset(), index).take(1000).count();
    let rect = rect
        .with_min_x(rect.left() + if is_indented { INDENT } else { 0.0 })
        .with_max_x(rect.right() - if errors > 0 { 26.0 } else { 0.0 });
    let text = widgets::line(ui, rect, Align::Min, name, theme::text(theme::TEXT), palette(ui).text);
    if errors > 0 {
        widgets::error_badge(ui, text.right_center() + vec2(5.0, 0.0), errors);
    }
    response.on_hover_text(t!("{0} ({1})", part.path(), part.plan.format.name()));
}

fn unopened_row(ui: &mut Ui, scene: &mut Scene, finding: usize) {
    let finding = scene.dataset().finding(finding);
    let name = names::file(&finding.path);
    let (rect, response) = row(ui, scene, None, &name, None);
    widgets::line(ui, rect, Align::Min, name, theme::text(theme::TEXT), palette(ui).damage);
    if response.on_hover_text(say(&finding.message)).clicked() {
        scene.act(Work::Show(Tab::Health));
    }
}

/// A row with its count, which filters by `term` when clicked. Returns the room for its name.
fn row(
    ui: &mut Ui,
    scene: &mut Scene,
    term: Option<Term>,
    name: &str,
    count: Option<u64>,
) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let is_chosen = term.as_ref().is_some_and(|term| scene.browse.filter.terms.contains(term));
    response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_chosen, name));
    if is_chosen || response.hovered() {
        ui.painter().rect_filled(
            rect,
            5,
            if is_chosen { palette(ui).accent_tint } else { palette(ui).hover },
        );
    }
    if let Some(term) = term.filter(|_| response.clicked()) {
        scene.act(match Pick::from_keys(ui) {
            _ if is_chosen => Work::RemoveTerms(vec![term]),
            Pick::Only => Work::SetPlaces(vec![term]),
            _ => Work::AddTerms(vec![term]),
        });
    }
    let rect = rect.shrink2(vec2(5.0, 0.0));
    let count = widgets::line(
        ui,
        rect,
        Align::Max,
        count.map(grouped).unwrap_or_default(),
        theme::text(theme::TEXT),
        palette(ui).weak,
    );
    (rect.with_max_x(count.left() - theme::GAP), response)
}
