//! Keeps `settings.json` in step with the settings.

use std::fs;
use std::io::ErrorKind;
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
    /// A file is left as it is if a newer version wrote it, or if it can be neither read nor set aside.
    is_left_alone: bool,
    saved: Settings,
    saved_at: Instant,
    saving: Option<Task<()>>,
}

impl SettingsFile {
    /// A file that is missing or damaged gives the default settings. A damaged one is set aside.
    pub fn load(folder: &Path) -> (Self, Settings) {
        let path = folder.join("settings.json");
        let (mut settings, is_left_alone) = match fs::read(&path) {
            Ok(text) => {
                let stored: serde_json::Value = serde_json::from_slice(&text).unwrap_or_default();
                let is_newer = stored["version"].as_u64().is_some_and(|version| version > VERSION.into());
                let is_object = stored.is_object();
                match serde_json::from_value::<Settings>(stored) {
                    Ok(settings) if is_object => (settings, is_newer),
                    _ => (Settings::default(), is_newer || !set_aside(&path)),
                }
            }
            Err(error) => (Settings::default(), error.kind() != ErrorKind::NotFound),
        };
        settings.set_tile_size(settings.tile_size);
        settings.zoom = settings.zoom.clamp(0.5, 4.0);
        settings.window_size = settings.window_size.map(|side| side.clamp(600.0, 8000.0));
        let file =
            Self { path, is_left_alone, saved: settings.clone(), saved_at: Instant::now(), saving: None };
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
        !self.is_left_alone && *settings != self.saved
    }
}

/// Renames `settings.json` to `settings.damaged-1.json`, or the next number that is free. Returns whether
/// that worked.
pub fn set_aside(path: &Path) -> bool {
    let mut names = (1..1000).map(|number| path.with_extension(format!("damaged-{number}.json")));
    names.find(|name| name.symlink_metadata().is_err()).is_some_and(|name| fs::rename(path, name).is_ok())
}

/// Forgetting a window size is not worth interrupting anyone for, so a failure goes unreported.
fn write(path: &Path, settings: &Settings) {
    if let Ok(text) = serde_json::to_vec_pretty(settings) {
        _ = save::replace_own_file(path, text.as_slice());
    }
}
