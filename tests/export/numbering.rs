//! Which id each class gets when no label map is given.

use crate::fixtures::idx;
use crate::sources::{numbered, page, train_and_test, writer, writers};

#[test]
fn text_labels_are_numbered_in_unicode_order() {
    // GBK has 啊 before 丁.
    let sandbox = writers(&[("1001-f", "啊丁aA/")]);
    let out = sandbox.export("in --to png");
    assert_eq!(out.labels(), ["/", "A", "a", "丁", "啊"]);
    assert_eq!(out.column("id"), ["4", "3", "2", "1", "0"]);
}

#[test]
fn only_the_class_filter_changes_the_numbering() {
    let sandbox = train_and_test();
    for filter in ["--split train", "--split test", "--file 1002*", "--writer 1003", "--per-class 1"] {
        assert_eq!(sandbox.export(&format!("in --to npz {filter}")).labels(), ["A", "安", "完"], "{filter}");
    }
    let out = sandbox.export("in --to png --class 完安 --split test");
    assert_eq!(out.labels(), ["安", "完"]);
    assert_eq!(out.column("id"), ["1"]);
}

#[test]
fn stored_numbers_are_kept_and_unused_ids_hold_their_number() {
    let sandbox = numbered(&[3, 1, 2]);
    assert_eq!(sandbox.export("in --to png").column("id"), ["3", "1", "2"]);
    sandbox.write("in/labels.txt", "zero\none\ntwo\nthree\n");
    let out = sandbox.export("in --to png --class three --class 1");
    assert_eq!(out.labels(), ["0", "one", "2", "three"]);
    assert_eq!(out.names_in("")[..2], ["0001_one", "0003_three"]);
}

#[test]
fn numbers_that_mix_with_text_are_numbered_afresh_and_equal_labels_are_one_class() {
    let sandbox = numbered(&[7, 7, 9]);
    sandbox.write("in/1001-f.gnt", writer(0, "77安"));
    let out = sandbox.export("in --to png --per-class 2").says("numbered afresh");
    assert_eq!(out.labels(), ["7", "9", "安"]);
    assert_eq!(out.tally("", "id")["0"], 2);
    assert_eq!(out.summary()["short_classes"]["data"], serde_json::json!(["9", "安"]));
}

#[test]
fn a_huge_class_number_needs_a_label_map() {
    let sandbox = numbered(&[0]);
    sandbox.write("in/labels-idx1-ubyte", idx(0x0C, &[1], &2_000_000_000i32.to_be_bytes()));
    sandbox.refuses("in --to png").says("--labels");
    sandbox.write("map.txt", "2000000000\n");
    assert_eq!(sandbox.export("in --to png --labels map.txt").column("id"), ["0"]);
}

#[test]
fn lines_of_text_number_all_their_characters() {
    let sandbox = page(&["天文", "文学", "大会"]);
    let out = sandbox.export("in --to png --class 文");
    assert_eq!(out.labels(), ["会", "大", "天", "学", "文"]);
    assert_eq!(out.column("label"), ["天文", "文学"]);
    assert_eq!(out.column("id"), ["null", "null"]);
}
