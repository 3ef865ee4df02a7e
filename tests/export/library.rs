//! A program that calls the library gets typed errors, which name options and never flags.

use std::fs;

use glyphscope::OptionName::{
    self, ByClass, ByWriter, Class, Grey, Gzip, Holdout, KeepDoubtful, Labels, Rescale, ShardSize,
    SkipUnlisted, ToIdx, ToPng, ToTfrecord,
};
use glyphscope::export::{self, HoldoutBy, Options, Plan, Scope, Size, Target};
use glyphscope::{Dataset, Error, Filter, OpenOptions, Progress};

use crate::fixtures::{flipped, gnt, gzip, idx, idx_images};
use crate::sources::{colour, numbered, page, train_and_test, writers};
use crate::support::Sandbox;

/// Every sample in the folder `in`.
fn scope_of(sandbox: &Sandbox) -> Scope {
    let options = OpenOptions { cache: sandbox.cache(), ..OpenOptions::default() };
    let dataset = Dataset::open(&[sandbox.path("in")], &options, &Progress::default()).unwrap();
    Scope::filtered(&dataset, &Filter::default()).unwrap()
}

fn to(to: Target) -> Options {
    Options { to, ..Options::default() }
}

fn holdout(share: f64, by: Option<HoldoutBy>) -> Options {
    Options { holdout: Some(share), by, ..Options::default() }
}

#[track_caller]
fn assert_refusal_names(sandbox: &Sandbox, options: Options, expected: &[OptionName]) {
    let error = Plan::new(&scope_of(sandbox), &options).err().expect("a refusal");
    assert!(matches!(error, Error::Refused(_)), "{error:?}");
    assert!(!error.to_string().contains("--"), "{error}");
    let mut named = error.options();
    named.dedup();
    assert_eq!(named, expected, "{error}");
}

#[test]
fn a_refusal_of_the_options_names_those_at_fault() {
    let sandbox = train_and_test();
    assert_refusal_names(&sandbox, holdout(2.0, Some(HoldoutBy::Class)), &[Holdout]);
    assert_refusal_names(&sandbox, holdout(0.5, None), &[Holdout, ByWriter, ByClass]);
    assert_refusal_names(&sandbox, Options { shard_size: Some(0.0), ..to(Target::Tfrecord) }, &[ShardSize]);
    let no_width = Options { size: Some(Size { width: 0, height: 8 }), ..to(Target::Png) };
    assert_refusal_names(&sandbox, no_width, &[OptionName::Size]);
    let gzipped_png = Options { gzip: true, ..to(Target::Png) };
    assert_refusal_names(&sandbox, gzipped_png, &[OptionName::Schema, ShardSize, Gzip, ToTfrecord]);
}

#[test]
fn a_refusal_by_a_format_names_the_way_out() {
    assert_refusal_names(&page(&["天文"]), to(Target::Idx), &[ToTfrecord, ToPng]);
    assert_refusal_names(&numbered(&[12]), to(Target::Gnt), &[ToIdx, Class]);

    let mixed = colour(&[Some(1)]);
    assert_refusal_names(&mixed, to(Target::Gnt), &[Grey]);
    mixed.write("in/grey.gnt", gnt("安"));
    assert_refusal_names(&mixed, to(Target::Npz), &[OptionName::Size]);
    assert_refusal_names(&mixed, Options { size: "8".parse().ok(), ..to(Target::Npz) }, &[Grey]);
}

#[test]
fn a_refusal_of_the_samples_names_the_way_out() {
    let packed = gzip(&gnt("安完"));
    let doubtful = Sandbox::with("in/a.gnt.gz", flipped(&packed, packed.len() - 6));
    assert_refusal_names(&doubtful, to(Target::Png), &[KeepDoubtful]);

    let floats: Vec<u8> = (0..100u8).flat_map(|value| (f32::from(value) / 7.0).to_be_bytes()).collect();
    let not_bytes = Sandbox::with("in/images-idx3-float", idx(0x0D, &[1, 10, 10], &floats));
    assert_refusal_names(&not_bytes, to(Target::Png), &[Rescale]);

    let by_writer = holdout(0.5, Some(HoldoutBy::Writer));
    assert_refusal_names(&numbered(&[1, 1]), by_writer.clone(), &[ByClass]);
    assert_refusal_names(&writers(&[("1001-f", "安"), ("1002-f", "完")]), by_writer, &[ByClass]);
}

#[test]
fn a_refusal_of_the_labels_names_the_way_out() {
    let huge_class = Sandbox::with("in/images-idx3-ubyte", idx_images(1, 1));
    huge_class.write("in/labels-idx1-int", idx(0x0C, &[1], &i32::MAX.to_be_bytes()));
    assert_refusal_names(&huge_class, to(Target::Png), &[Labels]);

    let sandbox = train_and_test();
    sandbox.write("map.txt", "安\n");
    let mapped = Options { labels: Some(sandbox.path("map.txt")), ..to(Target::Png) };
    assert_refusal_names(&sandbox, mapped, &[SkipUnlisted]);
}

#[test]
fn an_error_says_whether_the_input_or_the_output_is_at_fault() {
    let sandbox = train_and_test();
    let scope = scope_of(&sandbox);
    let run =
        |out: &str| export::run(&scope, &to(Target::Png), &sandbox.path(out), &Progress::default()).err();

    sandbox.write("file", "");
    let error = run("file/out");
    assert!(matches!(&error, Some(Error::Output { path, .. }) if path.ends_with("file/out")), "{error:?}");

    fs::remove_file(sandbox.path("in/test/1003-f.gnt")).unwrap();
    let error = run("out");
    assert!(matches!(&error, Some(Error::Input { path, .. }) if path.ends_with("1003-f.gnt")), "{error:?}");
}
