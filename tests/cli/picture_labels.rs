//! Where pictures get their labels: options, lists, text files and folders.

use crate::fixtures::*;
use crate::support::*;

/// Pictures and text files in the folder `set`, and the same again in `set.zip`.
fn set(pictures: &[&str], texts: &[(&str, &str)]) -> Sandbox {
    let pictures = pictures.iter().enumerate().map(|(seed, name)| (*name, png(seed)));
    let files: Vec<_> =
        pictures.chain(texts.iter().map(|(name, text)| (*name, text.as_bytes().to_vec()))).collect();
    let members: Vec<(&str, &[u8])> = files.iter().map(|(name, bytes)| (*name, bytes.as_slice())).collect();
    let sandbox = Sandbox::with("set.zip", zip(&members));
    for (name, bytes) in &files {
        sandbox.write(format!("set/{name}"), bytes);
    }
    sandbox
}

/// Asserts one column of `list`, for the folder and for the zip, and that nothing is wrong.
#[track_caller]
fn assert_column(sandbox: &Sandbox, column: &str, expected: &[&str]) {
    for path in ["set", "set.zip"] {
        assert_eq!(sandbox.list(path).exits(0).column(column), expected, "{path}");
    }
}

fn list_with(sandbox: &Sandbox, options: &[&str]) -> Outcome {
    sandbox.run(&[&["list", "set", "--json"], options].concat())
}

#[test]
fn a_padded_number_among_words_keeps_its_zeros() {
    let list = "1.png\t007\n2.png\t007\n3.png\tBond\n4.png\tBond\n";
    let sandbox = set(&["1.png", "2.png", "3.png", "4.png"], &[("gt.txt", list)]);
    assert_column(&sandbox, "label", &["007", "007", "Bond", "Bond"]);
}

#[test]
fn two_folders_never_become_one_class() {
    for folders in [
        &["2019_cat", "2019_dog", "2020_cat"][..],
        &["0001_cat", "0002_dog"],
        &["007", "7"],
        &["Greek/01", "Latin/01"],
        &["u221a", "√"],
    ] {
        let pictures: Vec<String> = folders.iter().map(|folder| format!("all/{folder}/1.png")).collect();
        let sandbox = set(&pictures.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
        assert_column(&sandbox, "label", folders);
    }
    assert_column(&set(&["00007/1.png", "00012/1.png"], &[]), "label", &["7", "12"]);
    assert_column(&set(&["U+5B89/1.png", "u221a/1.png", "uface/1.png"], &[]), "label", &["安", "√", "uface"]);
    assert_column(&set(&["book/GT/1.png", "book/GT/2.png"], &[]), "label", &["null", "null"]);
}

#[test]
fn folders_that_are_given_side_by_side_are_one_set() {
    let sandbox = set(&["test/cat/1.png", "train/cat/1.png", "train/dog/1.png"], &[]);
    let labels = |paths: [&str; 2]| sandbox.run(&["list", paths[0], paths[1], "--json"]).column("label");
    assert_eq!(labels(["set/test", "set/train"]), ["cat", "cat", "dog"]);
    assert_eq!(labels(["set/train/cat", "set/train/dog"]), ["cat", "dog"]);
}

#[test]
fn the_patterns_that_notes_offer_work() {
    let nested = set(&["train/30/a/1.png", "train/30/train_30/1.png", "train/41/a/1.png"], &[]);
    let named = set(&["kanaA0.png", "kanaA1.png", "kanaKA0.png", "kanaKA1.png"], &[]);
    for (sandbox, labels) in [(nested, &["30", "30", "41"][..]), (named, &["A", "A", "KA", "KA"])] {
        let info = sandbox.run(&["info", "set"]).exits(0);
        let said = info.stdout + &info.stderr;
        let pattern = said.split("--label-pattern '").nth(1).unwrap().split('\'').next().unwrap();
        assert_eq!(list_with(&sandbox, &["--label-pattern", pattern]).exits(0).column("label"), labels);
    }
}

#[test]
fn an_export_opens_whole_from_any_level_and_zipped() {
    let sandbox = Sandbox::with("in/train.gnt", gnt("啊安"));
    sandbox.write("lines/test.dgrl", [dgrl_header(1), dgrl_line("天文", 4, &noise(0, 16))].concat());
    sandbox.run(&["export", "in", "--to", "png", "--out", "out"]).exits(0);
    sandbox.run(&["export", "lines", "--to", "png", "--out", "text"]).exits(0);
    let files = files_under(&sandbox.path("out"));
    assert_eq!(files.len(), 5);
    let name_of = |file: &std::path::Path| {
        file.strip_prefix(sandbox.path("")).unwrap().to_str().unwrap().replace('\\', "/")
    };
    let files: Vec<_> = files.iter().map(|file| (name_of(file), std::fs::read(file).unwrap())).collect();
    let mut members: Vec<(&str, &[u8])> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
    sandbox.write("whole.zip", zip(&members));
    members.retain(|(name, _)| name.ends_with(".png"));
    sandbox.write("bare.zip", zip(&members));
    for path in ["out", "out/train", "whole.zip", "bare.zip"] {
        assert_eq!(sandbox.list(path).exits(0).column("label"), ["啊", "安"], "{path}");
    }
    for path in ["text", "text/test"] {
        assert_eq!(sandbox.list(path).exits(0).column("label"), ["天文"], "{path}");
    }
    sandbox.write("text/manifest.jsonl", "{\"file\":\"test/te");
    sandbox.info("text").exits(1).says("manifest.jsonl").says("cannot be read");
}

#[test]
fn every_form_of_list_gives_the_same_labels() {
    for (name, text) in [
        ("gt.txt", "img/a 1.png\tDear Sir, \"hi\"\nimg/b.png\t\"\n"),
        ("gt.txt", "a 1.png Dear Sir, \"hi\"\r\nb.png \"\r\n"),
        ("gt.txt", "\u{feff}a 1.png, \"Dear Sir, \\\"hi\\\"\"\nb.png, \"\\\"\"\n"),
        ("labels.txt", "# my words\nD:\\old\\img\\a 1.png|Dear Sir, \"hi\"\n\nD:\\old\\img\\b.png|\"\n"),
        ("list.csv", "Words of 2024,,\n,,\ntext,file,\n\"Dear Sir, \"\"hi\"\"\",a 1.jpg,\n\"\"\"\",b.jpg,\n"),
        ("list.csv", "id;label\na 1;\"Dear Sir, \"\"hi\"\"\"\nb;\"\"\"\"\n"),
        ("list.csv", "a 1.png,Dear Sir, \"hi\"\nb.png,\"\n"),
        (
            "img/metadata.jsonl",
            "{\"file_name\":\"a 1.png\",\"text\":\"Dear Sir, \\\"hi\\\"\"}\n{\"file_name\":\"b.png\",\"text\":\"\\\"\"}",
        ),
        ("labels.json", r#"{"a 1.png": "Dear Sir, \"hi\"", "b.png": "\""}"#),
        (
            "labels.json",
            r#"{"metainfo": {}, "data_list": [{"img_path": "a 1.png", "instances": [{"text": "Dear Sir, \"hi\""}]},
                {"img_path": "b.png", "instances": [{"text": "\""}]}]}"#,
        ),
    ] {
        println!("{text}");
        assert_column(
            &set(&["img/a 1.png", "img/b.png"], &[(name, text)]),
            "label",
            &["Dear Sir, \"hi\"", "\""],
        );
    }
}

#[test]
fn a_list_with_many_columns_and_no_header_has_numbered_columns() {
    let words = "#--- words.txt ---#\n# format: a01-00 ok 154 1 408 AT A\n#\n\
        a01-00 ok 154 408 AT A\na01-01 err 154 507 NN M Ps\na01-02 ok 154 9 , ,\n";
    let pictures = ["words/a01/a01-00.png", "words/a01/a01-01.png", "words/a02/a01-02.png"];
    let sandbox = set(&pictures, &[("ascii/words.txt", words)]);
    assert_column(&sandbox, "label", &["A", "M Ps", ","]);
    assert_column(&sandbox, "column4", &["408", "507", "9"]);
    assert_eq!(list_with(&sandbox, &["--label-column", "5"]).exits(0).column("label"), ["AT", "NN", ","]);
}

#[test]
fn lists_give_splits_writers_and_typed_columns() {
    let train = "id,label,writer,width,loss\n1,7,03,5,0.5\n3,1,04,6,2\n";
    let sandbox =
        set(&["all/1.png", "all/2.png", "all/3.png"], &[("train.csv", train), ("val.txt", "all/2.png 3")]);
    assert_column(&sandbox, "label", &["7", "1", "3"]);
    assert_column(&sandbox, "split", &["train", "train", "val"]);
    assert_column(&sandbox, "writer", &["03", "04", "null"]);
    assert_column(&sandbox, "width", &["10"; 3]);
    let first = &json_lines(&sandbox.list("set").stdout)[0];
    assert_eq!((first["list_width"].as_i64(), first["loss"].as_f64()), (Some(5), Some(0.5)));
}

#[test]
fn equal_names_in_other_folders_get_their_own_labels() {
    let lists = [
        ("train.csv", "id,label\n1,a\n2,b\n"),
        ("test.csv", "id\n1\n2\n"),
        ("sample_submission.csv", "id,label\n1,z\n2,z\n"),
    ];
    let kaggle = set(&["test/1.png", "test/2.png", "train/1.png", "train/2.png"], &lists);
    assert_column(&kaggle, "label", &["null", "null", "a", "b"]);
    let each_its_own = set(&["x/1.png", "y/1.png"], &[("x/gt.txt", "1.png a"), ("y/gt.txt", "1.png b")]);
    assert_column(&each_its_own, "label", &["a", "b"]);
    let gone = set(&["x/2.png", "y/1.png"], &[("gt.txt", "x/1.png a\nx/2.png b")]);
    assert_eq!(gone.list("set").column("label"), ["b", "null"]);
}

#[test]
fn absent_and_unlisted_images_are_findings() {
    let sandbox = set(&["x/a.png", "y/b.png"], &[("gt.txt", "a.png 1\nc.png 2\nd.png 3\n")]);
    let info = sandbox.info("set").exits(1).finds(&["missing", "bad-label"]);
    info.says("2 listed images are missing").says("No list names 1 image, such as b.png");
    assert_eq!(sandbox.list("set").column("label"), ["1", "null"]);
}

#[test]
fn lists_that_disagree_are_named_and_none_is_picked() {
    let sandbox =
        set(&["x/a.png", "y/b.png"], &[("new.txt", "a.png 1\nb.png 2"), ("old.txt", "a.png 1\nb.png 3")]);
    sandbox.info("set").exits(1).finds(&["unused"; 2]).says("new.txt").says("old.txt").says("--label-file");
    assert_eq!(sandbox.list("set").column("label"), ["null", "null"]);
    assert_eq!(list_with(&sandbox, &["--label-file", "set/old.txt"]).exits(0).column("label"), ["1", "3"]);
    let in_zip = sandbox.run(&["list", "set.zip", "--json", "--label-file", "set.zip/new.txt"]);
    assert_eq!(in_zip.exits(0).column("label"), ["1", "2"]);
}

#[test]
fn class_folders_give_way_only_to_a_list_of_labels() {
    let pictures = ["cat/a.png", "dog/b.png"];
    let sums = format!("{}  cat/a.png\n{}  dog/b.png\n", "a1".repeat(16), "b2".repeat(16));
    let gender = ("info.csv", "file,gender\na.png,f\nb.png,m\n");
    for list in
        [("images.txt", "1 cat/a.png\n2 dog/b.png\n"), ("md5sums.txt", &sums), ("files.txt", &sums), gender]
    {
        assert_column(&set(&pictures, &[list]), "label", &["cat", "dog"]);
    }
    let sandbox = set(&pictures, &[gender]);
    sandbox.info("set").says("--label-column 'gender'");
    assert_eq!(list_with(&sandbox, &["--label-column", "gender"]).column("label"), ["f", "m"]);
    set(&pictures, &[("gt.txt", "a.png x\nb.png y\n")]).info("set").exits(0).prints("not from the folders");
}

#[test]
fn sets_in_different_splits_do_not_share_classes() {
    let latin = set(&["greek/a/1.png", "greek/b/1.png", "latin/train/a/1.png", "latin/train/b/1.png"], &[]);
    assert_column(&latin, "label", &["greek/a", "greek/b", "latin/a", "latin/b"]);
    let digits = set(&["k/test/1/a.png", "k/test/2/a.png", "m/train/1/a.png", "m/train/2/a.png"], &[]);
    assert_column(&digits, "label", &["k/1", "k/2", "m/1", "m/2"]);
}

#[test]
fn a_row_with_an_unknown_split_has_none() {
    let list = ("train.csv", "file,label,split\na.png,1,holdout\nb.png,2,train\n");
    let sandbox = set(&["train/a.png", "train/b.png"], &[list]);
    assert_column(&sandbox, "split", &["null", "train"]);
    sandbox.info("set").prints("have none: holdout");
}

#[test]
fn cells_give_the_labels_that_were_meant() {
    let pictures = ["a.png", "b.png", "c.png", "d.png"];
    for (text, labels) in [
        ("file,label\na.png,x\nb.png, \nc.png,y\nd.png,\n", ["x", " ", "y", "null"]),
        ("file,label\na.png,1.0\nb.png,1\nc.png,2.0\nd.png,nan\n", ["1", "1", "2", "null"]),
        ("file,text\na.png,1.0\nb.png,1\nc.png,nan\nd.png,\n", ["1.0", "1", "nan", "null"]),
    ] {
        let sandbox = set(&pictures, &[("gt.csv", text)]);
        assert_eq!(sandbox.list("set").column("label"), labels);
        sandbox.info("set").finds(&["bad-label"]).says("empty for 1 image, such as d.png");
    }
}

#[test]
fn plots_and_logs_beside_the_class_folders_are_passed_over() {
    let sandbox = set(&["data/a/1.png", "data/b/1.png", "loss.png", "plots/1.png"], &[]);
    sandbox.write("set/runs/events.out.tfevents.1.host", tfrecord(b"event"));
    assert_column(&sandbox, "label", &["a", "b"]);
    assert_eq!(sandbox.info("set").items("passed_over").len(), 3);
    sandbox.write("set/texts.tfrecord", tfrecord(b"words"));
    assert_eq!(sandbox.list("set").column("label")[..2], ["a", "b"]);
    assert_column(&set(&["photos/1.png", "plots/1.png"], &[]), "label", &["photos", "plots"]);
}

#[test]
fn a_heading_that_is_the_name_of_a_plot_makes_no_list() {
    let sandbox = set(&["loss.png"], &[("history.csv", "epoch,loss\n1,0.3\n2,0.2\n")]);
    sandbox.write("set/1001.gnt", gnt("啊")).info("set").exits(0).counts(1);
}

#[test]
fn a_list_in_another_encoding_asks_for_it() {
    let sandbox = set(&["x/a.png", "y/b.png"], &[]);
    sandbox.write("set/gt.txt", b"a.png \xB0\xA1\nb.png \xB0\xB2\n");
    assert_eq!(sandbox.list("set").exits(1).says("--encoding").column("label"), ["null", "null"]);
    assert_eq!(list_with(&sandbox, &["--encoding", "gbk"]).exits(0).column("label"), ["啊", "安"]);
}

#[test]
fn an_option_that_finds_nothing_is_an_error() {
    let sandbox = set(&["x/a.png", "y/b.png"], &[("gt.csv", "file,label\na.png,1\nb.png,2")]);
    sandbox.write("elsewhere/other.txt", "c.png 1").write("elsewhere/right.txt", "a.png 5\nb.png 6");
    list_with(&sandbox, &["--label-file", "elsewhere/other.txt"]).exits(2).says("names none of the images");
    list_with(&sandbox, &["--label-file", "nowhere.txt"]).exits(2).says("nowhere.txt");
    list_with(&sandbox, &["--label-column", "text"]).exits(2).says("file, label");
    list_with(&sandbox, &["--label-pattern", "(z+)"]).exits(2).says("x/a.png");
    list_with(&sandbox, &["--label-pattern", "(z"]).exits(2).says("not a regular expression");
    assert_eq!(
        list_with(&sandbox, &["--label-file", "elsewhere/right.txt"]).exits(0).column("label"),
        ["5", "6"]
    );
}

#[test]
fn a_pattern_gives_labels_writers_and_splits() {
    let sandbox = set(&["test-w2-b.png", "train-w1-a.png"], &[]);
    let list = list_with(&sandbox, &["--label-pattern", r"(?P<split>\w+)-(?P<writer>\w+)-(\w)"]).exits(0);
    assert_eq!(
        ["label", "writer", "split"].map(|name| list.column(name)),
        [["b", "a"], ["w2", "w1"], ["test", "train"]]
    );
}

#[test]
fn a_text_file_beside_each_image_counts_before_folders() {
    let texts = [("x/1.gt.txt", "Dear Sir\r\n"), ("x/2.txt", "Madam"), ("y/3.cls", "7\n")];
    let sandbox = set(&["x/1.nrm.png", "x/2.png", "y/3.png"], &texts);
    assert_column(&sandbox, "label", &["Dear Sir", "Madam", "7"]);
    assert_eq!(sandbox.list("set/x/2.png").column("label"), ["Madam"]);
}

#[test]
fn words_are_searched_by_character_and_classes_are_not() {
    let pictures = ["1.png", "2.png", "3.png"];
    let words = set(&pictures, &[("gt.txt", "1.png cat\n2.png bat\n3.png dog")]);
    assert_eq!(list_with(&words, &["--class", "t"]).column("label"), ["cat", "bat"]);
    assert_eq!(list_with(&words, &["--class", "cat", "--label-kind", "classes"]).column("label"), ["cat"]);
    let classes = set(&pictures, &[("gt.txt", "1.png cat\n2.png bat\n3.png cat")]);
    assert_eq!(list_with(&classes, &["--class", "cat"]).column("label"), ["cat", "cat"]);
}

#[test]
fn a_list_of_labels_and_a_file_of_class_names_are_told_apart() {
    let names = set(&["0/0.png", "1/1.png"], &[("labels.txt", "0 cat\n1 dog\n")]);
    assert_column(&names, "label", &["cat", "dog"]);
    let both =
        set(&["a.png", "b.png"], &[("labels.txt", "a.png 1\nb.png 0\n"), ("classes.txt", "cat\ndog\n")]);
    assert_column(&both, "label", &["dog", "cat"]);
}

#[test]
fn other_data_hides_a_few_plots_and_no_classes() {
    let classes = set(&["a/1.png", "b/1.png"], &[]);
    classes.write("set/mean.npy", npy("|u1", "(1, 10, 10)", &noise(0, 100)));
    assert_eq!(classes.list("set").exits(0).column("label"), ["a", "b"]);
    let plots = set(&["run1/loss.png", "run2/loss.png"], &[]);
    plots.write("set/1001.gnt", gnt("啊")).info("set").exits(0).counts(1);
    for seed in 0..30 {
        plots.write(format!("set/run{}/{seed}.png", 1 + seed % 2), png(seed));
    }
    plots.info("set").exits(0).counts(33);
}

#[test]
fn label_options_are_refused_for_files_that_have_their_own_labels() {
    let sandbox = Sandbox::with("set/a.gnt", gnt("啊"));
    sandbox.write("gt.txt", "a 1");
    for option in [["--label-file", "gt.txt"], ["--label-column", "text"], ["--label-pattern", "(a)"]] {
        list_with(&sandbox, &option).exits(2).says(option[0]);
    }
}

#[test]
fn no_other_column_stands_in_for_an_empty_column_of_labels() {
    let sandbox = set(&["a.png", "b.png"], &[("list.csv", "file,text,age\na.png,,30\nb.png,,41\n")]);
    assert_eq!(sandbox.list("set").column("label"), ["null", "null"]);
    let floats = set(&["a.png", "b.png"], &[("list.csv", "file,label\na.png,7.0\nb.png,\n")]);
    assert_eq!(floats.list("set").column("label"), ["7", "null"]);
}

#[test]
fn broken_json_is_named_as_such() {
    let sandbox = set(&["a.png"], &[("labels.json", "{\n\"a.png\": \"x\",\n")]);
    list_with(&sandbox, &["--label-file", "set/labels.json"]).exits(2).says("cannot be read as JSON");
    sandbox.info("set").exits(1).says("labels.json");
}
