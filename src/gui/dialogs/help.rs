//! The shortcut sheet and About.

use egui::{Context, Label, RichText, ScrollArea, TextStyle, Ui, vec2};
use egui_extras::{Column, TableBuilder};

use crate::gui::command::CommandGroup;
use crate::gui::language::t;
use crate::gui::tab::Tab;
use crate::gui::{theme, widgets};

const THIRD_PARTY_NOTICES: &str = concat!(
    include_str!("../../../assets/third-party.txt"),
    "\n",
    include_str!("../../../assets/fonts/OFL.txt")
);

const GROUPS_BY_COLUMN: [&[CommandGroup]; 3] = [
    &[CommandGroup::Open, CommandGroup::Edit, CommandGroup::Help],
    &[CommandGroup::Go, CommandGroup::View],
    &[CommandGroup::Mark, CommandGroup::Move],
];

pub fn shortcuts(ui: &mut Ui, tabs: &[Tab]) {
    ui.spacing_mut().item_spacing = vec2(12.0, 2.0);
    ui.columns_const(|columns: &mut [Ui; 3]| {
        for (ui, groups) in columns.iter_mut().zip(GROUPS_BY_COLUMN) {
            ui.spacing_mut().item_spacing.x = theme::GAP;
            for &group in groups {
                group_table(ui, group, tabs);
            }
        }
    });
    ui.add_space(theme::SECTION_GAP);
    ui.weak(t!("Shift and Ctrl extend a selection. Ctrl and the wheel zoom the grid or an image. Ctrl with + or − scales the whole window."));
}

fn group_table(ui: &mut Ui, group: CommandGroup, tabs: &[Tab]) {
    widgets::section(ui, group.name());
    let rows = names_and_keys(ui.ctx(), group, tabs);
    let keys_width = if group == CommandGroup::Mark { 116.0 } else { 88.0 };
    let table = TableBuilder::new(ui)
        .id_salt(group as u8)
        .vscroll(false)
        .striped(false)
        .column(Column::remainder().clip(true))
        .column(Column::exact(keys_width).clip(true));
    table.body(|mut body| {
        for (name, keys) in rows {
            body.row(17.0, |mut row| {
                row.col(|ui| {
                    ui.label(name);
                });
                row.col(|ui| {
                    ui.label(RichText::new(keys).small().weak());
                });
            });
        }
    });
}

fn names_and_keys(ctx: &Context, group: CommandGroup, tabs: &[Tab]) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    if group == CommandGroup::Go {
        rows.extend(tabs.iter().map(|tab| (tab.title.clone(), tab.key(ctx))));
    }
    rows.extend(group.commands().map(|command| (command.short_name(), command.keys(ctx).join(", "))));
    rows.retain(|(_, keys)| !keys.is_empty());
    rows
}

pub fn about(ui: &mut Ui) {
    ui.label(t!("A browser for handwriting datasets. Free software under the MIT or Apache 2.0 licence."));
    widgets::section(ui, t!("Third-party notices"));
    ui.spacing_mut().item_spacing.y = 0.0;
    let lines: Vec<&str> = THIRD_PARTY_NOTICES.lines().collect();
    let line_height = ui.text_style_height(&TextStyle::Monospace);
    ScrollArea::both().max_height(320.0).auto_shrink(false).show_rows(
        ui,
        line_height,
        lines.len(),
        |ui, visible| {
            for &line in &lines[visible] {
                ui.add(Label::new(RichText::new(line).monospace()).extend());
            }
        },
    );
}
