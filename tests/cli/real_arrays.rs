//! Arrays, tables and class-name files from `GLYPHSCOPE_TEST_DATA`. See `real_data`.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use crate::fixtures::*;
use crate::support::*;

fn data(name: &str) -> PathBuf {
    let folder = std::env::var("GLYPHSCOPE_TEST_DATA").expect("GLYPHSCOPE_TEST_DATA names the data folder");
    std::path::absolute(folder).unwrap().join(name)
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn each_set_opens_whole_both_unpacked_and_zipped() {
    // The folder, its files, samples and classes, the first label, and the width of the images.
    for (name, file_count, samples, classes, first, width) in [
        ("made/npz-k49", 5, 30, 10, "あ", "28"),
        ("made/npz-positional", 1, 20, 10, "0", "28"),
        ("made/npz-data-target", 1, 20, 10, "0", "28"),
        ("made/npz-xtrain", 1, 20, 10, "0", "28"),
        ("made/npz-valid", 1, 35, 10, "0", "28"),
        ("made/npz-fortran-train", 1, 30, 10, "0", "28"),
        ("made/npz-f16-train", 1, 30, 10, "0", "28"),
        ("made/npz-unicode-labels", 1, 20, 10, "啊", "28"),
        ("made/npz-object-labels", 1, 20, 10, "啊", "28"),
        ("made/npz-onehot10", 1, 20, 10, "0", "28"),
        ("made/npz-onehot8-i32", 1, 20, 8, "0", "28"),
        ("made/npz-bool", 1, 20, 10, "0", "28"),
        ("made/npz-cifar-flat", 1, 20, 10, "0", "32"),
        ("made/npy-quickdraw", 2, 40, 2, "cat", "28"),
        ("made/npy-single-image", 1, 1, 1, "null", "28"),
        ("made/img-beside-npy", 3, 2, 2, "a", "40"),
        ("wild/bangla", 2, 6000, 10, "9", "32"),
        ("wild/doodles", 2, 200, 2, "apple", "28"),
        ("wild/letters", 2, 1300, 26, "1", "28"),
        ("wild/mnist-csv", 2, 110, 10, "7", "28"),
    ] {
        let folder = data(name);
        let files = files_under(&folder);
        assert_eq!(files.len(), file_count, "{name}");
        let contents: Vec<Vec<u8>> = files.iter().map(|file| fs::read(file).unwrap()).collect();
        let names = files.iter().map(|file| file.strip_prefix(&folder).unwrap().to_str().unwrap());
        let sandbox =
            Sandbox::with("a.zip", zip(&names.zip(contents.iter().map(Vec::as_slice)).collect::<Vec<_>>()));
        for path in [folder.to_str().unwrap(), "a.zip"] {
            let list = sandbox.list(path).exits(0);
            let labels = list.column("label");
            let found = (labels.len(), labels.iter().collect::<BTreeSet<_>>().len(), labels[0].as_str());
            assert_eq!(found, (samples, classes, first), "{name} as {path}");
            assert_eq!(list.column("width")[0], width, "{name}");
        }
    }
    let pixels = Sandbox::new().pixels(data("made/npz-cifar-flat").to_str().unwrap());
    assert_eq!(pixels[0], [255, 0, 0].repeat(1024));
}

#[test]
#[ignore = "needs GLYPHSCOPE_TEST_DATA"]
fn each_class_name_file_works_when_chosen_and_when_found() {
    let files = files_under(&data("wild/names"));
    assert_eq!(files.len(), 3);
    let with_folders = || {
        let sandbox = Sandbox::new();
        for class in 0..3 {
            sandbox.write(format!("train/{class:05}/1.png"), png(class));
        }
        sandbox
    };
    let together = with_folders();
    for file in files {
        let sandbox = with_folders();
        let chosen = sandbox.run(&["list", ".", "--json", "--class-names", file.to_str().unwrap()]);
        assert_eq!(chosen.column("label"), ["一", "丁", "七"], "{file:?}");
        for sandbox in [&sandbox, &together] {
            sandbox.write(file.file_name().unwrap(), fs::read(&file).unwrap());
            assert_eq!(sandbox.list(".").column("label"), ["一", "丁", "七"], "{file:?}");
        }
    }
}
