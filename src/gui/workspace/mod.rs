//! One open dataset with its views: everything that goes when it is closed.

mod apply;
mod browse;
mod marking;
mod rows;
mod session;

use egui::{CentralPanel, Context, Frame, Margin, Panel, Ui};

pub use browse::Browse;
pub use session::{Request, Session};

use super::action::{Action, Tab, Work};
use super::language::{say, t};
use super::scene::Scene;
use super::settings::Settings;
use super::theme::{self, palette};
use super::thumbnails::Thumbnails;
use super::views::{self, Views};
use super::widgets::{self, captions::Captions};
use crate::platform::Folders;

/// More notices than this wait their turn.
const SHOWN_NOTICES: usize = 3;

pub struct Workspace {
    pub session: Session,
    pub browse: Browse,
    pub tab: Tab,
    pub views: Views,
    pub thumbnails: Thumbnails,
    captions: Captions,
    /// The files that have been reported as gone, so that a dismissed notice stays away.
    lost_files: Vec<crate::Message>,
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.session.marking.finish(&self.session.stored);
    }
}

impl Workspace {
    pub fn open(ctx: &Context, request: Request, folders: &Folders) -> Self {
        Self {
            session: Session::open(ctx, request, folders),
            browse: Browse::default(),
            tab: Tab::default(),
            views: Views::default(),
            thumbnails: Thumbnails::new(ctx),
            captions: Captions::default(),
            lost_files: Vec::new(),
        }
    }

    pub fn poll(&mut self, ctx: &Context, settings: &Settings) {
        if self.session.poll(ctx) && !self.session.marks().is_empty() {
            self.browse.filter_again();
            self.thumbnails.forget_means();
        }
        self.browse.poll(ctx, &self.session, settings.sort, &mut self.views.samples.grid);
    }

    /// Calls `draw` with this frame's scene.
    pub fn frame(
        &mut self,
        ui: &mut Ui,
        settings: &Settings,
        actions: &mut Vec<Action>,
        draw: impl FnOnce(&mut Ui, &mut Views, &mut Scene),
    ) {
        for lost in self.thumbnails.begin_frame(ui.ctx()) {
            if !self.lost_files.contains(&lost) {
                self.lost_files.push(lost.clone());
                self.session.notices.push(lost);
            }
        }
        self.captions.begin_frame(ui);
        let (session, browse, thumbnails, captions) =
            (&self.session, &self.browse, &mut self.thumbnails, &mut self.captions);
        draw(ui, &mut self.views, &mut Scene { session, browse, settings, thumbnails, captions, actions });
        self.captions.end_frame(ui);
        self.thumbnails.end_frame(ui.ctx(), &self.session.dataset);
    }
}

/// The files, the chosen view, and its details.
pub fn panels(ui: &mut Ui, tab: Tab, views: &mut Views, scene: &mut Scene) {
    if scene.dataset().len() == 0 {
        CentralPanel::default()
            .frame(Frame::new().fill(palette(ui).canvas).inner_margin(theme::MARGIN))
            .show(ui, |ui| views::opening::ui(ui, scene));
        return;
    }
    let width = |share: f32, range: std::ops::RangeInclusive<f32>| {
        (ui.available_width() * share).clamp(*range.start(), *range.end()).round()
    };
    let (files_width, details_width) = (width(0.165, theme::FILES_WIDTH), width(0.205, theme::DETAILS_WIDTH));
    let chrome = Frame::new().fill(palette(ui).chrome).inner_margin(theme::MARGIN);
    Panel::left("files")
        .resizable(false)
        .exact_size(files_width)
        .frame(chrome)
        .show(ui, |ui| views.files.ui(ui, scene));
    Panel::right("details").resizable(false).exact_size(details_width).frame(chrome).show(ui, |ui| {
        egui::ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
            Tab::Samples => views.inspector.ui(ui, scene, scene.browse.cursor),
            Tab::Charset => views.charset.details(ui, scene),
            Tab::Health => views.health.details(ui, scene),
            Tab::Review => views.inspector.ui(
                ui,
                scene,
                views.review.current(scene.session).map(|suspect| suspect.sample),
            ),
        });
    });
    let canvas = Frame::new().fill(palette(ui).canvas).inner_margin(Margin {
        left: 14,
        right: 14,
        top: 10,
        bottom: 0,
    });
    CentralPanel::default().frame(canvas).show(ui, |ui| {
        notices(ui, scene);
        match tab {
            Tab::Samples => views.samples.ui(ui, scene, &views.inspector),
            Tab::Charset => views.charset.ui(ui, scene),
            Tab::Health => views.health.ui(ui, scene),
            Tab::Review => views.review.ui(ui, scene),
        }
    });
}

fn notices(ui: &mut Ui, scene: &mut Scene) {
    let mut notice = |ui: &mut Ui, text: String, button: String, action: Action| {
        widgets::callout(ui, palette(ui).caution_tint, |ui| {
            let sides = egui::Sides::new().shrink_left().wrap();
            if sides.show(ui, |ui| ui.label(text), |ui| ui.link(button).clicked()).1 {
                scene.actions.push(action);
            }
        });
    };
    if let Some(error) = scene.session.interruption() {
        let text = t!("Indexing stopped early, so samples are missing. {0}", error.clone().into_message());
        notice(ui, text, t!("Open again"), super::command::Command::Reopen.into());
    }
    for (index, message) in scene.session.notices.iter().enumerate().take(SHOWN_NOTICES) {
        notice(ui, say(message), t!("Dismiss"), Work::Dismiss(index).into());
    }
}
