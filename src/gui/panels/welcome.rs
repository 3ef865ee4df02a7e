//! The window with nothing open.

use std::path::{Path, PathBuf};

use egui::{
    Align2, Button, CentralPanel, Frame, Id, LayerId, Order, Rect, RichText, Sense, StrokeKind, Ui,
    UiBuilder, vec2,
};

use crate::gui::action::Action;
use crate::gui::command::Command;
use crate::gui::language::t;
use crate::gui::settings::Settings;
use crate::gui::theme::{self, palette};
use crate::gui::{names, widgets};
use crate::system::platform::typed_path;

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
            let above = ((room.height() - height) * 0.35).max(12.0);
            let card =
                Rect::from_min_size(room.center_top() + vec2(-WIDTH / 2.0, above), vec2(WIDTH, height));
            ui.scope_builder(UiBuilder::new().max_rect(card), |ui| self.card(ui, settings, actions));
        });
    }

    fn card(&mut self, ui: &mut Ui, settings: &Settings, actions: &mut Vec<Action>) {
        ui.horizontal(masthead);
        ui.add_space(18.0);
        ui.horizontal(|ui| open_buttons(ui, actions));
        ui.add_space(theme::GAP);
        let hint = t!("Or type a path or URL, and press Enter");
        let text_box = widgets::text_box(ui, &mut self.typed, &t!("Path or URL"), &hint, f32::INFINITY);
        if widgets::entered(ui, &text_box) && !self.typed.trim().is_empty() {
            actions.push(Action::Open(vec![typed_path(&self.typed)]));
        }
        ui.add_space(theme::GAP);
        ui.weak(t!("You can also drop files or folders here. Glyphscope reads CASIA GNT, DGRL and POT, MNIST-style IDX, SINGA binfile, TFRecord, CIFAR-10, NumPy and image folders, zipped or not. It never writes to them."));
        if !settings.recent.is_empty() {
            ui.add_space(theme::GAP);
            widgets::section(ui, t!("Recent"));
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().button_padding = vec2(0.0, 3.0);
            recent_items(ui, settings, actions);
        }
    }
}

fn masthead(ui: &mut Ui) {
    let (logo, _) = ui.allocate_exact_size(vec2(56.0, 56.0), Sense::hover());
    ui.painter().rect_filled(logo, 12, palette(ui).accent);
    let centre = logo.center() - vec2(0.0, 1.0);
    ui.painter().text(centre, Align2::CENTER_CENTER, "永", theme::printed(38.0), palette(ui).on_accent);
    ui.add_space(theme::GAP);
    ui.vertical(|ui| {
        ui.label(RichText::new("Glyphscope").font(theme::strong(26.0)));
        ui.weak(t!("Look at handwriting datasets in place, check them, and export them."));
    });
}

fn open_buttons(ui: &mut Ui, actions: &mut Vec<Action>) {
    for command in [Command::OpenFiles, Command::OpenFolder, Command::OpenDemo] {
        let button = match command {
            Command::OpenFiles => widgets::primary(ui, command.name()),
            _ => widgets::button(command.name()),
        };
        if ui.add(button).on_hover_text(command.tooltip(ui.ctx())).clicked() {
            actions.push(command.into());
        }
    }
}

pub fn recent_items(ui: &mut Ui, settings: &Settings, actions: &mut Vec<Action>) {
    for paths in &settings.recent {
        let Some(first) = paths.first().map(Path::new) else { continue };
        let name = names::files(first, paths.len());
        let title = RichText::new(&name).color(palette(ui).accent_text);
        let folder = RichText::new(t!("{0}", first.parent().unwrap_or(first))).weak();
        let button = Button::new((title, folder)).frame_when_inactive(false).gap(10.0).truncate();
        if ui.add(button).accessible_name(name).clicked() {
            actions.push(Action::Open(paths.iter().map(PathBuf::from).collect()));
        }
    }
}

/// Tints the window while files are held over it.
pub fn drop_hint(ui: &Ui) {
    if ui.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop")));
    let (window, colours) = (ui.ctx().content_rect(), palette(ui));
    let tint = colours.accent_tint.gamma_multiply(0.9);
    painter.rect(window.shrink(8.0), 10, tint, (2.0, colours.accent), StrokeKind::Inside);
    let font = theme::strong(theme::TITLE_TEXT);
    painter.text(window.center(), Align2::CENTER_CENTER, t!("Drop to open"), font, colours.accent_text);
}
