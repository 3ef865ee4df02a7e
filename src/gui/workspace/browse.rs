//! Where the user is: the filter, the rows that it gives, the selection, and the way back.

use std::sync::Arc;

use egui::Context;
use roaring::RoaringBitmap;

use super::Session;
use super::rows::Rows;
use crate::dataset::{Filter, Sort, Term};
use crate::gui::action::Pick;
use crate::gui::task::Derived;
use crate::gui::widgets::grid::Grid;
use crate::sample::SampleId;

/// What the rows depend on. Marks are missing on purpose: marking must not move the view.
#[derive(PartialEq)]
struct Key {
    visit: u64,
    entries: u32,
    is_complete: bool,
    sort: Sort,
    has_check: bool,
    has_ranking: bool,
}

struct Visit {
    filter: Filter,
    position: (usize, f32),
    cursor: Option<SampleId>,
}

/// Where to scroll when the next rows come.
#[derive(Clone, Copy)]
enum Landing {
    /// To the current sample if it is among them, and else to the top.
    Cursor,
    Centred,
    At((usize, f32)),
}

#[derive(Default)]
pub struct Browse {
    pub filter: Filter,
    /// The current sample, which the keys move and the inspector shows.
    pub cursor: Option<SampleId>,
    pub cursor_row: Option<usize>,
    pub selection: RoaringBitmap,
    /// Where a range selection starts.
    range_start: Option<usize>,
    rows: Derived<Key, Arc<Rows>>,
    shown: Arc<Rows>,
    visit: u64,
    landing: Option<Landing>,
    back: Vec<Visit>,
    forward: Vec<Visit>,
}

impl Browse {
    pub fn rows(&self) -> &Rows {
        &self.shown
    }

    /// Whether the rows are those of the filter, and not still being worked out.
    pub fn is_settled(&self) -> bool {
        self.rows.is_current()
    }

    pub fn poll(&mut self, ctx: &Context, session: &Session, sort: Sort, grid: &mut Grid) {
        let sorted_by = self.rows.key().map(|key| (key.sort, key.has_ranking));
        let key = Key {
            visit: self.visit,
            entries: session.stored.len(),
            is_complete: session.stored.is_complete(),
            sort,
            has_check: session.check.done().is_some()
                && self.filter.terms.iter().any(|term| matches!(term, Term::Finding(_) | Term::Doubtful)),
            has_ranking: sort == Sort::Oddness && session.ranking.done().is_some(),
        };
        let work = || {
            let (dataset, filter, listed, ranking) = (
                session.dataset.clone(),
                self.filter.clone(),
                session.lister(),
                session.ranking.done().cloned(),
            );
            move || {
                if filter.terms.is_empty() && sort == Sort::File {
                    return Arc::new(Rows::all(&dataset));
                }
                let oddness = |id| ranking.as_ref().map_or(0.0, |ranking| ranking.oddness(id));
                Arc::new(Rows::sorted(&dataset, filter.select(&dataset, &listed), |ids| {
                    sort.apply(&dataset, ids, oddness)
                }))
            }
        };
        if self.rows.update(ctx, key, work)
            && let Some((key, rows)) =
                self.rows.key().filter(|key| key.visit == self.visit).zip(self.rows.value())
        {
            let is_resorted = sorted_by.is_some_and(|old| old != (key.sort, key.has_ranking));
            self.shown = rows.clone();
            let landing = self.landing.take().or(is_resorted.then_some(Landing::Cursor));
            self.land(landing, grid);
        }
    }

    fn land(&mut self, landing: Option<Landing>, grid: &mut Grid) {
        let (rows, old_row) = (self.shown.clone(), self.cursor_row);
        let offset = old_row.and_then(|row| grid.offset_of(row));
        self.cursor_row = self
            .cursor
            .and_then(|id| old_row.filter(|&row| rows.get(row) == Some(id)).or_else(|| rows.position(id)));
        match (landing, self.cursor_row, offset) {
            (Some(Landing::At((index, offset))), ..) => grid.place(index, offset),
            (Some(Landing::Centred), Some(row), _) | (Some(Landing::Cursor), Some(row), None) => {
                grid.centre(row)
            }
            (_, Some(row), Some(offset)) if landing.is_some() || old_row != Some(row) => {
                grid.place(row, offset)
            }
            (Some(_), None, _) => grid.place(0, 0.0),
            _ => {}
        }
        // What is hidden must not be marked by the next key.
        self.selection &= &rows.set;
        if old_row != self.cursor_row {
            self.range_start = self.cursor_row;
        }
        if self.cursor_row.is_none() {
            self.cursor = None;
            self.pick(0, Pick::Only);
        }
    }

    pub fn pick(&mut self, row: usize, pick: Pick) {
        let Some(id) = self.shown.get(row) else { return };
        match (pick, self.range_start) {
            (Pick::Range, Some(start)) => {
                self.selection = self.shown.slice_as_set(start.min(row)..start.max(row) + 1);
            }
            (Pick::Point, _) => {}
            (Pick::Toggle, _) => {
                (self.selection, self.range_start) = (&self.selection ^ RoaringBitmap::from([id]), Some(row))
            }
            _ => (self.selection, self.range_start) = ([id].into(), Some(row)),
        }
        (self.cursor, self.cursor_row) = (Some(id), Some(row));
    }

    pub fn select_all(&mut self) {
        self.selection = self.shown.set.clone();
    }

    /// Moves to a sample if it is among the rows, and says whether it was.
    pub fn go_to(&mut self, id: SampleId, grid: &mut Grid) -> bool {
        let row = self.shown.position(id);
        row.inspect(|&row| {
            self.pick(row, Pick::Only);
            if grid.offset_of(row).is_some() { grid.reveal(row) } else { grid.centre(row) }
        })
        .is_some()
    }

    /// With `remember`, Back returns to the filter that this replaces.
    pub fn set_filter(&mut self, filter: Filter, remember: bool, grid: &Grid) {
        if filter != self.filter {
            if remember {
                self.back.push(self.here(grid));
            }
            self.forward.clear();
            self.filter = filter;
            self.refresh(Landing::Cursor);
        }
    }

    /// Goes to a sample, under another filter.
    pub fn reveal(&mut self, id: SampleId, filter: Filter, grid: &Grid) {
        self.back.push(self.here(grid));
        self.forward.clear();
        (self.filter, self.cursor, self.selection) = (filter, Some(id), [id].into());
        self.refresh(Landing::Centred);
    }

    pub fn travel(&mut self, back: bool, grid: &Grid) {
        let Some(visit) = if back { &mut self.back } else { &mut self.forward }.pop() else { return };
        let here = self.here(grid);
        if back { &mut self.forward } else { &mut self.back }.push(here);
        (self.filter, self.cursor, self.selection) =
            (visit.filter, visit.cursor, visit.cursor.into_iter().collect());
        self.refresh(Landing::At(visit.position));
    }

    pub fn can_travel(&self, back: bool) -> bool {
        !if back { &self.back } else { &self.forward }.is_empty()
    }

    /// Applies the filter again, for when marks have come from elsewhere.
    pub fn filter_again(&mut self) {
        self.visit += 1;
    }

    fn refresh(&mut self, landing: Landing) {
        self.visit += 1;
        self.landing = Some(landing);
    }

    fn here(&self, grid: &Grid) -> Visit {
        Visit { filter: self.filter.clone(), position: grid.position(), cursor: self.cursor }
    }
}
