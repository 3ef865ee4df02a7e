//! The folder to export to: what is proposed, what is typed, and whether it can be written.

use std::path::{Path, PathBuf};

use egui::{Context, Ui};

use crate::export;
use crate::gui::dialogs::form_controls::path_box;
use crate::gui::language::t;
use crate::gui::path_purpose::PathPurpose;
use crate::gui::scene::Scene;
use crate::gui::task::Derived;
use crate::model::{Error, Result, file_name};
use crate::system::platform::typed_path;

const LAST_PROPOSAL: u32 = 100;

#[derive(PartialEq)]
struct FolderKey {
    text: String,
    focus_count: u64,
}

pub struct OutputFolder {
    text: String,
    /// The name to propose inside whatever folder is browsed to.
    name: String,
    /// While a proposed folder is taken, `name-2`, `name-3` and so on are tried. `None` once the user types.
    proposal: Option<u32>,
    check: Derived<FolderKey, Result<()>>,
}

impl OutputFolder {
    pub fn new(parent: &Path, name: &str) -> Self {
        let name = file_name::portable(name.trim_start_matches('-'));
        let mut folder = Self { text: String::new(), name, proposal: None, check: Derived::default() };
        folder.set_parent(parent);
        folder
    }

    pub fn set_parent(&mut self, parent: &Path) {
        self.text = parent.join(&self.name).display().to_string();
        self.proposal = Some(1);
    }

    pub fn path(&self) -> PathBuf {
        typed_path(&self.text)
    }

    /// The folder that it lies in, as the settings store it.
    pub fn absolute_parent(&self) -> Option<String> {
        let path = std::path::absolute(self.path()).ok()?;
        Some(path.parent()?.to_str()?.to_owned())
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Whether the folder as it is typed has been looked at.
    pub fn is_checked(&self) -> bool {
        self.check.is_current() && self.check.key().is_some_and(|key| key.text == self.text)
    }

    /// Why it cannot be written to, if that is known.
    pub fn refusal(&self) -> Option<&Error> {
        if self.is_checked() { self.check.value()?.as_ref().err() } else { None }
    }

    /// Looks at the folder again whenever the text or `focus_count` changes.
    pub fn check(&mut self, ctx: &Context, focus_count: u64) {
        let path = self.path();
        let key = FolderKey { text: self.text.clone(), focus_count };
        self.check.update(ctx, key, || move || export::check_output_folder(&path));
        if self.refusal().is_some()
            && let Some(number @ ..LAST_PROPOSAL) = self.proposal
        {
            self.proposal = Some(number + 1);
            self.text =
                self.path().with_file_name(format!("{}-{}", self.name, number + 1)).display().to_string();
            ctx.request_repaint();
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let before = self.text.clone();
        let (name, hint) = (t!("Output folder"), t!("A new or empty folder"));
        path_box(ui, scene.actions, &mut self.text, &name, &hint, PathPurpose::ExportFolder);
        if self.text != before {
            self.proposal = None;
        }
    }
}
