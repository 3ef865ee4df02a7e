//! One class in the charset's grid.

use egui::{Rect, Shape, Ui, vec2};

use super::table::{ClassCell, ClassTable};
use crate::gui::panels::class_summary;
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::thumbnails::Subject;
use crate::gui::tiles::{self, TilePainter};
use crate::gui::widgets::grid::Cells;
use crate::model::grouped;

const COUNT_HEIGHT: f32 = 19.0;

/// What stands for a class.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CellStyle {
    #[default]
    Printed,
    Sample,
    Mean,
}

impl CellStyle {
    pub fn cells(self, table: &ClassTable) -> Cells {
        let mut size = vec2(if table.has_words { 96.0 } else { 50.0 }, 56.0);
        if self != Self::Printed {
            size += vec2(16.0, 32.0);
        }
        Cells { size, gap: 5.0 }
    }

    pub fn paint(
        self,
        ui: &Ui,
        scene: &mut Scene,
        painter: &mut TilePainter,
        table: &ClassTable,
        cell: &ClassCell,
        rect: Rect,
    ) {
        let colours = palette(ui);
        let (top, foot) = rect.split_top_bottom_at_y(rect.bottom() - COUNT_HEIGHT);
        let is_missing = cell.count == 0;
        if is_missing {
            let outline =
                [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
            painter.add(Shape::Vec(Shape::dashed_line(&outline, (1.0, colours.control_line), 3.0, 3.0)));
        } else {
            painter.card(rect, if table.is_rare(cell) { colours.caution_tint } else { colours.card });
        }

        let mut caption = grouped(cell.count.into());
        if let Some(thumbnail) = self.thumbnail(scene, cell) {
            let state =
                scene.thumbnails.get(thumbnail, scene.settings.look, top.height() * ui.pixels_per_point());
            painter.picture(state, top);
            caption = format!("{} {caption}", cell.label);
        } else {
            let colour = if is_missing { colours.weak.gamma_multiply(0.7) } else { colours.text };
            let room = top.translate(vec2(0.0, 3.0)).shrink2(vec2(3.0, 0.0));
            painter.add(tiles::printed(ui, &cell.label, room, theme::CELL_GLYPH, colour));
        }
        if let Some(text) = scene.captions.get(ui, &caption, theme::SMALL_TEXT, foot.width() - 4.0) {
            painter.write(scene.captions, text, foot.center(), colours.weak);
        }
    }

    /// `None` if the class is to be printed.
    fn thumbnail(self, scene: &Scene, cell: &ClassCell) -> Option<Subject> {
        let example = cell.example?;
        match self {
            Self::Printed => None,
            Self::Sample => Some(Subject::Sample(example)),
            Self::Mean => class_summary::mean_of(scene, &cell.label),
        }
    }
}
