//! Runs `export`, and reads the folder that it wrote.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Outcome, PROGRAM, Sandbox, files_under, json_lines, text};

pub const FORMATS: [&str; 5] = ["png", "tfrecord", "npz", "gnt", "idx"];

impl Sandbox {
    /// `arguments` are parted by spaces.
    pub fn export_command(&self, arguments: &str, out: &str) -> Command {
        let mut command = self.command(PROGRAM);
        command.arg("export").args(arguments.split_whitespace()).args(["--out", out]);
        command
    }

    pub fn export_to(&self, arguments: &str, out: &str) -> Outcome {
        Outcome::of(&mut self.export_command(arguments, out))
    }

    /// Exports into a new folder, and asserts the exit status.
    #[track_caller]
    pub fn export_with_status(&self, arguments: &str, status: i32) -> Output {
        let name = (1..).map(|number| format!("out{number}")).find(|name| !self.path(name).exists()).unwrap();
        Output { outcome: self.export_to(arguments, &name).exits(status), folder: self.path(&name), name }
    }

    #[track_caller]
    pub fn export(&self, arguments: &str) -> Output {
        self.export_with_status(arguments, 0)
    }

    /// Asserts that an export is not done, and that it leaves nothing behind.
    #[track_caller]
    pub fn refuses(&self, arguments: &str) -> Outcome {
        let before = self.names_in("");
        let outcome = self.export_to(arguments, "refused").exits(2);
        assert_eq!(self.names_in(""), before);
        assert_eq!(outcome.stdout, "");
        outcome
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        names_in(self.path(folder))
    }
}

fn names_in(folder: PathBuf) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Every file's bytes, by its path within `folder`.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let read = |path: PathBuf| (path.strip_prefix(folder).unwrap().into(), fs::read(path).unwrap());
    files_under(folder).into_iter().map(read).collect()
}

/// A finished export.
pub struct Output {
    pub outcome: Outcome,
    /// The folder, as a path within the sandbox.
    pub name: String,
    folder: PathBuf,
}

impl Output {
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        Self { outcome: self.outcome.says(text), ..self }
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        Self { outcome: self.outcome.prints(text), ..self }
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        names_in(self.folder.join(folder))
    }

    #[track_caller]
    pub fn bytes(&self, file: &str) -> Vec<u8> {
        fs::read(self.folder.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    pub fn text(&self, file: &str) -> String {
        String::from_utf8(self.bytes(file)).unwrap()
    }

    pub fn labels(&self) -> Vec<String> {
        self.text("labels.txt").lines().map(String::from).collect()
    }

    pub fn summary(&self) -> Value {
        serde_json::from_str(&self.text("export.json")).unwrap()
    }

    pub fn manifest(&self) -> Vec<Value> {
        json_lines(&self.text("manifest.jsonl"))
    }

    /// One field of each line of the manifest.
    pub fn column(&self, field: &str) -> Vec<String> {
        self.manifest().iter().map(|line| text(&line[field])).collect()
    }

    /// How often each value of a manifest field occurs among the files under `folder`.
    pub fn tally(&self, folder: &str, field: &str) -> BTreeMap<String, usize> {
        let mut tally = BTreeMap::new();
        for line in self.manifest().iter().filter(|line| text(&line["file"]).starts_with(folder)) {
            *tally.entry(text(&line[field])).or_default() += 1;
        }
        tally
    }

    pub fn images(&self) -> Vec<image::DynamicImage> {
        self.column("file").iter().map(|file| image::open(self.folder.join(file)).unwrap()).collect()
    }
}
