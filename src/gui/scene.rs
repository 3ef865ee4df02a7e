//! What a view gets each frame: the data to draw, and a place to leave its actions.

use std::sync::Arc;

use super::action::Action;
use super::settings::Settings;
use super::thumbnails::Thumbnails;
use super::widgets::captions::Captions;
use super::workspace::{Browse, Session};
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
    pub fn dataset(&self) -> &'a Arc<Dataset> {
        &self.session.dataset
    }

    pub fn act(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }
}
