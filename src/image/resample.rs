//! Resizing that matches OpenCV, so that exports can replace the scripts that use it.
//!
//! General resizers smooth as they shrink, or round between their two passes. Either puts them
//! more than one grey level away from `INTER_LINEAR`.

use serde::{Deserialize, Serialize};

use super::Image;

/// How a new pixel is made from the old ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Resample {
    /// The mean of the area that the new pixel covers
    #[default]
    Area,
    /// OpenCV's INTER_LINEAR, to within one grey level
    Linear,
    /// The pixel under the new pixel's centre
    Nearest,
}

const WEIGHT_BITS: u32 = 12;
const WHOLE: f64 = (1 << WEIGHT_BITS) as f64;

/// For each new row or column: the first old one that it draws on, and `taps` weights from there.
struct Axis {
    taps: usize,
    starts: Vec<usize>,
    weights: Vec<u16>,
}

impl Axis {
    fn new(old: usize, new: usize, how: Resample) -> Self {
        let step = old as f64 / new as f64;
        // Every method is the mean over a span around the new pixel's centre.
        let span = if how == Resample::Area { step } else { 1.0 };
        let taps = (span.ceil() as usize + 1).min(old);
        let mut axis =
            Self { taps, starts: Vec::with_capacity(new), weights: Vec::with_capacity(new * taps) };
        for place in 0..new {
            let centre = (place as f64 + 0.5) * step;
            let from = match how {
                Resample::Nearest => f64::from(centre as u32),
                _ => (centre - span / 2.0).min(old as f64 - span).max(0.0),
            };
            let start = (from as usize).min(old - taps);
            // Rounding the running total makes the weights add up to exactly one.
            let covered =
                |tap: usize| ((((start + tap) as f64 - from) / span).clamp(0.0, 1.0) * WHOLE + 0.5) as u16;
            axis.starts.push(start);
            axis.weights.extend((0..taps).map(|tap| covered(tap + 1) - covered(tap)));
        }
        axis
    }

    fn places(&self) -> impl Iterator<Item = (usize, &[u16])> {
        self.starts.iter().copied().zip(self.weights.chunks_exact(self.taps))
    }

    /// Inlined so that each call with constant `taps` and `channels` gets its own unrolled loop.
    #[inline(always)]
    fn blend(&self, taps: usize, channels: usize, row: &[u32], out: &mut [u8]) {
        let places = self.starts.iter().zip(self.weights.chunks_exact(taps));
        for (pixel, (start, weights)) in out.chunks_exact_mut(channels).zip(places) {
            let row = &row[start * channels..][..taps * channels];
            for (channel, value) in pixel.iter_mut().enumerate() {
                let sum: u32 =
                    (0..taps).map(|tap| row[tap * channels + channel] * u32::from(weights[tap])).sum();
                *value = ((sum + (1 << (2 * WEIGHT_BITS - 1))) >> (2 * WEIGHT_BITS)) as u8;
            }
        }
    }
}

impl Image {
    pub(crate) fn resized(&self, width: usize, height: usize, how: Resample) -> Self {
        let (columns, rows) = (Axis::new(self.width, width, how), Axis::new(self.height, height, how));
        let stride = self.width * self.channels;
        let mut pixels = vec![0; width * height * self.channels];
        let mut row = vec![0u32; stride];
        for (out, (start, weights)) in pixels.chunks_exact_mut(width * self.channels).zip(rows.places()) {
            row.fill(0);
            for (old, &weight) in self.pixels[start * stride..].chunks_exact(stride).zip(weights) {
                for (sum, &value) in row.iter_mut().zip(old) {
                    *sum += u32::from(value) * u32::from(weight);
                }
            }
            match (columns.taps, self.channels) {
                (2, 1) => columns.blend(2, 1, &row, out),
                (3, 1) => columns.blend(3, 1, &row, out),
                (taps, channels) => columns.blend(taps, channels, &row, out),
            }
        }
        Self { width, height, channels: self.channels, pixels }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(old: &[u8], how: Resample, expected: &[u8]) {
        let row = Image::grey(old.len(), 1, old.to_vec());
        assert_eq!(row.resized(expected.len(), 1, how).pixels, expected);
        assert_eq!(row.transposed().resized(1, expected.len(), how).pixels, expected);
    }

    #[test]
    fn each_method_blends_as_documented() {
        check(&[0, 90, 180], Resample::Area, &[30, 150]);
        check(&[0, 100], Resample::Linear, &[0, 25, 75, 100]);
        check(&[0, 90, 180], Resample::Linear, &[90]);
        check(&[1, 2], Resample::Nearest, &[1, 1, 2, 2]);
        check(&[255], Resample::Area, &[255, 255, 255]);
        check(&[7, 8, 9], Resample::Linear, &[7, 8, 9]);
    }
}
