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
