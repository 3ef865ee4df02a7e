//! A view as the tab bar, the Go menu, the keys and the shortcut sheet know it.

use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::action::ViewId;
use super::command::shortcut_text;

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

pub struct Tab {
    pub view: ViewId,
    pub title: String,
    pub shortcut: Option<KeyboardShortcut>,
    /// Whether the view has anything to say about what is open.
    pub applies: bool,
    pub is_in_front: bool,
    /// A count of errors, or 0.
    pub badge: usize,
}

impl Tab {
    /// The tab of the view at `position` in the list of views, with nothing open.
    pub fn new(view: ViewId, title: String, position: usize) -> Self {
        let shortcut = DIGITS.get(position).map(|&digit| KeyboardShortcut::new(Modifiers::COMMAND, digit));
        Self { view, title, shortcut, applies: false, is_in_front: false, badge: 0 }
    }

    /// Its shortcut as the user reads it, or nothing.
    pub fn key(&self, ctx: &Context) -> String {
        self.shortcut.map(|shortcut| shortcut_text(ctx, &shortcut)).unwrap_or_default()
    }

    pub fn tooltip(&self, ctx: &Context) -> String {
        match self.shortcut {
            Some(_) => format!("{} ({})", self.title, self.key(ctx)),
            None => self.title.clone(),
        }
    }
}
