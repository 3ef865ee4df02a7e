//! Labels for NumPy arrays that are easily misread.

use crate::fixtures::*;
use crate::support::*;

fn images(seed: usize) -> Vec<u8> {
    npy("|u1", "(4, 100)", &noise(seed, 400))
}

fn with_label_file(text: &str, command: &str) -> Outcome {
    let sandbox = Sandbox::with("x.npy", images(0));
    sandbox.write("own.csv", text).run(&[command, "x.npy", "--json", "--label-file", "own.csv"]).exits(0)
}

#[test]
fn ids_in_a_label_file_give_the_order() {
    for text in ["id,label\n2,c\n0,a\n3,d\n1,b\n", "3,c\n1,a\n4,d\n2,b\n", "label,id\nc,2\na,0\nd,3\nb,1\n"] {
        assert_eq!(with_label_file(text, "list").column("label"), ["a", "b", "c", "d"], "{text}");
    }
    with_label_file("id,label\n20,c\n0,a\n30,d\n10,b\n", "info").prints("taken in their order");
}

#[test]
fn a_comma_may_be_part_of_a_label() {
    for text in [
        "hello\nDear Sir, Madam\nDear Sir, friend\nbye\n",
        "hello\n\"Dear Sir, Madam\"\nDear Sir, friend\nbye\n",
        "id,label\n0,hello\n1,Dear Sir, Madam\n2,Dear Sir, friend\n3,bye\n",
    ] {
        let labels = with_label_file(text, "list").column("label");
        assert_eq!(labels, ["hello", "Dear Sir, Madam", "Dear Sir, friend", "bye"]);
    }
}

#[test]
fn minus_one_is_a_class_only_as_one_of_two() {
    for (labels, exported) in [([255, 1, 1, 255], 4), ([255, 1, 0, 255], 2)] {
        let sandbox = Sandbox::with("in/x.npy", images(0));
        assert_eq!(sandbox.write("in/y.npy", npy("|i1", "(4,)", &labels)).pixels("in").len(), exported);
    }
}

#[test]
fn a_class_may_be_named_like_weights() {
    let sandbox = Sandbox::with("std.npy", npy("|u1", "(1, 100)", &noise(9, 100)));
    let classes = ["apple", "cat", "mean", "model", "weight"];
    for (seed, class) in classes.iter().enumerate() {
        sandbox.write(format!("{class}.npy"), images(seed));
    }
    assert_eq!(
        sandbox.list(".").exits(0).column("label").into_iter().step_by(4).collect::<Vec<_>>(),
        classes
    );
}

#[test]
fn a_flat_copy_of_the_images_counts_once() {
    let archive = zip(&[
        ("data.npy", &images(0)),
        ("images.npy", &npy("|u1", "(4, 20, 5)", &noise(0, 400))),
        ("target.npy", &npy("|u1", "(4,)", &[2, 0, 1, 1])),
        ("target_names.npy", &npy("|u1", "(3,)", &[0, 1, 2])),
    ]);
    let list = Sandbox::with("digits.npz", archive).list("digits.npz").exits(0);
    assert_eq!(list.column("label"), ["2", "0", "1", "1"]);
    assert_eq!(list.column("width"), ["5"; 4]);
}

#[test]
fn equal_axes_are_noted() {
    Sandbox::with("x.npy", npy("|u1", "(10, 10, 10)", &noise(0, 1000))).info("x.npy").prints("equally long");
}
