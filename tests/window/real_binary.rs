use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::Home;

#[test]
#[ignore = "needs a display"]
fn the_real_window_shows_the_demo() {
    let home = Home::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_glyphscope"));
    command
        .arg("--demo")
        .env("GLYPHSCOPE_HOME", home.path(""))
        .env("GLYPHSCOPE_TRACE", "1")
        .stderr(Stdio::piped());
    let mut window = command.spawn().unwrap();
    let (sender, lines) = mpsc::channel();
    let stderr = BufReader::new(window.stderr.take().unwrap());
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));

    let mut said = Vec::new();
    let shown = std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok()).any(|line| {
        said.push(line.clone());
        line == "trace: thumbnails"
    });
    let is_running = window.try_wait().unwrap().is_none();
    window.kill().unwrap();
    window.wait().unwrap();
    assert!(shown && is_running, "{said:#?}");
}

#[test]
fn a_mistyped_command_opens_no_window() {
    let run = Home::new().glyphscope().args(["inof", "data"]).assert().code(2);
    assert!(
        String::from_utf8_lossy(&run.get_output().stderr).contains("inof is neither a file nor a command")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_why_in_a_line() {
    let home = Home::new();
    let run = home
        .glyphscope()
        .arg("--demo")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .assert()
        .code(2);
    let said = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
    assert!(
        said.starts_with("error: No window can be opened") && said.contains("glyphscope --help"),
        "{said}"
    );
    assert_eq!(said.lines().count(), 1);
}
