//! Resizing that matches OpenCV, so that exports can replace the scripts that use it.
//!
//! General resizers smooth as they shrink, or round between their two passes. Either puts them
//! more than one grey level away from `INTER_LINEAR`.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::image::{Colour, Image};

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

/// Rows that are made together, so that they share the look-up of each column's weights.
const BAND: usize = 4;
const WEIGHT_BITS: u32 = 12;
/// The weights of one new pixel add up to this.
const WEIGHT_ONE: f64 = (1 << WEIGHT_BITS) as f64;

/// How to resize along one axis. Each new row or column is a weighted sum of `taps` neighbouring
/// old ones. Shrinking 3 pixels to 2 by area gives the weights ⅔, ⅓, 0 and 0, ⅓, ⅔.
struct Axis {
    taps: usize,
    /// For each new row or column, the first old one in its sum.
    starts: Vec<usize>,
    /// `taps` weights for each new row or column.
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
        for position in 0..new {
            let centre = (position as f64 + 0.5) * step;
            let from = match how {
                Resample::Nearest => f64::from(centre as u32),
                _ => (centre - span / 2.0).min(old as f64 - span).max(0.0),
            };
            let start = (from as usize).min(old - taps);
            // Rounding the running total makes the weights add up to exactly one.
            let covered = |tap: usize| {
                ((((start + tap) as f64 - from) / span).clamp(0.0, 1.0) * WEIGHT_ONE + 0.5) as u16
            };
            axis.starts.push(start);
            axis.weights.extend((0..taps).map(|tap| covered(tap + 1) - covered(tap)));
        }
        axis
    }

    /// Working out the weights takes a third as long as using them, and a set has few sizes.
    fn cached(old: usize, new: usize, how: Resample) -> Rc<Self> {
        const MOST_KEPT: usize = 512;
        thread_local!(static AXES: RefCell<FxHashMap<(usize, usize, u8), Rc<Axis>>> = RefCell::default());
        AXES.with_borrow_mut(|axes| {
            if axes.len() > MOST_KEPT {
                axes.clear();
            }
            axes.entry((old, new, how as u8)).or_insert_with(|| Rc::new(Self::new(old, new, how))).clone()
        })
    }

    /// Mixes rows of `stride` bytes into the new row at `position`, two at a time. Where `out` is
    /// longer than a row, the rest holds junk that is never used.
    fn mix_rows(&self, position: usize, pixels: &[u8], stride: usize, out: &mut [u32]) {
        for (pair, weights) in self.weights[position * self.taps..][..self.taps].chunks(2).enumerate() {
            let row = |tap: usize| &pixels[(self.starts[position] + 2 * pair + tap) * stride..];
            // The mask changes nothing, but lets the compiler use 16-bit multiplications.
            let [upper, lower] =
                [weights[0], *weights.get(1).unwrap_or(&0)].map(|weight| u32::from(weight & 0x1FFF));
            let mixed = row(0)
                .iter()
                .zip(row(weights.len() - 1))
                .map(|(&a, &b)| u32::from(a) * upper + u32::from(b) * lower);
            if pair == 0 {
                out.iter_mut().zip(mixed).for_each(|(sum, value)| *sum = value);
            } else {
                out.iter_mut().zip(mixed).for_each(|(sum, value)| *sum += value);
            }
        }
    }

    /// Mixes the columns of a [`BAND`] of rows. Inlined so that each call with constant `taps` and
    /// `channels` gets its own unrolled loop.
    #[inline(always)]
    fn mix_columns(&self, taps: usize, channels: usize, band: &[u32], out: &mut [u8]) {
        let (old_stride, new_stride) = (band.len() / BAND, self.starts.len() * channels);
        let old: [_; BAND] = std::array::from_fn(|row| &band[row * old_stride..][..old_stride]);
        let mut rows = out.chunks_exact_mut(new_stride);
        let mut new: [_; BAND] = std::array::from_fn(|_| &mut rows.next().unwrap_or_default()[..new_stride]);
        for (position, (start, weights)) in
            self.starts.iter().zip(self.weights.chunks_exact(taps)).enumerate()
        {
            for (old, new) in old.iter().zip(&mut new) {
                let old = &old[start * channels..][..taps * channels];
                for channel in 0..channels {
                    let sum: u32 =
                        (0..taps).map(|tap| old[tap * channels + channel] * u32::from(weights[tap])).sum();
                    new[position * channels + channel] =
                        ((sum + (1 << (2 * WEIGHT_BITS - 1))) >> (2 * WEIGHT_BITS)) as u8;
                }
            }
        }
    }
}

impl Image {
    /// The largest size of this shape that fits in `width` × `height`.
    pub(crate) fn size_within(&self, width: usize, height: usize) -> (usize, usize) {
        let scale = (width as f64 / self.width as f64).min(height as f64 / self.height as f64);
        let scaled = |side: usize| ((side as f64 * scale).round() as usize).max(1);
        (scaled(self.width), scaled(self.height))
    }

    /// Keeps the shape, centres it in `width` × `height`, and fills the rest with `paper`.
    pub(crate) fn padded(&self, width: usize, height: usize, how: Resample, paper: Colour) -> Self {
        let (inner_width, inner_height) = self.size_within(width, height);
        let inner = self.resized(inner_width, inner_height, how);
        let mut pixels = paper[..self.channels].repeat(width * height);
        let (left, top) = ((width - inner_width) / 2, (height - inner_height) / 2);
        for (y, row) in inner.pixels.chunks_exact(inner_width * self.channels).enumerate() {
            pixels[((top + y) * width + left) * self.channels..][..row.len()].copy_from_slice(row);
        }
        Self { width, height, channels: self.channels, pixels }
    }

    /// Mixes old rows into a band of new rows, and then the columns of that band into new columns.
    pub(crate) fn resized(&self, width: usize, height: usize, how: Resample) -> Self {
        let (columns, rows) = (Axis::cached(self.width, width, how), Axis::cached(self.height, height, how));
        let (stride, new_stride) = (self.width * self.channels, width * self.channels);
        // Rounded up, so that the vector loop leaves no tail to do one by one.
        let band_stride = stride.next_multiple_of(16);
        let mut band = vec![0u32; BAND * band_stride];
        let mut pixels = vec![0; new_stride * height.next_multiple_of(BAND)];
        for (first, out) in (0..).step_by(BAND).zip(pixels.chunks_exact_mut(BAND * new_stride)) {
            for (position, row) in (first..height).zip(band.chunks_exact_mut(band_stride)) {
                rows.mix_rows(position, &self.pixels, stride, row);
            }
            match (columns.taps, self.channels) {
                (2, 1) => columns.mix_columns(2, 1, &band, out),
                (3, 1) => columns.mix_columns(3, 1, &band, out),
                (taps, channels) => columns.mix_columns(taps, channels, &band, out),
            }
        }
        pixels.truncate(new_stride * height);
        Self { width, height, channels: self.channels, pixels }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::WHITE;

    #[test]
    fn padding_centres_the_shape_on_paper() {
        let padded = Image::grey(1, 3, vec![1, 2, 3]).padded(3, 3, Resample::Area, WHITE);
        assert_eq!(padded.pixels, [255, 1, 255, 255, 2, 255, 255, 3, 255]);
    }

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
