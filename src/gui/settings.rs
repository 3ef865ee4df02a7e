//! What the window remembers between runs, in `settings.json`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::Color32;
use serde::{Deserialize, Serialize};

use super::command::Command;
use super::language::Language;
use super::task::Task;
use super::theme::TILE_SIZES;
use crate::dataset::{Dataset, Sort};
use crate::export::{Fit, Schema, Size, Target};
use crate::image::{Image, Resample};
use crate::sample::SampleId;

const VERSION: u32 = 1;
const MOST_RECENT: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Appearance {
    #[default]
    System,
    Light,
    Dark,
}

/// How samples are shown. It never reaches an export or a saved image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    pub invert: bool,
    pub transpose: bool,
}

impl Look {
    pub fn apply(self, image: Image) -> Image {
        let mut image = if self.transpose { image.transposed() } else { image };
        if self.invert {
            image.invert();
        }
        image
    }

    /// What to fill the space around a sample with; `None` for a photograph.
    pub fn paper(self, dataset: &Dataset, id: SampleId, image: &Image) -> Option<Color32> {
        let [grey, ..] = (image.channels == 1).then(|| dataset.paper(id))?;
        Some(Color32::from_gray(if self.invert { !grey } else { grey }))
    }
}

/// The export dialog's memory: nothing in it changes which samples are written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExportHabits {
    pub to: Target,
    pub schema: Schema,
    pub size: Option<Size>,
    pub fit: Fit,
    pub resample: Resample,
    /// The folder that the last export was made in.
    pub parent: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub window_size: [f32; 2],
    pub maximized: bool,
    pub zoom: f32,
    pub appearance: Appearance,
    pub language: Language,
    pub tile_size: f32,
    pub look: Look,
    pub true_scale: bool,
    pub sort: Sort,
    pub export: ExportHabits,
    /// Each item is the paths that were opened together.
    pub recent: Vec<Vec<String>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            window_size: [1440.0, 860.0],
            maximized: false,
            zoom: 1.0,
            appearance: Appearance::default(),
            language: Language::default(),
            tile_size: 72.0,
            look: Look::default(),
            true_scale: false,
            sort: Sort::default(),
            export: ExportHabits::default(),
            recent: Vec::new(),
        }
    }
}

impl Settings {
    pub fn remember(&mut self, paths: &[PathBuf]) {
        let lasting = |path: &PathBuf| match crate::source::as_url(path) {
            // An address with a password or a query may hold a secret.
            Some(url) => (!url.contains(['@', '?'])).then(|| url.to_owned()),
            None => std::path::absolute(path).ok()?.into_os_string().into_string().ok(),
        };
        if let Some(item) = paths.iter().map(lasting).collect::<Option<Vec<_>>>() {
            self.recent.retain(|other| *other != item);
            self.recent.insert(0, item);
            self.recent.truncate(MOST_RECENT);
        }
    }

    /// Whether a command that switches something has it switched on.
    pub fn is_on(&self, command: Command) -> bool {
        match command {
            Command::Invert => self.look.invert,
            Command::Transpose => self.look.transpose,
            Command::TrueScale => self.true_scale,
            _ => false,
        }
    }

    pub fn set_tile_size(&mut self, size: f32) {
        self.tile_size = size.clamp(*TILE_SIZES.start(), *TILE_SIZES.end());
    }
}

/// Keeps the file in step with the settings.
pub struct SettingsFile {
    /// `None` for a file of a newer version, which is left as it is.
    path: Option<PathBuf>,
    saved: Settings,
    saved_at: Instant,
    saving: Option<Task<()>>,
}

impl SettingsFile {
    pub fn load(folder: &Path) -> (Self, Settings) {
        let path = folder.join("settings.json");
        let stored: serde_json::Value =
            std::fs::read(&path).ok().and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
        let is_newer = stored["version"].as_u64().is_some_and(|version| version > VERSION.into());
        let mut settings: Settings = serde_json::from_value(stored).unwrap_or_default();
        settings.set_tile_size(settings.tile_size);
        settings.zoom = settings.zoom.clamp(0.5, 4.0);
        settings.window_size = settings.window_size.map(|side| side.clamp(600.0, 8000.0));
        (
            Self {
                path: (!is_newer).then_some(path),
                saved: settings.clone(),
                saved_at: Instant::now(),
                saving: None,
            },
            settings,
        )
    }

    /// Saves changed settings in the background, at most twice a second.
    pub fn keep_up(&mut self, ctx: &egui::Context, settings: &Settings) {
        const PAUSE: Duration = Duration::from_millis(500);
        self.saving.take_if(|task| task.poll().is_some());
        if *settings == self.saved || self.saving.is_some() {
            return;
        }
        if self.saved_at.elapsed() < PAUSE {
            return ctx.request_repaint_after(PAUSE);
        }
        (self.saved, self.saved_at) = (settings.clone(), Instant::now());
        let (path, settings) = (self.path.clone(), settings.clone());
        self.saving = Some(Task::spawn(ctx, move |_| write(path, &settings)));
    }

    pub fn finish(&mut self, settings: &Settings) {
        self.saving.take().map(Task::wait);
        if *settings != self.saved {
            write(self.path.clone(), settings);
        }
    }
}

fn write(path: Option<PathBuf>, settings: &Settings) {
    if let Some((path, text)) = path.zip(serde_json::to_vec_pretty(settings).ok()) {
        // Forgetting a window size is not worth interrupting anyone for.
        _ = crate::save::own_file(&path, text.as_slice());
    }
}
