//! How far a grid is scrolled, and how keys and resizing move it.

use egui::{Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::layout::Layout;
use super::scroll_bar::{self, RowCounts, ScrollBar};
use crate::gui::command::Command;

/// Room for the ring around a selected tile.
const INSET: f32 = 3.0;

/// What a grid keeps from frame to frame. It knows its cells only by their indexes.
#[derive(Clone, Copy, Default)]
pub struct Grid {
    /// Rows above the top edge.
    scroll: f64,
    columns: usize,
    row_height: f32,
    height: f32,
    /// It waits for the next frame, which may have other columns and rows.
    request: Option<ScrollRequest>,
    scroll_bar: ScrollBar,
}

#[derive(Clone, Copy)]
enum ScrollRequest {
    Reveal { index: usize },
    Place { index: usize, below_top: f32 },
}

/// The least size of a cell, which stretches to fill the row, and the space between cells.
#[derive(Clone, Copy)]
pub struct Cells {
    pub size: Vec2,
    pub gap: f32,
}

impl Grid {
    /// Scrolls as little as shows `index`.
    pub fn reveal(&mut self, index: usize) {
        // An earlier request is carried out first, so that Back and a key press in one frame both count.
        self.apply_request();
        self.request = Some(ScrollRequest::Reveal { index });
    }

    /// Scrolls so that `index` is this many points below the top.
    pub fn place(&mut self, index: usize, below_top: f32) {
        self.request = Some(ScrollRequest::Place { index, below_top });
    }

    pub fn centre(&mut self, index: usize) {
        self.place(index, (self.height - self.row_height).max(0.0) / 2.0);
    }

    /// The first visible index, and how far below the top it is: 0 or less.
    pub fn position(&self) -> (usize, f32) {
        (self.scroll as usize * self.columns, -(self.scroll.fract() as f32) * self.row_height)
    }

    /// How far below the top an index is, if any of it is in view.
    pub fn offset_of(&self, index: usize) -> Option<f32> {
        let row = index.checked_div(self.columns)?;
        let offset = (row as f64 - self.scroll) * f64::from(self.row_height);
        let is_in_view = -f64::from(self.row_height) < offset && offset < f64::from(self.height);
        is_in_view.then_some(offset as f32)
    }

    /// Where a movement key leads from `index`, among `count` cells. That is then scrolled into view.
    pub fn step(&mut self, index: Option<usize>, command: Command, count: usize) -> Option<usize> {
        let last = count.checked_sub(1)?;
        let columns = self.columns.max(1);
        let page_rows = ((self.height / self.row_height.max(1.0)) as usize).max(1);
        let (first_visible, _) = self.position();
        let target = match (command, index) {
            (Command::First, _) => 0,
            (Command::Last, _) => last,
            (Command::Left, Some(index)) => index.saturating_sub(1),
            (Command::Right, Some(index)) => index + 1,
            (Command::Up, Some(index)) => index.checked_sub(columns).unwrap_or(index),
            (Command::Down, Some(index)) => index + columns,
            (Command::PageUp, _) => {
                self.scroll = (self.scroll - page_rows as f64).max(0.0);
                let from = index.unwrap_or(first_visible);
                from.checked_sub(page_rows * columns).unwrap_or(from % columns)
            }
            (Command::PageDown, _) => {
                self.scroll += page_rows as f64;
                index.unwrap_or(first_visible) + page_rows * columns
            }
            // With nowhere to start from, an arrow goes to the first cell that is wholly in view.
            _ => self.scroll.ceil() as usize * columns,
        };
        let target = target.min(last);
        self.reveal(target);
        Some(target)
    }

    /// Fills the rest of `ui`. When the cells change size, `anchor` stays where it is on screen.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        count: usize,
        cells: Cells,
        anchor: Option<usize>,
    ) -> Layout {
        let (whole, _) = ui.allocate_exact_size(ui.available_size().max(Vec2::ZERO), Sense::hover());
        let area = whole.expand2(vec2(INSET, 0.0));
        let response = ui.interact(area, ui.scope_id().with(("grid", name)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::List, true, name));

        // The last column has no gap after it.
        let width = whole.width() + cells.gap;
        let columns = ((width / (cells.size.x + cells.gap)) as usize).max(1);
        let step = vec2(width / columns as f32, cells.size.y + cells.gap);
        self.resize(columns, step.y, whole.height() - INSET, anchor);
        self.apply_request();

        let track =
            Rect::from_min_size(whole.right_top() + vec2(1.0, 0.0), vec2(scroll_bar::WIDTH, whole.height()));
        if ui.rect_contains_pointer(area.union(track)) {
            self.scroll -= f64::from(ui.input(|input| input.smooth_scroll_delta().y) / step.y);
        }
        let rows =
            RowCounts { total: count.div_ceil(columns) as f64, in_view: f64::from(self.height / step.y) };
        self.scroll_bar.ui(ui, response.id.with("bar"), track, rows, &mut self.scroll);

        let (first, below_top) = self.position();
        let visible_rows = ((self.height - below_top) / step.y).ceil() as usize;
        Layout {
            response,
            visible: first.min(count)..(first + visible_rows * columns).min(count),
            cell: step - Vec2::splat(cells.gap),
            origin: whole.min + vec2(0.0, INSET + below_top),
            step,
            columns,
        }
    }

    /// Keeps `anchor` in its place if it is in view, and otherwise the first visible cell.
    fn resize(&mut self, columns: usize, row_height: f32, height: f32, anchor: Option<usize>) {
        let has_changed = columns != self.columns || row_height != self.row_height || height != self.height;
        if has_changed && self.request.is_none() {
            if let Some(index) = anchor
                && let Some(below_top) = self.offset_of(index)
            {
                self.place(index, below_top.min(height - row_height).max(0.0));
            } else {
                let (first, below_top) = self.position();
                self.place(first, below_top);
            }
        }
        self.columns = columns;
        self.row_height = row_height;
        self.height = height;
    }

    fn apply_request(&mut self) {
        let row_of = |index: usize| (index / self.columns.max(1)) as f64;
        let rows_in = |points: f32| f64::from(points / self.row_height.max(1.0));
        match self.request.take() {
            Some(ScrollRequest::Place { index, below_top }) => {
                self.scroll = row_of(index) - rows_in(below_top)
            }
            Some(ScrollRequest::Reveal { index }) => {
                let with_row_at_top = row_of(index);
                let with_row_at_bottom = row_of(index) + 1.0 - rows_in(self.height);
                self.scroll = self.scroll.max(with_row_at_bottom).min(with_row_at_top);
            }
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_of_millions_scrolls_by_single_points() {
        let mut grid = Grid::default();
        grid.resize(1, 280.0, 800.0, None);
        for offset in [0.0, -1.0, -2.0] {
            grid.place(3_899_999, offset);
            grid.apply_request();
            assert_eq!((grid.position().0, grid.position().1.round()), (3_899_999, offset));
        }
    }
}
