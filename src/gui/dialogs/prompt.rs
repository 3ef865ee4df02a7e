//! A question with one line to type.

use std::path::PathBuf;

use egui::Ui;

use super::parts::{DialogButton, buttons};
use crate::dataset::{Dataset, search};
use crate::gui::language::t;
use crate::gui::path_purpose::PathPurpose;
use crate::gui::theme::palette;
use crate::gui::widgets;
use crate::model::{Label, SampleSet};
use crate::system::platform::typed_path;

const MOST_CANDIDATES: usize = 16;

pub enum Question {
    Path(PathPurpose),
    Record,
    /// The samples are those that were chosen when the question was asked. The views move on behind it.
    Label(SampleSet),
}

pub enum PromptAnswer {
    Path(PathPurpose, PathBuf),
    Record(u32),
    Label(SampleSet, Label),
}

pub enum PromptEvent {
    Answered(PromptAnswer),
    Cancelled,
}

pub struct Prompt {
    question: Question,
    text: String,
    complaint: Option<String>,
    /// The classes that the typed text may mean.
    candidates: Vec<Label>,
}

impl Prompt {
    pub fn new(question: Question) -> Self {
        let mut text = String::new();
        if let Question::Path(purpose) = &question
            && let Some(name) = purpose.proposed_file_name()
        {
            text = format!("~/{name}");
        }
        Self { question, text, complaint: None, candidates: Vec::new() }
    }

    /// Says why an answer was turned down, until the text changes.
    pub fn complain(&mut self, complaint: String) {
        self.complaint = Some(complaint);
    }

    pub fn ui(&mut self, ui: &Ui, dataset: Option<&Dataset>) -> Option<PromptEvent> {
        let title = match &self.question {
            Question::Path(purpose) => purpose.title(),
            Question::Record => t!("Go to a record of the current file"),
            Question::Label(samples) => t!("Relabel {0 sample|samples}", samples.len()),
        };
        let (event, is_escaped) = widgets::dialog(ui, "prompt", title, 440.0, |ui| self.content(ui, dataset));
        if is_escaped { Some(PromptEvent::Cancelled) } else { event }
    }

    fn content(&mut self, ui: &mut Ui, dataset: Option<&Dataset>) -> Option<PromptEvent> {
        let is_entered = self.text_box(ui, dataset);
        let clicked_label = ui.horizontal_wrapped(|ui| self.candidates_and_complaint(ui)).inner;
        let button = buttons(ui, t!("OK"), Some(t!("Cancel")));
        if let (Some(label), Question::Label(samples)) = (clicked_label, &self.question) {
            return Some(PromptEvent::Answered(PromptAnswer::Label(samples.clone(), label)));
        }
        if button == Some(DialogButton::Secondary) {
            return Some(PromptEvent::Cancelled);
        }
        if is_entered || button == Some(DialogButton::Primary) {
            match self.typed_answer() {
                Ok(answer) => return Some(PromptEvent::Answered(answer)),
                Err(complaint) => self.complain(complaint),
            }
        }
        None
    }

    /// Returns whether Enter was pressed in it.
    fn text_box(&mut self, ui: &mut Ui, dataset: Option<&Dataset>) -> bool {
        let (name, hint) = match self.question {
            Question::Path(_) => (t!("Path"), t!("Type or paste it here")),
            Question::Record => (t!("Record number"), t!("Counted from 0")),
            Question::Label(_) => (t!("New label"), t!("A character, name, number or pinyin")),
        };
        // Before the box is drawn, so that it gets this frame's keys too.
        if ui.memory(|memory| memory.focused().is_none()) {
            let next = ui.next_auto_id();
            ui.memory_mut(|memory| memory.request_focus(next));
        }
        let text_box = widgets::text_box(ui, &mut self.text, &name, &hint, f32::INFINITY);
        if text_box.changed() {
            self.complaint = None;
            if let (Question::Label(samples), Some(dataset)) = (&self.question, dataset) {
                let are_lines = dataset.lines_among(samples) == *samples;
                self.candidates =
                    if are_lines { transcript(&self.text) } else { candidates(dataset, &self.text) };
            }
        }
        widgets::entered(ui, &text_box)
    }

    /// Returns the candidate that was clicked.
    fn candidates_and_complaint(&self, ui: &mut Ui) -> Option<Label> {
        let mut clicked = None;
        for (position, label) in self.candidates.iter().enumerate() {
            if widgets::segment(ui, position == 0, label.to_string()).clicked() {
                clicked = Some(label.clone());
            }
        }
        if let Some(complaint) = &self.complaint {
            ui.colored_label(palette(ui).damage, complaint);
        }
        clicked
    }

    fn typed_answer(&self) -> Result<PromptAnswer, String> {
        match &self.question {
            Question::Path(_) if self.text.trim().is_empty() => Err(t!("Type a path first.")),
            Question::Path(purpose) => Ok(PromptAnswer::Path(purpose.clone(), typed_path(&self.text))),
            Question::Record => match self.text.replace([',', ' '], "").parse() {
                Ok(record) => Ok(PromptAnswer::Record(record)),
                Err(_) => Err(t!("That is not a record number.")),
            },
            Question::Label(samples) => match self.candidates.first() {
                Some(label) => Ok(PromptAnswer::Label(samples.clone(), label.clone())),
                None => Err(t!("That is no class of this set, and cannot become one.")),
            },
        }
    }
}

/// Any text can be the transcript of a line.
fn transcript(text: &str) -> Vec<Label> {
    if text.trim().is_empty() { Vec::new() } else { vec![Label::line(text.trim())] }
}

/// What the text spells, and then the classes that it is the reading or the start of.
fn candidates(dataset: &Dataset, text: &str) -> Vec<Label> {
    let mut labels = Vec::from_iter(dataset.classes().label_for(text.trim()));
    if text.is_empty() {
        return labels;
    }
    for label in search::classes_meant(dataset, text) {
        if label.is_class() && !labels.contains(&label) {
            labels.push(label);
        }
    }
    labels.truncate(MOST_CANDIDATES);
    labels
}
