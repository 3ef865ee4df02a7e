//! What is left out of an export because it is damaged or unlabelled.

use serde_json::json;

use crate::fixtures::{self, gnt, gnt_record, gzip, noise, spliced, tagged_record};
use crate::output::FORMATS;
use crate::sources::colour;
use crate::support::Sandbox;

#[test]
fn a_sound_gnt_file_is_copied_byte_for_byte() {
    // No label, and the two tags that both mean the ideographic space.
    let odd = [[0xFF, 0xFF], [0xA3, 0xA0], [0xA1, 0xA1]].map(|tag| tagged_record(&tag, 2, &[1, 2]));
    let file = [gnt("安宬!"), odd.concat(), gnt_record('完', 1, &[255])].concat();
    let sandbox = Sandbox::with("plain/1001-f.gnt", &file);
    sandbox.write("packed/1001-f.gnt.gz", gzip(&file));
    sandbox.write("zipped.zip", fixtures::zip(&[("1001-f.gnt", &file)]));
    for source in ["plain", "packed", "zipped.zip"] {
        assert_eq!(sandbox.export(&format!("{source} --to gnt")).bytes("1001-f.gnt"), file, "{source}");
    }
}

#[test]
fn a_damaged_gnt_file_becomes_its_repaired_copy() {
    let sound = gnt("安完宿守宝宙");
    let sandbox = Sandbox::with("a.gnt", spliced(&sound[..5500], 2000..2000, &noise(9, 77)));
    let out = sandbox.export_with_status("a.gnt --to gnt", 1).prints("1 doubtful");
    assert_eq!(out.bytes("a.gnt"), [&sound[..1000], &sound[2000..5000]].concat());
    assert_eq!(out.summary()["left_out"], json!({"doubtful": 1}));
    assert_eq!(out.summary()["finding_count"], 2);
    sandbox.check(&out.name).exits(0).counts(4).finds(&[]);

    let kept = sandbox.export_with_status("a.gnt --to gnt --keep-doubtful", 1);
    assert_eq!(kept.bytes("a.gnt"), sound[..5000]);
}

#[test]
fn zeroed_samples_are_left_out_of_every_format_unless_kept() {
    let sandbox = Sandbox::with("a.gnt", spliced(&gnt("安完安完"), 2100..2612, &[0; 512]));
    for format in FORMATS {
        let out = sandbox.export_with_status(&format!("a.gnt --to {format}"), 1).says("zeroed");
        assert_eq!(out.summary()["left_out"], json!({"doubtful": 1}));
        assert_eq!(out.summary()["findings"][0]["record"], 2);
        sandbox.check(&out.name).exits(0).counts(3);

        let kept = sandbox.export_with_status(&format!("a.gnt --to {format} --keep-doubtful"), 1);
        sandbox.info(&kept.name).exits(0).counts(4);
    }
}

#[test]
fn a_zeroed_sample_does_not_use_up_the_limit_per_class() {
    let zeroed = gnt_record('安', 30, &[0; 990]);
    let sandbox = Sandbox::with("a.gnt", [gnt("完"), zeroed.clone(), gnt("安"), zeroed].concat());
    for seed in 0..4 {
        let out = format!("seed{seed}");
        sandbox.export_to(&format!("a.gnt --to gnt --class 安 --per-class 1 --seed {seed}"), &out);
        assert_eq!(std::fs::read(sandbox.path(out).join("a.gnt")).unwrap(), gnt("安"));
    }
}

#[test]
fn a_failed_checksum_leaves_nothing_to_export_unless_doubts_are_kept() {
    let packed = gzip(&gnt("安完"));
    let sandbox = Sandbox::with("a.gnt.gz", fixtures::flipped(&packed, packed.len() - 6));
    sandbox.refuses("a.gnt.gz --to png").says("--keep-doubtful");
    sandbox.export_with_status("a.gnt.gz --to png --keep-doubtful", 1).prints("Wrote 2 samples");
}

#[test]
fn an_image_that_cannot_be_decoded_is_left_out_and_counted() {
    let sandbox = Sandbox::with("in/cat/sound.png", fixtures::png(1));
    sandbox.write("in/cat/cut.png", &fixtures::png(2)[..90]);
    let out = sandbox.export_with_status("in --to npz --keep-doubtful", 1).says("cut.png");
    assert_eq!(out.summary()["left_out"], json!({"unreadable": 1}));
    sandbox.check(&out.name).exits(0).counts(1);
}

#[test]
fn samples_with_no_valid_label_are_left_out_and_counted() {
    let [unlabelled, invalid] = [[0xFF, 0xFF], [0xAA, 0xA1]].map(|tag| tagged_record(&tag, 2, &[1, 2]));
    let sandbox = Sandbox::with("a.gnt", [gnt("安"), unlabelled.clone(), invalid].concat());
    let out = sandbox.export_with_status("a.gnt --to png", 1).prints("2 with no valid label");
    assert_eq!((out.labels(), out.column("record")), (vec!["安".into()], vec!["0".into()]));
    assert_eq!(
        sandbox.export_with_status("a.gnt --to gnt", 1).bytes("a.gnt"),
        [gnt("安"), unlabelled].concat()
    );

    let partly = colour(&[Some(1), None, Some(0)]);
    assert_eq!(partly.export("in --to npz").summary()["left_out"], json!({"unlabelled": 1}));
}
