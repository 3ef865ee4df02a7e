//! Where the user is: the filter, the rows that it gives, the selection, and the way back.

use std::cell::RefCell;
use std::sync::Arc;

use egui::Context;

use super::rows::Rows;
use crate::dataset::{Dataset, Filter, Revision, Sort};
use crate::gui::action::Pick;
use crate::gui::task::Derived;
use crate::gui::widgets::grid::Grid;
use crate::model::{ColumnName, SampleId, SampleSet};

/// What the rows depend on. Labels and marks are missing on purpose: marking must not move the view.
#[derive(PartialEq)]
struct RowsKey {
    index: Revision,
    filter_run: u64,
    sort: Option<Sort>,
}

/// A row, and how far it is below the top of the grid.
#[derive(Clone, Copy)]
struct ScrollPosition {
    row: usize,
    below_top: f32,
}

/// A place that Back or Forward returns to.
struct HistoryItem {
    filter: Filter,
    scroll: ScrollPosition,
    cursor: Option<SampleId>,
}

/// Where to scroll when the next rows come.
#[derive(Clone, Copy)]
enum ScrollTarget {
    /// Leaves the current sample where it is on screen. If it is not among the rows, goes to the top.
    KeepCursor,
    CentreCursor,
    Position(ScrollPosition),
}

#[derive(Default)]
pub struct Browse {
    filter: Filter,
    /// Counts the times that the filter has been applied. Each sees the marks as they were then.
    filter_run: u64,
    next_rows: Derived<RowsKey, Arc<Rows>>,
    rows: Arc<Rows>,
    cursor: Option<SampleId>,
    cursor_row: Option<usize>,
    selection: SampleSet,
    /// The row where a range selection starts.
    range_start: Option<usize>,
    /// How the rows are scrolled. It is here because Back returns to it, and in a cell because
    /// drawing scrolls it.
    pub grid: RefCell<Grid>,
    scroll_target: Option<ScrollTarget>,
    back: Vec<HistoryItem>,
    forward: Vec<HistoryItem>,
}

impl Browse {
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    /// The current sample among the rows.
    pub fn cursor(&self) -> Option<SampleId> {
        self.cursor
    }

    pub fn cursor_row(&self) -> Option<usize> {
        self.cursor_row
    }

    pub fn selection(&self) -> &SampleSet {
        &self.selection
    }

    /// Whether the rows are those of the filter, and not still being worked out.
    pub fn is_settled(&self) -> bool {
        self.next_rows.is_current()
    }

    pub fn poll(&mut self, ctx: &Context, dataset: &Dataset, sort: Option<&Sort>) {
        let old_sort = self.next_rows.key().map(|key| key.sort.clone());
        let key =
            RowsKey { index: dataset.revisions().index, filter_run: self.filter_run, sort: sort.cloned() };
        let has_come = self.next_rows.update(ctx, key, || {
            let (dataset, filter, sort) = (dataset.clone(), self.filter.clone(), sort.cloned());
            move || Arc::new(Rows::new(&dataset, &filter, sort.as_ref()))
        });
        // The old rows must not pass for those of the new filter.
        if self.next_rows.failure().is_some() && !self.rows.is_empty() {
            self.show_rows(Arc::default());
        }
        let (Some(key), Some(rows)) = (self.next_rows.key(), self.next_rows.value()) else { return };
        if !has_come || key.filter_run != self.filter_run {
            return;
        }
        if old_sort.is_some_and(|old_sort| old_sort != key.sort) {
            self.scroll_target.get_or_insert(ScrollTarget::KeepCursor);
        }
        self.show_rows(rows.clone());
    }

    fn show_rows(&mut self, rows: Arc<Rows>) {
        let old_row = self.cursor_row;
        // Finding a sample among sorted rows takes a scan, and mostly it has not moved.
        let is_in_place = self.cursor.is_some() && old_row.and_then(|row| rows.get(row)) == self.cursor;
        if !is_in_place {
            self.cursor_row = self.cursor.and_then(|id| rows.position(id));
        }
        // What is hidden must not be marked by the next key.
        self.selection &= &rows.entries;
        self.rows = rows;
        self.scroll_to_target(old_row);
        if self.cursor_row != old_row {
            self.range_start = self.cursor_row;
        }
        if self.cursor_row.is_none() {
            self.cursor = None;
            self.pick(0, Pick::Only);
        }
    }

    /// `old_row` is where the cursor was among the rows that have been replaced.
    fn scroll_to_target(&mut self, old_row: Option<usize>) {
        let grid = self.grid.get_mut();
        let old_offset = old_row.and_then(|row| grid.offset_of(row));
        match (self.scroll_target.take(), self.cursor_row) {
            (Some(ScrollTarget::Position(position)), _) => grid.place(position.row, position.below_top),
            (Some(_), None) => grid.place(0, 0.0),
            (Some(ScrollTarget::CentreCursor), Some(row)) => grid.centre(row),
            (Some(ScrollTarget::KeepCursor), Some(row)) => match old_offset {
                Some(offset) => grid.place(row, offset),
                None => grid.centre(row),
            },
            // More samples have been indexed. A cursor that is in view stays where it is on screen.
            (None, Some(row)) => {
                if let Some(offset) = old_offset
                    && old_row != Some(row)
                {
                    grid.place(row, offset);
                }
            }
            (None, None) => {}
        }
    }

    pub fn pick(&mut self, row: usize, pick: Pick) {
        let Some(id) = self.rows.get(row) else { return };
        match (pick, self.range_start) {
            (Pick::MoveOnly, _) => {}
            (Pick::Range, Some(start)) => {
                self.selection = self.rows.slice_as_set(start.min(row)..start.max(row) + 1);
            }
            (Pick::Toggle, _) => {
                if self.selection.contains(id) {
                    self.selection.remove(id);
                } else {
                    self.selection.insert(id);
                }
                self.range_start = Some(row);
            }
            (Pick::Only | Pick::Range, _) => {
                self.selection = id.into();
                self.range_start = Some(row);
            }
        }
        self.cursor = Some(id);
        self.cursor_row = Some(row);
    }

    pub fn select_all(&mut self) {
        self.selection = self.rows.entries.clone();
    }

    pub fn select_none(&mut self) {
        self.selection = SampleSet::new();
    }

    /// Moves to a sample if it is among the rows, and says whether it was.
    pub fn go_to(&mut self, id: SampleId) -> bool {
        let Some(row) = self.rows.position(id) else { return false };
        self.pick(row, Pick::Only);
        let grid = self.grid.get_mut();
        if grid.offset_of(row).is_some() {
            grid.reveal(row);
        } else {
            grid.centre(row);
        }
        true
    }

    /// Back then returns to the filter that this replaces.
    pub fn set_filter(&mut self, filter: Filter) {
        if filter != self.filter {
            self.back.push(self.here());
            self.amend_filter(filter);
        }
    }

    /// Back then skips the filter that this replaces.
    pub fn amend_filter(&mut self, filter: Filter) {
        if filter != self.filter {
            self.forward.clear();
            self.filter = filter;
            self.filter_again_and_scroll(ScrollTarget::KeepCursor);
        }
    }

    /// Goes to a sample, under another filter.
    pub fn reveal(&mut self, id: SampleId, filter: Filter) {
        self.back.push(self.here());
        self.forward.clear();
        self.jump(filter, Some(id), ScrollTarget::CentreCursor);
    }

    pub fn go_back(&mut self) {
        if let Some(item) = self.back.pop() {
            self.forward.push(self.here());
            self.jump(item.filter, item.cursor, ScrollTarget::Position(item.scroll));
        }
    }

    pub fn go_forward(&mut self) {
        if let Some(item) = self.forward.pop() {
            self.back.push(self.here());
            self.jump(item.filter, item.cursor, ScrollTarget::Position(item.scroll));
        }
    }

    pub fn can_go_back(&self) -> bool {
        !self.back.is_empty()
    }

    pub fn can_go_forward(&self) -> bool {
        !self.forward.is_empty()
    }

    /// Applies the filter to the marks as they are now.
    pub fn filter_again(&mut self) {
        self.filter_run += 1;
    }

    /// Works the rows out again if they go by a column that has just come.
    pub fn take_in_column(&mut self, column: &ColumnName, sort: Option<&Sort>) {
        if sort.is_some_and(|sort| sort.column == *column) {
            self.scroll_target.get_or_insert(ScrollTarget::KeepCursor);
            self.filter_again();
        } else if self.filter.uses(column) {
            self.filter_again();
        }
    }

    fn jump(&mut self, filter: Filter, cursor: Option<SampleId>, target: ScrollTarget) {
        self.filter = filter;
        self.cursor = cursor;
        self.selection = cursor.into_iter().collect();
        self.filter_again_and_scroll(target);
    }

    fn filter_again_and_scroll(&mut self, target: ScrollTarget) {
        self.filter_again();
        self.scroll_target = Some(target);
    }

    fn here(&self) -> HistoryItem {
        let (row, below_top) = self.grid.borrow().position();
        HistoryItem {
            filter: self.filter.clone(),
            scroll: ScrollPosition { row, below_top },
            cursor: self.cursor,
        }
    }
}
