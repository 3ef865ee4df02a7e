//! What is running, or else what is open, selected and marked.

use egui::{Align, Frame, Layout, Margin, Panel, Ui};

use super::names;
use crate::dataset::{MarkKind, Term};
use crate::gui::action::Work;
use crate::gui::language::t;
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::widgets;

pub fn ui(ui: &mut Ui, scene: &mut Scene, flash: Option<&str>) {
    let frame = Frame::new().fill(palette(ui).chrome).inner_margin(Margin::symmetric(theme::MARGIN, 0));
    Panel::bottom("status").resizable(false).exact_size(theme::STATUS_BAR_HEIGHT).frame(frame).show(
        ui,
        |ui| {
            ui.style_mut().override_font_id = Some(theme::text(theme::TEXT - 1.0));
            ui.spacing_mut().item_spacing.x = 12.0;
            ui.horizontal_centered(|ui| {
                counts(ui, scene);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add(egui::Label::new(flash.unwrap_or_default()).truncate());
                });
            });
        },
    );
}

fn counts(ui: &mut Ui, scene: &mut Scene) {
    let session = scene.session;
    // While there is nothing to show, the middle of the window has the progress.
    if session.dataset.len() == 0 {
        return;
    }
    if let Some(progress) = session.running().next() {
        widgets::progress(ui, progress);
    }
    if session.request.paths.is_empty() {
        ui.weak(t!("Synthetic demo, drawn from a font"));
    }
    let classes = session.census().map_or(0, |census| census.classes.len());
    ui.weak(t!("{0 file|files} · {1 class|classes}", session.dataset.parts().len(), classes));
    if scene.browse.selection.len() > 1 {
        ui.weak(t!("{0} selected", scene.browse.selection.len()));
    }
    for kind in [MarkKind::Rejected, MarkKind::Relabelled, MarkKind::Kept] {
        let count = session.marks().count(kind);
        if count > 0
            && ui.link(t!("{0} {1}", count, names::mark(kind))).on_hover_text(t!("Show only these")).clicked()
        {
            scene.act(Work::SetFilter(vec![Term::Mark(kind)]));
        }
    }
    if session.marking.is_saving() {
        ui.weak(t!("saving…"));
    } else if session.marking.has_failed() {
        ui.colored_label(palette(ui).damage, t!("not saved"));
    } else if !session.marks().is_empty() {
        ui.weak(t!("saved")).on_hover_text(t!("Marks are kept in {0}", session.marking.folder()));
    }
}
