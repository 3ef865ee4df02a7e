//! Small dialogs: a question with one line to type, the shortcuts, About, and quitting.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{ScrollArea, Ui};
use egui_extras::{Column, TableBuilder};

use crate::dataset::{Census, Dataset, Term, search};
use crate::gui::action::Errand;
use crate::gui::command::Group;
use crate::gui::language::t;
use crate::gui::theme::{self, palette};
use crate::gui::widgets;
use crate::label::Label;
use crate::platform::typed_path;

const NOTICES: &str = concat!(
    include_str!("../../../assets/third-party.txt"),
    "\n",
    include_str!("../../../assets/fonts/OFL.txt")
);

pub enum Question {
    Path(Errand),
    Record,
    /// For so many samples.
    Label(u64),
}

pub enum Reply {
    Path(Errand, PathBuf),
    Record(u32),
    Label(Label),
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
        let proposal = if let Question::Path(errand) = &question {
            errand.file_name().map(|name| format!("~/{name}"))
        } else {
            None
        };
        Self { question, text: proposal.unwrap_or_default(), complaint: None, candidates: Vec::new() }
    }

    /// Returns whether it is over. `accept` may turn a reply down with a reason.
    pub fn ui(
        &mut self,
        ui: &Ui,
        dataset: Option<Arc<Dataset>>,
        accept: impl FnOnce(Reply) -> Result<(), String>,
    ) -> bool {
        let (title, name, hint) = match &self.question {
            Question::Path(errand) => (errand.title(), t!("Path"), t!("Type or paste it here")),
            Question::Record => {
                (t!("Go to a record of the current file"), t!("Record number"), t!("Counted from 0"))
            }
            Question::Label(count) => (
                t!("Relabel {0 sample|samples}", *count),
                t!("New label"),
                t!("A character, name, number or pinyin"),
            ),
        };
        let ((reply, cancels), escaped) = widgets::dialog(ui, "prompt", title, 440.0, |ui| {
            // Before the box is drawn, so that it gets this frame's keys too.
            if ui.memory(|memory| memory.focused().is_none()) {
                let next = ui.next_auto_id();
                ui.memory_mut(|memory| memory.request_focus(next));
            }
            let text_box = widgets::text_box(ui, &mut self.text, &name, &hint, f32::INFINITY);
            let entered = widgets::entered(ui, &text_box);
            if text_box.changed() {
                self.complaint = None;
                self.candidates = dataset
                    .as_ref()
                    .filter(|_| matches!(self.question, Question::Label(_)))
                    .map(|dataset| candidates(dataset, &self.text))
                    .unwrap_or_default();
            }
            let mut picked = None;
            ui.horizontal_wrapped(|ui| {
                for (index, label) in self.candidates.iter().enumerate() {
                    picked = picked.take().or(widgets::segment(ui, index == 0, label.to_string())
                        .clicked()
                        .then(|| Ok(Reply::Label(label.clone()))));
                }
                self.complaint.as_ref().map(|complaint| ui.colored_label(palette(ui).damage, complaint));
            });
            let (confirms, cancels) = buttons(ui, t!("OK"), t!("Cancel"));
            (picked.or((entered || confirms).then(|| self.reply())), cancels)
        });
        match reply.map(|reply| reply.and_then(accept)) {
            Some(Ok(())) => return true,
            Some(Err(complaint)) => self.complaint = Some(complaint),
            None => {}
        }
        cancels || escaped
    }

    fn reply(&self) -> Result<Reply, String> {
        match &self.question {
            Question::Path(_) if self.text.trim().is_empty() => Err(t!("Type a path first.")),
            Question::Path(errand) => Ok(Reply::Path(errand.clone(), typed_path(&self.text))),
            Question::Record => self
                .text
                .replace([',', ' '], "")
                .parse()
                .map(Reply::Record)
                .map_err(|_| t!("That is not a record number.")),
            Question::Label(_) => self
                .candidates
                .first()
                .cloned()
                .map(Reply::Label)
                .ok_or_else(|| t!("That is no class of this set, and cannot become one.")),
        }
    }
}

/// What the text spells, and then the classes that it is the reading or the start of.
fn candidates(dataset: &Dataset, text: &str) -> Vec<Label> {
    const MOST: usize = 16;
    let mut labels: Vec<_> = dataset.classes().label_for(text.trim()).into_iter().collect();
    let offers = if text.is_empty() || dataset.classes().has_lines() {
        Vec::new()
    } else {
        search::offers(dataset, &Census::default(), text)
    };
    for offer in offers {
        if let [Term::Class(label)] = offer.terms.as_slice()
            && labels.len() < MOST
            && label.is_class()
            && !labels.contains(label)
        {
            labels.push(label.clone());
        }
    }
    labels
}

/// The two buttons that end a dialog, and which was clicked.
pub fn buttons(ui: &mut Ui, confirm: String, cancel: String) -> (bool, bool) {
    ui.add_space(theme::GAP);
    widgets::bar(
        ui,
        |_| {},
        |ui| {
            (
                ui.add(widgets::primary(ui, confirm)).clicked(),
                !cancel.is_empty() && ui.add(widgets::button(cancel)).clicked(),
            )
        },
    )
    .1
}

#[derive(Clone, Copy)]
pub enum Sheet {
    Shortcuts,
    About,
    ExportRunning,
    MarksUnsaved,
}

pub enum Answer {
    Close,
    Leave,
}

impl Sheet {
    pub fn ui(self, ui: &Ui) -> Option<Answer> {
        let closable = |ui: &mut Ui, content: fn(&mut Ui)| {
            ScrollArea::vertical()
                .min_scrolled_height(ui.ctx().content_rect().height() - 190.0)
                .max_height(ui.ctx().content_rect().height() - 190.0)
                .show(ui, content);
            (buttons(ui, t!("Close"), String::new()).0, false)
        };
        let ((closes, leaves), escaped) = match self {
            Self::Shortcuts => widgets::dialog(ui, "shortcuts", t!("Keyboard shortcuts"), 860.0, |ui| {
                closable(ui, shortcuts)
            }),
            Self::About => widgets::dialog(
                ui,
                "about",
                format!("Glyphscope {}", env!("CARGO_PKG_VERSION")),
                600.0,
                |ui| closable(ui, about),
            ),
            Self::MarksUnsaved => {
                widgets::dialog(ui, "unsaved", t!("Some marks are not saved"), 400.0, |ui| {
                    ui.label(t!("If you go on, they are lost. Saving is tried again with your next mark."));
                    buttons(ui, t!("Stay"), t!("Lose them"))
                })
            }
            Self::ExportRunning => widgets::dialog(ui, "quit", t!("An export is running"), 400.0, |ui| {
                ui.label(t!("If you quit now, it stops, and nothing of it is kept."));
                buttons(ui, t!("Keep exporting"), t!("Stop and quit"))
            }),
        };
        leaves.then_some(Answer::Leave).or((closes || escaped).then_some(Answer::Close))
    }
}

fn shortcuts(ui: &mut Ui) {
    const COLUMNS: [&[Group]; 3] =
        [&[Group::Open, Group::Select, Group::Help], &[Group::Go, Group::View], &[Group::Mark, Group::Move]];
    ui.spacing_mut().item_spacing = egui::vec2(12.0, 2.0);
    ui.columns_const(|columns: &mut [Ui; 3]| {
        for (ui, groups) in columns.iter_mut().zip(COLUMNS) {
            ui.spacing_mut().item_spacing.x = theme::GAP;
            for &group in groups {
                widgets::section(ui, group.name());
                let (ctx, table) = (
                    ui.ctx().clone(),
                    TableBuilder::new(ui).id_salt(group as u8).vscroll(false).striped(false),
                );
                table
                    .column(Column::remainder().clip(true))
                    .column(Column::exact(if group == Group::Mark { 116.0 } else { 88.0 }).clip(true))
                    .body(|mut body| {
                        for command in group.commands().filter(|command| !command.shortcuts().is_empty()) {
                            body.row(17.0, |mut row| {
                                row.col(|ui| _ = ui.label(command.name().trim_end_matches('…')));
                                row.col(|ui| {
                                    _ = ui.label(
                                        egui::RichText::new(command.keys(&ctx).join(", ")).small().weak(),
                                    )
                                });
                            });
                        }
                    });
            }
        }
    });
    ui.add_space(theme::SECTION_GAP);
    ui.weak(t!("Shift and Ctrl extend a selection. Ctrl and the wheel zoom the grid or an image. Ctrl with + or − scales the whole window."));
}

fn about(ui: &mut Ui) {
    ui.label(t!("A browser for handwriting datasets. Free software under the MIT or Apache 2.0 licence."));
    widgets::section(ui, t!("Third-party notices"));
    let lines: Vec<_> = NOTICES.lines().collect();
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::both().max_height(320.0).auto_shrink(false).show_rows(
        ui,
        ui.text_style_height(&egui::TextStyle::Monospace),
        lines.len(),
        |ui, shown| {
            lines[shown].iter().for_each(|line| {
                _ = ui.add(egui::Label::new(egui::RichText::new(*line).monospace()).extend())
            });
        },
    );
}
