//! GNT, GNTX, DGRL and POT.

use crate::fixtures::*;
use crate::support::*;

#[test]
fn gnt_tags_are_gbk_or_ascii() {
    let list = Sandbox::with("a.gnt", gnt("啊宬/Aa.")).list("a.gnt").exits(0);
    assert_eq!(list.column("label"), ["啊", "宬", "/", "A", "a", "."]);
}

#[test]
fn an_invalid_tag_is_shown_as_hex_and_ffff_is_no_label() {
    let tags = [[0xB0, 0xA1], [0xAA, 0xA1], [0x01, 0x02], [0xFF, 0xFF]];
    let sandbox = Sandbox::with("a.gnt", tags.map(|tag| tagged_record(&tag, 2, &[1, 2])).concat());
    sandbox.info("a.gnt").exits(1).counts(4).finds(&["bad-label 1@12", "bad-label 2@24"]);
    assert_eq!(sandbox.list("a.gnt").column("label"), ["啊", "0xAAA1", "0x0102", "null"]);
}

#[test]
fn a_file_is_one_writer_unless_it_is_named_after_a_split() {
    let sandbox = Sandbox::new();
    for name in ["1.0train-gb1.gnt", "1001-c.gnt", "1001-f (1).gnt", "C001-f-f.gnt"] {
        sandbox.write(name, gnt("啊"));
    }
    assert_eq!(sandbox.info(".").each("files", "writer"), ["null", "1001", "1001", "c001"]);
}

#[test]
fn gntx_tags_are_code_points() {
    let records = ['啊', '𠀀'].map(|label| tagged_record(&u32::from(label).to_le_bytes(), 3, &noise(0, 6)));
    let sandbox = Sandbox::with("a.gnt", records.concat());
    assert_eq!(sandbox.info("a.gnt").exits(0).each("files", "format"), ["gntx"]);
    assert_eq!(sandbox.list("a.gnt").column("label"), ["啊", "𠀀"]);
    assert_eq!(sandbox.pixels("a.gnt"), [noise(0, 6), noise(0, 6)]);
}

fn page(declared_lines: usize) -> Vec<u8> {
    let lines = [dgrl_line("天天向上", 40, &noise(0, 400)), dgrl_line("8月,天", 30, &noise(1, 300))];
    [dgrl_header(declared_lines), lines.concat()].concat()
}

#[test]
fn a_dgrl_sample_is_a_line_and_its_classes_are_characters() {
    let sandbox = Sandbox::with("006-P16.dgrl", page(2));
    let info = sandbox.check(".").exits(0).counts(2).finds(&[]);
    assert_eq!(info.each("classes", "label"), [",", "8", "上", "向", "天", "月"]);
    assert_eq!(info.each("classes", "count"), ["1", "1", "1", "1", "3", "1"]);
    assert_eq!(sandbox.run(&["list", ".", "--json", "--class", "月"]).column("label"), ["8月,天"]);
    let line = sandbox.exported(".").remove(1);
    assert_eq!((text(&line.line["label"]), line.width, line.pixels), ("8月,天".into(), 30, noise(1, 300)));
}

#[test]
fn an_unlabelled_character_keeps_its_place_in_a_line() {
    let sandbox = Sandbox::with("a.dgrl", spliced(&page(2), 58..60, &[0xFF, 0xFF]));
    assert_eq!(sandbox.list(".").exits(0).column("label")[0], "天\u{FFFD}向上");
}

#[test]
fn a_page_that_lacks_a_line_says_so() {
    Sandbox::with("a.dgrl", page(3)).info(".").exits(1).counts(2).finds(&["count-mismatch 2@48"]);
}

#[test]
fn the_older_dgr_format_is_explained() {
    let character = [&gbk_tag('天')[..], &[10, 0, 10, 0, 20, 0, 20, 0], &[255; 400]].concat();
    let file = [dgrl_header(1), vec![1, 0, 0, 0], character].concat();
    Sandbox::with("a.dgr", file).info("a.dgr").exits(2).says("older DGR format");
}

#[test]
fn pot_strokes_are_drawn_where_the_pen_went() {
    let across_then_down: &[&[[i16; 2]]] = &[&[[500, 700], [560, 700]], &[[500, 700], [500, 740]]];
    let file = [pot_record('啊', across_then_down), pot_record('!', &[&[[5, 5]]])].concat();
    let sandbox = Sandbox::with("001.pot", file);
    assert_eq!(sandbox.list("001.pot").exits(0).column("label"), ["啊", "!"]);
    let [corner, dot] = &sandbox.exported("001.pot")[..] else { panic!("two images") };
    let grey = |x: u32, y: u32| corner.pixels[(y * corner.width + x) as usize];
    assert_eq!((corner.width, corner.height), (66, 46));
    assert_eq!([grey(30, 3), grey(3, 25), grey(30, 25)], [0, 0, 255]);
    assert!(dot.pixels.iter().any(|&grey| grey < 64), "a single point leaves a mark");
}

#[test]
fn a_size_that_reaches_a_later_end_mark_costs_only_its_record() {
    let file = ['A', 'B', 'C', 'D'].map(|label| pot_record(label, &[&[[1, 1], [9, 9]]])).concat();
    let list = Sandbox::with("a.pot", spliced(&file, 24..25, &[48])).list("a.pot").exits(1);
    assert_eq!(list.column("label"), ["A", "C", "D"]);
}

#[test]
fn zeros_pushed_out_of_the_last_record_are_not_taken_for_a_cut_header() {
    let pixels = [&noise(0, 96)[..], &[0; 4]].concat();
    let page = [dgrl_header(1), dgrl_line("天", 10, &pixels)].concat();
    for (name, file) in [("a.gnt", gnt_record('天', 10, &pixels)), ("a.dgrl", page)] {
        let inside = file.len() - 50;
        let sandbox = Sandbox::with(name, spliced(&file, inside..inside, b"extra"));
        assert_eq!(sandbox.list(name).exits(1).doubtful(), [0], "{name}");
    }
}

#[test]
fn a_wrong_stroke_count_is_damage() {
    let record = pot_record('啊', &[&[[1, 1], [9, 9]]]);
    let sandbox = Sandbox::with("a.pot", [record.clone(), spliced(&record, 6..7, &[2]), record].concat());
    sandbox.info("a.pot").exits(1).counts(2).finds(&["unreadable 1@24"]);
}
