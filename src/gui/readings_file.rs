//! `readings.json`: the choices that were made in the reading sheet, for each set of opened paths.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use egui::Context;
use serde::{Deserialize, Serialize};

use super::settings::storable_path;
use super::settings_file::set_aside;
use super::task::Task;
use crate::format::ReadingOptions;
use crate::model::{Error, Message, Result, msg};
use crate::system::save;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct StoredReadings {
    version: u64,
    readings: Vec<Reading>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Reading {
    /// Whole paths, in order.
    paths: Vec<String>,
    /// They may be the defaults, which says that the user has seen the sheet and kept them.
    options: ReadingOptions,
}

pub struct ReadingsFile {
    path: PathBuf,
    readings: Vec<Reading>,
    /// Why the file gave nothing, until the user has been told.
    loading_failure: Option<Error>,
    unsaved: Vec<Reading>,
    saving: Option<Task<Result<()>>>,
}

impl ReadingsFile {
    pub fn load(folder: &Path) -> Self {
        let path = folder.join("readings.json");
        let (readings, loading_failure) = match read(&path) {
            Ok(readings) => (readings, None),
            Err(cause) => (Vec::new(), Some(Error::input(&path, cause))),
        };
        Self { path, readings, loading_failure, unsaved: Vec::new(), saving: None }
    }

    /// What was chosen when these paths were last open together.
    pub fn recall(&self, paths: &[PathBuf]) -> Option<&ReadingOptions> {
        let paths = stored_paths(paths)?;
        self.readings.iter().find(|reading| reading.paths == paths).map(|reading| &reading.options)
    }

    /// Nothing is remembered for the demo, or for an address that may hold a secret.
    pub fn remember(&mut self, paths: &[PathBuf], options: &ReadingOptions) {
        let Some(paths) = stored_paths(paths) else { return };
        let mut options = options.clone();
        // The next start may be from another folder.
        for path in [&mut options.class_names, &mut options.label_file].into_iter().flatten() {
            *path = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
        }
        let reading = Reading { paths, options };
        replace(&mut self.readings, reading.clone());
        self.unsaved.push(reading);
    }

    /// Saves new choices in the background. Fails once for each failure to load or save.
    pub fn poll(&mut self, ctx: &Context) -> Result<()> {
        if let Some(error) = self.loading_failure.take() {
            return Err(error);
        }
        if let Some(task) = &self.saving {
            let Some(ended) = task.poll() else { return Ok(()) };
            self.saving = None;
            ended.flatten()?;
        }
        if !self.unsaved.is_empty() {
            let (path, unsaved) = (self.path.clone(), std::mem::take(&mut self.unsaved));
            self.saving = Some(Task::spawn(ctx, move |_| add_to_file(&path, unsaved)));
        }
        Ok(())
    }

    /// Returns when all that can be saved is on disk.
    pub fn finish(&mut self) {
        if let Some(task) = self.saving.take() {
            _ = task.wait();
        }
        if !self.unsaved.is_empty() {
            _ = add_to_file(&self.path, std::mem::take(&mut self.unsaved));
        }
    }
}

fn stored_paths(paths: &[PathBuf]) -> Option<Vec<String>> {
    // `set/` and `set` are one folder.
    let stored = |path: &PathBuf| Some(storable_path(path)?.trim_end_matches(['/', '\\']).to_owned());
    let mut paths: Vec<String> = paths.iter().map(stored).collect::<Option<_>>()?;
    paths.sort();
    if paths.is_empty() { None } else { Some(paths) }
}

fn replace(readings: &mut Vec<Reading>, reading: Reading) {
    readings.retain(|earlier| earlier.paths != reading.paths);
    readings.push(reading);
}

/// A damaged file is set aside, and one from a newer version is left as it is.
fn read(path: &Path) -> Result<Vec<Reading>, Message> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        Err(error) => return Err(msg!("{0}", error)),
    };
    let json: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
    if json["version"].as_u64().is_some_and(|version| version > VERSION) {
        return Err(msg!("A newer Glyphscope wrote it, so choices of how to read files are not remembered."));
    }
    match serde_json::from_value::<StoredReadings>(json) {
        Ok(stored) => Ok(stored.readings),
        Err(_) if set_aside(path) => Err(msg!(
            "It is damaged, and has been set aside. Earlier choices of how to read files are not applied."
        )),
        Err(_) => Err(msg!("It is damaged, so choices of how to read files are not remembered.")),
    }
}

/// Reads the file again first, because another window may have added to it.
fn add_to_file(path: &Path, new_readings: Vec<Reading>) -> Result<()> {
    let mut readings = read(path).map_err(|cause| Error::input(path, cause))?;
    for reading in new_readings {
        replace(&mut readings, reading);
    }
    let text = format!("{:#}\n", serde_json::json!(StoredReadings { version: VERSION, readings }));
    save::replace_own_file(path, text.as_bytes())
}
