//! What a workspace holds, and what the view in front has chosen.

use egui::Context;

use super::view_stack::ViewStack;
use crate::gui::action::ViewId;
use crate::gui::panels::{FileList, FilterBox};
use crate::gui::settings::Settings;
use crate::gui::state::{Arrival, Browse, OpenRequest, Session};
use crate::gui::tab::Tab;
use crate::gui::thumbnails::Thumbnails;
use crate::gui::widgets::captions::Captions;
use crate::model::{Message, SampleId, SampleSet};
use crate::system::Folders;

pub struct Workspace {
    pub session: Session,
    pub browse: Browse,
    pub(super) views: ViewStack,
    pub(super) filter_box: FilterBox,
    pub(super) file_list: FileList,
    pub(super) thumbnails: Thumbnails,
    pub(super) captions: Captions,
    /// The files that have been reported as gone, so that a dismissed notice stays away.
    pub(super) lost_files: Vec<Message>,
}

impl Workspace {
    pub fn open(ctx: &Context, request: OpenRequest, folders: &Folders) -> Self {
        Self {
            session: Session::open(ctx, request, folders),
            browse: Browse::default(),
            views: ViewStack::new(),
            filter_box: FilterBox::default(),
            file_list: FileList::default(),
            thumbnails: Thumbnails::new(ctx),
            captions: Captions::default(),
            lost_files: Vec::new(),
        }
    }

    /// Takes in whatever has finished in the background.
    pub fn poll(&mut self, ctx: &Context, settings: &Settings) {
        let sort = settings.sort.as_ref();
        for arrival in self.session.poll(ctx) {
            match arrival {
                Arrival::SavedMarks => self.browse.filter_again(),
                Arrival::Column(column) => self.browse.take_in_column(&column, sort),
            }
        }
        self.browse.poll(ctx, self.session.dataset(), sort);
        if !self.views.front().applies(&self.session) {
            self.views.show(ViewId::SAMPLES, &self.session);
        }
    }

    pub fn tabs(&self) -> Vec<Tab> {
        self.views.tabs(&self.session)
    }

    /// The sample that the view in front is about.
    pub fn current(&self) -> Option<SampleId> {
        self.views.front().current(&self.browse)
    }

    /// The selection that the view in front shows, if it shows one.
    pub(super) fn shown_selection(&self) -> Option<&SampleSet> {
        self.views.front().selection(&self.browse)
    }

    /// What a mark would be put on: the current sample, with the selection if that holds it and is shown.
    pub fn samples_to_mark(&self) -> SampleSet {
        let Some(current) = self.current() else { return SampleSet::new() };
        let dataset = self.session.dataset();
        match self.shown_selection() {
            Some(selection) if selection.contains(current) => dataset.samples_among(selection),
            _ => dataset.samples_among(&current.into()),
        }
    }
}
