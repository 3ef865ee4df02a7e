//! What is running, open, selected and marked.

use egui::{Align, Frame, Label, Layout, Margin, Panel, Ui};

use crate::dataset::{MarkKind, Term};
use crate::gui::action::DataAction;
use crate::gui::language::t;
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::{names, widgets};

/// `confirmation` tells of the last action, such as "Copied the image".
pub fn ui(ui: &mut Ui, scene: &mut Scene, selected_count: usize, confirmation: Option<&str>) {
    let frame = Frame::new().fill(palette(ui).chrome).inner_margin(Margin::symmetric(theme::MARGIN, 0));
    let panel = Panel::bottom("status").resizable(false).exact_size(theme::STATUS_BAR_HEIGHT).frame(frame);
    panel.show(ui, |ui| {
        ui.style_mut().override_font_id = Some(theme::text(theme::TEXT - 1.0));
        ui.spacing_mut().item_spacing.x = 12.0;
        ui.horizontal_centered(|ui| {
            // While there is nothing to show, the middle of the window has the progress.
            if !scene.session.is_empty() {
                what_is_open(ui, scene, selected_count);
                mark_counts(ui, scene);
                whether_marks_are_saved(ui, scene);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(Label::new(confirmation.unwrap_or_default()).truncate());
            });
        });
    });
}

fn what_is_open(ui: &mut Ui, scene: &Scene, selected_count: usize) {
    let session = scene.session;
    if let Some(progress) = session.progress() {
        widgets::progress(ui, progress);
    }
    if session.request.is_demo() {
        ui.weak(t!("Synthetic demo, drawn from a font"));
    }
    // The classes are counted in the background, so for a moment there is no count.
    let classes = session.census().map_or(0, |census| census.classes.len());
    ui.weak(t!("{0 file|files} · {1 class|classes}", scene.dataset().parts().len(), classes));
    if selected_count > 1 {
        ui.weak(t!("{0} selected", selected_count));
    }
}

/// A link for each kind of mark, such as "3 rejected".
fn mark_counts(ui: &mut Ui, scene: &mut Scene) {
    for kind in MarkKind::ALL {
        let count = scene.dataset().marks().count(kind);
        if count == 0 {
            continue;
        }
        if ui.link(t!("{0} {1}", count, names::mark(kind))).on_hover_text(t!("Show only these")).clicked() {
            scene.act(DataAction::SetFilter(vec![Term::mark(kind)]));
        }
    }
}

fn whether_marks_are_saved(ui: &mut Ui, scene: &Scene) {
    let marking = &scene.session.marking;
    if marking.is_saving() {
        ui.weak(t!("saving…"));
    } else if marking.has_failed() {
        ui.colored_label(ui.visuals().error_fg_color, t!("not saved"));
    } else if !scene.dataset().marks().is_empty() {
        ui.weak(t!("saved")).on_hover_text(t!("Marks are kept in {0}", marking.folder()));
    }
}
