//! What a view or panel gets each frame: the data to draw, and a place to leave its actions.

use super::action::Action;
use super::settings::Settings;
use super::state::{Browse, Session};
use super::thumbnails::Thumbnails;
use super::widgets::captions::Captions;
use crate::dataset::Dataset;

pub struct Scene<'a> {
    pub session: &'a Session,
    pub browse: &'a Browse,
    pub settings: &'a Settings,
    pub thumbnails: &'a mut Thumbnails,
    pub captions: &'a mut Captions,
    pub actions: &'a mut Vec<Action>,
}

impl<'a> Scene<'a> {
    pub fn dataset(&self) -> &'a Dataset {
        self.session.dataset()
    }

    /// Asks for something to be done once the frame is drawn.
    pub fn act(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }
}
