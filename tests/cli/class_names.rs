//! Names for numbered classes.

use crate::fixtures::*;
use crate::support::*;

/// Three images, of the classes 0, 1 and 2, beside a file of names.
fn beside(name: &str, content: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::with(name, content);
    sandbox
        .write("t10k-images-idx3-ubyte", idx_images(0, 3))
        .write("t10k-labels-idx1-ubyte", idx_labels(&[0, 1, 2]));
    sandbox
}

fn picked(name: &str, content: impl AsRef<[u8]>) -> Outcome {
    beside(name, content).run(&["list", ".", "--json", "--class-names", name])
}

#[test]
fn a_file_beside_the_data_names_its_classes() {
    for name in ["labels.txt", "classes.txt", "class_names.txt", "coco.names", "kmnist_classmap.csv"] {
        let sandbox = beside(name, "cat\nAnkle boot\n啊\n");
        for path in [".", "t10k-images-idx3-ubyte"] {
            assert_eq!(sandbox.list(path).exits(0).column("label"), ["cat", "Ankle boot", "啊"], "{name}");
        }
    }
}

#[test]
fn lists_and_tables_are_read_however_they_were_saved() {
    for content in [
        "\u{FEFF}A\r\nB\r\nC",
        "name\nA\nB\nC\n\n",
        "0 65\r\n1 66\r\n2 67\r\n",
        "0 65 97\n1 66 98\n2 67 99\n",
        "index,codepoint,char\n0,U+0041,A\n1,U+0042,B\n2,U+0043,C\n",
        "My classes;\n;\nid;name\n2;C\n0;A\n1;\"B\"\n",
        "A\t0\nB\t1\nC\t2\n",
        "char,index\nA,0.0\nB,1.0\nC,2.0\n",
        "codepoint,char,index\nU+0041,A,0\nU+0042,B,1\nU+0043,C,2\n",
        "0,A\n,\n1,B\n2,C\n,\n",
        "\"A\",,\n\"B\",,\n\"C\",,\n",
        "0:A\n1:B\n2:C\n",
    ] {
        assert_eq!(picked("x.txt", content).exits(0).column("label"), ["A", "B", "C"], "{content:?}");
    }
}

#[test]
fn numbers_within_names_are_part_of_the_names() {
    assert_eq!(picked("x.txt", "Type 2\nType 0\nType 1\n").column("label"), ["Type 2", "Type 0", "Type 1"]);
    assert_eq!(picked("x.csv", "0,50\n1,100\n2,200\n").column("label"), ["50", "100", "200"]);
}

#[test]
fn a_class_without_a_name_keeps_its_number() {
    assert_eq!(picked("x.txt", "1 one\n").column("label"), ["0", "one", "2"]);
}

#[test]
fn a_class_is_filtered_by_name_or_number() {
    let sandbox = beside("labels.txt", "Coat\nSandal\nBag\n");
    for class in ["Sandal", "sandal", "1"] {
        assert_eq!(sandbox.run(&["list", ".", "--json", "--class", class]).column("label"), ["Sandal"]);
    }
}

#[test]
fn a_picked_file_that_cannot_be_used_stops_the_command() {
    picked("x.txt", b"\xB0\xA1\n\xB0\xA2\n").exits(2).says("x.txt: It is not UTF-8");
    picked("x.txt", "0,A\n1,B\nC\n").exits(2).says("The row “C” lacks a class number");
    picked("x.csv", "index,codepoint,char\n").exits(2).says("Each row must");
    picked("x.txt", "").exits(2).says("x.txt: It must list");
    picked("x.txt", "0 A\n0 B\n").exits(2).says("names class 0 twice");
    picked("x.txt", "A\nB\nA\n").exits(2).says("repeats the label");
    picked("x.txt", "4000000000 A\n").exits(2).says("past the limit");
}

#[test]
fn a_found_file_that_cannot_be_used_is_noted() {
    let list = beside("labels.txt", "A\nB\nA\n").list(".").exits(0).says("Class names were not applied");
    assert_eq!(list.column("label"), ["0", "1", "2"]);
}

#[test]
fn names_are_not_guessed_between_files_or_sets() {
    let two_files = beside("labels.txt", "A\nB\nC\n");
    two_files.write("classes.txt", "X\nY\nZ\n");
    let two_sets = beside("labels.txt", "A\nB\nC\n");
    two_sets.write("other-images-idx3-ubyte", idx_images(1, 1));
    for sandbox in [two_files, two_sets] {
        let list = sandbox.list("t10k-images-idx3-ubyte").exits(0).says("not clear which set");
        assert_eq!(list.column("label"), ["0", "1", "2"]);
    }
}

#[test]
fn names_may_come_before_their_numbers_or_from_a_program() {
    let texts = [
        ("char_dict.txt", "七 2\n辊 3274\n一 0\n丁 1\n"),
        ("char_dict.txt", "HWDB characters\nchar id\n\\u4e01 1\n\\u4e00 0\n\\u4e03 2\n7 3\n\" 4\n"),
        ("classes.csv", "一,0\n丁,1\n七,2\n1,3\n"),
        ("classes.json", r#"["一", "\u4e01", "七"]"#),
        ("id2label.json", r#"{"2": "七", "0": "一", "1": "丁"}"#),
        ("dict_100.json", r#"{"\\u4e00": "0", "\\u4e01": "1", "\\u4e03": "2"}"#),
        ("class_indices.txt", r#"{"七": 2, "一": 0, "丁": 1}"#),
    ];
    let pickles: [&[u8]; 3] = [
        b"(dp0\nV\\u4e00\np1\nI0\nsV\\u4e01\np2\nI1\nsS'\\xe4\\xb8\\x83'\np3\nL2L\ns.",
        b"\x80\x02}q\x00(X\x03\0\0\0\xe4\xb8\x80q\x01K\x00X\x03\0\0\0\xe4\xb8\x81q\x02K\x01X\x03\0\0\0\xe4\xb8\x83q\x03K\x02u.",
        b"\x80\x04]\x94(\x8c\x03\xe4\xb8\x80\x94\x8c\x03\xe4\xb8\x81\x94\x8c\x03\xe4\xb8\x83\x94e.",
    ];
    let files = texts.map(|(name, text)| (name, text.as_bytes())).into_iter();
    for (name, content) in files.chain(pickles.map(|pickle| ("char_dict", pickle))) {
        assert_eq!(picked("x", content).exits(0).column("label"), ["一", "丁", "七"], "{content:?}");
        assert_eq!(beside(name, content).list(".").exits(0).column("label"), ["一", "丁", "七"], "{name}");
    }
}

#[test]
fn names_that_are_numbers_keep_their_side_of_a_map() {
    assert_eq!(picked("x.json", r#"{"1": 0, "10": 1, "2": 2}"#).column("label"), ["1", "10", "2"]);
    assert_eq!(picked("x.json", r#"{"0": 50, "1": 10, "2": 20}"#).column("label"), ["50", "10", "20"]);
}

#[test]
fn a_title_never_becomes_class_0() {
    for title in ["My classes", "# animals", "Animals:", "Animals\n", "Made by the zoo", "Zoo\nname"] {
        picked("x.txt", format!("{title}\ncat\ndog\nhen\n")).exits(2).says("may be a title");
    }
    assert_eq!(picked("x.txt", "Ankle boot\nBag\nCoat\n").column("label"), ["Ankle boot", "Bag", "Coat"]);
}

#[test]
fn the_user_names_any_other_encoding() {
    let sandbox = beside("classes.txt", b"\xB0\xA1\n\xB0\xA2\n\xB0\xA3\n");
    sandbox.list(".").says("--encoding");
    assert_eq!(
        sandbox.run(&["list", ".", "--json", "--encoding", "gbk"]).column("label"),
        ["啊", "阿", "埃"]
    );
}

#[test]
fn numbered_folders_take_names_too() {
    let sandbox = Sandbox::with("char_dict.txt", "丁 1\n一 0\n");
    sandbox.write("training/00000/1.png", png(0)).write("training/00001/1.png", png(1));
    assert_eq!(sandbox.list(".").exits(0).column("label"), ["一", "丁"]);
}

#[test]
fn a_table_of_numbers_is_read_in_one_way_throughout() {
    assert_eq!(picked("x.txt", "0 1\n1 10\n2 100\n3 1000\n").column("label"), ["1", "10", "100"]);
    picked("x.txt", "0 65\n1 66\n2 67\n").says("code points");
    for content in ["1 0\n2 1\n3 2\n", "1,0\n2,1\n3,2\n"] {
        assert_eq!(picked("x.txt", content).column("label"), ["1", "2", "3"]);
    }
}

#[test]
fn names_that_do_not_fit_the_labels_are_noted() {
    picked("x.txt", "Animals\ncat\ndog\nhen\n").exits(0).says("“Animals” is a title");
    picked("x.txt", "1 cat\n2 dog\n3 hen\n").exits(0).says("different starts");
    picked("x.txt", "7 cat\n8 dog\n").exits(0).says("names none of the classes");
    let fitting = beside("classes.txt", "Category\ncat\ndog\nhen\n");
    assert_eq!(fitting.list(".").column("label"), ["cat", "dog", "hen"]);
    assert!(fitting.info(".").items("notes").is_empty());
}

#[test]
fn an_alphabet_on_one_line_names_a_class_with_each_character() {
    assert_eq!(picked("x.txt", "abc\n").says("one line").column("label"), ["a", "b", "c"]);
    assert_eq!(picked("x.txt", "啊阿埃挨哎唉哀皑癌蔼").column("label"), ["啊", "阿", "埃"]);
    assert_eq!(picked("x.txt", "cat\n").column("label"), ["cat", "1", "2"]);
}
