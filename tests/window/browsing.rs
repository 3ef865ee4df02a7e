use egui::{Event, ImeEvent, Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use glyphscope::demo;
use glyphscope::gui::Launch;

use crate::support::{CTRL, Home};

fn hanzi(count: usize) -> String {
    ('一'..).take(count).collect()
}

#[test]
fn the_demo_is_one_click_away_and_called_synthetic() {
    let home = Home::new();
    let mut window = home.launch(Launch::default());
    window
        .click("Open the synthetic demo")
        .shows("Synthetic demo")
        .shows("36 files")
        .shows("安, record 0 of synthetic-01.gnt");
}

#[test]
fn a_typed_path_opens_and_is_remembered() {
    let home = Home::with_writers(2, "安完宿");
    let mut window = home.launch(Launch::default());
    window
        .fill("Path or URL", &format!("\"{}\"", home.path("set").display()))
        .press(Key::Enter)
        .shows("6 samples");
    window.quit();
    home.launch(Launch::default()).click("set").shows("6 samples");
}

#[test]
fn a_dropped_file_opens() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let home = Home::with_writers(2, "安完宿");
    let mut window = home.launch(Launch::default());
    window.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(home.path("set/1002-f.gnt"))));
    window.settle().shows("3 samples");
}

#[test]
fn what_cannot_be_read_is_explained() {
    let home = Home::new();
    home.write("1001-f.gnt", b"<!DOCTYPE html><html></html>");
    home.open("1001-f.gnt").shows("Nothing here can be read").shows("1001-f.gnt: It is an HTML web page");
}

#[test]
fn a_download_from_a_silent_server_can_be_cancelled() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let home = Home::new();
    let mut window = home.launch(Launch::default());
    window.fill("Path or URL", &format!("http://{}/1001-f.gnt", server.local_addr().unwrap()));
    // No settling: the download would wait for half a minute.
    window.0.key_press(Key::Enter);
    window.0.run_steps(3);
    let _connection = server.accept().unwrap();
    window.0.run_steps(3);
    window.shows("Downloading 1001-f.gnt").click("Cancel").shows("Cancelled");
    assert!(!home.path("cache/downloads").exists());
}

#[test]
fn the_filter_takes_characters_pinyin_and_codes() {
    let home = Home::with_writers(2, "安按行绿a");
    let mut window = home.open("set");
    for (typed, labels) in [
        ("安行", "安行"),
        ("an", "安按"),
        ("àn", "按"),
        ("an1", "安"),
        ("hang", "行"),
        ("xing", "行"),
        ("lv", "绿"),
        ("U+5B89", "安"),
        ("b0b2", "安"),
        ("a", "a"),
    ] {
        let shown: String =
            window.filter(typed).tiles().iter().filter_map(|tile| tile.chars().next()).collect();
        assert_eq!(shown, labels.repeat(2), "for {typed}");
        window.press(Key::Escape).shows("10 samples");
    }
}

#[test]
fn offers_show_as_you_type_and_choices_stay_as_chips() {
    let home = Home::with_writers(3, "安按完");
    let mut window = home.open("set");
    window
        .press(Key::Slash)
        .type_text("an")
        .shows("安 按, all that read an")
        .click("按, àn")
        .shows("3 samples");
    window
        .filter("完")
        .filter("1002")
        .shows("2 samples")
        .click("Remove 按 from the filter")
        .shows("1 sample");
    assert_eq!(window.tiles(), ["完, record 2 of 1002-f.gnt"]);
    window.press_with(CTRL, Key::F).type_text("宿").shows("No class, file or writer matches");
}

#[test]
fn single_keys_sleep_while_the_input_method_types() {
    let home = Home::with_writers(2, "安完");
    let mut window = home.open("set");
    window.press_with(CTRL, Key::F).press(Key::X);
    window
        .event(Event::Ime(ImeEvent::Preedit { text: "wan".into(), active_range_chars: None }))
        .press(Key::Enter)
        .shows("4 samples");
    window
        .event(Event::Ime(ImeEvent::Commit("完".into())))
        .press(Key::Enter)
        .shows("2 samples")
        .lacks("rejected");
}

#[test]
fn keys_that_follow_the_slash_at_once_are_text() {
    let home = Home::with_writers(2, "安需");
    let mut window = home.open("set");
    for (key, text) in [(Key::Slash, "/"), (Key::X, "x"), (Key::U, "u")] {
        let press =
            Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
        window.0.input_mut().events.extend([press, Event::Text(text.into())]);
    }
    window.settle().shows("需, xū").lacks("saved");
}

#[test]
fn escape_takes_back_one_thing_at_a_time() {
    let home = Home::with_writers(2, "安完");
    let mut window = home.open("set");
    window.filter("安").click("Menu").press(Key::Escape).lacks("Appearance").shows("2 samples");
    window.press(Key::Slash).type_text("wan").press(Key::Escape).lacks("wan").shows("Remove 安");
    window.press(Key::Escape).shows("4 samples");
}

#[test]
fn one_writer_can_be_paged_through() {
    let home = Home::with_writers(2, &hanzi(300));
    let mut window = home.open("set");
    window.click("1002-f.gnt").shows("300 samples");
    let first_page = window.tiles();
    assert_eq!(window.selected(), ["一, record 0 of 1002-f.gnt"]);
    let second_page = window.press(Key::PageDown).tiles();
    assert!(
        !second_page.contains(&first_page[0]) && second_page.contains(first_page.last().unwrap()),
        "no row is skipped"
    );
    assert!(window.press(Key::End).selected()[0].ends_with("record 299 of 1002-f.gnt"));
    assert_eq!(window.press(Key::Home).tiles(), first_page);
    window.press(Key::OpenBracket).shows("一, record 0 of 1001-f.gnt");
}

#[test]
fn one_character_shows_across_300_writers() {
    let home = Home::with_writers(300, "安完");
    let mut window = home.open("set");
    window.filter("安").shows("300 samples").shows("of 600");
    assert!(window.tiles().iter().all(|tile| tile.starts_with('安')));
    assert_eq!(window.press(Key::End).selected(), ["安, record 0 of 1300-f.gnt"]);
}

#[test]
fn clicks_and_keys_select() {
    let home = Home::with_writers(1, "甲乙丙丁戊");
    let mut window = home.open("set");
    window
        .click("乙, record 1 of 1001-f.gnt")
        .click_with(Modifiers::SHIFT, "丁, record 3 of 1001-f.gnt")
        .shows("3 selected");
    window.click_with(CTRL, "丙, record 2 of 1001-f.gnt");
    assert_eq!(window.selected(), ["乙, record 1 of 1001-f.gnt", "丁, record 3 of 1001-f.gnt"]);
    assert_eq!(window.press(Key::Home).press_with(Modifiers::SHIFT, Key::ArrowRight).selected().len(), 2);
    window.press_with(CTRL, Key::A).shows("5 selected");
    assert!(window.press(Key::Space).tiles().is_empty(), "one sample is shown large");
    assert_eq!(window.press(Key::Space).tiles().len(), 5);
}

#[test]
fn the_view_keeps_its_place() {
    let home = Home::with_writers(2, &hanzi(400));
    let mut window = home.open("set");
    let current = window.press_with(CTRL, Key::G).type_text("333").press(Key::Enter).selected();
    assert!(current[0].ends_with("record 333 of 1001-f.gnt"));
    assert_eq!(
        window.press(Key::Plus).press(Key::Plus).press(Key::Plus).selected(),
        current,
        "after zooming"
    );
    window.0.set_size(egui::vec2(900.0, 600.0));
    assert_eq!(window.settle().selected(), current, "after resizing");
    assert_eq!(window.click("1001-f.gnt").selected(), current, "after filtering");

    let place = window.tiles();
    let elsewhere = window.filter("一").tiles();
    assert_eq!(window.press_with(Modifiers::ALT, Key::ArrowLeft).tiles(), place);
    assert_eq!(window.press_with(Modifiers::ALT, Key::ArrowRight).tiles(), elsewhere);
    window.press_with(CTRL, Key::G).type_text("400").press(Key::Enter).shows("This file has 400 records");
}

#[test]
fn the_grid_sorts() {
    let home = Home::with_writers(2, "完.安");
    let mut window = home.open("set");
    let labels = |tiles: Vec<String>| tiles.iter().filter_map(|tile| tile.chars().next()).collect::<String>();
    assert_eq!(labels(window.click("Sort: file order").click("character").tiles()), "..安安完完");
    assert!(labels(window.click("Sort: character").click("size").tiles()).starts_with(".."));
}

#[test]
fn the_charset_filters_and_shows_what_a_writer_lacks() {
    let home = Home::with_writers(1, "啊阿埃安");
    home.write("set/1002-f.gnt", &demo::writer_file(2, "啊安".chars()));
    let mut window = home.open("set");
    assert_eq!(
        window.click("Charset").shows("Samples per class").tiles(),
        ["啊, 2 samples", "阿, 1 sample", "埃, 1 sample", "安, 2 samples"]
    );
    window
        .click("阿, 1 sample")
        .shows("U+963F · GBK B0A2")
        .shows("1 writer: 1002")
        .click_with(CTRL, "安, 2 samples");
    assert_eq!(window.copied_by("Copy the list"), "阿安");
    window.click("Show all 3").shows("3 samples").press(Key::Escape);

    window
        .click("Charset")
        .click("1002-f.gnt")
        .click("All classes")
        .click("GB2312 level 1")
        .shows("2 of 3,755");
    assert_eq!(window.click("Only the missing").tiles()[..2], ["阿, 0 samples", "埃, 0 samples"]);
    window.click("GB2312 level 1").click("Pasted text").fill("Text to cover", "安全 啊").shows("2 of 3");
    assert_eq!(window.copied_by("Copy the list"), "全");
}

#[test]
fn settings_are_remembered_and_a_newer_file_is_left_alone() {
    let home = Home::with_writers(1, "安");
    let mut window = home.open("set");
    window.press(Key::I).click("Menu").click("Language / 语言").click("简体中文").shows("字符集");
    window.quit();
    home.open("set").shows("字符集").shows("反色");

    let newer = br#"{"version": 99, "language": "english"}"#;
    home.write("data/settings.json", newer);
    let mut window = home.open("set");
    window.press(Key::T);
    window.quit();
    assert_eq!(std::fs::read(home.path("data/settings.json")).unwrap(), newer);
}

/// Settings that users have stored must open in every later version, so this text never changes.
#[test]
fn version_1_settings_open_whole_and_are_written_in_the_same_form() {
    let mut stored = serde_json::json!({
        "version": 1,
        "window_size": [1440.0, 860.0],
        "maximized": false,
        "zoom": 1.0,
        "appearance": "dark",
        "language": "english",
        "tile_size": 48.0,
        "look": {"invert": false, "transpose": true},
        "true_scale": true,
        "sort": "file",
        "export": {
            "to": "npz",
            "schema": "raw",
            "size": {"width": 32, "height": 20},
            "fit": "stretch",
            "resample": "linear",
            "parent": "exports"
        },
        "recent": [["data/one.zip"], ["data/two", "data/three"]]
    });
    // Ranking never starts unasked, so an order by oddness comes back as file order.
    for (sort, written) in [("file", "file"), ("class", "class"), ("size", "size"), ("oddness", "file")] {
        let home = Home::with_writers(1, "安");
        stored["sort"] = sort.into();
        home.write("data/settings.json", stored.to_string().as_bytes());
        let mut window = home.launch(Launch::default());
        window.shows("one.zip").shows("two and 1 more");
        window.fill("Path or URL", home.path("set").to_str().unwrap()).press(Key::Enter);
        window.quit();

        let mut expected = stored.clone();
        expected["sort"] = written.into();
        expected["recent"].as_array_mut().unwrap().insert(0, serde_json::json!([home.path("set")]));
        let text = std::fs::read(home.path("data/settings.json")).unwrap();
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&text).unwrap(), expected);
    }
}

#[test]
fn every_view_has_a_menu_entry_and_a_line_in_the_help() {
    let home = Home::with_writers(1, "安");
    let mut window = home.open("set");
    window.click("Menu").click("Go");
    window.0.get_by_role_and_label(Role::Button, "Charset").click();
    window.settle().shows("Overview").press(Key::F1).shows("Ctrl+4");
}

#[test]
fn help_comes_from_the_command_list() {
    let home = Home::new();
    let mut window = home.launch(Launch::default());
    window.press(Key::F1).shows("Go to record").shows("X, Delete").press(Key::Escape).lacks("Go to record");
    window.click("Menu").click("About Glyphscope").shows("Third-party notices");
}

#[test]
fn scaling_up_stops_while_every_view_still_fits() {
    let home = Home::with_writers(4, "安完宿");
    home.write("set/1005-f.gnt", &demo::writer_file(5, "安完".chars())[..5000]);
    home.write("data/settings.json", br#"{"language": "english", "zoom": 4}"#);
    let mut window = home.open("set");
    for (view, content) in [(Key::Num2, "Overview"), (Key::Num3, "cut short"), (Key::Num4, "The queue")] {
        window.press_with(CTRL, view).shows(content);
    }
    assert!(window.0.ctx.content_rect().width() >= 799.0);
}

#[test]
fn an_idle_window_does_not_repaint() {
    let home = Home::with_writers(6, "安完宿");
    let mut window = home.open("set");
    for view in ["Charset", "Health", "Review", "Samples"] {
        window.click(view).0.remove_cursor();
        // The settings are saved half a second after they change.
        std::thread::sleep(std::time::Duration::from_millis(600));
        window.settle().0.run_steps(8);
        assert!(!window.0.ctx.has_requested_repaint(), "{view}: {:?}", window.0.ctx.repaint_causes());
    }
}
