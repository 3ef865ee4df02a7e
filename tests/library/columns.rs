//! Filters and sorting work on any column, built in or added.

use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use glyphscope::{
    Column, ColumnName, ColumnType, Dataset, Direction, EntryKind, Error, Filter, FnColumn, Label, SampleId,
    Sort, Split, Term, Value,
};
use tempfile::TempDir;

use crate::fixtures::*;
use crate::support::*;

/// Two writers in test and train. The widths are 10, 30, 20 and then 20, 40.
fn two_writers() -> (Dataset, TempDir) {
    let file = |samples: &[(char, usize)]| -> Vec<u8> {
        samples
            .iter()
            .flat_map(|&(label, width)| gnt_record(label, width, &noise(width, width * 4)))
            .collect()
    };
    open(&[
        ("test/1001-c.gnt", file(&[('安', 10), ('完', 30), ('A', 20)])),
        ("train/1002-c.gnt", file(&[('完', 20), ('安', 40)])),
    ])
}

fn sorted(dataset: &Dataset, column: ColumnName, direction: Direction) -> Vec<u32> {
    let mut ids: Vec<SampleId> = dataset.samples().collect();
    Sort { column, direction }.apply(dataset, &mut ids).unwrap();
    ids.into_iter().map(SampleId::get).collect()
}

#[test]
fn a_sample_has_its_label_path_split_writer_and_pixels() {
    let (dataset, _home) = two_writers();
    let id = SampleId::new(4);
    assert_eq!(dataset.label(id), &Label::Character('安'));
    assert!(dataset.path(id).ends_with("train/1002-c.gnt"));
    assert_eq!((dataset.place(id).record, dataset.place(id).offset), (1, Some(90)));
    assert_eq!((dataset.split(id), dataset.writer(id).as_deref()), (Some(Split::Train), Some("1002")));
    assert_eq!(dataset.image(id).unwrap().pixels, noise(40, 160));
}

#[test]
fn values_of_one_column_widen_a_filter_and_everything_else_narrows_it() {
    let (dataset, _home) = two_writers();
    let [an, wan] = ['安', '完'].map(|character| Term::class(Label::Character(character)));
    assert_eq!(passing(&dataset, [an.clone(), wan]), [0, 1, 3, 4]);
    assert_eq!(passing(&dataset, [an.clone(), Term::split(Split::Train)]), [4]);
    assert_eq!(passing(&dataset, [an, Term::writer("1001")]), [0]);
    let wider_than_10 = Term::within(ColumnName::WIDTH, (Excluded(10.0), Unbounded));
    assert_eq!(passing(&dataset, [wider_than_10, Term::within(ColumnName::WIDTH, ..40.0)]), [1, 2, 3]);
}

#[test]
fn sorting_keeps_ties_in_file_order_in_both_directions() {
    let (dataset, _home) = two_writers();
    assert_eq!(sorted(&dataset, ColumnName::WIDTH, Direction::Ascending), [0, 2, 3, 1, 4]);
    assert_eq!(sorted(&dataset, ColumnName::WIDTH, Direction::Descending), [4, 1, 2, 3, 0]);
    assert_eq!(sorted(&dataset, ColumnName::LABEL, Direction::Ascending), [2, 0, 4, 1, 3]);
    assert_eq!(sorted(&dataset, ColumnName::WRITER, Direction::Descending), [3, 4, 0, 1, 2]);
}

#[test]
fn a_column_that_a_program_adds_filters_and_sorts_like_any_other() {
    const LOSS: ColumnName = ColumnName::fixed("loss");
    let (dataset, _home) = two_writers();
    let losses = vec![Some(0.5f32), None, Some(-2.0), Some(7.25), Some(-0.5)];
    let column = FnColumn::new(LOSS, ColumnType::Number, losses, |losses, id| losses[id.index()].into());
    let with_loss = dataset.with_columns([Arc::new(column) as Arc<dyn Column>]);

    assert_eq!(passing(&with_loss, [Term::within(LOSS, 0.0..)]), [0, 3]);
    assert_eq!(passing(&with_loss, [Term::is(LOSS, Value::Missing)]), [1]);
    assert_eq!(sorted(&with_loss, LOSS, Direction::Ascending), [2, 4, 0, 3, 1]);
    assert_eq!(sorted(&with_loss, LOSS, Direction::Descending), [3, 0, 4, 2, 1]);

    let unknown = Filter::new([Term::within(LOSS, 0.0..)]).samples(&dataset).unwrap_err();
    assert!(matches!(&unknown, Error::Refused(why) if why.to_string().contains("no column named loss")));
}

#[test]
fn an_added_writer_column_takes_the_place_of_the_one_from_the_files() {
    let (dataset, _home) = two_writers();
    let column = FnColumn::new(ColumnName::WRITER, ColumnType::Integer, (), |(), id| (id.get() % 2).into());
    let dataset = dataset.with_columns([Arc::new(column) as Arc<dyn Column>]);
    assert_eq!(dataset.writer(SampleId::new(3)).as_deref(), Some("1"));
}

#[test]
fn a_record_that_is_no_sample_has_details_and_no_image() {
    let (dataset, _home) = open(&[("a.bin", binfile_record(Some("note"), b"plain text"))]);
    let id = SampleId::new(0);
    let details = dataset.details(id).unwrap();
    assert_eq!((dataset.kind(id), details.key.as_deref()), (EntryKind::Other, Some("note")));
    assert!(matches!(dataset.image(id), Err(Error::Input { .. })));
}

#[test]
fn writers_that_differ_within_a_file_are_the_same_column() {
    let row = |class: i32, writer: i32| [class, 0, writer, 0, 0, 0, 0, 0].map(i32::to_be_bytes).concat();
    let labels = idx(0x0C, &[3, 8], &[row(1, 326), row(2, 2578), row(3, 326)].concat());
    let (dataset, _home) = open(&[
        ("1001-c.gnt", gnt("A")),
        ("qmnist-test-images-idx3-ubyte", idx_images(0, 3)),
        ("qmnist-test-labels-idx2-int", labels),
    ]);
    assert_eq!(passing(&dataset, [Term::writer("326"), Term::writer("1001")]), [0, 1, 3]);
    let writers = dataset.column(&ColumnName::WRITER).unwrap();
    let counts: Vec<_> = writers.counts(&dataset.entries().into()).into_iter().collect();
    assert_eq!(counts, [("1001".into(), 1), ("2578".into(), 1), ("326".into(), 2)]);
}

#[test]
fn an_image_passes_a_pattern_for_its_own_name_or_for_its_folder() {
    let (dataset, _home) = open(&[("cat/a.png", png(0)), ("cat/b.png", png(1)), ("dog/a.png", png(2))]);
    assert_eq!(passing(&dataset, [Term::files("a.*").unwrap()]), [0, 2]);
    assert_eq!(passing(&dataset, [Term::files("cat").unwrap()]), [0, 1]);
    assert_eq!(passing(&dataset, [Term::part(dataset.parts()[1].path())]), [2]);
}
