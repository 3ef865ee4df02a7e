//! Keeps `settings.json` in step with the settings.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::settings::{Settings, VERSION};
use super::task::Task;
use crate::model::Result;
use crate::system::save;

/// The least time between two saves.
const PAUSE: Duration = Duration::from_millis(500);

pub struct SettingsFile {
    path: PathBuf,
    /// A file that a newer version wrote is left as it is.
    is_newer: bool,
    saved: Settings,
    saved_at: Instant,
    saving: Option<Task<()>>,
}

impl SettingsFile {
    /// A file that is missing or damaged gives the default settings.
    pub fn load(folder: &Path) -> (Self, Settings) {
        let path = folder.join("settings.json");
        let text = std::fs::read(&path).unwrap_or_default();
        let stored: serde_json::Value = serde_json::from_slice(&text).unwrap_or_default();
        let is_newer = stored["version"].as_u64().is_some_and(|version| version > VERSION.into());
        let mut settings: Settings = serde_json::from_value(stored).unwrap_or_default();
        settings.set_tile_size(settings.tile_size);
        settings.zoom = settings.zoom.clamp(0.5, 4.0);
        settings.window_size = settings.window_size.map(|side| side.clamp(600.0, 8000.0));
        let file = Self { path, is_newer, saved: settings.clone(), saved_at: Instant::now(), saving: None };
        (file, settings)
    }

    /// Saves changed settings in the background. Fails only if the last save panicked.
    pub fn save_if_changed(&mut self, ctx: &egui::Context, settings: &Settings) -> Result<()> {
        if let Some(task) = &self.saving {
            let Some(ended) = task.poll() else { return Ok(()) };
            self.saving = None;
            ended?;
        }
        if !self.is_behind(settings) {
            return Ok(());
        }
        if self.saved_at.elapsed() < PAUSE {
            ctx.request_repaint_after(PAUSE);
            return Ok(());
        }
        self.saved = settings.clone();
        self.saved_at = Instant::now();
        let (path, settings) = (self.path.clone(), settings.clone());
        self.saving = Some(Task::spawn(ctx, move |_| write(&path, &settings)));
        Ok(())
    }

    /// Returns when `settings` are on disk.
    pub fn finish(&mut self, settings: &Settings) {
        if let Some(task) = self.saving.take() {
            _ = task.wait();
        }
        if self.is_behind(settings) {
            write(&self.path, settings);
        }
    }

    fn is_behind(&self, settings: &Settings) -> bool {
        !self.is_newer && *settings != self.saved
    }
}

/// Forgetting a window size is not worth interrupting anyone for, so a failure goes unreported.
fn write(path: &Path, settings: &Settings) {
    if let Ok(text) = serde_json::to_vec_pretty(settings) {
        _ = save::replace_own_file(path, text.as_slice());
    }
}
