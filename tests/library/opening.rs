//! What opening says about the files that it does not use, and its errors.

use glyphscope::export::{self, Options, Scope};
use glyphscope::{Dataset, Error, Filter, OpenOptions, Progress};

use crate::fixtures::*;
use crate::support::*;

#[test]
fn every_file_that_is_not_used_is_passed_over_with_its_reason() {
    let (dataset, home) = open(&[
        (".DS_Store", vec![0; 20]),
        ("README.md", b"# A dataset of digits".to_vec()),
        ("classes.txt", b"zero\none\n".to_vec()),
        ("mean.npy", npy("|u1", "(2, 10, 10)", &noise(0, 200))),
        ("plots/a.png", png(0)),
        ("plots/b.png", png(1)),
        ("test-images-idx3-ubyte", idx_images(0, 2)),
        ("test-images-idx3-ubyte.gz", gzip(&idx_images(0, 2))),
        ("test-labels-idx1-ubyte", idx_labels(&[0, 1])),
    ]);
    assert_eq!((dataset.sample_count(), dataset.findings().count()), (2, 0));
    let expected = [
        (".DS_Store", 1, "hidden"),
        ("README.md", 1, "describes the data"),
        ("mean.npy", 1, "not named like images"),
        ("plots/a.png", 1, "picture beside"),
        ("plots/b.png", 1, "picture beside"),
        ("test-images-idx3-ubyte.gz", 1, "copy of"),
    ];
    assert_eq!(dataset.passed_over().len(), expected.len(), "{:#?}", dataset.passed_over());
    for (found, (name, count, words)) in dataset.passed_over().iter().zip(expected) {
        assert_eq!((&found.path, found.count), (&home.path().join("data").join(name), count));
        assert!(found.reason.to_string().contains(words), "{found:?}");
    }
}

#[test]
fn errors_say_by_their_type_what_went_wrong() {
    let (dataset, home) = open(&[("a.gnt", gnt("A"))]);
    let options = OpenOptions { cache: home.path().into(), ..OpenOptions::default() };

    let cancelled = Progress::default();
    cancelled.cancel();
    assert_eq!(Dataset::open(dataset.sources(), &options, &cancelled).err(), Some(Error::Cancelled));

    let missing = home.path().join("missing.txt");
    let reading = glyphscope::ReadingOptions { class_names: Some(missing.clone()), ..Default::default() };
    let options = OpenOptions { reading, ..options };
    let error = Dataset::open(dataset.sources(), &options, &Progress::default()).err();
    assert!(matches!(error, Some(Error::Input { path, .. }) if path == missing));
}

#[test]
fn a_set_of_pictures_keeps_its_other_sources_of_labels() {
    let list = b"file,colour,shape\na.png,red,round\n".to_vec();
    let (dataset, home) = open(&[("img/a.png", png(0)), ("list.csv", list)]);
    let choices = dataset.parts()[0].label_choices().unwrap();
    assert_eq!(choices.lists, [home.path().join("data/list.csv")]);
    assert_eq!(choices.columns, ["colour", "shape"]);
    assert_eq!(choices.example_path, "img/a.png");
}

#[test]
fn deleting_a_broken_picture_does_not_stop_the_export_of_the_others() {
    let (dataset, home) = open(&[("a/1.png", png(0)), ("a/broken.png", Vec::new()), ("b/1.png", png(1))]);
    std::fs::remove_file(home.path().join("data/a/broken.png")).unwrap();
    let scope = Scope::filtered(&dataset, &Filter::default()).unwrap();
    let outcome = export::run(&scope, &Options::default(), &home.path().join("out"), &Progress::default());
    assert_eq!(outcome.unwrap().plan.sample_count(), 2);
}
