//! The menus, the tabs, the filter box and Export.

use egui::{
    Align, Button, Color32, Frame, Layout, Margin, Panel, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2,
};

use super::filter_box::FilterBox;
use super::welcome::recent_items;
use crate::gui::action::{Action, DataAction, Setting};
use crate::gui::command::{Command, CommandGroup};
use crate::gui::language::{Language, t};
use crate::gui::scene::Scene;
use crate::gui::settings::{Appearance, Settings};
use crate::gui::tab::Tab;
use crate::gui::theme::{self, palette};
use crate::gui::widgets;

const TAB_PADDING: f32 = 9.0;

pub struct TopBar<'a> {
    pub settings: &'a Settings,
    /// The commands that can be run now.
    pub allowed: &'a [Command],
    pub tabs: &'a [Tab],
}

impl TopBar<'_> {
    pub fn without_data(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        panel(ui, |ui| {
            self.open_menu(ui, actions);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.main_menu(ui, actions));
        });
    }

    pub fn with_data(&self, ui: &mut Ui, filter_box: &mut FilterBox, scene: &mut Scene) {
        panel(ui, |ui| {
            self.open_menu(ui, scene.actions);
            for tab in self.tabs.iter().filter(|tab| tab.applies) {
                if tab_button(ui, tab) {
                    scene.act(DataAction::Show(tab.view));
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let button = widgets::primary(ui, Command::Export.name());
                let export = ui.add_enabled(self.allowed.contains(&Command::Export), button);
                if export.on_hover_text(Command::Export.tooltip(ui.ctx())).clicked() {
                    scene.act(Command::Export);
                }
                self.main_menu(ui, scene.actions);
                ui.add_space(theme::GAP);
                filter_box.ui(ui, scene);
            });
        });
    }

    fn open_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let commands = || CommandGroup::Open.commands();
        widgets::menu(ui, CommandGroup::Open.name(), |ui| {
            self.command_items(ui, commands().filter(|command| command.opens_data()), actions);
            if !self.settings.recent.is_empty() {
                submenu(ui, t!("Recent"), |ui| recent_items(ui, self.settings, actions));
            }
            ui.separator();
            self.command_items(ui, commands().filter(|command| !command.opens_data()), actions);
        });
    }

    fn main_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        widgets::menu(ui, t!("Menu"), |ui| {
            for group in [CommandGroup::Edit, CommandGroup::Mark, CommandGroup::Go, CommandGroup::View] {
                submenu(ui, group.name(), |ui| {
                    if group == CommandGroup::Go {
                        self.view_items(ui, actions);
                    }
                    self.command_items(ui, group.commands(), actions);
                });
            }
            ui.separator();
            submenu(ui, t!("Appearance"), |ui| self.appearance_items(ui, actions));
            // Each in its own language, for someone who cannot read the current one.
            submenu(ui, "Language / 语言".to_owned(), |ui| self.language_items(ui, actions));
            ui.separator();
            self.command_items(ui, CommandGroup::Help.commands(), actions);
        });
    }

    fn command_items(&self, ui: &mut Ui, commands: impl Iterator<Item = Command>, actions: &mut Vec<Action>) {
        for command in commands {
            let is_allowed = self.allowed.contains(&command);
            widgets::command_item(ui, command, is_allowed, self.settings.is_on(command), actions);
        }
    }

    fn view_items(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        for tab in self.tabs {
            let item = Button::new(&tab.title).shortcut_text(tab.key(ui.ctx()));
            if ui.add_enabled(tab.applies, item).accessible_name(&tab.title).clicked() {
                actions.push(DataAction::Show(tab.view).into());
            }
        }
    }

    fn appearance_items(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let options = [
            (Appearance::System, t!("As the system")),
            (Appearance::Light, t!("Light")),
            (Appearance::Dark, t!("Dark")),
        ];
        if let Some(appearance) = widgets::choices(ui, &self.settings.appearance, options) {
            actions.push(Setting::Appearance(appearance).into());
        }
    }

    fn language_items(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let options = [
            (Language::System, t!("As the system")),
            (Language::English, "English".to_owned()),
            (Language::Chinese, "简体中文".to_owned()),
        ];
        if let Some(language) = widgets::choices(ui, &self.settings.language, options) {
            actions.push(Setting::Language(language).into());
        }
    }
}

fn submenu(ui: &mut Ui, name: String, content: impl FnOnce(&mut Ui)) {
    ui.menu_button(name, |ui| widgets::menu_body(ui, content));
}

fn panel(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(palette(ui).chrome).inner_margin(Margin::symmetric(theme::MARGIN, 0));
    let panel = Panel::top("top").resizable(false).exact_size(theme::TOP_BAR_HEIGHT).frame(frame);
    panel.show(ui, |ui| ui.horizontal_centered(content));
}

/// Returns whether it was clicked.
fn tab_button(ui: &mut Ui, tab: &Tab) -> bool {
    let (colours, bold) = (palette(ui), theme::strong(theme::TEXT));
    // Sized for the bold text, so that the tabs do not shift when one is chosen.
    let text_width =
        ui.painter().layout_no_wrap(tab.title.clone(), bold.clone(), Color32::PLACEHOLDER).size().x;
    let badge_width = badge_width(tab.badge);
    let size = vec2(text_width + badge_width + 2.0 * TAB_PADDING, ui.available_height());
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, tab.is_in_front, &tab.title));

    let font = if tab.is_in_front { bold } else { theme::text(theme::TEXT) };
    let colour = if tab.is_in_front || response.hovered() { colours.text } else { colours.weak };
    let text_room = rect.with_max_x(rect.right() - badge_width);
    let text = widgets::line(ui, text_room, Align::Center, tab.title.clone(), font, colour);
    if tab.badge > 0 {
        widgets::error_badge(ui, text.right_center() + vec2(4.0, 0.0), tab.badge);
    }
    if tab.is_in_front {
        ui.painter().hline(rect.x_range(), rect.bottom() - 1.5, (2.0, colours.accent));
    }
    if response.has_focus() {
        let ring = rect.shrink2(vec2(0.0, 9.0));
        ui.painter().rect_stroke(ring, theme::RADIUS, (1.0, colours.accent), StrokeKind::Inside);
    }
    response.on_hover_text(tab.tooltip(ui.ctx())).clicked()
}

/// A badge has at most the four characters of `999+`.
fn badge_width(count: usize) -> f32 {
    if count == 0 { 0.0 } else { 15.0 + 6.5 * count.to_string().len().min(4) as f32 }
}
