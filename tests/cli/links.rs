//! Symbolic links. Each name of a file gives its samples, and no name gives them twice.

use crate::fixtures::*;
use crate::support::*;

fn link(sandbox: &Sandbox, name: &str, target: &str) {
    std::fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(name)).unwrap();
}

#[test]
fn a_file_that_is_linked_into_two_splits_is_a_leak() {
    for (name, bytes) in [("a.png", png(0)), ("a.gnt", gnt("啊"))] {
        let sandbox = Sandbox::with(&format!("all/x/{name}"), bytes);
        for split in ["train", "test"] {
            link(&sandbox, &format!("files/{split}/x/{name}"), &format!("all/x/{name}"));
            link(&sandbox, &format!("folders/{split}"), "all");
        }
        for paths in [&["files"][..], &["folders"], &["folders/train", "folders/test/"]] {
            sandbox.run(&[&["check", "--json"], paths].concat()).counts(2).finds(&["leak"]);
        }
    }
}

#[test]
fn one_name_counts_once_however_it_is_spelt() {
    let sandbox = Sandbox::with("all/a.gnt", gnt("啊"));
    link(&sandbox, "set/x", "all");
    let whole_path = sandbox.path("set");
    let paths = ["set", "set/x", "./set/x/", "set/x/a.gnt", "all/../set", whole_path.to_str().unwrap()];
    sandbox.run(&[&["info", "--json"], &paths[..]].concat()).exits(0).counts(1);
}

#[test]
fn a_link_to_a_folder_above_it_is_not_followed() {
    let sandbox = Sandbox::with("set/a.gnt", gnt("啊"));
    link(&sandbox, "set/loop", "set");
    link(&sandbox, "set/up", "");
    sandbox.info("set").exits(0).counts(1);
}

#[test]
fn links_that_multiply_are_followed_only_so_often() {
    let sandbox = Sandbox::with("30/a.gnt", gnt("啊"));
    for level in 0..30 {
        for name in ["a", "b"] {
            link(&sandbox, &format!("{level}/{name}"), &(level + 1).to_string());
        }
    }
    sandbox.info("0").exits(1).counts(100).says("by more than 100 paths");
}

#[test]
fn a_broken_link_to_a_split_or_a_class_is_a_finding() {
    for name in ["set/val", "set/train/dog"] {
        let sandbox = Sandbox::with("set/train/cat/a.png", png(0));
        link(&sandbox, "set/latest", "gone");
        link(&sandbox, name, "gone");
        sandbox.info("set").exits(1).counts(1).finds(&["unreadable"]);
    }
}
