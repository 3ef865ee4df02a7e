//! The plots that are quicker seen than read, and the mean of every sample.

use std::sync::Arc;

use egui::{TextureHandle, Ui, vec2};

use crate::dataset::{Census, mean_of_all};
use crate::gui::action::{Action, Errand};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::task::Job;
use crate::gui::thumbnails::crisp_texture;
use crate::gui::widgets::pixel_view::{PixelView, Subject};
use crate::gui::widgets::{self, plot};
use crate::image::{Image, luma};

/// Up to this many samples are averaged unasked.
const QUICK_MEAN: usize = 100_000;

#[derive(Default)]
pub struct Overview {
    mean: Job<Option<(Arc<Image>, TextureHandle)>>,
    view: PixelView,
}

impl Overview {
    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene, census: &Census) {
        ui.label(widgets::strong(t!("Overview")));
        let mut classes: Vec<_> = census.classes.iter().take(100_000).collect();
        classes.sort_by_key(|class| std::cmp::Reverse(class.count));
        let counts: Vec<_> = classes.iter().map(|class| class.count).collect();
        let spread = counts
            .last()
            .zip(counts.first())
            .map(|(&fewest, &most)| (t!("Per class"), t!("{0} to {1}", fewest, most)));
        widgets::facts(
            ui,
            [(t!("Samples"), t!("{0}", census.samples)), (t!("Classes"), t!("{0}", census.classes.len()))]
                .into_iter()
                .chain(spread),
        );
        if !counts.is_empty() {
            let lowest = |counts: &[u32]| counts.iter().copied().min().unwrap_or(0);
            plot::bars(
                ui,
                t!("Samples per class"),
                &counts,
                lowest,
                [t!("commonest"), t!("rarest")],
                |range, count| t!("{0}, {1 sample|samples}", classes[range.end - 1].label.to_string(), count),
            );
        }
        for (title, sizes) in [(t!("Widths"), &census.widths), (t!("Heights"), &census.heights)] {
            let Some(smallest) = sizes.iter().position(|&count| count > 0) else { continue };
            let ends = [smallest, sizes.len() - 1].map(|size| t!("{0} px", size));
            plot::bars(
                ui,
                title,
                &sizes[smallest..],
                |counts| counts.iter().sum(),
                ends,
                |range, count| {
                    t!(
                        "{0} to {1} px: {2 sample|samples}",
                        smallest + range.start,
                        smallest + range.end - 1,
                        count
                    )
                },
            );
        }
        self.mean(ui, scene);
    }

    fn mean(&mut self, ui: &mut Ui, scene: &mut Scene) {
        widgets::section(ui, t!("Mean of the whole set"));
        self.mean.poll();
        let can_start = !scene.session.is_indexing();
        let starts = match &self.mean {
            Job::Running(task) => return widgets::progress(ui, &task.progress),
            Job::Done(mean) => {
                let Some((image, texture)) = &**mean else { return };
                let subject = Subject {
                    image,
                    texture,
                    look: Default::default(),
                    paper: Some(egui::Color32::from_gray(luma(image.colour(0, 0)))),
                    strokes: &[],
                };
                self.view.ui(ui, vec2(ui.available_width(), 150.0), &subject);
                if widgets::wide_button(ui, t!("Save the mean image…")).clicked() {
                    scene.act(Action::Ask(Errand::SaveImage(image.clone(), "mean.png".into())));
                }
                return;
            }
            Job::Idle if can_start && scene.dataset().sample_count() <= QUICK_MEAN => true,
            job => {
                if let Job::Stopped(error) = job {
                    ui.weak(say(&error.clone().into_message()));
                }
                ui.add_enabled(can_start, egui::Link::new(t!("Work it out")))
                    .on_hover_text(t!("Reads every sample once"))
                    .clicked()
            }
        };
        if starts {
            let (dataset, ctx) = (scene.dataset().clone(), ui.ctx().clone());
            self.mean = Job::start(ui.ctx(), move |progress| {
                let mean = mean_of_all(&dataset, &dataset.samples().collect::<Vec<_>>(), progress)?;
                Ok(mean
                    .map(|image| (crisp_texture(&ctx, &image), image))
                    .map(|(texture, image)| (Arc::new(image), texture)))
            });
        }
    }
}
