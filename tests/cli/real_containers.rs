//! Real and made files that test the containers. `real_data` says how to run them.

use std::fs;

use crate::fixtures::*;
use crate::real_data::data;
use crate::support::*;

const IMAGES: &str = "t10k-images-idx3-ubyte.gz";
const LABELS: &str = "t10k-labels-idx1-ubyte.gz";

fn mnist(name: &str) -> Vec<u8> {
    fs::read(data(&format!("idx/mnist/{name}"))).unwrap()
}

/// The label and the pixels of each sample that an export writes.
fn exported(images: &[u8], labels: &[u8]) -> Vec<(u8, Vec<u8>)> {
    let sandbox = Sandbox::with(&format!("set/{IMAGES}"), images);
    sandbox.write(format!("set/{LABELS}"), labels);
    let outcome = sandbox.run(&["export", "set", "--to", "idx", "--out", "out"]);
    let read = |word: &str| {
        let mut files = files_under(&sandbox.path("out")).into_iter();
        let file = files.find(|file| file.to_string_lossy().contains(word));
        fs::read(file.unwrap_or_else(|| panic!("{outcome:#?}"))).unwrap()
    };
    read("idx1")[8..].iter().copied().zip(read("idx3")[16..].chunks(784).map(Vec::from)).collect()
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn mnist_with_filler_exports_all_that_comes_before_it_and_nothing_else() {
    let (images, labels) = (mnist(IMAGES), mnist(LABELS));
    let truth = exported(&images, &labels);
    let padded = spliced(&images, 800_000..images.len(), &vec![0; images.len() - 800_000]);
    let kept = exported(&padded, &labels);
    assert!(kept.len() == 4945 && kept == truth[..4945], "{}", kept.len());
    let kept = exported(&images, &fs::read(data(&format!("made/gzip-zero-tail/{LABELS}"))).unwrap());
    assert!(kept.len() > 9000 && kept == truth[..kept.len()], "{}", kept.len());
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn made_containers_give_their_samples() {
    let sandbox = Sandbox::new();
    let info = |name: &str| sandbox.info(&data(&format!("made/{name}")));
    // Its directory gives two members one name, and their own headers do not.
    info("zip-directory/same-name.zip").exits(1).counts(12);
    info("zip-directory/damaged-entry.zip").exits(1).counts(12);
    info("idx-sparse-gzip").exits(0).counts(3000);
    info("tfr-zlib-l1-w12").exits(0).counts(10);
    let kinds = info("zip-split").exits(2).says("zip -s 0 hwdb.zip").each("findings", "kind");
    assert!(!kinds.is_empty() && kinds.iter().all(|kind| kind == "unused"));
    for name in ["stored", "deflate"] {
        let list = sandbox.list(&data(&format!("made/zip-descriptor-cut/{name}.zip"))).exits(1);
        assert!(list.doubtful().is_empty() && list.column("label").len() >= 9, "{list:#?}");
    }

    let mut labels = sandbox.list(&data("made/zip-gbk-3755")).exits(0).column("label");
    labels.sort_by_key(|label| gbk_tag(label.chars().next().unwrap()));
    let level_1 = (0xB0..=0xD7).flat_map(|lead| (0xA1..=0xFE).map(move |trail| [lead, trail])).take(3755);
    assert!(labels.iter().map(|label| gbk_tag(label.parse().unwrap())).eq(level_1));
}
