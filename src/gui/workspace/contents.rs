//! What a workspace holds, and what the view in front has chosen.

use egui::Context;

use super::view_stack::ViewStack;
use crate::dataset::Revision;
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
    /// The labels that the thumbnails of class means were made with.
    pub(super) labels_of_means: Revision,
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
            labels_of_means: Revision::default(),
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

    /// The selection that is counted and can be exported: that of the view in front, or else the grid's.
    pub(super) fn selection(&self) -> &SampleSet {
        self.views.front().selection(&self.browse).unwrap_or(self.browse.selection())
    }

    /// What a mark would be put on: the current entry, with the selection if that holds it and is shown.
    pub fn entries_to_mark(&self) -> SampleSet {
        let Some(current) = self.current() else { return SampleSet::new() };
        match self.views.front().selection(&self.browse) {
            Some(selection) if selection.contains(current) => selection.clone(),
            _ => current.into(),
        }
    }
}
