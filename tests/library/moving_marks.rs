//! Marks follow their samples while the files around them change.

use std::fs;

use glyphscope::{Dataset, Label, Mark, Progress, Review, SampleId};
use tempfile::TempDir;

use crate::fixtures::*;
use crate::support::*;

fn save(dataset: &Dataset, home: &TempDir, marks: &[(u32, Mark)]) {
    let marks = marks.iter().map(|(id, mark)| (SampleId::new(*id), mark.clone())).collect();
    Review::save(&dataset.with_marks(marks), &home.path().join("review.jsonl")).unwrap();
}

/// `cat/3.png` is rejected, and `cat/2.png` is an exact copy of it. `cat/4.png` is really a dog.
fn reviewed() -> TempDir {
    let files = [("cat/1.png", 1), ("cat/2.png", 2), ("cat/3.png", 2), ("cat/4.png", 4), ("dog/1.png", 5)];
    let (dataset, home) = open(&files.map(|(name, seed)| (name, png(seed))));
    save(&dataset, &home, &[(2, Mark::Reject), (3, Mark::Relabel(Label::from_text("dog")))]);
    home
}

fn rename(home: &TempDir, from: &str, to: &str) {
    fs::rename(home.path().join(from), home.path().join(to)).unwrap();
}

#[test]
fn other_images_may_come_and_go() {
    let home = reviewed();
    fs::write(home.path().join("data/cat/0.png"), png(9)).unwrap();
    assert_eq!(loaded_marks(&home, "data"), ["cat/3.png rejected", "cat/4.png as dog"]);
    for name in ["0", "1", "2"] {
        fs::remove_file(home.path().join(format!("data/cat/{name}.png"))).unwrap();
    }
    rename(&home, "data", "moved");
    assert_eq!(loaded_marks(&home, "moved"), ["cat/3.png rejected", "cat/4.png as dog"]);
}

#[test]
fn images_and_folders_may_be_renamed_and_moved() {
    let home = reviewed();
    rename(&home, "data/cat/3.png", "data/cat/0.png");
    rename(&home, "data/cat/4.png", "data/cat/9.png");
    assert_eq!(loaded_marks(&home, "data"), ["cat/0.png rejected", "cat/9.png as dog"]);

    let home = reviewed();
    rename(&home, "data/cat/4.png", "data/dog/4.png");
    rename(&home, "data/cat", "data/cats");
    assert_eq!(loaded_marks(&home, "data"), ["cats/3.png rejected", "dog/4.png as dog"]);
}

#[test]
fn deleting_a_rejected_copy_spares_the_other() {
    let home = reviewed();
    fs::remove_file(home.path().join("data/cat/3.png")).unwrap();
    assert_eq!(loaded_marks(&home, "data"), ["cat/4.png as dog"]);
    rename(&home, "data/cat/2.png", "data/cat/7.png");
    assert_eq!(loaded_marks(&home, "data"), ["cat/4.png as dog", "stops"]);
}

#[test]
fn a_copy_in_another_folder_gets_no_mark() {
    let files = [("a/cat/0.png", 1), ("a/cat/1.png", 2), ("b/cat/0.png", 3), ("b/cat/1.png", 2)];
    let (dataset, home) = open(&files.map(|(name, seed)| (name, png(seed))));
    save(&dataset, &home, &[(1, Mark::Reject)]);
    assert_eq!(loaded_marks(&home, "data/b"), [""; 0]);
    fs::remove_file(home.path().join("data/a/cat/1.png")).unwrap();
    assert_eq!(loaded_marks(&home, "data"), [""; 0]);
}

#[test]
fn an_edited_image_stops_an_export() {
    let home = reviewed();
    fs::write(home.path().join("data/cat/3.png"), png(8)).unwrap();
    assert_eq!(loaded_marks(&home, "data"), ["cat/4.png as dog", "stops"]);
}

#[test]
fn a_record_is_followed_within_its_file_unless_it_has_a_copy() {
    let file = |seeds: &[usize]| {
        seeds.iter().flat_map(|&seed| gnt_record('安', 30, &noise(seed, 990))).collect::<Vec<_>>()
    };
    let (dataset, home) = open(&[("a.gnt", file(&[1, 2, 3, 3, 4]))]);
    save(&dataset, &home, &[(3, Mark::Reject), (4, Mark::Reject)]);
    fs::write(home.path().join("data/a.gnt"), file(&[1, 2, 3, 4])).unwrap();
    assert_eq!(loaded_marks(&home, "data"), ["a.gnt#3 rejected", "stops"]);
}

#[test]
fn a_file_that_only_starts_alike_has_not_changed() {
    let (dataset, home) = open(&[("a.gnt", gnt("安完宿守宝宙"))]);
    save(&dataset, &home, &[(5, Mark::Reject)]);
    fs::write(home.path().join("data/b.gnt"), gnt("安完宿守宝")).unwrap();
    assert_eq!(loaded_marks(&home, "data/b.gnt"), [""; 0]);
}

#[test]
fn a_new_label_is_of_the_kind_of_its_sample() {
    let page = [dgrl_header(1), dgrl_line("天文", 40, &noise(0, 320))].concat();
    let (dataset, home) = open(&[("a.gnt", gnt("安")), ("b.dgrl", page)]);
    let marks = [(0, Mark::Relabel(Label::Character('完'))), (1, Mark::Relabel(Label::Line("天".into())))];
    save(&dataset, &home, &marks);
    let review = Review::load(&dataset, &home.path().join("review.jsonl"), &Progress::default()).unwrap();
    for (id, mark) in &marks {
        assert_eq!(review.marks.get(SampleId::new(*id)), Some(mark));
    }
}

#[test]
fn a_file_that_cannot_be_read_for_a_while_keeps_its_id() {
    let (dataset, home) = open(&[("a.gnt", gnt("安完"))]);
    let review = home.path().join("review.jsonl");
    save(&reopen(&home, "data"), &home, &[(1, Mark::Reject)]);
    rename(&home, "data", "away");
    let meanwhile = Review::load(&dataset, &review, &Progress::default()).unwrap();
    assert!(meanwhile.marks.is_empty() && meanwhile.gaps().count() == 1);
    rename(&home, "away", "data");
    assert_eq!(Review::load(&dataset, &review, &Progress::default()).unwrap().marks.marked().len(), 1);
}

#[test]
fn a_list_may_give_a_folder_labels_and_splits() {
    let files = [("in/1.png", 1), ("in/2.png", 2), ("in/3.png", 2), ("in/4.png", 4)];
    let (dataset, home) = open(&files.map(|(name, seed)| (name, png(seed))));
    save(&dataset, &home, &[(2, Mark::Reject), (3, Mark::Reject)]);
    fs::write(home.path().join("data/train.txt"), "in/2.png\tcat\nin/4.png\tdog\n").unwrap();
    fs::write(home.path().join("data/test.txt"), "in/1.png\tcat\nin/3.png\tdog\n").unwrap();
    assert_eq!(reopen(&home, "data").parts().len(), 2);
    assert_eq!(loaded_marks(&home, "data"), ["in/3.png rejected", "in/4.png rejected"]);
}

/// `cat/3.png` is rejected. `other` is one more image, with its seed.
fn rejected_beside(other: (&str, usize)) -> TempDir {
    let files = [("cat/1.png", 1), ("cat/3.png", 3), ("dog/3.png", 5), ("fox/1.png", 6), other];
    let (dataset, home) = open(&files.map(|(name, seed)| (name, png(seed))));
    save(&dataset, &home, &[(1, Mark::Reject)]);
    home
}

#[test]
fn an_image_is_followed_to_another_folder_under_any_name() {
    // An image like no other, a folder that starts as `cat` does, and two kinds of copy.
    for other in [("owl/1.png", 7), ("owl/1.png", 1), ("owl/3.png", 3), ("owl/8.png", 3)] {
        for name in ["dog/3 (1).png", "fox/3.png"] {
            let home = rejected_beside(other);
            rename(&home, "data/cat/3.png", &format!("data/{name}"));
            assert_eq!(loaded_marks(&home, "data"), [format!("{name} rejected")]);
            fs::remove_file(home.path().join("data").join(name)).unwrap();
            assert_eq!(loaded_marks(&home, "data"), [""; 0]);
        }
    }
}

#[test]
fn an_image_that_cannot_be_told_from_its_copy_stops_an_export() {
    let home = rejected_beside(("owl/8.png", 3));
    rename(&home, "data/cat/3.png", "data/dog/4.png");
    rename(&home, "data/owl/8.png", "data/fox/8.png");
    assert_eq!(loaded_marks(&home, "data"), ["stops"]);
}

#[test]
fn a_large_folder_is_not_searched_for_copies_and_its_marks_pass_to_none() {
    let files: Vec<_> = (0..4200).map(|number| (format!("cat/{number}.png"), png(1))).collect();
    let (dataset, home) = open(&Vec::from_iter(files.iter().map(|(name, bytes)| (&name[..], bytes.clone()))));
    save(&dataset, &home, &[(1, Mark::Reject)]);
    assert!(fs::read_to_string(home.path().join("review.jsonl")).unwrap().contains("copies_unknown"));
    assert_eq!(loaded_marks(&home, "data"), ["cat/1.png rejected"]);
    for (name, _) in &files[1..] {
        fs::remove_file(home.path().join("data").join(name)).unwrap();
    }
    assert_eq!(loaded_marks(&home, "data"), ["stops"]);
}
