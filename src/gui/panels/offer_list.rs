//! The list under the filter box: what the typed text may mean.

use egui::{Align, Area, Frame, Id, Margin, Order, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use crate::dataset::search::Offer;
use crate::gui::language::{say, t};
use crate::gui::theme::{self, palette};
use crate::gui::{names, widgets};
use crate::model::grouped;

const SHOWN_OFFERS: usize = 10;
/// More of one offer's terms than this never fit in its row.
const SHOWN_TERMS: usize = 24;

/// Returns the position of the offer that was clicked.
pub fn show(ui: &Ui, below: Rect, offers: &[Offer], highlighted: usize) -> Option<usize> {
    let corner = below.left_bottom() + vec2(0.0, 4.0);
    let area = Area::new(Id::unique("offers")).order(Order::Foreground).fade_in(false).fixed_pos(corner);
    let mut clicked = None;
    area.show(ui.ctx(), |ui| {
        Frame::menu(ui.style()).inner_margin(Margin::same(6)).show(ui, |ui| {
            ui.set_width(below.width().clamp(300.0, 460.0));
            clicked = rows(ui, offers, highlighted);
        });
    });
    clicked
}

fn rows(ui: &mut Ui, offers: &[Offer], highlighted: usize) -> Option<usize> {
    ui.spacing_mut().item_spacing.y = 0.0;
    if offers.is_empty() {
        ui.weak(t!("No class, file or writer matches this."));
    }
    let first = (highlighted + 1).saturating_sub(SHOWN_OFFERS);
    let mut clicked = None;
    for (position, offer) in offers.iter().enumerate().skip(first).take(SHOWN_OFFERS) {
        if row(ui, offer, position == highlighted) {
            clicked = Some(position);
        }
    }
    let more = offers.len().saturating_sub(first + SHOWN_OFFERS);
    if more > 0 {
        ui.add_space(4.0);
        ui.small(t!("↓ {0} more", more));
    }
    clicked
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, offer: &Offer, is_highlighted: bool) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::CONTROL_HEIGHT), Sense::CLICK);
    let title = offer.terms.iter().take(SHOWN_TERMS).map(names::term).collect::<Vec<_>>().join(" ");
    let reason = say(&offer.reason);
    response.widget_info(|| {
        WidgetInfo::selected(Role::ListBoxOption, true, is_highlighted, format!("{title}, {reason}"))
    });
    let colours = palette(ui);
    if is_highlighted {
        ui.painter().rect_filled(rect, 5, colours.accent_tint);
    } else if response.hovered() {
        ui.painter().rect_filled(rect, 5, colours.hover);
    }

    let (rect, font) = (rect.shrink2(vec2(8.0, 0.0)), theme::text(theme::TEXT));
    let count = offer.samples.map(grouped).unwrap_or_default();
    let count_rect = widgets::line(ui, rect, Align::Max, count, font.clone(), colours.weak);
    let title_room = rect.with_max_x(rect.left() + rect.width() * 0.55);
    let title_rect =
        widgets::line(ui, title_room, Align::Min, title, theme::text(theme::CAPTION_GLYPH), colours.text);
    let reason_room = rect.with_min_x(title_rect.right() + 10.0).with_max_x(count_rect.left() - 8.0);
    widgets::line(ui, reason_room, Align::Min, reason, font, colours.weak);
    response.clicked()
}
