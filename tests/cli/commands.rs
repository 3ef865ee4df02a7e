//! Output, filters and exit statuses.

use serde_json::json;

use crate::fixtures::*;
use crate::support::*;

#[test]
fn info_is_one_object() {
    let sandbox = Sandbox::with("train.gnt", &gnt("啊阿啊阿")[..3500]);
    let object = sandbox.info("train.gnt").exits(1).json();
    assert_eq!(object["classes"], json!([{"label": "啊", "count": 2}, {"label": "阿", "count": 1}]));
    let file = ["path", "format", "split", "samples"].map(|field| object["files"][0][field].clone());
    assert_eq!(file, [json!("train.gnt"), json!("gnt"), json!("train"), json!(3)]);
    let finding = json!({"kind": "truncated", "severity": "error", "path": "train.gnt", "record": 3,
        "offset": 3000, "message": "The file ends inside record 3."});
    assert_eq!(object["findings"], json!([finding]));
}

#[test]
fn list_is_a_line_for_each_sample() {
    let sandbox = Sandbox::with("a.gnt", gnt("啊阿"));
    let line = json!({"path": "a.gnt", "record": 1, "offset": 1000, "label": "阿", "width": 30, "height": 33,
            "split": null, "writer": "a"});
    assert_eq!(json_lines(&sandbox.list("a.gnt").stdout)[1], line);
    let plain = sandbox.run(&["list", "a.gnt"]).exits(0);
    assert_eq!(plain.stdout, "a.gnt\t0\t0\t啊\t30x33\na.gnt\t1\t1000\t阿\t30x33\n");
    assert_eq!(plain.stderr, "");
}

#[test]
fn the_demo_needs_no_file() {
    Sandbox::new().run(&["info", "--demo"]).exits(0).prints("synthetic");
}

#[test]
fn bad_usage_and_nothing_readable_are_status_2() {
    let sandbox = Sandbox::with("a.gnt", &gnt("啊")[..500]);
    sandbox.run(&["info"]).exits(2).says("Give a file");
    sandbox.run(&["list", "a.gnt", "--colour"]).exits(2).says("--colour");
    for command in ["info", "list", "check"] {
        let outcome = sandbox.run(&[command, "a.gnt"]).exits(2).says("ends inside record 0");
        assert_eq!(outcome.says("No record could be read from a.gnt").stdout, "");
    }
}

#[test]
fn a_closed_pipe_is_a_normal_end() {
    let sandbox = Sandbox::with("a.gnt", gnt("啊"));
    for arguments in [&["list"][..], &["list", "--json"], &["info", "--json"], &["check"]] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(sandbox.command(PROGRAM).args(arguments).arg("a.gnt").stdout(closed));
        assert_eq!(outcome.exits(0).stderr, "");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_status_2() {
    let sandbox = Sandbox::with("a.gnt", gnt("啊"));
    let full = std::fs::File::create("/dev/full").unwrap();
    Outcome::of(sandbox.command(PROGRAM).args(["list", "a.gnt"]).stdout(full))
        .exits(2)
        .says("cannot be written");
}

#[test]
fn a_flood_of_errors_is_cut_short_on_stderr() {
    let outcome = Sandbox::with("a.gnt", tagged_record(&[1, 2], 1, &[9]).repeat(500)).info("a.gnt");
    assert_eq!((outcome.items("findings").len(), outcome.stderr.lines().count()), (500, 21));
    outcome.says("480 more errors");
}

fn filtered(filter: &[&str]) -> Outcome {
    let sandbox = Sandbox::with("test/1001-c.gnt", gnt("安完a"));
    sandbox.write("train/1002-c.gnt", gnt("安宙A")).run(&[&["list", ".", "--json"], filter].concat())
}

#[test]
fn filters_of_one_kind_widen_and_of_different_kinds_narrow() {
    let cases: [(&[&str], &str); 8] = [
        (&["--class", "安"], "安安"),
        (&["--class", "U+5B8C"], "完"),
        (&["--class", "宙完"], "完宙"),
        (&["--class", "A", "--class", "完"], "完A"),
        (&["--split", "train"], "安宙A"),
        (&["--file", "1001-*"], "安完a"),
        (&["--writer", "1002"], "安宙A"),
        (&["--class", "安宙", "--split", "test"], "安"),
    ];
    for (filter, labels) in cases {
        assert_eq!(filtered(filter).exits(0).column("label").concat(), labels, "{filter:?}");
    }
}

#[test]
fn what_matches_nothing_is_named() {
    filtered(&["--class", "安好"]).exits(0).says("No sample matches 好");
    filtered(&["--class", "好"]).exits(2).says("No sample matches 好");
    filtered(&["--split", "val"]).exits(2).says("--split val");
    filtered(&["--class", "宙", "--split", "test"]).exits(2).says("all the filters together");
    filtered(&["--file", "["]).exits(2).says("pattern is not valid");
}
