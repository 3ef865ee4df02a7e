//! Stops an export whose marks did not all load or apply, and offers the ways on.

use egui::Ui;

use super::form::ExportForm;
use crate::gui::action::DataAction;
use crate::gui::command::Command;
use crate::gui::language::{control_name, say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::palette;
use crate::gui::widgets;
use crate::model::OptionName;

const SHOWN_GAPS: usize = 3;

pub fn stops_export(form: &ExportForm, scene: &Scene) -> bool {
    has_lost_marks(form, scene) && !form.skips_lost_marks
}

fn has_lost_marks(form: &ExportForm, scene: &Scene) -> bool {
    form.applies_review && scene.session.marking.gaps().next().is_some()
}

pub fn ui(ui: &mut Ui, form: &mut ExportForm, scene: &mut Scene) {
    if !has_lost_marks(form, scene) {
        return;
    }
    let marking = &scene.session.marking;
    widgets::callout(ui, palette(ui).caution_tint, |ui| {
        ui.label(t!("Not all marks were applied, so the export could hold rejected samples or old labels."));
        for gap in marking.gaps().take(SHOWN_GAPS) {
            ui.weak(say(gap));
        }
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut form.skips_lost_marks, control_name(OptionName::SkipLostMarks));
            if marking.has_stopped_loading() && ui.link(t!("Open again")).clicked() {
                scene.act(Command::Reopen);
            }
            if marking.has_unmatched() && ui.link(t!("Forget the marks that found no sample")).clicked() {
                scene.act(DataAction::ForgetUnmatchedMarks);
            }
        });
    });
}
