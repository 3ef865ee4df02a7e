//! The menus, the tabs, the filter box and Export.

use egui::{Align, Frame, Layout, Margin, Panel, Role, Sense, Ui, WidgetInfo, vec2};

use super::search::Search;
use super::welcome;
use crate::gui::action::{Action, Setting, Tab};
use crate::gui::command::{Command, Group};
use crate::gui::language::{Language, t};
use crate::gui::scene::Scene;
use crate::gui::settings::{Appearance, Settings};
use crate::gui::theme::{self, palette};
use crate::gui::widgets;

const TABS: [(Tab, Command); 4] = [
    (Tab::Samples, Command::ShowSamples),
    (Tab::Charset, Command::ShowCharset),
    (Tab::Health, Command::ShowHealth),
    (Tab::Review, Command::ShowReview),
];

pub struct Bar<'a> {
    pub settings: &'a Settings,
    /// The commands that can be run now.
    pub allowed: &'a [Command],
}

impl Bar<'_> {
    pub fn without_data(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        panel(ui, |ui| {
            self.open_menu(ui, actions);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.main_menu(ui, actions));
        });
    }

    pub fn with_data(&self, ui: &mut Ui, current: Tab, search: &mut Search, scene: &mut Scene) {
        panel(ui, |ui| {
            self.open_menu(ui, scene.actions);
            for (which, command) in TABS {
                let errors = if which == Tab::Health { scene.session.error_count() } else { 0 };
                if tab(ui, command, which == current, errors) {
                    scene.act(command);
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let export = ui.add_enabled(
                    self.allowed.contains(&Command::Export),
                    widgets::primary(ui, Command::Export.name()),
                );
                if export.on_hover_text(Command::Export.tooltip(ui.ctx())).clicked() {
                    scene.act(Command::Export);
                }
                self.main_menu(ui, scene.actions);
                ui.add_space(theme::GAP);
                search.ui(ui, scene);
            });
        });
    }

    fn items(&self, ui: &mut Ui, commands: impl Iterator<Item = Command>, actions: &mut Vec<Action>) {
        commands.for_each(|command| {
            widgets::command_item(
                ui,
                command,
                self.allowed.contains(&command),
                self.settings.is_on(command),
                actions,
            )
        });
    }

    fn open_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        widgets::menu(ui, Group::Open.name(), |ui| {
            let opens = |command: &Command| {
                matches!(
                    command,
                    Command::OpenFiles | Command::OpenFolder | Command::OpenTyped | Command::OpenDemo
                )
            };
            self.items(ui, Group::Open.commands().filter(opens), actions);
            if !self.settings.recent.is_empty() {
                submenu(ui, t!("Recent"), |ui| welcome::recent_items(ui, self.settings, actions));
            }
            ui.separator();
            self.items(ui, Group::Open.commands().filter(|command| !opens(command)), actions);
        });
    }

    fn main_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        widgets::menu(ui, t!("Menu"), |ui| {
            for group in [Group::Select, Group::Mark, Group::Go, Group::View] {
                submenu(ui, group.name(), |ui| self.items(ui, group.commands(), actions));
            }
            ui.separator();
            submenu(ui, t!("Appearance"), |ui| {
                let options = [
                    (Appearance::System, t!("As the system")),
                    (Appearance::Light, t!("Light")),
                    (Appearance::Dark, t!("Dark")),
                ];
                actions.extend(
                    widgets::choices(ui, &self.settings.appearance, options)
                        .map(|choice| Setting::Appearance(choice).into()),
                );
            });
            // Each in its own language, for someone who cannot read the current one.
            submenu(ui, "Language / 语言".to_owned(), |ui| {
                let options = [
                    (Language::System, t!("As the system")),
                    (Language::English, "English".into()),
                    (Language::Chinese, "简体中文".into()),
                ];
                actions.extend(
                    widgets::choices(ui, &self.settings.language, options)
                        .map(|choice| Setting::Language(choice).into()),
                );
            });
            ui.separator();
            self.items(ui, Group::Help.commands(), actions);
        });
    }
}

fn submenu(ui: &mut Ui, name: String, content: impl FnOnce(&mut Ui)) {
    ui.menu_button(name, |ui| widgets::menu_body(ui, content));
}

fn panel(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(palette(ui).chrome).inner_margin(Margin::symmetric(theme::MARGIN, 0));
    Panel::top("top")
        .resizable(false)
        .exact_size(theme::TOP_BAR_HEIGHT)
        .frame(frame)
        .show(ui, |ui| ui.horizontal_centered(content));
}

fn tab(ui: &mut Ui, command: Command, is_current: bool, errors: usize) -> bool {
    const PADDING: f32 = 9.0;
    let name = command.name();
    // Sized for the bold text, so that the tabs do not shift when one is chosen.
    let text_width = ui
        .painter()
        .layout_no_wrap(name.clone(), theme::strong(theme::TEXT), egui::Color32::PLACEHOLDER)
        .size()
        .x;
    let badge_width = if errors == 0 { 0.0 } else { 15.0 + 6.5 * errors.min(1000).to_string().len() as f32 };
    let (rect, response) = ui.allocate_exact_size(
        vec2(text_width + badge_width + 2.0 * PADDING, ui.available_height()),
        Sense::click(),
    );
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_current, &name));
    let font = if is_current { theme::strong(theme::TEXT) } else { theme::text(theme::TEXT) };
    let colour = if is_current || response.hovered() { palette(ui).text } else { palette(ui).weak };
    let text =
        widgets::line(ui, rect.with_max_x(rect.right() - badge_width), Align::Center, name, font, colour);
    if errors > 0 {
        widgets::error_badge(ui, text.right_center() + vec2(4.0, 0.0), errors);
    }
    if is_current {
        ui.painter().hline(rect.x_range(), rect.bottom() - 1.5, (2.0, palette(ui).accent));
    }
    if response.has_focus() {
        ui.painter().rect_stroke(
            rect.shrink2(vec2(0.0, 9.0)),
            theme::RADIUS,
            (1.0, palette(ui).accent),
            egui::StrokeKind::Inside,
        );
    }
    response.on_hover_text(command.tooltip(ui.ctx())).clicked()
}
