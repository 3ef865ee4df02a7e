//! The views of a workspace, of which one is in front.

use crate::gui::action::ViewId;
use crate::gui::state::Session;
use crate::gui::tab::Tab;
use crate::gui::view::View;
use crate::gui::views;

pub struct ViewStack {
    views: Vec<Box<dyn View>>,
    front: usize,
}

impl ViewStack {
    pub fn new() -> Self {
        Self { views: views::all(), front: 0 }
    }

    pub fn front(&self) -> &dyn View {
        &*self.views[self.front]
    }

    pub fn front_mut(&mut self) -> &mut dyn View {
        &mut *self.views[self.front]
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Box<dyn View>> {
        self.views.iter_mut()
    }

    /// Brings a view to the front, if it applies.
    pub fn show(&mut self, id: ViewId, session: &Session) {
        if let Some(position) = self.views.iter().position(|view| view.id() == id && view.applies(session)) {
            self.front = position;
        }
    }

    pub fn tabs(&self, session: &Session) -> Vec<Tab> {
        let mut tabs = plain_tabs(&self.views);
        for (tab, view) in tabs.iter_mut().zip(&self.views) {
            tab.applies = view.applies(session);
            tab.badge = view.badge(session);
        }
        tabs[self.front].is_in_front = true;
        tabs
    }
}

/// What the menu and the shortcut sheet list while nothing is open.
pub fn tabs_without_data() -> Vec<Tab> {
    plain_tabs(&views::all())
}

fn plain_tabs(views: &[Box<dyn View>]) -> Vec<Tab> {
    views.iter().enumerate().map(|(position, view)| Tab::new(view.id(), view.title(), position)).collect()
}
