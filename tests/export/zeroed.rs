//! Black ink and black paper are no damage, and zeroed sectors are.

use std::io::Read;

use serde_json::json;

use crate::fixtures::{gnt, gnt_record, idx, noise, spliced};
use crate::support::Sandbox;

/// Where `check` finds zeroed bytes in a file.
fn zeroed_offsets(name: &str, file: &[u8]) -> Vec<usize> {
    let findings = Sandbox::with(name, file).check(name).items("findings");
    let zeroed = findings.iter().filter(|finding| finding["kind"] == "zeroed");
    zeroed.map(|finding| finding["offset"].as_u64().unwrap() as usize).collect()
}

/// 60 × 60 pixels, white with three upright black strokes.
fn binarised() -> Vec<u8> {
    (0..3600).map(|at| if (8..12).contains(&(at % 20)) { 0 } else { 255 }).collect()
}

#[test]
fn a_tightly_cropped_stroke_is_exported() {
    let ragged = [vec![255; 30], vec![0; 900], vec![255; 70]].concat();
    let ruled = [vec![255; 100], vec![0; 800], vec![255; 100]].concat();
    let strokes = [ragged, ruled, vec![0; 1000]].map(|pixels| gnt_record('一', 100, &pixels));
    let sandbox = Sandbox::with("a.gnt", [strokes.concat().repeat(8), gnt("安")].concat());
    assert_eq!(sandbox.export("a.gnt --to gnt").summary()["left_out"], json!({}));
}

#[test]
fn an_inverted_sample_among_others_is_exported() {
    let inverted = gnt_record('一', 50, &[vec![0; 700], noise(1, 200), vec![0; 800]].concat());
    let sandbox = Sandbox::with("a.gnt", [gnt("安完宿守"), inverted.repeat(2), gnt("宝")].concat());
    assert_eq!(sandbox.export("a.gnt --to gnt").summary()["samples"], 7);
}

#[test]
fn sectors_are_found_among_black_ink() {
    let file = gnt_record('川', 60, &binarised());
    for start in (512..3072).step_by(512) {
        assert_eq!(
            zeroed_offsets("a.gnt", &spliced(&file, start..start + 512, &[0; 512])).len(),
            1,
            "{start}"
        );
    }
    // Without headers between the samples, a block can cover the end of one and the start of the next.
    let file = idx(0x08, &[9, 60, 60], &binarised().repeat(9));
    assert_eq!(zeroed_offsets("a-idx3-ubyte", &spliced(&file, 8192..12288, &[0; 4096])).len(), 2);
}

/// The pixels of each record of a GNT file.
fn pixel_ranges(file: &[u8]) -> Vec<std::ops::Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    while start < file.len() {
        let end = start + u32::from_le_bytes(file[start..start + 4].try_into().unwrap()) as usize;
        ranges.push(start + 10..end);
        start = end;
    }
    ranges
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn real_samples_are_told_from_real_damage() {
    type Repaint = fn(usize, u8) -> u8;
    // Each with the share of sectors that must be found, in percent.
    let kinds: [(&str, Repaint, usize); 5] = [
        ("grey", |_, value| value, 100),
        ("binarised", |_, value| if value < 255 { 0 } else { 255 }, 95),
        ("thinly binarised", |_, value| if value < 160 { 0 } else { 255 }, 95),
        ("a few inverted", |record, value| if record % 10 == 0 { !value } else { value }, 85),
        ("inverted", |_, value| !value, 0),
    ];
    let path = std::env::var("GLYPHSCOPE_TEST_DATA").unwrap() + "/casia/two-writers.zip";
    let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let mut scanned = Vec::new();
    for member in 0..2 {
        zip.by_index(member).unwrap().read_to_end(&mut scanned).unwrap();
    }
    let ranges = pixel_ranges(&scanned);
    for (kind, repaint, least_found) in kinds {
        let mut file = scanned.clone();
        for (record, range) in ranges.iter().enumerate() {
            file[range.clone()].iter_mut().for_each(|value| *value = repaint(record, *value));
        }
        assert_eq!(zeroed_offsets("a.gnt", &file), [0; 0], "{kind}");

        let mut planted = 0;
        // The first samples stay whole, because they show the colour of the paper.
        for (record, range) in ranges.iter().enumerate().skip(30) {
            let length = if record % 2 == 0 { 512 } else { 4096 };
            let start = (range.start + record % 1000).next_multiple_of(length);
            if start + length <= range.end {
                file[start..start + length].fill(0);
                planted += 1;
            }
        }
        let found = zeroed_offsets("a.gnt", &file).len();
        println!("{kind}: {found} of {planted}");
        assert!(planted > 3000 && found * 100 >= planted * least_found, "{kind}: {found} of {planted}");
    }
}
