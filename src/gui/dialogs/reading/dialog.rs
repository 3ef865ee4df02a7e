//! The course of the sheet: show the reading in use, try another, and apply it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::style::ScrollStyle;
use egui::{Label, ScrollArea, Ui};

use super::account::ReadingAccount;
use super::form::ReadingForm;
use super::passed_over;
use super::preview::SetPreview;
use super::rows::ReadingRows;
use super::trial::Trial;
use crate::dataset::{PartSet, Revision};
use crate::format::{NumberedClasses, ReadingOptions};
use crate::gui::action::Action;
use crate::gui::dialogs::form_controls::segments;
use crate::gui::language::{say, t};
use crate::gui::state::Session;
use crate::gui::task::Derived;
use crate::gui::theme::{self, palette};
use crate::gui::widgets;

const WIDTH: f32 = 780.0;
/// What the title, the pictures and the buttons take of the window's height.
const FIXED_HEIGHT: f32 = 280.0;
/// More sets than this are chosen from a menu.
const MOST_SET_BUTTONS: usize = 4;

pub struct ReadingSheet {
    form: ReadingForm,
    /// How the open data was read, by the revision of its index.
    in_use: Derived<Revision, Arc<ReadingAccount>>,
    trial: Trial,
    /// The position of the set that is shown.
    set: usize,
    preview: SetPreview,
    is_closed: bool,
}

impl ReadingSheet {
    pub fn new(session: &Session, cache: PathBuf) -> Self {
        Self {
            form: ReadingForm::of(&session.request.reading),
            in_use: Derived::default(),
            trial: Trial::new(session.request.clone(), cache),
            set: 0,
            preview: SetPreview::default(),
            is_closed: false,
        }
    }

    pub fn set_class_names(&mut self, path: &Path) {
        self.form.class_names = path.display().to_string();
    }

    pub fn set_label_list(&mut self, path: &Path) {
        self.form.label_file = path.display().to_string();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn ui(&mut self, ui: &Ui, session: &Session, actions: &mut Vec<Action>) {
        let dataset = session.dataset();
        self.in_use.update(ui.ctx(), dataset.revisions().index, || {
            let dataset = dataset.without_added_columns().with_marks(Default::default());
            move || Arc::new(ReadingAccount::of(dataset))
        });
        let ((), is_escaped) = widgets::dialog(ui, "reading", t!("How the files are read"), WIDTH, |ui| {
            if let Some(in_use) = self.in_use.value().cloned() {
                self.content(ui, session, &in_use, actions);
            }
        });
        self.is_closed |= is_escaped || self.in_use.failure().is_some();
    }

    fn content(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        in_use: &Arc<ReadingAccount>,
        actions: &mut Vec<Action>,
    ) {
        let account = self.trial.latest().unwrap_or(in_use).clone();
        self.set = self.set.min(account.sets.len().saturating_sub(1));
        let room = (ui.ctx().content_rect().height() - FIXED_HEIGHT).max(120.0);
        // A bar that is always in sight, because in a small window whole rows lie below the edge.
        ui.spacing_mut().scroll = ScrollStyle { foreground_color: true, ..ScrollStyle::solid() };
        ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
            // Those of the data in use, so that the controls stay in place while the user answers.
            for caution in &in_use.cautions {
                caution_box(ui, say(caution));
            }
            set_chooser(ui, &account.sets, &mut self.set);
            ReadingRows { form: &mut self.form, account: &account, in_use, set: self.set, actions }.ui(ui);
            // What the options on trial have stirred up. If they give no sample, `failure` says why.
            for caution in account.cautions.iter().filter(|caution| !in_use.cautions.contains(caution)) {
                if account.dataset.has_records() {
                    caution_box(ui, say(caution));
                }
            }
            passed_over::ui(ui, &account.dataset);
        });

        let options = self.form.options();
        let options_in_use = &session.request.reading;
        match &options {
            Ok(options) if options == options_in_use => self.trial.stop(options),
            Ok(options) => self.trial.follow(ui.ctx(), options),
            Err(_) => {}
        }
        ui.add_space(theme::GAP);
        match options.as_ref().err().cloned().or_else(|| self.failure(session, &account)) {
            Some(trouble) => trouble_box(ui, trouble),
            None => self.preview.ui(ui, &account, self.set),
        }
        ui.add_space(theme::GAP);
        self.totals_and_buttons(ui, &account, options.ok(), options_in_use, actions);
    }

    /// Why the options in the form give no samples to show.
    fn failure(&self, session: &Session, account: &ReadingAccount) -> Option<String> {
        if let Some(error) = self.trial.failure() {
            return Some(say(&error.message()));
        }
        match self.trial.latest() {
            Some(_) if !account.dataset.has_records() => account.cautions.first().map(say),
            Some(_) => None,
            None => session.indexing.failure().map(|error| say(&error.message())),
        }
    }

    /// `options` is `None` while a typed value is wrong.
    fn totals_and_buttons(
        &mut self,
        ui: &mut Ui,
        account: &ReadingAccount,
        options: Option<ReadingOptions>,
        options_in_use: &ReadingOptions,
        actions: &mut Vec<Action>,
    ) {
        let is_changed = options.as_ref() != Some(options_in_use);
        let is_ready = !is_changed || (options.is_some() && self.trial.has_succeeded());
        let primary_name = match (is_changed, account.has_questions) {
            (true, _) => t!("Apply"),
            (false, true) => t!("Keep as it is"),
            (false, false) => t!("Close"),
        };
        let has_choices = options != Some(ReadingOptions::default());
        let (_, (is_accepted, is_cancelled, is_reset)) = widgets::bar(
            ui,
            |ui| match self.trial.progress() {
                Some(progress) => widgets::progress(ui, progress),
                None if is_ready => _ = ui.weak(totals(account)),
                None => {}
            },
            |ui| {
                (
                    ui.add_enabled(is_ready, widgets::primary(ui, primary_name)).clicked(),
                    is_changed && ui.add(widgets::button(t!("Cancel"))).clicked(),
                    has_choices && ui.add(widgets::button(t!("Back to automatic"))).clicked(),
                )
            },
        );
        if is_reset {
            self.form = ReadingForm::default();
        }
        self.is_closed = is_accepted || is_cancelled;
        if is_accepted && let Some(mut options) = options {
            if !is_changed && !account.dataset.sets_sharing_numbers().is_empty() {
                // To keep it as it is answers the question.
                options.numbered_classes.get_or_insert(NumberedClasses::Apart);
            }
            if is_changed || account.has_questions {
                actions.push(Action::ReadWith(options));
            }
        }
    }
}

fn caution_box(ui: &mut Ui, text: String) {
    widgets::callout(ui, palette(ui).caution_tint, |ui| ui.add(Label::new(text).selectable(true)));
}

/// It takes the place of the pictures, and at least their height, so that the sheet does not jump.
fn trouble_box(ui: &mut Ui, text: String) {
    ui.vertical(|ui| {
        ui.set_min_height(super::preview::HEIGHT);
        widgets::callout(ui, palette(ui).damage_tint, |ui| ui.add(Label::new(text).selectable(true)));
    });
}

fn set_chooser(ui: &mut Ui, sets: &[PartSet], chosen: &mut usize) {
    if sets.is_empty() {
        return;
    }
    let names = sets.iter().map(|set| t!("{0}", &set.name)).enumerate();
    ui.horizontal_wrapped(|ui| {
        ui.set_min_height(theme::CONTROL_HEIGHT);
        match sets {
            [only] => _ = ui.label(widgets::strong(t!("{0}", &only.name))),
            _ if sets.len() <= MOST_SET_BUTTONS => segments(ui, chosen, names),
            _ => widgets::menu(ui, t!("{0}", &sets[*chosen].name), |ui| {
                let picked = ScrollArea::vertical().show(ui, |ui| widgets::choices(ui, chosen, names)).inner;
                *chosen = picked.unwrap_or(*chosen);
            }),
        }
        ui.weak(say(&sets[*chosen].size()));
        if sets.len() > 1 {
            ui.weak(t!("· A change applies to every set."));
        }
    });
}

/// `200 samples in 50 classes`, and how many have no label.
fn totals(account: &ReadingAccount) -> String {
    let totals =
        t!("{0 sample|samples} in {1 class|classes}", account.dataset.sample_count(), account.class_count);
    match account.unlabelled_count {
        0 => totals,
        count => t!("{0} · {1} without a label", totals, count),
    }
}
