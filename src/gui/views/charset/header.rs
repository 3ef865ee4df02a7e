//! The two lines above the grid of classes: the menus, and then the counts.

use egui::Ui;

use super::cell::CellStyle;
use super::table::{ClassOrder, ClassQuery, ClassTable, Coverage, Reference};
use crate::gui::command::Command;
use crate::gui::language::t;
use crate::gui::scene::Scene;
use crate::gui::{theme, widgets};

/// Menus for which characters to list, in which order, and what to draw for each.
pub fn controls(ui: &mut Ui, scene: &mut Scene, query: &mut ClassQuery, style: &mut CellStyle) {
    let references = [
        (Reference::AllClasses, t!("All classes")),
        (Reference::Level1, t!("GB2312 level 1")),
        (Reference::Level2, t!("GB2312 level 2")),
        (Reference::PastedText, t!("Pasted text")),
    ];
    let orders = [
        (ClassOrder::Code, t!("code")),
        (ClassOrder::Pinyin, t!("pinyin")),
        (ClassOrder::Count, t!("count")),
    ];
    let styles = [
        (CellStyle::Printed, t!("Printed")),
        (CellStyle::Sample, t!("A sample")),
        (CellStyle::Mean, t!("Mean image")),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.set_min_height(theme::CONTROL_HEIGHT);
        widgets::dropdown(ui, &mut query.reference, &references);
        widgets::prefixed_dropdown(ui, &t!("Sort: "), &mut query.order, &orders);
        widgets::dropdown(ui, style, &styles);
        let copy = ui.add(widgets::button(t!("Copy the list")));
        if copy.on_hover_text(t!("The chosen classes, or else all that are shown")).clicked() {
            scene.act(Command::Copy);
        }
    });
    if query.reference == Reference::PastedText {
        let (name, hint) = (t!("Text to cover"), t!("Paste or type any text"));
        widgets::text_box(ui, &mut query.pasted_text, &name, &hint, f32::INFINITY);
    }
}

/// The number of classes. If they are compared with a reference, how much of it they cover, and a
/// tick box that lists only what is missing.
pub fn counts_and_missing_box(ui: &mut Ui, table: &ClassTable, query: &mut ClassQuery) {
    ui.horizontal_wrapped(|ui| {
        if let Some(Coverage { wanted, missing, beyond_reference }) = table.coverage {
            ui.label(widgets::strong(t!("{0} of {1}", wanted - missing, wanted)));
            ui.weak(t!("{0} missing · {1 other|others}", missing, beyond_reference));
            ui.checkbox(&mut query.only_missing, t!("Only the missing"));
        } else {
            ui.label(widgets::strong(t!("{0 class|classes}", table.cells.len())));
            ui.weak(t!("A click filters, and a double click shows the samples. Rare ones are tinted."));
        }
    });
}
