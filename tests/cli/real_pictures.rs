//! Public sets of pictures as their owners keep them. `real_data` says how to run these.

use std::collections::BTreeSet;
use std::fs::File;

use crate::real_data::data;
use crate::support::*;

/// Runs `check_list` on the lines of `list`, for a zip and for what it unpacks to.
fn zipped_and_unpacked(name: &str, options: &[&str], check_list: impl Fn(Outcome)) {
    let sandbox = unpacked(name);
    for path in [data(name).as_str(), "set"] {
        check_list(sandbox.run(&[&["list", path, "--json"], options].concat()));
    }
}

fn unpacked(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    zip::ZipArchive::new(File::open(data(name)).unwrap()).unwrap().extract(sandbox.path("set")).unwrap();
    sandbox
}

/// How many samples there are, and how many different labels.
fn counts(list: &Outcome) -> (usize, usize) {
    let labels = list.column("label");
    (labels.len(), labels.iter().filter(|label| *label != "null").collect::<BTreeSet<_>>().len())
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn real_folders_give_their_classes() {
    zipped_and_unpacked("wild/omniglot.zip", &[], |list| {
        assert_eq!(counts(&list), (2720, 136));
        assert_eq!(list.exits(0).column("label")[0], "Balinese/character01");
    });
    zipped_and_unpacked("wild/gurmukhi.zip", &[], |list| {
        assert_eq!(counts(&list), (1178, 10));
        assert_eq!(list.exits(0).column("split").iter().filter(|split| *split == "val").count(), 178);
    });
    for (name, classes, splits) in [
        ("img-nested", 6, &["train"][..]),
        ("img-year-folders", 3, &["null"]),
        ("img-beside-npy", 2, &["null"]),
        ("split-training", 2, &["test", "train"]),
        ("split-valid", 2, &["test", "train", "val"]),
    ] {
        let list = Sandbox::new().list(&data(&format!("made/{name}"))).exits(0);
        assert_eq!(counts(&list).1, classes, "{name}");
        assert_eq!(Vec::from_iter(BTreeSet::from_iter(list.column("split"))), splits, "{name}");
    }
    let released = Sandbox::new().list(&data("released/digits.zip")).exits(0);
    assert_eq!((counts(&released), released.column("label")[0].as_str()), ((200, 10), "0"));
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn real_lists_text_files_and_names_give_their_labels() {
    zipped_and_unpacked("wild/printed-lines.zip", &[], |list| {
        assert_eq!(counts(&list), (40, 40));
        assert_eq!(list.exits(0).column("label")[0], "Moes ouch ʒo loeff myn rede ſyn");
    });
    zipped_and_unpacked("wild/paddle.zip", &[], |list| assert_eq!(counts(&list.exits(0)), (200, 200)));
    zipped_and_unpacked("wild/english-csv.zip", &[], |list| {
        assert_eq!(counts(&list.exits(1).says("5,955 listed images are missing")), (245, 51));
    });
    zipped_and_unpacked("wild/hiragana.zip", &[], |list| assert_eq!(counts(&list.exits(0)), (200, 0)));
    zipped_and_unpacked("wild/hiragana.zip", &["--label-pattern", "kana([A-Z]+)"], |list| {
        assert_eq!(counts(&list.exits(0)), (200, 50));
    });
    let mmocr = unpacked("wild/mmocr.zip");
    for name in ["labels.json", "old_label.jsonl", "old_label.txt"] {
        let file = format!("set/rec_toy_dataset/{name}");
        let list = mmocr.run(&["list", "set/rec_toy_dataset/imgs", "--json", "--label-file", &file]).exits(0);
        assert_eq!((counts(&list), list.column("label")[0].as_str()), ((10, 9), "03/09/2009"), "{name}");
    }
}
