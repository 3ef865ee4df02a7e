//! One class: its print, its mean image, its codes, its samples, and who lacks it.

use egui::{Sense, Ui, Vec2};

use crate::dataset::search::{codes_of, pinyin_of};
use crate::dataset::{Term, writers_without};
use crate::gui::action::{Tab, Work};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::task::Derived;
use crate::gui::theme::{self, palette};
use crate::gui::thumbnails::Subject;
use crate::gui::widgets;
use crate::gui::widgets::tiles::{self, Caption, Tiles};
use crate::label::Label;
use crate::message::some_of;
use crate::sample::SampleId;

const SHOWN_SAMPLES: usize = 12;
const SHOWN_CONFUSIONS: usize = 6;

#[derive(Default)]
pub struct ClassPanel {
    /// Some samples, and the writers who have none.
    members: Derived<(u64, Label), (Vec<SampleId>, Vec<String>)>,
}

impl ClassPanel {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, label: &Label) {
        self.members.update(ui.ctx(), (scene.session.revision, label.clone()), || {
            let (dataset, label) = (scene.dataset().clone(), label.clone());
            move || {
                let ids = dataset.samples_of(&label);
                (
                    ids.iter()
                        .copied()
                        .step_by((ids.len() / SHOWN_SAMPLES).max(1))
                        .take(SHOWN_SAMPLES)
                        .collect(),
                    writers_without(&dataset, &ids),
                )
            }
        });
        ui.horizontal(|ui| {
            faces(
                ui,
                scene,
                label,
                ((ui.available_width() - theme::GAP) / 2.0).min(110.0),
                1.6 * theme::PANEL_GLYPH,
            )
        });
        let Some((samples, lacking)) = self.members.value() else { return };
        let count = scene.session.census().map_or(0, |census| census.count(label));
        let facts = [
            (t!("Name"), if label.as_character().is_none() { label.to_string() } else { String::new() }),
            (t!("Pinyin"), pinyin_of(label)),
            (t!("Code"), codes(label)),
            (t!("Samples"), t!("{0}", count)),
            (
                t!("Absent in"),
                if lacking.is_empty() {
                    String::new()
                } else {
                    t!("{0 writer|writers}: {1}", lacking.len(), some_of(lacking))
                },
            ),
        ];
        widgets::facts(ui, facts.into_iter().filter(|(_, value)| !value.is_empty()));
        confusions(ui, scene, label);
        if !samples.is_empty() {
            widgets::section(ui, t!("Samples"));
        }
        if let Some(id) = widgets::strip::show(ui, scene, samples, 4, &Caption::Writer) {
            scene.act(Work::Reveal(id, vec![Term::Class(label.clone())]));
        }
        let shown = scene.browse.rows().samples;
        if shown > 0 && widgets::wide_button(ui, t!("Show all {0}", shown)).clicked() {
            scene.act(Work::Show(Tab::Samples));
        }
        if ui.link(t!("Back to the overview")).clicked() {
            scene.act(Work::SetClasses(Vec::new()));
        }
    }
}

/// A class in one row, for beside a sample.
pub fn summary(ui: &mut Ui, scene: &mut Scene, label: &Label) {
    ui.horizontal(|ui| {
        faces(ui, scene, label, 52.0, theme::PANEL_GLYPH * 0.85);
        ui.vertical(|ui| {
            (ui.spacing_mut().item_spacing.y, ui.style_mut().wrap_mode) =
                (1.0, Some(egui::TextWrapMode::Wrap));
            let title = if label.as_character().is_some() { pinyin_of(label) } else { label.to_string() };
            if !title.is_empty() {
                ui.label(widgets::strong(title));
            }
            ui.small(codes(label));
            ui.small(t!(
                "{0 sample|samples}",
                scene.session.census().map_or(0, |census| census.count(label))
            ));
        });
    });
}

fn codes(label: &Label) -> String {
    codes_of(label).iter().map(say).collect::<Vec<_>>().join(" · ")
}

/// The printed glyph, where the class is one, and the class's mean image.
fn faces(ui: &mut Ui, scene: &mut Scene, label: &Label, side: f32, glyph_size: f32) {
    if label.to_string().chars().count() <= 2 {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
        ui.painter().add(tiles::printed(ui, label, rect, glyph_size.round(), palette(ui).text));
    }
    // While indexing goes on, a mean would be that of the first few files for good.
    if let Some(class) = scene.dataset().classes().id(label).filter(|_| !scene.session.is_indexing()) {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
        let state =
            scene.thumbnails.get(Subject::Mean(class), scene.settings.look, side * ui.pixels_per_point());
        Tiles::new(ui, rect).picture(ui, state, rect, None, false);
        response.on_hover_text(t!(
            "The class's mean image, from up to 256 of its samples, with its contrast raised"
        ));
    }
}

fn confusions(ui: &mut Ui, scene: &mut Scene, label: &Label) {
    let (stored, ranking) = (&scene.session.stored, scene.session.ranking.done());
    let Some(class) = stored.classes().id(label) else { return };
    widgets::section(ui, t!("Confused with"));
    let Some(others) = ranking.map(|ranking| ranking.confused_with(class)) else {
        return crate::gui::views::review::offer_ranking(ui, scene, t!("Compare the classes"));
    };
    if others.is_empty() {
        ui.weak(t!("No other class"));
    }
    ui.horizontal_wrapped(|ui| {
        for (other, count) in others.into_iter().take(SHOWN_CONFUSIONS) {
            let other = &stored.labels()[other as usize];
            let chip = widgets::chip(
                ui,
                t!("{0} {1}", other.to_string(), count),
                [palette(ui).accent_text, palette(ui).accent_tint],
                Sense::click(),
            );
            if chip
                .on_hover_text(t!(
                    "{0 sample fits|samples fit} the other class better. Click to see both classes.",
                    count
                ))
                .clicked()
            {
                scene.act(Work::SetFilter(vec![Term::Class(label.clone()), Term::Class(other.clone())]));
            }
        }
    });
}
