//! One finding on one line, with damage located on a bar for its file.

use egui::{Align, Rect, Ui, vec2};

use crate::dataset::{Dataset, Part};
use crate::gui::language::{say, t};
use crate::gui::state::Session;
use crate::gui::theme::{self, palette};
use crate::gui::{names, widgets};
use crate::model::Finding;

/// How many of a file's other errors its bar shows.
const MOST_TICKS: usize = 200;
const NARROWEST_TICK: f32 = 4.0;

/// A piece of a part, in shares of the whole from 0 to 1.
#[derive(Debug, PartialEq)]
struct BarSection {
    start: f32,
    length: f32,
}

pub fn paint(ui: &Ui, session: &Session, finding: &Finding, rect: Rect) {
    let (colours, font) = (palette(ui), theme::text(theme::TEXT));
    let (left, rest) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.17).max(90.0));
    let (middle, right) = rest.split_left_right_at_x(rest.left() + rest.width() * 0.3);
    let name_room = left.with_max_x(left.right() - 8.0);
    widgets::line(
        ui,
        name_room,
        Align::Min,
        names::file(&finding.path),
        theme::strong(theme::TEXT),
        colours.text,
    );
    let sentence_room = right.with_min_x(right.left() + 12.0);
    widgets::line(
        ui,
        sentence_room,
        Align::Min,
        sentence(session.dataset(), finding),
        font.clone(),
        colours.text,
    );
    if finding.kind.is_error() {
        file_bar(ui, session, finding, Rect::from_center_size(middle.center(), vec2(middle.width(), 11.0)));
    } else {
        widgets::line(ui, middle, Align::Min, names::finding(finding.kind), font, colours.weak);
    }
}

/// Equal samples in few words: their message has whole paths, which would hide what differs.
fn sentence(dataset: &Dataset, finding: &Finding) -> String {
    let (Some(id), Some(twin)) = (finding.sample, finding.twin) else { return say(&finding.message) };
    t!(
        "{0}, record {1}, equals {2}",
        dataset.label(id).to_string(),
        dataset.place(id).record,
        names::entry(dataset, twin)
    )
}

fn file_bar(ui: &Ui, session: &Session, finding: &Finding, bar: Rect) {
    let (dataset, colours) = (session.dataset(), palette(ui));
    let Some(part_id) = finding.part else {
        ui.painter().rect_filled(bar, 3, colours.damage);
        return;
    };
    let part = dataset.part(part_id);
    let is_all_doubtful =
        part.sample_count() > 1 && dataset.doubtful().count_in(part.entries()) == part.sample_count();
    ui.painter().rect_filled(bar, 3, if is_all_doubtful { colours.caution } else { colours.sound });
    for other in session.report().errors_in(part_id).take(MOST_TICKS) {
        paint_tick(ui, bar, locate(dataset, part, other));
    }
    paint_tick(ui, bar.expand2(vec2(0.0, 3.0)), locate(dataset, part, finding));
}

fn paint_tick(ui: &Ui, bar: Rect, section: Option<BarSection>) {
    let Some(section) = section else { return };
    let width = (bar.width() * section.length.min(1.0)).max(NARROWEST_TICK);
    let left = (bar.left() + bar.width() * section.start).min(bar.right() - width);
    ui.painter().rect_filled(
        Rect::from_x_y_ranges(left..=left + width, bar.y_range()),
        1,
        palette(ui).damage,
    );
}

/// By bytes. The images of a folder are no ranges of one file, so they go by record.
fn locate(dataset: &Dataset, part: &Part, finding: &Finding) -> Option<BarSection> {
    let Some(size) = size_in_bytes(dataset, part) else {
        let count = part.entries().len() as f32;
        let position = finding.sample?.index() - part.entries().start.index();
        return Some(BarSection { start: position as f32 / count, length: 1.0 / count });
    };
    // A finding in a label file has an offset in that file, so its place comes from its sample.
    let offset = match finding.offset {
        Some(offset) if finding.path == part.path() => offset,
        _ => dataset.entry(finding.sample?).byte_range()?.start,
    };
    let size = size.max(1) as f32;
    Some(BarSection { start: offset as f32 / size, length: finding.length as f32 / size })
}

/// As far as it has been scanned. `None` for a folder.
fn size_in_bytes(dataset: &Dataset, part: &Part) -> Option<u64> {
    let last_range = part.entries().iter().next_back().and_then(|last| dataset.entry(last).byte_range());
    part.file_size().max(last_range.map(|range| range.end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dataset::OpenOptions;
    use crate::model::{Image, Shape};
    use crate::system::Progress;

    #[test]
    fn damage_in_a_folder_of_images_is_placed_by_record() {
        let home = tempfile::tempdir().unwrap();
        let class_folder = home.path().join("set/a");
        std::fs::create_dir_all(&class_folder).unwrap();
        let png = Image::new(Shape::new(2, 1, 1).unwrap(), vec![0, 255]).to_png().unwrap();
        for (name, bytes) in [("0.png", &png[..]), ("1.png", &png), ("2.png", &png[..12]), ("3.png", &png)] {
            std::fs::write(class_folder.join(name), bytes).unwrap();
        }
        let options = OpenOptions { cache: home.path().join("cache"), ..OpenOptions::default() };
        let dataset = Dataset::open(&[home.path().join("set")], &options, &Progress::default()).unwrap();

        let finding = dataset.findings().next().unwrap();
        assert_eq!(
            locate(&dataset, &dataset.parts()[0], finding),
            Some(BarSection { start: 0.5, length: 0.25 })
        );
    }
}
