use std::fs;

use egui::Key;
use glyphscope::demo;
use glyphscope::gui::Launch;

use crate::support::{CTRL, Home};

#[test]
fn damage_is_a_tile_a_finding_and_can_be_repaired() {
    let home = Home::with_writers(1, "安完");
    let [first, second, third] = ["安", "完", "宿"].map(|character| demo::writer_file(2, character.chars()));
    home.write("set/1002-f.gnt", &[&first[..], &second, &[7; 99], &third].concat());
    let mut window = home.open("set");
    assert_eq!(window.tiles()[4], "Damage, record 2 of 1002-f.gnt");
    window.click("完, record 1 of 1002-f.gnt").shows("Doubtful");

    window
        .click("Health")
        .shows("1 of 2 files are sound")
        .shows("99 unreadable bytes follow record 1")
        .shows("07 07 07");
    window.shows("Around the damage in 1002-f.gnt").click("Save report…").answer(&home.path("report.json"));
    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(home.path("report.json")).unwrap()).unwrap();
    assert_eq!(report["findings"][0]["offset"], first.len() + second.len());

    window.click("Save a repaired copy…").shows("Left out: 1 doubtful");
    window
        .fill("Output folder", home.path("repaired").to_str().unwrap())
        .click("Export")
        .shows("Exported 2 samples");
    assert_eq!(fs::read(home.path("repaired/1002-f.gnt")).unwrap(), [first, third].concat());
}

#[test]
fn duplicates_show_side_by_side_and_filter_the_grid() {
    let home = Home::with_writers(2, "安完");
    home.write("set/1003-f.gnt", &demo::writer_file(1001, "安".chars()));
    let mut window = home.open("set");
    window
        .click("Health")
        .shows("1 duplicate")
        .shows("Side by side")
        .click("Show all of this kind in the grid");
    assert_eq!(window.tiles(), ["安, record 0 of 1001-f.gnt", "安, record 0 of 1003-f.gnt"]);
}

#[test]
fn a_file_that_shrinks_while_open_gives_a_message() {
    let home = Home::with_writers(1, &('一'..).take(400).collect::<String>());
    let mut window = home.open("set");
    fs::File::options().write(true).open(home.path("set/1001-f.gnt")).unwrap().set_len(100).unwrap();
    window.press(Key::End).shows("1001-f.gnt: The file has changed or gone").click("Dismiss");
}

#[test]
fn review_ranks_the_demos_wrong_labels_first_and_keys_decide() {
    let home = Home::new();
    let mut window = home.launch(Launch { demo: true, ..Launch::default() });
    let queue = window.click("Review").shows("No. 1,").tiles();
    for (label, writer) in [('守', "03"), ('鸟', "08"), ('米', "14"), ('室', "22"), ('百', "31")] {
        let is_it = |tile: &String| tile.starts_with(label) && tile.ends_with(&format!("{writer}.gnt"));
        assert!(queue[..12].iter().any(is_it), "{label} is not near the top of {queue:#?}");
    }

    window.lacks("relabelled").press(Key::S).press(Key::X).press(Key::K).shows("No. 4,");
    window.shows("1 relabelled").shows("1 rejected").shows("1 kept").shows("Most alike");
    assert!(
        "宝马未星白".contains(window.tiles()[0].chars().next().unwrap()),
        "the suggestion is what was drawn"
    );
    let relabelled = window.tiles()[0].clone();
    window.quit();

    // The next day's ranking sees the new label, and the queue resumes after the other two decisions.
    let mut window = home.launch(Launch { demo: true, ..Launch::default() });
    window.click("Review").shows("No. 3,").lacks("Rank again");
    assert!(!window.press(Key::Home).tiles().contains(&relabelled));
}

#[test]
fn the_grid_sorts_by_oddness() {
    let home = Home::new();
    let mut window = home.launch(Launch { demo: true, ..Launch::default() });
    let by_oddness = window.filter("室").click("Sort: file order").click("oddness").tiles();
    assert!(by_oddness.len() > 30 && by_oddness[0].ends_with("22.gnt"), "{by_oddness:#?}");
}

#[test]
fn a_new_label_moves_the_queue_only_when_asked_to_rank_again() {
    let home = Home::new();
    let mut window = home.launch(Launch { demo: true, ..Launch::default() });
    let before = window.click("Review").press(Key::K).lacks("Rank again").tiles();
    let after = window.press(Key::S).tiles();
    assert_ne!(after[1], before[1], "it has the new label");
    assert_eq!((&after[0], &after[2..]), (&before[0], &before[2..]));

    let ranked_again = window.click("Rank again").lacks("Rank again").press(Key::Home).tiles();
    assert!(!ranked_again.contains(&after[1]), "{ranked_again:#?}");
}

#[test]
fn the_checks_conflicts_follow_the_labels() {
    let home = Home::with_writers(2, "安完");
    home.write("set/1003-f.gnt", &demo::writer_file(1001, "安".chars()));
    let mut window = home.open("set");
    window.click("Health").click("1 duplicate").lacks("two labels");
    window.press(Key::L).type_text("宝").press(Key::Enter).shows("1 two labels").lacks("duplicate");
    window.shows("It is labelled 宝, but the same pixels are labelled 安");

    // Settling the conflict does not take its samples out of a grid that is filtered by it.
    let in_conflict = window.click("Show all of this kind in the grid").tiles();
    assert_eq!(in_conflict, ["安, record 0 of 1001-f.gnt", "宝, record 0 of 1003-f.gnt"]);
    assert_eq!(window.press_with(CTRL, Key::Z).tiles().len(), 2);
    window.click("Health").shows("1 duplicate").lacks("1 two labels");
}

#[test]
fn one_writer_is_too_little_to_judge() {
    Home::with_writers(1, "安完宿").open("set").click("Review").shows("Too little to judge");
}

#[test]
fn the_current_finding_follows_its_sample_when_a_new_label_moves_it() {
    let home = Home::with_writers(1, "安完宿");
    home.write("set/1002-f.gnt", &demo::writer_file(1001, "安完宿".chars()));
    let mut window = home.open("set");
    // As a conflict, the first of three duplicates goes to the end of the list.
    window.click("Health").press(Key::L).type_text("宝").press(Key::Enter).shows("1 two labels");
    window.press(Key::U).shows("3 duplicate").lacks("relabelled");
    window.press_with(CTRL, Key::Z).shows("1 two labels").press(Key::X);
    assert_eq!(window.click("1 rejected").tiles(), ["安, record 0 of 1002-f.gnt"]);
}

#[test]
fn when_a_new_label_takes_a_finding_off_the_list_no_other_is_marked_in_its_place() {
    let home = Home::with_writers(1, "安完宿");
    home.write("set/1002-f.gnt", &demo::writer_file(1001, "安完宿".chars()));
    let mut window = home.open("set");
    window.click("Health").click("3 duplicate").press(Key::L).type_text("宝").press(Key::Enter);
    window.shows("off the list").press(Key::X).lacks("rejected").press(Key::ArrowDown).press(Key::X);
    assert_eq!(window.click("1 rejected").tiles(), ["完, record 1 of 1002-f.gnt"]);
}

#[test]
fn a_new_ranking_stays_on_the_current_sample() {
    let home = Home::new();
    let mut window = home.launch(Launch { demo: true, ..Launch::default() });
    window.click("Review").press(Key::S).press(Key::ArrowRight).press(Key::ArrowRight);
    let current = window.selected();
    assert_eq!(window.click("Rank again").lacks("Rank again").selected(), current);
}

#[test]
fn keep_in_review_leaves_a_new_label_and_moves_on() {
    let home = Home::new();
    let mut window = home.launch(Launch { demo: true, ..Launch::default() });
    window.click("Review").press(Key::S).press(Key::Home).shows("No. 1,");
    window.press(Key::K).shows("No. 2,").shows("1 relabelled").lacks("1 kept");
}
