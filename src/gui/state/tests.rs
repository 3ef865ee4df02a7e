//! What happens to marks while background work is held back, which a test of the window cannot arrange.

use std::path::PathBuf;
use std::sync::mpsc;

use egui::Context;
use tempfile::TempDir;

use super::indexing::{Indexing, OpenRequest};
use super::marking::Marking;
use super::session::Session;
use crate::dataset::{Change, Dataset, Journal, Mark, Marks, OpenOptions, Review};
use crate::demo;
use crate::gui::task::wait_until;
use crate::model::{Error, Label, SampleId};
use crate::system::Progress;

const NEW_LABEL: Mark = Mark::Relabel(Label::Character('宝'));

/// Two files of 安完宿, and a folder for reviews.
struct TwoWriters(TempDir);

impl TwoWriters {
    fn new() -> Self {
        let home = Self(TempDir::new().unwrap());
        for writer in [1, 2] {
            std::fs::write(home.file(writer), demo::writer_file(writer, "安完宿".chars())).unwrap();
        }
        home
    }

    fn file(&self, writer: u64) -> PathBuf {
        self.0.path().join(format!("{writer}.gnt"))
    }

    fn reviews(&self) -> PathBuf {
        self.0.path().join("reviews")
    }

    /// What indexing gives once it has scanned so many files.
    fn snapshot(&self, files: u64) -> Dataset {
        let paths: Vec<PathBuf> = (1..=files).map(|writer| self.file(writer)).collect();
        let options = OpenOptions { cache: self.0.path().join("cache"), ..OpenOptions::default() };
        Dataset::open(&paths, &options, &Progress::default()).unwrap()
    }

    fn save_earlier_mark(&self, position: u32, mark: Mark) {
        Journal::new(self.reviews()).append(&self.snapshot(2), &change(position, Some(mark))).unwrap();
    }

    fn saved_review(&self) -> Review {
        Review::load(&self.snapshot(2), &self.reviews(), &Progress::default()).unwrap()
    }
}

fn change(position: u32, mark: Option<Mark>) -> Change {
    Change { samples: SampleId::new(position).into(), mark }
}

fn marks<const COUNT: usize>(pairs: [(u32, Mark); COUNT]) -> Marks {
    pairs.into_iter().map(|(position, mark)| (SampleId::new(position), mark)).collect()
}

fn poll_until(ctx: &Context, session: &mut Session, is_reached: impl Fn(&Session) -> bool) {
    wait_until(|| {
        session.poll(ctx);
        is_reached(session)
    });
}

#[test]
fn marks_made_while_indexing_outlast_each_snapshot_and_join_the_saved_ones() {
    let (home, ctx) = (TwoWriters::new(), Context::default());
    home.save_earlier_mark(5, Mark::Keep);
    let (feed, snapshots) = mpsc::channel();
    let whole = home.snapshot(2);
    let indexing = Indexing::start_with(&ctx, move |_, publish| {
        snapshots.into_iter().for_each(publish);
        Ok(whole)
    });
    let mut session = Session::new(&ctx, OpenRequest::default(), indexing, home.reviews());

    feed.send(home.snapshot(1)).unwrap();
    poll_until(&ctx, &mut session, |session| session.dataset().sample_count() == 3);
    session.change_marks(vec![change(1, Some(NEW_LABEL))]);
    feed.send(home.snapshot(2)).unwrap();
    poll_until(&ctx, &mut session, |session| session.dataset().sample_count() == 6);
    assert_eq!(session.dataset().label(SampleId::new(1)), &Label::Character('宝'));
    session.change_marks(vec![change(4, Some(Mark::Reject))]);
    assert!(session.is_indexing() && !session.marking.can_undo());

    drop(feed);
    poll_until(&ctx, &mut session, |session| session.marking.is_loaded() && !session.marking.is_saving());
    let expected = marks([(1, NEW_LABEL), (4, Mark::Reject), (5, Mark::Keep)]);
    assert_eq!(*session.dataset().marks(), expected);
    assert_eq!(home.saved_review().marks, expected);
}

#[test]
fn marks_made_while_the_saved_ones_load_are_laid_over_them() {
    let (home, ctx) = (TwoWriters::new(), Context::default());
    for position in [0, 1, 2] {
        home.save_earlier_mark(position, Mark::Reject);
    }
    let mut dataset = home.snapshot(2);
    let mut marking = Marking::new(&ctx, home.reviews());
    let (release, held_back) = mpsc::channel();
    let read_before_marking = home.saved_review();
    marking.start_loading_with(move |_| Ok(held_back.recv().unwrap()));

    marking.change(&mut dataset, vec![change(1, Some(NEW_LABEL))]);
    marking.change(&mut dataset, vec![change(2, Some(Mark::Keep))]);
    marking.change(&mut dataset, vec![change(2, None)]);
    assert!(marking.poll_loading(&mut dataset).is_none());
    assert_eq!(*dataset.marks(), marks([(1, NEW_LABEL)]));

    release.send(read_before_marking).unwrap();
    wait_until(|| marking.poll_loading(&mut dataset).is_some());
    let expected = marks([(0, Mark::Reject), (1, NEW_LABEL)]);
    assert_eq!(*dataset.marks(), expected);
    assert!(!marking.can_undo(), "undoing the new label would also clear the saved rejection under it");
    marking.finish(&dataset);
    assert_eq!(home.saved_review().marks, expected);
}

#[test]
fn indexing_that_panics_ends_as_a_failure() {
    let (home, ctx) = (TwoWriters::new(), Context::default());
    let indexing = Indexing::start_with(&ctx, |_, _| panic!("a bug"));
    let mut session = Session::new(&ctx, OpenRequest::default(), indexing, home.reviews());
    poll_until(&ctx, &mut session, |session| !session.is_indexing());
    assert_eq!(session.indexing.failure(), Some(&Error::Panicked("a bug".to_owned())));
}

#[test]
fn cancelling_the_loading_of_marks_leaves_a_gap_that_stops_exports() {
    let (home, ctx) = (TwoWriters::new(), Context::default());
    let mut dataset = home.snapshot(2);
    let mut marking = Marking::new(&ctx, home.reviews());
    marking.start_loading_with(|_| Err(Error::Cancelled));
    wait_until(|| marking.poll_loading(&mut dataset).is_some());
    assert!(marking.has_stopped_loading());
    assert_eq!(marking.gaps().count(), 1);
}
