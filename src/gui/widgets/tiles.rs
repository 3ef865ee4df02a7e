//! Draws samples as tiles. Every view that shows a sample does it through here.

use egui::{Color32, Mesh, Painter, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::captions::{self, Captions, Text, one_line};
use crate::dataset::{Dataset, Mark};
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::{self, Palette, TILE_RADIUS, palette};
use crate::gui::thumbnails::{Picture, State, Subject};
use crate::label::Label;
use crate::message::{grouped, printable};
use crate::sample::{Content, SampleId};

/// Smaller tiles get square corners and only their label, which keeps thousands cheap to draw.
pub const SMALL: f32 = 46.0;

/// What stands under a tile.
#[derive(Clone, Default)]
pub enum Caption {
    None,
    /// The label and the record's number.
    #[default]
    Record,
    /// The label and who wrote it.
    Writer,
    /// The label and this.
    With(String),
}

#[derive(Clone, Default)]
pub struct Tile {
    pub caption: Caption,
    pub selected: bool,
    pub is_cursor: bool,
    /// The length in pixels that spans a tile, for true relative scale.
    pub full_length: Option<f32>,
}

pub fn caption_height(tile_size: f32) -> f32 {
    if tile_size < SMALL { 14.0 } else { 20.0 }
}

/// Collects a frame's tiles in layers, so that they take a handful of draw calls.
pub struct Tiles {
    painter: Painter,
    palette: &'static Palette,
    flat: Mesh,
    rounded: Vec<Shape>,
    pictures: Vec<Mesh>,
    captions: Mesh,
    above: Vec<Shape>,
}

impl Drop for Tiles {
    fn drop(&mut self) {
        let below = self.rounded.drain(..).chain([std::mem::take(&mut self.flat).into()]);
        let captions = (!self.captions.is_empty())
            .then(|| captions::as_shape(&self.painter, std::mem::take(&mut self.captions)));
        self.painter.extend(
            below.chain(self.pictures.drain(..).map(Shape::from)).chain(captions).chain(self.above.drain(..)),
        );
    }
}

impl Tiles {
    pub fn new(ui: &Ui, clip: Rect) -> Self {
        let (flat, rounded, pictures, captions, above) = Default::default();
        Self { painter: ui.painter_at(clip), palette: palette(ui), flat, rounded, pictures, captions, above }
    }

    /// Draws an entry of any kind, with its caption inside `cell`.
    pub fn sample(&mut self, ui: &Ui, scene: &mut Scene, id: SampleId, cell: Rect, tile: Tile) {
        let (dataset, mark) = (scene.dataset(), scene.session.marks().get(id));
        let entry = dataset.entry(id);
        let has_caption = !matches!(tile.caption, Caption::None);
        let rect = cell
            .with_max_y(cell.bottom() - if has_caption { caption_height(cell.height() - 20.0) } else { 0.0 });
        let rect = egui::emath::GuiRounding::round_to_pixels(rect, ui.pixels_per_point());
        if entry.content == Content::Damage {
            self.damage(ui, rect, &t!("{0 byte|bytes}", entry.length));
        } else if entry.has_pixels() {
            let (length, pixels) = Self::drawn_length(ui, scene, id, rect.size(), tile.full_length);
            let state = scene.thumbnails.get(Subject::Sample(id), scene.settings.look, pixels);
            self.picture(ui, state, rect, Some(length), mark == Some(&Mark::Reject));
        } else {
            self.card(rect, self.palette.card);
            let preview = scene.thumbnails.text(id).unwrap_or_default();
            self.note(
                ui,
                rect,
                &format!("{}\n{preview}", t!("{0 byte|bytes}", entry.length)),
                self.palette.weak,
            );
        }
        if scene.session.is_doubtful(id) {
            self.badge(rect.left_top() + vec2(8.0, 8.0), "?", self.palette.caution);
        }
        if mark == Some(&Mark::Keep) {
            self.badge(rect.right_top() + vec2(-8.0, 8.0), "✓", self.palette.accent);
        }
        self.ring(rect, tile.selected, tile.is_cursor);
        if has_caption {
            self.caption(ui, scene, id, cell.with_min_y(rect.bottom()), tile.caption);
        }
    }

    /// How long a sample's longer side is drawn in a tile of `size`, and how many pixels that needs.
    pub fn drawn_length(
        ui: &Ui,
        scene: &Scene,
        id: SampleId,
        size: Vec2,
        full_length: Option<f32>,
    ) -> (f32, f32) {
        let entry = scene.dataset().entry(id);
        let stored = vec2(entry.width.into(), entry.height.into());
        let shown = if scene.settings.look.transpose { stored.yx() } else { stored };
        let room = size - Vec2::splat(if entry.content == Content::Grey { size.y * 0.14 } else { 2.0 });
        let scale = (room / shown)
            .min_elem()
            .min(full_length.map_or(f32::INFINITY, |length| room.max_elem() / length));
        ((shown.max_elem() * scale).max(1.0), shown.max_elem() * (scale * ui.pixels_per_point()).min(1.0))
    }

    /// A thumbnail on its paper. Its longer side is `length`, or else as long as fits.
    pub fn picture(&mut self, ui: &Ui, state: State, rect: Rect, length: Option<f32>, faded: bool) {
        let Picture { slot, size, paper } = match state {
            State::Ready(picture) => picture,
            State::Loading => return self.card(rect, self.palette.card),
            State::Failed => return self.damage(ui, rect, &t!("failed")),
        };
        self.card(rect, paper.unwrap_or(self.palette.card));
        let scale = length
            .map_or(((rect.size() - Vec2::splat(4.0)) / size).min_elem(), |length| length / size.max_elem());
        let index =
            self.pictures.iter().position(|mesh| mesh.texture_id == slot.texture).unwrap_or_else(|| {
                self.pictures.push(Mesh::with_texture(slot.texture));
                self.pictures.len() - 1
            });
        let tint = Color32::WHITE.gamma_multiply(if faded { 0.25 } else { 1.0 });
        self.pictures[index].add_rect_with_uv(
            Rect::from_center_size(rect.center(), size * scale),
            slot.uv,
            tint,
        );
    }

    pub fn card(&mut self, rect: Rect, fill: Color32) {
        if rect.height() < SMALL {
            self.flat.add_colored_rect(rect, fill);
        } else {
            let edge = Stroke::new(1.0, self.palette.line);
            self.rounded
                .push(egui::epaint::RectShape::new(rect, TILE_RADIUS, fill, edge, StrokeKind::Inside).into());
        }
    }

    pub fn ring(&mut self, rect: Rect, selected: bool, is_cursor: bool) {
        if selected && !is_cursor {
            self.above.push(Shape::rect_filled(
                rect,
                if rect.height() < SMALL { 0 } else { TILE_RADIUS },
                self.palette.accent.gamma_multiply(0.22),
            ));
        }
        if is_cursor || selected && rect.height() >= SMALL {
            let width = if is_cursor && selected { 2.5 } else { 1.0 };
            self.above.push(Shape::rect_stroke(
                rect,
                TILE_RADIUS,
                (width, self.palette.accent),
                StrokeKind::Outside,
            ));
        }
    }

    pub fn add(&mut self, shape: Shape) {
        self.above.push(shape);
    }

    pub fn write(&mut self, captions: &Captions, text: Text, centre: egui::Pos2, colour: Color32) {
        captions.write(text, centre - text.size / 2.0, colour, &mut self.captions);
    }

    fn damage(&mut self, ui: &Ui, rect: Rect, text: &str) {
        self.card(rect, self.palette.card);
        let area = rect.shrink(2.0);
        for reach in
            (1..).map(|stripe| stripe as f32 * 14.0).take_while(|&reach| reach < area.width() + area.height())
        {
            let from =
                pos2(area.left() + (reach - area.height()).max(0.0), area.top() + reach.min(area.height()));
            let to =
                pos2(area.left() + reach.min(area.width()), area.top() + (reach - area.width()).max(0.0));
            self.above.push(Shape::line_segment([from, to], (4.0, self.palette.damage_tint)));
        }
        self.above.push(Shape::rect_stroke(
            rect,
            TILE_RADIUS,
            (1.0, self.palette.damage),
            StrokeKind::Inside,
        ));
        self.note(ui, rect, text, self.palette.damage);
    }

    fn note(&mut self, ui: &Ui, rect: Rect, text: &str, colour: Color32) {
        if rect.height() >= SMALL {
            let mut job = egui::text::LayoutJob::simple(
                text.to_owned(),
                theme::text(theme::SMALL_TEXT),
                colour,
                rect.width() - 8.0,
            );
            job.halign = egui::Align::Center;
            job.wrap.max_rows = (rect.height() / (theme::SMALL_TEXT + 5.0)) as usize;
            let galley = ui.painter().layout_job(job);
            self.above.push(Shape::galley(rect.center() - vec2(0.0, galley.size().y / 2.0), galley, colour));
        }
    }

    fn badge(&mut self, centre: egui::Pos2, sign: &str, colour: Color32) {
        self.above.push(Shape::circle_filled(centre, 6.5, colour));
        let galley = self.painter.layout_no_wrap(sign.to_owned(), theme::strong(9.0), self.palette.on_accent);
        self.above.push(Shape::galley(centre - galley.size() / 2.0, galley, self.palette.on_accent));
    }

    fn caption(&mut self, ui: &Ui, scene: &mut Scene, id: SampleId, rect: Rect, caption: Caption) {
        let (dataset, mark) = (scene.dataset(), scene.session.marks().get(id));
        let (label, is_roomy) = (dataset.label(id), rect.height() > caption_height(0.0) + 1.0);
        let (text, colour) = match (dataset.entry(id).content, mark) {
            (Content::Damage, _) => (t!("damaged"), self.palette.damage),
            (Content::Other, _) => (t!("no sample"), self.palette.weak),
            (_, Some(Mark::Reject)) => (label.to_string(), self.palette.damage),
            (_, Some(Mark::Relabel(_))) => (label.to_string(), self.palette.accent_text),
            _ if matches!(label, Label::Invalid(_)) => (label.to_string(), self.palette.damage),
            _ => (label.to_string(), self.palette.text),
        };
        let is_print = label.as_character().is_some() || matches!(label, Label::Line(_));
        let size = if is_roomy && is_print {
            theme::CAPTION_GLYPH
        } else if is_roomy {
            theme::SMALL_TEXT + 1.0
        } else {
            theme::SMALL_TEXT
        };
        let Some(main) = scene.captions.get(ui, &text, size, rect.width()) else { return };
        let aside = (is_roomy && dataset.entry(id).is_sample()).then(|| match (mark, caption) {
            (Some(Mark::Relabel(_)), _) => t!("was {0}", scene.session.stored.label(id).to_string()),
            (_, Caption::With(text)) => text,
            (_, Caption::Writer) if let Some(writer) = dataset.writer(id) => {
                printable(writer.rsplit('-').next().unwrap_or_default()).into_owned()
            }
            // Beside a number or nothing, a bare number would be read as the label.
            _ if label.as_character().is_none() => format!("#{}", dataset.entry(id).record),
            _ => dataset.entry(id).record.to_string(),
        });
        let aside = aside.and_then(|text| scene.captions.get(ui, &text, theme::SMALL_TEXT, f32::INFINITY));
        let aside = aside.filter(|aside| main.size.x + 4.0 + aside.size.x <= rect.width());
        let centre = rect.center() + vec2(aside.map_or(0.0, |aside| -aside.size.x / 2.0 - 2.0), 1.0);
        let place = Rect::from_center_size(centre, main.size);
        self.write(scene.captions, main, centre, colour);
        if let Some(aside) = aside {
            self.write(
                scene.captions,
                aside,
                place.right_center() + vec2(4.0 + aside.size.x / 2.0, 0.5),
                self.palette.weak,
            );
        }
        if mark == Some(&Mark::Reject) {
            self.above.push(Shape::hline(place.x_range().expand(1.0), place.center().y, (1.0, colour)));
        }
    }
}

/// An entry in words, for tooltips and screen readers.
pub fn describe(dataset: &Dataset, id: SampleId) -> String {
    let (place, entry) = (dataset.place(id), dataset.entry(id));
    let what = match entry.content {
        Content::Damage => t!("Damage"),
        Content::Other => t!("No sample"),
        _ => dataset.label(id).text().unwrap_or_else(|| t!("No label")),
    };
    t!(
        "{0}, record {1} of {2}",
        what,
        grouped(place.record.into()),
        place.path.file_name().unwrap_or_default().display().to_string()
    )
}

/// Why a tile is blank or marked, if it is.
pub fn trouble(scene: &mut Scene, id: SampleId) -> Option<String> {
    match scene.thumbnails.failure(Subject::Sample(id)) {
        Some(why) => Some(say(why)),
        None => scene
            .session
            .is_doubtful(id)
            .then(|| t!("Doubtful: damage may have touched it, so exports leave it out.")),
    }
}

/// A class as it is printed, as large as fits in `rect`.
pub fn printed(ui: &Ui, label: &Label, rect: Rect, size: f32, colour: Color32) -> Shape {
    let text = label.to_string();
    let font = if text.chars().count() <= 2 { theme::printed(size) } else { theme::text(theme::TEXT) };
    let galley = one_line(ui, text, font, rect.width().max(size * 1.3));
    Shape::galley(rect.center() - galley.size() / 2.0, galley, colour)
}
