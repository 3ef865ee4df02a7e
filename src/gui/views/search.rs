//! The filter box: chips for what is chosen, and offers for what is being typed.

use egui::{
    Align, Area, Context, Event, Frame, Id, ImeEvent, Key, Layout, Margin, Modifiers, Order, Rect, Role,
    Sense, TextEdit, Ui, UiBuilder, WidgetInfo, vec2,
};

use super::names;
use crate::dataset::Term;
use crate::dataset::search::{self, Offer};
use crate::gui::action::Work;
use crate::gui::command::Command;
use crate::gui::language::{say, t};
use crate::gui::scene::Scene;
use crate::gui::theme::{self, palette};
use crate::gui::widgets;
use crate::message::grouped;

const SHOWN_OFFERS: usize = 10;
const HEIGHT: f32 = 32.0;
/// What the chips leave for typing.
const TYPING_ROOM: f32 = 130.0;

#[derive(Default)]
pub struct Search {
    text: String,
    /// The text and the census that `offers` were made for.
    offered_for: (String, usize),
    offers: Vec<Offer>,
    highlighted: usize,
    /// While the input method composes, Enter and the arrows are its own.
    is_composing: bool,
    is_open: bool,
}

fn text_id() -> Id {
    Id::unique("filter text")
}

impl Search {
    pub fn focus(&self, ctx: &Context) {
        ctx.memory_mut(|memory| memory.request_focus(text_id()));
    }

    /// Forgets what was typed, and says whether there was anything.
    pub fn discard_text(&mut self) -> bool {
        !std::mem::take(&mut self.text).is_empty()
    }

    pub fn ui(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let (rect, background) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK);
        let has_focus = ui.memory(|memory| memory.has_focus(text_id()));
        let edge = if has_focus { palette(ui).accent } else { palette(ui).control_line };
        ui.painter().rect(rect, theme::RADIUS, palette(ui).chrome, (1.0, edge), egui::StrokeKind::Inside);
        let accepts = has_focus && self.read_keys(ui, scene);

        let mut inside = ui.new_child(
            UiBuilder::new()
                .max_rect(rect.shrink2(vec2(8.0, 0.0)))
                .layout(Layout::left_to_right(Align::Center)),
        );
        inside.shrink_clip_rect(rect);
        chips(&mut inside, scene);
        let hint = if scene.browse.filter.terms.is_empty() {
            t!("Filter by character, pinyin, name, U+5B89 or B0B2")
        } else {
            String::new()
        };
        let edit = TextEdit::singleline(&mut self.text)
            .id(text_id())
            .frame(Frame::NONE)
            .hint_text(hint)
            .return_key(None)
            .char_limit(30_000);
        let response = inside.add(edit.desired_width(inside.available_width())).accessible_name(t!("Filter"));
        if background.clicked() {
            response.request_focus();
        }

        self.refresh_offers(scene);
        // A press on an offer takes the focus away before the click is complete.
        self.is_open = !self.text.is_empty()
            && (response.has_focus()
                || self.is_open
                    && ui.input(|input| input.pointer.any_down() || input.pointer.any_released()));
        let clicked = self.is_open.then(|| self.offer_list(ui, rect)).flatten();
        if let Some(index) =
            clicked.or(accepts.then_some(self.highlighted)).filter(|&index| index < self.offers.len())
        {
            scene.act(Work::AddTerms(self.offers.swap_remove(index).terms));
            self.text.clear();
        }
        // The keys go back to the grid.
        if accepts && self.text.is_empty() {
            response.surrender_focus();
        }
    }

    /// Takes the keys that steer the offers, and returns whether Enter was one.
    fn read_keys(&mut self, ui: &Ui, scene: &mut Scene) -> bool {
        let was_composing = self.is_composing;
        ui.input_mut(|input| {
            for event in &input.events {
                match event {
                    Event::Ime(ImeEvent::Preedit { text, .. }) => self.is_composing = !text.is_empty(),
                    Event::Ime(ImeEvent::Commit(_)) => self.is_composing = false,
                    _ => {}
                }
            }
            if was_composing || self.is_composing {
                return false;
            }
            let mut pressed = |key| input.consume_key(Modifiers::NONE, key);
            self.highlighted = (self.highlighted + usize::from(pressed(Key::ArrowDown)))
                .saturating_sub(pressed(Key::ArrowUp).into());
            self.highlighted = self.highlighted.min(self.offers.len().saturating_sub(1));
            if self.text.is_empty() && pressed(Key::Backspace) {
                scene.act(Work::RemoveTerms(scene.browse.filter.terms.last().cloned().into_iter().collect()));
            }
            pressed(Key::Enter)
        })
    }

    fn refresh_offers(&mut self, scene: &Scene) {
        let Some(census) = scene.session.census() else { return };
        if (&self.text, census.samples) != (&self.offered_for.0, self.offered_for.1) {
            self.highlighted = if self.text == self.offered_for.0 { self.highlighted } else { 0 };
            self.offered_for = (self.text.clone(), census.samples);
            self.offers = if self.text.is_empty() {
                Vec::new()
            } else {
                search::offers(scene.dataset(), census, &self.text)
            };
        }
    }

    fn offer_list(&self, ui: &Ui, below: Rect) -> Option<usize> {
        let area = Area::new(Id::unique("offers"))
            .order(Order::Foreground)
            .fade_in(false)
            .fixed_pos(below.left_bottom() + vec2(0.0, 4.0));
        let list = |ui: &mut Ui| {
            ui.set_width(below.width().clamp(300.0, 460.0));
            ui.spacing_mut().item_spacing.y = 0.0;
            if self.offers.is_empty() {
                ui.weak(t!("No class, file or writer matches this."));
            }
            let first = (self.highlighted + 1).saturating_sub(SHOWN_OFFERS);
            let shown = self.offers.iter().enumerate().skip(first).take(SHOWN_OFFERS);
            let clicked = shown.fold(None, |clicked, (index, offer)| {
                offer_row(ui, offer, index == self.highlighted).then_some(index).or(clicked)
            });
            if let more @ 1.. = self.offers.len().saturating_sub(first + SHOWN_OFFERS) {
                ui.add_space(4.0);
                ui.small(t!("↓ {0} more", more));
            }
            clicked
        };
        area.show(ui.ctx(), |ui| Frame::menu(ui.style()).inner_margin(Margin::same(6)).show(ui, list).inner)
            .inner
    }
}

fn offer_row(ui: &mut Ui, offer: &Offer, is_highlighted: bool) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::CONTROL_HEIGHT), Sense::CLICK);
    let title = offer.terms.iter().take(24).map(names::term).collect::<Vec<_>>().join(" ");
    response.widget_info(|| {
        WidgetInfo::selected(
            Role::ListBoxOption,
            true,
            is_highlighted,
            format!("{title}, {}", say(&offer.reason)),
        )
    });
    if is_highlighted || response.hovered() {
        ui.painter().rect_filled(
            rect,
            5,
            if is_highlighted { palette(ui).accent_tint } else { palette(ui).hover },
        );
    }
    let (rect, weak) = (rect.shrink2(vec2(8.0, 0.0)), palette(ui).weak);
    let count = widgets::line(
        ui,
        rect,
        Align::Max,
        offer.samples.map(grouped).unwrap_or_default(),
        theme::text(theme::TEXT),
        weak,
    );
    let title = widgets::line(
        ui,
        rect.with_max_x(rect.left() + rect.width() * 0.55),
        Align::Min,
        title,
        theme::text(theme::CAPTION_GLYPH),
        palette(ui).text,
    );
    widgets::line(
        ui,
        rect.with_min_x(title.right() + 10.0).with_max_x(count.left() - 8.0),
        Align::Min,
        say(&offer.reason),
        theme::text(theme::TEXT),
        weak,
    );
    response.clicked()
}

/// As many as fit, and then one for the rest.
fn chips(ui: &mut Ui, scene: &mut Scene) {
    let colours = [palette(ui).accent_text, palette(ui).accent_tint];
    let mut terms: Vec<_> = scene.browse.filter.terms.iter().collect();
    terms.sort_by_key(|term| matches!(term, Term::Class(_)));
    for (index, &term) in terms.iter().enumerate() {
        if index > 0 && ui.available_width() < TYPING_ROOM && index + 1 < terms.len() {
            let rest = widgets::chip(
                ui,
                format!("+{} ×", grouped((terms.len() - index) as u64)),
                colours,
                Sense::click(),
            );
            if rest
                .accessible_name(Command::ClearFilter.name())
                .on_hover_text(Command::ClearFilter.tooltip(ui.ctx()))
                .clicked()
            {
                scene.act(Work::SetFilter(Vec::new()));
            }
            return;
        }
        let name = t!("Remove {0} from the filter", names::term(term));
        if widgets::chip(ui, format!("{} ×", names::term(term)), colours, Sense::click())
            .accessible_name(&name)
            .on_hover_text(name)
            .clicked()
        {
            scene.act(Work::RemoveTerms(vec![term.clone()]));
        }
    }
}
