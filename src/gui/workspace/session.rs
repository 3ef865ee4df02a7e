//! The open data, and the jobs that find out more about it.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;
use parking_lot::Mutex;
use roaring::RoaringBitmap;

use super::marking::Marking;
use crate::check::{self, Report};
use crate::dataset::{Census, Dataset, MarkKind, Marks, OpenOptions, Term};
use crate::error::Error;
use crate::gui::language::t;
use crate::gui::task::{Derived, Job};
use crate::message::Message;
use crate::platform::Folders;
use crate::progress::Progress;
use crate::sample::SampleId;
use crate::similar::{self, Ranking};

/// What to open.
#[derive(Clone, Default)]
pub struct Request {
    /// With none, the demo.
    pub paths: Vec<PathBuf>,
    pub class_names: Option<PathBuf>,
    pub rescan: bool,
}

pub struct Session {
    pub request: Request,
    /// With the labels that the files hold.
    pub stored: Arc<Dataset>,
    /// With the review's new labels in their place.
    pub dataset: Arc<Dataset>,
    /// Changes whenever `dataset` does.
    pub revision: u64,
    pub indexing: Job<Dataset>,
    pub check: Job<Report>,
    pub ranking: Job<Ranking>,
    pub marking: Marking,
    /// Shown above the view until they are dismissed.
    pub notices: Vec<Message>,
    snapshot: Arc<Mutex<Option<Dataset>>>,
    census: Derived<u64, Arc<Census>>,
    has_lines: bool,
}

impl Session {
    pub fn open(ctx: &Context, request: Request, folders: &Folders) -> Self {
        let snapshot = Arc::new(Mutex::new(None));
        let options = OpenOptions {
            cache: folders.cache.clone(),
            rescan: request.rescan,
            class_names: request.class_names.clone(),
        };
        let (paths, latest, window) = (request.paths.clone(), snapshot.clone(), ctx.clone());
        let indexing = Job::start(ctx, move |progress| {
            let paths = if paths.is_empty() { vec![crate::demo::prepare(&options.cache)?] } else { paths };
            Dataset::open_watched(&paths, &options, progress, |dataset| {
                let copy = dataset.clone();
                *latest.lock() = Some(copy);
                window.request_repaint();
            })
        });
        Self {
            request,
            stored: Arc::default(),
            dataset: Arc::default(),
            revision: 0,
            indexing,
            check: Job::Idle,
            ranking: Job::Idle,
            marking: Marking::new(folders.data.join("reviews")),
            notices: Vec::new(),
            snapshot,
            census: Derived::default(),
            has_lines: false,
        }
    }

    /// Takes in whatever has finished. Returns whether the saved marks have just come.
    pub fn poll(&mut self, ctx: &Context) -> bool {
        let has_ended = self.indexing.poll();
        let snapshot = self.snapshot.lock().take().map(Arc::new);
        if let Some(stored) = self.indexing.done().filter(|_| has_ended).cloned().or(snapshot) {
            self.has_lines = stored.classes().has_lines();
            self.stored = stored;
            self.apply_new_labels();
        }
        if has_ended {
            self.notices.extend(self.stored.notes().iter().cloned());
            self.marking.load(ctx, &self.stored);
        }
        self.check.poll();
        self.ranking.poll();
        let has_loaded = self.marking.poll(ctx, &self.stored, &mut self.notices);
        if has_loaded && self.marks().count(MarkKind::Relabelled) > 0 {
            self.apply_new_labels();
        }
        let dataset = &self.dataset;
        self.census.update(ctx, self.revision, || {
            let dataset = dataset.clone();
            move || Arc::new(Census::of(&dataset, 0..dataset.len()))
        });
        has_loaded
    }

    pub fn apply_new_labels(&mut self) {
        self.dataset = match self.marks().count(MarkKind::Relabelled) {
            0 => self.stored.clone(),
            _ => Arc::new(self.marks().relabel(&self.stored)),
        };
        self.revision += 1;
    }

    pub fn start_check(&mut self, ctx: &Context) {
        if self.can_start(&self.check) {
            let dataset = self.stored.clone();
            self.check = Job::start(ctx, move |progress| check::run(&dataset, progress));
        }
    }

    pub fn start_ranking(&mut self, ctx: &Context) {
        if self.can_start(&self.ranking) {
            let dataset = self.stored.clone();
            self.ranking = Job::start(ctx, move |progress| similar::rank(&dataset, progress));
        }
    }

    fn can_start<T>(&self, job: &Job<T>) -> bool {
        !self.is_indexing() && matches!(job, Job::Idle | Job::Stopped(_))
    }

    pub fn marks(&self) -> &Marks {
        &self.marking.marks
    }

    pub fn census(&self) -> Option<&Arc<Census>> {
        self.census.value()
    }

    pub fn has_lines(&self) -> bool {
        self.has_lines
    }

    /// Whether every pixel of every file has been checked.
    pub fn is_checked(&self) -> bool {
        self.check.done().is_some() && self.stored.is_complete()
    }

    pub fn is_indexing(&self) -> bool {
        self.indexing.progress().is_some()
    }

    /// Why indexing stopped before the end, if it did.
    pub fn interruption(&self) -> Option<&Error> {
        if let Job::Stopped(error) = &self.indexing { Some(error) } else { None }
    }

    /// The check's report, or one with only what indexing found.
    pub fn report(&self) -> Arc<Report> {
        self.check.done().cloned().unwrap_or_default()
    }

    /// Whether indexing or the check has found that damage may have touched a sample.
    pub fn is_doubtful(&self, id: SampleId) -> bool {
        let has_bad_pixels = |report: &Arc<Report>| {
            report.damage().binary_search_by_key(&Some(id), |finding| finding.sample).is_ok()
        };
        self.stored.is_doubtful(id) || self.check.done().is_some_and(has_bad_pixels)
    }

    pub fn error_count(&self) -> usize {
        self.stored.finding_count() + self.report().damage().len()
    }

    pub fn running(&self) -> impl Iterator<Item = &Progress> {
        [self.indexing.progress(), self.marking.loading(), self.check.progress(), self.ranking.progress()]
            .into_iter()
            .flatten()
    }

    /// Gives the samples that a finding or mark term stands for, on any thread.
    pub fn lister(&self) -> impl Fn(&Term) -> RoaringBitmap + Send + use<> {
        let (dataset, report, marks) = (self.stored.clone(), self.report(), self.marks().clone());
        move |term| match term {
            Term::Finding(kind) => report.samples_with(&dataset, *kind),
            Term::Mark(kind) => marks.of_kind(*kind),
            _ => {
                report.damage().iter().filter_map(|finding| finding.sample).collect::<RoaringBitmap>()
                    | dataset.doubtful()
            }
        }
    }

    pub fn title(&self) -> String {
        let name = |path: &PathBuf| path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        match (self.request.paths.len(), self.stored.sources().first().map(name)) {
            (0, _) => t!("Synthetic demo"),
            (_, None) => t!("Opening"),
            (1, Some(name)) => t!("{0}", name),
            (count, Some(name)) => t!("{0} and {1} more", name, count - 1),
        }
    }
}
