//! Whole checks of small GNT files.

use super::*;
use crate::dataset::{Filter, Mark, OpenOptions, Term};
use crate::format::gnt;
use crate::model::{Finding, FindingKind, Image, Label, PartId, SampleId};

const SIDE: usize = 24;
const HEADER: u64 = 10;

/// White paper with one dot, whose place makes the image differ from others.
fn dotted(dot: usize) -> Image {
    let mut image = Image::grey(SIDE, SIDE, vec![255; SIDE * SIDE]);
    image.pixels[SIDE + 1 + dot] = 0;
    image
}

fn open(files: &[(&str, &[(char, Image)])]) -> (Dataset, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut paths = Vec::new();
    for (name, samples) in files {
        let mut bytes = Vec::new();
        for (character, image) in *samples {
            gnt::encode(gnt::tag_for(*character, &[]).unwrap(), image, &mut bytes);
        }
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        paths.push(path);
    }
    let options = OpenOptions { cache: folder.path().join("cache"), ..OpenOptions::default() };
    (Dataset::open(&paths, &options, &Progress::default()).unwrap(), folder)
}

/// Each finding's kind and sample.
fn listed(findings: impl IntoIterator<Item = Finding>) -> Vec<(FindingKind, u32)> {
    findings.into_iter().map(|finding| (finding.kind, finding.sample.unwrap().get())).collect()
}

fn passing(report: &Report, term: Term) -> Vec<u32> {
    let dataset = report.dataset().with_columns([report.column()]);
    Filter::new([term]).samples(&dataset).unwrap().iter().map(SampleId::get).collect()
}

#[test]
fn the_same_facts_give_a_report_that_follows_the_labels() {
    let (dataset, _folder) = open(&[("a.gnt", &[('安', dotted(0)), ('完', dotted(1)), ('完', dotted(0))])]);
    let facts = inspect(&dataset, &Progress::default()).unwrap();
    assert_eq!(facts.identical_groups().collect::<Vec<_>>(), [[SampleId::new(0), SampleId::new(2)]]);
    assert_eq!(listed(Report::new(&dataset, &facts).findings()), [(FindingKind::Conflict, 2)]);

    let mended =
        dataset.with_marks([(SampleId::new(2), Mark::Relabel(Label::Character('安')))].into_iter().collect());
    let report = Report::new(&mended, &facts);
    assert_eq!(listed(report.findings()), [(FindingKind::Duplicate, 2)]);
    assert_eq!(report.finding(0).twin, Some(SampleId::new(0)));
    assert_eq!(passing(&report, Term::finding(FindingKind::Duplicate)), [0, 2]);
}

#[test]
fn a_repeat_can_be_both_a_conflict_and_a_leak() {
    let (dataset, _folder) =
        open(&[("a-train.gnt", &[('安', dotted(0))]), ("b-test.gnt", &[('完', dotted(0))])]);
    let report = run(&dataset, &Progress::default()).unwrap();
    let both = [(FindingKind::Conflict, 1), (FindingKind::Leak, 1)];
    assert_eq!(listed(report.findings()), both);
    assert_eq!(listed(report.about_sample(SampleId::new(1))), both);
    assert_eq!(report.errors().count(), 0);
}

#[test]
fn damage_comes_before_warnings_and_makes_its_sample_doubtful() {
    let blank = Image::grey(SIDE, SIDE, vec![255; SIDE * SIDE]);
    let mut zeroed = dotted(0);
    zeroed.pixels[SIDE + 1] = 90;
    zeroed.pixels[100..400].fill(0);
    let (dataset, _folder) =
        open(&[("a.gnt", &[('安', blank)]), ("b.gnt", &[('安', zeroed), ('安', dotted(1))])]);
    let report = run(&dataset, &Progress::default()).unwrap();

    assert_eq!(listed(report.findings()), [(FindingKind::Zeroed, 1), (FindingKind::Blank, 0)]);
    assert_eq!((report.damage()[0].offset, report.damage()[0].length), (Some(HEADER + 100), 300));
    assert_eq!([0, 1].map(|part| report.errors_in(PartId::new(part)).count()), [0, 1]);
    assert_eq!(report.by_kind()[&FindingKind::Blank].iter().collect::<Vec<_>>(), [1]);
    assert_eq!(report.kinds(), [FindingKind::Zeroed, FindingKind::Blank].into());
    assert_eq!(passing(&report, Term::doubtful()), [1]);
    assert!(Report::of_index(&dataset).is_empty());
}

#[test]
fn a_size_is_held_against_its_own_class() {
    let wide = |dot: usize| {
        let mut image = Image::grey(10 * SIDE, SIDE, vec![255; 10 * SIDE * SIDE]);
        image.pixels[dot] = 0;
        image
    };
    let mut samples = vec![('安', wide(9))];
    samples.extend((0..5).map(|dot| ('安', dotted(dot))));
    samples.extend((0..5).map(|dot| ('一', wide(dot))));
    let (dataset, _folder) = open(&[("a.gnt", &samples)]);
    let report = run(&dataset, &Progress::default()).unwrap();
    assert_eq!(listed(report.findings()), [(FindingKind::OddSize, 0)]);
    assert_eq!(report.finding(0).message.to_string(), "It is 240 × 24, where about 24 × 24 is usual.");
}

#[test]
fn facts_hold_only_for_the_dataset_that_was_inspected() {
    let [(one, _one_folder), (other, _other_folder)] =
        [0, 1].map(|dot| open(&[("a.gnt", &[('安', dotted(dot))])]));
    let facts = inspect(&one, &Progress::default()).unwrap();
    assert!(facts.holds_for(&one) && !facts.holds_for(&other));
}
