//! The export dialog's choices.

use std::path::PathBuf;

use egui::{CollapsingHeader, DragValue, Ui};

use super::folder::OutputFolder;
use crate::dataset::MarkKind;
use crate::export::{DEFAULT_SHARD_MEGABYTES, Fit, HoldoutBy, Options, Schema, Size, Target};
use crate::gui::dialogs::form_controls::{path_box, row, segments};
use crate::gui::language::{control_name, t};
use crate::gui::path_purpose::PathPurpose;
use crate::gui::scene::Scene;
use crate::gui::{names, theme, widgets};
use crate::model::{OptionName, Resample, SampleSet};
use crate::system::platform::typed_path;

const USUAL_SIZE: Size = Size { width: 64, height: 64 };
const USUAL_HOLDOUT: f64 = 0.2;
const USUAL_CLASS_LIMIT: u32 = 100;

#[derive(Clone, PartialEq)]
pub enum SampleChoice {
    Filtered,
    Selected,
    All,
    /// The part that is to be repaired.
    Part(PathBuf),
}

pub struct ExportForm {
    pub samples: SampleChoice,
    /// What [`SampleChoice::Selected`] stands for.
    pub selection: SampleSet,
    pub applies_review: bool,
    pub skips_lost_marks: bool,
    pub folder: OutputFolder,
    pub label_map: String,
    /// It keeps the values of controls that are hidden, for when they come back.
    pub controls: Options,
    size_text: String,
}

impl ExportForm {
    pub fn new(samples: SampleChoice, options: Options, folder: OutputFolder) -> Self {
        Self {
            samples,
            selection: SampleSet::new(),
            applies_review: true,
            skips_lost_marks: false,
            folder,
            label_map: String::new(),
            size_text: options.size.unwrap_or(USUAL_SIZE).to_string(),
            controls: options,
        }
    }

    /// The options as the command line would have them: only those that take effect.
    pub fn options(&self) -> Options {
        let mut options = self.controls.for_target();
        if self.has_label_map() {
            options.labels = Some(typed_path(&self.label_map));
        } else {
            options.skip_unlisted = false;
        }
        if options.size.is_none() {
            options.fit = Fit::default();
            options.resample = Resample::default();
        }
        options
    }

    pub fn is_repair(&self) -> bool {
        matches!(self.samples, SampleChoice::Part(_))
    }

    /// What is wrong with the typed values, if anything is.
    pub fn mistake(&self) -> Option<String> {
        if self.folder.is_blank() {
            Some(t!("Choose a folder to write to."))
        } else if self.controls.size.is_some() && self.size_text.parse::<Size>().is_err() {
            Some(t!("Give the size as 64 or 64x48, with sides up to {0}.", Size::LONGEST))
        } else {
            None
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        row(ui, t!("Samples"), |ui| self.samples_row(ui, scene));
        row(ui, t!("Format"), |ui| self.format_row(ui));
        row(ui, t!("Pixels"), |ui| self.pixels_row(ui));
        row(ui, t!("Split"), |ui| split_row(ui, &mut self.controls));
        row(ui, t!("Folder"), |ui| self.folder.ui(ui, scene));
        let title =
            widgets::small_heading(ui, t!("More: label map, limit per class, shuffle, schema, shards"));
        CollapsingHeader::new(title).id_salt("more").show_unindented(ui, |ui| self.more_rows(ui, scene));
    }

    fn has_label_map(&self) -> bool {
        !self.label_map.trim().is_empty()
    }

    fn samples_row(&mut self, ui: &mut Ui, scene: &Scene) {
        let has_filter = !scene.browse.filter().terms.is_empty();
        if self.samples == SampleChoice::Filtered && !has_filter {
            self.samples = SampleChoice::All;
        }
        let mut choices = Vec::new();
        if let SampleChoice::Part(path) = &self.samples {
            choices.push((self.samples.clone(), names::file(path)));
        }
        if has_filter {
            choices.push((SampleChoice::Filtered, t!("Filtered ({0})", scene.browse.rows().sample_count)));
        }
        if !self.selection.is_empty() {
            choices.push((SampleChoice::Selected, t!("Selected ({0})", self.selection.len())));
        }
        choices.push((SampleChoice::All, t!("All ({0})", scene.dataset().sample_count())));
        segments(ui, &mut self.samples, choices);

        let marks = scene.dataset().marks();
        let (rejected, relabelled) = (marks.count(MarkKind::Rejected), marks.count(MarkKind::Relabelled));
        if rejected + relabelled > 0 {
            let text = t!("Apply the review: {0} rejected, {1} relabelled", rejected, relabelled);
            ui.checkbox(&mut self.applies_review, text);
        }
        if !scene.dataset().unused_labels().is_empty() {
            ui.checkbox(
                &mut self.controls.ignore_unused_labels,
                control_name(OptionName::IgnoreUnusedLabels),
            );
        }
    }

    fn format_row(&mut self, ui: &mut Ui) {
        let targets = [
            (Target::Tfrecord, control_name(OptionName::ToTfrecord)),
            (Target::Png, control_name(OptionName::ToPng)),
            (Target::Npz, "NumPy".to_owned()),
            (Target::Gnt, "GNT".to_owned()),
            (Target::Idx, control_name(OptionName::ToIdx)),
        ];
        segments(ui, &mut self.controls.to, targets);
        ui.add_space(theme::GAP);
        widgets::menu(ui, t!("Presets"), |ui| {
            if let Some(preset) = widgets::choices(ui, &self.controls, presets(&self.controls)) {
                self.controls = preset;
                self.size_text = USUAL_SIZE.to_string();
            }
        });
    }

    fn pixels_row(&mut self, ui: &mut Ui) {
        let options = &mut self.controls;
        let mut resizes = options.size.is_some();
        segments(ui, &mut resizes, [(false, t!("Original")), (true, control_name(OptionName::Size))]);
        if resizes {
            widgets::text_box(ui, &mut self.size_text, &t!("Size"), "64", 64.0);
            // Half-typed text leaves the size as it was.
            options.size = Some(self.size_text.parse().unwrap_or(options.size.unwrap_or(USUAL_SIZE)));
            let fits = [(Fit::Pad, t!("Fit and pad")), (Fit::Stretch, t!("Stretch"))];
            widgets::dropdown(ui, &mut options.fit, &fits);
            let resamplings = [
                (Resample::Area, t!("Area")),
                (Resample::Linear, t!("Linear")),
                (Resample::Nearest, t!("Nearest")),
            ];
            widgets::dropdown(ui, &mut options.resample, &resamplings);
        } else {
            options.size = None;
        }
        ui.checkbox(&mut options.invert, t!("Invert"));
    }

    fn more_rows(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let name = control_name(OptionName::Labels);
        row(ui, name.clone(), |ui| {
            let hint = t!("A file with one label on each line");
            path_box(ui, scene.actions, &mut self.label_map, &name, &hint, PathPurpose::LabelMap);
        });
        if self.has_label_map() {
            row(ui, String::new(), |ui| {
                ui.checkbox(&mut self.controls.skip_unlisted, control_name(OptionName::SkipUnlisted));
            });
        }
        let options = &mut self.controls;
        row(ui, t!("Subset"), |ui| subset_row(ui, options));
        row(ui, t!("Values"), |ui| {
            ui.checkbox(&mut options.transpose, t!("Transpose"));
            ui.checkbox(&mut options.grey, control_name(OptionName::Grey));
            ui.checkbox(&mut options.rescale, control_name(OptionName::Rescale));
        });
        if options.to == Target::Tfrecord {
            row(ui, control_name(OptionName::Schema), |ui| tfrecord_row(ui, options));
        }
    }
}

/// The conversions that people usually script. They leave the choice of samples as it is.
fn presets(current: &Options) -> [(Options, String); 3] {
    let plain =
        Options { size: None, invert: false, transpose: false, grey: false, gzip: false, ..current.clone() };
    let hwdb = Options {
        to: Target::Tfrecord,
        schema: Schema::Raw,
        size: Some(USUAL_SIZE),
        fit: Fit::Stretch,
        resample: Resample::Linear,
        ..plain.clone()
    };
    let mnist_records = Options { to: Target::Tfrecord, schema: Schema::Float, ..plain.clone() };
    let mnist_arrays = Options { to: Target::Npz, ..plain };
    [
        (hwdb, t!("HWDB to TFRecord: raw bytes, 64 × 64, as OpenCV resizes")),
        (mnist_records, t!("MNIST to TFRecord: a float list")),
        (mnist_arrays, t!("MNIST to arrays for PyTorch or Keras")),
    ]
}

fn split_row(ui: &mut Ui, options: &mut Options) {
    let ways = [
        (None, t!("As in the files")),
        (Some(HoldoutBy::Writer), control_name(OptionName::ByWriter)),
        (Some(HoldoutBy::Class), control_name(OptionName::ByClass)),
    ];
    segments(ui, &mut options.by, ways);
    if options.by.is_none() {
        options.holdout = None;
        return;
    }
    let mut percent = (options.holdout.unwrap_or(USUAL_HOLDOUT) * 100.0).round() as u32;
    ui.add(DragValue::new(&mut percent).range(1..=99).suffix("%"))
        .accessible_name(control_name(OptionName::Holdout));
    ui.weak(t!("held out"));
    options.holdout = Some(f64::from(percent) / 100.0);
}

fn subset_row(ui: &mut Ui, options: &mut Options) {
    let mut is_limited = options.per_class.is_some();
    ui.checkbox(&mut is_limited, t!("Limit per class"));
    if is_limited {
        let limit = options.per_class.get_or_insert(USUAL_CLASS_LIMIT);
        ui.add(DragValue::new(limit).range(1..=u32::MAX)).accessible_name(t!("Samples per class"));
    } else {
        options.per_class = None;
    }
    ui.checkbox(&mut options.keep_doubtful, control_name(OptionName::KeepDoubtful));
    ui.checkbox(&mut options.shuffle, t!("Shuffle"));
    ui.add(DragValue::new(&mut options.seed).prefix(t!("seed "))).accessible_name(t!("Seed"));
}

fn tfrecord_row(ui: &mut Ui, options: &mut Options) {
    let schemas = [(Schema::Encoded, t!("Encoded")), (Schema::Raw, t!("Raw")), (Schema::Float, t!("Float"))];
    segments(ui, &mut options.schema, schemas);
    let mut megabytes = options.shard_size.unwrap_or(DEFAULT_SHARD_MEGABYTES);
    let shard_size =
        DragValue::new(&mut megabytes).range(1..=1_000_000).max_decimals(0).suffix(t!(" MB a shard"));
    ui.add(shard_size).accessible_name(control_name(OptionName::ShardSize));
    options.shard_size = if megabytes == DEFAULT_SHARD_MEGABYTES { None } else { Some(megabytes) };
    ui.checkbox(&mut options.gzip, control_name(OptionName::Gzip));
}
