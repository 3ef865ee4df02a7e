//! What only the dialog uses. The rest is tested through the executable, in `tests/export`.

use std::fs;
use std::sync::Arc;

use roaring::RoaringBitmap;
use tempfile::TempDir;

use super::command_line::filter_arguments;
use super::*;
use crate::dataset::{Dataset, Filter, OpenOptions, Term};
use crate::{Label, Split, demo};

/// Two writers, with every sample picked by hand.
fn open() -> (TempDir, Scope) {
    let home = tempfile::tempdir().unwrap();
    let paths = ["train", "test"].map(|split| home.path().join(split));
    for (writer, folder) in (1..).zip(&paths) {
        fs::create_dir(folder).unwrap();
        fs::write(folder.join("a[1].gnt"), demo::writer_file(writer, "安完宿守宝宙实宰-".chars())).unwrap();
    }
    let options = OpenOptions { cache: home.path().into(), rescan: true, class_names: None };
    let dataset = Arc::new(Dataset::open(&paths, &options, &Progress::default()).unwrap());
    let scope = Scope {
        ids: dataset.samples().collect(),
        dataset,
        classes: Vec::new(),
        rejected: RoaringBitmap::new(),
        relabelled: RoaringBitmap::new(),
        chosen_by: None,
    };
    (home, scope)
}

#[test]
fn a_selection_keeps_its_ids_and_misses_no_other_class() {
    let (home, mut scope) = open();
    scope.ids = [0].into();
    let (options, out) = (Options { to: Target::Png, ..Options::default() }, home.path().join("out"));
    assert_eq!(run(&scope, &options, &out, &Progress::default()).unwrap().plan.notes, []);
    let folders: Vec<_> =
        fs::read_dir(out.join("train")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(folders, ["0002_U5B89"]);
}

#[test]
fn cancel_leaves_nothing() {
    let (home, scope) = open();
    let (progress, parent) = (Progress::default(), home.path().join("exports"));
    progress.cancel();
    assert_eq!(
        run(&scope, &Options::default(), &parent.join("out"), &progress).err(),
        Some(Error::Cancelled)
    );
    assert_eq!(fs::read_dir(parent).unwrap().count(), 0);
}

#[test]
fn the_size_estimate_is_within_a_third() {
    let (home, scope) = open();
    let sized = Options { size: "64".parse().ok(), ..Options::default() };
    let formats =
        [Target::Png, Target::Npz, Target::Gnt, Target::Idx].map(|to| Options { to, ..sized.clone() });
    let records = [Schema::Encoded, Schema::Raw, Schema::Float]
        .map(|schema| [false, true].map(|gzip| Options { schema, gzip, ..sized.clone() }));
    for options in formats.iter().chain(records.as_flattened()) {
        let out = tempfile::tempdir_in(&home).unwrap();
        let plan = run(&scope, options, out.path(), &Progress::default()).unwrap().plan;
        let images: Vec<_> =
            plan.ids.iter().map(|&id| plan.transform(id, plan.dataset.image(id).unwrap())).collect();
        let files = walkdir::WalkDir::new(&out).into_iter().map(|entry| entry.unwrap().metadata().unwrap());
        let written: u64 = files.filter(|file| file.is_file()).map(|file| file.len()).sum();
        let estimate = estimated_size(&plan, &images.iter().collect::<Vec<_>>());
        assert!(
            estimate.abs_diff(written) < written / 3,
            "{estimate} for {written}: {:?}",
            options.arguments()
        );
    }
}

#[test]
fn filters_become_flags_where_any_can() {
    let (_home, Scope { dataset, .. }) = open();
    let flags = |terms| filter_arguments(&dataset, &Filter { terms }).map(|flags| flags.join(" "));
    let class = |character| Term::Class(Label::Character(character));
    assert_eq!(
        flags(vec![class('完'), class('安'), Term::Split(Split::Test)]).unwrap(),
        "--class 完安 --split test"
    );
    assert_eq!(flags(vec![class('-'), class('安')]).unwrap(), "--class=-安");
    assert_eq!(flags(vec![Term::Doubtful]), None);

    let part = Term::Part(dataset.parts()[1].path().into());
    let by_pattern =
        Term::files(flags(vec![part.clone()]).unwrap().strip_prefix("--file ").unwrap()).unwrap();
    let select = |term| Filter { terms: vec![term] }.select(&dataset, &|_| RoaringBitmap::new());
    assert_eq!(select(by_pattern), select(part));
}

#[cfg(unix)]
#[test]
fn a_shell_reads_the_command_line_back_word_for_word() {
    let (_home, Scope { dataset, .. }) = open();
    let filter = ["--class", "'\"$*\\ ;~安"].map(String::from);
    let files = [("--review", Path::new("my review"))];
    let line = command_line(&dataset, &filter, &files, &Options::default(), Path::new("-out"));
    let echo =
        std::process::Command::new("sh").args(["-c", &format!("printf '%s\\n' {line}")]).output().unwrap();
    let words: Vec<_> = str::from_utf8(&echo.stdout).unwrap().lines().collect();
    assert_eq!(words[..2], ["glyphscope", "export"]);
    assert_eq!(words[2..4].iter().map(Path::new).collect::<Vec<_>>(), dataset.sources());
    assert_eq!(
        words[4..],
        ["--class", &filter[1], "--to", "tfrecord", "--review", "my review", "--out", "./-out"]
    );
}
