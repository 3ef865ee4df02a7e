use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{Home, run};

#[test]
#[ignore = "needs a display"]
fn the_real_window_shows_the_demo() {
    let home = Home::new();
    let mut window =
        home.glyphscope().arg("--demo").env("GLYPHSCOPE_TRACE", "1").stderr(Stdio::piped()).spawn().unwrap();
    let (sender, lines) = mpsc::channel();
    let stderr = BufReader::new(window.stderr.take().unwrap());
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));

    let mut said = Vec::new();
    let mut has_thumbnails = false;
    while !has_thumbnails && let Ok(line) = lines.recv_timeout(Duration::from_secs(60)) {
        has_thumbnails = line == "trace: thumbnails";
        said.push(line);
    }
    let is_running = window.try_wait().unwrap().is_none();
    window.kill().unwrap();
    window.wait().unwrap();
    assert!(has_thumbnails && is_running, "{said:#?}");
}

#[test]
fn a_mistyped_command_opens_no_window() {
    let said = run(Home::new().glyphscope().args(["inof", "data"]), 2);
    assert!(said.contains("inof is neither a file nor a command"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_says_why_in_a_line() {
    let home = Home::new();
    let mut command = home.glyphscope();
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let said = run(command.arg("--demo"), 2);
    assert!(
        said.starts_with("error: No window can be opened") && said.contains("glyphscope --help"),
        "{said}"
    );
    assert_eq!(said.lines().count(), 1);
}
