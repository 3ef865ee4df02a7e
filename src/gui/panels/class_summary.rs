//! A class at a glance: its print, its mean image, its reading and its codes.

use egui::{Sense, TextWrapMode, Ui, Vec2};

use crate::dataset::search::{codes_of, pinyin_of};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::thumbnails::Subject;
use crate::gui::tiles::{self, TilePainter};
use crate::gui::widgets;
use crate::model::Label;

/// In one row, for beside a sample.
pub fn ui(ui: &mut Ui, scene: &mut Scene, label: &Label) {
    ui.horizontal(|ui| {
        print_and_mean(ui, scene, label, 52.0, theme::PANEL_GLYPH * 0.85);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.style_mut().wrap_mode = Some(TextWrapMode::Wrap);
            let title = if label.as_character().is_some() { pinyin_of(label) } else { label.to_string() };
            if !title.is_empty() {
                ui.label(widgets::strong(title));
            }
            ui.small(codes(label));
            ui.small(t!("{0 sample|samples}", sample_count(scene, label)));
        });
    });
}

/// `U+5B89 · GBK B0B2`.
pub fn codes(label: &Label) -> String {
    codes_of(label).iter().map(say).collect::<Vec<_>>().join(" · ")
}

/// In the whole dataset.
pub fn sample_count(scene: &Scene, label: &Label) -> u32 {
    scene.session.census().map_or(0, |census| census.count(label))
}

/// The printed glyph, where the class is one, and the class's mean image, each in a square of `side`.
pub fn print_and_mean(ui: &mut Ui, scene: &mut Scene, label: &Label, side: f32, glyph_size: f32) {
    if label.to_string().chars().count() <= 2 {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
        ui.painter().add(tiles::printed(ui, label, rect, glyph_size.round(), palette(ui).text));
    }
    if let Some(mean) = mean_of(scene, label) {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
        let state = scene.thumbnails.get(mean, scene.settings.look, side * ui.pixels_per_point());
        TilePainter::new(ui, rect).picture(state, rect);
        response.on_hover_text(t!(
            "The class's mean image, from up to 256 of its samples, with its contrast raised"
        ));
    }
}

/// The thumbnail of a class's mean. There is none while indexing goes on, for it would keep changing.
pub fn mean_of(scene: &Scene, label: &Label) -> Option<Subject> {
    if scene.session.is_indexing() {
        return None;
    }
    scene.dataset().classes().id(label).map(Subject::Mean)
}
