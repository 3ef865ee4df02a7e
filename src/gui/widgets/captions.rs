//! Laid-out captions, kept from frame to frame.
//!
//! egui forgets a text that one frame does not show, and a drag over a dataset shows thousands of
//! other texts in each.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Galley, Ui};
use rustc_hash::FxHashMap;

const MOST_KEPT: usize = 20_000;
/// New glyphs are slow to draw. Past this much time in a frame, the rest wait for the next.
const FRAME_BUDGET: Duration = Duration::from_micros(1200);

#[derive(Default)]
pub struct Captions {
    /// By text, size and width.
    galleys: FxHashMap<(String, u8, u16), Arc<Galley>>,
    /// The scale, theme and atlas fill that the galleys were made with.
    made_with: (f32, bool, f32),
    spent: Duration,
}

impl Captions {
    pub fn begin_frame(&mut self, ui: &Ui) {
        let now = (
            ui.pixels_per_point(),
            ui.visuals().dark_mode,
            ui.ctx().fonts(|fonts| fonts.font_atlas_fill_ratio()),
        );
        // The atlas only grows, until it is cleared and every galley with it.
        if (now.0, now.1) != (self.made_with.0, self.made_with.1)
            || now.2 < self.made_with.2
            || self.galleys.len() > MOST_KEPT
        {
            self.galleys.clear();
        }
        (self.made_with, self.spent) = (now, Duration::ZERO);
    }

    pub fn end_frame(&mut self, ui: &Ui) {
        self.made_with.2 = ui.ctx().fonts(|fonts| fonts.font_atlas_fill_ratio());
    }

    /// One line, cut to `width`, to be coloured when it is painted.
    pub fn get(&mut self, ui: &Ui, text: String, size: f32, width: f32) -> Option<Arc<Galley>> {
        // A short text fits any tile, so it need not be laid out again for each size.
        let fits = text.chars().count() as f32 * size <= width;
        let key = (text, size as u8, if fits { u16::MAX } else { width as u16 });
        if let Some(galley) = self.galleys.get(&key) {
            return Some(galley.clone());
        }
        if self.spent > FRAME_BUDGET {
            return None;
        }
        let started = Instant::now();
        let galley = one_line(ui, key.0.clone(), crate::gui::theme::text(size), key.2.into());
        self.galleys.insert(key, galley.clone());
        self.spent += started.elapsed();
        if self.spent > FRAME_BUDGET {
            ui.ctx().request_repaint();
        }
        Some(galley)
    }
}

pub fn one_line(ui: &Ui, text: String, font: FontId, width: f32) -> Arc<Galley> {
    let job = LayoutJob::simple_singleline(text, font, Color32::PLACEHOLDER);
    ui.painter().layout_job(LayoutJob { wrap: TextWrapping::truncate_at_width(width), ..job })
}
