//! A scrolling grid that lays out only what is visible.
//!
//! egui's own scroll area keeps its offset in `f32`, which moves in steps of many points at
//! millions of rows.

use std::ops::Range;

use egui::{Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};

use crate::gui::command::Command;
use crate::gui::theme::palette;

const BAR_WIDTH: f32 = 12.0;
const SHORTEST_THUMB: f32 = 36.0;
/// Room for the ring around a selected tile.
const INSET: f32 = 3.0;

#[derive(Clone, Copy, Default)]
pub struct Grid {
    /// Rows above the top edge.
    scroll: f64,
    columns: usize,
    row_height: f32,
    height: f32,
    request: Option<Request>,
    /// Where on the thumb it was grabbed.
    grip: f32,
}

#[derive(Clone, Copy)]
enum Request {
    /// Scroll as little as shows this index.
    Reveal(usize),
    /// Put this index so many points below the top.
    Place(usize, f32),
}

/// The least size of a cell, which stretches to fill the row, and the space between cells.
#[derive(Clone, Copy)]
pub struct Cells {
    pub size: Vec2,
    pub gap: f32,
}

/// One frame's layout.
pub struct Layout {
    pub response: Response,
    pub visible: Range<usize>,
    pub cell: Vec2,
    /// The corner of the first visible cell.
    origin: Pos2,
    step: Vec2,
    columns: usize,
}

impl Layout {
    pub fn rect(&self, index: usize) -> Rect {
        let place = index - self.visible.start;
        Rect::from_min_size(
            self.origin + vec2((place % self.columns) as f32, (place / self.columns) as f32) * self.step,
            self.cell,
        )
    }

    pub fn cells(&self) -> impl Iterator<Item = (usize, Rect)> + '_ {
        self.visible.clone().map(|index| (index, self.rect(index)))
    }

    /// The cell under the pointer.
    pub fn hovered(&self) -> Option<usize> {
        let place =
            (self.response.hover_pos().or(self.response.interact_pointer_pos())? - self.origin) / self.step;
        let index =
            self.visible.start + place.y as usize * self.columns + (place.x as usize).min(self.columns - 1);
        self.visible.contains(&index).then_some(index)
    }

    pub fn clicked(&self) -> Option<usize> {
        self.hovered().filter(|_| self.response.clicked())
    }

    /// Names a cell for screen readers. Without one listening, that would only cost time.
    pub fn describe(&self, ui: &Ui, index: usize, selected: bool, name: impl Fn() -> String) {
        if self.visible.len() <= 1000 && ui.ctx().has_accesskit_node(self.response.id) {
            let cell = ui.interact(
                self.rect(index).intersect(self.response.rect),
                self.response.id.with(index),
                Sense::hover(),
            );
            cell.widget_info(|| WidgetInfo::selected(Role::ListItem, true, selected, name()));
        }
    }
}

impl Grid {
    pub fn reveal(&mut self, index: usize) {
        // A place that is still to be taken comes first, so that Back and a key press both count.
        self.settle();
        self.request = Some(Request::Reveal(index));
    }

    pub fn place(&mut self, index: usize, below_top: f32) {
        self.request = Some(Request::Place(index, below_top));
    }

    pub fn centre(&mut self, index: usize) {
        self.place(index, (self.height - self.row_height).max(0.0) / 2.0);
    }

    /// The first visible index, and its distance from the top.
    pub fn position(&self) -> (usize, f32) {
        (self.scroll as usize * self.columns, -(self.scroll.fract() as f32) * self.row_height)
    }

    /// How far below the top an index is, if any of it is in view.
    pub fn offset_of(&self, index: usize) -> Option<f32> {
        let offset = (index.checked_div(self.columns)? as f64 - self.scroll) * f64::from(self.row_height);
        (offset > -f64::from(self.row_height) && offset < self.height.into()).then_some(offset as f32)
    }

    /// Where a movement key leads from `index`, which is then scrolled into view.
    pub fn step(&mut self, index: Option<usize>, command: Command, count: usize) -> Option<usize> {
        let (last, columns) = (count.checked_sub(1)?, self.columns.max(1));
        let page_rows = ((self.height / self.row_height.max(1.0)) as usize).max(1);
        let target = match (command, index) {
            (Command::First, _) => 0,
            (Command::Last, _) => last,
            (Command::Left, Some(index)) => index.saturating_sub(1),
            (Command::Right, Some(index)) => index + 1,
            (Command::Up, Some(index)) => index.checked_sub(columns).unwrap_or(index),
            (Command::Down, Some(index)) => index + columns,
            (Command::PageUp, _) => {
                let from = index.unwrap_or(self.position().0);
                self.scroll = (self.scroll - page_rows as f64).max(0.0);
                from.checked_sub(page_rows * columns).unwrap_or(from % columns)
            }
            (Command::PageDown, _) => {
                let from = index.unwrap_or(self.position().0);
                self.scroll += page_rows as f64;
                from + page_rows * columns
            }
            _ => self.scroll.ceil() as usize * columns,
        };
        self.reveal(target.min(last));
        Some(target.min(last))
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
        let area = Rect::from_min_max(whole.min - vec2(INSET, 0.0), whole.max + vec2(INSET, 0.0));
        let response = ui.interact(area, ui.scope_id().with(("grid", name)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::List, true, name));

        let columns = (((whole.width() + cells.gap) / (cells.size.x + cells.gap)) as usize).max(1);
        let step = vec2((whole.width() + cells.gap) / columns as f32, cells.size.y + cells.gap);
        self.resize(columns, step.y, whole.height() - INSET, anchor);
        self.settle();
        let bar = Rect::from_min_size(whole.right_top() + vec2(1.0, 0.0), vec2(BAR_WIDTH, whole.height()));
        if ui.rect_contains_pointer(area.union(bar)) {
            self.scroll -= f64::from(ui.input(|input| input.smooth_scroll_delta().y) / step.y);
        }
        self.scroll_bar(ui, bar, &response, count.div_ceil(columns));

        let (first, above) = self.position();
        let rows = ((self.height - above) / step.y).ceil() as usize;
        Layout {
            response,
            visible: first.min(count)..(first + rows * columns).min(count),
            cell: step - Vec2::splat(cells.gap),
            origin: whole.min + vec2(0.0, INSET + above),
            step,
            columns,
        }
    }

    fn resize(&mut self, columns: usize, row_height: f32, height: f32, anchor: Option<usize>) {
        if (columns, row_height, height) != (self.columns, self.row_height, self.height)
            && self.request.is_none()
        {
            let in_view = anchor
                .and_then(|index| Some((index, self.offset_of(index)?.min(height - row_height).max(0.0))));
            let (index, offset) = in_view.unwrap_or(self.position());
            self.place(index, offset);
        }
        (self.columns, self.row_height, self.height) = (columns, row_height, height);
    }

    fn settle(&mut self) {
        let row = |index: usize| (index / self.columns.max(1)) as f64;
        let rows_in = |points: f32| f64::from(points / self.row_height.max(1.0));
        match self.request.take() {
            Some(Request::Place(index, offset)) => self.scroll = row(index) - rows_in(offset),
            Some(Request::Reveal(index)) => {
                self.scroll = self.scroll.max(row(index) + 1.0 - rows_in(self.height)).min(row(index))
            }
            None => {}
        }
    }

    fn scroll_bar(&mut self, ui: &Ui, bar: Rect, grid: &Response, rows: usize) {
        let shown = f64::from(self.height / self.row_height);
        let most = (rows as f64 - shown).max(0.0);
        self.scroll = self.scroll.clamp(0.0, most);
        if most == 0.0 {
            return;
        }
        let length = (bar.height() * (shown / rows as f64) as f32).max(SHORTEST_THUMB);
        let travel = (bar.height() - length).max(1.0);
        let top = |scroll: f64| bar.top() + travel * (scroll / most) as f32;
        let response = ui.interact(bar, grid.id.with("bar"), Sense::DRAG);
        response.widget_info(|| {
            WidgetInfo::labeled(Role::ScrollBar, true, crate::gui::language::t!("Scroll bar"))
        });
        if let Some(pointer) = response.interact_pointer_pos() {
            let on_thumb = pointer.y - top(self.scroll);
            let (pressed, moved) =
                ui.input(|input| (input.pointer.any_pressed(), input.pointer.delta().y != 0.0));
            let jumps = pressed && !(0.0..=length).contains(&on_thumb);
            if pressed {
                self.grip = if jumps { length / 2.0 } else { on_thumb };
            }
            if jumps || moved && !pressed {
                self.scroll =
                    f64::from(((pointer.y - self.grip - bar.top()) / travel).clamp(0.0, 1.0)) * most;
            }
        }
        let colour = if response.hovered() || response.dragged() {
            palette(ui).weak
        } else {
            palette(ui).control_line
        };
        let thumb = Rect::from_min_size(pos2(bar.left() + 3.0, top(self.scroll)), vec2(6.0, length));
        ui.painter().rect_filled(thumb, 3, colour);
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
            grid.settle();
            assert_eq!((grid.position().0, grid.position().1.round()), (3_899_999, offset));
        }
    }
}
