//! Where damage is reported, and what it costs. `tests/damage` tries it everywhere.

use crate::fixtures::*;
use crate::support::*;

/// Asserts what becomes of the records `ABCDE`, 1,000 bytes each, when `range` is replaced.
#[track_caller]
fn assert_damage(range: std::ops::Range<usize>, with: &[u8], finding: &str, labels: &str, doubtful: &[u64]) {
    let file = spliced(&gnt("ABCDE"), range, with);
    for packed in [gzip(&file), file] {
        let sandbox = Sandbox::with("a.gnt", packed);
        sandbox.info("a.gnt").exits(1).finds(&[finding]).says("a.gnt, byte");
        let list = sandbox.list("a.gnt").exits(1);
        assert_eq!((list.column("label").concat(), list.doubtful()), (labels.into(), doubtful.into()));
    }
}

#[test]
fn a_bad_header_costs_its_record_and_casts_doubt_on_the_one_before() {
    assert_damage(2000..2001, &[0], "unreadable 2@2000", "ABDE", &[1]);
    assert_damage(2006..2007, &[0], "unreadable 2@2000", "ABDE", &[1]);
    assert_damage(1900..2412, &[0; 512], "unreadable 2@2000", "ABDE", &[1]);
}

#[test]
fn a_file_with_a_bad_start_still_opens() {
    assert_damage(0..10, &[0; 10], "unreadable 0@0", "BCDE", &[]);
    assert_damage(0..0, &noise(9, 100_000), "unreadable 0@0", "ABCDE", &[]);
}

#[test]
fn inserted_bytes_make_the_record_before_the_gap_doubtful() {
    assert_damage(1500..1500, b"inside", "unreadable 2@2000", "ABCDE", &[1]);
    assert_damage(2000..2000, b"between", "unreadable 2@2000", "ABCDE", &[1]);
    assert_damage(5000..5000, b"trailing", "unreadable 5@5000", "ABCDE", &[4]);
}

#[test]
fn a_record_whose_end_is_missing_is_damage_and_no_sample() {
    assert_damage(1500..1600, &[], "unreadable 1@1000", "ACDE", &[]);
    assert_damage(3500..3600, &[], "unreadable 3@3000", "ABCE", &[]);
}

#[test]
fn a_cut_file_gives_every_whole_record() {
    assert_damage(3500..5000, &[], "truncated 3@3000", "ABC", &[]);
    assert_damage(3006..5000, &[], "truncated 3@3000", "ABC", &[]);
}

#[test]
fn a_lone_record_between_two_wounds_survives() {
    let file = spliced(&spliced(&gnt("ABCDEFG"), 2000..2010, &[0; 10]), 4000..4010, &[0; 10]);
    let list = Sandbox::with("a.gnt", file).list("a.gnt").exits(1);
    assert_eq!((list.column("label").concat(), list.doubtful()), ("ABDFG".into(), vec![1, 2]));
}

#[test]
fn exports_leave_doubtful_samples_out_unless_asked() {
    let sandbox = Sandbox::with("a.gnt", spliced(&gnt("ABC"), 1500..1500, b"junk"));
    sandbox.run(&["export", "a.gnt", "--to", "png", "--out", "out"]).exits(1).prints("Wrote 2 samples");
    assert_eq!(sandbox.exported("a.gnt").len(), 3);
}
