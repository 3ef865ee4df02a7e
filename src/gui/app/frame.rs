//! One frame: take in what has finished, read the keys, draw, and apply the actions.

use egui::{Context, Ui, ViewportCommand};

use super::contents::App;
use super::leaving::Destination;
use crate::gui::action::{Action, DataAction};
use crate::gui::command::Command;
use crate::gui::dialogs::{PromptEvent, SheetAnswer};
use crate::gui::keys::{self, KeyPress};
use crate::gui::panels::{TopBar, drop_hint};
use crate::gui::tab::Tab;
use crate::gui::workspace::{Workspace, tabs_without_data};
use crate::gui::{task, theme, thumbnails};

impl App {
    /// Takes in what has finished in the background. Must run also while the window is hidden.
    pub fn poll(&mut self, ctx: &Context) {
        self.settings.language.apply();
        for result in self.file_tasks.poll() {
            match result {
                Ok(event) => self.use_file_event(ctx, event),
                Err(error) => self.show_failure(&error),
            }
        }
        self.poll_workspace(ctx);
        if let Some(export) = &mut self.export {
            export.poll(&mut self.settings.export);
        }
        for error in task::take_failures(ctx) {
            self.show_failure(&error);
        }
        if let Err(error) = self.readings_file.poll(ctx) {
            self.show_failure(&error);
        }
        self.watch_for_closing(ctx);
        self.limit_zoom(ctx);
        self.remember_window(ctx);
        self.update_title(ctx);
        if let Err(error) = self.settings_file.save_if_changed(ctx, &self.settings) {
            self.show_failure(&error);
        }
    }

    /// Draws one frame, and applies what the user did in it.
    pub fn draw(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let mut actions = Vec::new();
        if !self.has_dialog() {
            self.run_shortcuts(&ctx);
            actions.extend(open_dropped_files(&ctx));
        }

        let tabs = self.tabs();
        let allowed: Vec<Command> =
            Command::ALL.iter().copied().filter(|&command| self.allows(command)).collect();
        let top_bar = TopBar { settings: &self.settings, allowed: &allowed, tabs: &tabs };
        if let Some(workspace) = &mut self.workspace {
            let status =
                workspace.draw(ui, &top_bar, self.confirmation.as_deref(), &mut self.export, &mut actions);
            status.trace(self.status);
            self.status = status;
        } else {
            top_bar.without_data(ui, &mut actions);
            self.welcome.ui(ui, &self.settings, &mut actions);
        }
        self.show_reading_sheet(ui, &mut actions);
        drop_hint(ui);

        for action in actions {
            self.confirmation = None;
            self.apply(&ctx, action);
            ctx.request_repaint();
        }
        self.show_sheet(ui, &tabs);
        self.show_prompt(ui);
    }

    fn tabs(&self) -> Vec<Tab> {
        self.workspace.as_ref().map_or_else(tabs_without_data, Workspace::tabs)
    }

    fn poll_workspace(&mut self, ctx: &Context) {
        let Some(workspace) = &mut self.workspace else { return };
        let was_empty = workspace.session.is_empty();
        let was_indexing = workspace.session.is_indexing();
        workspace.poll(ctx, &self.settings);
        let session = &workspace.session;
        if was_empty && !session.is_empty() && !session.request.is_demo() {
            self.settings.add_recent(&session.request.paths);
        }
        if was_indexing && !session.is_indexing() {
            self.ask_about_reading_if_needed();
        }
    }

    fn run_shortcuts(&mut self, ctx: &Context) {
        if egui::Popup::is_any_open(ctx) {
            return;
        }
        for press in keys::take_presses(ctx, &self.tabs()) {
            self.confirmation = None;
            match press {
                KeyPress::Run(command, pick) => self.run(ctx, command, pick),
                KeyPress::Show(view) => self.apply(ctx, DataAction::Show(view).into()),
            }
            ctx.request_repaint();
        }
    }

    fn show_sheet(&mut self, ui: &Ui, tabs: &[Tab]) {
        let Some(sheet) = &self.sheet else { return };
        let Some(answer) = sheet.ui(ui, tabs) else { return };
        self.sheet = None;
        match (answer, &mut self.leaving) {
            (SheetAnswer::Leave, Some(leaving)) => leaving.is_confirmed = true,
            _ => self.leaving = None,
        }
        ui.ctx().request_repaint();
    }

    fn show_prompt(&mut self, ui: &Ui) {
        let Some(mut prompt) = self.prompt.take() else { return };
        let dataset = self.workspace.as_ref().map(|workspace| workspace.session.dataset());
        match prompt.ui(ui, dataset) {
            None => self.prompt = Some(prompt),
            Some(PromptEvent::Cancelled) => {}
            Some(PromptEvent::Answered(answer)) => {
                if let Err(complaint) = self.use_answer(ui.ctx(), answer) {
                    prompt.complain(complaint);
                    self.prompt = Some(prompt);
                }
                ui.ctx().request_repaint();
            }
        }
    }

    fn watch_for_closing(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) {
            self.leave(ctx, Destination::Quit);
            if self.leaving.is_some() {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        self.continue_leaving(ctx);
    }

    /// Scaling up stops where the views would not fit.
    fn limit_zoom(&self, ctx: &Context) {
        let unscaled_size = ctx.content_rect().size() * ctx.zoom_factor();
        let most_zoom = (unscaled_size / theme::LEAST_ROOM).min_elem().max(1.0);
        if ctx.zoom_factor() > most_zoom + 0.01 && ctx.cumulative_frame_nr() > 0 {
            ctx.set_zoom_factor(most_zoom);
        }
    }

    fn remember_window(&mut self, ctx: &Context) {
        let window = ctx.input(|input| input.viewport().clone());
        self.settings.zoom = ctx.zoom_factor();
        self.settings.maximized = window.maximized == Some(true);
        if !self.settings.maximized && window.minimized != Some(true) {
            let size = window.inner_rect.unwrap_or(ctx.content_rect()).size();
            self.settings.window_size = (size * ctx.zoom_factor()).round().into();
        }
    }

    fn update_title(&mut self, ctx: &Context) {
        let title = match &self.workspace {
            Some(workspace) => format!("{} – Glyphscope", workspace.session.title()),
            None => "Glyphscope".to_owned(),
        };
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

fn open_dropped_files(ctx: &Context) -> Option<Action> {
    let paths: Vec<_> =
        ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
    if paths.is_empty() { None } else { Some(Action::Open(paths)) }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        self.poll(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.draw(ui);
    }

    /// egui lets its glyph atlas grow to the largest texture, which at 8,192 a side takes 270 MB.
    fn raw_input_hook(&mut self, _ctx: &Context, input: &mut egui::RawInput) {
        input.max_texture_side = Some(thumbnails::LONGEST_TEXTURE);
    }

    fn on_exit(&mut self) {
        self.workspace = None;
        self.readings_file.finish();
        self.settings_file.finish(&self.settings);
    }
}
