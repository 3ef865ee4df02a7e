//! Where a grid's cells are in one frame.

use std::ops::Range;

use egui::{Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

/// More visible cells than this are not named for screen readers.
const MOST_DESCRIBED: usize = 1000;

/// One frame's layout.
pub struct Layout {
    pub response: Response,
    /// The indexes of the cells that are at least partly in view.
    pub visible: Range<usize>,
    /// The size of a cell.
    pub cell: Vec2,
    /// The corner of the first visible cell.
    pub(super) origin: Pos2,
    /// From one cell to the next, across and down.
    pub(super) step: Vec2,
    pub(super) columns: usize,
}

impl Layout {
    /// Where a visible cell is.
    pub fn rect(&self, index: usize) -> Rect {
        let position = index - self.visible.start;
        let (column, row) = (position % self.columns, position / self.columns);
        Rect::from_min_size(self.origin + vec2(column as f32, row as f32) * self.step, self.cell)
    }

    /// Each visible index, and where its cell is.
    pub fn cells(&self) -> impl Iterator<Item = (usize, Rect)> + '_ {
        self.visible.clone().map(|index| (index, self.rect(index)))
    }

    /// The cell under the pointer.
    pub fn hovered(&self) -> Option<usize> {
        let pointer = self.response.hover_pos().or(self.response.interact_pointer_pos())?;
        let in_cells = (pointer - self.origin) / self.step;
        let column = (in_cells.x as usize).min(self.columns - 1);
        let index = self.visible.start + in_cells.y as usize * self.columns + column;
        self.visible.contains(&index).then_some(index)
    }

    pub fn clicked(&self) -> Option<usize> {
        if self.response.clicked() { self.hovered() } else { None }
    }

    /// Names a cell for screen readers. Without one listening, that would only cost time.
    pub fn describe(&self, ui: &Ui, index: usize, selected: bool, name: impl Fn() -> String) {
        if self.visible.len() > MOST_DESCRIBED || !ui.ctx().has_accesskit_node(self.response.id) {
            return;
        }
        let in_view = self.rect(index).intersect(self.response.rect);
        let cell = ui.interact(in_view, self.response.id.with(index), Sense::hover());
        cell.widget_info(|| WidgetInfo::selected(Role::ListItem, true, selected, name()));
    }
}
