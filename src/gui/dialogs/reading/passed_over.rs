//! The table of the files that give neither samples nor labels.

use std::path::Path;

use egui::{Align, Label, Layout, Ui};
use egui_extras::{Column, TableBuilder};

use crate::dataset::{Dataset, PassedOver};
use crate::gui::language::{say, t};
use crate::gui::theme::ROW_HEIGHT;
use crate::gui::{names, widgets};

/// A longer table scrolls.
const SHOWN_ROWS: f32 = 5.5;

pub fn ui(ui: &mut Ui, dataset: &Dataset) {
    let files = dataset.passed_over();
    if files.is_empty() {
        return;
    }
    let count: usize = files.iter().map(|file| file.count).sum();
    widgets::section(ui, t!("{0 file was|files were} passed over", count));
    ui.spacing_mut().item_spacing.y = 0.0;
    let path_width = ui.available_width() * 0.38;
    let table = TableBuilder::new(ui)
        .id_salt("passed over")
        .striped(true)
        .cell_layout(Layout::left_to_right(Align::Center))
        .min_scrolled_height(SHOWN_ROWS * ROW_HEIGHT)
        .max_scroll_height(SHOWN_ROWS * ROW_HEIGHT)
        .column(Column::exact(path_width).clip(true))
        .column(Column::remainder().clip(true));
    table.body(|body| {
        body.rows(ROW_HEIGHT, files.len(), |mut row| {
            let file = &files[row.index()];
            row.col(|ui| _ = ui.add(Label::new(name(dataset, file)).truncate()));
            row.col(|ui| _ = ui.add(Label::new(egui::RichText::new(say(&file.reason)).weak()).truncate()));
        });
    });
}

fn name(dataset: &Dataset, file: &PassedOver) -> String {
    let path = short_path(dataset, &file.path);
    if file.count == 1 { path } else { t!("{0 file|files} in {1}", file.count, path) }
}

/// A path without the opened folder or zip that it lies in.
pub fn short_path(dataset: &Dataset, path: &Path) -> String {
    let below_source = dataset.sources().iter().find_map(|source| path.strip_prefix(source).ok());
    match below_source {
        Some(below) if below != Path::new("") => t!("{0}", below),
        _ => names::file(path),
    }
}
