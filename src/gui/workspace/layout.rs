//! Draws a workspace: the bars, the files, the view in front and its details.

use std::ops::RangeInclusive;

use egui::{CentralPanel, Frame, Margin, Panel, ScrollArea, Ui};

use super::contents::Workspace;
use crate::gui::action::Action;
use crate::gui::dialogs::ExportDialog;
use crate::gui::panels::{FileList, TopBar, notices, opening, status_bar};
use crate::gui::scene::Scene;
use crate::gui::status::Status;
use crate::gui::theme::{self, palette};
use crate::gui::view::View;
use crate::model::SampleSet;

impl Workspace {
    /// `confirmation` goes in the status bar. `export` is drawn on top, and set to `None` when it closes.
    pub fn draw(
        &mut self,
        ui: &mut Ui,
        top_bar: &TopBar,
        confirmation: Option<&str>,
        export: &mut Option<ExportDialog>,
        actions: &mut Vec<Action>,
    ) -> Status {
        self.begin_frame(ui);
        let selected_count = self.shown_selection().map_or(0, SampleSet::len);
        if let Some(export) = export {
            export.set_selection(self.shown_selection().unwrap_or(self.browse.selection()));
        }
        let scene = &mut Scene {
            session: &self.session,
            browse: &self.browse,
            settings: top_bar.settings,
            thumbnails: &mut self.thumbnails,
            captions: &mut self.captions,
            actions,
        };
        top_bar.with_data(ui, &mut self.filter_box, scene);
        status_bar::ui(ui, scene, selected_count, confirmation);
        if self.session.is_empty() {
            let canvas = Frame::new().fill(palette(ui).canvas).inner_margin(theme::MARGIN);
            CentralPanel::default().frame(canvas).show(ui, |ui| opening::ui(ui, scene));
        } else {
            three_panels(ui, scene, &mut self.file_list, self.views.front_mut());
        }
        if let Some(dialog) = export {
            dialog.ui(ui, scene);
            if dialog.is_closed() {
                *export = None;
            }
        }
        let status = self.status();
        self.captions.end_frame(ui);
        self.thumbnails.end_frame(ui.ctx(), self.session.dataset());
        status
    }

    fn status(&self) -> Status {
        Status {
            indexed: !self.session.is_indexing(),
            filtered: self.browse.is_settled(),
            thumbnails: self.thumbnails.has_drawn_any(),
            filled: self.thumbnails.has_drawn_all(),
        }
    }

    fn begin_frame(&mut self, ui: &Ui) {
        for lost in self.thumbnails.begin_frame(ui.ctx()) {
            if !self.lost_files.contains(&lost) {
                self.lost_files.push(lost.clone());
                self.session.notices.push(lost);
            }
        }
        self.captions.begin_frame(ui);
    }
}

fn three_panels(ui: &mut Ui, scene: &mut Scene, file_list: &mut FileList, view: &mut dyn View) {
    let files_width = share_of_width(ui, 0.165, theme::FILES_WIDTH);
    let details_width = share_of_width(ui, 0.205, theme::DETAILS_WIDTH);
    let chrome = Frame::new().fill(palette(ui).chrome).inner_margin(theme::MARGIN);
    Panel::left("files").resizable(false).exact_size(files_width).frame(chrome).show(ui, |ui| {
        file_list.ui(ui, scene);
    });
    Panel::right("details").resizable(false).exact_size(details_width).frame(chrome).show(ui, |ui| {
        ScrollArea::vertical().id_salt(view.id()).auto_shrink(false).show(ui, |ui| view.details(ui, scene));
    });
    let margin = Margin { left: 14, right: 14, top: 10, bottom: 0 };
    CentralPanel::default().frame(Frame::new().fill(palette(ui).canvas).inner_margin(margin)).show(
        ui,
        |ui| {
            notices::ui(ui, scene);
            view.ui(ui, scene);
        },
    );
}

fn share_of_width(ui: &Ui, share: f32, limits: RangeInclusive<f32>) -> f32 {
    (ui.available_width() * share).clamp(*limits.start(), *limits.end()).round()
}
