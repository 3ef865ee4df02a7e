//! The files by split, with their counts. A click narrows the view to one.

use std::collections::BTreeSet;
use std::path::PathBuf;

use egui::{Align, Rect, Response, RichText, Role, ScrollArea, Sense, Sides, Ui, WidgetInfo, vec2};

use crate::dataset::{Dataset, Term};
use crate::format::ReadingOptions;
use crate::gui::action::{DataAction, Pick, ViewId};
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::{self, ROW_HEIGHT, palette};
use crate::gui::{names, widgets};
use crate::model::{Finding, PartId, Split, grouped};

/// Health lists them all.
const MOST_UNOPENED: usize = 100;
/// A badge shows no more than `999+`.
const MOST_COUNTED_ERRORS: usize = 1000;
const INDENT: f32 = 16.0;
const BADGE_ROOM: f32 = 26.0;

#[derive(Clone, Copy, PartialEq)]
enum FileRow {
    Split(Option<Split>),
    Part(PartId),
    /// A file that did not open, by the position of its finding.
    Unopened(usize),
}

#[derive(Default)]
pub struct FileList {
    folded: BTreeSet<Option<Split>>,
    /// The file that was in the filter in the last frame.
    chosen_path: Option<PathBuf>,
}

impl FileList {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        heading(ui, scene);
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows = self.rows(scene.dataset());
        let mut list = ScrollArea::vertical().auto_shrink(false);
        // Stepping through the files by key keeps the chosen one in sight.
        if let Some(row) = self.newly_chosen_row(scene, &rows)
            && !ui.ui_contains_pointer()
        {
            list =
                list.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        let indent = if matches!(rows.first(), Some(FileRow::Split(_))) { INDENT } else { 0.0 };
        list.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                match *row {
                    FileRow::Split(split) => self.split_row(ui, scene, split),
                    FileRow::Part(part) => part_row(ui, scene, part, indent),
                    FileRow::Unopened(position) => unopened_row(ui, scene, scene.dataset().finding(position)),
                }
            }
        });
    }

    fn rows(&self, dataset: &Dataset) -> Vec<FileRow> {
        // In the order of the grid.
        let mut splits = Vec::new();
        for part in dataset.parts() {
            if !splits.contains(&part.split()) {
                splits.push(part.split());
            }
        }
        let has_splits = splits.iter().any(Option::is_some);
        let mut rows = Vec::new();
        for split in splits {
            if has_splits {
                rows.push(FileRow::Split(split));
            }
            if !self.folded.contains(&split) {
                let parts = (0..dataset.parts().len()).map(PartId::from_index);
                rows.extend(parts.filter(|&part| dataset.part(part).split() == split).map(FileRow::Part));
            }
        }
        let unopened = dataset.findings().take_while(|finding| finding.part.is_none());
        rows.extend((0..unopened.take(MOST_UNOPENED).count()).map(FileRow::Unopened));
        rows
    }

    fn newly_chosen_row(&mut self, scene: &Scene, rows: &[FileRow]) -> Option<usize> {
        let path = scene.browse.filter().terms.iter().find_map(Term::as_part);
        if path == self.chosen_path.as_deref() {
            return None;
        }
        self.chosen_path = path.map(PathBuf::from);
        let part = scene.dataset().parts().iter().position(|part| Some(part.path()) == path)?;
        rows.iter().position(|row| *row == FileRow::Part(PartId::from_index(part)))
    }

    fn split_row(&mut self, ui: &mut Ui, scene: &mut Scene, split: Option<Split>) {
        let parts = scene.dataset().parts().iter().filter(|part| part.split() == split);
        let count = parts.map(|part| part.sample_count()).sum();
        let name = split.map_or_else(|| t!("no split"), names::split);
        let (rect, response) = row(ui, scene, split.map(Term::split), &name, Some(count));
        let (arrow_room, name_room) = rect.split_left_right_at_x(rect.left() + INDENT);
        let colour = palette(ui).text;
        widgets::line(
            ui,
            name_room,
            Align::Min,
            names::capitalised(&name),
            theme::strong(theme::TEXT),
            colour,
        );

        let is_folded = self.folded.contains(&split);
        let arrow = ui.interact(arrow_room, response.id.with("fold"), Sense::click());
        arrow.widget_info(|| {
            WidgetInfo::selected(Role::DisclosureTriangle, true, !is_folded, t!("Fold or unfold {0}", &name))
        });
        let sign = if is_folded { "▸" } else { "▾" };
        widgets::line(ui, arrow.rect, Align::Min, sign.to_owned(), theme::text(theme::TEXT), colour);
        // No filter stands for the files without a split, so their whole row folds.
        if arrow.clicked() || (response.clicked() && split.is_none()) {
            if is_folded {
                self.folded.remove(&split);
            } else {
                self.folded.insert(split);
            }
        }
    }
}

/// The link to the reading sheet says whether any choice of the user's is in force.
fn heading(ui: &mut Ui, scene: &mut Scene) {
    let is_automatic = scene.session.request.reading == ReadingOptions::default();
    let text = if is_automatic { t!("How they are read") } else { t!("Read as you chose") };
    let (_, link) = Sides::new().show(
        ui,
        |ui| ui.label(widgets::small_heading(ui, t!("Files"))),
        |ui| ui.link(RichText::new(text).small()),
    );
    if link
        .on_hover_text(t!("Where labels, splits and writers come from, and which files were passed over"))
        .clicked()
    {
        scene.act(Command::Reading);
    }
}

fn part_row(ui: &mut Ui, scene: &mut Scene, id: PartId, indent: f32) {
    let part = scene.dataset().part(id);
    let name = names::file(part.path());
    let count = part.sample_count().max(part.other_record_count());
    let (mut rect, response) = row(ui, scene, Some(Term::part(part.path())), &name, Some(count));
    let errors = scene.session.report().errors_in(id).take(MOST_COUNTED_ERRORS).count();
    rect.min.x += indent;
    if errors > 0 {
        rect.max.x -= BADGE_ROOM;
    }
    let text = widgets::line(ui, rect, Align::Min, name, theme::text(theme::TEXT), palette(ui).text);
    if errors > 0 {
        widgets::error_badge(ui, text.right_center() + vec2(5.0, 0.0), errors);
    }
    response.on_hover_text(t!("{0} ({1})", part.path(), part.format()));
}

fn unopened_row(ui: &mut Ui, scene: &mut Scene, finding: &Finding) {
    let name = names::file(&finding.path);
    let (rect, response) = row(ui, scene, None, &name, None);
    widgets::line(ui, rect, Align::Min, name, theme::text(theme::TEXT), palette(ui).damage);
    if response.on_hover_text(say(&finding.message)).clicked() {
        scene.act(DataAction::Show(ViewId::HEALTH));
    }
}

/// A row with its count, which filters by `term` when clicked. Returns the room for its name.
fn row(
    ui: &mut Ui,
    scene: &mut Scene,
    term: Option<Term>,
    name: &str,
    count: Option<usize>,
) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let is_chosen = term.as_ref().is_some_and(|term| scene.browse.filter().terms.contains(term));
    response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_chosen, name));
    if is_chosen {
        ui.painter().rect_filled(rect, 5, palette(ui).accent_tint);
    } else if response.hovered() {
        ui.painter().rect_filled(rect, 5, palette(ui).hover);
    }
    if response.clicked()
        && let Some(term) = term
    {
        if is_chosen {
            scene.act(DataAction::RemoveTerms(vec![term]));
        } else if Pick::of_click(ui) == Pick::Only {
            scene.act(DataAction::SetOrigin(term));
        } else {
            scene.act(DataAction::AddTerms(vec![term]));
        }
    }
    let rect = rect.shrink2(vec2(5.0, 0.0));
    let count = count.map(|count| grouped(count as u64)).unwrap_or_default();
    let count_rect = widgets::line(ui, rect, Align::Max, count, theme::text(theme::TEXT), palette(ui).weak);
    (rect.with_max_x(count_rect.left() - theme::GAP), response)
}
