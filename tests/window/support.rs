use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use egui::accesskit::{Role, Toggled};
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glyphscope::gui::{App, Launch};
use glyphscope::{Folders, demo};
use tempfile::TempDir;

pub const CTRL: Modifiers = Modifiers::COMMAND;

/// One user's files and Glyphscope folders.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        let home = Self(TempDir::new().unwrap());
        home.write("data/settings.json", br#"{"version": 1, "language": "english"}"#);
        home
    }

    /// A folder `set` in which writers 1001, 1002, … each write `characters`.
    pub fn with_writers(writers: u64, characters: &str) -> Self {
        let home = Self::new();
        for writer in 1001..1001 + writers {
            home.write(&format!("set/{writer}-f.gnt"), &demo::writer_file(writer, characters.chars()));
        }
        home
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn open(&self, name: &str) -> Window {
        self.launch(Launch { paths: vec![self.path(name)], ..Launch::default() })
    }

    pub fn launch(&self, launch: Launch) -> Window {
        let folders = Folders::under(self.0.path());
        let harness = Harness::builder()
            .with_size([1440.0, 860.0])
            .build_eframe(|window| App::new(&window.egui_ctx, folders, launch));
        let mut window = Window(harness);
        window.settle();
        window
    }

    pub fn glyphscope(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glyphscope"));
        command.env("GLYPHSCOPE_HOME", self.0.path());
        command
    }
}

/// Runs a command, checks its exit code, and returns what it wrote to stderr.
#[track_caller]
pub fn run(command: &mut Command, expected_code: i32) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(expected_code), "{stderr}");
    stderr
}

pub struct Window(pub Harness<'static, App>);

impl Window {
    /// Runs frames until the background work is done and has been shown.
    pub fn settle(&mut self) -> &mut Self {
        let started = Instant::now();
        let mut idle_frames = 0;
        while idle_frames < 4 {
            assert!(started.elapsed() < Duration::from_secs(120), "the window never came to rest");
            let was_busy = App::is_busy(&self.0.ctx);
            self.0.step();
            idle_frames = if was_busy || App::is_busy(&self.0.ctx) { 0 } else { idle_frames + 1 };
            std::thread::sleep(Duration::from_millis(1));
        }
        self
    }

    pub fn click(&mut self, name: &str) -> &mut Self {
        self.click_with(Modifiers::NONE, name)
    }

    /// Clicks the control of this name; where a dialog repeats a name, its own.
    pub fn click_with(&mut self, modifiers: Modifiers, name: &str) -> &mut Self {
        let controls =
            self.0.query_all_by_label(name).filter(|node| node.accesskit_node().role() != Role::Label);
        let control = controls.max_by_key(|node| is_in_dialog(node.accesskit_node()));
        control
            .unwrap_or_else(|| panic!("no control “{name}” among {:#?}", self.texts()))
            .click_modifiers(modifiers);
        self.settle()
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.press_with(Modifiers::NONE, key)
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.0.key_press_modifiers(modifiers, key);
        self.settle()
    }

    pub fn event(&mut self, event: egui::Event) -> &mut Self {
        self.0.event(event);
        self.settle()
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.event(egui::Event::Text(text.to_owned()))
    }

    /// Replaces what a text box holds.
    pub fn fill(&mut self, name: &str, text: &str) -> &mut Self {
        self.0.get_by_role_and_label(Role::TextInput, name).focus();
        self.settle().press_with(CTRL, Key::A).type_text(text)
    }

    /// Answers the open prompt with a path.
    pub fn answer(&mut self, path: &Path) -> &mut Self {
        self.fill("Path", path.to_str().unwrap()).press(Key::Enter)
    }

    pub fn filter(&mut self, text: &str) -> &mut Self {
        self.press_with(CTRL, Key::F).type_text(text).press(Key::Enter)
    }

    /// Every name and text in the window.
    pub fn texts(&self) -> Vec<String> {
        let nodes =
            self.0.query_all_by(|node| node.role() != Role::TextRun).map(|node| node.accesskit_node());
        nodes.filter_map(|node| node.label().or(node.value())).collect()
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(
            self.texts().iter().any(|shown| shown.contains(text)),
            "“{text}” is not among {:#?}",
            self.texts()
        );
        self
    }

    #[track_caller]
    pub fn lacks(&mut self, text: &str) -> &mut Self {
        assert!(!self.texts().iter().any(|shown| shown.contains(text)), "“{text}” is shown");
        self
    }

    /// The names of the visible tiles, cells or rows.
    pub fn tiles(&self) -> Vec<String> {
        self.0.query_all_by_role(Role::ListItem).filter_map(|node| node.accesskit_node().label()).collect()
    }

    pub fn selected(&self) -> Vec<String> {
        let tiles = self.0.query_all_by_role(Role::ListItem).map(|node| node.accesskit_node());
        tiles
            .filter(|node| node.toggled() == Some(Toggled::True) || node.is_selected() == Some(true))
            .filter_map(|node| node.label())
            .collect()
    }

    /// Clicks a control, and returns the text that it puts on the clipboard.
    pub fn copied_by(&mut self, name: &str) -> String {
        let copied = std::sync::Arc::new(std::sync::Mutex::new(String::new()));
        let seen = copied.clone();
        let watch = move |ui: &mut egui::Ui| {
            ui.ctx().output(|output| {
                if let Some(egui::OutputCommand::CopyText(text)) = output.commands.last() {
                    text.clone_into(&mut seen.lock().unwrap());
                }
            });
        };
        self.0.ctx.on_end_pass("clipboard", std::sync::Arc::new(watch));
        self.click(name);
        copied.lock().unwrap().clone()
    }

    /// Exports the open dialog's choice as PNG, and returns each image's label, file and record.
    pub fn export_png(&mut self, out: &Path) -> Vec<String> {
        self.click("PNG folders")
            .fill("Output folder", out.to_str().unwrap())
            .click("Export")
            .shows("Exported");
        manifest(out)
    }

    pub fn quit(mut self) {
        eframe::App::on_exit(self.0.state_mut());
    }
}

pub fn is_in_dialog(node: egui_kittest::kittest::AccessKitNode) -> bool {
    std::iter::successors(Some(node), |node| node.parent()).any(|node| node.is_dialog() || node.is_modal())
}

/// `安 1001-f.gnt 0` for each image of a PNG export.
pub fn manifest(out: &Path) -> Vec<String> {
    let describe = |line: &str| {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        assert!(out.join(line["file"].as_str().unwrap()).is_file());
        let file = Path::new(line["path"].as_str().unwrap()).file_name().unwrap();
        format!("{} {} {}", line["label"].as_str().unwrap(), file.display(), line["record"])
    };
    fs::read_to_string(out.join("manifest.jsonl")).unwrap().lines().map(describe).collect()
}
