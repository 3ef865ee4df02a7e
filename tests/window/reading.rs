//! The reading sheet.

use std::fs;

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use glyphscope::gui::Launch;

use crate::support::{CTRL, Home, Window, is_in_dialog};

const TITLE: &str = "How the files are read";

fn write_picture(home: &Home, name: &str, shade: u8) {
    let path = home.path(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    image::GrayImage::from_raw(2, 2, vec![shade, 255, 255, 0]).unwrap().save(path).unwrap();
}

/// `set/kanaA0.png` to `set/kanaKA2.png`, which only their names label.
fn with_kana() -> Home {
    let home = Home::new();
    for (shade, name) in (0..).zip(["A0", "A1", "A2", "KA0", "KA1", "KA2"]) {
        write_picture(&home, &format!("set/kana{name}.png"), shade);
    }
    home
}

/// `mnist` and `kannada`, each with one sample of class 3 that is 3 wide and 2 high.
fn with_two_sets() -> (Home, impl Fn(&Home) -> Window) {
    let home = Home::new();
    for (shade, set) in (0..).zip(["mnist", "kannada"]) {
        let images = [0, 0, 8, 3, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, shade, 2, 3, 4, 5, 6];
        home.write(&format!("{set}/t10k-images-idx3-ubyte"), &images);
        home.write(&format!("{set}/t10k-labels-idx1-ubyte"), &[0, 0, 8, 1, 0, 0, 0, 1, 3]);
    }
    let open = |home: &Home| {
        home.launch(Launch { paths: vec![home.path("mnist"), home.path("kannada")], ..Launch::default() })
    };
    (home, open)
}

/// The captions of the sheet's pictures.
fn previewed(window: &Window) -> Vec<String> {
    let images = window.0.query_all_by_role(Role::Image).map(|node| node.accesskit_node());
    images.filter(|node| is_in_dialog(*node)).filter_map(|node| node.label()).collect()
}

#[test]
fn plain_data_opens_without_the_sheet_and_one_click_gives_its_account() {
    let home = Home::with_writers(3, "安完");
    home.write("set/README.md", b"About these files");
    let mut window = home.open("set");
    window.lacks(TITLE).click("How they are read").shows("6 samples in 3 files (gnt)");
    window.shows("From the name of the file").shows("1 file was passed over").shows("README.md");
    assert_eq!(previewed(window.lacks("Label pattern").lacks("Ignore splits")).len(), 6);
    window.press(Key::X).click("Close").lacks(TITLE).lacks("rejected");
    assert!(!home.path("data/readings.json").exists());

    window
        .click("How they are read")
        .click("Ignore writers")
        .lacks("From the name of the file")
        .click("Apply");
    window.shows("Read as you chose").click("Export…").shows("--no-writers");
}

#[test]
fn a_click_on_the_example_path_gives_labels_that_are_previewed_applied_and_remembered() {
    let home = with_kana();
    let mut window = home.open("set");
    assert_eq!(previewed(window.shows(TITLE)), ["No label"; 6]);
    let piece = if window.texts().contains(&"KA".to_owned()) { "KA" } else { "A" };
    assert_eq!(previewed(window.click(piece)), ["A", "A", "A", "KA", "KA", "KA"]);
    assert!(
        window.shows("6 samples in 2 classes").tiles()[0].starts_with("No label"),
        "nothing is applied yet"
    );
    assert!(window.click("Apply").lacks(TITLE).tiles()[5].starts_with("KA,"));
    window.quit();

    let mut window = home.open("set");
    window.lacks(TITLE).shows("2 classes").click("Export…").shows("--label-pattern");
    assert_eq!(window.export_png(&home.path("out"))[5], "KA kanaKA2.png 0");
    assert!(fs::read_to_string(home.path("out/export.json")).unwrap().contains("label_pattern"));
    window.click("Done").click("Read as you chose").click("Back to automatic").click("Apply");
    assert!(window.lacks(TITLE).tiles()[0].starts_with("No label"));
}

#[test]
fn shift_adds_a_piece_to_the_label() {
    let home = Home::new();
    write_picture(&home, "set/CAP_A_0.png", 0);
    let mut window = home.open("set");
    window.click("How they are read").click("CAP").click_with(Modifiers::SHIFT, "A");
    assert_eq!(previewed(&window), ["CAP_A"]);
}

#[test]
fn a_choice_that_fails_says_why_in_place_and_cannot_be_applied() {
    let home = with_kana();
    let mut window = home.open("set");
    window.fill("Label pattern", "kana(").shows("is not a regular expression").click("Apply").shows(TITLE);
    window.click("Cancel").lacks(TITLE).shows("How they are read");
    window.quit();
    // Only an answer keeps the sheet from asking again.
    let mut window = home.open("set");
    window.click("Keep as it is").lacks(TITLE).press(Key::F5).lacks(TITLE);
}

#[test]
fn a_list_and_a_column_can_be_picked() {
    let home = Home::new();
    write_picture(&home, "set/img/a.png", 0);
    write_picture(&home, "set/img/b.png", 1);
    home.write("set/first.csv", b"file,label,script\na.png,x,Latin\nb.png,y,Greek\n");
    home.write("set/second.csv", b"file,label\na.png,p\nb.png,q\n");
    let mut window = home.open("set");
    assert_eq!(previewed(window.shows(TITLE).click("Lists found").click("second.csv")), ["p", "q"]);
    window.click("Lists found").click("first.csv").click("Columns found").click("script");
    assert_eq!(previewed(&window), ["Latin", "Greek"]);
    assert!(window.click("Apply").tiles()[1].starts_with("Greek"));
    window.quit();

    // A remembered list that has gone must not lock the user out.
    fs::remove_file(home.path("set/first.csv")).unwrap();
    let mut window = home.open("set");
    window.shows("first.csv").click("How the files are read…").click("Back to automatic").click("Apply");
    assert!(window.tiles()[0].starts_with("p,"));
}

#[test]
fn sets_with_the_same_numbers_are_asked_about_once() {
    let (home, open) = with_two_sets();
    let mut window = open(&home);
    assert_eq!(previewed(window.shows("These sets use the same class numbers")), ["mnist/3"]);
    assert_eq!(previewed(window.click("kannada")), ["kannada/3"]);
    window.click("Keep as it is").lacks("These sets use").shows("2 classes");
    window.quit();

    let mut window = open(&home);
    window.lacks(TITLE).click("Read as you chose").click("Join").click("Apply").shows("1 class");
    window.press_with(CTRL, Key::E).shows("--numbered-classes joined");
}

#[test]
fn new_labels_stay_within_their_set_when_another_is_opened_beside_it() {
    let (home, open) = with_two_sets();
    let mut window = home.open("mnist");
    window.press(Key::L).type_text("4").press(Key::Enter);
    window.quit();
    assert!(open(&home).click("Keep as it is").tiles()[0].starts_with("mnist/4,"));
}

#[test]
fn shape_orientation_split_and_class_names_can_be_changed() {
    let (home, _) = with_two_sets();
    home.write("words.txt", "零\n一\n二\n三\n".as_bytes());
    let mut window = home.open("mnist");
    window
        .shows("3 × 2")
        .click("How they are read")
        .fill("Image shape", "many")
        .shows("Give “Image shape” as");
    window.press_with(CTRL, Key::A).press(Key::Backspace).click("Transposed").click("Ignore splits");
    window.click("Choose a class-name file").answer(&home.path("words.txt"));
    assert_eq!(previewed(window.click("UTF-8 or UTF-16").click("windows-1252")).len(), 1);
    assert_eq!(previewed(window.click("windows-1252").click("UTF-8 or UTF-16")), ["三"]);
    window.click("Apply").shows("2 × 3").click("Export…").shows("--orientation transposed --no-splits");
    let command = window.copied_by("Copy the command");
    assert!(command.contains("--class-names"), "{command}");
}

#[test]
fn a_damaged_file_of_choices_is_set_aside_and_a_newer_one_is_left_alone() {
    let home = with_kana();
    home.write("data/readings.json", b"{\"version\": 1, \"read");
    let mut window = home.launch(Launch::default());
    window.shows("has been set aside");
    assert_eq!(fs::read(home.path("data/readings.damaged-1.json")).unwrap(), b"{\"version\": 1, \"read");

    home.write("data/readings.json", b"{\"version\": 2}");
    let mut window = home.open("set");
    window.shows("A newer Glyphscope").press(Key::Escape).press(Key::Escape);
    window.click("How they are read").click("Keep as it is");
    window.quit();
    assert_eq!(fs::read(home.path("data/readings.json")).unwrap(), b"{\"version\": 2}");
}

/// Choices that users have stored must apply in every later version, so this text never changes.
#[test]
fn version_1_choices_apply() {
    let home = with_kana();
    let stored = serde_json::json!({
        "version": 1,
        "readings": [{"paths": [home.path("set")], "options": {"label_pattern": "kana([A-Z]+)"}}],
    });
    home.write("data/readings.json", stored.to_string().as_bytes());
    home.open("set/").lacks(TITLE).shows("2 classes");
}

#[test]
fn a_file_that_no_option_can_open_raises_no_question() {
    let home = Home::new();
    home.write("set.arrow", b"ARROW1\0\0 and so on");
    home.open("set.arrow").shows("Nothing here can be read").lacks("Keep as it is");
}
