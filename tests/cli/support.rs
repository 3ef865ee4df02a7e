//! Runs the executable in a folder of its own, and reads what it printed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_glyphscope");

/// A temporary working folder, with a home for the program beside it.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sandbox.path("")).unwrap();
        sandbox
    }

    /// A sandbox that holds one file.
    pub fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, bytes);
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    /// Where the program keeps saved indexes, downloads and scratch space.
    pub fn cache(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// `program`, set to run here with no display and no proxy.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("GLYPHSCOPE_HOME", self.0.path());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(self.command(PROGRAM).args(arguments))
    }

    pub fn info(&self, path: &str) -> Outcome {
        self.run(&["info", path, "--json"])
    }

    pub fn check(&self, path: &str) -> Outcome {
        self.run(&["check", path, "--json"])
    }

    pub fn list(&self, path: &str) -> Outcome {
        self.run(&["list", path, "--json"])
    }

    /// Every sample of `path` in order, doubtful ones too, as a PNG export gives it.
    pub fn exported(&self, path: &str) -> Vec<Exported> {
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("out");
        let options = ["--to", "png", "--keep-doubtful", "--rescale", "--out", out.to_str().unwrap()];
        let outcome = Outcome::of(self.command(PROGRAM).args(["export", path]).args(options));
        assert!(outcome.status < 2, "{outcome:#?}");
        let read = |line: Value| {
            let image = image::open(out.join(line["file"].as_str().unwrap())).unwrap();
            Exported { width: image.width(), height: image.height(), pixels: image.into_bytes(), line }
        };
        json_lines(&fs::read_to_string(out.join("manifest.jsonl")).unwrap()).into_iter().map(read).collect()
    }

    pub fn pixels(&self, path: &str) -> Vec<Vec<u8>> {
        self.exported(path).into_iter().map(|image| image.pixels).collect()
    }
}

/// One image of a PNG export.
pub struct Exported {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u8>,
    /// Its line in the manifest.
    pub line: Value,
}

/// How one run ended.
#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let status = output.status.code().filter(|status| (0..=2).contains(status));
        Self { status: status.unwrap_or_else(|| panic!("it crashed: {stderr}")), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{self:#?}");
        self
    }

    /// Asserts that a message holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// Asserts that the result holds `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in {self:#?}");
        self
    }

    /// Asserts how many samples `info` or `check` counted.
    #[track_caller]
    pub fn counts(self, samples: usize) -> Self {
        assert_eq!(self.json()["samples"], samples, "{self:#?}");
        self
    }

    /// Asserts every finding, each as `kind` or `kind record@offset`.
    #[track_caller]
    pub fn finds(self, expected: &[&str]) -> Self {
        let spell = |(index, finding): (usize, &Value)| match expected.get(index) {
            Some(placed) if placed.contains('@') => {
                format!("{} {}@{}", text(&finding["kind"]), finding["record"], finding["offset"])
            }
            _ => text(&finding["kind"]),
        };
        let found: Vec<_> = self.items("findings").iter().enumerate().map(spell).collect();
        assert_eq!(found, expected, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }

    /// One of the lists in the object of `info` or `check`.
    pub fn items(&self, list: &str) -> Vec<Value> {
        self.json()[list].as_array().unwrap().clone()
    }

    /// One field of each item in such a list.
    pub fn each(&self, list: &str, field: &str) -> Vec<String> {
        self.items(list).iter().map(|item| text(&item[field])).collect()
    }

    /// One field of each line of `list`.
    pub fn column(&self, field: &str) -> Vec<String> {
        json_lines(&self.stdout).iter().map(|line| text(&line[field])).collect()
    }

    /// The record numbers that `list` calls doubtful.
    pub fn doubtful(&self) -> Vec<u64> {
        let lines = json_lines(&self.stdout).into_iter().filter(|line| line["doubtful"] == true);
        lines.map(|line| line["record"].as_u64().unwrap()).collect()
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A string without its quotes, or any other value as JSON.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Every file under `folder`, which need not exist.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}
