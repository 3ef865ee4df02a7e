use std::fs;

use egui::{Key, Role, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;

use crate::support::{CTRL, Home, manifest};

#[test]
fn open_filter_export() {
    let home = Home::with_writers(2, "安完宿");
    let mut window = home.open("set");
    window.filter("宿安").click("Export…").shows("Export 4 samples in 2 classes");
    assert_eq!(
        window.export_png(&home.path("out")),
        ["安 1001-f.gnt 0", "宿 1001-f.gnt 2", "安 1002-f.gnt 0", "宿 1002-f.gnt 2"]
    );
    assert_eq!(fs::read_to_string(home.path("out/labels.txt")).unwrap(), "安\n宿\n");
    window.shows("Open the folder").click("Done").lacks("Exported");
}

#[cfg(unix)]
#[test]
fn the_shown_command_writes_the_same_bytes_whatever_the_view_options() {
    let home = Home::with_writers(5, "安'-$");
    let mut window = home.open("set");
    window.press(Key::I).press(Key::T).filter("-'$").click("Export…");
    window
        .click("Presets")
        .click("HWDB to TFRecord: raw bytes, 64 × 64, as OpenCV resizes")
        .click("By writer");
    let out = home.path("it's here");
    window.fill("Output folder", out.to_str().unwrap()).shows("train 12 · test 3");
    let command = window.copied_by("Copy the command");
    for flags in ["--schema raw", "--size 64 --fit stretch --resample linear"] {
        assert!(command.contains(flags), "{command}");
    }
    window.click("Export").shows("Exported 15 samples");

    fs::rename(&out, home.path("by window")).unwrap();
    let script = format!("glyphscope() {{ \"$PROGRAM\" \"$@\"; }}; {command}");
    let mut shell = std::process::Command::new("sh");
    shell.env("PROGRAM", env!("CARGO_BIN_EXE_glyphscope")).env("GLYPHSCOPE_HOME", home.path(""));
    crate::support::run(shell.args(["-c", &script]), 0);
    for name in ["train-00000-of-00001.tfrecord", "test-00000-of-00001.tfrecord", "labels.txt", "export.json"]
    {
        assert_eq!(
            fs::read(out.join(name)).unwrap(),
            fs::read(home.path("by window").join(name)).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn a_selection_exports_and_has_no_command() {
    let home = Home::with_writers(1, "安完宿");
    let mut window = home.open("set");
    window
        .click_with(CTRL, "宿, record 2 of 1001-f.gnt")
        .click("Export…")
        .click("Selected (2)")
        .shows("Flags cannot express");
    assert_eq!(window.export_png(&home.path("out")), ["安 1001-f.gnt 0", "宿 1001-f.gnt 2"]);
}

#[test]
fn obstacles_are_named_before_anything_is_written() {
    let home = Home::with_writers(1, "安.");
    let mut window = home.open("set");
    window.click("Export…").click("NumPy").shows("needs one size").shows("“Resize”");
    window.click("Resize").lacks("needs one size");
    window
        .fill("Output folder", home.path("set").to_str().unwrap())
        .shows("is not empty")
        .click("Export")
        .lacks("Exported");
    assert_eq!(fs::read_dir(home.path("set")).unwrap().count(), 1);
}

#[test]
fn format_size_and_folder_are_remembered_but_no_subset() {
    let home = Home::with_writers(4, "安完");
    let mut window = home.open("set");
    window
        .click("Export…")
        .click("Resize")
        .fill("Size", "32x20")
        .click("By class")
        .export_png(&home.path("exports/set-export"));
    window.quit();

    let mut window = home.open("set");
    let command = window.click("Export…").copied_by("Copy the command");
    assert!(command.contains("--to png --size 32x20 --out") && command.contains("set-export-2"), "{command}");
    window.click("Export");
    assert_eq!(manifest(&home.path("exports/set-export-2")).len(), 8);
}

#[test]
fn one_image_and_the_mean_can_be_saved_but_overwrite_nothing() {
    let home = Home::with_writers(2, "安");
    let mut window = home.open("set");
    window.press(Key::I).click("Save as PNG").answer(&home.path("one.png")).shows("Saved");
    let image = image::open(home.path("one.png")).unwrap().into_luma8();
    let source = fs::read(home.path("set/1001-f.gnt")).unwrap();
    assert_eq!(image.as_raw()[..], source[10..], "the view's inversion stays in the view");

    window.click("Save as PNG").answer(&home.path("set/1001-f.gnt")).shows("exists already");
    assert_eq!(fs::read(home.path("set/1001-f.gnt")).unwrap(), source);
    window.click("Charset").click("Save the mean image…").answer(&home.path("mean.png"));
    assert_eq!(image::open(home.path("mean.png")).unwrap().width(), 64);
}

#[test]
fn closing_during_an_export_asks_first_and_leaves_nothing() {
    let home = Home::with_writers(2, &('一'..).take(500).collect::<String>());
    let mut window = home.open("set");
    window.click("Export…").click("PNG folders").click("Resize").fill("Size", "4096");
    window.fill("Output folder", home.path("exports/out").to_str().unwrap());
    // No settling from here on: the export would take minutes.
    window.0.get_by_role_and_label(Role::Button, "Export").click();
    window.0.run_steps(4);
    window.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.0.step();
    assert!(
        window.0.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose)
    );
    window.0.run_steps(4);

    window.shows("An export is running").click("Stop and quit");
    assert_eq!(fs::read_dir(home.path("exports")).map_or(0, Iterator::count), 0);
}
