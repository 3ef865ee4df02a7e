//! Marks lie over a dataset, and whatever is worked out from it sees them.

use glyphscope::check::{self, Report};
use glyphscope::{Dataset, FindingKind, Label, Mark, MarkKind, Marks, Progress, Review, SampleId, Term};

use crate::fixtures::*;
use crate::support::*;

fn marked(dataset: &Dataset, marks: &[(u32, Mark)]) -> Dataset {
    dataset.with_marks(marks.iter().map(|(id, mark)| (SampleId::new(*id), mark.clone())).collect())
}

fn relabel(character: char) -> Mark {
    Mark::Relabel(Label::Character(character))
}

#[test]
fn a_new_label_counts_everywhere_and_leaves_the_stored_one() {
    let (stored, _home) = open(&[("a.gnt", gnt("安完安"))]);
    let reviewed = marked(&stored, &[(0, relabel('宝')), (1, relabel('安')), (2, Mark::Reject)]);
    let first = SampleId::new(0);
    assert_eq!(
        (reviewed.label(first), reviewed.stored_label(first)),
        (&Label::Character('宝'), stored.label(first))
    );
    assert_eq!(passing(&reviewed, [Term::class(Label::Character('安'))]), [1, 2]);
    assert_eq!(passing(&reviewed, [Term::class(Label::Character('宝'))]), [0]);
    assert_eq!(passing(&reviewed, [Term::mark(MarkKind::Rejected)]), [2]);
    assert_eq!(reviewed.with_marks(Marks::default()).labels(), stored.labels());
}

#[test]
fn only_the_revisions_of_what_has_changed_differ() {
    let (stored, _home) = open(&[("a.gnt", gnt("安完"))]);
    let rejected = marked(&stored, &[(0, Mark::Reject)]);
    let relabelled = marked(&rejected, &[(0, Mark::Reject), (1, relabel('安'))]);
    let changes = |before: &Dataset, after: &Dataset| {
        let (before, after) = (before.revisions(), after.revisions());
        [before.index != after.index, before.labels != after.labels, before.marks != after.marks]
    };
    assert_eq!(changes(&stored, &rejected), [false, false, true]);
    assert_eq!(changes(&rejected, &relabelled), [false, true, true]);
    assert_eq!(changes(&rejected, &marked(&rejected, &[(0, Mark::Reject)])), [false, false, false]);
}

#[test]
fn relabelling_settles_a_conflict_without_reading_the_pixels_again() {
    let same_pixels = |label| gnt_record(label, 10, &noise(0, 100));
    let (stored, home) = open(&[("a.gnt", [same_pixels('安'), same_pixels('完')].concat())]);
    let facts = check::inspect(&stored, &Progress::default()).unwrap();
    drop(home);
    let kinds = |dataset: &Dataset| {
        Report::new(dataset, &facts).findings().map(|finding| finding.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(&stored), [FindingKind::Conflict]);
    assert_eq!(kinds(&marked(&stored, &[(1, relabel('安'))])), [FindingKind::Duplicate]);
}

#[test]
fn marks_that_are_saved_from_a_relabelled_dataset_load_onto_the_stored_one() {
    let (stored, home) = open(&[("a.gnt", gnt("安完宿")), ("b.gnt.gz", gzip(&gnt("AB")))]);
    let reviewed = marked(&stored, &[(0, relabel('宝')), (2, Mark::Keep), (4, Mark::Reject)]);
    let file = home.path().join("review.jsonl");
    Review::save(&reviewed, &file).unwrap();
    assert_eq!(&Review::load(&stored, &file, &Progress::default()).unwrap().marks, reviewed.marks());
}
