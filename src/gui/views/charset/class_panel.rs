//! One class: its print, its mean image, its codes, its samples, and who lacks it.

use egui::{Sense, Ui};

use crate::dataset::search::pinyin_of;
use crate::dataset::{Dataset, Revision, Term};
use crate::gui::action::{DataAction, ViewId};
use crate::gui::language::t;
use crate::gui::panels::{class_summary, ranking_link};
use crate::gui::scene::Scene;
use crate::gui::task::Derived;
use crate::gui::theme::{self, palette};
use crate::gui::{tiles, widgets};
use crate::model::{ColumnName, Label, SampleId, some_of};

const SHOWN_SAMPLES: usize = 12;
const SHOWN_CONFUSIONS: usize = 6;

#[derive(PartialEq)]
struct MembersKey {
    labels: Revision,
    class: Label,
}

struct ClassMembers {
    /// Spread evenly over the class.
    examples: Vec<SampleId>,
    writers_without: Vec<String>,
}

impl ClassMembers {
    fn of(dataset: &Dataset, class: &Label) -> Self {
        let ids = dataset.samples_of(class);
        let step = (ids.len() / SHOWN_SAMPLES).max(1);
        let examples = ids.iter().copied().step_by(step).take(SHOWN_SAMPLES).collect();
        Self { examples, writers_without: writers_without(dataset, &ids) }
    }
}

/// The writers who wrote none of `ids`.
fn writers_without(dataset: &Dataset, ids: &[SampleId]) -> Vec<String> {
    let Ok(writers) = dataset.column(&ColumnName::WRITER) else { return Vec::new() };
    let all = writers.counts(&dataset.entries().into());
    let present = writers.counts(&ids.iter().copied().collect());
    all.keys().filter(|writer| !present.contains_key(writer)).map(ToString::to_string).collect()
}

#[derive(Default)]
pub struct ClassPanel {
    members: Derived<MembersKey, ClassMembers>,
}

impl ClassPanel {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, label: &Label) {
        let key = MembersKey { labels: scene.dataset().revisions().labels, class: label.clone() };
        self.members.update(ui.ctx(), key, || {
            let (dataset, label) = (scene.dataset().clone(), label.clone());
            move || ClassMembers::of(&dataset, &label)
        });
        ui.horizontal(|ui| {
            let side = ((ui.available_width() - theme::GAP) / 2.0).min(110.0);
            class_summary::print_and_mean(ui, scene, label, side, 1.6 * theme::PANEL_GLYPH);
        });
        let Some(members) = self.members.value_if(|key| key.class == *label) else { return };
        widgets::facts(ui, facts(scene, label, &members.writers_without));
        confusions(ui, scene, label);
        if !members.examples.is_empty() {
            widgets::section(ui, t!("Samples"));
        }
        if let Some(id) = tiles::strip(ui, scene, &members.examples, 4, Some(ColumnName::WRITER)) {
            scene.act(DataAction::Reveal(id, vec![Term::class(label.clone())]));
        }
        let filtered = scene.browse.rows().sample_count;
        if filtered > 0 && widgets::wide_button(ui, t!("Show all {0}", filtered)).clicked() {
            scene.act(DataAction::Show(ViewId::SAMPLES));
        }
        if ui.link(t!("Back to the overview")).clicked() {
            scene.act(DataAction::SetClasses(Vec::new()));
        }
    }
}

fn facts(scene: &Scene, label: &Label, writers_without: &[String]) -> Vec<(String, String)> {
    let mut facts = Vec::new();
    if label.as_character().is_none() {
        facts.push((t!("Name"), label.to_string()));
    }
    facts.push((t!("Pinyin"), pinyin_of(label)));
    facts.push((t!("Code"), class_summary::codes(label)));
    facts.push((t!("Samples"), t!("{0}", class_summary::sample_count(scene, label))));
    if !writers_without.is_empty() {
        facts.push((
            t!("Absent in"),
            t!("{0 writer|writers}: {1}", writers_without.len(), some_of(writers_without)),
        ));
    }
    facts.retain(|(_, value)| !value.is_empty());
    facts
}

fn confusions(ui: &mut Ui, scene: &mut Scene, label: &Label) {
    let ranking = scene.session.ranker.latest();
    // Class ids count in the dataset that was ranked, which may lack a newer class.
    let dataset = ranking.map_or(scene.dataset(), |ranking| ranking.dataset());
    let Some(class) = dataset.classes().id(label) else { return };
    widgets::section(ui, t!("Confused with"));
    let Some(ranking) = ranking else {
        ranking_link(ui, scene, t!("Compare the classes"));
        return;
    };
    let others = ranking.confused_with(class);
    if others.is_empty() {
        ui.weak(t!("No other class"));
    }
    let colours = [palette(ui).accent_text, palette(ui).accent_tint];
    ui.horizontal_wrapped(|ui| {
        for (other, count) in others.into_iter().take(SHOWN_CONFUSIONS) {
            let other = dataset.label_of_class(other);
            let chip = widgets::chip(ui, t!("{0} {1}", other.to_string(), count), colours, Sense::click());
            let tooltip =
                t!("{0 sample fits|samples fit} the other class better. Click to see both classes.", count);
            if chip.on_hover_text(tooltip).clicked() {
                scene
                    .act(DataAction::SetFilter(vec![Term::class(label.clone()), Term::class(other.clone())]));
            }
        }
    });
}
