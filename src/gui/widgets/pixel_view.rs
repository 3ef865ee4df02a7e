//! One sample, large and crisp, with the value under the pointer.

use egui::emath::GuiRounding;
use egui::{
    Align2, Color32, Painter, Pos2, Rect, Role, Sense, StrokeKind, TextureHandle, Ui, Vec2, WidgetInfo, pos2,
    vec2,
};

use crate::gui::language::t;
use crate::gui::settings::Look;
use crate::gui::theme::{self, Palette, palette};
use crate::model::Image;
use crate::model::pen::Point;

/// Between the image and its frame.
const PADDING: f32 = 8.0;
/// Zooming stops when a pixel is this many points wide.
const LARGEST_PIXEL: f32 = 64.0;

/// What a [`PixelView`] shows.
pub struct ShownImage<'a> {
    /// As it is stored; values and coordinates come from this.
    pub image: &'a Image,
    /// As it is shown.
    pub texture: &'a TextureHandle,
    pub look: Look,
    pub paper: Option<Color32>,
    pub strokes: &'a [Vec<Point>],
}

impl ShownImage<'_> {
    /// Turns stored coordinates into shown ones, or shown ones back.
    fn turned(&self, point: Vec2) -> Vec2 {
        if self.look.transpose { point.yx() } else { point }
    }

    /// In pixels.
    fn shown_size(&self) -> Vec2 {
        self.turned(vec2(self.image.width as f32, self.image.height as f32))
    }
}

/// Ctrl and the wheel zoom, a drag pans, and a double click fits the image again.
#[derive(Default)]
pub struct PixelView {
    /// Doublings beyond fitting.
    zoom: f32,
    /// From the centre of the frame to that of the image.
    pan: Vec2,
}

impl PixelView {
    pub fn ui(&mut self, ui: &mut Ui, size: Vec2, shown_image: &ShownImage) {
        let (frame, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, t!("The sample, enlarged")));

        let fitting_scale = fitting_scale(ui, frame, shown_image.shown_size());
        if let Some(pointer) = response.hover_pos() {
            let doublings = ui.input(|input| input.zoom_delta()).log2();
            self.zoom_around(pointer - frame.center(), doublings, fitting_scale);
        }
        if response.double_clicked() {
            *self = Self::default();
        }
        let scale = fitting_scale * self.zoom.exp2();
        let image_size = shown_image.shown_size() * scale;
        let most_pan = ((image_size - frame.size()) / 2.0 + Vec2::splat(PADDING)).max(Vec2::ZERO);
        self.pan = (self.pan + response.drag_delta()).clamp(-most_pan, most_pan);
        let corner = (frame.center() + self.pan - image_size / 2.0).round_to_pixels(ui.pixels_per_point());

        let palette = palette(ui);
        let paper = shown_image.paper.unwrap_or(palette.card);
        ui.painter().rect(frame, theme::RADIUS, paper, (1.0, palette.line), StrokeKind::Inside);
        let enlarged =
            Enlarged { shown_image, painter: ui.painter_at(frame.shrink(2.0)), palette, corner, scale };
        enlarged.paint_image();
        enlarged.paint_strokes();
        if let Some(pointer) = response.hover_pos() {
            enlarged.paint_pixel_under(pointer, frame);
        }
    }

    /// Zooms so that what lies at `pivot`, measured from the centre of the frame, stays there.
    fn zoom_around(&mut self, pivot: Vec2, doublings: f32, fitting_scale: f32) {
        let most_zoom = (LARGEST_PIXEL / fitting_scale).log2().max(0.0);
        let zoom = (self.zoom + doublings).clamp(0.0, most_zoom);
        self.pan = pivot + (self.pan - pivot) * (zoom - self.zoom).exp2();
        self.zoom = zoom;
    }
}

/// The points for each pixel at which an image of `size` fills `frame`.
fn fitting_scale(ui: &Ui, frame: Rect, size: Vec2) -> f32 {
    let room = frame.size() - Vec2::splat(2.0 * PADDING);
    let mut screen_pixels = (room / size).min_elem() * ui.pixels_per_point();
    // A whole number of screen pixels for each of the image's keeps them all the same size.
    if screen_pixels >= 2.0 {
        screen_pixels = screen_pixels.floor();
    }
    screen_pixels / ui.pixels_per_point()
}

/// A sample at its place on the screen in this frame.
struct Enlarged<'a> {
    shown_image: &'a ShownImage<'a>,
    painter: Painter,
    palette: &'static Palette,
    corner: Pos2,
    /// Points for each pixel.
    scale: f32,
}

impl Enlarged<'_> {
    fn paint_image(&self) {
        let place = Rect::from_min_size(self.corner, self.shown_image.shown_size() * self.scale);
        let whole_texture = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        self.painter.image(self.shown_image.texture.id(), place, whole_texture, Color32::WHITE);
    }

    /// Each pen stroke, with its number where it starts.
    fn paint_strokes(&self) {
        let on_screen = |&point: &Point| self.corner + self.shown_image.turned(point.into()) * self.scale;
        for (number, stroke) in (1..).zip(self.shown_image.strokes) {
            let points: Vec<Pos2> = stroke.iter().map(on_screen).collect();
            let Some(&start) = points.first() else { continue };
            self.painter.line(points, (1.0, self.palette.accent));
            self.painter.circle_filled(start, 7.5, self.palette.accent);
            self.painter.text(
                start,
                Align2::CENTER_CENTER,
                number,
                theme::strong(9.0),
                self.palette.on_accent,
            );
        }
    }

    /// Outlines the pixel under the pointer, and gives its value in a corner of `frame`.
    fn paint_pixel_under(&self, pointer: Pos2, frame: Rect) {
        let pixel = ((pointer - self.corner) / self.scale).floor();
        let size = self.shown_image.shown_size();
        let is_inside = (0.0..size.x).contains(&pixel.x) && (0.0..size.y).contains(&pixel.y);
        if !is_inside {
            return;
        }
        let outline = Rect::from_min_size(self.corner + pixel * self.scale, Vec2::splat(self.scale));
        self.painter.rect_stroke(outline, 0, (1.0, self.palette.accent), StrokeKind::Outside);

        let stored = self.shown_image.turned(pixel);
        let (x, y) = (stored.x as usize, stored.y as usize);
        let values: Vec<String> = self.shown_image.image.pixel(x, y).iter().map(u8::to_string).collect();
        let text = format!("x {x}  y {y}  =  {}", values.join(", "));
        let galley = self.painter.layout_no_wrap(text, theme::text(theme::SMALL_TEXT), self.palette.text);
        let place = Align2::LEFT_BOTTOM.anchor_size(frame.left_bottom() + vec2(10.0, -8.0), galley.size());
        self.painter.rect_filled(place.expand2(vec2(5.0, 3.0)), 4, self.palette.canvas);
        self.painter.galley(place.min, galley, self.palette.text);
    }
}
