//! One sample, large and crisp, with the value under the pointer.

use egui::{Align2, Color32, Rect, Role, Sense, TextureHandle, Ui, Vec2, WidgetInfo, pos2, vec2};

use crate::gui::language::t;
use crate::gui::settings::Look;
use crate::gui::theme::{self, palette};
use crate::image::Image;
use crate::pen::Point;

pub struct Subject<'a> {
    /// As it is stored; values and coordinates come from this.
    pub image: &'a Image,
    /// As it is shown.
    pub texture: &'a TextureHandle,
    pub look: Look,
    pub paper: Option<Color32>,
    pub strokes: &'a [Vec<Point>],
}

/// Ctrl and the wheel zoom, a drag pans, and a double click fits the image again.
#[derive(Default)]
pub struct PixelView {
    /// Doublings beyond fitting.
    zoom: f32,
    pan: Vec2,
}

impl PixelView {
    pub fn ui(&mut self, ui: &mut Ui, size: Vec2, subject: &Subject) {
        let (frame, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, t!("The sample, enlarged")));
        let turned = |point: Vec2| if subject.look.transpose { point.yx() } else { point };
        let shown = turned(vec2(subject.image.width as f32, subject.image.height as f32));
        // A whole number of screen pixels for each of the image's keeps them all the same size.
        let fit = ((frame.size() - Vec2::splat(16.0)) / shown).min_elem() * ui.pixels_per_point();
        let fit = if fit >= 2.0 { fit.floor() } else { fit } / ui.pixels_per_point();

        if let Some(pointer) = response.hover_pos() {
            let zoom = (self.zoom + ui.input(|input| input.zoom_delta()).log2())
                .clamp(0.0, (64.0 / fit).log2().max(0.0));
            let from_centre = pointer - frame.center();
            self.pan = from_centre + (self.pan - from_centre) * (zoom - self.zoom).exp2();
            self.zoom = zoom;
        }
        if response.double_clicked() {
            *self = Self::default();
        }
        let scale = fit * self.zoom.exp2();
        let slack = ((shown * scale - frame.size()) / 2.0 + Vec2::splat(8.0)).max(Vec2::ZERO);
        self.pan = (self.pan + response.drag_delta()).clamp(-slack, slack);
        let corner = egui::emath::GuiRounding::round_to_pixels(
            frame.center() + self.pan - shown * scale / 2.0,
            ui.pixels_per_point(),
        );

        let paper = subject.paper.unwrap_or(palette(ui).card);
        ui.painter().rect(frame, theme::RADIUS, paper, (1.0, palette(ui).line), egui::StrokeKind::Inside);
        let painter = ui.painter_at(frame.shrink(2.0));
        painter.image(
            subject.texture.id(),
            Rect::from_min_size(corner, shown * scale),
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        for (number, stroke) in (1..).zip(subject.strokes) {
            let points: Vec<_> = stroke.iter().map(|&point| corner + turned(point.into()) * scale).collect();
            let Some(&start) = points.first() else { continue };
            painter.line(points, (1.0, palette(ui).accent));
            painter.circle_filled(start, 7.5, palette(ui).accent);
            painter.text(start, Align2::CENTER_CENTER, number, theme::strong(9.0), palette(ui).on_accent);
        }

        let pointed = response.hover_pos().map(|pointer| ((pointer - corner) / scale).floor());
        if let Some(pixel) =
            pointed.filter(|pixel| pixel.min_elem() >= 0.0 && pixel.x < shown.x && pixel.y < shown.y)
        {
            let (x, y) = (turned(pixel).x as usize, turned(pixel).y as usize);
            painter.rect_stroke(
                Rect::from_min_size(corner + pixel * scale, Vec2::splat(scale)),
                0,
                (1.0, palette(ui).accent),
                egui::StrokeKind::Outside,
            );
            let values: Vec<_> = subject.image.pixel(x, y).iter().map(u8::to_string).collect();
            let galley = painter.layout_no_wrap(
                format!("x {x}  y {y}  =  {}", values.join(", ")),
                theme::text(theme::SMALL_TEXT),
                palette(ui).text,
            );
            let place =
                Align2::LEFT_BOTTOM.anchor_size(frame.left_bottom() + vec2(10.0, -8.0), galley.size());
            painter.rect_filled(place.expand2(vec2(5.0, 3.0)), 4, palette(ui).canvas);
            painter.galley(place.min, galley, palette(ui).text);
        }
    }
}
