use std::fs;
use std::io::Write;
use std::path::PathBuf;

use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;
use glyphscope::demo;

use crate::support::{CTRL, Home, manifest, run};

const ALL_BUT_REJECTED: [&str; 3] = ["安 1002-f.gnt 0", "宝 1002-f.gnt 1", "宿 1002-f.gnt 2"];

/// Two writers of 安守宿: the first one's are rejected, and the second one's 守 is now 宝.
fn reviewed() -> Home {
    let home = Home::with_writers(2, "安守宿");
    let mut window = home.open("set");
    window
        .press(Key::X)
        .press(Key::ArrowRight)
        .press_with(Modifiers::SHIFT, Key::ArrowRight)
        .press(Key::Delete)
        .shows("3 rejected");
    window
        .click("守, record 1 of 1002-f.gnt")
        .press(Key::L)
        .type_text("宝")
        .press(Key::Enter)
        .shows("relabelled from 守 to 宝")
        .shows("saved");
    // Not even dropped: what a crash would leave.
    std::mem::forget(window);
    home
}

fn only_review_file(home: &Home) -> PathBuf {
    let files: Vec<_> =
        fs::read_dir(home.path("data/reviews")).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 1);
    files[0].clone()
}

#[test]
fn marks_survive_a_restart_and_apply_to_an_export() {
    let home = reviewed();
    let mut window = home.open("set");
    window
        .shows("3 rejected")
        .shows("1 relabelled")
        .click("Export…")
        .shows("Apply the review: 3 rejected, 1 relabelled")
        .shows("--review");
    assert_eq!(window.export_png(&home.path("out")), ALL_BUT_REJECTED);
    assert_eq!(fs::read(home.path("set/1002-f.gnt")).unwrap(), demo::writer_file(1002, "安守宿".chars()));
}

#[test]
fn the_command_line_applies_a_review_only_when_given_one() {
    let home = reviewed();
    let export = |out: &str, flags: &[&std::ffi::OsStr]| {
        let arguments = ["export", "set", "--to", "png", "--out", out];
        run(home.glyphscope().current_dir(home.path("")).args(arguments).args(flags), 0);
        manifest(&home.path(out))
    };
    assert_eq!(export("plain", &[]).len(), 6);
    let review = only_review_file(&home);
    assert_eq!(export("reviewed", &["--review".as_ref(), review.as_ref()]), ALL_BUT_REJECTED);
    assert_eq!(
        export("new class", &["--review", "data/reviews", "--class", "宝"].map(AsRef::as_ref)),
        ["宝 1002-f.gnt 1"]
    );
}

#[test]
fn undo_and_redo_are_saved_too() {
    let home = Home::with_writers(1, "安完宿");
    let mut window = home.open("set");
    window.press(Key::K).press_with(CTRL, Key::A).press(Key::X).shows("3 rejected").lacks("1 kept");
    window.press_with(CTRL, Key::Z).shows("1 kept").lacks("rejected");
    window.press_with(CTRL | Modifiers::SHIFT, Key::Z).shows("3 rejected").press_with(CTRL, Key::Z);
    window.quit();
    let mut window = home.open("set");
    assert_eq!(window.lacks("rejected").click("1 kept").tiles(), ["安, record 0 of 1001-f.gnt"]);
}

#[test]
fn marks_follow_data_that_is_moved_renamed_and_zipped() {
    let home = reviewed();
    let mut zip = zip::ZipWriter::new(fs::File::create(home.path("moved.zip")).unwrap());
    for (old, new) in [("set/1001-f.gnt", "b.gnt"), ("set/1002-f.gnt", "a.gnt")] {
        zip.start_file(new, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&fs::read(home.path(old)).unwrap()).unwrap();
    }
    zip.finish().unwrap();
    let mut window = home.open("moved.zip");
    assert_eq!(window.shows("宝, record 1 of a.gnt").click("3 rejected").tiles()[2], "宿, record 2 of b.gnt");
}

#[test]
fn marks_never_land_on_other_samples() {
    let home = reviewed();
    let mut changed = fs::read(home.path("set/1001-f.gnt")).unwrap();
    *changed.last_mut().unwrap() ^= 1;
    home.write("set/1001-f.gnt", &changed);
    home.write("set/1002-f.gnt", &demo::writer_file(1002, "安完守宿".chars()));
    home.open("set").shows("these files have changed").shows("2 rejected").lacks("relabelled");
}

#[test]
fn rejecting_a_copy_spares_the_original() {
    let home = Home::with_writers(1, "安");
    fs::copy(home.path("set/1001-f.gnt"), home.path("set/copy.gnt")).unwrap();
    let mut window = home.open("set");
    window.press(Key::End).press(Key::X);
    window.quit();
    assert_eq!(home.open("set").click("1 rejected").tiles(), ["安, record 0 of copy.gnt"]);
    home.open("set/1001-f.gnt").lacks("rejected");
}

#[test]
fn one_changed_sample_costs_only_its_own_mark() {
    let home = Home::with_writers(1, &('一'..).take(300).collect::<String>());
    let mut window = home.open("set");
    window.press_with(CTRL, Key::A).press(Key::X).press(Key::Home).press(Key::U);
    window.quit();
    let mut changed = fs::read(home.path("set/1001-f.gnt")).unwrap();
    *changed.last_mut().unwrap() ^= 1;
    home.write("set/1001-f.gnt", &changed);
    home.open("set").shows("298 rejected");
}

#[test]
fn the_large_view_marks_only_the_sample_that_it_shows() {
    let home = Home::with_writers(1, "安完宿");
    home.open("set").press_with(CTRL, Key::A).press(Key::Space).press(Key::X).shows("1 rejected");
}

#[test]
fn select_all_in_another_view_leaves_the_grid_alone() {
    let home = Home::with_writers(1, "安完宿");
    let mut window = home.open("set");
    window.click("Health").press_with(CTRL, Key::A).click("Samples").press(Key::X).shows("1 rejected");
}

#[test]
fn without_the_review_a_filter_on_marks_still_chooses_what_is_exported() {
    let home = reviewed();
    let mut window = home.open("set");
    window.click("1 relabelled").click("Export…").click("Apply the review: 3 rejected, 1 relabelled");
    assert_eq!(window.export_png(&home.path("out")), ["守 1002-f.gnt 1"]);
}

#[test]
fn closing_with_marks_that_could_not_be_saved_asks_first() {
    let home = Home::with_writers(1, "安");
    home.write("data/reviews", b"a file where the folder should be");
    let mut window = home.open("set");
    window
        .press(Key::X)
        .shows("Marks could not be saved")
        .press_with(CTRL, Key::W)
        .click("Stay")
        .shows("not saved");
    window.press_with(CTRL, Key::W).click("Lose them").shows("Open the synthetic demo");
}

#[test]
fn two_windows_keep_each_others_marks() {
    let home = Home::with_writers(1, "安完宿");
    let (mut first, mut second) = (home.open("set"), home.open("set"));
    first.press(Key::X);
    second.press(Key::End).press(Key::X);
    first.press(Key::ArrowRight).press(Key::K);
    second.quit();
    first.quit();
    home.open("set").shows("2 rejected").shows("1 kept");
}

#[test]
fn damaged_and_newer_reviews_are_reported_and_left_alone() {
    let home = reviewed();
    let file = only_review_file(&home);
    let damaged = fs::read_to_string(&file).unwrap().replacen("\"reject\"", "\"rej", 1);
    fs::write(&file, &damaged).unwrap();
    home.write("data/reviews/newer.jsonl", b"{\"glyphscope_review\":3}\n");

    let mut window = home.open("set");
    window
        .shows("these lines are damaged")
        .shows("A newer Glyphscope")
        .shows("2 rejected")
        .press(Key::X)
        .shows("3 rejected");
    window.quit();
    assert_eq!(fs::read_to_string(&file).unwrap(), damaged);
    assert_eq!(fs::read(home.path("data/reviews/newer.jsonl")).unwrap(), b"{\"glyphscope_review\":3}\n");
    let arguments = ["export", "set", "--to", "gnt", "--out", "out", "--review"];
    run(home.glyphscope().current_dir(home.path("")).args(arguments).arg(file), 2);
}

#[test]
fn a_colleague_can_load_a_saved_review() {
    let home = reviewed();
    home.open("set")
        .click("Menu")
        .click("Marks")
        .click("Save the review as…")
        .answer(&home.path("mine.jsonl"))
        .shows("Saved");
    let colleague = Home::with_writers(2, "安守宿");
    let mut window = colleague.open("set");
    window
        .click("Menu")
        .click("Marks")
        .click("Load a review…")
        .answer(&home.path("mine.jsonl"))
        .shows("Loaded 4 marks");
    window.quit();
    colleague.open("set").shows("3 rejected").shows("1 relabelled");
}

/// Reviews that users have stored must open in every later version, so this text never changes.
#[test]
fn a_version_1_review_opens() {
    let home = Home::new();
    home.write("one.gnt", b"\x0e\0\0\0\xb0\xb2\x02\0\x02\0\x00\x40\x80\xff");
    let review = r#"{"glyphscope_review":1}
{"time":1798884000000,"mark":"relabel","label":"宝","file":"a/b/one.gnt","file_id":"d277692d5799e334","records":[0],"fingerprints":[2722687594]}
"#;
    home.write("data/reviews/old.jsonl", review.as_bytes());
    home.open("one.gnt").shows("relabelled from 安 to 宝");
}

#[test]
fn a_new_label_goes_on_the_samples_that_were_chosen_when_it_was_asked_for() {
    let home = Home::with_writers(1, "安完宿");
    let mut window = home.open("set");
    // A click in the same frame as the key moves the view on behind the prompt.
    let pos = window.0.get_by_label("宿, record 2 of 1001-f.gnt").rect().center();
    let modifiers = Modifiers::NONE;
    let button = |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
    let key = Event::Key { key: Key::L, physical_key: None, pressed: true, repeat: false, modifiers };
    window.event(Event::PointerMoved(pos)).0.input_mut().events.extend([key, button(true), button(false)]);
    assert_eq!(window.settle().selected(), ["宿, record 2 of 1001-f.gnt"]);
    window.type_text("宝").press(Key::Enter);
    assert_eq!(window.click("1 relabelled").tiles(), ["宝, record 0 of 1001-f.gnt"]);
}

#[test]
fn a_relabel_to_the_stored_label_is_a_keep() {
    let home = Home::with_writers(1, "安完");
    let mut window = home.open("set");
    window.press_with(CTRL, Key::A).press(Key::L).type_text("完").press(Key::Enter);
    window.shows("1 kept").shows("1 relabelled").press_with(CTRL, Key::Z).lacks("kept").lacks("relabelled");
}

#[test]
fn marks_that_find_no_sample_stop_an_export_until_they_are_forgotten() {
    let home = reviewed();
    let mut changed = fs::read(home.path("set/1001-f.gnt")).unwrap();
    *changed.last_mut().unwrap() ^= 1;
    home.write("set/1001-f.gnt", &changed);
    let mut window = home.open("set");
    window
        .click("Export…")
        .shows("Not all marks were applied")
        .press_with(CTRL, Key::Enter)
        .lacks("Exported");
    window.click("Forget the marks that found no sample").lacks("Not all marks were applied");
    assert_eq!(window.export_png(&home.path("out")).len(), 4);
    window.quit();
    home.open("set").shows("2 rejected").lacks("have changed");
}

#[test]
fn a_character_stays_a_character_beside_lines_of_text() {
    let home = Home::with_writers(1, "安完");
    let page = [crate::fixtures::dgrl_header(1), crate::fixtures::dgrl_line("天文", 40, &[9; 320])];
    home.write("set/page.dgrl", &page.concat());
    let mut window = home.open("set");
    window.press(Key::L).type_text("wan").press(Key::Enter).shows("relabelled from 安 to 完");
    window
        .press(Key::End)
        .press(Key::L)
        .type_text("wan")
        .press(Key::Enter)
        .shows("relabelled from 天文 to wan");
}

#[test]
fn damaged_settings_are_set_aside() {
    let home = Home::with_writers(1, "安");
    for (number, text) in [(1, "{\"version\": 1, \"zoo"), (2, "{\"version\": 1, \"zoom\": []}")] {
        home.write("data/settings.json", text.as_bytes());
        home.open("set").quit();
        assert_eq!(
            fs::read_to_string(home.path(&format!("data/settings.damaged-{number}.json"))).unwrap(),
            text
        );
    }
}
