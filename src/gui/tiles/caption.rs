//! What stands under a tile: its label, and beside that the value of one column.

use std::sync::Arc;

use egui::{Color32, Rect, Shape, Ui, vec2};

use super::painter::TilePainter;
use super::sizes::SMALL_CAPTION;
use crate::dataset::{Dataset, Mark};
use crate::gui::language::t;
use crate::gui::names;
use crate::gui::scene::Scene;
use crate::gui::theme::{self, Palette};
use crate::model::{Column, ColumnName, EntryKind, Label, SampleId, Value};

/// Between the label and the value.
const SPACE: f32 = 4.0;

pub struct Caption {
    name: ColumnName,
    /// `None` if the dataset lacks it, and for record numbers, which captions count in their own way.
    column: Option<Arc<dyn Column>>,
}

impl Caption {
    /// A sample with no value in the column shows its record number.
    pub fn of(dataset: &Dataset, name: ColumnName) -> Self {
        let column = if name == ColumnName::RECORD { None } else { dataset.column(&name).ok() };
        Self { column, name }
    }

    pub(super) fn paint(
        &self,
        ui: &Ui,
        scene: &mut Scene,
        painter: &mut TilePainter,
        id: SampleId,
        rect: Rect,
    ) {
        let dataset = scene.dataset();
        let mark = dataset.marks().get(id);
        let is_roomy = rect.height() > SMALL_CAPTION + 1.0;
        let (text, colour) = label_text(dataset, id, mark, painter.palette);
        let size = if is_roomy { roomy_text_size(dataset.label(id)) } else { theme::SMALL_TEXT };
        let Some(label) = scene.captions.get(ui, &text, size, rect.width()) else { return };

        let mut value = None;
        if is_roomy && dataset.entry(id).is_sample() {
            let text = self.value_text(dataset, id, mark);
            let laid_out = scene.captions.get(ui, &text, theme::SMALL_TEXT, f32::INFINITY);
            value = laid_out.filter(|value| label.size.x + SPACE + value.size.x <= rect.width());
        }
        let value_room = value.map_or(0.0, |value| SPACE + value.size.x);
        let label_rect = Rect::from_center_size(rect.center() + vec2(-value_room / 2.0, 1.0), label.size);
        painter.write(scene.captions, label, label_rect.center(), colour);
        if let Some(value) = value {
            let centre = label_rect.right_center() + vec2(SPACE + value.size.x / 2.0, 0.5);
            painter.write(scene.captions, value, centre, painter.palette.weak);
        }
        if mark == Some(&Mark::Reject) {
            painter.add(Shape::hline(label_rect.x_range().expand(1.0), label_rect.center().y, (1.0, colour)));
        }
    }

    fn value_text(&self, dataset: &Dataset, id: SampleId, mark: Option<&Mark>) -> String {
        if let Some(Mark::Relabel(_)) = mark {
            return t!("was {0}", dataset.stored_label(id).to_string());
        }
        let value = self.column.as_ref().map_or(Value::Missing, |column| column.value(id));
        if value.is_missing() {
            return record_number(dataset, id);
        }
        let text = names::value(&value);
        if self.name == ColumnName::WRITER {
            // Of `synthetic-31`, only the end tells one writer from another.
            text.rsplit('-').next().unwrap_or_default().to_owned()
        } else if self.name == ColumnName::SUGGESTION {
            format!("{text}?")
        } else {
            text
        }
    }
}

/// Counted within the part, so that the images of a folder differ too.
fn record_number(dataset: &Dataset, id: SampleId) -> String {
    let record = dataset.entry(id).record;
    // Beside a number or nothing, a bare number would be read as the label.
    if dataset.label(id).as_character().is_some() { record.to_string() } else { format!("#{record}") }
}

fn label_text(dataset: &Dataset, id: SampleId, mark: Option<&Mark>, palette: &Palette) -> (String, Color32) {
    let label = dataset.label(id);
    match (dataset.entry(id).kind, mark) {
        (EntryKind::Damage, _) => (t!("damaged"), palette.damage),
        (EntryKind::Other, _) => (t!("no sample"), palette.weak),
        (_, Some(Mark::Reject)) => (label.to_string(), palette.damage),
        (_, Some(Mark::Relabel(_))) => (label.to_string(), palette.accent_text),
        _ if matches!(label, Label::Invalid(_)) => (label.to_string(), palette.damage),
        _ => (label.to_string(), palette.text),
    }
}

fn roomy_text_size(label: &Label) -> f32 {
    let is_script = label.as_character().is_some() || matches!(label, Label::Line(_));
    if is_script { theme::CAPTION_GLYPH } else { theme::SMALL_TEXT + 1.0 }
}
