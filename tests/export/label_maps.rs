//! `--labels` and `--skip-unlisted`.

use serde_json::json;

use crate::sources::{numbered, page, writers};

#[test]
fn a_map_works_however_it_was_saved() {
    let sandbox = writers(&[("1001-f", "安完A")]);
    for map in [
        "完\n宿\nA\n安\n",
        "完\n宿\nA\n安",
        "完\r\n宿\r\nA\r\n安\r\n",
        "\u{FEFF}完\r\n宿\r\nA\r\n安\r\n\r\n",
        "完 \n宿\t\nA\n安\n\n\n",
        "label\n完\n宿\nA\n安\n",
    ] {
        let out = sandbox.write("map.txt", map).export("in --to png --labels map.txt");
        assert_eq!(out.column("id"), ["3", "0", "2"], "{map:?}");
        assert_eq!(out.text("labels.txt"), "完\n宿\nA\n安\n");
    }
}

#[test]
fn a_bad_map_is_refused_with_the_cause() {
    let sandbox = writers(&[("1001-f", "安完")]);
    let utf16: Vec<u8> = "\u{FEFF}安\n完\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (map, cause) in [
        ("安\n完\n安\n".as_bytes(), "repeats the label “安”"),
        (b"\xB0\xB2\n\xCD\xEA\n", "--encoding"),
        (b"", "one on each line"),
        ("0 安\n1 完\n".as_bytes(), "its first line is “0 安”"),
        ("My label map\n安\n完\n".as_bytes(), "“My label map” is no label"),
    ] {
        sandbox.write("map.txt", map).refuses("in --to png --labels map.txt").says("map.txt").says(cause);
    }
    sandbox.refuses("in --to png --labels absent.txt").says("absent.txt");

    sandbox.write("utf16.txt", utf16).write("gbk.txt", b"\xCD\xEA\n\xB0\xB2\n");
    assert_eq!(sandbox.export("in --to png --labels utf16.txt").column("id"), ["0", "1"]);
    assert_eq!(sandbox.export("in --to png --labels gbk.txt --encoding gbk").column("id"), ["1", "0"]);
}

#[test]
fn an_unlisted_label_stops_the_export_unless_it_is_skipped() {
    let sandbox = writers(&[("1001-f", "安宬完宬")]);
    sandbox.write("map.txt", "完\n安\n");
    sandbox.refuses("in --to png --labels map.txt").says("宬").says("--skip-unlisted");
    let out = sandbox.export("in --to png --labels map.txt --skip-unlisted").prints("2 not in the label map");
    assert_eq!(out.column("id"), ["1", "0"]);
    assert_eq!(out.summary()["left_out"], json!({"unlisted": 2}));
    assert_eq!(sandbox.export("in --to png --labels map.txt --class 安").column("id"), ["1"]);
}

#[test]
fn an_exports_own_map_gives_the_same_ids_again() {
    let symbols = writers(&[("1001-f", " ,;\"#10安\u{3000}")]);
    let named = numbered(&[1, 3, 4]);
    // Class 1 is called as the unused id 2 is.
    named.write("in/labels.txt", "zero\n2\nunused\nT-shirt/top\nAnkle boot\n");
    for sandbox in [symbols, named, numbered(&[5, 2])] {
        let first = sandbox.export("in --to png");
        let again = sandbox.export(&format!("in --to png --labels {}/labels.txt", first.name));
        assert_eq!((again.labels(), again.manifest()), (first.labels(), first.manifest()));
    }
}

#[test]
fn a_map_names_the_classes_that_are_missing_but_not_its_gaps() {
    let sandbox = numbered(&[1]);
    sandbox.write("in/labels.txt", "none\nA\nB\n");
    for (map, missing) in [("0\nA\nB\n", json!(["B"])), ("0\n1\n2\n", json!(["0", "2"]))] {
        let out = sandbox.write("map.txt", map).export("in --to png --labels map.txt");
        assert_eq!(out.summary()["missing_classes"]["data"], missing);
    }
}

#[test]
fn a_map_renumbers_numbered_classes_by_name_or_by_number() {
    let sandbox = numbered(&[0, 1, 2]);
    sandbox.write("in/labels.txt", "cat\ndog\neel\n");
    for map in ["eel\ncat\ndog\n", "2\n0\n1\n"] {
        let out = sandbox.write("map.txt", map).export("in --to png --labels map.txt");
        assert_eq!(out.column("id"), ["1", "2", "0"], "{map:?}");
    }
}

#[test]
fn a_line_needs_all_its_characters_in_the_map() {
    let sandbox = page(&["天文", "文学"]);
    sandbox.write("map.txt", "文\n天\n");
    sandbox.refuses("in --to png --labels map.txt").says("labels: 学.");
    assert_eq!(sandbox.export("in --to png --labels map.txt --skip-unlisted").column("label"), ["天文"]);
}
