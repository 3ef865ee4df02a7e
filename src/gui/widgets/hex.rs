//! Bytes in hex, with some of them in red.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat};
use egui::{FontId, Label, Ui};

use crate::gui::theme::{self, palette};

/// How many bytes a row has.
pub const ROW: usize = 8;
/// A long offset, and three letters for each byte.
const LETTERS_IN_A_ROW: f32 = 34.0;
/// The width of a letter of the monospace font, as a share of its size.
const LETTER_WIDTH: f32 = 0.61;

/// `bytes` lie at the offset `start` of their file. Those at the `marked` offsets are red.
pub fn show(ui: &mut Ui, bytes: &[u8], start: u64, marked: &Range<u64>) {
    let palette = palette(ui);
    let size_that_fits = (ui.available_width() / (LETTERS_IN_A_ROW * LETTER_WIDTH)).floor();
    let font = FontId::monospace(size_that_fits.min(theme::SMALL_TEXT));
    let mut job = LayoutJob::default();
    let mut append = |text: String, colour| job.append(&text, 0.0, TextFormat::simple(font.clone(), colour));
    for (row, row_offset) in bytes.chunks(ROW).zip((start..).step_by(ROW)) {
        let line_break = if row_offset == start { "" } else { "\n" };
        append(format!("{line_break}{row_offset:08x} "), palette.weak);
        for (byte, offset) in row.iter().zip(row_offset..) {
            let colour = if marked.contains(&offset) { palette.damage } else { palette.text };
            append(format!(" {byte:02x}"), colour);
        }
    }
    ui.add(Label::new(job).extend().selectable(true));
}
