//! The export dialog's choices.

use std::path::PathBuf;

use egui::{Align, DragValue, Layout, Ui, vec2};

use crate::dataset::MarkKind;
use crate::export::{DEFAULT_SHARD_MEGABYTES, Fit, HoldoutBy, Options, Schema, Size, Target};
use crate::gui::action::{Action, Errand};
use crate::gui::language::t;
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::views::names;
use crate::gui::widgets;
use crate::image::Resample;
use crate::platform::typed_path;

const NAME_WIDTH: f32 = 72.0;
const USUAL_SIZE: Size = Size { width: 64, height: 64 };
const USUAL_HOLDOUT: f64 = 0.2;

#[derive(Clone, PartialEq)]
pub enum Which {
    Filtered,
    Selected,
    All,
    Part(PathBuf),
}

pub struct Form {
    pub which: Which,
    pub options: Options,
    pub applies_review: bool,
    pub folder: String,
    pub label_map: String,
    size: String,
}

impl Form {
    pub fn new(which: Which, options: Options) -> Self {
        let size = options.size.unwrap_or(USUAL_SIZE).to_string();
        Self { which, options, applies_review: true, folder: String::new(), label_map: String::new(), size }
    }

    /// The options as the command line would have them.
    pub fn options(&self) -> Options {
        let labels =
            Some(&self.label_map).filter(|text| !text.trim().is_empty()).map(|text| typed_path(text));
        let options = Options {
            skip_unlisted: self.options.skip_unlisted && labels.is_some(),
            labels,
            ..self.options.for_target()
        };
        if options.size.is_some() {
            options
        } else {
            Options { fit: Fit::default(), resample: Resample::default(), ..options }
        }
    }

    pub fn is_repair(&self) -> bool {
        matches!(self.which, Which::Part(_))
    }

    pub fn mistake(&self) -> Option<String> {
        (self.options.size.is_some() && self.size.parse::<Size>().is_err())
            .then(|| t!("Give the size as 64 or 64x48, with sides up to {0}.", Size::LONGEST))
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        row(ui, t!("Samples"), |ui| self.samples(ui, scene));
        row(ui, t!("Format"), |ui| {
            let targets = [
                (Target::Tfrecord, "TFRecord".into()),
                (Target::Png, t!("PNG folders")),
                (Target::Npz, "NumPy".into()),
                (Target::Gnt, "GNT".into()),
                (Target::Idx, "IDX".into()),
            ];
            segments(ui, &mut self.options.to, targets);
            ui.add_space(theme::GAP);
            widgets::menu(ui, t!("Presets"), |ui| self.presets(ui));
        });
        row(ui, t!("Pixels"), |ui| self.pixels(ui));
        row(ui, t!("Split"), |ui| {
            let options = &mut self.options;
            segments(
                ui,
                &mut options.by,
                [
                    (None, t!("As in the files")),
                    (Some(HoldoutBy::Writer), t!("By writer")),
                    (Some(HoldoutBy::Class), t!("By class")),
                ],
            );
            options.holdout = options.by.map(|_| {
                let mut percent = (options.holdout.unwrap_or(USUAL_HOLDOUT) * 100.0).round() as u32;
                ui.add(DragValue::new(&mut percent).range(1..=99).suffix("%"))
                    .accessible_name(t!("Share held out"));
                ui.weak(t!("held out"));
                f64::from(percent) / 100.0
            });
        });
        row(ui, t!("Folder"), |ui| {
            path_box(
                ui,
                scene,
                &mut self.folder,
                t!("Output folder"),
                t!("A new or empty folder"),
                Errand::ExportFolder,
            )
        });
        let title =
            widgets::small_heading(ui, t!("More: label map, limit per class, shuffle, schema, shards"));
        egui::CollapsingHeader::new(title).id_salt("more").show_unindented(ui, |ui| self.more(ui, scene));
    }

    fn samples(&mut self, ui: &mut Ui, scene: &Scene) {
        let (browse, marks) = (scene.browse, scene.session.marks());
        if self.which == Which::Filtered && browse.filter.terms.is_empty() {
            self.which = Which::All;
        }
        let choices = [
            if let Which::Part(path) = &self.which {
                Some((self.which.clone(), names::file(path)))
            } else {
                None
            },
            (!browse.filter.terms.is_empty())
                .then(|| (Which::Filtered, t!("Filtered ({0})", browse.rows().samples))),
            (!browse.selection.is_empty())
                .then(|| (Which::Selected, t!("Selected ({0})", browse.selection.len()))),
            Some((Which::All, t!("All ({0})", scene.dataset().sample_count()))),
        ];
        segments(ui, &mut self.which, choices.into_iter().flatten());
        let (rejected, relabelled) = (marks.count(MarkKind::Rejected), marks.count(MarkKind::Relabelled));
        if rejected + relabelled > 0 {
            ui.checkbox(
                &mut self.applies_review,
                t!("Apply the review: {0} rejected, {1} relabelled", rejected, relabelled),
            );
        }
    }

    fn pixels(&mut self, ui: &mut Ui) {
        let options = &mut self.options;
        let mut resizes = options.size.is_some();
        segments(ui, &mut resizes, [(false, t!("Original")), (true, t!("Resize"))]);
        if resizes {
            widgets::text_box(ui, &mut self.size, &t!("Size"), "64", 64.0);
            widgets::dropdown(
                ui,
                "",
                &mut options.fit,
                &[(Fit::Pad, t!("Fit and pad")), (Fit::Stretch, t!("Stretch"))],
            );
            widgets::dropdown(
                ui,
                "",
                &mut options.resample,
                &[
                    (Resample::Area, t!("Area")),
                    (Resample::Linear, t!("Linear")),
                    (Resample::Nearest, t!("Nearest")),
                ],
            );
        }
        options.size = resizes.then(|| self.size.parse().ok().or(options.size).unwrap_or(USUAL_SIZE));
        ui.checkbox(&mut options.invert, t!("Invert"));
    }

    /// The conversions that people usually script.
    fn presets(&mut self, ui: &mut Ui) {
        let plain = Options {
            size: None,
            invert: false,
            transpose: false,
            grey: false,
            gzip: false,
            ..self.options.clone()
        };
        let hwdb = Options {
            to: Target::Tfrecord,
            schema: Schema::Raw,
            size: Some(USUAL_SIZE),
            fit: Fit::Stretch,
            resample: Resample::Linear,
            ..plain.clone()
        };
        let presets = [
            (hwdb, t!("HWDB to TFRecord: raw bytes, 64 × 64, as OpenCV resizes")),
            (
                Options { to: Target::Tfrecord, schema: Schema::Float, ..plain.clone() },
                t!("MNIST to TFRecord: a float list"),
            ),
            (Options { to: Target::Npz, ..plain }, t!("MNIST to arrays for PyTorch or Keras")),
        ];
        if let Some(options) = widgets::choices(ui, &self.options, presets) {
            (self.size, self.options) = (USUAL_SIZE.to_string(), options);
        }
    }

    fn more(&mut self, ui: &mut Ui, scene: &mut Scene) {
        row(ui, t!("Label map"), |ui| {
            path_box(
                ui,
                scene,
                &mut self.label_map,
                t!("Label map"),
                t!("A file with one label on each line"),
                Errand::LabelMap,
            )
        });
        let options = &mut self.options;
        if !self.label_map.trim().is_empty() {
            row(ui, String::new(), |ui| {
                _ = ui.checkbox(&mut options.skip_unlisted, t!("Leave out labels that it lacks"))
            });
        }
        row(ui, t!("Subset"), |ui| {
            let mut is_limited = options.per_class.is_some();
            ui.checkbox(&mut is_limited, t!("Limit per class"));
            options.per_class = is_limited.then(|| options.per_class.unwrap_or(100));
            options.per_class.as_mut().map(|limit| {
                ui.add(DragValue::new(limit).range(1..=u32::MAX)).accessible_name(t!("Samples per class"))
            });
            ui.checkbox(&mut options.keep_doubtful, t!("Keep doubtful samples"));
            ui.checkbox(&mut options.shuffle, t!("Shuffle"));
            ui.add(DragValue::new(&mut options.seed).prefix(t!("seed "))).accessible_name(t!("Seed"));
        });
        row(ui, t!("Values"), |ui| {
            ui.checkbox(&mut options.transpose, t!("Transpose"));
            ui.checkbox(&mut options.grey, t!("Colour to grey"));
            ui.checkbox(&mut options.rescale, t!("Rescale what is not bytes"));
        });
        if options.to == Target::Tfrecord {
            row(ui, t!("Schema"), |ui| {
                segments(
                    ui,
                    &mut options.schema,
                    [
                        (Schema::Encoded, t!("Encoded")),
                        (Schema::Raw, t!("Raw")),
                        (Schema::Float, t!("Float")),
                    ],
                );
                let mut megabytes = options.shard_size.unwrap_or(DEFAULT_SHARD_MEGABYTES);
                ui.add(
                    DragValue::new(&mut megabytes)
                        .range(1..=1_000_000)
                        .max_decimals(0)
                        .suffix(t!(" MB a shard")),
                )
                .accessible_name(t!("Shard size"));
                options.shard_size = Some(megabytes).filter(|&size| size != DEFAULT_SHARD_MEGABYTES);
                ui.checkbox(&mut options.gzip, "gzip");
            });
        }
    }
}

fn row(ui: &mut Ui, name: String, content: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(NAME_WIDTH, theme::CONTROL_HEIGHT), egui::Sense::hover());
        widgets::line(ui, rect, Align::Min, name, theme::text(theme::TEXT), palette(ui).weak);
        let layout = Layout::left_to_right(Align::Center).with_main_wrap(true);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), theme::CONTROL_HEIGHT), layout, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            content(ui);
        });
    });
}

fn segments<T: PartialEq>(ui: &mut Ui, value: &mut T, options: impl IntoIterator<Item = (T, String)>) {
    for (option, name) in options {
        if widgets::segment(ui, *value == option, name).clicked() {
            *value = option;
        }
    }
}

fn path_box(ui: &mut Ui, scene: &mut Scene, path: &mut String, name: String, hint: String, errand: Errand) {
    widgets::text_box(ui, path, &name, &hint, ui.available_width() - 96.0);
    if ui.add(widgets::button(t!("Browse…"))).accessible_name(errand.title()).clicked() {
        scene.act(Action::Ask(errand));
    }
}
