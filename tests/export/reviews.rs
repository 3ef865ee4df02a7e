//! `--review`.

use serde_json::json;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128_with_seed};

use crate::fixtures::{gnt, noise};
use crate::support::Sandbox;

const LABELS: &str = "安安完";

/// A review's line for one record of `gnt(LABELS)`. With no new label, it rejects the record.
fn mark(record: usize, new_label: Option<char>) -> String {
    let pixels = xxh3_128_with_seed(&noise(record, 990), 30 << 32 | 33) as u64;
    let sample = xxh3_64_with_seed(LABELS.chars().nth(record).unwrap().to_string().as_bytes(), pixels);
    let file_id = format!("{:016x}", xxh3_64(&gnt(LABELS)));
    let mark = if new_label.is_some() { "relabel" } else { "reject" };
    let line = json!({
        "time": 1, "mark": mark, "label": new_label,
        "file": "a.gnt", "file_id": file_id, "records": [record], "fingerprints": [sample as u32],
    });
    format!("{line}\n")
}

fn reviewed() -> Sandbox {
    let sandbox = Sandbox::with("a.gnt", gnt(LABELS));
    sandbox.write(
        "review.jsonl",
        format!("{{\"glyphscope_review\":1}}\n{}{}", mark(0, None), mark(2, Some('宿'))),
    );
    sandbox
}

#[test]
fn rejections_are_left_out_and_new_labels_are_written() {
    let sandbox = reviewed();
    let out = sandbox.export("a.gnt --to gnt --review review.jsonl").prints("1 rejected");
    assert_eq!(out.bytes("a.gnt"), gnt("安安宿")[1000..]);
    assert_eq!(out.summary()["left_out"], json!({"rejected": 1}));
    assert_eq!(out.summary()["relabelled"], 1);
}

#[test]
fn filters_see_the_new_labels() {
    let sandbox = reviewed();
    assert_eq!(sandbox.export("a.gnt --to png --review review.jsonl --class 宿").column("record"), ["2"]);
}

#[test]
fn a_file_that_is_no_review_stops_the_export() {
    reviewed()
        .write("notes.txt", "reject 0\n")
        .refuses("a.gnt --to png --review notes.txt")
        .says("notes.txt");
}

#[test]
fn a_mark_that_finds_no_sample_stops_the_export_until_it_is_skipped() {
    let sandbox = reviewed();
    sandbox.write("a.gnt", [gnt(LABELS), gnt("守守守")].concat());
    // The file has grown, and so has another id. Its name and its samples still show that it is the same.
    sandbox.export("a.gnt --to gnt --review review.jsonl").prints("1 rejected");
    sandbox.write("a.gnt", crate::fixtures::flipped(&gnt(LABELS), 500));
    sandbox.refuses("a.gnt --to gnt --review review.jsonl").says("have changed").says("--skip-lost-marks");
    let out = sandbox.export("a.gnt --to gnt --review review.jsonl --skip-lost-marks").says("have changed");
    assert_eq!((&out.summary()["samples"], &out.summary()["relabelled"]), (&json!(3), &json!(1)));
}

#[test]
fn a_version_1_mark_stops_the_export_if_its_file_has_another_start() {
    let sandbox = Sandbox::with("x/y/a.gnt", &gnt(LABELS)[1000..]);
    let line = mark(1, None).replace("a.gnt", "x/y/a.gnt");
    sandbox.write("review.jsonl", format!("{{\"glyphscope_review\":1}}\n{line}"));
    sandbox.refuses("x/y/a.gnt --to gnt --review review.jsonl").says("have changed");
}

#[test]
fn a_cut_review_stops_the_export() {
    let sandbox = reviewed();
    sandbox.write("review.jsonl", format!("{{\"glyphscope_review\":1}}\n{}", &mark(0, None)[..40]));
    sandbox.refuses("a.gnt --to gnt --review review.jsonl").says("cut short");
}

#[test]
fn marks_for_other_data_stop_nothing() {
    let sandbox = reviewed();
    sandbox.write("other/a.gnt", gnt("守"));
    let out = sandbox.export("other --to gnt --review review.jsonl").says("no marks for this data");
    assert!(!out.outcome.stderr.contains("changed"));
}

#[cfg(unix)]
#[test]
fn a_review_that_is_no_file_is_refused() {
    let sandbox = reviewed();
    sandbox.write("reviews/notes.txt", "");
    assert!(sandbox.command("mkfifo").arg("reviews/pipe.jsonl").status().unwrap().success());
    for review in ["/dev/zero", "reviews/pipe.jsonl", "reviews"] {
        sandbox.refuses(&format!("a.gnt --to gnt --review {review}")).says("It is not a file.");
    }
}
