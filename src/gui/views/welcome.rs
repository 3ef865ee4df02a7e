//! The window with nothing open.

use std::path::{Path, PathBuf};

use egui::{Align2, CentralPanel, Frame, RichText, Ui, vec2};

use super::names;
use crate::gui::action::Action;
use crate::gui::command::Command;
use crate::gui::language::t;
use crate::gui::settings::Settings;
use crate::gui::theme::{self, palette};
use crate::gui::widgets;
use crate::platform::typed_path;

const WIDTH: f32 = 520.0;

#[derive(Default)]
pub struct Welcome {
    typed: String,
}

impl Welcome {
    pub fn ui(&mut self, ui: &mut Ui, settings: &Settings, actions: &mut Vec<Action>) {
        CentralPanel::default().frame(Frame::new().fill(palette(ui).canvas)).show(ui, |ui| {
            let room = ui.max_rect();
            let height = 300.0 + settings.recent.len() as f32 * 26.0;
            let card = egui::Rect::from_min_size(
                room.center_top() + vec2(-WIDTH / 2.0, ((room.height() - height) * 0.35).max(12.0)),
                vec2(WIDTH, height),
            );
            ui.scope_builder(egui::UiBuilder::new().max_rect(card), |ui| self.card(ui, settings, actions));
        });
    }

    fn card(&mut self, ui: &mut Ui, settings: &Settings, actions: &mut Vec<Action>) {
        ui.horizontal(|ui| {
            let (logo, _) = ui.allocate_exact_size(vec2(56.0, 56.0), egui::Sense::hover());
            ui.painter().rect_filled(logo, 12, palette(ui).accent);
            ui.painter().text(
                logo.center() - vec2(0.0, 1.0),
                Align2::CENTER_CENTER,
                "永",
                theme::printed(38.0),
                palette(ui).on_accent,
            );
            ui.add_space(theme::GAP);
            ui.vertical(|ui| {
                ui.label(RichText::new("Glyphscope").font(theme::strong(26.0)));
                ui.weak(t!("Look at handwriting datasets in place, check them, and export them."));
            });
        });
        ui.add_space(18.0);
        ui.horizontal(|ui| {
            if ui
                .add(widgets::primary(ui, Command::OpenFiles.name()))
                .on_hover_text(Command::OpenFiles.tooltip(ui.ctx()))
                .clicked()
            {
                actions.push(Command::OpenFiles.into());
            }
            for command in [Command::OpenFolder, Command::OpenDemo] {
                if ui.add(widgets::button(command.name())).on_hover_text(command.tooltip(ui.ctx())).clicked()
                {
                    actions.push(command.into());
                }
            }
        });
        ui.add_space(theme::GAP);
        let text_box = widgets::text_box(
            ui,
            &mut self.typed,
            &t!("Path or URL"),
            &t!("Or type a path or URL, and press Enter"),
            f32::INFINITY,
        );
        if widgets::entered(ui, &text_box) && !self.typed.trim().is_empty() {
            actions.push(Action::Open(vec![typed_path(&self.typed)]));
        }
        ui.add_space(theme::GAP);
        ui.weak(t!("You can also drop files or folders here. Glyphscope reads CASIA GNT, DGRL and POT, MNIST-style IDX, SINGA binfile, TFRecord, CIFAR-10, NumPy and image folders, zipped or not. It never writes to them."));
        if !settings.recent.is_empty() {
            ui.add_space(theme::GAP);
            widgets::section(ui, t!("Recent"));
            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding) = (2.0, vec2(0.0, 3.0));
            recent_items(ui, settings, actions);
        }
    }
}

pub fn recent_items(ui: &mut Ui, settings: &Settings, actions: &mut Vec<Action>) {
    for item in &settings.recent {
        let Some(first) = item.first().map(Path::new) else { continue };
        let name = if item.len() == 1 {
            names::file(first)
        } else {
            t!("{0} and {1} more", names::file(first), item.len() - 1)
        };
        let folder = RichText::new(t!("{0}", first.parent().unwrap_or(first))).weak();
        let button = egui::Button::new((RichText::new(&name).color(palette(ui).accent_text), folder))
            .frame_when_inactive(false)
            .gap(10.0)
            .truncate();
        if ui.add(button).accessible_name(name).clicked() {
            actions.push(Action::Open(item.iter().map(PathBuf::from).collect()));
        }
    }
}

/// Tints the window while files are held over it.
pub fn drop_hint(ui: &Ui) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let (painter, window) = (
            ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("drop"))),
            ui.ctx().content_rect(),
        );
        painter.rect(
            window.shrink(8.0),
            10,
            palette(ui).accent_tint.gamma_multiply(0.9),
            (2.0, palette(ui).accent),
            egui::StrokeKind::Inside,
        );
        painter.text(
            window.center(),
            Align2::CENTER_CENTER,
            t!("Drop to open"),
            theme::strong(theme::TITLE_TEXT),
            palette(ui).accent_text,
        );
    }
}
