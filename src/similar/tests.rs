//! The whole ranking, on synthetic writers.

use std::ops::Range;
use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::*;
use crate::dataset::{Dataset, Mark, OpenOptions};
use crate::demo::writer_file;
use crate::model::{ColumnName, Error, Label, PartId, SampleId, Value};
use crate::system::Progress;

const CHARACTERS: &str = "安完宿守宝宙实宰室宏它容天地人山水火木金土日月星云雨风雪花草鸟鱼马牛羊龙春夏秋冬";
const CLASSES: u32 = 40;

/// A GNT file in which each of `writers` writes every character once.
fn file(writers: Range<u64>) -> Vec<u8> {
    writers.flat_map(|writer| writer_file(writer, CHARACTERS.chars())).collect()
}

/// A dataset with a part for each of `files`, and the folder that holds them.
fn open(files: impl IntoIterator<Item = Vec<u8>>) -> (Dataset, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (index, bytes) in files.into_iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index:02}.gnt")), bytes).unwrap();
    }
    let options = OpenOptions { cache: folder.path().join("cache"), ..OpenOptions::default() };
    let dataset = Dataset::open(&[folder.path().into()], &options, &Progress::default());
    (dataset.unwrap(), folder)
}

fn one_file_each(writers: u64) -> (Dataset, tempfile::TempDir) {
    open((0..writers).map(|writer| file(writer..writer + 1)))
}

/// Gives each of `samples` the label of another.
fn mislabel(dataset: &Dataset, samples: Range<u32>, other: impl Fn(u32) -> u32) -> Dataset {
    relabel(dataset, samples, |sample| dataset.label(SampleId::new(other(sample))).clone())
}

fn relabel(dataset: &Dataset, samples: Range<u32>, label: impl Fn(u32) -> Label) -> Dataset {
    dataset.with_marks(samples.map(|sample| (SampleId::new(sample), Mark::Relabel(label(sample)))).collect())
}

fn ranked(dataset: &Dataset) -> Ranking {
    rank(dataset, &Progress::default()).unwrap()
}

/// Checks that only `part` is called out, and that it leaves no mark on the rest.
fn check_called_out(dataset: &Dataset, part: u32, words: &str) {
    let part = PartId::new(part);
    let ranking = ranked(dataset);
    let [found] = ranking.disagreeing_parts() else { panic!("{:?}", ranking.disagreeing_parts()) };
    assert_eq!(found.part, part);
    assert!(found.share > 0.5 && found.message.to_string().contains(words), "{found:?}");
    assert!(ranking.suspects().iter().all(|suspect| dataset.part_id(suspect.sample) != part));
    assert!(ranking.suspects().get(3).is_none_or(|suspect| suspect.score < 0.0));
}

#[test]
fn a_wrong_label_comes_first_with_the_right_suggestion() {
    let (sound, _folder) = one_file_each(6);
    let sample = SampleId::new(44);
    let (truth, given) = (sound.class(sample), sound.class(SampleId::new(3)));
    let ranking = ranked(&mislabel(&sound, 44..45, |_| 3));

    let first = ranking.suspects()[0];
    assert_eq!((first.sample, first.suggestion), (sample, truth));
    assert!(first.score > 0.0);
    assert_eq!((ranking.too_little(), ranking.unjudged(), ranking.disagreeing_parts()), (None, 0, &[][..]));
    assert_eq!(ranking.confused_with(given), [(truth, 1)]);
    assert_eq!(ranking.confused_with(truth), [(given, 1)]);
    assert_eq!(ranking.typical(given, 99).last(), Some(&sample));
    assert!(ranking.typical(given, 6).iter().all(|&other| ranking.oddness(other) < ranking.oddness(sample)));
    assert!(
        ranking.look_alikes(sample, 3).iter().all(|&other| other != sample && sound.class(other) == truth)
    );
}

#[test]
fn copies_are_not_neighbours_of_each_other() {
    let copies = writer_file(9, ['宝']).repeat(5);
    let (sound, _folder) = open([copies, file(0..6)]);
    let ranking = ranked(&relabel(&sound, 0..5, |_| Label::Character('守')));
    let top = &ranking.suspects()[..5];
    assert!(top.iter().all(|suspect| suspect.sample.get() < 5 && suspect.score > 0.0), "{top:?}");
}

#[test]
fn too_little_is_said_and_look_alikes_remain() {
    let (two_writers, _folder) = one_file_each(2);
    let (one_writer_thrice, _folder) = open([file(0..1), file(0..1), file(0..1)]);
    let all_labelled = |label: &Label| relabel(&two_writers, 0..2 * CLASSES, |_| label.clone());
    for (dataset, words) in [
        (&two_writers, "Too few"),
        (&one_writer_thrice, "Too few"),
        (&all_labelled(&Label::Absent), "no labels"),
        (&all_labelled(&Label::Character('安')), "only one class"),
    ] {
        let ranking = ranked(dataset);
        assert!(ranking.too_little().unwrap().to_string().contains(words), "{words}");
        assert_eq!(ranking.suspects(), []);
        assert_eq!(ranking.look_alikes(SampleId::new(20), 1), [SampleId::new(20 + CLASSES)]);
    }
}

#[test]
fn nothing_and_a_single_sample_are_no_error() {
    let (single, _folder) = open([writer_file(0, ['安'])]);
    for dataset in [Dataset::default(), single] {
        let ranking = ranked(&dataset);
        assert!(ranking.too_little().is_some() && ranking.look_alikes(SampleId::new(0), 5).is_empty());
    }
}

#[test]
fn a_class_too_small_is_counted_and_not_ranked() {
    let (dataset, _folder) = open([writer_file(9, ['永', '永']), file(0..4)]);
    let ranking = ranked(&dataset);
    assert_eq!((ranking.unjudged(), ranking.suspects().len()), (2, 4 * CLASSES as usize));
}

#[test]
fn a_shifted_file_is_one_problem() {
    let (sound, _folder) = one_file_each(6);
    let third = 2 * CLASSES..3 * CLASSES;
    check_called_out(&mislabel(&sound, third.clone(), |sample| sample - 1), 2, "next label");
    check_called_out(&mislabel(&sound, third, |sample| sample + 2), 2, "by 2 records");
}

#[test]
fn of_two_files_the_one_at_fault_is_named() {
    let (sound, _folder) = open([file(0..14), file(14..26)]);
    let (train, test) = (0..14 * CLASSES, 14 * CLASSES..26 * CLASSES);
    let at_random = |sample: u32| xxhash_rust::xxh3::xxh3_64(&sample.to_le_bytes()) as u32 % CLASSES;
    check_called_out(&mislabel(&sound, train, at_random), 0, "another file");
    check_called_out(&mislabel(&sound, test.clone(), at_random), 1, "another file");
    check_called_out(&mislabel(&sound, test, |sample| (sample + 17) % CLASSES), 1, "other shapes");
}

#[test]
fn a_file_alone_can_give_itself_away() {
    // Every fourth writer keeps to one order, so shifted labels are still far better than chance.
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let write = |writer| {
        let mut characters: Vec<char> = CHARACTERS.chars().collect();
        if writer % 4 != 0 {
            characters.shuffle(&mut random);
        }
        writer_file(writer, characters)
    };
    let (sound, _folder) = open([(0..16).flat_map(write).collect()]);
    check_called_out(&mislabel(&sound, 0..16 * CLASSES - 1, |sample| sample + 1), 0, "previous label");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let (dataset, _folder) = one_file_each(8);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| ranked(&dataset))
    };
    assert_eq!(on(1).suspects(), on(5).suspects());
}

#[test]
fn one_description_serves_any_labels() {
    let (sound, _folder) = one_file_each(5);
    let descriptions = describe(&sound, &Progress::default()).unwrap();
    assert_eq!(descriptions.samples().len(), sound.sample_count());
    assert_eq!(descriptions.code(SampleId::new(0)).map(<[i8]>::len), Some(160));
    for dataset in [mislabel(&sound, 44..45, |_| 3), sound] {
        let ranking = rank_described(&dataset, &descriptions, &Progress::default()).unwrap();
        assert_eq!(ranking.suspects(), ranked(&dataset).suspects());
    }
}

#[test]
fn columns_give_what_is_known_of_each_sample() {
    let (sound, _folder) = open([writer_file(9, ['永']), file(0..5)]);
    let (alone, wrong) = (SampleId::new(0), SampleId::new(44));
    let dataset = mislabel(&sound, 44..45, |_| 9);
    let ranking = Arc::new(ranked(&dataset));
    let dataset = dataset.with_columns(ranking.columns());
    for (name, value) in [
        (ColumnName::ODDNESS, Value::Number(ranking.oddness(wrong))),
        (ColumnName::SCORE, Value::Number(ranking.suspects()[0].score)),
        (ColumnName::SUGGESTION, Value::from(sound.label(wrong))),
    ] {
        let column = dataset.column(&name).unwrap();
        assert_eq!((column.value(wrong), column.value(alone)), (value, Value::Missing), "{name}");
    }
}

#[test]
fn a_ranking_does_not_keep_an_earlier_one_alive() {
    let (dataset, _folder) = one_file_each(1);
    let earlier = Arc::new(ranked(&dataset));
    let _later = ranked(&dataset.with_columns(earlier.columns()));
    assert_eq!(Arc::strong_count(&earlier), 1);
}

#[test]
fn cancelling_stops_it() {
    let (dataset, _folder) = one_file_each(1);
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(rank(&dataset, &progress).err(), Some(Error::Cancelled));
}
