//! A row for each thing that was decided about a set: its name, where it came from, and its control.
//! A control is shown only where it can change something, or has done so.

use std::path::PathBuf;

use egui::{Align, Label, Layout, RichText, Ui, vec2};

use super::account::ReadingAccount;
use super::example_path;
use super::form::ReadingForm;
use super::passed_over::short_path;
use crate::format::{LabelKind, NumberedClasses, Orientation};
use crate::gui::action::Action;
use crate::gui::dialogs::form_controls::{named_row, path_box, segments};
use crate::gui::language::{control_name, say, t};
use crate::gui::path_purpose::PathPurpose;
use crate::gui::theme::CONTROL_HEIGHT;
use crate::gui::widgets;
use crate::model::{OptionName, Topic};
use crate::source::TextEncoding;

const NAME_WIDTH: f32 = 120.0;
/// The share of a row, beside its name, that says where something came from.
const ORIGIN_SHARE: f32 = 0.54;
const SHORT_BOX: f32 = 130.0;
/// A menu of more lists or columns would not fit on the screen. Any other can be typed.
const MOST_OFFERED: usize = 20;
const ENCODINGS: [&str; 8] =
    ["gbk", "gb18030", "big5", "shift_jis", "euc-kr", "windows-1252", "windows-1251", "utf-16le"];

pub struct ReadingRows<'a> {
    pub form: &'a mut ReadingForm,
    /// The reading that is on show.
    pub account: &'a ReadingAccount,
    /// The reading of the open data. Its controls stay in place while others are tried.
    pub in_use: &'a ReadingAccount,
    pub set: usize,
    pub actions: &'a mut Vec<Action>,
}

impl ReadingRows<'_> {
    pub fn ui(&mut self, ui: &mut Ui) {
        self.numbered_classes(ui);
        self.labels(ui);
        self.sources_of_labels(ui);
        self.class_names(ui);
        self.split_and_writers(ui);
        self.shape(ui);
        self.orientation(ui);
        self.encoding(ui);
    }

    /// `is_set` says whether the option has a value, which the user must be able to take back.
    fn shows(&self, option: OptionName, is_set: bool) -> bool {
        is_set || self.account.can_use(self.set, option) || self.in_use.can_use(self.set, option)
    }

    /// `control` is drawn beside the topic's origin.
    fn topic_row(&mut self, ui: &mut Ui, topic: Topic, control: impl FnOnce(&mut Ui, &mut Self)) {
        let origin = match self.account.origin(self.set, topic) {
            Some(origin) => RichText::new(t!("From {0}", origin.clone())),
            None if matches!(topic, Topic::Shape | Topic::Orientation) => {
                RichText::new(t!("As stored")).weak()
            }
            None => RichText::new(t!("None")).weak(),
        };
        named_row(ui, say(&topic.name()), NAME_WIDTH, |ui| {
            let size = vec2(ui.available_width() * ORIGIN_SHARE, CONTROL_HEIGHT);
            ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_size(size);
                ui.add(Label::new(origin).wrap());
            });
            control(ui, self);
        });
    }

    fn numbered_classes(&mut self, ui: &mut Ui) {
        let choice = self.form.picked.numbered_classes;
        if !self.shows(OptionName::NumberedClasses, choice.is_some()) {
            return;
        }
        let has_different_sets = !self.account.dataset.sets_sharing_numbers().is_empty();
        let automatic = if has_different_sets { NumberedClasses::Apart } else { NumberedClasses::Joined };
        option_row(ui, OptionName::NumberedClasses, |ui| {
            let ways = [(NumberedClasses::Apart, t!("Keep apart")), (NumberedClasses::Joined, t!("Join"))];
            for (way, name) in ways {
                if widgets::segment(ui, choice.unwrap_or(automatic) == way, name).clicked() {
                    self.form.picked.numbered_classes = Some(way);
                }
            }
        });
    }

    fn labels(&mut self, ui: &mut Ui) {
        let has_control = self.shows(OptionName::LabelKind, self.form.picked.label_kind.is_some());
        self.topic_row(ui, Topic::Labels, |ui, rows| {
            if has_control {
                let kinds = [
                    (None, t!("Automatic")),
                    (Some(LabelKind::Classes), t!("Classes")),
                    (Some(LabelKind::Transcripts), t!("Transcripts")),
                ];
                let prefix = format!("{}: ", control_name(OptionName::LabelKind));
                widgets::prefixed_dropdown(ui, &prefix, &mut rows.form.picked.label_kind, &kinds);
            }
        });
    }

    /// Labels come from a list or from a pattern, so a click for one takes the other away.
    fn sources_of_labels(&mut self, ui: &mut Ui) {
        let list_before = (self.form.label_file.clone(), self.form.label_column.clone());
        let piece_before = self.form.chosen_piece.clone();
        self.label_list(ui);
        self.label_column(ui);
        self.label_pattern(ui);

        let form = &mut *self.form;
        if form.chosen_piece.is_empty() {
            return;
        }
        if form.chosen_piece != piece_before {
            form.label_file.clear();
            form.label_column.clear();
        } else if (&form.label_file, &form.label_column) != (&list_before.0, &list_before.1) {
            form.label_pattern.clear();
        }
    }

    fn label_list(&mut self, ui: &mut Ui) {
        if !self.shows(OptionName::LabelFile, !self.form.label_file.is_empty()) {
            return;
        }
        let lists: &[PathBuf] = self.in_use.label_choices(self.set).map_or(&[], |choices| &choices.lists);
        let offered =
            lists.iter().map(|list| (list.display().to_string(), short_path(&self.in_use.dataset, list)));
        let (name, path) = (control_name(OptionName::LabelFile), &mut self.form.label_file);
        option_row(ui, OptionName::LabelFile, |ui| {
            offer_menu(ui, t!("Lists found"), path, offered.collect());
            let hint = t!("A file that gives each image its label");
            path_box(ui, self.actions, path, &name, &hint, PathPurpose::LabelList);
        });
    }

    fn label_column(&mut self, ui: &mut Ui) {
        if !self.shows(OptionName::LabelColumn, !self.form.label_column.is_empty()) {
            return;
        }
        let choices = self.account.label_choices(self.set).or(self.in_use.label_choices(self.set));
        let columns: &[String] = choices.map_or(&[], |choices| &choices.columns);
        let offered = columns.iter().map(|column| (column.clone(), t!("{0}", column)));
        let (name, column) = (control_name(OptionName::LabelColumn), &mut self.form.label_column);
        option_row(ui, OptionName::LabelColumn, |ui| {
            offer_menu(ui, t!("Columns found"), column, offered.collect());
            widgets::text_box(ui, column, &name, &t!("Automatic"), SHORT_BOX);
        });
    }

    fn label_pattern(&mut self, ui: &mut Ui) {
        if !self.shows(OptionName::LabelPattern, !self.form.label_pattern.is_empty()) {
            return;
        }
        let ReadingForm { label_pattern, chosen_piece, .. } = &mut *self.form;
        option_row(ui, OptionName::LabelPattern, |ui| {
            let hint = t!("A regular expression with round brackets around the label");
            widgets::text_box(
                ui,
                label_pattern,
                &control_name(OptionName::LabelPattern),
                &hint,
                f32::INFINITY,
            );
        });
        if let Some(choices) = self.in_use.label_choices(self.set) {
            named_row(ui, String::new(), NAME_WIDTH, |ui| {
                example_path::ui(ui, &choices.example_path, chosen_piece, label_pattern);
            });
        }
    }

    fn class_names(&mut self, ui: &mut Ui) {
        if !self.shows(OptionName::ClassNames, !self.form.class_names.is_empty()) {
            return;
        }
        self.topic_row(ui, Topic::ClassNames, |ui, rows| {
            let (name, hint) = (control_name(OptionName::ClassNames), t!("A class-name file"));
            path_box(ui, rows.actions, &mut rows.form.class_names, &name, &hint, PathPurpose::ClassNames);
        });
    }

    fn split_and_writers(&mut self, ui: &mut Ui) {
        self.topic_row(ui, Topic::Split, |ui, rows| {
            if rows.shows(OptionName::NoSplits, rows.in_use.dataset.reading_options().no_splits) {
                ui.checkbox(&mut rows.form.picked.no_splits, control_name(OptionName::NoSplits));
            }
        });
        self.topic_row(ui, Topic::Writers, |ui, rows| {
            if rows.shows(OptionName::NoWriters, rows.in_use.dataset.reading_options().no_writers) {
                ui.checkbox(&mut rows.form.picked.no_writers, control_name(OptionName::NoWriters));
            }
        });
    }

    fn shape(&mut self, ui: &mut Ui) {
        self.topic_row(ui, Topic::Shape, |ui, rows| {
            if rows.shows(OptionName::Shape, !rows.form.shape.is_empty()) {
                let name = control_name(OptionName::Shape);
                widgets::text_box(ui, &mut rows.form.shape, &name, &t!("Automatic"), SHORT_BOX);
                ui.weak(t!("such as 28x28"));
            }
        });
    }

    fn orientation(&mut self, ui: &mut Ui) {
        self.topic_row(ui, Topic::Orientation, |ui, rows| {
            if rows.shows(OptionName::Orientation, rows.form.picked.orientation.is_some()) {
                let ways = [
                    (None, t!("Automatic")),
                    (Some(Orientation::Stored), t!("As stored")),
                    (Some(Orientation::Transposed), t!("Transposed")),
                ];
                segments(ui, &mut rows.form.picked.orientation, ways);
            }
        });
    }

    fn encoding(&mut self, ui: &mut Ui) {
        let chosen = &mut self.form.picked.encoding;
        let mut encodings: Vec<TextEncoding> =
            ENCODINGS.iter().filter_map(|name| name.parse().ok()).collect();
        // The command line may have named any other.
        if let Some(encoding) = chosen
            && !encodings.contains(encoding)
        {
            encodings.push(*encoding);
        }
        let mut options = vec![(None, t!("UTF-8 or UTF-16"))];
        options.extend(encodings.into_iter().map(|encoding| (Some(encoding), encoding.to_string())));
        option_row(ui, OptionName::Encoding, |ui| {
            widgets::dropdown(ui, chosen, &options);
            ui.weak(t!("for text files and for names in zips"));
        });
    }
}

fn option_row(ui: &mut Ui, option: OptionName, control: impl FnOnce(&mut Ui)) {
    named_row(ui, control_name(option), NAME_WIDTH, control);
}

/// A menu that fills in a text box. Each of `offered` is a text and its name in the menu.
fn offer_menu(ui: &mut Ui, title: String, text: &mut String, offered: Vec<(String, String)>) {
    if offered.is_empty() {
        return;
    }
    let automatic = [(String::new(), t!("Automatic"))];
    widgets::menu(ui, title, |ui| {
        let lines = automatic.into_iter().chain(offered.into_iter().take(MOST_OFFERED));
        if let Some(picked) = widgets::choices(ui, text, lines) {
            *text = picked;
        }
    });
}
