//! The colour of the paper, which pads a resized sample and tells ink from background.

use rustc_hash::FxHashMap;

use super::part::Part;
use super::snapshot::Dataset;
use crate::model::{Colour, SampleId, WHITE};

/// How many of a part's first samples decide the colour of its paper.
const SAMPLES_LOOKED_AT: usize = 24;

impl Dataset {
    /// The colour of the paper in a sample's part. One sample cannot tell: the edge of a tightly
    /// cropped 一 is mostly ink.
    pub(crate) fn paper(&self, id: SampleId) -> Colour {
        let part = self.part_of(id);
        *part.paper.get_or_init(|| self.commonest_border_colour(part))
    }

    fn commonest_border_colour(&self, part: &Part) -> Colour {
        let with_pixels = part.entries().iter().filter(|&id| self.entry(id).has_pixels());
        let ids: Vec<_> = with_pixels.take(SAMPLES_LOOKED_AT).collect();
        let mut pixel_counts: FxHashMap<Colour, usize> = FxHashMap::default();
        let mut image_count = 0;
        for batch in self.batches(&ids, SAMPLES_LOOKED_AT) {
            let Ok(records) = batch.read() else { continue };
            for image in records.images().filter_map(|(_, image)| image.ok()) {
                if image.is_blank() {
                    continue;
                }
                for colour in image.border() {
                    *pixel_counts.entry(colour).or_default() += 1;
                }
                image_count += 1;
            }
        }
        let total: usize = pixel_counts.values().sum();
        let (colour, count) =
            pixel_counts.into_iter().max_by_key(|&(colour, count)| (count, colour)).unwrap_or((WHITE, 0));
        // Where the format promises white paper, only a plainly inverted copy says otherwise.
        let is_inverted = colour[0] == 0 && count * 3 > total * 2 && image_count >= 3;
        if part.plan.has_white_paper && !is_inverted { WHITE } else { colour }
    }
}
