//! Tables with an image in each row.

use crate::fixtures::*;
use crate::support::*;

const LABELS: [&str; 3] = ["5", "0", "4"];

/// A 10 × 10 image with an upright stroke.
fn image(row: usize) -> Vec<u8> {
    (0..100).map(|position| if position % 10 == 3 + row { 250 } else { 0 }).collect()
}

fn joined(values: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(separator)
}

/// Three rows after `pattern`, in which `L` is the label, `I` the index and `P` the pixels.
fn rows(pattern: &str) -> String {
    let row = |row: usize| {
        let pixels = joined(image(row), ",");
        pattern.replace('L', LABELS[row]).replace('I', &row.to_string()).replace('P', &pixels) + "\n"
    };
    (0..3).map(row).collect()
}

fn headings() -> String {
    joined((0..100).map(|position| format!("pixel{position}")), ",")
}

#[test]
fn every_usual_layout_gives_the_same_samples() {
    let (named, numbered) = (headings(), joined(0..100, ","));
    let with_header = format!("label,{named}\n{}", rows("L,P"));
    let in_one_cell = (0..3).map(|row| format!("{},{},x\n", LABELS[row], joined(image(row), " ")));
    let texts = [
        rows("L,P"),
        rows("P,L"),
        rows("I,L,P"),
        rows("I,P,L"),
        rows("L,P").replace(',', " "),
        rows(",L,P,,").replace(',', ";").replace('\n', "\r\n;;;\r\n"),
        format!("\u{FEFF}My digits\n\n{with_header}"),
        format!("{named},class\n{}", rows("P,\"L\"")),
        format!(",{numbered},y\n{}", rows("I,P,L")),
        format!("{numbered},100\n{}", rows("P,L")),
        format!("id,writer,label,{named}\n{}", rows("I,77,L,P")),
        format!("emotion,pixels,Usage\n{}", in_one_cell.collect::<String>()),
    ];
    let utf_16 = format!("\u{FEFF}{with_header}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in texts.map(String::into_bytes).into_iter().chain([utf_16, gzip(with_header.as_bytes())]) {
        let sandbox = Sandbox::with("train.csv", &file);
        let start = String::from_utf8_lossy(&file[..40]);
        assert_eq!(sandbox.list(".").exits(0).column("label"), LABELS, "{start}");
        assert_eq!(sandbox.pixels("."), [0, 1, 2].map(image), "{start}");
    }
}

#[test]
fn a_table_that_is_sorted_by_class_shows_its_label_further_down() {
    let sandbox = Sandbox::with("a.csv", rows("P,0").repeat(50) + &rows("P,1"));
    sandbox.info(".").prints("Column 101 is taken");
    assert_eq!(sandbox.list(".").column("label")[149..151], ["0", "1"]);
}

#[test]
fn the_user_can_choose_the_column_and_the_shape() {
    let sandbox = Sandbox::with("a.csv", format!("label,writer,{}\n{}", headings(), rows("L,I,P")));
    let list = |options: &[&str]| sandbox.run(&[&["list", "a.csv", "--json"], options].concat());
    assert_eq!(list(&["--label-column", "writer"]).column("label"), ["0", "1", "2"]);
    assert_eq!(list(&["--label-column", "2"]).column("label"), ["0", "1", "2"]);
    assert_eq!(list(&["--shape", "5x20"]).column("width"), ["20"; 3]);
    list(&["--label-column", "colour"]).exits(2).says("label, writer");
}

#[test]
fn labels_may_be_absent_or_in_a_second_file() {
    let sandbox = Sandbox::with("x_test.csv", format!("{}\n{}", headings(), rows("P")));
    assert_eq!(sandbox.list(".").exits(0).column("label"), ["null"; 3]);
    for list in
        ["5\n0\n4\n", "label\r\n5\r\n0\r\n4\r\n", ",0\n0,5\n1,0\n2,4\n", "5.0e+00\n0.0e+00\n4.0e+00\n"]
    {
        sandbox.write("y_test.csv", list);
        for path in [".", "x_test.csv"] {
            assert_eq!(sandbox.list(path).exits(0).column("label"), LABELS, "{list:?}");
        }
    }
    sandbox.write("y_test.csv", "5\n5\n").info(".").finds(&["count-mismatch"]);

    let by_id = Sandbox::with("a.csv", format!("id,{}\n{}", headings(), rows("I,P")));
    by_id.write("answers.csv", "id,label\n2,4\n0,5\n1,0\n");
    assert_eq!(
        by_id.run(&["list", "a.csv", "--json", "--label-file", "answers.csv"]).column("label"),
        LABELS
    );
}

#[test]
fn a_bad_row_is_a_finding_and_the_rest_is_kept() {
    let good = rows("L,P");
    let first = good.lines().next().unwrap();
    for bad in [
        first.replacen("250", "x", 1),
        first.replacen("250", "999", 1),
        first[..30].to_owned(),
        format!("{first},1"),
    ] {
        for text in [format!("{good}{bad}\n{good}"), format!("{bad}\n{good}{good}")] {
            Sandbox::with("a.csv", text).info(".").exits(1).counts(6).finds(&["unreadable"]);
        }
    }
    Sandbox::with("a.csv", &good[..good.len() - 20]).info(".").counts(2).finds(&["truncated"]);
}

#[test]
fn pixels_follow_the_numbers_in_their_headings() {
    let mut order: Vec<usize> = (0..100).collect();
    order.sort_by_key(usize::to_string);
    let header = joined(order.iter().map(|position| format!("pixel{position}")), ",");
    let row = joined(order.iter().map(|&position| image(0)[position]), ",");
    assert_eq!(Sandbox::with("a.csv", format!("{header}\n{row}\n")).pixels("."), [image(0)]);
}

#[test]
fn a_missing_number_is_no_class() {
    let sandbox = Sandbox::with("a.csv", rows("L,P").replacen("5,", "NaN,", 1).replacen("4,", "4e0,", 1));
    assert_eq!(sandbox.list(".").column("label"), ["null", "0", "4"]);
}

#[test]
fn fractions_are_scaled() {
    let sandbox = Sandbox::with("a.csv", rows("L,P").replace("250", "0.5"));
    sandbox.info(".").prints("scaled");
    assert_eq!(sandbox.list(".").column("label"), LABELS);
    assert_eq!(sandbox.pixels(".")[0][..5], [0, 0, 0, 255, 0]);
}

#[test]
fn an_ordinary_table_of_numbers_stays_a_table() {
    let sandbox = Sandbox::with("a/1.png", png(0));
    let table = |value: &dyn Fn(usize, usize) -> usize, columns: usize| {
        joined((0..20).map(|row| joined((0..columns).map(|column| value(row, column)), ",")), "\n")
    };
    let random = noise(3, 2100);
    sandbox.write("survey.csv", table(&|row, column| usize::from(random[row * 101 + column] % 5), 101));
    sandbox.write("series.csv", table(&|row, column| 5 + row + column * 2, 100));
    sandbox.write("confusion.csv", table(&|row, column| if row == column { 200 } else { 0 }, 64));
    sandbox.write("losses.csv", table(&|row, column| row * column, 40));
    sandbox.info(".").exits(0).counts(1).finds(&[]);
}

#[test]
fn a_row_of_numbered_repeats_is_a_header() {
    let header = joined((1..=100).map(|repeat| format!("0.{repeat}")), ",");
    let sandbox = Sandbox::with("a.csv", format!("0,{header}\n{}", rows("L,P")));
    assert_eq!(sandbox.list(".").exits(0).column("label"), LABELS);
    assert_eq!(sandbox.pixels("."), [0, 1, 2].map(image));
}
