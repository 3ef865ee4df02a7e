//! What only the dialog and other callers of the library use. The rest is tested through the
//! executable, in `tests/export`.

use std::fs;
use std::path::Path;

use clap::ValueEnum;
use tempfile::TempDir;

use super::{Options, Plan, Reason, Schema, Scope, Target, command_line, run};
use crate::dataset::{Dataset, Filter, Mark, Marks, OpenOptions, Term};
use crate::demo;
use crate::model::{ColumnName, Error, Finding, FindingKind, Label, SampleId, Split, msg};
use crate::system::Progress;

const FIRST: SampleId = SampleId::new(0);
const SECOND: SampleId = SampleId::new(1);

/// A train file and a test file with nine samples each, by unknown writers.
fn open() -> (TempDir, Dataset) {
    let home = tempfile::tempdir().unwrap();
    let paths = ["train", "test"].map(|split| home.path().join(split));
    for (writer, folder) in (1..).zip(&paths) {
        fs::create_dir(folder).unwrap();
        fs::write(folder.join("a[1].gnt"), demo::writer_file(writer, "安完宿守宝宙实宰-".chars())).unwrap();
    }
    let options = OpenOptions { cache: home.path().into(), rescan: true, ..Default::default() };
    let dataset = Dataset::open(&paths, &options, &Progress::default()).unwrap();
    (home, dataset)
}

fn everything(dataset: &Dataset) -> Scope {
    Scope::picked(dataset, dataset.entries().into())
}

#[test]
fn a_selection_keeps_its_ids_and_misses_no_other_class() {
    let (home, dataset) = open();
    let scope = Scope::picked(&dataset, FIRST.into());
    let (options, out) = (Options { to: Target::Png, ..Options::default() }, home.path().join("out"));
    assert_eq!(run(&scope, &options, &out, &Progress::default()).unwrap().plan.notes(), []);
    let folders: Vec<_> =
        fs::read_dir(out.join("train")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(folders, ["0002_U5B89"]);
}

#[test]
fn a_scope_heeds_the_marks_of_its_dataset() {
    let (_home, dataset) = open();
    assert!(!everything(&dataset).has_review());
    let marks = Marks::from_iter([(FIRST, Mark::Reject), (SECOND, Mark::Relabel(Label::Character('安')))]);
    let filter = Filter::new([Term::class(Label::Character('安')), Term::split(Split::Train)]);
    let scope = Scope::filtered(&dataset.with_marks(marks), &filter).unwrap();
    let plan = Plan::new(&scope, &Options::default()).unwrap();
    assert!(scope.has_review());
    assert_eq!(plan.samples(), [SECOND]);
    assert_eq!(*plan.left_out(), [(Reason::Rejected, 1)].into());
}

#[test]
fn a_preview_leaves_out_the_damage_that_a_check_found() {
    let (_home, dataset) = open();
    let finding = |kind, id| Finding {
        sample: Some(id),
        ..Finding::new(kind, Path::new("a.gnt"), msg!("{0}", "damage"))
    };
    let damage = [finding(FindingKind::Zeroed, FIRST), finding(FindingKind::Unreadable, SECOND)];
    let left_out = |keep_doubtful| {
        let options = Options { keep_doubtful, ..Options::default() };
        Plan::with_known_damage(&everything(&dataset), &options, &damage).unwrap().left_out().clone()
    };
    assert_eq!(left_out(false), [(Reason::Doubtful, 1), (Reason::Unreadable, 1)].into());
    assert_eq!(left_out(true), [(Reason::Unreadable, 1)].into());
}

#[test]
fn cancel_leaves_nothing() {
    let (home, dataset) = open();
    let (progress, parent) = (Progress::default(), home.path().join("exports"));
    progress.cancel();
    let outcome = run(&everything(&dataset), &Options::default(), &parent.join("out"), &progress);
    assert_eq!(outcome.err(), Some(Error::Cancelled));
    assert!(!fs::exists(parent).unwrap());
}

#[test]
fn the_size_estimate_is_within_a_third() {
    let (home, dataset) = open();
    let sized = Options { size: "64".parse().ok(), ..Options::default() };
    let mut all_options: Vec<_> =
        Target::value_variants().iter().map(|&to| Options { to, ..sized.clone() }).collect();
    for &schema in Schema::value_variants() {
        all_options.extend([false, true].map(|gzip| Options { schema, gzip, ..sized.clone() }));
    }
    for options in all_options {
        let out = tempfile::tempdir_in(&home).unwrap();
        let plan = run(&everything(&dataset), &options, out.path(), &Progress::default()).unwrap().plan;
        let images: Vec<_> = plan.samples().iter().map(|&id| plan.image(id).unwrap()).collect();
        let estimate = plan.estimated_size(&images.iter().collect::<Vec<_>>());

        let files = walkdir::WalkDir::new(&out).into_iter().map(|entry| entry.unwrap().metadata().unwrap());
        let written: u64 = files.filter(|file| file.is_file()).map(|file| file.len()).sum();
        assert!(
            estimate.abs_diff(written) < written / 3,
            "{estimate} for {written}: {:?}",
            options.arguments()
        );
    }
}

#[test]
fn a_gnt_file_is_copied_as_gnt() {
    let (_home, dataset) = open();
    assert_eq!(Target::for_copy_of(&dataset.parts()[0]), Some(Target::Gnt));
}

#[test]
fn filters_become_flags_where_any_can() {
    let (_home, dataset) = open();
    let flags = |terms: Vec<Term>| {
        let scope = Scope::filtered(&dataset, &Filter::new(terms)).unwrap();
        scope.filter_arguments().map(|flags| flags.join(" "))
    };
    let class = |character| Term::class(Label::Character(character));
    assert_eq!(
        flags(vec![class('完'), class('安'), Term::split(Split::Test)]).unwrap(),
        "--class 完安 --split test"
    );
    assert_eq!(flags(vec![class('-'), class('安')]).unwrap(), "--class=-安");
    assert_eq!(flags(vec![Term::writer("1001")]).unwrap(), "--writer 1001");
    assert_eq!(flags(vec![Term::doubtful()]), None);
    assert_eq!(flags(vec![Term::within(ColumnName::WIDTH, 10.0..)]), None);

    let part = Term::part(dataset.parts()[1].path());
    let by_pattern =
        Term::files(flags(vec![part.clone()]).unwrap().strip_prefix("--file ").unwrap()).unwrap();
    let select = |term| Filter::new([term]).samples(&dataset).unwrap();
    assert_eq!(select(by_pattern), select(part));
}

#[cfg(unix)]
#[test]
fn a_shell_reads_the_command_line_back_word_for_word() {
    let (_home, dataset) = open();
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
