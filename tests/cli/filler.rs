//! Zeros and other filler in place of a file's bytes, and sound files that look like that.

use crate::fixtures::*;
use crate::support::*;

/// Labels from 0 to 9 in no order.
fn shuffled_labels(count: usize) -> Vec<u8> {
    noise(1, count).iter().map(|byte| byte % 10).collect()
}

fn filled_from(bytes: &[u8], start: usize, filler: u8) -> Vec<u8> {
    spliced(bytes, start..bytes.len(), &vec![filler; bytes.len() - start])
}

fn pair(images: &[u8], labels: &[u8]) -> Sandbox {
    let sandbox = Sandbox::with("images-idx3-ubyte", images);
    sandbox.write("labels-idx1-ubyte", labels);
    sandbox
}

#[test]
fn the_finding_says_where_the_filler_starts_in_stored_and_unpacked_bytes() {
    let packed = gzip(&gnt("啊阿埃挨"));
    // Noise is stored as it is, after 15 bytes of headers.
    let sandbox = Sandbox::with("a.gz", filled_from(&packed, 2515, 0));
    let info = sandbox.info("a.gz").exits(1).counts(2).says("filler start at stored byte 2,515");
    info.finds(&["truncated 2@2000", "truncated 2@2500"]);
    assert!(sandbox.list("a.gz").doubtful().is_empty());
}

#[test]
fn a_zeroed_label_stream_gives_only_its_own_labels() {
    let labels = shuffled_labels(3000);
    let packed = gzip(&idx_labels(&labels));
    let list = pair(&idx_images(0, 3000), &filled_from(&packed, packed.len() / 2, 0)).list(".").exits(1);
    let mut read = list.says("filler").column("label");
    read.retain(|label| label != "null");
    assert!((1300..1500).contains(&read.len()), "{}", read.len());
    assert!(read.iter().zip(labels).all(|(read, label)| *read == label.to_string()));
}

#[test]
fn runs_in_a_stream_whose_checksum_holds_are_data() {
    let blank = idx(0x08, &[200, 256, 256], &vec![0; 200 << 16]);
    for level in [0, 1, 6, 9] {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::new(level));
        std::io::Write::write_all(&mut encoder, &blank).unwrap();
        let padded = [encoder.finish().unwrap(), vec![0; 1000]].concat();
        Sandbox::with("a.gz", padded).info("a.gz").exits(0).counts(200);
    }
    for packed in [xz(&blank), zip(&[("a.idx", &blank)]), stored_zip(&[("a.idx", &blank)])] {
        Sandbox::with("a", packed).info("a").exits(0).counts(200);
    }
}

#[test]
fn zeros_that_end_plain_labels_are_doubtful() {
    let sorted: Vec<u8> = (0..1000).map(|record| (record / 100) as u8).collect();
    let sorted_from_one = (0..1000).map(|record| (1 + record / 54) as u8).collect();
    for mut labels in [shuffled_labels(1000), sorted, sorted_from_one] {
        labels[699] = labels[699].max(6);
        labels[700..].fill(0);
        let sandbox = pair(&idx_images(0, 1000), &idx_labels(&labels));
        sandbox.info(".").exits(1).counts(1000).finds(&["zeroed 700@708"]);
        assert_eq!(sandbox.list(".").doubtful(), Vec::from_iter(700..1000));
    }
}

#[test]
fn sorted_or_sparse_labels_may_end_with_zeros() {
    let rules: [fn(usize) -> usize; 5] = [
        |record| 9 - record / 100,
        |record| if record < 300 { 30 - record / 10 } else { 0 },
        |record| usize::from(record % 61 == 0 && record < 900),
        |record| usize::from(record == 3),
        |_| 0,
    ];
    for rule in rules {
        let labels: Vec<u8> = (0..1000).map(|record| rule(record) as u8).collect();
        pair(&idx_images(0, 1000), &idx_labels(&labels)).info(".").exits(0).finds(&[]);
    }
}

#[test]
fn zeros_that_end_plain_images_are_doubtful_unless_they_are_a_class() {
    let images = filled_from(&idx_images(0, 100), 16 + 6950, 0);
    let sandbox = pair(&images, &idx_labels(&shuffled_labels(100)));
    sandbox.info(".").exits(1).finds(&["zeroed 70@7016"]);
    assert_eq!(sandbox.list(".").doubtful(), Vec::from_iter(69..100));
    pair(&images, &idx_labels(&[vec![1; 70], vec![2; 30]].concat())).info(".").exits(0);
}
