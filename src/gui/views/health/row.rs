//! One finding on one line, with damage located on a bar for its file.

use egui::{Align, Rect, Ui, vec2};

use crate::finding::Finding;
use crate::gui::language::{say, t};
use crate::gui::theme::{self, palette};
use crate::gui::views::names;
use crate::gui::widgets::{self, tiles};
use crate::gui::workspace::Session;

/// How many of one file's wounds its bar shows besides the row's own.
const BAR_MARKS: usize = 200;

pub fn paint(ui: &Ui, session: &Session, finding: &Finding, rect: Rect) {
    let colours = palette(ui);
    let (name, rest) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.17).max(90.0));
    let (middle, message) = rest.split_left_right_at_x(rest.left() + rest.width() * 0.3);
    widgets::line(
        ui,
        name.with_max_x(name.right() - 8.0),
        Align::Min,
        names::file(&finding.path),
        theme::strong(theme::TEXT),
        colours.text,
    );
    widgets::line(
        ui,
        message.with_min_x(message.left() + 12.0),
        Align::Min,
        sentence(session, finding),
        theme::text(theme::TEXT),
        colours.text,
    );
    if !finding.kind.is_error() {
        widgets::line(
            ui,
            middle,
            Align::Min,
            names::finding(finding.kind),
            theme::text(theme::TEXT),
            colours.weak,
        );
        return;
    }
    let bar = Rect::from_center_size(middle.center(), vec2(middle.width(), 11.0));
    let Some(index) = finding.part else {
        ui.painter().rect_filled(bar, 3, colours.damage);
        return;
    };
    let (dataset, report) = (&session.stored, session.report());
    let part = &dataset.parts()[index];
    let all_doubtful = part.samples > 1
        && dataset.doubtful().range_cardinality(part.entries.clone()) == u64::from(part.samples);
    ui.painter().rect_filled(bar, 3, if all_doubtful { colours.caution } else { colours.sound });
    let size = part.about.size.max(part.entries.clone().last().map_or(1, |id| dataset.entry(id).end())).max(1)
        as f32;
    let mark = |finding: &Finding, grow: f32| {
        // An image folder's findings name their own file, so the place comes from the entry.
        let own = finding.offset.filter(|_| finding.path == part.path());
        let Some(offset) = own.or(finding.sample.map(|id| dataset.entry(id).offset)) else { return };
        let width = (bar.width() * finding.length as f32 / size).min(bar.width()).max(4.0);
        let left = (bar.left() + bar.width() * offset as f32 / size).min(bar.right() - width);
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(left..=left + width, bar.y_range().expand(grow)),
            1,
            colours.damage,
        );
    };
    report.errors_in(dataset, index).take(BAR_MARKS).for_each(|other| mark(other, 0.0));
    mark(finding, 3.0);
}

/// Equal samples in few words: their message has whole paths, which would hide what differs.
fn sentence(session: &Session, finding: &Finding) -> String {
    let dataset = &session.stored;
    match finding.sample.zip(finding.twin) {
        Some((id, twin)) => t!(
            "{0}, record {1}, equals {2}",
            dataset.label(id).to_string(),
            dataset.place(id).record,
            tiles::describe(dataset, twin)
        ),
        None => say(&finding.message),
    }
}
