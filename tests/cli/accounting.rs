//! Every listed file is used or passed over, and one that seems to hold samples or labels is a finding.

use crate::fixtures::*;
use crate::support::*;

fn starting_with(offset: usize, signature: &[u8]) -> Vec<u8> {
    [&noise(1, offset), signature, &noise(2, 600)].concat()
}

#[test]
fn data_in_another_format_is_named_for_what_it_is() {
    let tar = starting_with(257, b"ustar\0");
    let cases = [
        ("train.tar.gz", gzip(&tar), "tar.gz format"),
        ("more.tar", tar, "tar format"),
        ("a.bz2", starting_with(0, b"BZh91AY&SY"), "bzip2"),
        ("a.zst", starting_with(0, b"\x28\xB5\x2F\xFD"), "Zstandard"),
        ("a.7z", starting_with(0, b"7z\xBC\xAF\x27\x1C"), "7z"),
        ("usps.h5", starting_with(0, b"\x89HDF\r\n\x1A\n"), "HDF5"),
        ("a.mat", starting_with(0, b"MATLAB 5.0 MAT-file"), "MAT v5"),
        ("b.mat", starting_with(0, b"MATLAB 7.3 MAT-file"), "MAT v7.3"),
        ("a.arrow", starting_with(0, b"ARROW1\0\0"), "Arrow"),
        ("a.parquet", starting_with(0, b"PAR1"), "Parquet"),
        ("db/data.mdb", starting_with(16, b"\xDE\xC0\xEF\xBE"), "LMDB"),
        ("mnist.pkl.gz", gzip(&starting_with(0, b"\x80\x02(")), "pickle"),
        ("data_batch_1", starting_with(0, b"\x80\x02}q\x01"), "CIFAR's Python version"),
        ("training.pt", stored_zip(&[("training/data.pkl", b"."), ("training/data/0", &png(0))]), "PyTorch"),
        ("a.db", starting_with(0, b"SQLite format 3\0"), "SQLite"),
        ("a.rec", starting_with(0, b"\x0A\x23\xD7\xCE"), "RecordIO"),
        ("train.dat", noise(0, 5000), "no format that Glyphscope reads"),
    ];
    for (name, bytes, what) in cases {
        let sandbox = Sandbox::with("test.gnt", gnt("啊"));
        let check = sandbox.write(name, bytes).check(".").exits(1).counts(1).finds(&["unused"]).says(what);
        assert!(!check.stdout.contains("damaged"), "{check:#?}");
        assert!(check.each("passed_over", "path")[0].replace('\\', "/").ends_with(name));
    }
}

#[test]
fn paperwork_models_and_plots_are_listed_and_quiet() {
    let sandbox = Sandbox::with("set/a.gnt", gnt("啊"));
    let texts =
        ["README.txt", "LICENSE", "load.py", "md5sums.txt", "a.ipynb", "features.json", "results.csv"];
    for name in texts {
        sandbox.write(format!("set/{name}"), "Some words about plot.png, and more.\n");
    }
    sandbox.write("set/model.h5", starting_with(0, b"\x89HDF\r\n\x1A\n")).write("set/plot.png", png(0));
    sandbox.write("set/paper.docx", zip(&[("word/media/image1.png", &png(1))]));
    let info = sandbox.info("set").exits(0).counts(1).finds(&[]);
    assert_eq!(info.items("passed_over").len(), texts.len() + 3);
    assert_eq!(info.each("files", "labels_from"), ["the tags in the records"]);
}

#[test]
fn a_name_hides_a_model_and_never_lost_data() {
    let sandbox = Sandbox::with("set/a.gnt", gnt("啊"));
    sandbox.write("set/mnist_cnn.h5", starting_with(0, b"\x89HDF\r\n\x1A\n"));
    sandbox.write("set/best.pt", stored_zip(&[("best/data.pkl", b".")]));
    sandbox.write("set/svm.pkl", starting_with(0, b"\x80\x02c")).info("set").exits(0).finds(&[]);
    sandbox.write("set/002-pb.gnt", "<html></html>").info("set").finds(&["unreadable"]);
    sandbox.write("set/model_answers.tar.gz", gzip(&starting_with(257, b"ustar\0")));
    sandbox.info("set").finds(&["unreadable", "unused"]);
}

#[test]
fn a_class_in_another_picture_format_is_a_finding() {
    let sandbox = Sandbox::with("set/cat/1.png", png(0));
    sandbox.write("set/docs/logo.svg", "<svg></svg>").info("set").exits(0);
    sandbox
        .write("set/dog/1.heic", starting_with(4, b"ftypheic"))
        .info("set")
        .finds(&["unused"])
        .says("HEIF");
}

#[test]
fn many_strays_share_a_row() {
    let sandbox = Sandbox::with("set/a.gnt", gnt("啊"));
    for number in 0..50 {
        sandbox.write(format!("set/code/{number}.py"), format!("print('script number {number}')"));
        sandbox.write(format!("set/deep/{number}/README"), "Words.");
    }
    let info = sandbox.info("set").exits(0);
    let paths: Vec<_> = info.each("passed_over", "path").iter().map(|path| path.replace('\\', "/")).collect();
    assert_eq!(paths, ["set/code", "set/deep"]);
    assert_eq!(info.each("passed_over", "count"), ["50", "50"]);
}

#[test]
fn a_picture_in_another_format_is_a_finding_among_samples_and_a_plot_elsewhere() {
    let sandbox = Sandbox::with("a/1.png", png(0));
    sandbox.write("b/1.png", png(1)).write("logo.svg", "<svg></svg>").info(".").exits(0);
    sandbox.write("b/2.jp2", starting_with(4, b"jP  \r\n")).info(".").finds(&["unused"]).says("JPEG 2000");
}

#[test]
fn an_export_stops_while_labels_may_lie_unused() {
    let cases = [
        ("digits.mat", starting_with(0, b"MATLAB 5.0 MAT-file")),
        ("sheet.xlsx", zip(&[("xl/workbook.xml", b"<workbook/>")])),
        ("words.xml", b"<words><word id='1' text='a'/></words>".to_vec()),
        ("labels.tar", starting_with(257, b"ustar\0")),
        ("train-labels-idx1-ubyte", b"404: Not Found".to_vec()),
    ];
    for (name, bytes) in cases {
        let sandbox = Sandbox::with("set/train-images-idx3-ubyte", idx_images(0, 3));
        sandbox.write(format!("set/{name}"), bytes);
        let export = ["export", "set", "--to", "npz", "--out", "out"];
        sandbox.run(&export).exits(2).says(name).says("--ignore-unused-labels");
        assert!(!sandbox.path("out").exists());
        sandbox.run(&[&export[..], &["--ignore-unused-labels"]].concat()).exits(1).prints("Wrote 3 samples");
    }
}

#[test]
fn an_export_stops_if_only_one_of_its_parts_lacks_its_labels() {
    let sandbox = Sandbox::with("set/train-images-idx3-ubyte", idx_images(0, 3));
    sandbox.write("set/train-labels-idx1-ubyte", &idx_labels(&[1, 2, 3])[..8]);
    sandbox.write("set/t10k-images-idx3-ubyte", idx_images(1, 2));
    sandbox.write("set/t10k-labels-idx1-ubyte", idx_labels(&[1, 2]));
    let export = ["export", "set", "--to", "npz", "--out", "out"];
    sandbox.run(&export).exits(2).says("3 samples have no label");
    sandbox.run(&[&export[..], &["--split", "test"]].concat()).exits(1).prints("Wrote 2 samples");
}
