//! A few samples of one set, with the labels that a reading gives them.

use egui::{Context, TextureHandle, Ui};

use super::account::ReadingAccount;
use crate::dataset::{Dataset, PartSet, Revision};
use crate::gui::language::t;
use crate::gui::task::Derived;
use crate::gui::thumbnails::crisp_texture;
use crate::gui::widgets;
use crate::model::{Label, SampleId};

const SQUARES: usize = 9;
/// Lines of text need wider tiles.
const LINES: usize = 4;
const PICTURE_HEIGHT: f32 = 72.0;
pub const HEIGHT: f32 = PICTURE_HEIGHT + widgets::PICTURE_CAPTION_HEIGHT;
/// The samples come from this many first parts, to spare unpacking every member of a zip.
const SAMPLED_PARTS: usize = 64;

#[derive(PartialEq)]
struct PicturesKey {
    index: Revision,
    set: usize,
}

#[derive(Default)]
pub struct SetPreview {
    pictures: Derived<PicturesKey, Vec<(TextureHandle, Label)>>,
}

impl SetPreview {
    pub fn ui(&mut self, ui: &mut Ui, account: &ReadingAccount, set: usize) {
        let Some(parts) = account.sets.get(set) else { return };
        let dataset = &account.dataset;
        let count = if dataset.classes().has_lines() { LINES } else { SQUARES };
        self.pictures.update(ui.ctx(), PicturesKey { index: dataset.revisions().index, set }, || {
            let (ctx, dataset, parts) = (ui.ctx().clone(), dataset.clone(), parts.clone());
            move || read_pictures(&ctx, &dataset, &parts, count)
        });
        let caption = |label: &Label| label.text().unwrap_or_else(|| t!("No label"));
        let pictures = self.pictures.value().into_iter().flatten();
        let captioned: Vec<_> = pictures.map(|(texture, label)| (texture.clone(), caption(label))).collect();
        widgets::picture_row(ui, &captioned, count, PICTURE_HEIGHT);
    }
}

fn read_pictures(
    ctx: &Context,
    dataset: &Dataset,
    set: &PartSet,
    count: usize,
) -> Vec<(TextureHandle, Label)> {
    let entries =
        || set.parts.iter().take(SAMPLED_PARTS).flat_map(|&part| dataset.part(part).entries().iter());
    let samples: Vec<SampleId> = entries().filter(|&id| dataset.entry(id).is_sample()).collect();
    // An odd step does not land on the same class again and again where classes take turns.
    let step = (samples.len() / count).saturating_sub(1) | 1;
    let mut pictures = Vec::new();
    for id in samples.into_iter().step_by(step).take(count) {
        if let Ok(image) = dataset.image(id) {
            pictures.push((crisp_texture(ctx, &image), dataset.stored_label(id).clone()));
        }
    }
    pictures
}
