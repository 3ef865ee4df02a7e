//! A scroll bar that counts in rows, and is precise at millions of them.

use egui::{Id, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::gui::language::t;
use crate::gui::theme::palette;

pub const WIDTH: f32 = 12.0;
const THUMB_WIDTH: f32 = 6.0;
const SHORTEST_THUMB: f32 = 36.0;

/// How much there is to scroll through.
#[derive(Clone, Copy)]
pub struct RowCounts {
    pub total: f64,
    pub in_view: f64,
}

#[derive(Clone, Copy, Default)]
pub struct ScrollBar {
    /// How far below the top of the thumb it was grabbed.
    grip: f32,
}

impl ScrollBar {
    /// Keeps `scroll`, the number of rows above the view, in range, and lets the user drag it.
    /// Shows nothing if every row is in view.
    pub fn ui(&mut self, ui: &Ui, id: Id, track: Rect, rows: RowCounts, scroll: &mut f64) {
        let most_scroll = (rows.total - rows.in_view).max(0.0);
        *scroll = scroll.clamp(0.0, most_scroll);
        if most_scroll == 0.0 {
            return;
        }
        let thumb_length = (track.height() * (rows.in_view / rows.total) as f32).max(SHORTEST_THUMB);
        let travel = (track.height() - thumb_length).max(1.0);
        let thumb_top = |scroll: f64| track.top() + travel * (scroll / most_scroll) as f32;

        let response = ui.interact(track, id, Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, t!("Scroll bar")));
        if let Some(pointer) = response.interact_pointer_pos()
            && let Some(top) = self.drag(ui, pointer.y, thumb_top(*scroll), thumb_length)
        {
            let share = ((top - track.top()) / travel).clamp(0.0, 1.0);
            *scroll = f64::from(share) * most_scroll;
        }

        let is_active = response.hovered() || response.dragged();
        let colour = if is_active { palette(ui).weak } else { palette(ui).control_line };
        let corner = pos2(track.left() + (WIDTH - THUMB_WIDTH) / 2.0, thumb_top(*scroll));
        ui.painter().rect_filled(Rect::from_min_size(corner, vec2(THUMB_WIDTH, thumb_length)), 3, colour);
    }

    /// Where the pointer moves the top of the thumb to. Merely holding the thumb moves nothing,
    /// because a point of the bar can stand for thousands of rows.
    fn drag(&mut self, ui: &Ui, pointer_y: f32, thumb_top: f32, thumb_length: f32) -> Option<f32> {
        if ui.input(|input| input.pointer.any_pressed()) {
            let below_top = pointer_y - thumb_top;
            if (0.0..=thumb_length).contains(&below_top) {
                self.grip = below_top;
                return None;
            }
            // A press beside the thumb brings its middle to the pointer.
            self.grip = thumb_length / 2.0;
        } else if ui.input(|input| input.pointer.delta().y == 0.0) {
            return None;
        }
        Some(pointer_y - self.grip)
    }
}
