//! The filter box: chips for what is chosen, and offers for what is being typed.

use egui::{
    Align, Context, Event, Frame, Id, ImeEvent, Key, Layout, Modifiers, Rect, Response, Sense, StrokeKind,
    TextEdit, Ui, UiBuilder, vec2,
};

use super::offer_list;
use crate::dataset::search::{self, Offer};
use crate::dataset::{Revision, Term};
use crate::gui::action::DataAction;
use crate::gui::command::Command;
use crate::gui::language::t;
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::{names, widgets};
use crate::model::grouped;

const HEIGHT: f32 = 32.0;
/// What the chips leave for typing.
const TYPING_ROOM: f32 = 130.0;

#[derive(Default, PartialEq)]
struct OffersKey {
    text: String,
    /// Those that the census counted.
    labels: Revision,
}

#[derive(Default)]
pub struct FilterBox {
    text: String,
    offers: Vec<Offer>,
    offers_key: OffersKey,
    highlighted: usize,
    /// While the input method composes, Enter and the arrows are its own.
    is_composing: bool,
    is_list_open: bool,
}

fn text_id() -> Id {
    Id::unique("filter text")
}

impl FilterBox {
    pub fn focus(&self, ctx: &Context) {
        ctx.memory_mut(|memory| memory.request_focus(text_id()));
    }

    pub fn has_text(&self) -> bool {
        !self.text.is_empty()
    }

    pub fn clear_text(&mut self) {
        self.text.clear();
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let (rect, background) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
        let has_focus = ui.memory(|memory| memory.has_focus(text_id()));
        let edge = if has_focus { palette(ui).accent } else { palette(ui).control_line };
        ui.painter().rect(rect, theme::RADIUS, palette(ui).chrome, (1.0, edge), StrokeKind::Inside);
        let mut is_entered = false;
        if has_focus {
            is_entered = self.take_keys(ui, scene);
        }
        let text_box = self.chips_and_text(ui, scene, rect);
        if background.clicked() {
            text_box.request_focus();
        }

        self.update_offers(scene);
        // A press on an offer takes the focus away before the click is complete.
        let is_clicking = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        self.is_list_open = self.has_text() && (text_box.has_focus() || (self.is_list_open && is_clicking));
        if self.is_list_open
            && let Some(clicked) = offer_list::show(ui, rect, &self.offers, self.highlighted)
        {
            self.accept(clicked, scene);
        } else if is_entered {
            self.accept(self.highlighted, scene);
        }
        // The keys go back to the grid.
        if is_entered && !self.has_text() {
            text_box.surrender_focus();
        }
    }

    fn chips_and_text(&mut self, ui: &mut Ui, scene: &mut Scene, rect: Rect) -> Response {
        let layout = Layout::left_to_right(Align::Center);
        let mut inside = ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 0.0))).layout(layout));
        inside.shrink_clip_rect(rect);
        chips(&mut inside, scene);
        let hint = if scene.browse.filter().terms.is_empty() {
            t!("Filter by character, pinyin, name, U+5B89 or B0B2")
        } else {
            String::new()
        };
        let edit = TextEdit::singleline(&mut self.text)
            .id(text_id())
            .frame(Frame::NONE)
            .hint_text(hint)
            .return_key(None)
            .char_limit(30_000)
            .desired_width(inside.available_width());
        inside.add(edit).accessible_name(t!("Filter"))
    }

    /// Takes the keys that steer the offers, and returns whether Enter was one.
    fn take_keys(&mut self, ui: &Ui, scene: &mut Scene) -> bool {
        let was_composing = self.is_composing;
        self.follow_input_method(ui);
        if was_composing || self.is_composing {
            return false;
        }
        let take = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if take(Key::ArrowDown) {
            self.highlighted += 1;
        }
        if take(Key::ArrowUp) {
            self.highlighted = self.highlighted.saturating_sub(1);
        }
        self.highlighted = self.highlighted.min(self.offers.len().saturating_sub(1));
        if !self.has_text()
            && take(Key::Backspace)
            && let Some(last) = scene.browse.filter().terms.last()
        {
            scene.act(DataAction::RemoveTerms(vec![last.clone()]));
        }
        take(Key::Enter)
    }

    fn follow_input_method(&mut self, ui: &Ui) {
        ui.input(|input| {
            for event in &input.events {
                match event {
                    Event::Ime(ImeEvent::Preedit { text, .. }) => self.is_composing = !text.is_empty(),
                    Event::Ime(ImeEvent::Commit(_)) => self.is_composing = false,
                    _ => {}
                }
            }
        });
    }

    fn update_offers(&mut self, scene: &Scene) {
        let (Some(census), Some(labels)) = (scene.session.census(), scene.session.census_revision()) else {
            return;
        };
        let key = OffersKey { text: self.text.clone(), labels };
        if key == self.offers_key {
            return;
        }
        if key.text != self.offers_key.text {
            self.highlighted = 0;
        }
        self.offers =
            if self.has_text() { search::offers(scene.dataset(), census, &self.text) } else { Vec::new() };
        self.offers_key = key;
    }

    fn accept(&mut self, position: usize, scene: &mut Scene) {
        if let Some(offer) = self.offers.get(position) {
            scene.act(DataAction::AddTerms(offer.terms.clone()));
            self.text.clear();
        }
    }
}

/// As many as fit, and then one for the rest. Classes come last, because there may be thousands.
fn chips(ui: &mut Ui, scene: &mut Scene) {
    let mut terms: Vec<&Term> = scene.browse.filter().terms.iter().collect();
    terms.sort_by_key(|term| term.as_class().is_some());
    for (position, &term) in terms.iter().enumerate() {
        let remaining = terms.len() - position;
        if position > 0 && remaining > 1 && ui.available_width() < TYPING_ROOM {
            let rest = chip(ui, &format!("+{}", grouped(remaining as u64)))
                .accessible_name(Command::ClearFilter.name());
            if rest.on_hover_text(Command::ClearFilter.tooltip(ui.ctx())).clicked() {
                scene.act(DataAction::SetFilter(Vec::new()));
            }
            return;
        }
        let text = names::term(term);
        let explanation = t!("Remove {0} from the filter", &text);
        if chip(ui, &text).accessible_name(&explanation).on_hover_text(explanation).clicked() {
            scene.act(DataAction::RemoveTerms(vec![term.clone()]));
        }
    }
}

fn chip(ui: &mut Ui, text: &str) -> Response {
    widgets::chip(ui, format!("{text} ×"), [palette(ui).accent_text, palette(ui).accent_tint], Sense::click())
}
