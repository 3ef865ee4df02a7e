//! Bytes in hex, with some of them in red.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};
use egui::{FontId, Label, Ui};

use crate::gui::theme::palette;

pub const ROW: usize = 8;

pub fn show(ui: &mut Ui, bytes: &[u8], start: u64, marked: &Range<u64>) {
    // Hack's letters are 0.6 of its size wide, and a row has up to 34.
    let font = FontId::monospace((ui.available_width() / (34.0 * 0.61)).floor().min(11.0));
    let format = |colour| TextFormat::simple(font.clone(), colour);
    let mut job = LayoutJob::default();
    for (row, offset) in bytes.chunks(ROW).zip((start..).step_by(ROW)) {
        job.append(
            &format!("{}{offset:08x} ", if offset == start { "" } else { "\n" }),
            0.0,
            format(palette(ui).weak),
        );
        for (byte, offset) in row.iter().zip(offset..) {
            job.append(
                &format!(" {byte:02x}"),
                0.0,
                format(if marked.contains(&offset) { palette(ui).damage } else { palette(ui).text }),
            );
        }
    }
    ui.add(Label::new(job).extend().selectable(true));
}
