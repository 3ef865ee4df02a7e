//! The plots that are quicker seen than read, and the mean of every sample.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, Context, Link, TextureHandle, Ui, vec2};

use crate::dataset::{Census, ClassCount, Dataset, mean_of_all};
use crate::gui::action::Action;
use crate::gui::language::{say, t};
use crate::gui::path_purpose::PathPurpose;
use crate::gui::scene::Scene;
use crate::gui::settings::Look;
use crate::gui::task::Job;
use crate::gui::thumbnails::crisp_texture;
use crate::gui::widgets::pixel_view::{PixelView, ShownImage};
use crate::gui::widgets::{self, plot};
use crate::model::{Image, SampleId, luma};

/// Up to this many samples are averaged unasked.
const QUICK_MEAN: usize = 100_000;
/// The classes are sorted in every frame, so no more than this are plotted.
const MOST_PLOTTED: usize = 100_000;

struct MeanImage {
    image: Arc<Image>,
    texture: TextureHandle,
}

#[derive(Default)]
pub struct Overview {
    /// It starts only once the index is whole. It holds `None` if no sample could be read.
    mean: Job<Option<MeanImage>>,
    pixel_view: PixelView,
}

impl Overview {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, census: &Census) {
        ui.label(widgets::strong(t!("Overview")));
        let mut classes: Vec<&ClassCount> = census.classes.iter().take(MOST_PLOTTED).collect();
        classes.sort_by_key(|class| Reverse(class.count));
        let mut facts = vec![
            (t!("Samples"), t!("{0}", census.samples)),
            (t!("Classes"), t!("{0}", census.classes.len())),
        ];
        if let (Some(commonest), Some(rarest)) = (classes.first(), classes.last()) {
            facts.push((t!("Per class"), t!("{0} to {1}", rarest.count, commonest.count)));
        }
        widgets::facts(ui, facts);
        plot_classes(ui, &classes);
        plot_lengths(ui, t!("Widths"), &census.widths);
        plot_lengths(ui, t!("Heights"), &census.heights);
        self.mean(ui, scene);
    }

    fn mean(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::section(ui, t!("Mean of the whole set"));
        self.mean.poll();
        if let Some(progress) = self.mean.progress() {
            widgets::progress(ui, progress);
            return;
        }
        if let Some(done) = self.mean.done() {
            if let Some(mean) = done.as_ref() {
                show_mean(ui, scene, mean, &mut self.pixel_view);
            }
            return;
        }
        let can_start = !scene.session.is_indexing();
        if can_start && self.mean.is_idle() && scene.dataset().sample_count() <= QUICK_MEAN {
            self.start_mean(ui.ctx(), scene.dataset().clone());
            return;
        }
        if let Job::Stopped(error) = &self.mean {
            ui.weak(say(&error.message()));
        }
        let link = ui.add_enabled(can_start, Link::new(t!("Work it out")));
        if link.on_hover_text(t!("Reads every sample once")).clicked() {
            self.start_mean(ui.ctx(), scene.dataset().clone());
        }
    }

    fn start_mean(&mut self, ctx: &Context, dataset: Dataset) {
        let window = ctx.clone();
        self.mean = Job::start(ctx, move |progress| {
            let ids: Vec<SampleId> = dataset.samples().collect();
            let Some(image) = mean_of_all(&dataset, &ids, progress)? else { return Ok(None) };
            Ok(Some(MeanImage { texture: crisp_texture(&window, &image), image: Arc::new(image) }))
        });
    }
}

fn show_mean(ui: &mut Ui, scene: &mut Scene, mean: &MeanImage, view: &mut PixelView) {
    let MeanImage { image, texture } = mean;
    let paper = Some(Color32::from_gray(luma(image.colour(0, 0))));
    let shown_image = ShownImage { image, texture, look: Look::default(), paper, strokes: &[] };
    view.ui(ui, vec2(ui.available_width(), 150.0), &shown_image);
    if widgets::wide_button(ui, t!("Save the mean image…")).clicked() {
        let purpose = PathPurpose::SaveImage { image: image.clone(), file_name: "mean.png".to_owned() };
        scene.act(Action::AskForPath(purpose));
    }
}

/// `classes` has the commonest first. A bar that stands for several shows the rarest of them.
fn plot_classes(ui: &mut Ui, classes: &[&ClassCount]) {
    if classes.is_empty() {
        return;
    }
    let counts: Vec<u32> = classes.iter().map(|class| class.count).collect();
    let lowest = |counts: &[u32]| counts.iter().copied().min().unwrap_or(0);
    let tooltip = |bar: Range<usize>, count: u32| {
        t!("{0}, {1 sample|samples}", classes[bar.end - 1].label.to_string(), count)
    };
    plot::bars(ui, t!("Samples per class"), &counts, lowest, [t!("commonest"), t!("rarest")], tooltip);
}

/// `counts` is indexed by length.
fn plot_lengths(ui: &mut Ui, title: String, counts: &[u32]) {
    let Some(shortest) = counts.iter().position(|&count| count > 0) else { return };
    let ends = [t!("{0} px", shortest), t!("{0} px", counts.len() - 1)];
    let tooltip = |bar: Range<usize>, count: u32| {
        t!("{0} to {1} px: {2 sample|samples}", shortest + bar.start, shortest + bar.end - 1, count)
    };
    plot::bars(ui, title, &counts[shortest..], |counts| counts.iter().sum(), ends, tooltip);
}
