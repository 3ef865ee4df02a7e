//! What the window remembers between runs.

use std::path::{Path, PathBuf};

use egui::Color32;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::command::Command;
use super::language::{Language, t};
use super::theme::TILE_SIZES;
use crate::dataset::{Dataset, Direction, Sort};
use crate::export::{Fit, Schema, Size, Target};
use crate::model::{ColumnName, Image, Resample, SampleId};
use crate::source::as_url;

/// The version of the stored form.
pub const VERSION: u32 = 1;
const MOST_RECENT: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Appearance {
    #[default]
    System,
    Light,
    Dark,
}

impl From<Appearance> for egui::ThemePreference {
    fn from(appearance: Appearance) -> Self {
        match appearance {
            Appearance::System => Self::System,
            Appearance::Light => Self::Light,
            Appearance::Dark => Self::Dark,
        }
    }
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
        if image.channels != 1 {
            return None;
        }
        let [grey, ..] = dataset.paper(id);
        Some(Color32::from_gray(if self.invert { u8::MAX - grey } else { grey }))
    }
}

/// The export dialog's memory: nothing in it changes which samples are written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LastExport {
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
    /// `None` is file order.
    #[serde(serialize_with = "write_sort", deserialize_with = "read_sort")]
    pub sort: Option<Sort>,
    pub export: LastExport,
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
            sort: None,
            export: LastExport::default(),
            recent: Vec::new(),
        }
    }
}

impl Settings {
    /// Puts `paths` first among the recent ones, unless one of them cannot be stored.
    pub fn add_recent(&mut self, paths: &[PathBuf]) {
        let item: Option<Vec<String>> = paths.iter().map(|path| storable_path(path)).collect();
        let Some(item) = item else { return };
        self.recent.retain(|other| *other != item);
        self.recent.insert(0, item);
        self.recent.truncate(MOST_RECENT);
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

    /// Whether the grid's order is one that only a ranking gives.
    pub fn sort_needs_ranking(&self) -> bool {
        self.sort.as_ref().is_some_and(|sort| sort.column == ColumnName::ODDNESS)
    }
}

pub fn storable_path(path: &Path) -> Option<String> {
    match as_url(path) {
        // An address with a password or a query may hold a secret.
        Some(url) if url.contains(['@', '?']) => None,
        Some(url) => Some(url.to_owned()),
        None => std::path::absolute(path).ok()?.into_os_string().into_string().ok(),
    }
}

/// An order that the Sort menu offers.
pub struct SortChoice {
    pub sort: Option<Sort>,
    pub title: String,
    stored_as: &'static str,
}

pub fn sort_choices() -> [SortChoice; 4] {
    let by = |column, direction| Some(Sort { column, direction });
    let choice = |stored_as, title, sort| SortChoice { sort, title, stored_as };
    [
        choice("file", t!("file order"), None),
        choice("class", t!("character"), by(ColumnName::LABEL, Direction::Ascending)),
        choice("size", t!("size"), by(ColumnName::AREA, Direction::Ascending)),
        choice("oddness", t!("oddness"), by(ColumnName::ODDNESS, Direction::Descending)),
    ]
}

/// The stored form has words only for the menu's orders. Any other is stored as file order.
fn write_sort<S: Serializer>(sort: &Option<Sort>, serializer: S) -> Result<S::Ok, S::Error> {
    let choice = sort_choices().into_iter().find(|choice| choice.sort == *sort);
    serializer.serialize_str(choice.map_or("file", |choice| choice.stored_as))
}

fn read_sort<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Sort>, D::Error> {
    let word = String::deserialize(deserializer)?;
    let choice = sort_choices().into_iter().find(|choice| choice.stored_as == word);
    Ok(choice.and_then(|choice| choice.sort))
}
